package world

import (
	"fmt"
	"slices"

	"github.com/physbed/physbed/world/prop"
)

func (s *sheet) identity(id ID, name, asset, owner string) {
	s.integer("id", "Id", int64(id)).readOnly()
	s.text("name", "Name", name)
	s.text("asset", "Asset", asset).readOnly()
	s.text("owner", "Owner", owner).readOnly()
}

func (s *sheet) body(b *Body) {
	s.nodes = make([]prop.Node, 0, 40)
	s.identity(b.ID, b.Name, b.Asset, b.Owner)
	s.category = CategoryMotion
	s.bodyMotion(b)
	s.category = CategoryMass
	s.maybeNumber("mass", "Mass", b.Mass).unit("kg")
	s.maybeVector("centerOfMass", "Centre of mass", b.CenterOfMass).unit(s.length("")).doc("From the body's origin, along its own axes")
	s.maybeVector("inertia", "Inertia", b.Inertia).unit("kg·" + s.length("²")).doc("How hard it is to turn about each axis; zero locks the axis")
	if b.InertiaRotation.Known {
		s.rotation("inertiaRotation", "Inertia's axes", b.InertiaRotation.Value)
	}
	s.category = CategoryCollision
	s.bodyCollision(b)
	if b.Shapes != nil {
		s.category = CategoryShapes
		s.list("shapes", "Shapes", len(b.Shapes), func(i int) prop.Node { return s.shapePart(&b.Shapes[i]) })
	}
	s.surroundings(b.ID)
	s.category = CategoryGame
	if len(b.Properties) > 0 {
		s.add("properties", "Properties", s.part("", func(s *sheet) {
			for _, p := range b.Properties {
				s.add(p.Name, "", prop.Node{Value: p.Value, Attrs: prop.Attrs{Flags: p.Flags != nil, Names: p.Flags}}).readOnly()
			}
		})).readOnly()
	}
	s.finish(b.Extra, b.Raw)
}

func (s *sheet) bodyMotion(b *Body) {
	s.choice("motion", "Motion", int(b.Motion), motionNames).doc("Dynamic: moved by the simulation. Kinematic: moved by the game. Static: never moved")
	s.pose(b.Pose)
	s.number("speed", "Speed", b.LinearVelocity.Len()).unit(s.length("/s")).readOnly()
	s.vector("linearVelocity", "Velocity", b.LinearVelocity).unit(s.length("/s"))
	s.vector("angularVelocity", "Spin", b.AngularVelocity).unit("rad/s")
	s.flag("asleep", "Asleep", b.Asleep).doc("The engine has stopped simulating it until something wakes it")
	s.flag("neverSleep", "Never sleeps", b.NeverSleep)
	s.maybeNumber("sleepLinearSpeed", "Sleeps below speed", b.SleepLinearSpeed).unit(s.length("/s"))
	s.maybeNumber("sleepAngularSpeed", "Sleeps below spin", b.SleepAngularSpeed).unit("rad/s")
	s.maybeNumber("linearDamping", "Damping", b.LinearDamping).between(0, 1)
	s.maybeNumber("angularDamping", "Spin damping", b.AngularDamping).between(0, 1)
	s.maybeVector("linearFactor", "Motion factor", b.LinearFactor).doc("Zero locks motion along that axis")
	s.maybeVector("angularFactor", "Spin factor", b.AngularFactor).doc("Zero locks turning about that axis")
	s.maybeVector("gravity", "Own gravity", b.Gravity).unit(s.length("/s²"))
	s.maybeInteger("island", "Island", Opt[int]{int(b.Island.Value), b.Island.Known}).readOnly()
}

// bodyCollision repeats the shapes' filter and material where they all agree, since that is what users look for.
func (s *sheet) bodyCollision(b *Body) {
	if len(b.Shapes) > 0 {
		first := &b.Shapes[0]
		if !slices.ContainsFunc(b.Shapes, func(other Shape) bool { return surfaceOf(&other) != surfaceOf(first) }) {
			s.surface(first)
		}
	}
	s.flag("enabled", "Enabled", !b.Disabled)
	s.flag("ccd", "Continuous (CCD)", b.CCD).doc("Swept between steps, so that it can't pass through thin things")
	s.bodyLinks("ignores", "Ignores", b.Ignores)
	if bounds := b.EngineBounds; bounds.Known {
		s.add("bounds", "Engine's bounds", s.part("", func(s *sheet) {
			s.vector("min", "Min", bounds.Value.Min).unit(s.length("")).readOnly()
			s.vector("max", "Max", bounds.Value.Max).unit(s.length("")).readOnly()
		})).readOnly()
	}
}

