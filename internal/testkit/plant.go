package testkit

import (
	"path/filepath"
	"testing"
)

// Planted is the byte that [StartPlanted] fills a program's memory with.
const Planted = 'S'

// StartPlanted is like [Start], for a program on Linux whose every allocation starts out full of a secret.
func StartPlanted(t testing.TB, program string, args ...string) *Process {
	t.Helper()
	source := filepath.Join(Root(t), "internal", "testkit", "testdata", "plant.cpp")
	library := Compile(t, Build{Name: "plant.so", Sources: []string{source}, Flags: []string{"-shared", "-fPIC"}})
	// Lazy binding saves registers over the planted stack, and how much it covers depends on the processor.
	return Start(t, "env", append([]string{"LD_PRELOAD=" + library, "LD_BIND_NOW=1", program}, args...)...)
}
