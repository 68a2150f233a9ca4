package sandbox

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/physbed/physbed/replay/scenejson"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

var theWorld, theCrate = world.Ref{Kind: world.KindWorld}, world.BodyRef(2)

func set(t *testing.T, sim *Sim, object world.Ref, path, text string) {
	t.Helper()
	must(t, sim.Set(object, path, prop.TextValue(text)))
}

func wantChanges(t *testing.T, sim *Sim, want ...string) {
	t.Helper()
	var got []string
	for _, change := range sim.Changes() {
		got = append(got, DescribeChange(change))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the changes are %q, want %q", got, want)
	}
}

func TestChangesAreListedFromFirstValueToLastAndCanBeUndone(t *testing.T) {
	sim := forkScene(t, "", floor+", "+crate, "")
	before := sim.Frame()
	set(t, sim, theCrate, "centerOfMass.y", "-0.3")
	set(t, sim, theCrate, "mass", "20")
	set(t, sim, theCrate, "centerOfMass", "0, -0.12, 0")
	lowered := "crate (props/crate): Centre of mass: 0, 0, 0 m -> 0, -0.12, 0 m (12 cm lower)"
	heavier := "crate (props/crate): Mass: 10 kg -> 20 kg"
	wantChanges(t, sim, lowered, heavier)
	near(t, "the inertia, which follows the mass", sim.Frame().Body(2).Inertia.Value[0], 20.0/6, 1e-9)
	near(t, "the mass in the earlier frame", before.Body(2).Mass.Value, 10, 0)

	for range 3 {
		must(t, sim.Undo())
	}
	wantChanges(t, sim)
	if sim.Undo() == nil || sim.Frame().Body(2).BodyDef != before.Body(2).BodyDef {
		t.Error("three undos did not restore the crate, and no more")
	}
	for range 3 {
		must(t, sim.Redo())
	}
	wantChanges(t, sim, lowered, heavier)
	set(t, sim, theCrate, "mass", "10")
	wantChanges(t, sim, lowered)
}

func TestMergedEditsAreUndoneAtOnce(t *testing.T) {
	sim := forkScene(t, "", crate, "")
	for _, iterations := range []string{"11", "12", "13"} {
		set(t, sim, theWorld, "solverIterations", iterations)
		sim.MergeEdits()
	}
	must(t, sim.Undo())
	sim.Reset()
	near(t, "the iterations", float64(sim.Frame().Settings.SolverIterations.Value), 10, 0)
}

func TestEditedPropertiesOutlastRewindingButPlayDoesNot(t *testing.T) {
	sim := forkScene(t, "", floor+", "+crate, "")
	must(t, sim.Move(2, world.At(world.Vec3{0, 20, 0}))) // before the first step, so it stays
	earlier := run(sim, 10)
	run(sim, 10)
	set(t, sim, theWorld, "gravity", "0, 0, 0")
	must(t, sim.Delete(world.BodyRef(1)))
	_, err := sim.Drop("box", world.Vec3{5, 5, 5})
	must(t, err)

	sim.Rewind(earlier)
	frame := run(sim, 30)
	near(t, "the speed, with no gravity since step 10", frame.Body(2).LinearVelocity[1], -gravity*10*dt, 1e-5)
	if len(frame.Bodies) != 1 || frame.Index != 40 {
		t.Errorf("frame %d has %d bodies", frame.Index, len(frame.Bodies))
	}
	must(t, sim.Undo())
	sim.Reset()
	if frame := sim.Frame(); frame.Body(1) == nil || frame.Body(2).Position[1] != 20 || frame.Time.Value != 0 {
		t.Errorf("after a reset: %+v", frame.Bodies)
	}
}

func TestAResetRepeatsTheRunExactly(t *testing.T) {
	sim := forkScene(t, "", floor+", "+crate, "")
	_, err := sim.Drop("ragdoll", world.Vec3{0, 1.2, 0})
	must(t, err)
	poses := func() (poses []world.Pose) {
		sim.Reset()
		for _, body := range run(sim, 90).Bodies {
			poses = append(poses, body.Pose)
		}
		return poses
	}
	if first, second := poses(), poses(); len(first) != 13 || !reflect.DeepEqual(first, second) {
		t.Errorf("two runs differ:\n%v\n%v", first, second)
	}
}

func TestDeletingOrMovingASupportWakesWhatSleepsOnIt(t *testing.T) {
	for name, remove := range map[string]func(*Sim) error{
		"delete": func(sim *Sim) error { return sim.Delete(world.BodyRef(1)) },
		"move":   func(sim *Sim) error { return sim.Move(1, world.At(world.Vec3{0, -50, 0})) },
		"filter": func(sim *Sim) error { return sim.Set(theCrate, "mask", prop.TextValue("none")) },
	} {
		sim := forkScene(t, "", floor+", "+crate, "")
		if !run(sim, 150).Body(2).Asleep {
			t.Fatal("the crate never slept")
		}
		must(t, remove(sim))
		near(t, name+": the speed", run(sim, 60).Body(2).LinearVelocity[1], -gravity, 0.01)
	}
}

