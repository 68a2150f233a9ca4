package render

import (
	"image"
	"testing"

	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/world"
)

func planarView(bodies ...world.Body) viewport.View {
	view := flatView(frameOf(bodies...))
	view.Frame.Settings.Dimensions = 2
	return view
}

func static(body world.Body) world.Body {
	body.Motion = world.Static
	return body
}

func requirePick(t *testing.T, view viewport.View, x, y float64, want world.ID) {
	t.Helper()
	if hit, _ := view.Pick(middle+x*unit, middle-y*unit); hit.Ref.ID != want {
		t.Errorf("a click at %g, %g picks body %d, want %d", x, y, hit.Ref.ID, want)
	}
}

func TestA2DWorldsChainsAndPlanesAreLinesThatCanBeClicked(t *testing.T) {
	chain, plane := world.NewShape(world.TriangleMesh), world.NewShape(world.Plane)
	chain.Mesh = &world.Mesh{
		Vertices:  []world.Vec3{{-4, 0, 1}, {-4, 0, -1}, {0, 0, 1}, {0, 0, -1}, {3, 3, 1}, {3, 3, -1}},
		Triangles: [][3]uint32{{0, 1, 2}, {2, 1, 3}, {2, 3, 4}, {4, 3, 5}},
	}
	plane.Normal, plane.Offset = world.Vec3{0, 1, 0}, -6
	empty := drawing(t, planarView())
	for _, c := range []struct {
		shape world.Shape
		area  [4]float64
		on    [2]float64
	}{{chain, [4]float64{-3, 2, 4, 5}, [2]float64{2.5, 3.6}}, {plane, [4]float64{-10, -4, 10, -4}, [2]float64{7, -3.9}}} {
		view := planarView(static(bodyOf(7, world.Vec3{1, 2, 0}, c.shape)))
		area, _ := changedPixels(empty, drawing(t, view))
		requireArea(t, area, c.area[0], c.area[1], c.area[2], c.area[3], 2)
		requirePick(t, view, c.on[0], c.on[1], 7)
		requirePick(t, view, c.on[0], c.on[1]+1, 0)
	}
}

func TestABodyThatSankIntoA2DWorldsGroundStaysInSight(t *testing.T) {
	view := planarView(static(boxBody(1, world.Vec3{}, world.Vec3{8, 8, 8})), cube(2, world.Vec3{2, 0, 0}))
	area, _ := awakePixels(drawing(t, view))
	requireArea(t, area, 1, -1, 3, 1, 2)
	requirePick(t, view, 2, 0, 2)
	requirePick(t, view, -2, 0, 1)
}

func TestA2DWorldWhoseGravityIsPlusYIsNeitherUpsideDownNorMirrored(t *testing.T) {
	frame := planarView(cube(1, world.Vec3{4, 4, 0}), static(cube(2, world.Vec3{-4, -4, 0}))).Frame
	for gravity, wantLow := range map[float64]bool{9.8: true, -9.8: false, 0: false} {
		frame.Settings.Gravity = world.Some(world.Vec3{0, gravity, 0})
		view := viewport.View{Frame: frame, Size: image.Pt(2*middle, 2*middle)}
		view.Camera = viewport.FirstCamera(frame, view.Size)
		view.Camera, _ = viewport.CameraFrom(view.Camera.World(), frame.Settings)
		view.Camera.Target, view.Camera.Distance = world.Vec3{}, 20
		if area, count := awakePixels(drawing(t, view)); count == 0 || area.Min.X < middle || area.Min.Y > middle != wantLow {
			t.Errorf("with a gravity of %g, the body at +X +Y is drawn over %v", gravity, area)
		}
	}
}
