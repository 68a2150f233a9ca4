package snoopclient

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/world"
)

func openCore(t *testing.T, path string, options Options) *world.Clip {
	t.Helper()
	clip, err := OpenCore(t.Context(), path, options)
	if err != nil {
		t.Fatal(err)
	}
	return clip
}

// requireSolverGuesses compares what the game printed from inside its solver.
func requireSolverGuesses(t *testing.T, frame *world.Frame, want *truth) {
	t.Helper()
	c := &comparison{t: t, of: "the solver"}
	guesses := map[uint64]world.Vec3{}
	for _, body := range frame.Bodies {
		if len(body.Properties) > 0 {
			guesses[body.Raw.Address] = world.Vec3(body.Properties[0].Value.Floats)
		}
	}
	c.exact("being at work", len(guesses) > 20, true)
	for _, body := range want.Solver {
		if guess, ok := guesses[body.Address]; ok {
			c.near("a velocity", guess, body.Linear, 1e-6)
		}
	}
}

func TestAGameThatAbortsInMidStepLeavesItsWorldInTheCore(t *testing.T) {
	if pattern, _ := os.ReadFile("/proc/sys/kernel/core_pattern"); strings.ContainsAny(string(pattern), "|/@") {
		t.Skipf("this system sends core dumps to %s", pattern)
	}
	game, folder := startZoo(t, stripped(t, zooProgram(t, "bullet"))), t.TempDir()
	game.do("abort " + folder)
	_ = game.Wait() // it ends by a signal
	dumps, _ := filepath.Glob(filepath.Join(folder, "*"))
	if len(dumps) != 1 {
		t.Skip("this system's limits forbid core dumps")
	}
	clip := openCore(t, dumps[0], Options{})
	requireSameWorld(t, clip.Frames[0], game.truth)
	requireSolverGuesses(t, clip.Frames[0], game.truth)
	if want := fmt.Sprintf("Core dump of %s (pid %d), ended by SIGABRT", filepath.Base(game.Path), game.Pid()); clip.About.Origin != want || clip.About.Warnings != nil {
		t.Errorf("the dump says %+v, want %q", clip.About, want)
	}
}

func TestAGcoreDumpNeedsTheSameBuild(t *testing.T) {
	unstripped := zooProgram(t, "bullet")
	game, dump := startZoo(t, stripped(t, unstripped)), filepath.Join(t.TempDir(), "dump")
	testkit.Output(t, testkit.Need(t, "gdb"), "-nx", "-batch", "-readnever", "-p", strconv.Itoa(game.Pid()), "-ex", "gcore "+dump)
	game.Kill()
	requireSameWorld(t, openCore(t, dump, Options{}).Frames[0], game.truth)

	if err := os.Remove(game.Path); err != nil {
		t.Fatal(err)
	}
	_, err := OpenCore(t.Context(), dump, Options{})
	requireError(t, err, "is not there", "--exe")
	_, err = OpenCore(t.Context(), dump, Options{Exe: zooProgram(t, "bullet-float64")})
	requireError(t, err, "is not the build that was dumped")
	requireSameWorld(t, openCore(t, dump, Options{Exe: unstripped}).Frames[0], game.truth)

	_, err = OpenCore(t.Context(), unstripped, Options{})
	requireError(t, err, "not a core dump", "physbed launch")
	for _, size := range []int64{100_000, 100} {
		if err := os.Truncate(dump, size); err != nil {
			t.Fatal(err)
		}
		_, err = OpenCore(t.Context(), dump, Options{})
		requireError(t, err, "cut short")
	}
}