func TestGrabThrowPinShootAndCast(t *testing.T) {
	sim := forkScene(t, `"up": "z", "metersPerUnit": 0.01`, `{"id": 2, "mass": 10, "shapes": [{"type": "sphere", "radius": 50}]}`, "")
	must(t, sim.Grab(2, world.Vec3{}))
	for i := range 60 {
		sim.Drag(world.Vec3{5 * float64(i), 0, 0})
		sim.Step()
	}
	sim.Release()
	body := run(sim, 6).Body(2)
	near(t, "the throw's speed", body.LinearVelocity[0], 300, 3)
	near(t, "the fall since letting go", body.LinearVelocity[2], -gravity*10, 1)

	must(t, sim.Pin(2, true))
	if run(sim, 10).Body(2).Position != body.Position || sim.Grab(2, world.Vec3{}) == nil {
		t.Error("a pinned body moved, or could be grabbed")
	}
	above, below := body.Position.Add(world.Vec3{0, 0, 200}), body.Position.Sub(world.Vec3{0, 0, 200})
	sphere := world.NewShape(world.Sphere)
	sphere.Radius = 30
	near(t, "the ray's fraction", sim.Cast(above, below, nil).Fraction, 150.0/400, 0.002)
	near(t, "the sweep's fraction", sim.Cast(above, below, &sphere).Fraction, 120.0/400, 0.002)

	shot, err := sim.Shoot(above, world.Vec3{0, 0, -20000})
	must(t, err)
	if height := run(sim, 3).Body(shot).Position[2] - body.Position[2]; height < 50 {
		t.Errorf("a fast shot ended %g cm above the centre of what it hit", height)
	}
}

func TestWhatIsHeldByItsCornerSoonHangsStill(t *testing.T) {
	sim := forkScene(t, "", crate, "")
	must(t, sim.Grab(2, world.Vec3{0.5, 0.5, 0}))
	near(t, "the centre's distance from straight below the hand", run(sim, 240).Body(2).Position.Sub(world.Vec3{0.5, 1 - math.Sqrt2/2, 0}).Len(), 0, 0.02)
}

func TestMovingOrEditingMendsWhatWasBroken(t *testing.T) {
	sim := forkScene(t, "", floor+`, {"id": 2, "mass": 0, "position": [0, "NaN", 0], `+ball+`}`, "")
	must(t, sim.Move(2, world.At(world.Vec3{0, 1, 0})))
	wantNote(t, sim, "Frozen")
	set(t, sim, theCrate, "mass", "3")
	near(t, "the height", run(sim, 60).Body(2).Position[1], 0.5, 0.01)
}

// Whatever the inspector offers to edit must be settable, and setting it to itself must change nothing.
func TestEveryPropertyThatIsNotReadOnlyCanBeSet(t *testing.T) {
	sim := forkScene(t, "", floor+", "+crate, `"cloths": [{"id": 3, "name": "cape", "points": [[0,2,0], [1,2,0], [0,2,1]], "triangles": [[0,1,2]]}]`)
	_, err := sim.Drop("ragdoll", world.Vec3{3, 0, 0})
	must(t, err)
	var visit func(object world.Ref, node prop.Node, path string)
	visit = func(object world.Ref, node prop.Node, path string) {
		for i := range node.Len {
			switch child := node.Child(i); {
			case child.ReadOnly:
			case child.Len > 0:
				visit(object, child, prop.JoinPath(path, child.Name))
			default:
				must(t, sim.Set(object, prop.JoinPath(path, child.Name), child.Value))
			}
		}
	}
	for _, object := range []world.Ref{theWorld, theCrate, {Kind: world.KindCloth, ID: 3}, {Kind: world.KindJoint, ID: 1}, {Kind: world.KindJoint, ID: 4}} {
		tree, _ := sim.Frame().Properties(object)
		visit(object, tree, "")
	}
	if changes := sim.Changes(); len(changes) != 1 || len(sim.done) < 50 {
		t.Errorf("after %d edits, the changes are %v", len(sim.done), changes)
	}
}

