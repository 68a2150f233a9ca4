// Package testkit builds and starts the real programs that tests need. It
// imports nothing of physbed, so that any package's tests can use it.
package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

// Root returns the folder that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for err == nil && dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		dir = filepath.Dir(dir)
	}
	t.Fatal("no go.mod above the working folder")
	return ""
}

// SharedData returns a path among the public sample files beside the checkout,
// and skips the test when they are absent.
func SharedData(t testing.TB, path string) string {
	t.Helper()
	dir := filepath.Join(Root(t), "..", "shared", "data")
	if _, err := os.Stat(dir); err != nil {
		t.Skip("the public sample files in ../shared/data are absent")
	}
	return filepath.Join(dir, path)
}

// Need fails the test when a program that scripts/test installs is missing.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if runtime.GOOS == "windows" {
		t.Skipf("it needs Linux's %s", program)
	}
	if err != nil {
		t.Fatalf("%s is not installed; scripts/test installs it", program)
	}
	return path
}

// Cache returns the folder where scripts/test keeps what it fetches.
func Cache(t testing.TB) string {
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	return filepath.Join(cache, "physbed")
}

// Fetched returns a folder that a script has put in the cache, and skips the test when it is absent.
func Fetched(t testing.TB, folder string) string {
	t.Helper()
	path := filepath.Join(Cache(t), folder)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("%s is absent; scripts/test or scripts/layouts fetches it", path)
	}
	return path
}
