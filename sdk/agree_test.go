package sdk_test

import (
	"math"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/physbed/physbed/internal/frametest"
	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/replay"
	"github.com/physbed/physbed/sdk"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

func vec(x, y, z float64) world.Vec3 { return world.Vec3{x, y, z} }

func known(v float64) world.Opt[float64] { return world.Some(v) }

var twinRock = world.Shape{
	Type: world.TriangleMesh, Class: "Rock", Pose: world.Pose{Position: vec(1, 2, 3), Rotation: world.QuatOf(0, 1, 0, 0)},
	Scale: vec(4, 5, 6), HalfExtents: vec(7, 8, 9), Radius: 10, HalfHeight: 11, Normal: vec(0, 0, 1), Offset: 12,
	Mesh:   &world.Mesh{Name: "rock", Vertices: []world.Vec3{{}, {1, 0, 0}, {0, 0.1, 0}}, Triangles: [][3]uint32{{0, 1, 2}}},
	Margin: known(13), Sensor: true, Group: 14, Mask: math.MaxUint64, Layer: world.Some(15), GroupIndex: -16,
	Friction: known(17), RollingFriction: known(18), SpinningFriction: known(19), Restitution: known(20),
}

func twinBodies(step int, third float64) (bodies []world.Body) {
	field, sphere := world.NewShape(world.Heightfield), world.NewShape(world.Sphere)
	field.Mesh, _ = world.NewHeightfield(world.Grid{Columns: 2, Rows: 3, Diagonal: world.DiagonalZigzag}, []float64{1, 2, 3, 4, 5, 6})
	if sphere.Radius = 0.1; step%5 != 3 {
		bodies = append(bodies, world.Body{ID: world.ID(100 + step/5), Pose: world.At(world.Vec3{}), BodyDef: &world.BodyDef{Shapes: []world.Shape{field}}})
	}
	type crate struct {
		tag    byte
		weight float64
	}
	return append(bodies, world.Body{
		ID: 1, Pose: world.Pose{Position: vec(third, float64(step), math.Copysign(0, -1)), Rotation: world.QuatOf(0, 0, 1, 0)},
		LinearVelocity: vec(1, 2, 3), AngularVelocity: vec(4, 5, 6), Asleep: step%2 == 1, Island: world.Some[int32](7),
		EngineBounds: world.Some(world.BoundsAround(world.Vec3{}, vec(1, 2, 3))), Raw: sdk.Raw(&crate{0x5a, float64(step)}),
		Properties: []world.Property{
			{Name: "hp", Value: prop.IntValue(int64(-step))}, {Name: "aim", Value: prop.VectorValue(1, 2, 3)},
			{Name: "state", Value: prop.UintValue(5), Flags: []prop.Enumerator{{Name: "burning", Value: 4}}},
		},
		BodyDef: &world.BodyDef{
			Name: "crate", Asset: "crate.fbx", Owner: "Spawner", Motion: world.Kinematic, Disabled: true, CCD: true, NeverSleep: true,
			Mass: known(float64(1 + step/10)), Inertia: world.Some(vec(2, 3, 4)), InertiaRotation: world.Some(world.QuatOf(1, 0, 0, 0)),
			CenterOfMass: world.Some(vec(5, 6, 7)), LinearDamping: known(8), AngularDamping: known(9),
			LinearFactor: world.Some(vec(1, 0, 1)), AngularFactor: world.Some(vec(0, 1, 0)), Gravity: world.Some(vec(0, -1, 0)),
			SleepLinearSpeed: known(10), SleepAngularSpeed: known(11), Shapes: []world.Shape{twinRock, sphere}, Ignores: []world.ID{4, 5},
		},
	})
}

func describeTwin(f *world.Frame, step int, third float64) {
	f.Bodies = twinBodies(step, third)
	axis := world.JointAxis{Limits: world.Some([2]float64{-1, 2}), Stiffness: known(3), Damping: known(4), Target: known(5), MotorSpeed: known(6), MotorForce: known(7)}
	f.Joints = []world.Joint{{ID: 1, Impulse: known(0.5), JointDef: &world.JointDef{
		Name: "lid", Type: world.ConeJoint, Class: "Lid", A: 1, B: world.NoBody,
		FrameA: world.Some(world.At(vec(1, 2, 3))), FrameB: world.Some(world.At(vec(4, 5, 6))), JointAxis: axis,
		Axes: []world.JointAxis{1: axis, 5: {}}, CollideConnected: true, Disabled: true, Articulated: true, BreakImpulse: known(8),
	}}}
	f.Cloths = []world.Cloth{{
		ID: 2, Points: []world.Vec3{{}, {1, 0, 0}, {0, 1, float64(step)}}, Velocities: []world.Vec3{{1, 1, 1}, {}, {}}, Asleep: true,
		ClothDef: &world.ClothDef{
			Name: "cape", Asset: "cape.fbx", Owner: "Hero", Triangles: [][3]uint32{{0, 1, 2}}, Links: [][2]uint32{{0, 2}},
			RestLengths: []float64{1}, Masses: []float64{0, 1, 2}, Anchors: []world.ClothAnchor{{Point: 2, Body: 1, Position: vec(1, 2, 3)}},
			Stiffness: known(4), Damping: known(5), Friction: known(6), Margin: known(7),
			Iterations: world.Some(8), Group: world.Some[uint64](9), Mask: world.Some[uint64](10),
		},
	}}
	f.Contacts = []world.Contact{{A: 1, B: world.NoBody, Position: vec(third, 2, 3), Normal: vec(0, 1, 0), Depth: known(0.25)}}
	f.Pairs = []world.Pair{{A: 1, B: 100}}
}

func writeTwin(t *testing.T, path string, bits int, third float64) {
	s := openStream(t, sdk.Options{Address: path})
	s.SetSettings(&world.Settings{
		Engine: "twin", Up: world.AxisZ, MetersPerUnit: 0.01, FloatBits: bits, Dimensions: 2, Gravity: world.Some(vec(0, 0, -981)),
		FilterRule: world.FilterEither, FilterBits: 64, GroupNames: []string{"a", "", "c"}, LayerPairs: [][2]int{{1, 2}}, LayerNames: []string{"x"},
		MaxLinearSpeed: known(3), BounceThreshold: known(4), SolverIterations: world.Some(5), SubSteps: world.Some(6), Capacity: map[string]int{"bodies": 7},
	})
	caller := world.Caller{File: "game.cpp", Line: 42}
	for step := range 70 {
		s.Cast(world.Cast{
			Tag: "probe", From: vec(1, 2, 3), To: vec(4, 5, 6), Shape: &twinRock, Group: 2, Mask: 3, Ignores: []world.ID{1}, Caller: caller,
			Hit: &world.Hit{Body: 1, Fraction: 0.5, Normal: vec(0, 1, 0), Position: world.Some(vec(7, 8, 9))},
		})
		s.Event(1, "pushed", "hard")
		s.AddTime("step", 1500*time.Microsecond)
		s.Counter("heap", 4096, "bytes")
		s.Log("hello")
		s.Line(vec(1, 2, 3), vec(4, 5, 6), 0x123456)
		s.Camera(world.Camera{Position: vec(1, 2, 3), Target: vec(4, 5, 6), Up: vec(0, 0, 1), FovY: 7, OrthoHeight: 8})
		s.SubStep("iteration", func(f *world.Frame) { describeTwin(f, step, third) })
		s.Frame(0.25, func(f *world.Frame) {
			describeTwin(f, step, third)
			f.Events[0].Caller = caller
		})
	}
	noError(t, s.Close())
}

// twinFrames reads a file, without what two programs can't have in common: the
// time of day, addresses, and their languages' names for types.
func twinFrames(t *testing.T, path string) (frames []*world.Frame) {
	file, err := replay.Open(path)
	noError(t, err)
	defer file.Close()
	for position := range file.Len() {
		frame, err := file.Frame(position)
		noError(t, err)
		raw := &frame.Body(1).Raw
		frame.WallTime.Value, raw.Address, raw.Type = 0, 0, nil
		frames = append(frames, frame)
	}
	if len(frames) != 140 || file.Info().Warnings != nil {
		t.Fatalf("%s has %d frames, and warns %q", path, len(frames), file.Info().Warnings)
	}
	return frames
}

func TestTheCppAndGoEncodersAgree(t *testing.T) {
	t.Parallel()
	twin := testkit.Compile(t, testkit.Build{Name: "twin", Sources: []string{"testdata/twin.cpp"}})
	for bits, third := range map[int]float64{32: float64(float32(1.0 / 3)), 64: 1.0 / 3} {
		fromGo, fromCpp := filepath.Join(t.TempDir(), "go.stream"), filepath.Join(t.TempDir(), "cpp.stream")
		writeTwin(t, fromGo, bits, third)
		testkit.Output(t, twin, fromCpp, strconv.Itoa(bits))
		if d := frametest.Difference(twinFrames(t, fromGo), twinFrames(t, fromCpp)); d != "" {
			t.Errorf("with %d bits, wanting Go's and getting C++'s: frames%s", bits, d)
		}
	}
}
