//go:build linux

package sdktest

import (
	"testing"

	"github.com/physbed/physbed/internal/testkit"
)

// scripts/wine also links and runs the demo game.
func TestTheSDKCompilesForWindows(t *testing.T) {
	testkit.Compile(t, testkit.Build{
		Name: "game.s", Compiler: testkit.MinGW, Sources: []string{"testdata/windows.cpp"}, Flags: []string{"-S", "-DDEMOGAME_SDK"}, Packages: []string{"bullet"},
	})
}
