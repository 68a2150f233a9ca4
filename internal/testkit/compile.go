package testkit

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Build describes a C++ program. Paths are absolute, or relative to the test's folder.
type Build struct {
	Name     string // of the executable
	Compiler string // g++ unless set
	Sources  []string
	Flags    []string // given after the sources, so they may name libraries
	Packages []string // for pkg-config, such as "bullet" or "bullet-float64"
}

// building has a mutex for each program, so that parallel tests build it once.
var building sync.Map

// Compile builds a program with warnings as errors and sdk/ on the include path.
// The result is cached by content, so that only a changed fixture is built again.
func Compile(t testing.TB, build Build) string {
	t.Helper()
	compiler := Need(t, cmp.Or(build.Compiler, "g++"))
	sdk := filepath.Join(Root(t), "sdk")
	flags := slices.Concat([]string{"-std=c++17", "-Wall", "-Wextra", "-Werror", "-pthread"}, build.Flags)
	if len(build.Packages) > 0 {
		found := Output(t, "pkg-config", append([]string{"--cflags", "--libs"}, build.Packages...)...)
		// Other people's headers are not held to our warnings.
		flags = append(flags, strings.Fields(strings.ReplaceAll(" "+found, " -I", " -isystem"))...)
	}

	hash := sha256.New()
	fmt.Fprintln(hash, Output(t, compiler, "--version"), flags)
	seen := map[string]bool{}
	for _, source := range build.Sources {
		for _, text := range withIncludes(source, sdk, seen) {
			fmt.Fprintln(hash, len(text), text)
		}
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = t.TempDir()
	}
	program := filepath.Join(cache, "physbed", "fixtures", hex.EncodeToString(hash.Sum(nil)[:12]), build.Name)
	lock, _ := building.LoadOrStore(program, &sync.Mutex{})
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()
	if _, err := os.Stat(program); err == nil {
		return program
	}
	require.NoError(t, os.MkdirAll(filepath.Dir(program), fs.ModePerm))
	partial := program + "." + strconv.Itoa(os.Getpid())
	Output(t, compiler, slices.Concat(build.Sources, []string{"-I", sdk, "-o", partial}, flags)...)
	require.NoError(t, os.Rename(partial, program))
	return program
}

var includeLine = regexp.MustCompile(`(?m)^\s*#\s*include\s*["<]([^">]+)[">]`)

// withIncludes returns the text of a file and of the project's headers that it includes.
func withIncludes(path, sdk string, seen map[string]bool) []string {
	text, err := os.ReadFile(path)
	if err != nil || seen[path] {
		return nil
	}
	seen[path] = true
	texts := []string{string(text)}
	for _, match := range includeLine.FindAllStringSubmatch(texts[0], -1) {
		for _, dir := range []string{filepath.Dir(path), sdk} {
			texts = append(texts, withIncludes(filepath.Join(dir, match[1]), sdk, seen)...)
		}
	}
	return texts
}

// Output runs a program to its end and returns what it printed. A failure ends the test.
func Output(t testing.TB, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s%s", program, strings.Join(args, " "), err, out, &stderr)
	}
	return string(out)
}
