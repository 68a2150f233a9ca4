package testkit

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// DemoGame builds examples/demogame as an unmodified game, with nothing of physbed in it.
func DemoGame(t testing.TB) string {
	t.Helper()
	return compileDemoGame(t)
}

// DemoGameWithSDK builds examples/demogame with the SDK. It streams only to where --stream says.
func DemoGameWithSDK(t testing.TB) string {
	t.Helper()
	return compileDemoGame(t, "-DDEMOGAME_SDK")
}

// StartDemoGame runs either build of the demo game, and waits until its scene is built.
func StartDemoGame(t testing.TB, program string, args ...string) *Process {
	t.Helper()
	game := Start(t, program, args...)
	if line := game.Line(); line != "ready" {
		t.Fatalf("the demo game printed %q, not ready", line)
	}
	return game
}

func compileDemoGame(t testing.TB, flags ...string) string {
	t.Helper()
	sources, err := filepath.Glob(filepath.Join(Root(t), "examples", "demogame", "*.cpp"))
	require.NoError(t, err)
	return Compile(t, Build{Name: "demogame", Sources: sources, Flags: append(flags, "-O1"), Packages: []string{"bullet"}})
}
