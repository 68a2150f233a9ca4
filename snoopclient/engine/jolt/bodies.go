package jolt

import (
	"cmp"
	"fmt"

	"github.com/physbed/physbed/snoopclient/engine"
	"github.com/physbed/physbed/snoopclient/internal/digest"
	"github.com/physbed/physbed/snoopclient/internal/prefetch"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// bodyState is what is kept of a body while it stays the same.
type bodyState struct {
	def           *world.BodyDef
	shape         *flatShape
	moves         bool   // spares fetching def
	position      int32  // in this frame's bodies
	digest        uint64 // of all that def was made from, but for the shape
	group         collisionGroup
	cloth         *world.ClothDef
	clothSettings uint64
}

// slot is what contacts need of a body.
type slot struct {
	key   uint32   // Jolt's own id
	solid world.ID // or NoBody, for a sensor or a free slot
}

const bodiesAhead = 6

var motions = []world.Motion{world.Static, world.Kinematic, world.Dynamic}

// bodyIn reads the body in a slot, or returns nil if what lies there is none.
func (r *reader) bodyIn(from *memory.Snapshot, slot int, address uint64) []byte {
	data := from.Keep(address, r.at.body.Size)
	if data == nil || int(engine.Int32(data, r.at.body.id))&slotMask != slot {
		return nil
	}
	return data
}

func (r *reader) readBodies(from *memory.Snapshot, frame *world.Frame, labels *engine.Labels, list []byte, gravity world.Vec3) {
	at, count := &r.at.body, min(len(list)/8, world.MaxBodies)
	if count < len(list)/8 {
		r.notes.Add("the list of %d bodies is over the limit of %d, and only the first are shown", len(list)/8, count)
	}
	r.bodies.Begin(labels)
	r.shapes.begin()
	frame.Bodies, frame.Owned = make([]world.Body, 0, count), make([]prop.Object, 0, count+len(r.shapes.owned))
	wereGrouped := len(r.grouped)
	r.slots, r.grouped, r.members = r.slots[:0], r.grouped[:0], 0
	newGravity := r.settings != nil && r.settings.Gravity.Value != gravity
	for i := range count {
		r.slots = append(r.slots, slot{solid: world.NoBody})
		if i+bodiesAhead < count {
			from.WillKeep(engine.Pointer(list, 8*(i+bodiesAhead)), at.Size+r.at.motion.Size) // Jolt allocates the two as one
			prefetch.Spare(frame.Bodies, bodiesAhead, 1)
		}
		address := engine.Pointer(list, 8*i)
		if address&freedSlot != 0 {
			continue
		}
		data := r.bodyIn(from, i, address)
		if data == nil {
			r.notes.Add("the body at %#x can't be read; the game may have been changing it", address)
			continue
		}
		id := uint32(engine.Int32(data, at.id))
		tracked := r.bodies.See(address, uint64(id))
		switch {
		case tracked == nil:
		case data[at.bodyType] != 0:
			r.readCloth(from, frame, tracked, prop.Object{Type: at.Type, Address: address, Data: data})
		default:
			if data[at.flags]&sensorFlag == 0 {
				r.slots[i], r.members = slot{id, tracked.ID}, digest.Mix(digest.Mix(r.members, uint64(id)), uint64(tracked.ID))
			}
			r.readBody(from, frame, tracked, data, &gravity, newGravity)
		}
	}
	r.regroup = r.regroup || len(r.grouped) != wereGrouped
}

// readBody sets objects field by field: copying a struct that was just built makes the processor wait.
func (r *reader) readBody(from *memory.Snapshot, frame *world.Frame, tracked *engine.Tracked[bodyState], data []byte, gravity *world.Vec3, newGravity bool) {
	at, state := &r.at.body, &tracked.State
	defining := at.defining.Add(uint64(data[at.flags]&(sensorFlag|inBroadPhaseFlag)), data)
	motion := &r.noMotion
	if address := engine.Pointer(data, at.motion); address != 0 {
		if data := from.Keep(address, r.at.motion.Size); data != nil {
			defining = r.at.motion.defining.Add(digest.Mix(defining, 1), data)
			frame.Owned = append(frame.Owned, prop.Object{})
			motion = &frame.Owned[len(frame.Owned)-1]
			motion.Type, motion.Address, motion.Data = r.at.motion.Type, address, data
		}
	}
	position := len(frame.Bodies)
	frame.Bodies = frame.Bodies[:position+1]
	body := &frame.Bodies[position]
	body.Raw.Type, body.Raw.Address, body.Raw.Data = at.Type, tracked.Address, data
	shape := r.shapes.get(from, engine.Pointer(data, at.shape), state.shape, 0)
	if shape != state.shape || defining != state.digest || newGravity {
		*state = bodyState{shape: shape, digest: defining}
		r.define(tracked, r.at.View(body.Raw, nil), r.at.View(*motion, nil), *gravity)
	}
	if shape.err != nil {
		r.notes.Add("%s lacks a shape: %v", state.def.Name, shape.err)
	}
	if state.group.filter != 0 {
		r.grouped = append(r.grouped, tracked)
	}
	state.position, body.ID, body.BodyDef = int32(position), tracked.ID, state.def
	// Jolt keeps the centre of mass, and works out the origin when it is asked.
	at.precision.ReadVec3(&body.Position, data, at.position)
	single.ReadVec3(&body.Rotation.V, data, at.rotation)
	body.Rotation.W = single.Real(data, at.rotation+12)
	if center := &shape.center; center[0] != 0 || center[1] != 0 || center[2] != 0 {
		body.Position = body.Position.Sub(body.Rotation.Rotate(shape.center))
	}
	body.EngineBounds.Known = true
	single.ReadVec3(&body.EngineBounds.Value.Min, data, at.min)
	single.ReadVec3(&body.EngineBounds.Value.Max, data, at.max)
	if m := &r.at.motion; motion.Data != nil && state.moves {
		single.ReadVec3(&body.LinearVelocity, motion.Data, m.velocity)
		single.ReadVec3(&body.AngularVelocity, motion.Data, m.spin)
		body.Asleep = engine.Int32(motion.Data, m.activeIndex) == invalidIndex
	}
}

func (r *reader) define(tracked *engine.Tracked[bodyState], body, motion engine.Object, gravity world.Vec3) {
	state, label, flags := &tracked.State, r.bodies.Label(tracked.Address), body.Data[r.at.body.flags]
	def := &world.BodyDef{
		Asset: label.Asset, Owner: label.Owner, Motion: motions[min(max(body.Int("mMotionType"), 0), len(motions)-1)],
		Disabled: flags&inBroadPhaseFlag == 0, CenterOfMass: world.Some(state.shape.center),
		Shapes: r.shapes.dress(state.shape, surface{flags&sensorFlag != 0, body.Int("mObjectLayer"), body.OptReal("mFriction"), body.OptReal("mRestitution")}),
	}
	if len(def.Shapes) == 1 {
		def.Name = def.Shapes[0].Type.String()
	} else if len(def.Shapes) > 1 {
		def.Name = "compound"
	}
	def.Name = cmp.Or(label.Name, fmt.Sprintf("%s %d", cmp.Or(def.Name, "body"), tracked.ID))
	if motion.Captured() {
		r.defineMotion(def, motion, gravity)
	}
	state.def, state.moves, state.group = def, def.Motion != world.Static, groupOf(body.Member("mCollisionGroup"))
	r.regroup = r.regroup || state.group.filter != 0
}

func (r *reader) defineMotion(def *world.BodyDef, motion engine.Object, gravity world.Vec3) {
	var inertia, linear, angular world.Vec3
	allowed := motion.Int("mAllowedDOFs")
	for i, inverse := range motion.Vec3("mInvInertiaDiagonal") {
		if linear[i], angular[i] = float64(allowed>>i&1), float64(allowed>>(3+i)&1); inverse != 0 {
			inertia[i] = 1 / inverse
		}
	}
	def.Mass = world.Some(1 / motion.Real("mInvMass"))
	def.Inertia, def.InertiaRotation = world.Some(inertia), world.Some(motion.Quat("mInertiaRotation"))
	def.LinearFactor, def.AngularFactor = world.Some(linear), world.Some(angular)
	def.LinearDamping, def.AngularDamping = motion.OptReal("mLinearDamping"), motion.OptReal("mAngularDamping")
	def.CCD, def.NeverSleep = motion.Bool("mMotionQuality"), !motion.Bool("mAllowSleeping")
	if factor := motion.Real("mGravityFactor"); factor != 1 {
		def.Gravity = world.Some(gravity.Mul(factor))
	}
	// Each body has its own limit. The highest gives no false alarms.
	r.speedLimit = world.Some(max(r.speedLimit.Value, motion.Real("mMaxLinearVelocity")))
}
