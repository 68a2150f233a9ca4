package jolt

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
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
	frame.Contacts = make([]world.Contact, 0, r.contacts+r.contacts/32)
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
	budget := used / r.at.manifold.pointSize // no more points fit, unless entries overlap
	for i, marks := range r.markEntries(store, buckets) {
		for ; marks != 0 && len(frame.Contacts) <= budget; marks &= marks - 1 {
			r.addManifold(frame, store[4*(64*i+bits.TrailingZeros64(marks)):])
		}
	}
	r.contacts = len(frame.Contacts)
}

// markEntries sets a bit for each word of the store at which an entry starts. The store is nearly
// in the order of the bodies, so going by it, and not by the buckets, spares the processor's cache.
func (r *reader) markEntries(store, buckets []byte) []uint64 {
	at, marks := &r.at.manifold, make([]uint64, len(store)/256+1)
	for ; len(buckets) > 0; buckets = buckets[4:] {
		for offset := int(engine.Int32(buckets, 0)); offset >= 0 && offset%4 == 0 && offset+at.points <= len(store); {
			word, bit := &marks[offset/256], uint64(1)<<(offset/4%64)
			if *word&bit != 0 {
				break
			}
			*word |= bit
			offset = int(engine.Int32(store, offset+at.next))
		}
	}
	return marks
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

// placement is a body's rotation as a matrix, and its centre of mass, from which Jolt measures contacts.
type placement struct {
	rows   [3][3]float64
	center world.Vec3
}

func (r *reader) place(p *placement, body *world.Body) {
	x, y, z, w := body.Rotation.V[0], body.Rotation.V[1], body.Rotation.V[2], body.Rotation.W
	p.rows[0][0], p.rows[0][1], p.rows[0][2] = 1-2*(y*y+z*z), 2*(x*y-z*w), 2*(x*z+y*w)
	p.rows[1][0], p.rows[1][1], p.rows[1][2] = 2*(x*y+z*w), 1-2*(x*x+z*z), 2*(y*z-x*w)
	p.rows[2][0], p.rows[2][1], p.rows[2][2] = 2*(x*z-y*w), 2*(y*z+x*w), 1-2*(x*x+y*y)
	r.at.body.precision.ReadVec3(&p.center, body.Raw.Data, r.at.body.position)
}

// turn works in scalars, which Go keeps in registers as it doesn't arrays.
func (p *placement) turn(data []byte) (x, y, z float64) {
	_ = data[11]
	a := float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
	b := float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4:])))
	c := float64(math.Float32frombits(binary.LittleEndian.Uint32(data[8:])))
	m := &p.rows
	return m[0][0]*a + m[0][1]*b + m[0][2]*c, m[1][0]*a + m[1][1]*b + m[1][2]*c, m[2][0]*a + m[2][1]*b + m[2][2]*c
}

func (r *reader) addManifold(frame *world.Frame, entry []byte) {
	at := &r.at.manifold
	a, b := r.solidBody(frame, engine.Int32(entry, at.bodyA)), r.solidBody(frame, engine.Int32(entry, at.bodyB))
	count, first := int(binary.LittleEndian.Uint16(entry[at.count:])), len(frame.Contacts)
	if a == nil || b == nil || at.points+count*at.pointSize > len(entry) {
		return
	}
	var onA, onB placement
	r.place(&onA, a)
	r.place(&onB, b)
	nx, ny, nz := onB.turn(entry[at.normal:])
	frame.Contacts = slices.Grow(frame.Contacts, count)[:first+count]
	for i := range count {
		point, c := entry[at.points+i*at.pointSize:], &frame.Contacts[first+i]
		ax, ay, az := onA.turn(point[at.onA:])
		bx, by, bz := onB.turn(point[at.onB:])
		bx, by, bz = bx+onB.center[0], by+onB.center[1], bz+onB.center[2]
		c.A, c.B = a.ID, b.ID
		c.Position[0], c.Position[1], c.Position[2], c.Normal[0], c.Normal[1], c.Normal[2] = bx, by, bz, -nx, -ny, -nz
		c.Depth = world.Some((ax+onA.center[0]-bx)*nx + (ay+onA.center[1]-by)*ny + (az+onA.center[2]-bz)*nz)
		c.Impulse = world.Some(single.Real(point, at.impulse))
	}
}
