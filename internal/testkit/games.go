package testkit

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Godot4 returns the command line that starts a program of Debian unstable's Godot: "godot" or "godot-template-release".
func Godot4(t testing.TB, program string) []string {
	t.Helper()
	root := filepath.Join(Fetched(t, "godot4"), "usr")
	libraries := filepath.Join(root, "lib", "x86_64-linux-gnu")
	return []string{
		filepath.Join(libraries, "ld-linux-x86-64.so.2"), "--library-path", libraries + ":" + filepath.Join(libraries, "pulseaudio"),
		filepath.Join(root, "bin", program), "--headless",
	}
}

// StartIn is [Start] in a folder, which is also the program's home.
func StartIn(t testing.TB, folder string, command ...string) *Process {
	t.Helper()
	return Start(t, "env", append([]string{"-C", folder, "HOME=" + folder, "XDG_RUNTIME_DIR=" + folder}, command...)...)
}

// CopyOf copies a folder of the project, since Godot writes into the one that it runs.
func CopyOf(t testing.TB, path ...string) string {
	t.Helper()
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, os.DirFS(filepath.Join(append([]string{Root(t)}, path...)...))))
	return folder
}

// ReadJSON decodes the next line that is a JSON object.
func (p *Process) ReadJSON(t testing.TB, into any) {
	t.Helper()
	line := p.Line()
	for !strings.HasPrefix(line, "{") {
		line = p.Line()
	}
	require.NoError(t, json.Unmarshal([]byte(line), into))
}

// Depot builds examples/games/depot.cpp, a small game with four planted bugs.
func Depot(t testing.TB, flags ...string) string {
	t.Helper()
	source := filepath.Join(Root(t), "examples", "games", "depot.cpp")
	return Compile(t, Build{Name: "depot", Sources: []string{source}, Flags: append(flags, "-O1"), Packages: []string{"bullet"}})
}
