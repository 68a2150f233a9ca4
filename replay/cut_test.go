package replay

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/physbed/physbed/internal/frametest"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

func cube(id world.ID, name string, motion world.Motion, x, y float64) world.Body {
	shape := world.NewShape(world.Box)
	shape.HalfExtents = world.Vec3{0.5, 0.5, 0.5}
	return world.Body{ID: id, Pose: world.At(world.Vec3{x, y, 0}), BodyDef: &world.BodyDef{Name: name, Motion: motion, Shapes: []world.Shape{shape}}}
}

// yard is ten frames in which a lamp slides from x = 0 to 9 over 200 by 200 cells of terrain.
func yard(t *testing.T) *world.Clip {
	terrain := cube(1, "terrain", world.Static, 0, 0)
	heights := make([]float64, 201*201)
	for i := range heights {
		heights[i] = math.Sin(float64(i)) / 100
	}
	mesh, err := world.NewHeightfield(world.Grid{Columns: 201, Rows: 201}, heights)
	must(t, err)
	terrain.Shapes[0].Type, terrain.Shapes[0].Mesh = world.Heightfield, mesh
	lamp := cube(2, "lamp", world.Dynamic, 0, 0.5)
	rest := []world.Body{
		cube(3, "passed", world.Dynamic, 7, 2), cube(4, "on passed", world.Dynamic, 7, 3), cube(5, "chained", world.Dynamic, -40, 9),
		cube(6, "hook", world.Static, -40, 12), cube(7, "far", world.Dynamic, 80, 0.5), cube(8, "wall", world.Static, 60, 0.5),
	}
	clip := &world.Clip{}
	for i := range 10 {
		frame := world.NewFrame()
		frame.Index, lamp.Position[0] = int64(i), float64(i)
		frame.Bodies = append([]world.Body{terrain, lamp}, rest...)
		frame.Contacts = []world.Contact{{A: 4, B: 3}, {A: 7, B: 1}}
		frame.Joints = []world.Joint{{ID: 1, JointDef: &world.JointDef{A: 2, B: 5}}, {ID: 2, JointDef: &world.JointDef{A: 5, B: 6}}, {ID: 3, JointDef: &world.JointDef{A: 7, B: world.NoBody}}}
		frame.Casts = []world.Cast{{Tag: "near", From: world.Vec3{2, 9, 0}, To: world.Vec3{2, 0, 0}}, {Tag: "far", From: world.Vec3{70, 9, 0}, To: world.Vec3{70, 0, 0}}}
		clip.Frames = append(clip.Frames, frame)
	}
	return clip
}

func cutFrame(t *testing.T, cut Cut, from world.Seekable) (world.Seekable, *world.Frame, string) {
	t.Helper()
	result, err := cut.Apply(t.Context(), from, nil)
	must(t, err)
	frame, err := result.Frame(0)
	must(t, err)
	var names []string
	for _, body := range frame.Bodies {
		names = append(names, body.Name)
	}
	return result, frame, strings.Join(names, ", ")
}

var nearLamp = Cut{To: 10, Near: []world.Ref{world.BodyRef(2)}, Radius: 0.6}

func TestACutKeepsWhatComesNearWithAllThatItTouchesOrIsJointedTo(t *testing.T) {
	_, frame, names := cutFrame(t, nearLamp, yard(t))
	if got := fmt.Sprint(names, "; ", len(frame.Joints), len(frame.Contacts), len(frame.Casts)); got != "terrain, lamp, passed, on passed, chained, hook; 2 1 1" {
		t.Errorf("kept %s", got)
	}
	early := nearLamp
	early.To = 3
	if _, _, names := cutFrame(t, early, yard(t)); names != "terrain, lamp, chained, hook" {
		t.Errorf("the first frames keep %s", names)
	}
}

func TestWithoutContactsTouchingIsToldFromBounds(t *testing.T) {
	clip := yard(t)
	for _, frame := range clip.Frames {
		frame.Contacts = nil
	}
	if _, frame, names := cutFrame(t, nearLamp, clip); names != "terrain, lamp, passed, on passed, chained, hook" || frame.Contacts != nil {
		t.Errorf("kept %s, with contacts %v", names, frame.Contacts)
	}
}

