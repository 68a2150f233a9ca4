package testkit

import (
	"path/filepath"
	"strings"
	"testing"
)

// MinGW is the C++ compiler for Windows.
const MinGW = "x86_64-w64-mingw32-g++-posix"

// MSVCFlags make Clang follow Microsoft's ABI, with MinGW's headers in place of Visual Studio's.
func MSVCFlags(t testing.TB) []string {
	t.Helper()
	find := func(name string) string {
		return filepath.Clean(strings.TrimSpace(Output(t, Need(t, MinGW), "-print-file-name="+name)))
	}
	library := filepath.Join(filepath.Dir(find("libgcc.a")), "include", "c++")
	return []string{
		"--target=x86_64-pc-windows-msvc", "-fno-ms-compatibility", "-fno-delayed-template-parsing", "-fgnuc-version=12",
		"-fno-exceptions", "-w", "-Qunused-arguments", "-nostdlibinc",
		"-isystem", library, "-isystem", filepath.Join(library, "x86_64-w64-mingw32"),
		"-idirafter", filepath.Join(filepath.Dir(find("libkernel32.a")), "..", "include"),
		"-include", filepath.Join(Root(t), "assets", "layouts", "headers", "msvc.h"),
	}
}