type surface struct {
	sensor                                   bool
	group, mask                              uint64
	layer                                    Opt[int]
	groupIndex                               int
	friction, rolling, spinning, restitution Opt[float64]
}

func surfaceOf(s *Shape) surface {
	return surface{s.Sensor, s.Group, s.Mask, s.Layer, s.GroupIndex, s.Friction, s.RollingFriction, s.SpinningFriction, s.Restitution}
}

func (s *sheet) surface(shape *Shape) {
	s.filter(shape.Group, shape.Mask)
	if layer := shape.Layer; layer.Known {
		s.choice("layer", "Layer", layer.Value, s.frame.Settings.LayerNames)
	}
	if shape.GroupIndex != 0 {
		s.integer("groupIndex", "Group index", int64(shape.GroupIndex)).doc("Shapes that share it always collide if it is positive, and never if negative")
	}
	s.flag("sensor", "Sensor", shape.Sensor).doc("Reports overlaps, but things pass through it")
	s.maybeNumber("friction", "Friction", shape.Friction).between(0, 2)
	s.maybeNumber("rollingFriction", "Rolling friction", shape.RollingFriction).between(0, 1)
	s.maybeNumber("spinningFriction", "Spinning friction", shape.SpinningFriction).between(0, 1)
	s.maybeNumber("restitution", "Bounce", shape.Restitution).between(0, 1).doc("Restitution: 0 stops dead, 1 loses nothing")
}

func (s *sheet) shapePart(shape *Shape) prop.Node {
	summary := shape.Type.String()
	if shape.Class != "" {
		summary += " (" + shape.Class + ")"
	}
	return s.part(summary, func(s *sheet) {
		s.choice("type", "Type", int(shape.Type), shapeNames).readOnly()
		s.text("class", "Class", shape.Class).readOnly()
		s.geometry(shape)
		s.pose(shape.Pose)
		s.vector("scale", "Scale", shape.Scale)
		s.maybeNumber("margin", "Margin", shape.Margin).unit(s.length(""))
		s.surface(shape)
		s.extra(shape.Extra)
	})
}

func (s *sheet) geometry(shape *Shape) {
	unit := s.length("")
	switch shape.Type {
	case Box, UnknownShape:
		s.vector("halfExtents", "Half size", shape.HalfExtents).unit(unit)
	case Sphere:
		s.number("radius", "Radius", shape.Radius).unit(unit)
	case Capsule, Cylinder, Cone:
		s.number("radius", "Radius", shape.Radius).unit(unit)
		s.number("halfHeight", "Half height", shape.HalfHeight).unit(unit)
	case Plane:
		s.vector("normal", "Normal", shape.Normal)
		s.number("offset", "Offset", shape.Offset).unit(unit)
	case Hull, TriangleMesh, Heightfield:
		mesh := shape.Mesh
		s.add("mesh", "Mesh", s.part(fmt.Sprintf("%d vertices, %d triangles", len(mesh.Vertices), len(mesh.Triangles)), func(s *sheet) {
			s.points("vertices", "Vertices", mesh.Vertices, unit)
			s.triangles(mesh.Triangles)
			s.extra(mesh.Extra)
		})).readOnly()
	}
}

func (s *sheet) points(name, label string, points []Vec3, unit string) {
	s.list(name, label, len(points), func(i int) prop.Node {
		point := points[i]
		return prop.Node{Value: prop.VectorValue(point[:]...), Attrs: prop.Attrs{Unit: unit, ReadOnly: true}}
	}).readOnly()
}

