package snoopclient

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/physbed/physbed/world"
)

// comparison holds a frame against what the game printed. What Bullet stores
// must be exact, and what is derived must agree within a millionth.
type comparison struct {
	t     *testing.T
	frame *world.Frame
	ids   map[uint64]world.ID
	of    string
}

func requireSameWorld(t *testing.T, frame *world.Frame, want *truth) {
	t.Helper()
	c := &comparison{t: t, frame: frame, ids: map[uint64]world.ID{}, of: "the world"}
	for _, body := range frame.Bodies {
		c.ids[body.Raw.Address] = body.ID
	}
	for _, cloth := range frame.Cloths {
		c.ids[cloth.Raw.Address] = cloth.ID
	}
	const linksWithNoCollider = 1
	c.exact("notes", frame.Notes, []string(nil))
	c.exact("objects", len(frame.Bodies)+len(frame.Cloths), len(want.Objects)+linksWithNoCollider)
	c.exact("gravity", frame.Settings.Gravity, world.Some(want.Gravity))
	c.exact("floatBits", frame.Settings.FloatBits, want.FloatBits)
	c.exact("dt", frame.Dt, world.Some(want.Dt))
	c.contacts(want)
	for _, object := range want.Objects {
		if body := frame.Body(c.id(object.Address)); body != nil {
			c.body(body, object)
		} else if cloth := frame.Cloth(c.id(object.Address)); cloth != nil {
			c.cloth(cloth, object)
		} else {
			t.Errorf("the object at %#x is missing", object.Address)
		}
	}
	for i, constraint := range want.Constraints {
		c.joint(&frame.Joints[i], constraint)
	}
	if t.Failed() {
		t.FailNow()
	}
}

func (c *comparison) id(address uint64) world.ID { return cmp.Or(c.ids[address], world.NoBody) }

