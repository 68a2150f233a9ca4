package sandbox

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/physbed/physbed/replay/scenejson"
	"github.com/physbed/physbed/world"
)

const (
	gravity = 9.81
	dt      = 1.0 / 60
	floor   = `{"id": 1, "name": "floor", "motion": "static", "position": [0, -1, 0], "shapes": [{"type": "box", "halfExtents": [50, 1, 50]}]}`
	crate   = `{"id": 2, "name": "crate", "asset": "props/crate", "position": [0, 0.5, 0], "mass": 10, "shapes": [{"type": "box", "halfExtents": [0.5, 0.5, 0.5]}]}`
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t testing.TB, frame *world.Frame) *Sim {
	sim := Fork(frame)
	t.Cleanup(sim.Close)
	return sim
}

// sceneText takes the keys of the world, the bodies, and the frame's other keys.
func sceneText(settings, bodies, rest string) string {
	if rest != "" {
		rest = ", " + rest
	}
	return fmt.Sprintf(`{"physbed": 1, "world": {%s}, "meshes": {"empty": {"vertices": []},
		"square": {"vertices": [[-0.5,-0.5,0], [0.5,-0.5,0], [0.5,0.5,0], [-0.5,0.5,0]]},
		"sheet": {"vertices": [[-9,0,-9], [-9,0,9], [9,0,9], [9,0,-9]], "triangles": [[0,1,2], [0,2,3]]}},
		"frames": [{"bodies": [%s]%s}]}`, settings, bodies, rest)
}

func forkScene(t testing.TB, settings, bodies, rest string) *Sim {
	t.Helper()
	clip, err := scenejson.Read(strings.NewReader(sceneText(settings, bodies, rest)))
	must(t, err)
	return start(t, clip.Frames[0])
}

func run(sim *Sim, steps int) *world.Frame {
	for range steps {
		sim.Step()
	}
	return sim.Frame()
}

func near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.6g, want %.6g within %g", what, got, want, tolerance)
	}
}

func wantNote(t testing.TB, sim *Sim, words ...string) {
	t.Helper()
	if !slices.ContainsFunc(sim.Notes(), func(note string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(note, word) })
	}) {
		t.Errorf("no note says %q among %q", words, sim.Notes())
	}
}
