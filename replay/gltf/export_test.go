package gltf

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/replay/internal/asset"
	"github.com/physbed/physbed/world"
)

func export(t testing.TB, options Options, frames ...*world.Frame) string {
	t.Helper()
	var out strings.Builder
	writer := NewWriter(&out, options)
	for _, frame := range frames {
		if err := writer.Write(frame); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// everything has a body of each shape, a joint of each type and a cloth.
func everything() *world.Frame {
	frame := world.NewFrame()
	frame.Settings.Gravity, frame.Settings.GroupNames = world.Some(world.Vec3{0, -5, 0}), []string{"Default", "", "Debris"}
	corners := &world.Mesh{Vertices: []world.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}}, Triangles: [][3]uint32{{1, 2, 3}, {0, 2, 1}}}
	turn := mgl64.QuatRotate(0.7, world.Vec3{1, 2, 3}.Normalize())
	for kind := world.Box; kind <= world.TriangleMesh; kind++ {
		shape := world.NewShape(kind)
		shape.HalfExtents, shape.Radius, shape.HalfHeight, shape.Normal = world.Vec3{1, 2, 3}, 0.5, 0.75, world.Vec3{0, 1, 0}
		shape.Pose, shape.Scale = world.Pose{Position: world.Vec3{0, 1, 0}, Rotation: turn}, world.Vec3{2, 2, 2}
		shape.Group, shape.Mask, shape.Sensor = 1<<kind, []uint64{0, 6, math.MaxUint32 - 2}[kind%3], kind == world.Sphere
		if shape.Friction, shape.Margin = world.Some(defaultFriction), world.Some(0.04); kind >= world.Hull {
			shape.Mesh = corners
		}
		frame.Bodies = append(frame.Bodies, world.Body{
			ID: world.ID(10 + kind), Pose: world.Pose{Position: world.Vec3{float64(kind), 2, 3}, Rotation: turn},
			BodyDef: &world.BodyDef{Name: "a \"" + kind.String() + "\"\n", Motion: world.Motion(kind % 3), Shapes: []world.Shape{shape, shape}},
		})
		if body := &frame.Bodies[kind]; body.Motion != world.Static {
			body.LinearVelocity, body.AngularVelocity = world.Vec3{1, 2, 3}, world.Vec3{4, 5, 6}
			body.Mass, body.Inertia, body.CenterOfMass = world.Some(7.0), world.Some(world.Vec3{1, 0, 2}), world.Some(world.Vec3{0, 0.5, 0})
		}
	}
	limited := world.JointAxis{Limits: world.Some([2]float64{-0.5, 0.5})}
	for kind := world.FixedJoint; kind <= world.GenericJoint; kind++ {
		def := &world.JointDef{Name: kind.String(), Type: kind, A: 10, B: 12, FrameA: world.Some(frame.Bodies[1].Pose), FrameB: world.Some(world.At(unitScale))}
		switch kind {
		case world.HingeJoint:
			def.JointAxis = world.JointAxis{MotorSpeed: world.Some(2.0), MotorForce: world.Some(3.0)}
		case world.SliderJoint, world.DistanceJoint:
			def.Limits = world.Some([2]float64{1, 2})
		case world.ConeJoint:
			def.Axes = []world.JointAxis{world.Locked, world.Locked, world.Locked, {}, limited, limited}
		case world.GenericJoint:
			def.B, def.Axes = world.NoBody, []world.JointAxis{limited, world.Locked, {}, world.Locked, limited, {}}
		default:
		}
		frame.Joints = append(frame.Joints, world.Joint{ID: world.ID(kind), JointDef: def})
	}
	frame.Cloths = []world.Cloth{{ID: 1, Points: corners.Vertices, ClothDef: &world.ClothDef{Triangles: corners.Triangles}}}
	return frame
}

func TestExportThenImportGivesTheSameBodiesAndJoints(t *testing.T) {
	for _, binary := range []bool{false, true} {
		want := everything()
		clip := read(t, export(t, Options{Binary: binary, Note: "look"}, want), ".")
		got := clip.Frames[0]
		if len(got.Bodies) != len(want.Bodies) || len(got.Joints) != len(want.Joints) || clip.About.Repro.Note != "look" ||
			got.Settings.Gravity != want.Settings.Gravity || !reflect.DeepEqual(got.Settings.GroupFlags(), want.Settings.GroupFlags()) {
			t.Fatalf("%d bodies, %d joints, %+v, %+v", len(got.Bodies), len(got.Joints), clip.About, got.Settings)
		}
		for i, w := range want.Bodies {
			g := got.Bodies[i]
			gs, ws := g.Shapes[1], w.Shapes[1]
			if g.ID != w.ID || g.Name != w.Name || g.Motion != w.Motion || g.Mass != w.Mass || g.Inertia != w.Inertia ||
				!near(g.WorldCenterOfMass(), w.WorldCenterOfMass()) || !near(g.LinearVelocity, w.LinearVelocity) ||
				!near(g.AngularVelocity, w.AngularVelocity) || !near(g.Bounds().Min, w.Bounds().Min) || !near(g.Bounds().Max, w.Bounds().Max) ||
				gs.Type != ws.Type || gs.Group != ws.Group || gs.Mask != ws.Mask || gs.Sensor != ws.Sensor || gs.Friction != ws.Friction {
				t.Errorf("got %+v\nwant %+v", *g.BodyDef, *w.BodyDef)
			}
		}
		for i, w := range want.Joints {
			g := got.Joints[i]
			if g.Type != w.Type || g.A != w.A || g.B != w.B || g.JointAxis != w.JointAxis || !reflect.DeepEqual(g.Axes, w.Axes) ||
				!near(g.FrameA.Value.Apply(unitScale), w.FrameA.Value.Apply(unitScale)) || !near(g.FrameB.Value.Position, unitScale) {
				t.Errorf("got %+v\nwant %+v", *g.JointDef, *w.JointDef)
			}
		}
	}
}