func TestBigSceneryIsCroppedToThePathAndTheSizeIsKnownBeforeSaving(t *testing.T) {
	clip := yard(t)
	cut, frame, _ := cutFrame(t, nearLamp, clip)
	// The lamp reaches from -1.12 to 10.12 in x and 1.12 either way in z: 13 by 4 cells.
	mesh := frame.Bodies[0].Shapes[0].Mesh
	if bounds := mesh.Bounds(); len(mesh.Triangles) != 2*13*4 || bounds.Min[0] != -2 || bounds.Max[0] != 11 || bounds.Max[2] != 2 {
		t.Errorf("%d triangles in %v", len(mesh.Triangles), bounds)
	}
	if last, _ := cut.Frame(9); last.Bodies[0].BodyDef != frame.Bodies[0].BodyDef {
		t.Error("each frame has a crop of its own")
	}
	whole, err := Size(t.Context(), clip, nil)
	must(t, err)
	size, err := Size(t.Context(), cut, nil)
	must(t, err)
	path := filepath.Join(t.TempDir(), "lamp.physrec")
	must(t, Save(t.Context(), path, cut, nil))
	if stat, _ := os.Stat(path); stat.Size() != size || size*50 > whole {
		t.Errorf("%d bytes were foretold and %d written, of %d", size, stat.Size(), whole)
	}
}

func TestARangeKeepsItsFramesAndMovesTheReproAlong(t *testing.T) {
	clip := yard(t)
	repro := world.Repro{Note: "look", Position: 5, Bookmarks: []world.Bookmark{{Position: 1}, {Position: 4, Name: "bump"}}}
	cut, _, _ := cutFrame(t, Cut{From: 3, To: 6, Repro: repro}, clip)
	requireFrames(t, cut, clip.Frames[3:6])
	if d := frametest.Difference(world.Repro{Note: "look", Position: 2, Bookmarks: []world.Bookmark{{Position: 1, Name: "bump"}}}, cut.Info().Repro); d != "" {
		t.Error("repro" + d)
	}
	for _, bad := range []Cut{{From: 10, To: 12}, {From: 4, To: 4}, {To: 5, Near: []world.Ref{world.BodyRef(99)}}, {To: 5, Near: nearLamp.Near, Radius: math.NaN()}} {
		if _, err := bad.Apply(t.Context(), clip, nil); err == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
}

func TestACutKeepsOnlyTheRawObjectsThatItsBodiesLeadTo(t *testing.T) {
	pointerTo := func(name string, address, target uint64) prop.Object {
		return prop.Object{Type: &prop.Type{Name: name, Kind: prop.Pointer, Size: 8}, Address: address, Data: le.AppendUint64(nil, target)}
	}
	clip := yard(t)
	first := clip.Frames[0]
	first.Bodies[1].Raw, first.Bodies[6].Raw = pointerTo("lamp", 8, 100), pointerTo("far", 16, 300)
	owned := []prop.Object{pointerTo("far shape", 300, 0), pointerTo("compound", 100, 204), pointerTo("child", 200, 100)}
	first.Owned = owned
	if _, frame, _ := cutFrame(t, nearLamp, clip); frametest.Difference(owned[1:], frame.Owned) != "" {
		t.Errorf("kept %v", frame.Owned)
	}
	if _, frame, _ := cutFrame(t, Cut{To: 1, NoRaw: true}, clip); len(frame.Owned) > 0 || frame.Bodies[1].Raw.Captured() || !first.Bodies[1].Raw.Captured() {
		t.Error("raw fields were kept, or taken from the source")
	}
}

func TestTheGroundUnderABodyIsKeptWhicheverWayIsDown(t *testing.T) {
	for yDown, want := range map[bool]string{false: "low, lamp", true: "lamp, high"} {
		frame := world.NewFrame()
		frame.Settings.Dimensions, frame.Settings.YDown = 2, yDown
		frame.Bodies = []world.Body{cube(1, "low", world.Static, 0, -50), cube(2, "lamp", world.Dynamic, 0, 0), cube(3, "high", world.Static, 0, 50)}
		cut := nearLamp
		cut.To = 1
		if _, _, names := cutFrame(t, cut, &world.Clip{Frames: []*world.Frame{frame}}); names != want {
			t.Errorf("with y down %v, kept %s, want %s", yDown, names, want)
		}
	}
}