func (s *sheet) triangles(triangles [][3]uint32) {
	s.list("triangles", "Triangles", len(triangles), func(i int) prop.Node {
		t := triangles[i]
		return prop.Node{Value: prop.VectorValue(float64(t[0]), float64(t[1]), float64(t[2])), Attrs: prop.Attrs{ReadOnly: true}}
	}).readOnly()
}

// surroundings lists the contacts, joints and events of a body or cloth.
func (s *sheet) surroundings(id ID) {
	f := s.frame
	if f.Contacts != nil {
		s.category = CategoryContacts
		touching := f.ContactsOf(id)
		s.list("contacts", "Contacts", len(touching), func(i int) prop.Node { return s.contactPart(id, int(touching[i])) }).readOnly()
	}
	if joints := f.JointsOf(id); len(joints) > 0 {
		s.category = CategoryJoints
		s.list("joints", "Joints", len(joints), func(i int) prop.Node { return s.link(Ref{KindJoint, f.Joints[joints[i]].ID}) }).readOnly()
	}
	if events := f.EventsOf(id); len(events) > 0 {
		s.category = CategoryEvents
		s.list("events", "Events", len(events), func(i int) prop.Node { return s.eventPart(&f.Events[events[i]]) }).readOnly()
	}
}

func (s *sheet) contactPart(id ID, position int) prop.Node {
	c := &s.frame.Contacts[position]
	other, normal := c.B, c.Normal
	if c.A != id {
		other, normal = c.A, Vec3{}.Sub(c.Normal)
	}
	return s.part(s.frame.Label(s.frame.RefOf(other)), func(s *sheet) {
		s.bodyLink("with", "With", other).readOnly()
		s.vector("position", "Position", c.Position).unit(s.length("")).readOnly()
		s.vector("normal", "Pushes towards", normal).readOnly()
		s.maybeNumber("depth", "Overlap", c.Depth).unit(s.length("")).readOnly()
		s.maybeNumber("impulse", "Impulse", c.Impulse).unit("kg·" + s.length("/s")).readOnly()
		s.extra(s.frame.ContactExtras[position])
	})
}

func (s *sheet) eventPart(e *Event) prop.Node {
	summary := e.Kind
	if e.Caller.File != "" {
		summary = fmt.Sprintf("%s by %s:%d", e.Kind, e.Caller.File, e.Caller.Line)
	}
	return s.part(summary, func(s *sheet) {
		s.text("kind", "What", e.Kind).readOnly()
		s.text("text", "Detail", e.Text).readOnly()
		s.caller(e.Caller)
		s.extra(e.Extra)
	})
}

func (s *sheet) cloth(c *Cloth) {
	s.identity(c.ID, c.Name, c.Asset, c.Owner)
	s.category = CategoryMotion
	s.flag("asleep", "Asleep", c.Asleep).readOnly()
	s.maybeNumber("stiffness", "Stiffness", c.Stiffness).between(0, 1)
	s.maybeNumber("damping", "Damping", c.Damping).between(0, 1)
	s.maybeInteger("iterations", "Solver iterations", c.Iterations).between(1, 100)
	s.points("points", "Points", c.Points, s.length(""))
	if c.Velocities != nil {
		s.points("velocities", "Velocities", c.Velocities, s.length("/s"))
	}
	if c.Masses != nil {
		s.category = CategoryMass
		s.list("masses", "Masses", len(c.Masses), func(i int) prop.Node {
			return prop.Node{Value: prop.NumberValue(c.Masses[i]), Attrs: prop.Attrs{Unit: "kg", ReadOnly: true}}
		}).readOnly()
	}
	s.category = CategoryCollision
	if c.Group.Known || c.Mask.Known {
		s.filter(c.Group.Or(1), c.Mask.Or(s.frame.Settings.AllGroups()))
	}
	s.maybeNumber("friction", "Friction", c.Friction).between(0, 1)
	s.maybeNumber("margin", "Margin", c.Margin).unit(s.length(""))
	s.category = CategoryShapes
	s.triangles(c.Triangles)
	if len(c.Anchors) > 0 {
		s.list("anchors", "Anchors", len(c.Anchors), func(i int) prop.Node { return s.link(BodyRef(c.Anchors[i].Body)) }).readOnly()
	}
	s.surroundings(c.ID)
	s.finish(c.Extra, c.Raw)
}
