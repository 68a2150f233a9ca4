package binding

import (
	"errors"
	"slices"

	"go.starlark.net/starlark"

	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// The names of these arguments are those of scene JSON, where it has one.

type (
	body     = world.Body
	bodyDef  = world.BodyDef
	shape    = world.Shape
	jointDef = world.JointDef
	contact  = world.Contact
	cast     = world.Cast
	vec      = world.Vec3
	opt      = world.Opt[float64]
)

var worldSettings = settings[world.Settings]{
	"engine":           text(func(s *world.Settings) *string { return &s.Engine }),
	"up":               choice(func(s *world.Settings, v string) { s.Up = world.Axis(v) }, "x", "y", "z"),
	"filterRule":       choice(func(s *world.Settings, v string) { s.FilterRule = world.FilterRule(v) }, "both", "either", "custom"),
	"metersPerUnit":    number(func(s *world.Settings, v float64) { s.MetersPerUnit = max(v, 1e-9) }),
	"dimensions":       integer(func(s *world.Settings, v int64) { s.Dimensions = int(min(max(v, 2), 3)) }),
	"filterBits":       integer(func(s *world.Settings, v int64) { s.FilterBits = int(min(max(v, 1), 64)) }),
	"gravity":          vector(func(s *world.Settings) *vec { return given(&s.Gravity) }),
	"maxLinearSpeed":   maybe(func(s *world.Settings) *opt { return &s.MaxLinearSpeed }),
	"bounceThreshold":  maybe(func(s *world.Settings) *opt { return &s.BounceThreshold }),
	"solverIterations": integer(func(s *world.Settings, v int64) { s.SolverIterations = world.Some(int(v)) }),
	"subSteps":         integer(func(s *world.Settings, v int64) { s.SubSteps = world.Some(int(v)) }),
	"groupNames": func(b *binder, v starlark.Value) (setter[world.Settings], error) {
		list, ok := v.(*starlark.List)
		if !ok {
			return setter[world.Settings]{}, b.isNot(v, "a list of names")
		}
		var names []string
		for item := range list.Elements() {
			name, _ := starlark.AsString(item)
			names = append(names, name)
		}
		return setter[world.Settings]{set: func(s *world.Settings) { s.GroupNames = names }}, nil
	},
}

var frameSettings = settings[world.Frame]{
	"dt":   maybe(func(f *world.Frame) *opt { return &f.Dt }),
	"time": maybe(func(f *world.Frame) *opt { return &f.Time }),
}

var bodySettings = settings[body]{
	"position":        vector(func(b *body) *vec { return &b.Position }),
	"rotation":        rotation(func(b *body) *world.Quat { return &b.Rotation }),
	"linearVelocity":  vector(func(b *body) *vec { return &b.LinearVelocity }),
	"angularVelocity": aboutZ(func(b *body) *vec { return &b.AngularVelocity }),
	"asleep":          plainFlag(func(b *body) *bool { return &b.Asleep }),
	"island":          integer(func(b *body, v int64) { b.Island = world.Some(int32(v)) }),
}

var bodyDefSettings = settings[bodyDef]{
	"name":           text(func(d *bodyDef) *string { return &d.Name }),
	"asset":          text(func(d *bodyDef) *string { return &d.Asset }),
	"owner":          text(func(d *bodyDef) *string { return &d.Owner }),
	"motion":         choice(func(d *bodyDef, v string) { d.Motion, _ = world.ParseMotion(v) }, "dynamic", "kinematic", "static"),
	"enabled":        flag(func(d *bodyDef, v bool) { d.Disabled = !v }),
	"ccd":            flag(func(d *bodyDef, v bool) { d.CCD = v }),
	"neverSleep":     flag(func(d *bodyDef, v bool) { d.NeverSleep = v }),
	"mass":           maybe(func(d *bodyDef) *opt { return &d.Mass }),
	"inertia":        aboutZ(func(d *bodyDef) *vec { return given(&d.Inertia) }),
	"centerOfMass":   vector(func(d *bodyDef) *vec { return given(&d.CenterOfMass) }),
	"linearDamping":  maybe(func(d *bodyDef) *opt { return &d.LinearDamping }),
	"angularDamping": maybe(func(d *bodyDef) *opt { return &d.AngularDamping }),
}

var shapeSettings = settings[shape]{
	"position":    vector(func(s *shape) *vec { return &s.Position }),
	"rotation":    rotation(func(s *shape) *world.Quat { return &s.Rotation }),
	"scale":       vector(func(s *shape) *vec { return &s.Scale }),
	"halfExtents": vector(func(s *shape) *vec { return &s.HalfExtents }),
	"radius":      number(func(s *shape, v float64) { s.Radius = v }),
	"halfHeight":  number(func(s *shape, v float64) { s.HalfHeight = v }),
	"normal":      vector(func(s *shape) *vec { return &s.Normal }),
	"offset":      number(func(s *shape, v float64) { s.Offset = v }),
	"margin":      maybe(func(s *shape) *opt { return &s.Margin }),
	"sensor":      flag(func(s *shape, v bool) { s.Sensor = v }),
	"group":       bitSet(func(s *shape) *uint64 { return &s.Group }),
	"mask":        bitSet(func(s *shape) *uint64 { return &s.Mask }),
	"groupIndex":  integer(func(s *shape, v int64) { s.GroupIndex = int(v) }),
	"friction":    maybe(func(s *shape) *opt { return &s.Friction }),
	"restitution": maybe(func(s *shape) *opt { return &s.Restitution }),
}

func given(v *world.Opt[vec]) *vec {
	v.Known = true
	return &v.Value
}

func known(frame *world.Opt[world.Pose]) *world.Pose {
	*frame = world.Some(frame.Or(world.At(vec{})))
	return &frame.Value
}

var jointSettings = settings[world.Joint]{"impulse": maybe(func(j *world.Joint) *opt { return &j.Impulse })}

// A joint's ends are looked up in each frame, since an id can change while the joint's bytes don't.
var endSettings = settings[world.Pair]{
	"a": bodyRef(func(p *world.Pair) *world.ID { return &p.A }),
	"b": bodyRef(func(p *world.Pair) *world.ID { return &p.B }),
}

func limits(b *binder, v starlark.Value) (setter[jointDef], error) {
	get, _, err := b.vector(v)
	var out [4]float64
	return setter[jointDef]{set: func(d *jointDef) {
		if get(&out) {
			d.Limits = world.Some([2]float64(out[:]))
		}
	}}, err
}

var jointDefSettings = settings[jointDef]{
	"type": choice(func(d *jointDef, v string) { d.Type, _ = world.ParseJointType(v) },
		"fixed", "ball", "hinge", "slider", "distance", "cone", "generic"),
	"name":             text(func(d *jointDef) *string { return &d.Name }),
	"positionA":        vector(func(d *jointDef) *vec { return &known(&d.FrameA).Position }),
	"positionB":        vector(func(d *jointDef) *vec { return &known(&d.FrameB).Position }),
	"rotationA":        rotation(func(d *jointDef) *world.Quat { return &known(&d.FrameA).Rotation }),
	"rotationB":        rotation(func(d *jointDef) *world.Quat { return &known(&d.FrameB).Rotation }),
	"limits":           limits,
	"stiffness":        maybe(func(d *jointDef) *opt { return &d.Stiffness }),
	"damping":          maybe(func(d *jointDef) *opt { return &d.Damping }),
	"target":           maybe(func(d *jointDef) *opt { return &d.Target }),
	"motorSpeed":       maybe(func(d *jointDef) *opt { return &d.MotorSpeed }),
	"motorForce":       maybe(func(d *jointDef) *opt { return &d.MotorForce }),
	"breakImpulse":     maybe(func(d *jointDef) *opt { return &d.BreakImpulse }),
	"collideConnected": flag(func(d *jointDef, v bool) { d.CollideConnected = v }),
	"enabled":          flag(func(d *jointDef, v bool) { d.Disabled = !v }),
}

var contactSettings = settings[contact]{
	"a":        bodyRef(func(c *contact) *world.ID { return &c.A }),
	"b":        bodyRef(func(c *contact) *world.ID { return &c.B }),
	"position": vector(func(c *contact) *vec { return &c.Position }),
	"normal":   vector(func(c *contact) *vec { return &c.Normal }),
	"depth":    maybe(func(c *contact) *opt { return &c.Depth }),
	"impulse":  maybe(func(c *contact) *opt { return &c.Impulse }),
}

var castSettings = settings[cast]{
	"tag":   text(func(c *cast) *string { return &c.Tag }),
	"start": vector(func(c *cast) *vec { return &c.From }),
	"end":   vector(func(c *cast) *vec { return &c.To }),
	"group": bitSet(func(c *cast) *uint64 { return &c.Group }),
	"mask":  bitSet(func(c *cast) *uint64 { return &c.Mask }),
}

var hitSettings = settings[world.Hit]{
	"hitBody":     bodyRef(func(h *world.Hit) *world.ID { return &h.Body }),
	"hitFraction": number(func(h *world.Hit, v float64) { h.Fraction = v }),
	"hitNormal":   vector(func(h *world.Hit) *vec { return &h.Normal }),
}

func describeWorld(b *binder, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	a, p := b.arguments(args, named), b.program
	constants, changing := worldSettings.bind(a), frameSettings.bind(a)
	p.worldSteps.add(b.loops, func() {
		constants.apply(&p.nextSettings)
		changing.apply(p.frame)
	})
	return starlark.None, a.done()
}

// objectKind is how one call finds its objects.
type objectKind struct {
	label    string
	objects  *objects
	recorder recorder
	id       integerFunc // nil when the engine has no ids
	idField  *integerField
}

func (b *binder) object(v starlark.Value) (*objects, error) {
	p, _ := b.placeOf(v)
	if p.field.Type.Kind != prop.Struct {
		return nil, b.isNot(v, "an object")
	}
	return b.objectsAt(p, p.field.Type), nil
}

func (a *arguments) objectKind() (kind objectKind) {
	var err error
	if v := a.take("object"); v != nil {
		kind.label = v.String()
		kind.objects, err = a.b.object(v)
		a.check("object", err)
	}
	if kind.objects != nil {
		kind.recorder.given = []*anchor{kind.objects.base}
		a.b.program.listed = append(a.b.program.listed, kind.objects.field.Type.Name)
	}
	for _, l := range a.b.loops {
		if l.item != nil {
			kind.recorder.given = append(kind.recorder.given, l.item)
		}
	}
	if v := a.take("id"); v != nil {
		kind.id, err = a.b.integer(v)
		a.check("id", err)
		kind.idField = plainInteger(v)
	}
	return kind
}

type bodyKind struct {
	objectKind
	state      setters[body]
	def        setters[bodyDef]
	loops      []*loop
	shapes     block
	lastShapes []shape
	recent     *form
	forms      forms
}

func describeBody(b *binder, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	a, p := b.arguments(args, named, "object"), b.program
	if position, ok := b.placeOf(a.left["position"]); ok {
		if scalar := lanesOf(position.field.Type).scalar; scalar != nil && scalar.Size == 8 {
			p.doubles = true
		}
	}
	kind := &bodyKind{objectKind: a.objectKind(), state: bodySettings.bind(a), def: bodyDefSettings.bind(a), loops: slices.Clone(b.loops)}
	b.body, kind.recent = kind, &kind.forms[0]
	innermost := p.bodySteps.add(b.loops, func() { p.addBody(kind, kind.objects.address()) })
	if at := kind.objects; at != nil && at.field.Offset == 0 && len(b.loops) > 0 && at.base.pointer.holder == b.loops[len(b.loops)-1].item {
		innermost.whole = func(item *anchor, items memory.Range) { p.addBodies(kind, item, items) }
	}
	return starlark.None, a.done()
}

func describeShape(b *binder, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	a, p := b.arguments(args, named, "type"), b.program
	if b.body == nil || !slices.Equal(b.body.loops, b.loops[:min(len(b.body.loops), len(b.loops))]) {
		return nil, errors.New("a shape belongs to the body before it, so call it after body, within the same loop")
	}
	name, _ := starlark.AsString(a.take("type"))
	kind, ok := world.ParseShapeType(name)
	if !ok {
		a.check("type", errors.New("it must be box, sphere, capsule, cylinder, cone, plane, hull, mesh, heightfield or unknown"))
	}
	mesh, values := a.mesh(kind), shapeSettings.bind(a)
	b.body.shapes.add(b.loops[len(b.body.loops):], func() { p.addShape(kind, values, mesh) })
	return starlark.None, a.done()
}

type jointKind struct {
	objectKind
	state setters[world.Joint]
	ends  setters[world.Pair]
	def   setters[jointDef]
}

func describeJoint(b *binder, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	a, p := b.arguments(args, named, "object", "type"), b.program
	kind := &jointKind{a.objectKind(), jointSettings.bind(a), endSettings.bind(a), jointDefSettings.bind(a)}
	p.laterSteps.add(b.loops, func() { p.addJoint(kind) })
	return starlark.None, a.done()
}

func describeContact(b *binder, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	a, p := b.arguments(args, named), b.program
	values := contactSettings.bind(a)
	p.knowsContacts = true
	kind := &contactKind{values: values, pointers: p.noteBodyPointers(values)}
	if len(b.loops) > 0 && b.loops[len(b.loops)-1].all != nil {
		kind.ends, kind.floats, kind.plain = plainFloats(values, b.loops[len(b.loops)-1].item)
	}
	innermost := p.laterSteps.add(b.loops, func() { values.apply(&blank(p.growContacts(1))[0]) })
	innermost.whole = func(item *anchor, items memory.Range) { p.addContacts(kind, item, items) }
	return starlark.None, a.done()
}

func describeCast(b *binder, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	a, p := b.arguments(args, named), b.program
	values, hitValues := castSettings.bind(a), hitSettings.bind(a)
	p.laterSteps.add(b.loops, func() {
		added, hit := cast{Group: 1, Mask: p.frame.Settings.AllGroups()}, world.Hit{Body: world.NoBody}
		values.apply(&added)
		if hitValues.apply(&hit); hit.Body != world.NoBody {
			added.Hit = &hit
		}
		p.frame.Casts = append(p.frame.Casts, added)
	})
	return starlark.None, a.done()
}
