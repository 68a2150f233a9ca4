package jolt

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/physbed/physbed/snoopclient/engine"
	"github.com/physbed/physbed/snoopclient/internal/digest"
	"github.com/physbed/physbed/snoopclient/internal/floats"
	"github.com/physbed/physbed/snoopclient/internal/prefetch"
	"github.com/physbed/physbed/snoopclient/internal/room"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// bodyState is what is kept of a body while it stays the same.
type bodyState struct {
	def           *world.BodyDef
	shape         *flatShape
	moves         bool // spares fetching def
	offCenter     bool
	unusual       bool   // it has a group filter, or lacks a shape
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

// belongsIn reports whether some bytes are the body of a slot.
func (at *offsets) belongsIn(slot int, data []byte) bool {
	return data != nil && int(engine.Int32(data, at.body.id))&slotMask == slot
}

func (r *reader) readBodies(from *memory.Snapshot, frame *world.Frame, labels *engine.Labels, list []byte, gravity world.Vec3) {
	at, count := &r.at.body, min(len(list)/8, world.MaxBodies)
	if count < len(list)/8 {
		r.notes.Add("the list of %d bodies is over the limit of %d, and only the first are shown", len(list)/8, count)
	}
	r.bodies.Begin(labels)
	r.shapes.begin()
	frame.Bodies, frame.Owned = r.room.Take(count), make([]prop.Object, 0, count+len(r.shapes.owned))
	wereGrouped := len(r.grouped)
	r.slots, r.grouped, r.members = slices.Grow(r.slots[:0], count)[:count], r.grouped[:0], 0
	r.gravity, r.newGravity = gravity, r.settings != nil && r.settings.Gravity.Value != gravity
	for i := range count {
		r.slots[i] = slot{solid: world.NoBody}
		if i+bodiesAhead < count {
			later, size := engine.Pointer(list, 8*(i+bodiesAhead)), at.Size+r.at.motion.Size // Jolt allocates the two as one
			if data := r.block.From(later); data != nil {
				prefetch.Bytes(&data[0], size)
			} else {
				from.WillKeep(later, size)
			}
		}
		address := engine.Pointer(list, 8*i)
		if address&freedSlot != 0 {
			continue
		}
		data := r.block.Slice(address, at.Size)
		if data == nil {
			r.block, data = from.Around(address), from.Keep(address, at.Size)
		}
		if !r.at.belongsIn(i, data) {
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
			r.readBody(from, frame, tracked, data)
		}
	}
	r.regroup, r.block = r.regroup || len(r.grouped) != wereGrouped, memory.Range{}
}

// readBody sets objects field by field, since copying a struct that was just built makes the
// processor wait. What is seldom needed is in other functions, which leaves this one its registers.
func (r *reader) readBody(from *memory.Snapshot, frame *world.Frame, tracked *engine.Tracked[bodyState], data []byte) {
	at, state, position := &r.at.body, &tracked.State, len(frame.Bodies)
	frame.Bodies = frame.Bodies[:position+1]
	body := &frame.Bodies[position]
	body.Raw.Type, body.Raw.Address, body.Raw.Data = at.Type, tracked.Address, data
	defining := at.defining.Add(uint64(data[at.flags]&(sensorFlag|inBroadPhaseFlag)), data)
	var motion []byte
	if address := engine.Pointer(data, at.motion); address != 0 {
		if motion = r.block.Slice(address, r.at.motion.Size); motion == nil {
			motion = from.Keep(address, r.at.motion.Size)
		}
		if motion != nil {
			defining = r.at.motion.defining.Add(digest.Mix(defining, 1), motion)
			owned := room.Extend(&frame.Owned)
			owned.Type, owned.Address, owned.Data = r.at.motion.Type, address, motion
		}
	}
	// The digest covers the shape's address.
	if state.shape == nil || defining != state.digest || state.shape.checked != r.shapes.frame || r.newGravity {
		r.checkDefinition(from, tracked, body, motion, defining)
	}
	if state.unusual {
		r.noteUnusual(tracked)
	}
	state.position, body.ID, body.BodyDef, body.EngineBounds.Known = int32(position), tracked.ID, state.def, true
	if !state.moves {
		motion = nil
	}
	if body.Asleep = motion != nil && engine.Int32(motion, r.at.motion.activeIndex) == invalidIndex; !r.at.copyState(body, data, motion) {
		r.at.copyStateExactly(body, data, motion)
	}
	if state.offCenter {
		moveToOrigin(body, &state.shape.center)
	}
}

// moveToOrigin is needed since Jolt keeps the centre of mass, and works out the origin when it is asked.
func moveToOrigin(body *world.Body, center *world.Vec3) {
	body.Position = body.Position.Sub(body.Rotation.Rotate(*center))
}

func (r *reader) checkDefinition(from *memory.Snapshot, tracked *engine.Tracked[bodyState], body *world.Body, motion []byte, defining uint64) {
	state := &tracked.State
	shape := r.shapes.get(from, engine.Pointer(body.Raw.Data, r.at.body.shape), state.shape, 0)
	if shape == state.shape && defining == state.digest && !r.newGravity {
		return
	}
	*state = bodyState{shape: shape, digest: defining, offCenter: shape.center != world.Vec3{}}
	var moving prop.Object
	if motion != nil {
		moving = prop.Object{Type: r.at.motion.Type, Data: motion}
	}
	r.define(tracked, r.at.View(body.Raw, nil), r.at.View(moving, nil), r.gravity)
	state.unusual = shape.err != nil || state.group.filter != 0
}

func (r *reader) noteUnusual(tracked *engine.Tracked[bodyState]) {
	state := &tracked.State
	if state.shape.err != nil {
		r.notes.Add("%s lacks a shape: %v", state.def.Name, state.shape.err)
	}
	if state.group.filter != 0 {
		r.grouped = append(r.grouped, tracked)
	}
}

// copyState reports false if it may have lost a NaN's bits.
func (at *offsets) copyState(to *world.Body, data, moving []byte) bool {
	b, m := &at.body, &at.motion
	body := floats.Of(data, b.Size)
	to.Rotation.W = body.One(b.rotation + 12)
	sum := body.Copy(&to.Rotation.V, b.rotation) + to.Rotation.W
	sum += body.Copy(&to.EngineBounds.Value.Min, b.min) + body.Copy(&to.EngineBounds.Value.Max, b.max)
	if b.precision == single {
		sum += body.Copy(&to.Position, b.position)
	} else {
		b.precision.ReadVec3(&to.Position, data, b.position)
	}
	if moving != nil {
		motion := floats.Of(moving, m.Size)
		sum += motion.Copy(&to.LinearVelocity, m.velocity) + motion.Copy(&to.AngularVelocity, m.spin)
	}
	return !math.IsNaN(sum)
}

func (at *offsets) copyStateExactly(to *world.Body, data, moving []byte) {
	b, m := &at.body, &at.motion
	to.Position = b.precision.Vec3(data, b.position)
	to.Rotation = world.Quat{V: single.Vec3(data, b.rotation), W: single.Real(data, b.rotation+12)}
	to.EngineBounds.Value = world.Bounds{Min: single.Vec3(data, b.min), Max: single.Vec3(data, b.max)}
	if moving != nil {
		to.LinearVelocity, to.AngularVelocity = single.Vec3(moving, m.velocity), single.Vec3(moving, m.spin)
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
