package viewport

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/physbed/physbed/world"
)

var size = image.Pt(800, 400)

func cube(id world.ID, at world.Vec3, half float64) world.Body {
	shape := world.NewShape(world.Box)
	shape.HalfExtents = world.Vec3{half, half, half}
	return world.Body{ID: id, Pose: world.At(at), BodyDef: &world.BodyDef{Shapes: []world.Shape{shape}}}
}

func frameOf(bodies ...world.Body) *world.Frame {
	frame := world.NewFrame()
	frame.Bodies = bodies
	return frame
}

func eachCamera(check func(Camera)) {
	random := rand.New(rand.NewPCG(5, 6))
	for i := range 60 {
		check(Camera{
			Target:   world.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Mul(100),
			Distance: 1 + 50*random.Float64(), Yaw: 6 * (random.Float64() - 0.5), Pitch: 3 * (random.Float64() - 0.5),
			FovY: 0.3 + random.Float64(), Up: []world.Axis{world.AxisX, world.AxisY, world.AxisZ}[i%3], Flat: i%4 == 0,
		})
	}
}

func requirePixel(t *testing.T, c Camera, point world.Vec3, wantX, wantY float64) {
	t.Helper()
	lens := c.Lens(size)
	if x, y, _, ok := lens.Project(point); !ok || math.Hypot(x-wantX, y-wantY) > 1e-5 {
		t.Fatalf("%+v puts %v at %g, %g; want %g, %g", c, point, x, y, wantX, wantY)
	}
}

