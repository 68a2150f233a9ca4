package jolt

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"

	"github.com/physbed/physbed/snoopclient/engine"
	"github.com/physbed/physbed/snoopclient/internal/floats"
	"github.com/physbed/physbed/snoopclient/internal/prefetch"
	"github.com/physbed/physbed/snoopclient/internal/touching"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
)

// contactReader reads the hash map in which Jolt keeps the last step's manifolds. It has none
// between sleeping bodies. It shares nothing with the reading of bodies, so it can run beside it.
type contactReader struct {
	_              touching.Apart
	at             *offsets
	bodies         []byte // pointers, by slot
	store, buckets []byte
	marks          []marks
	list           touching.List
	_              touching.Apart
}

// locate finds this frame's map, and reports whether it can be read.
func (c *contactReader) locate(from *memory.Snapshot, manager engine.Object, bodies []byte) bool {
	cache := manager.Member("mCache[" + strconv.Itoa(manager.Int("mCacheWriteIdx")&1^1) + "]")
	used := min(int(uint32(atomicInt(cache.Member("mAllocator.mWriteOffset")))), cache.Int("mAllocator.mObjectStoreSizeBytes"))
	count := cache.Int("mCachedManifolds.mNumBuckets")
	c.bodies, c.store, c.buckets = bodies, nil, nil
	if used <= 0 || count <= 0 {
		return true
	}
	if used <= maxArrayBytes && count <= maxArrayBytes/4 {
		c.store, c.buckets = from.Borrow(cache.Pointer("mAllocator.mObjectStore"), used), from.Borrow(cache.Pointer("mCachedManifolds.mBuckets"), 4*count)
	}
	return c.store != nil && c.buckets != nil
}

func atomicInt(atomic engine.Object) int32 {
	if len(atomic.Data) < 4 {
		return 0
	}
	return engine.Int32(atomic.Data, 0)
}

// read goes by the store, and not by the buckets, since that is nearly in the order of the bodies and so
// spares the processor's cache. It goes backwards, since a chain nearly always leads to an older entry.
func (c *contactReader) read(from *memory.Snapshot) {
	const mostPasses = 64 // each follows at least one more link of every chain
	c.list.Begin()
	c.markHeads()
	budget := len(c.store) / c.at.manifold.pointSize // no more points fit, unless entries overlap
	var a, b placement
	for pass, found := 0, true; found && pass < mostPasses; pass++ {
		found = false
		for i := len(c.marks) - 1; i >= 0; i-- {
			if ahead := markedBytes * (i - 12); ahead >= 0 && pass == 0 {
				prefetch.Bytes(&c.store[ahead], markedBytes)
			}
			for m := &c.marks[i]; m.entries != m.read && c.list.Points() <= budget; found = true {
				word := bits.Len64(m.entries&^m.read) - 1
				m.read |= 1 << word
				if entry := c.store[markedBytes*i+4*word:]; len(entry) >= c.at.manifold.points {
					c.mark(uint32(engine.Int32(entry, c.at.manifold.next)))
					c.addManifold(from, entry, &a, &b)
				}
			}
		}
	}
}

// marks has a bit for each word of a part of the store.
type marks struct{ entries, read uint64 }

const markedBytes = 64 * 4

func (c *contactReader) markHeads() {
	count := len(c.store)/markedBytes + 1
	c.marks = slices.Grow(c.marks[:0], count)[:count]
	clear(c.marks)
	// Empty buckets are left out first, with no branch, since no processor can guess which they are.
	var heads [256]uint32
	for buckets := range slices.Chunk(c.buckets, 4*len(heads)) {
		var count uint
		for ; len(buckets) >= 4; buckets = buckets[4:] {
			head := binary.LittleEndian.Uint32(buckets)
			heads[uint8(count)] = head
			count += uint(^head >> 31)
		}
		for _, head := range heads[:count] {
			c.mark(head)
		}
	}
}

// mark passes over the offset that ends a chain, which has all bits set.
func (c *contactReader) mark(offset uint32) {
	if offset%4 == 0 && int(offset) < len(c.store) {
		c.marks[offset/markedBytes].entries |= 1 << (offset / 4 % 64)
	}
}

// place reports false for a body that is gone.
func (c *contactReader) place(from *memory.Snapshot, p *placement, id int32) bool {
	at, slot := &c.at.body, int(id)&slotMask
	if 8*slot >= len(c.bodies) || engine.Pointer(c.bodies, 8*slot)&freedSlot != 0 {
		return false
	}
	data := from.Keep(engine.Pointer(c.bodies, 8*slot), at.Size)
	if data == nil {
		return false
	}
	if ahead := 8 * (slot - bodiesAhead); ahead >= 0 { // manifolds come nearly in the order of the bodies
		from.WillKeep(engine.Pointer(c.bodies, ahead), at.rotation+16)
	}
	body := floats.Of(data, at.Size)
	p.rotation = *body.Four(at.rotation)
	if at.precision == single {
		body.Copy(&p.center, at.position)
	} else {
		at.precision.ReadVec3(&p.center, data, at.position)
	}
	p.id, p.known = id, true
	return true
}

func (p *placement) is(id int32) bool { return p.known && p.id == id }

func (c *contactReader) addManifold(from *memory.Snapshot, entry []byte, onA, onB *placement) {
	at := &c.at.manifold
	a, b, count := engine.Int32(entry, at.bodyA), engine.Int32(entry, at.bodyB), int(binary.LittleEndian.Uint16(entry[at.count:]))
	if at.points+count*at.pointSize > len(entry) || !onA.is(a) && !c.place(from, onA, a) || !onB.is(b) && !c.place(from, onB, b) {
		return
	}
	contacts, ids := c.list.AddUnset(uint64(uint32(a)), uint64(uint32(b)), count)
	placePoints(contacts, entry, at, onA, onB, ids)
}

// solidBody returns the id of the body with one of Jolt's ids, unless it is gone or a sensor.
func (r *reader) solidBody(key uint64) world.ID {
	if index := int(key & slotMask); index < len(r.slots) && uint64(r.slots[index].key) == key {
		return r.slots[index].solid
	}
	return world.NoBody
}