func TestAnAbsurdUnitLeavesLengthsAsTheyAre(t *testing.T) {
	for _, unit := range []float64{1e308, 1e30, 1e-320, math.NaN()} {
		frame := everything()
		frame.Settings.MetersPerUnit = unit
		if got := read(t, export(t, Options{}, frame), ".").Frames[0].Bodies[1].Position; !near(got, frame.Bodies[1].Position) {
			t.Errorf("with a unit of %v m, a body is at %v", unit, got)
		}
	}
}

func TestAnExportStandsUprightInMetres(t *testing.T) {
	frame := everything()
	frame.Settings.Up, frame.Settings.MetersPerUnit, frame.Settings.Gravity.Value = world.AxisZ, 0.01, world.Vec3{0, 0, -981}
	got := read(t, export(t, Options{}, frame), ".").Frames[0]
	box, size := got.Bodies[0], frame.Bodies[0].Bounds().Size()
	if !near(got.Settings.Gravity.Value, earthGravity) || !near(box.Position, world.Vec3{0, 0.03, -0.02}) || !near(box.LinearVelocity, world.Vec3{0.01, 0.03, -0.02}) ||
		!near(box.Bounds().Size().Mul(100), world.Vec3{size[0], size[2], size[1]}) || !near(box.Inertia.Value.Mul(1e4), world.Vec3{1, 0, 2}) {
		t.Errorf("gravity %v, %+v in %v", got.Settings.Gravity, box, box.Bounds())
	}
}

// falling has the first body rise, the second turn to NaN, and the cloth move.
func falling() (frames []*world.Frame) {
	for i := range 3 {
		frame := everything()
		frame.Time, frame.Bodies[0].Position[1], frame.Cloths[0].Points[0][1] = world.Some(10+0.5*float64(i)), float64(i), -float64(i)
		frames = append(frames, frame)
	}
	frames[2].Bodies[1].Position[0] = math.NaN()
	return frames
}

func TestARangeBecomesAnAnimationOfWhatMoves(t *testing.T) {
	doc, bin, err := parse([]byte(export(t, Options{Binary: true}, falling()...)), &asset.Warnings{})
	if err != nil {
		t.Fatal(err)
	}
	im := &importer{doc: doc, bin: bin}
	got := map[string][]float64{}
	for _, c := range doc.Animations[0].Channels {
		s := doc.Animations[0].Samplers[c.Sampler]
		times, _ := im.values(&doc.Accessors[s.Input], 1)
		values, _ := im.values(&doc.Accessors[s.Output], map[string]int{"translation": 3, "scale": 3, "weights": 1}[c.Target.Path])
		got[c.Target.Path] = append(times, values...)
	}
	want := map[string][]float64{
		"translation": {0, 0.5, 1, 0, 0, 3, 0, 1, 3, 0, 2, 3}, "rotation": {0, 0.5, 1},
		"scale": {0, 1, 1, 1, 1, 0, 0, 0}, "weights": {0, 0.5, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1},
	}
	if !reflect.DeepEqual(got, want) || len(doc.Animations[0].Channels) != len(want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

const validate = `
const validator = require(process.argv[1]), fs = require('fs');
for (const path of process.argv.slice(2))
  validator.validateBytes(new Uint8Array(fs.readFileSync(path))).then(report => {
    console.log(report.issues.numErrors + report.issues.numWarnings ? JSON.stringify(report.issues.messages) : 'valid');
  });`

func TestKhronossValidatorAcceptsExports(t *testing.T) {
	validator := os.Getenv("GLTF_VALIDATOR")
	if validator == "" {
		t.Skip("GLTF_VALIDATOR doesn't name the gltf-validator package; scripts/test installs it")
	}
	args := []string{"-e", validate, validator}
	for name, text := range map[string]string{
		"frame.gltf": export(t, Options{}, everything()), "frame.glb": export(t, Options{Binary: true}, everything()),
		"range.glb": export(t, Options{Binary: true}, falling()...), "empty.glb": export(t, Options{Binary: true}, world.NewFrame()),
	} {
		args = append(args, filepath.Join(t.TempDir(), name))
		if err := os.WriteFile(args[len(args)-1], []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if report := testkit.Output(t, testkit.Need(t, "node"), args...); report != strings.Repeat("valid\n", 4) {
		t.Error(report)
	}
}