func requireNear(t *testing.T, what string, got, want world.Vec3, slack float64) {
	t.Helper()
	if distance := got.Sub(want).Len(); distance > slack || math.IsNaN(distance) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func TestProjectionFollowsTheFieldOfView(t *testing.T) {
	camera := Camera{Distance: 10, FovY: math.Pi / 2}
	requirePixel(t, camera, world.Vec3{1, 2, 0}, 420, 160)
	requirePixel(t, camera, world.Vec3{1, 2, 5}, 440, 120)
	camera.Up = world.AxisZ
	requirePixel(t, camera, world.Vec3{1, -5, 2}, 440, 120)
	camera.Flat = true
	requirePixel(t, camera, world.Vec3{1, -5, 2}, 420, 160)
}

func TestNoUpAxisMirrorsTheWorld(t *testing.T) {
	eachCamera(func(c Camera) {
		right, up, forward := c.Axes()
		requireNear(t, "up × right", up.Cross(right), forward, 1e-9)
	})
}

func TestThePointUnderTheCursorFollowsAPanAndSurvivesAZoom(t *testing.T) {
	eachCamera(func(c Camera) {
		lens := c.Lens(size)
		point := lens.Unproject(130, 310, 0.4*c.Distance)
		c = c.FocusAt(point)
		requirePixel(t, c, point, 130, 310)
		requirePixel(t, c.Pan(25, -40, size), point, 155, 270)
		zoomed := c.Zoom(3, 130, 310, size)
		requirePixel(t, zoomed, point, 130, 310)
		if zoomed.Distance >= c.Distance {
			t.Fatal("zooming in did not come closer")
		}
	})
}

func TestOrbitKeepsTheTargetAndLookKeepsTheEye(t *testing.T) {
	eachCamera(func(c Camera) {
		if c.Flat {
			if c.Orbit(30, 20, size) != c.Pan(30, 20, size) || c.Look(30, 20, size) != c.Pan(30, 20, size) {
				t.Fatal("a flat view turned")
			}
			return
		}
		requirePixel(t, c.Orbit(30, 5000, size), c.Target, 400, 200)
		looked := c.Look(30, 0, size)
		requireNear(t, "the eye", looked.Position(), c.Position(), 1e-9)
		if right, _, _ := c.Axes(); looked.Target.Sub(c.Target).Dot(right) <= 0 {
			t.Fatal("moving the mouse right did not look right")
		}
	})
}

func TestFlyingGoesWhereTheCameraLooks(t *testing.T) {
	camera := Camera{Distance: 10, Yaw: math.Pi / 2, FovY: 1, Up: world.AxisZ} // on +X, looking back
	requireNear(t, "the eye", camera.Fly(1, 2, 3).Position(), world.Vec3{7, 1, 2}, 1e-9)
}

func TestACameraSurvivesAFile(t *testing.T) {
	eachCamera(func(c Camera) {
		for _, c.Roll = range []float64{0, 0.7} {
			for _, c.Pitch = range []float64{c.Pitch, math.Pi / 2} {
				loaded, _ := CameraFrom(c.World(), &world.Settings{Up: c.Up})
				lens := c.Lens(size)
				requirePixel(t, loaded, lens.Unproject(100, 50, 7), 100, 50)
			}
		}
	})
	if c, ok := CameraFrom(world.Camera{Position: world.Vec3{math.NaN()}}, world.DefaultSettings()); ok || !world.Finite(c.Position()) {
		t.Errorf("a NaN camera gave %+v", c)
	}
}

func TestFollowingKeepsABodyOnItsPixel(t *testing.T) {
	camera, refs := Camera{Distance: 10, FovY: math.Pi / 2}, []world.Ref{world.BodyRef(1)}
	before, now := frameOf(cube(1, world.Vec3{1, 2, 0}, 1)), frameOf(cube(1, world.Vec3{50, -7, 3}, 1))
	requirePixel(t, camera.Follow(before, now, refs), world.Vec3{50, -7, 3}, 420, 160)
	if lost := frameOf(cube(1, world.Vec3{math.NaN()}, 1)); camera.Follow(before, lost, refs) != camera || camera.Follow(nil, now, refs) != camera {
		t.Error("the camera followed a body that has no place")
	}
}

func TestFramingFitsEveryCornerClosely(t *testing.T) {
	frame := frameOf(cube(1, world.Vec3{-20, 0, 3}, 1), cube(2, world.Vec3{15, 9, 0}, 2), cube(3, world.Vec3{0, 0, -12}, 1))
	eachCamera(func(c Camera) {
		view := View{Frame: frame, Camera: c, Size: size}
		lens, fill := view.Framing(nil).Lens(size), 0.0
		for _, body := range frame.Bodies {
			for corner := range 8 {
				x, y, _, _ := lens.Project(body.Bounds().Corner(corner))
				fill = max(fill, math.Abs(x/400-1), math.Abs(y/200-1))
			}
		}
		if fill > 1 || fill < 0.7 {
			t.Fatalf("%+v: the bodies reach %.2f of the way to the edge", c, fill)
		}
	})
}

func TestTheFirstViewPassesOverStraysButASelectionDoesNot(t *testing.T) {
	for _, far := range []float64{-9000, 9000, 1e30} {
		view := NewView(frameOf(cube(1, world.Vec3{0, 3, 0}, 1), cube(2, world.Vec3{0, far, 0}, 1)), size)
		requirePixel(t, view.Camera, world.Vec3{0, 3, 0}, 400, 200)
		requirePixel(t, view.Framing([]world.Ref{world.BodyRef(2)}), world.Vec3{0, far, 0}, 400, 200)
	}
}

func TestTheFirstViewOfAWideLevelGoesToItsAwakeBodies(t *testing.T) {
	frame := frameOf(cube(1, world.Vec3{97, 0, 0}, 1), cube(2, world.Vec3{103, 0, 0}, 1))
	for i := range 6 {
		prop := cube(world.ID(3+i), world.Vec3{-80 * float64(i), 0, 200}, 1)
		prop.Asleep = true
		frame.Bodies = append(frame.Bodies, prop)
	}
	wall := cube(9, world.Vec3{100, 0, 3}, 1)
	wall.Shapes[0].HalfExtents = world.Vec3{50, 50, 0.1}
	wall.Motion = world.Static
	frame.Bodies = append(frame.Bodies, wall)
	camera := FirstCamera(frame, size)
	if camera.Target.Sub(world.Vec3{100, 0, 0}).Len() > 2 || camera.Distance > 20 || camera.Position()[2] > 3 {
		t.Errorf("it looks at %v from %v, and a wall stands at z = 3", camera.Target, camera.Position())
	}
}

func TestA2DWorldIsSeenFlatAndFaceOn(t *testing.T) {
	frame := frameOf(cube(1, world.Vec3{}, 1))
	frame.Settings.Dimensions = 2
	camera := FirstCamera(frame, size)
	_, _, forward := camera.Axes()
	if requireNear(t, "forward", forward, world.Vec3{0, 0, -1}, 0); !camera.Flat {
		t.Error("it has perspective")
	}
}

func TestLastSeenFindsTheLastFiniteFrame(t *testing.T) {
	reads := 0
	frameAt := func(position int) *world.Frame {
		if reads++; position < 100 {
			return nil // out of the history
		}
		until := func(last int) world.Vec3 {
			if position > last {
				return world.Vec3{math.NaN()}
			}
			return world.Vec3{float64(position)}
		}
		return frameOf(cube(1, until(700), 1), cube(2, until(50), 1), cube(3, until(998), 1), cube(4, until(5000), 1))
	}
	marks := LastSeen(frameAt(999), 999, frameAt)
	if len(marks) != 2 || marks[1][0] != 700 || marks[3][0] != 998 || reads > 31 {
		t.Errorf("got %v after %d reads", marks, reads)
	}
}
