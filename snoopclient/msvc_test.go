package snoopclient

import (
	"testing"

	"github.com/physbed/physbed/world"
)

// requireStudioWorld compares a frame with what testdata/windows/engine.cpp says.
func requireStudioWorld(t *testing.T, frame *world.Frame, steps float64) {
	t.Helper()
	if len(frame.Bodies) != 3 || frame.Notes != nil {
		t.Fatalf("there are %d bodies, and the notes %q", len(frame.Bodies), frame.Notes)
	}
	c := &comparison{t: t, of: "the studio's world"}
	c.exact("gravity", frame.Settings.Gravity, world.Some(world.Vec3{0, -9.5, 0}))
	for i, want := range []struct {
		mass, radius float64
		half         world.Vec3
		asleep       bool
	}{{mass: 2, radius: 0.5}, {mass: 8, half: world.Vec3{1, 2, 3}, asleep: true}, {mass: 0.5, radius: 0.25}} {
		body, number := frame.Bodies[i], float64(i+1)
		if len(body.Shapes) != 1 {
			t.Fatalf("body %d has %d shapes", i, len(body.Shapes))
		}
		c.exact("a body", []any{body.Position, body.Mass, body.Asleep, body.Shapes[0].Radius, body.Shapes[0].HalfExtents},
			[]any{world.Vec3{number, 10*number - steps, 0}, world.Some(want.mass), want.asleep, want.radius, want.half})
	}
}
