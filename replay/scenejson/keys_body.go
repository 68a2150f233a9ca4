package scenejson

import (
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

type (
	body  = world.Body
	shape = world.Shape
	cloth = world.Cloth
)

var (
	maybeNumber = optional(number)
	maybeVector = optional(vector)
	maybeCount  = optional(count)
)

var poseKeys = []key[world.Pose]{
	field("position", vector, func(p *world.Pose) *world.Vec3 { return &p.Position }),
	field("rotation", rotation, func(p *world.Pose) *world.Quat { return &p.Rotation }),
}

var poseForm = record[world.Pose]{
	keys:  poseKeys,
	start: func(_ *decoder, p *world.Pose) { p.Rotation = world.NoRotation() },
}.form()

var boundsForm = record[world.Bounds]{keys: []key[world.Bounds]{
	field("min", vector, func(b *world.Bounds) *world.Vec3 { return &b.Min }).needed(),
	field("max", vector, func(b *world.Bounds) *world.Vec3 { return &b.Max }).needed(),
}}.form()

// sizeKeys are the keys that give each type of shape its size.
var sizeKeys = map[world.ShapeType][]string{
	world.Box: {"halfExtents"}, world.Sphere: {"radius"}, world.Plane: {"normal", "offset"},
	world.Capsule: {"radius", "halfHeight"}, world.Cylinder: {"radius", "halfHeight"}, world.Cone: {"radius", "halfHeight"},
	world.Hull: {"mesh"}, world.TriangleMesh: {"mesh"}, world.Heightfield: {"mesh"},
}

// size is written for the shapes that need it, and wherever it is set.
func size[V comparable](name string, f form[V], at func(*shape) *V) key[shape] {
	return field(name, f, at).when(func(s *shape) bool {
		var zero V
		return *at(s) != zero || slices.Contains(sizeKeys[s.Type], name)
	})
}

var shapeForm = record[shape]{
	keys: slices.Concat([]key[shape]{
		field("type", upTo(world.UnknownShape), func(s *shape) *world.ShapeType { return &s.Type }).needed(),
		field("class", text, func(s *shape) *string { return &s.Class }),
		size("halfExtents", vector, func(s *shape) *world.Vec3 { return &s.HalfExtents }),
		size("radius", number, func(s *shape) *float64 { return &s.Radius }),
		size("halfHeight", number, func(s *shape) *float64 { return &s.HalfHeight }),
		size("normal", vector, func(s *shape) *world.Vec3 { return &s.Normal }),
		size("offset", number, func(s *shape) *float64 { return &s.Offset }),
		field("mesh", meshKey, func(s *shape) **world.Mesh { return &s.Mesh }),
	}, inside(poseKeys, func(s *shape) *world.Pose { return &s.Pose }), []key[shape]{
		field("scale", vector, func(s *shape) *world.Vec3 { return &s.Scale }),
		field("margin", maybeNumber, func(s *shape) *world.Opt[float64] { return &s.Margin }),
		field("sensor", always(flag), func(s *shape) *bool { return &s.Sensor }),
		field("group", bits, func(s *shape) *uint64 { return &s.Group }),
		field("mask", bits, func(s *shape) *uint64 { return &s.Mask }),
		field("layer", optional(whole), func(s *shape) *world.Opt[int] { return &s.Layer }),
		field("groupIndex", unless(0, whole), func(s *shape) *int { return &s.GroupIndex }),
		field("friction", maybeNumber, func(s *shape) *world.Opt[float64] { return &s.Friction }),
		field("rollingFriction", maybeNumber, func(s *shape) *world.Opt[float64] { return &s.RollingFriction }),
		field("spinningFriction", maybeNumber, func(s *shape) *world.Opt[float64] { return &s.SpinningFriction }),
		field("restitution", maybeNumber, func(s *shape) *world.Opt[float64] { return &s.Restitution }),
	}),
	extra: func(s *shape) *world.Extra { return &s.Extra },
	start: func(d *decoder, s *shape) {
		*s = world.NewShape(world.Box)
		s.Mask = d.settings.AllGroups()
		if d.shapes++; d.shapes > world.MaxShapes {
			d.fail("the frame has more than %d shapes, which is the limit", world.MaxShapes)
		}
	},
	finish: finishShape,
}.form()

// finishShape makes a shape with no size an unknown one, so that nothing is concluded from zeros.
func finishShape(d *decoder, s *shape, given func(string) bool) {
	if s.Type == world.Plane {
		if !given("normal") {
			s.Normal = d.settings.UpVector()
		}
		return
	}
	for _, name := range sizeKeys[s.Type] {
		if !given(name) {
			d.warn("size", "this "+s.Type.String()+" has no "+name+", so its size is unknown")
			s.Type, s.Class = world.UnknownShape, s.Type.String()
			return
		}
	}
}

var bodyForm = shared(func(b *body) **world.BodyDef { return &b.BodyDef }, record[body]{
	keys: []key[body]{
		field("id", ownID, func(b *body) *world.ID { return &b.ID }).needed().changing(),
		field("name", text, func(b *body) *string { return &b.Name }),
		field("asset", text, func(b *body) *string { return &b.Asset }),
		field("owner", text, func(b *body) *string { return &b.Owner }),
		field("motion", upTo(world.Static), func(b *body) *world.Motion { return &b.Motion }),
		field("position", vector, func(b *body) *world.Vec3 { return &b.Position }).changing(),
		field("rotation", rotation, func(b *body) *world.Quat { return &b.Rotation }).changing(),
		field("linearVelocity", vector, func(b *body) *world.Vec3 { return &b.LinearVelocity }).changing(),
		field("angularVelocity", vector, func(b *body) *world.Vec3 { return &b.AngularVelocity }).changing(),
		field("mass", maybeNumber, func(b *body) *world.Opt[float64] { return &b.Mass }),
		field("inertia", maybeVector, func(b *body) *world.Opt[world.Vec3] { return &b.Inertia }),
		field("inertiaRotation", optional(rotation), func(b *body) *world.Opt[world.Quat] { return &b.InertiaRotation }),
		field("centerOfMass", maybeVector, func(b *body) *world.Opt[world.Vec3] { return &b.CenterOfMass }),
		field("asleep", always(flag), func(b *body) *bool { return &b.Asleep }).changing(),
		field("ccd", always(flag), func(b *body) *bool { return &b.CCD }),
		field("enabled", always(negated), func(b *body) *bool { return &b.Disabled }),
		field("neverSleep", flag, func(b *body) *bool { return &b.NeverSleep }),
		field("linearDamping", maybeNumber, func(b *body) *world.Opt[float64] { return &b.LinearDamping }),
		field("angularDamping", maybeNumber, func(b *body) *world.Opt[float64] { return &b.AngularDamping }),
		field("linearFactor", maybeVector, func(b *body) *world.Opt[world.Vec3] { return &b.LinearFactor }),
		field("angularFactor", maybeVector, func(b *body) *world.Opt[world.Vec3] { return &b.AngularFactor }),
		field("gravity", maybeVector, func(b *body) *world.Opt[world.Vec3] { return &b.Gravity }),
		field("sleepLinearSpeed", maybeNumber, func(b *body) *world.Opt[float64] { return &b.SleepLinearSpeed }),
		field("sleepAngularSpeed", maybeNumber, func(b *body) *world.Opt[float64] { return &b.SleepAngularSpeed }),
		field("island", optional(integer[int32](-1<<31, 1<<31-1)), func(b *body) *world.Opt[int32] { return &b.Island }).changing(),
		field("bounds", optional(boundsForm), func(b *body) *world.Opt[world.Bounds] { return &b.EngineBounds }).changing(),
		field("ignores", bodyIDs, func(b *body) *[]world.ID { return &b.Ignores }),
		field("shapes", list(shapeForm, world.MaxShapes), func(b *body) *[]shape { return &b.Shapes }),
		field("properties", propertiesForm, func(b *body) *[]world.Property { return &b.Properties }).changing(),
		rawKey(func(b *body) prop.Object { return b.Raw }, func(b *body) *world.Extra { return &b.Extra }),
	},
	extra:  func(b *body) *world.Extra { return &b.Extra },
	start:  func(_ *decoder, b *body) { b.Rotation = world.NoRotation() },
	finish: func(d *decoder, b *body, _ func(string) bool) { d.claim(world.KindBody, b.ID) },
}.form())

var anchorForm = record[world.ClothAnchor]{keys: []key[world.ClothAnchor]{
	field("point", index, func(a *world.ClothAnchor) *uint32 { return &a.Point }).needed(),
	field("body", ownID, func(a *world.ClothAnchor) *world.ID { return &a.Body }).needed(),
	field("position", vector, func(a *world.ClothAnchor) *world.Vec3 { return &a.Position }),
}}.form()

var linksForm = list(tuple(index, func(v *[2]uint32) []uint32 { return v[:] }), world.MaxTriangles)

var clothForm = shared(func(c *cloth) **world.ClothDef { return &c.ClothDef }, record[cloth]{
	keys: []key[cloth]{
		field("id", ownID, func(c *cloth) *world.ID { return &c.ID }).needed().changing(),
		field("name", text, func(c *cloth) *string { return &c.Name }),
		field("asset", text, func(c *cloth) *string { return &c.Asset }),
		field("owner", text, func(c *cloth) *string { return &c.Owner }),
		field("asleep", flag, func(c *cloth) *bool { return &c.Asleep }).changing(),
		field("points", points, func(c *cloth) *[]world.Vec3 { return &c.Points }).changing(),
		field("velocities", points, func(c *cloth) *[]world.Vec3 { return &c.Velocities }).changing(),
		field("triangles", indices, func(c *cloth) *[][3]uint32 { return &c.Triangles }),
		field("links", linksForm, func(c *cloth) *[][2]uint32 { return &c.Links }),
		field("restLengths", numbers, func(c *cloth) *[]float64 { return &c.RestLengths }),
		field("masses", numbers, func(c *cloth) *[]float64 { return &c.Masses }),
		field("anchors", list(anchorForm, maxItems), func(c *cloth) *[]world.ClothAnchor { return &c.Anchors }),
		field("stiffness", maybeNumber, func(c *cloth) *world.Opt[float64] { return &c.Stiffness }),
		field("damping", maybeNumber, func(c *cloth) *world.Opt[float64] { return &c.Damping }),
		field("friction", maybeNumber, func(c *cloth) *world.Opt[float64] { return &c.Friction }),
		field("margin", maybeNumber, func(c *cloth) *world.Opt[float64] { return &c.Margin }),
		field("iterations", maybeCount, func(c *cloth) *world.Opt[int] { return &c.Iterations }),
		field("group", optional(bits), func(c *cloth) *world.Opt[uint64] { return &c.Group }),
		field("mask", optional(bits), func(c *cloth) *world.Opt[uint64] { return &c.Mask }),
		rawKey(func(c *cloth) prop.Object { return c.Raw }, func(c *cloth) *world.Extra { return &c.Extra }),
	},
	extra: func(c *cloth) *world.Extra { return &c.Extra },
	finish: func(d *decoder, c *cloth, _ func(string) bool) {
		d.claim(world.KindBody, c.ID)
		if err := c.Validate(); err != nil {
			d.fail("%v", err)
		}
	},
}.form())

// shared gives objects one definition for as long as the text of its keys stays the same.
func shared[T, Def any](definition func(*T) **Def, f form[T]) form[T] {
	read := f.read
	f.read = func(d *decoder, t *T) {
		def := definition(t)
		*def = new(Def)
		d.definition, d.definitionDepth = d.scratch[:0], len(d.path)+1
		read(d, t)
		spelt := string(d.definition)
		d.scratch, d.definition = d.definition, nil
		if old, ok := d.oldDefinitions[spelt].(*Def); ok {
			*def = old
		}
		d.definitions[spelt] = *def
	}
	return f
}
