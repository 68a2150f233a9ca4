package testkit

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// MinGW is the C++ compiler for Windows.
const MinGW = "x86_64-w64-mingw32-g++-posix"

const msvcTarget = "--target=x86_64-pc-windows-msvc"

// MSVCFlags make Clang follow Microsoft's ABI, with MinGW's headers in place of Visual Studio's.
func MSVCFlags(t testing.TB) []string {
	t.Helper()
	library := filepath.Join(filepath.Dir(MinGWFile(t, "libgcc.a")), "include", "c++")
	return []string{
		msvcTarget, "-fno-ms-compatibility", "-fno-delayed-template-parsing", "-fgnuc-version=12",
		"-fno-exceptions", "-w", "-Qunused-arguments", "-nostdlibinc",
		"-isystem", library, "-isystem", filepath.Join(library, "x86_64-w64-mingw32"),
		"-idirafter", filepath.Join(filepath.Dir(MinGWFile(t, "libkernel32.a")), "..", "include"),
		"-include", filepath.Join(Root(t), "assets", "layouts", "headers", "msvc.h"),
	}
}

// MSVCProgram builds a program for Microsoft's ABI with Clang and lld, on Windows's own C library.
// Its flags go to the linker too, so objects, libraries and -Wl options may be among them.
func MSVCProgram(t testing.TB, build Build) string {
	t.Helper()
	Need(t, "lld-link")
	runtime := Compile(t, Build{
		Name: "runtime.obj", Compiler: "clang++", Flags: []string{msvcTarget, "-fno-exceptions", "-w", "-Qunused-arguments", "-c"},
		Sources: []string{filepath.Join(Root(t), "snoopclient", "testdata", "windows", "runtime.cpp")},
	})
	build.Compiler = "clang++"
	build.Flags = slices.Concat([]string{msvcTarget, "-Qunused-arguments", "-fuse-ld=lld", "-nostdlib", runtime}, build.Flags,
		[]string{MinGWFile(t, "libmsvcrt.a"), MinGWFile(t, "libkernel32.a")})
	return Compile(t, build)
}

// MinGWFile finds one of the libraries that come with MinGW.
func MinGWFile(t testing.TB, name string) string {
	return filepath.Clean(strings.TrimSpace(Output(t, Need(t, MinGW), "-print-file-name="+name)))
}

// MSVCEngine builds a small engine for Microsoft's ABI, with DWARF. Its builds all have the same time.
func MSVCEngine(t testing.TB, flags ...string) string {
	t.Helper()
	return MSVCProgram(t, Build{
		Name: "studio.exe", Sources: []string{filepath.Join(Root(t), "snoopclient", "testdata", "windows", "engine.cpp")},
		Flags: append([]string{"-std=c++20", "-gdwarf-4", "-fstandalone-debug", "-Wl,/debug:dwarf,/timestamp:1"}, flags...),
	})
}