func (c *comparison) exact(what string, got, want any) {
	if !reflect.DeepEqual(got, want) {
		c.t.Errorf("%s: %s is %.300v, want %.300v", c.of, what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func (c *comparison) near(what string, got, want world.Vec3, tolerance float64) {
	if off := got.Sub(want).Len(); off > tolerance*max(1, want.Len()) || math.IsNaN(off) {
		c.t.Errorf("%s: %s is %v, want %v", c.of, what, got, want)
	}
}

func (c *comparison) contacts(want *truth) {
	contacts, pairs := []world.Contact{}, []world.Pair{}
	for _, m := range want.Manifolds {
		for _, p := range m.Points {
			contacts = append(contacts, world.Contact{
				A: c.id(m.A), B: c.id(m.B), Position: p.Position, Normal: p.Normal, Depth: world.Some(-p.Distance), Impulse: world.Some(p.Impulse),
			})
		}
	}
	for _, pair := range want.Pairs {
		pairs = append(pairs, world.Pair{A: c.id(pair.A), B: c.id(pair.B)})
	}
	c.exact("that there are contacts", len(contacts) > 10, true)
	c.exact("contacts", c.frame.Contacts, contacts)
	c.exact("pairs", c.frame.Pairs, pairs)
}

func (c *comparison) body(body *world.Body, want trueObject) {
	c.of = body.Label()
	c.exact("position", body.Position, want.Position)
	for i, axis := range []world.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} {
		c.near("an axis", body.Rotation.Rotate(axis), want.Axes[i], 1e-6)
	}
	c.exact("bounds", body.EngineBounds, world.Some(world.Bounds{Min: want.Low, Max: want.High}))
	c.exact("island", int(body.Island.Or(-1)), want.Island)
	c.exact("asleep, never sleeping and disabled", []bool{body.Asleep, body.NeverSleep, body.Disabled}, []bool{want.Activation == 2, want.Activation == 4, want.Activation == 5})
	motion := world.Kinematic
	switch {
	case want.Kinematic:
	case want.Static:
		motion = world.Static
	case want.Rigid || want.Link:
		motion = world.Dynamic
	}
	c.exact("motion", body.Motion, motion)
	c.near("mass", world.Vec3{body.Mass.Value}, world.Vec3{want.Mass}, 1e-6)
	c.near("inertia", body.Inertia.Value, want.Inertia, 1e-6)
	c.near("linear velocity", body.LinearVelocity, want.Linear, 2e-6)
	c.near("angular velocity", body.AngularVelocity, want.Angular, 2e-6)
	if want.Rigid {
		c.rigid(body, want)
	}
	c.passes(body, want)
	c.exact("shapes", len(body.Shapes), len(want.Parts))
	for i := range min(len(body.Shapes), len(want.Parts)) {
		shape := &body.Shapes[i]
		c.exact("filter", []any{shape.Sensor, shape.Group, shape.Mask}, []any{want.Sensor, want.Group, want.Mask})
		c.exact("surface", []float64{shape.Friction.Value, shape.RollingFriction.Value, shape.SpinningFriction.Value, shape.Restitution.Value},
			[]float64{want.Friction, want.RollingFriction, want.SpinningFriction, want.Restitution})
		c.shape(shape, want.Parts[i])
	}
}

func (c *comparison) rigid(body *world.Body, want trueObject) {
	c.exact("velocities", []world.Vec3{body.LinearVelocity, body.AngularVelocity}, []world.Vec3{want.Linear, want.Angular})
	c.exact("damping", []float64{body.LinearDamping.Value, body.AngularDamping.Value}, []float64{want.LinearDamping, want.AngularDamping})
	c.exact("factors", []world.Vec3{body.LinearFactor.Value, body.AngularFactor.Value}, []world.Vec3{want.LinearFactor, want.AngularFactor})
	c.exact("sleep speeds", []float64{body.SleepLinearSpeed.Value, body.SleepAngularSpeed.Value}, []float64{want.SleepLinear, want.SleepAngular})
	c.exact("ccd", body.CCD, want.CCD)
	if body.Motion == world.Dynamic {
		c.exact("gravity", body.Gravity.Or(c.frame.Settings.Gravity.Value), want.Gravity)
	}
}

// passes requires an ignore list or a joint to explain each body that Bullet lets this one through.
func (c *comparison) passes(body *world.Body, want trueObject) {
	for _, other := range c.frame.Bodies {
		jointed := slices.ContainsFunc(c.frame.Joints, func(j world.Joint) bool {
			return !j.CollideConnected && (j.A == body.ID && j.B == other.ID || j.B == body.ID && j.A == other.ID)
		})
		ignored := slices.Contains(body.Ignores, other.ID) || slices.Contains(other.Ignores, body.ID)
		if other.Name != "tool" {
			c.exact("passing through "+other.Label(), jointed || ignored, slices.Contains(want.Passes, other.Raw.Address))
			c.exact("both ignoring and being jointed to "+other.Label(), jointed && ignored, false)
		}
	}
}

func (c *comparison) shape(shape *world.Shape, want truePart) {
	switch {
	case want.Kind == "Voxel":
		c.exact("the unknown shape", []any{shape.Type, shape.Class}, []any{world.UnknownShape, "(anonymous namespace)::VoxelShape"})
		c.near("its bounds", shape.HalfExtents, world.Vec3{1, 2, 3}, 0.03)
	case want.Reach != nil:
		tolerance := 1e-5
		if shape.Class != "" { // round shapes that are sampled
			tolerance = 0.03
		}
		for _, sample := range want.Reach {
			c.near("the reach of its "+want.Kind, world.Vec3{reach(shape, sample.Direction)}, world.Vec3{sample.Distance}, tolerance)
		}
	case want.Corners != nil:
		var corners []world.Vec3
		for _, triangle := range shape.Mesh.Triangles {
			for _, corner := range triangle {
				corners = append(corners, shape.Apply(world.Scaled(shape.Mesh.Vertices[corner], shape.Scale)))
			}
		}
		c.exact("the corners of its "+want.Kind, len(corners), len(want.Corners))
		got := slices.Collect(slices.Chunk(corners, 3))
		for triangle := range slices.Chunk(want.Corners, 3) {
			i := slices.IndexFunc(got, func(ours []world.Vec3) bool { return sameTriangle(ours, triangle) })
			if i < 0 {
				c.t.Fatalf("%s: its %s lacks the triangle %v", c.of, want.Kind, triangle)
			}
			got[i], got = got[0], got[1:]
		}
	default:
		c.exact("plane", []any{shape.Type, shape.Normal, shape.Offset}, []any{world.Plane, want.Normal, want.Offset})
	}
}

func sameTriangle(a, b []world.Vec3) bool {
	return !slices.ContainsFunc(a, func(corner world.Vec3) bool {
		return !slices.ContainsFunc(b, func(other world.Vec3) bool { return corner.Sub(other).Len() < 1e-5 })
	})
}

// reach is how far a convex shape extends along a direction in its body's space, by the documented meaning of its fields.
func reach(s *world.Shape, direction world.Vec3) float64 {
	d := world.Scaled(s.Rotation.Conjugate().Rotate(direction), s.Scale)
	across, along := s.Radius*math.Hypot(d[0], d[2]), s.HalfHeight*d[1]
	margin, inner := s.Margin.Value, math.Inf(-1)
	switch s.Type {
	case world.Box:
		inner = math.Abs(d[0])*s.HalfExtents[0] + math.Abs(d[1])*s.HalfExtents[1] + math.Abs(d[2])*s.HalfExtents[2]
	case world.Sphere:
		inner = s.Radius * d.Len()
	case world.Capsule:
		inner = s.Radius*d.Len() + math.Abs(along)
	case world.Cylinder: // Bullet rounds its edges by the margin
		inner = (s.Radius-margin)*math.Hypot(d[0], d[2]) + (s.HalfHeight-margin)*math.Abs(d[1]) + margin
	case world.Cone:
		inner = max(along, across-along)
	default:
		for _, vertex := range s.Mesh.Vertices {
			inner = max(inner, vertex.Dot(d))
		}
	}
	return s.Position.Dot(direction) + inner + s.OuterMargin()
}

func (c *comparison) cloth(cloth *world.Cloth, want trueObject) {
	c.of = cloth.Label()
	c.exact("points", cloth.Points, want.Points)
	c.exact("velocities", cloth.Velocities, want.Velocities)
	c.exact("masses", cloth.Masses, want.Masses)
	c.exact("links", cloth.Links, want.Links)
	c.exact("triangles", append([][3]uint32{}, cloth.Triangles...), want.Faces)
	c.exact("anchors", len(cloth.Anchors), want.Anchors)
	c.exact("filter", []uint64{cloth.Group.Value, cloth.Mask.Value}, []uint64{want.Group, want.Mask})
}

func (c *comparison) joint(joint *world.Joint, want trueConstraint) {
	c.of = joint.Label()
	c.exact("bodies", []world.ID{joint.A, joint.B}, []world.ID{c.id(want.A), c.id(want.B)})
	c.exact("state", []any{joint.Raw.Address, joint.Disabled, joint.Impulse.Value}, []any{want.Address, !want.Enabled, want.Impulse})
	a, b, known := c.frame.JointFrames(joint)
	if c.exact("having frames", known, want.Anchors != nil); want.Anchors != nil {
		c.near("anchor A", a.Position, want.Anchors[0], 1e-6)
		c.near("anchor B", b.Position, want.Anchors[1], 1e-6)
	}
	if want.Axis != nil {
		c.near("axis", a.Rotation.Rotate(world.Vec3{1, 0, 0}), *want.Axis, 1e-6)
	}
	if want.Slack != nil {
		turn := a.Rotation.Conjugate().Mul(b.Rotation)
		angle := math.Remainder(2*math.Atan2(turn.V[0], turn.W), 2*math.Pi)
		below, above := angle-joint.Limits.Value[0], joint.Limits.Value[1]-angle
		c.near("room to its limits", world.Vec3{min(below, above), max(below, above)},
			world.Vec3{min(want.Slack[0], want.Slack[1]), max(want.Slack[0], want.Slack[1])}, 0.02)
	}
}
