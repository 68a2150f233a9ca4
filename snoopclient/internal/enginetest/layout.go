// Package enginetest holds what the tests of every adapter share.
package enginetest

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/physbed/physbed/assets/layouts"
	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/snoopclient/kit"
)

// Headers compiles assets/layouts/headers/NAME.cpp to an object file whose debug
// info has every class that it includes.
func Headers(t testing.TB, name string, packages []string, flags ...string) string {
	t.Helper()
	return testkit.Compile(t, testkit.Build{
		Name:     name + ".o",
		Sources:  []string{filepath.Join(testkit.Root(t), "assets", "layouts", "headers", name+".cpp")},
		Flags:    append([]string{"-c", "-g", "-fno-eliminate-unused-debug-types", "-femit-class-debug-always"}, flags...),
		Packages: packages,
	})
}

// HeadersFor is [Headers] for any ABI.
func HeadersFor(t testing.TB, abi kit.ABI, name string, flags ...string) string {
	t.Helper()
	if abi == kit.SystemV {
		return Headers(t, name, nil, flags...)
	}
	build := testkit.Build{
		Name:     name + ".obj",
		Compiler: testkit.MinGW,
		Sources:  []string{filepath.Join(testkit.Root(t), "assets", "layouts", "headers", name+".cpp")},
		Flags:    []string{"-femit-class-debug-always"},
	}
	if abi == kit.MSVC {
		build.Compiler, build.Flags = "clang++", append(testkit.MSVCFlags(t), "-fstandalone-debug")
	}
	// The engine's headers are the same for every system, and lie among this one's.
	build.Flags = slices.Concat(build.Flags, flags, []string{"-c", "-gdwarf-4", "-fno-eliminate-unused-debug-types", "-idirafter", "/usr/include"})
	return testkit.Compile(t, build)
}

// WritingLayouts is true under scripts/layouts. Otherwise only a few of an engine's many layouts are checked, to save time.
func WritingLayouts() bool { return os.Getenv("PHYSBED_WRITE_LAYOUTS") != "" }

// CheckLayout requires the built-in layout of that name to hold those roots as an
// object file describes them. Under scripts/layouts it writes the file instead.
func CheckLayout(t testing.TB, name, object string, roots []string) {
	t.Helper()
	types, err := kit.DebugSchema([]string{object}, roots)
	require.NoError(t, err)
	layoutFiles.Lock()
	defer layoutFiles.Unlock()
	path := filepath.Join(testkit.Root(t), "assets", "layouts", layouts.FileOf(name))
	file, _ := os.ReadFile(path) // a new engine has none yet
	updated := layouts.Update(file, name, types.Encode())
	if WritingLayouts() {
		require.NoError(t, os.WriteFile(path, updated, 0o644))
	} else if !bytes.Equal(file, updated) {
		t.Errorf("the layout %s differs from the headers; run scripts/layouts", name)
	}
}

// layoutFiles keeps parallel tests from writing one file at once.
var layoutFiles sync.Mutex

// LayoutFile writes a built-in layout to a file that --schema takes.
func LayoutFile(t testing.TB, name string) string {
	t.Helper()
	data, err := layouts.Read(name)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), name+".json")
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}
