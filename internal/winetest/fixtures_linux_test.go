package winetest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/physbed/physbed/internal/testkit"
)

func cached(name string) string {
	cache, _ := os.UserCacheDir()
	return filepath.Join(cache, "physbed", name)
}

func fixture(t *testing.T, name string) string {
	return filepath.Join(testkit.Root(t), "snoopclient", "testdata", "windows", name)
}

// softWorld can't share a file with Bullet's other worlds.
var softWorld = cached("bullet-source/BulletSoftBody/btSoftMultiBodyDynamicsWorld.cpp")

// minGWZoo links the Bullet that physbed.exe does.
func minGWZoo(t *testing.T) string {
	return testkit.Compile(t, testkit.Build{Name: "zoo.exe", Compiler: testkit.MinGW, Sources: []string{fixture(t, "zoo.cpp"), softWorld}, Flags: []string{
		"-w", "-s", "-isystem", cached("bullet-source"), filepath.Join(cached("bullet-windows"), "libbullet.a"), "-ldbghelp", "-static",
	}})
}

// msvcZoo has all of Bullet compiled for Microsoft's ABI, and no debug info.
func msvcZoo(t *testing.T) string {
	source := cached("bullet-source")
	flags := slices.Concat([]string{"-include", fixture(t, "more_headers.h")}, testkit.MSVCFlags(t),
		[]string{"-I", source, "-fno-threadsafe-statics", "-mno-stack-arg-probe"})
	// Bullet has a file that includes all the others for each library but this one.
	var softBodies strings.Builder
	for _, pattern := range []string{"btSoftBody", "btSoftRigid", "btSoftSoft", "btDefault", "poly34"} {
		files, _ := filepath.Glob(filepath.Join(source, "BulletSoftBody", pattern+"*.cpp"))
		for _, file := range files {
			softBodies.WriteString("#include \"" + file + "\"\n")
		}
	}
	parts := []string{write(t, "btSoftBodyAll.cpp", softBodies.String()), softWorld}
	for _, name := range []string{"btLinearMathAll.cpp", "btBulletCollisionAll.cpp", "btBulletDynamicsAll.cpp"} {
		parts = append(parts, filepath.Join(source, name))
	}
	var inputs []string
	for _, part := range append(parts, fixture(t, "zoo.cpp")) {
		inputs = append(inputs, testkit.Compile(t, testkit.Build{Name: "part.obj", Compiler: "clang++", Sources: []string{part}, Flags: slices.Concat(flags, []string{"-c"})}))
	}
	for _, library := range []string{"libdbghelp.a", "libmingwex.a", "libmingw32.a", "libgcc.a"} {
		inputs = append(inputs, testkit.MinGWFile(t, library))
	}
	// What stays unresolved is the C++ streams of Bullet's file importers, which the zoo doesn't call.
	return testkit.MSVCProgram(t, testkit.Build{Name: "zoo.exe", Flags: append(inputs, "-Wl,/opt:ref,/force:unresolved")})
}

func write(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
