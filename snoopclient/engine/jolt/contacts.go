package jolt

import (
	"encoding/binary"
	"strconv"

	"github.com/physbed/physbed/snoopclient/engine"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
)

// readContacts reads the hash map in which Jolt keeps the last step's manifolds. It has none between sleeping bodies.
func (r *reader) readContacts(from *memory.Snapshot, frame *world.Frame, manager engine.Object) {
	cache := manager.Member("mCache[" + strconv.Itoa(manager.Int("mCacheWriteIdx")&1^1) + "]")
	used := min(int(uint32(atomicInt(cache.Member("mAllocator.mWriteOffset")))), cache.Int("mAllocator.mObjectStoreSizeBytes"))
	count := cache.Int("mCachedManifolds.mNumBuckets")
	frame.Contacts = make([]world.Contact, 0, r.contacts+r.contacts/8)
	if used <= 0 || count <= 0 {
		return
	}
	var store, buckets []byte
	if used <= maxArrayBytes && count <= maxArrayBytes/4 {
		store, buckets = from.Borrow(cache.Pointer("mAllocator.mObjectStore"), used), from.Borrow(cache.Pointer("mCachedManifolds.mBuckets"), 4*count)
	}
	if store == nil || buckets == nil {
		frame.Contacts = nil
		r.notes.Add("its contacts can't be read")
		return
	}
	at := &r.at.manifold
	budget := used / at.pointSize // no more points fit, so a cycle ends
	for ; len(buckets) > 0; buckets = buckets[4:] {
		for offset := int(engine.Int32(buckets, 0)); offset >= 0 && offset+at.points <= used && budget >= 0; {
			entry := store[offset:]
			budget -= 1 + r.addManifold(frame, entry)
			offset = int(engine.Int32(entry, at.next))
		}
	}
	r.contacts = len(frame.Contacts)
}

func atomicInt(atomic engine.Object) int32 {
	if len(atomic.Data) < 4 {
		return 0
	}
	return engine.Int32(atomic.Data, 0)
}

// solidBody returns the body with one of Jolt's ids, unless it is gone or a sensor.
func (r *reader) solidBody(frame *world.Frame, id int32) *world.Body {
	if index := int(id) & slotMask; index < len(r.slots) {
		if slot := r.slots[index]; slot.position >= 0 && slot.id == uint32(id) && !slot.sensor {
			return &frame.Bodies[slot.position]
		}
	}
	return nil
}

// addManifold returns how many points it added. Each is kept from both bodies' centres of mass.
func (r *reader) addManifold(frame *world.Frame, entry []byte) int {
	at := &r.at.manifold
	a, b := r.solidBody(frame, engine.Int32(entry, at.bodyA)), r.solidBody(frame, engine.Int32(entry, at.bodyB))
	count := int(binary.LittleEndian.Uint16(entry[at.count:]))
	if a == nil || b == nil || at.points+count*at.pointSize > len(entry) {
		return 0
	}
	turnA, turnB := a.Rotation.Mat4().Mat3(), b.Rotation.Mat4().Mat3()
	centerA, centerB := r.at.body.precision.Vec3(a.Raw.Data, r.at.body.position), r.at.body.precision.Vec3(b.Raw.Data, r.at.body.position)
	normal := turnB.Mul3x1(single.Vec3(entry, at.normal)).Mul(-1)
	for i := range count {
		point := entry[at.points+i*at.pointSize:]
		onA, onB := centerA.Add(turnA.Mul3x1(single.Vec3(point, at.onA))), centerB.Add(turnB.Mul3x1(single.Vec3(point, at.onB)))
		frame.Contacts = append(frame.Contacts, world.Contact{
			A: a.ID, B: b.ID, Position: onB, Normal: normal,
			Depth: world.Some(onB.Sub(onA).Dot(normal)), Impulse: world.Some(single.Real(point, at.impulse)),
		})
	}
	return count
}
