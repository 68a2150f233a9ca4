package jolt

import (
	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

const (
	freedSlot    = 1        // in a body's pointer
	slotMask     = 0x7fffff // of a body's id
	invalidIndex = -1

	sensorFlag       = 1
	nonDynamicFlag   = 2
	inBroadPhaseFlag = 4
)

var motions = []world.Motion{world.Static, world.Kinematic, world.Dynamic}

// bodyFields are the offsets that every frame reads of every body.
type bodyFields struct {
	*prop.Type
	precision                                                   kit.Precision
	id, position, rotation, min, max, flags, bodyType, isMoving int
	layer                                                       prop.Slot
	broadPhaseLayer, groupFilter, motionPointer                 int

	motion                                     *prop.Type
	velocity, spin, force, torque, activeIndex int
}

func (f *bodyFields) bind(b *kit.Binder) {
	f.Type, f.motion, f.precision = b.Class("JPH::Body"), b.Class("JPH::MotionProperties"), single
	if position := b.Field(f.Type, "mPosition").Type; position != nil && position.Name == "JPH::DVec3" {
		f.precision = 8
	}
	at := func(path string, size int) int { return b.Offset(f.Type, path, size) }
	f.id, f.position, f.rotation = at("mID", 4), at("mPosition", 3*int(f.precision)), at("mRotation", 16)
	f.min, f.max, f.flags, f.bodyType = at("mBounds.mMin", 12), at("mBounds.mMax", 12), at("mFlags", 1), at("mBodyType", 1)
	f.isMoving, f.motionPointer, f.groupFilter = at("mMotionType", 1), at("mMotionProperties", 8), at("mCollisionGroup.mGroupFilter", 8)
	f.broadPhaseLayer, f.layer.Offset = at("mBroadPhaseLayer", 1), at("mObjectLayer", 2)
	if b.Err == nil {
		f.layer.Size = min(b.Field(f.Type, "mObjectLayer").Type.Size, 4)
	}
	at = func(path string, size int) int { return b.Offset(f.motion, path, size) }
	f.velocity, f.spin, f.activeIndex = at("mLinearVelocity", 12), at("mAngularVelocity", 12), at("mIndexInActiveBodies", 4)
	f.force, f.torque = at("mForce", 12), at("mTorque", 12)
}

// belongsIn reports whether some bytes are the body of a slot.
func (f *bodyFields) belongsIn(slot int, data []byte) bool {
	return data != nil && int(kit.Int32(data, f.id))&slotMask == slot
}

// centerOf gives the pose of a body's centre of mass, which is what Jolt keeps.
func (f *bodyFields) centerOf(data []byte) world.Pose {
	return world.Pose{Position: f.precision.Vec3(data, f.position), Rotation: world.Quat{V: single.Vec3(data, f.rotation), W: single.Real(data, f.rotation+12)}}
}

// aliasOf turns one of Jolt's ids into a key that no address equals.
func aliasOf(id uint32) uint64 { return 1<<63 | uint64(id) }

func (r *reader) readBodies(list kit.List) {
	at := &r.body
	r.Reserve(list.Len)
	r.Frame.Forces = []world.Force{}
	for slot := range list.Len {
		address := kit.Pointer(list.Data, 8*slot)
		if address&freedSlot != 0 {
			continue
		}
		data := r.From.Keep(address, at.Size)
		if !at.belongsIn(slot, data) {
			r.Note("the body at %#x can't be read; the game may have been changing it", address)
			continue
		}
		if r.godot != nil && r.godot.isSpace(r.View(prop.Object{Type: at.Type, Address: address, Data: data})) {
			continue
		}
		id := uint32(kit.Int32(data, at.id))
		if data[at.bodyType] != 0 {
			r.readCloth(r.View(prop.Object{Type: at.Type, Address: address, Data: data}), id)
		} else if body, ok := r.AddBody(at.Type, address, data, uint64(id)); ok {
			body.Alias(aliasOf(id))
			r.readState(body.Body, data)
			r.filter.see(body, at)
		}
	}
}

func (r *reader) readState(body *world.Body, data []byte) {
	at := &r.body
	body.Pose = at.centerOf(data)
	body.EngineBounds = world.Some(world.Bounds{Min: single.Vec3(data, at.min), Max: single.Vec3(data, at.max)})
	motion := prop.Object{Type: at.motion, Address: kit.Pointer(data, at.motionPointer)}
	if motion.Data = r.From.Keep(motion.Address, at.motion.Size); motion.Data == nil {
		return
	}
	if r.Own(motion); data[at.isMoving] == 0 {
		return
	}
	body.LinearVelocity, body.AngularVelocity = single.Vec3(motion.Data, at.velocity), single.Vec3(motion.Data, at.spin)
	body.Asleep = kit.Int32(motion.Data, at.activeIndex) == invalidIndex
	// Godot applies gravity as a force.
	if force, torque := single.Vec3(motion.Data, at.force), single.Vec3(motion.Data, at.torque); (force != world.Vec3{} || torque != world.Vec3{}) && r.godot == nil {
		r.Frame.Forces = append(r.Frame.Forces, world.Force{Body: body.ID, Force: force, Torque: torque})
	}
}

// defineBodies also moves each body from its centre of mass to its origin, which Jolt works out when it is asked.
func (r *reader) defineBodies() {
	ignored := r.readGroups()
	r.DefineBodies(func(body kit.Body, raw kit.Object) *world.BodyDef {
		if raw.Type != r.body.Type {
			return r.defineCharacter(raw)
		}
		def := r.defineBody(raw)
		def.Ignores = ignored[body.ID]
		return def
	})
	for i := range r.Frame.Bodies {
		if body := &r.Frame.Bodies[i]; body.CenterOfMass.Value != (world.Vec3{}) {
			body.Position = body.Position.Sub(body.Rotation.Rotate(body.CenterOfMass.Value))
		}
	}
}

func (r *reader) defineBody(body kit.Object) *world.BodyDef {
	shape, flags := r.shapeAt(body.Pointer("mShape.mPtr")), body.Bits("mFlags", sensorFlag|nonDynamicFlag|inBroadPhaseFlag)
	surface := r.surfaceOf(body.Int("mObjectLayer"))
	surface.center, surface.sensor = shape.Center, flags&sensorFlag != 0
	surface.maskUnused = surface.godot && !surface.sensor && body.Int("mMotionType") == 0
	surface.friction, surface.restitution = body.OptReal("mFriction"), body.OptReal("mRestitution")
	def := &world.BodyDef{
		Motion:   motions[min(max(body.Int("mMotionType"), 0), len(motions)-1)],
		Disabled: flags&inBroadPhaseFlag == 0, MeetsNonDynamic: flags&nonDynamicFlag != 0, CenterOfMass: world.Some(shape.Center),
	}
	if r.Fail(shape.Err); shape.Err == nil {
		def.Shapes = shape.With(r.Builder, surface, surface.apply)
	}
	if motion := body.Follow("mMotionProperties"); motion.Captured() && def.Motion != world.Static {
		r.defineMotion(def, motion)
		if r.godot != nil && def.Motion == world.Dynamic {
			r.godot.defineMotion(def, body)
		}
	}
	return def
}

func (r *reader) worldGravity() world.Vec3 { return r.View(r.Frame.Raw).Vec3("mGravity") }

func (r *reader) defineMotion(def *world.BodyDef, motion kit.Object) {
	allowed := motion.Int("mAllowedDOFs")
	free := func(bit int) float64 { return float64(allowed >> bit & 1) }
	def.Mass = world.Some(1 / motion.Real("mInvMass"))
	def.Inertia, def.InertiaRotation = world.Some(world.InertiaOf(motion.Vec3("mInvInertiaDiagonal"))), world.Some(motion.Quat("mInertiaRotation"))
	def.LinearFactor, def.AngularFactor = world.Some(world.Vec3{free(0), free(1), free(2)}), world.Some(world.Vec3{free(3), free(4), free(5)})
	def.LinearDamping, def.AngularDamping = motion.OptReal("mLinearDamping"), motion.OptReal("mAngularDamping")
	def.CCD, def.NeverSleep = motion.Bool("mMotionQuality"), !motion.Bool("mAllowSleeping")
	if factor := motion.Real("mGravityFactor"); factor != 1 && r.godot == nil {
		def.Gravity = world.Some(r.worldGravity().Mul(factor))
	}
	// Each body has its own limit. The highest gives no false alarms.
	r.speedLimit = world.Some(max(r.speedLimit.Value, motion.Real("mMaxLinearVelocity")))
}

// surface is what Jolt keeps in a body, and world in each of its shapes.
type surface struct {
	center                world.Vec3
	sensor, godot         bool
	maskUnused            bool
	layer                 world.Opt[int]
	group, mask           uint64
	friction, restitution world.Opt[float64]
}

func (s surface) apply(shape *world.Shape) {
	shape.Position, shape.Sensor = shape.Position.Add(s.center), s.sensor
	shape.Layer, shape.Group, shape.Mask, shape.Friction, shape.Restitution = s.layer, s.group, s.mask, s.friction, s.restitution
	if shape.MaskUnused = s.maskUnused; s.godot { // it adds restitutions, which is the larger of the two unless both bounce
		shape.FrictionCombine, shape.RestitutionCombine = world.CombineMinimum, world.CombineMaximum
	}
}
