package sandbox

import (
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/snoopclient"
	"github.com/physbed/physbed/world"
)

type game struct {
	*testkit.Process
	t testing.TB
}

func startGame(t testing.TB, args ...string) game {
	program := testkit.Compile(t, testkit.Build{Name: "game", Sources: []string{"testdata/game.cpp"}, Flags: []string{"-O1"}, Packages: []string{"bullet"}})
	return game{testkit.Start(t, program, args...), t}
}

func (g game) step(count int) (milliseconds float64, positions []world.Vec3) {
	g.Send(strconv.Itoa(count))
	var numbers []float64
	for _, word := range strings.Fields(g.Line()) {
		x, err := strconv.ParseFloat(word, 64)
		must(g.t, err)
		numbers = append(numbers, x)
	}
	for lanes := range slices.Chunk(numbers[1:], 3) {
		positions = append(positions, world.Vec3(lanes))
	}
	return numbers[0], positions
}

func (g game) snoop() *world.Frame {
	source, err := snoopclient.Attach(g.t.Context(), g.Pid(), snoopclient.Options{})
	must(g.t, err)
	defer source.Close()
	frame, err := source.Next(g.t.Context())
	must(g.t, err)
	return frame
}

// The game has a stack, a standing cylinder, a tumbling compound, a bouncing ball, and a joint of each class.
func TestAForkFollowsTheGameFor60Steps(t *testing.T) {
	const tolerance = 0.002 // metres; the manual states it
	for name, steps := range map[string]int{"in flight": 5, "at rest": 900} {
		t.Run(name, func(t *testing.T) {
			game := startGame(t)
			game.step(steps)
			snooped := game.snoop()
			sim := start(t, snooped)
			if notes := sim.Notes(); len(notes) > 0 {
				t.Errorf("not everything was carried over: %q", notes)
			}
			worst := make([]float64, len(snooped.Bodies))
			for range 60 {
				_, truth := game.step(1)
				for i, body := range sim.Step().Bodies {
					worst[i] = max(worst[i], body.Position.Sub(truth[i]).Len())
				}
			}
			t.Logf("furthest from the game, by body: %.2g", worst)
			if !(slices.Max(worst) < tolerance) {
				t.Errorf("a body strayed by over %g m", tolerance)
			}
			if slept := sim.Frame().Bodies[1].Asleep; slept != (name == "at rest") {
				t.Errorf("the stack sleeps: %v", slept)
			}
		})
	}
}

func residentMB(t testing.TB) float64 {
	debug.FreeOSMemory()
	text, err := os.ReadFile("/proc/self/statm")
	must(t, err)
	pages, err := strconv.ParseFloat(strings.Fields(string(text))[1], 64)
	must(t, err)
	return pages * float64(os.Getpagesize()) / 1e6
}

func growthOverResets(t testing.TB, resets int) (megabytes float64) {
	sim := forkScene(t, "", floor+`, `+crate+`, {"id": 3, "position": [3, 0, 0], "motion": "static", "shapes": [{"type": "mesh", "mesh": "sheet"}]}`,
		`"joints": [{"id": 1, "type": "ball", "a": 2, "b": null, "frameA": {}}],
		 "cloths": [{"id": 9, "points": [[0,0.01,2], [1,0.01,2], [0,0.01,3]], "triangles": [[0,1,2]]}]`)
	_, err := sim.Drop("ragdoll", world.Vec3{2, 0, 0})
	must(t, err)
	cycle := func(count int) float64 {
		for range count {
			sim.Step()
			sim.Reset()
		}
		return residentMB(t)
	}
	before := cycle(50)
	return cycle(resets) - before
}

func TestResettingDoesNotLeak(t *testing.T) {
	// One world that was not freed would be over 4 MB.
	if growth := growthOverResets(t, 200); growth > 10 {
		t.Errorf("the process grew by %.1f MB", growth)
	}
}

func BenchmarkRowSandbox(b *testing.B) {
	b.Run("sandbox-step", func(b *testing.B) {
		game := startGame(b, "1000")
		game.step(0)
		sim := start(b, game.snoop())
		game.step(60)
		run(sim, 60)
		var ours, baseline []float64
		for range 40 {
			const steps = 10
			took, _ := game.step(steps)
			began := time.Now()
			run(sim, steps)
			ours, baseline = append(ours, time.Since(began).Seconds()*1000/steps), append(baseline, took/steps)
		}
		slices.Sort(ours)
		slices.Sort(baseline)
		b.ReportMetric(ours[len(ours)/2], "ours-ms")
		b.ReportMetric(baseline[len(baseline)/2], "baseline-ms")
	})
	b.Run("info/sandbox-growth-in-1000-resets", func(b *testing.B) {
		b.ReportMetric(max(0, growthOverResets(b, 1000)), "ours-MB")
	})
}
