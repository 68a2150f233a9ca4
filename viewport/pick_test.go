package viewport

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/physbed/physbed/world"
)

// frontView looks along -Z from z = 10. A unit at z = 0 is 20 pixels, with the origin at 400, 200.
func frontView(frame *world.Frame) *View {
	return &View{Frame: frame, Size: size, Camera: Camera{Distance: 10, FovY: math.Pi / 2}}
}

func requirePick(t *testing.T, view *View, x, y float64, want world.Ref) Hit {
	t.Helper()
	hit, ok := view.Pick(400+20*x, 200-20*y)
	if hit.Ref != want || ok != (want != world.Ref{}) {
		t.Fatalf("at %g, %g: picked %v, want %v", x, y, hit.Ref, want)
	}
	return hit
}

func TestPickingHitsEachShapesSurface(t *testing.T) {
	tetrahedron := &world.Mesh{Vertices: []world.Vec3{{-2, -2, 1}, {2, -2, 1}, {0, 2, 1}, {0, 0, -1}}, Triangles: [][3]uint32{{2, 1, 0}}}
	for kind, depth := range map[world.ShapeType]float64{
		world.Box: 3, world.UnknownShape: 3, world.Sphere: 2, world.Capsule: 2, world.Cylinder: 2,
		world.Cone: 1 + 0.25*math.Hypot(1, 1), world.Hull: 1.25, world.TriangleMesh: 1, world.Plane: 0.5,
	} {
		body := cube(1, world.Vec3{}, 3)
		shape := &body.Shapes[0]
		shape.Type, shape.Radius, shape.HalfHeight, shape.Margin = kind, 2, 1, world.Some(0.25)
		shape.Mesh, shape.Normal, shape.Offset = tetrahedron, world.Vec3{0, 0, 1}, 0.5
		view := frontView(frameOf(body))
		requireNear(t, kind.String(), requirePick(t, view, 0, 0, world.BodyRef(1)).Point, world.Vec3{0, 0, depth}, 0.01)
		if kind != world.Plane {
			requirePick(t, view, 5, 0, world.Ref{})
		}
	}
}

func TestPickingFindsTheNearestShownBodyAndItsShape(t *testing.T) {
	arm := cube(2, world.Vec3{3, 0, 4}, 0.5)
	arm.Rotation = mgl64.QuatRotate(math.Pi/2, world.Vec3{0, 0, 1})
	arm.Shapes = append(arm.Shapes, arm.Shapes[0])
	arm.Shapes[1].Position, arm.Shapes[1].Scale = world.Vec3{0, 3, 0}, world.Vec3{1, 1, -2}
	view := frontView(frameOf(cube(1, world.Vec3{}, 1), arm, cube(3, world.Vec3{0, 0, 10}, 2), cube(4, world.Vec3{math.NaN()}, 1)))
	hit := requirePick(t, view, 0, 0, world.BodyRef(2)) // from inside body 3, which is not drawn
	if requireNear(t, "the point", hit.Point, world.Vec3{0, 0, 5}, 1e-9); hit.Shape != 1 {
		t.Errorf("hit shape %d", hit.Shape)
	}
	view.Hidden = map[world.Ref]bool{world.BodyRef(2): true}
	requirePick(t, view, 0, 0, world.BodyRef(1))
}

func TestASensorGivesWayToWhatMovesInIt(t *testing.T) {
	sensor, wall := cube(2, world.Vec3{}, 3), cube(3, world.Vec3{0, 0, -30}, 20)
	sensor.Shapes[0].Sensor, wall.Motion = true, world.Static
	view := frontView(frameOf(cube(1, world.Vec3{}, 1), sensor, wall))
	requirePick(t, view, 0, 0, world.BodyRef(1))
	requirePick(t, view, 2, 0, world.BodyRef(2))
}

func TestPickingWhatIsNotASolid(t *testing.T) {
	shapeless := cube(2, world.Vec3{-8, 0, 0}, 1)
	shapeless.Shapes = nil
	frame := frameOf(cube(1, world.Vec3{}, 1), shapeless, cube(3, world.Vec3{math.NaN()}, 1), cube(5, world.Vec3{0, 8, 0}, 1e-5))
	frame.Cloths = []world.Cloth{{ID: 4, Points: []world.Vec3{{5, 5}, {5, 8}, {8, 5}}, ClothDef: &world.ClothDef{Triangles: [][3]uint32{{0, 1, 2}}}}}
	frame.Casts = []world.Cast{{From: world.Vec3{-5, 0.5, 0}, To: world.Vec3{9, 0.5, 0}, Hit: &world.Hit{Fraction: 0.5}}}
	origin := world.Some(world.At(world.Vec3{}))
	frame.Joints = []world.Joint{{ID: 7, JointDef: &world.JointDef{A: 1, B: world.NoBody, FrameA: origin, FrameB: origin}}}
	view := frontView(frame)
	view.LastSeen = map[world.ID]world.Vec3{3: {0, -6, 0}}
	requirePick(t, view, -8.1, 0, world.BodyRef(2))
	requirePick(t, view, 0, -6, world.BodyRef(3))
	requirePick(t, view, 0.1, 8, world.BodyRef(5))
	requireNear(t, "the point", requirePick(t, view, 6, 6, world.Ref{Kind: world.KindCloth, ID: 4}).Point, world.Vec3{6, 6, 0}, 1e-9)

	requirePick(t, view, -3, 0.6, world.Ref{})
	requirePick(t, view, 0, 0, world.BodyRef(1))
	view.Overlays = Casts | Joints
	requirePick(t, view, -3, 0.6, world.Ref{Kind: world.KindCast})
	requirePick(t, view, 0, 0, world.Ref{Kind: world.KindJoint, ID: 7})
	requirePick(t, view, 0.6, 0.5, world.BodyRef(1)) // the cast is inside it
	requirePick(t, view, 5, 0.5, world.Ref{})        // beyond the hit
}

func TestPickingFarFromTheOriginAndInAFlatView(t *testing.T) {
	for _, flat := range []bool{false, true} {
		view := frontView(frameOf(cube(1, world.Vec3{1e30, 0, 0}, 1)))
		view.Camera.Target, view.Camera.Flat = world.Vec3{1e30, 0, 0}, flat
		requirePick(t, view, 0.9, 0, world.BodyRef(1))
		requirePick(t, view, 1.2, 0, world.Ref{})
	}
}