func TestBadEditsSayWhyAndChangeNothing(t *testing.T) {
	sim := forkScene(t, "", floor+", "+crate, "")
	before := sim.Frame()
	for _, c := range []struct {
		object            world.Ref
		path, text, error string
	}{
		{theCrate, "mass", "0", "above zero"},
		{theCrate, "mass", "NaN", "finite number"},
		{theCrate, "speed", "1", "read-only"},
		{theCrate, "weight", "1", "it has name, motion"},
		{theCrate, "position", "1, 2", "give 3 numbers"},
		{theCrate, "restitution", "7", "from 0 to 1"},
		{theCrate, "motion", "flying", "dynamic, kinematic or static"},
		{theCrate, "mask", "Ghosts", "no group"},
		{theCrate, "shapes[4].radius", "1", "no such property"},
		{theWorld, "dt", "0", "give seconds"},
		{theWorld, "subSteps", "1.5", "whole number"},
		{world.BodyRef(99), "mass", "1", "not in the sandbox"},
	} {
		if err := sim.Set(c.object, c.path, prop.TextValue(c.text)); err == nil || !strings.Contains(err.Error(), c.error) {
			t.Errorf("%s = %s: %v, want %q", c.path, c.text, err, c.error)
		}
	}
	if sim.Frame() != before || sim.Move(2, world.At(world.Vec3{math.NaN()})) == nil {
		t.Error("a bad edit changed the frame")
	}
}

func TestARunnerNeverMakesItsCallerWaitForAStep(t *testing.T) {
	stepping, finish := make(chan struct{}), make(chan struct{})
	scene := forkScene(t, "", crate, "").Frame()
	runner := NewRunner(world.Info{}, func() *Sim {
		return ForkGame(scene, Game{Steer: func(*world.Frame) []world.Body {
			stepping <- struct{}{}
			<-finish
			return nil
		}})
	})
	defer runner.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	frames := make(chan *world.Frame, 3)
	go func() {
		for frame, err := runner.Next(ctx); err == nil; frame, err = runner.Next(ctx) {
			frames <- frame
		}
	}()
	<-stepping
	runner.SetPaused(true)
	runner.SetSpeed(0.5)
	runner.Do(func(sim *Sim) { _ = sim.Pin(2, true) })
	if len(runner.Info().Repro.Changes) != 0 {
		t.Error("an edit was made in mid-step")
	}
	close(finish)
	if first, stepped, edited := <-frames, <-frames, <-frames; first.Index != 0 || stepped.Index != 1 || edited.Index != 1 || edited.Body(2).Motion != world.Static {
		t.Errorf("the frames are %d, %d and %d", first.Index, stepped.Index, edited.Index)
	}
}

// What is typed into the inspector is text, whatever the property's type.
func FuzzTypedValues(f *testing.F) {
	for path, text := range map[string]string{
		"mass": "2.5", "rotation": "0, 0, 1, 1", "position.y": "1e3", "motion": "static", "shapes[0].mask": "0x5 | bit 3", "ccd": "true", "shapes[0].halfExtents": "1 2 3",
	} {
		f.Add(path, text)
	}
	clip, err := scenejson.Read(strings.NewReader(sceneText("", floor+", "+crate, "")))
	must(f, err)
	f.Fuzz(func(t *testing.T, path, text string) {
		for _, object := range []world.Ref{world.BodyRef(2), {Kind: world.KindWorld}} {
			if CheckSet(clip.Frames[0], object, path, prop.TextValue(text)) == nil {
				sim := start(t, clip.Frames[0])
				must(t, sim.Set(object, path, prop.TextValue(text)))
				sim.Step()
			}
		}
	})
}

func TestBodiesThatAreAlikeChangeTogetherAndAreUndoneTogether(t *testing.T) {
	box := `{"id": %d, "name": "%s", "position": [%[1]d, 0.5, 0], "mass": %[3]d, "shapes": [{"type": "box", "halfExtents": [0.4, 0.4, 0.4]}]}`
	sim := forkScene(t, "", strings.Join([]string{fmt.Sprintf(box, 1, "arm", 2), fmt.Sprintf(box, 2, "leg", 2), fmt.Sprintf(box, 3, "chest", 9)}, ", "), "")
	all := []world.Ref{world.BodyRef(1), world.BodyRef(2), world.BodyRef(3)}
	must(t, sim.SetAlike(all[0], all, "mass", prop.NumberValue(3)))
	must(t, sim.SetAlike(all[0], all, "mass", prop.NumberValue(4)))
	sim.MergeEdits()
	wantChanges(t, sim, "arm: Mass: 2 kg -> 4 kg", "leg: Mass: 2 kg -> 4 kg")
	must(t, sim.Undo())
	wantChanges(t, sim)
	near(t, "the leg's mass", sim.Frame().Body(2).Mass.Value, 2, 0)
	must(t, sim.Redo())
	wantChanges(t, sim, "arm: Mass: 2 kg -> 4 kg", "leg: Mass: 2 kg -> 4 kg")
	must(t, sim.SetAlike(all[0], all, "linearVelocity", prop.VectorValue(0, 5, 0)))
	near(t, "the leg's speed", sim.Frame().Body(2).LinearVelocity.Len(), 0, 0)
}
