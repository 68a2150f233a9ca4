package sandbox

import (
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// draft is a frame that is being changed. Its methods pass over an object that
// isn't there, so a change can be made to any frame of the simulation.
type draft struct {
	world.FrameData
	from *world.Frame
}

func newDraft(from *world.Frame) *draft {
	d := &draft{from.FrameData, from}
	d.Bodies, d.Joints, d.Cloths, d.Log = slices.Clone(d.Bodies), slices.Clone(d.Joints), slices.Clone(d.Cloths), nil
	d.Characters, d.Vehicles = slices.Clone(d.Characters), slices.Clone(d.Vehicles)
	return d
}

func (d *draft) done() *world.Frame { return &world.Frame{FrameData: d.FrameData} }

func (d *draft) body(id world.ID) *world.Body {
	if i := d.from.BodyIndex(id); i >= 0 && i < len(d.Bodies) && d.Bodies[i].ID == id {
		return &d.Bodies[i]
	}
	return world.Find(d.Bodies, func(b *world.Body) bool { return b.ID == id })
}

func (d *draft) joint(id world.ID) *world.Joint {
	return world.Find(d.Joints, func(j *world.Joint) bool { return j.ID == id })
}

func (d *draft) cloth(id world.ID) *world.Cloth {
	return world.Find(d.Cloths, func(c *world.Cloth) bool { return c.ID == id })
}

func (d *draft) character(id world.ID) *world.Character {
	return world.Find(d.Characters, func(c *world.Character) bool { return c.Body == id })
}

func (d *draft) vehicle(id world.ID) *world.Vehicle {
	return world.Find(d.Vehicles, func(v *world.Vehicle) bool { return v.Body == id })
}

// wake also drops the raw fields, which say how long the body has been at rest.
func wake(body *world.Body) {
	if body.Motion == world.Dynamic {
		body.Asleep, body.Raw = false, prop.Object{}
	}
}

// disturb wakes a body and all that may lean on it or hang from it, and forgets its contacts.
func (d *draft) disturb(id world.ID) {
	body := d.body(id)
	if body == nil {
		return
	}
	wake(body)
	near := body.Bounds().Grow(0.1 / d.Settings.MetersPerUnit)
	for i := range d.Bodies {
		if other := &d.Bodies[i]; other.Asleep && other.Motion == world.Dynamic && other.Bounds().Overlaps(near) {
			wake(other)
		}
	}
	for _, joint := range d.Joints {
		if joint.A == id || joint.B == id {
			d.wakeSides(joint.JointDef)
		}
	}
	d.KeepContacts(func(c *world.Contact) bool { return c.A != id && c.B != id })
}

func (d *draft) wakeSides(joint *world.JointDef) {
	for _, id := range []world.ID{joint.A, joint.B} {
		if body := d.body(id); body != nil {
			wake(body)
		}
	}
}

func (d *draft) defineBody(id world.ID, def *world.BodyDef) {
	if body := d.body(id); body != nil && body.BodyDef != def {
		d.disturb(id)
		if body.Motion != def.Motion {
			body.LinearVelocity, body.AngularVelocity, body.Asleep = world.Vec3{}, world.Vec3{}, false
		}
		body.BodyDef = def
	}
}

// placeBody gives a body another's pose, velocities and sleep.
func (d *draft) placeBody(state world.Body) {
	if body := d.body(state.ID); body != nil {
		stays := body.Pose == state.Pose
		if !stays {
			d.disturb(state.ID)
		}
		wake(body)
		body.Asleep = state.Asleep && stays
		body.Pose, body.LinearVelocity, body.AngularVelocity = state.Pose, state.LinearVelocity, state.AngularVelocity
	}
}

func (d *draft) defineJoint(id world.ID, def *world.JointDef) {
	if joint := d.joint(id); joint != nil && joint.JointDef != def {
		d.wakeSides(joint.JointDef)
		d.wakeSides(def)
		joint.JointDef = def
	}
}

func (d *draft) defineCloth(id world.ID, def *world.ClothDef) {
	if cloth := d.cloth(id); cloth != nil {
		cloth.ClothDef = def
	}
}

func (d *draft) defineWorld(settings *world.Settings, dt world.Opt[float64]) {
	if settings == d.Settings && dt == d.Dt {
		return
	}
	d.Settings, d.Dt = settings, dt
	for i := range d.Bodies {
		wake(&d.Bodies[i])
	}
}

// objects are some of a frame's, which are added or removed together.
type objects struct {
	bodies []world.Body
	joints []world.Joint
	cloths []world.Cloth
}

// add prefers the state that the draft's own frame had, for what was removed from it and is now put back.
func (o objects) add(d *draft) {
	for _, body := range o.bodies {
		if own := d.from.Body(body.ID); own != nil {
			body.Pose, body.LinearVelocity, body.AngularVelocity = own.Pose, own.LinearVelocity, own.AngularVelocity
		}
		if d.body(body.ID) == nil {
			d.Bodies = append(d.Bodies, body)
		}
	}
	for _, joint := range o.joints {
		if d.joint(joint.ID) == nil {
			d.Joints = append(d.Joints, joint)
			d.wakeSides(joint.JointDef)
		}
	}
	for _, cloth := range o.cloths {
		if own := d.from.Cloth(cloth.ID); own != nil {
			cloth.Points, cloth.Velocities = own.Points, own.Velocities
		}
		if d.cloth(cloth.ID) == nil {
			d.Cloths = append(d.Cloths, cloth)
		}
	}
}

func (o objects) remove(d *draft) {
	for _, body := range o.bodies {
		d.disturb(body.ID)
		d.Bodies = slices.DeleteFunc(d.Bodies, func(b world.Body) bool { return b.ID == body.ID })
	}
	for _, joint := range o.joints {
		d.wakeSides(joint.JointDef)
		d.Joints = slices.DeleteFunc(d.Joints, func(j world.Joint) bool { return j.ID == joint.ID })
	}
	for _, cloth := range o.cloths {
		d.Cloths = slices.DeleteFunc(d.Cloths, func(c world.Cloth) bool { return c.ID == cloth.ID })
	}
}
