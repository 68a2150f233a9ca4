package jolt

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/physbed/physbed/snoopclient/engine"
	"github.com/physbed/physbed/snoopclient/internal/prefetch"
	"github.com/physbed/physbed/snoopclient/internal/touching"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// contactReader reads the hash map in which Jolt keeps the last step's manifolds. It has none
// between sleeping bodies. It shares nothing with the reading of bodies, so it can run beside it.
type contactReader struct {
	_              touching.Apart
	at             *offsets
	bodies         []byte // pointers, by slot
	store, buckets []byte
	marks          []uint64
	links          []int32 // offsets in the store; a negative one ends a chain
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

func (c *contactReader) read(from *memory.Snapshot) {
	c.list.Begin()
	c.markEntries()
	budget := len(c.store) / c.at.manifold.pointSize // no more points fit, unless entries overlap
	var a, b placement
	for i, marks := range c.marks {
		if ahead := 256 * (i + 4); ahead < len(c.store) {
			prefetch.Bytes(&c.store[ahead], 256)
		}
		for ; marks != 0 && c.list.Points() <= budget; marks &= marks - 1 {
			c.addManifold(from, c.store[4*(64*i+bits.TrailingZeros64(marks)):], &a, &b)
		}
	}
}

// markEntries sets a bit for each word of the store at which an entry starts. The store is nearly
// in the order of the bodies, so going by it, and not by the buckets, spares the processor's cache.
func (c *contactReader) markEntries() {
	at, store, words := &c.at.manifold, c.store, len(c.store)/256+1
	marks := slices.Grow(c.marks[:0], words)[:words]
	clear(marks)
	// All chains are followed a link at a time, with no branch on a link, so that the processor fetches many at once.
	links := slices.Grow(c.links[:0], len(c.buckets)/4)[:len(c.buckets)/4]
	for i := range links {
		links[i] = engine.Int32(c.buckets, 4*i)
	}
	for links = withoutEnds(links); len(links) > 0; links = withoutEnds(links) {
		for i, link := range links {
			links[i] = -1
			if offset := int(link); offset%4 == 0 && offset+at.points <= len(store) {
				if word, bit := &marks[offset/256], uint64(1)<<(offset/4%64); *word&bit == 0 {
					*word |= bit
					links[i] = engine.Int32(store, offset+at.next)
				}
			}
		}
	}
	c.marks, c.links = marks, links
}

func withoutEnds(links []int32) []int32 {
	count := 0
	for _, link := range links {
		links[count] = link
		count += int(uint32(^link) >> 31)
	}
	return links[:count]
}

// placement is a body's rotation as a matrix, and its centre of mass, from which Jolt measures contacts.
// A run of manifolds often shares one, such as the ground's.
type placement struct {
	id     int32
	known  bool
	rows   [3][3]float64
	center world.Vec3
}

// place reports false for a body that is gone.
func (c *contactReader) place(from *memory.Snapshot, p *placement, id int32) bool {
	if p.known && p.id == id {
		return true
	}
	at, slot := &c.at.body, int(id)&slotMask
	if 8*slot >= len(c.bodies) || engine.Pointer(c.bodies, 8*slot)&freedSlot != 0 {
		return false
	}
	data := from.Keep(engine.Pointer(c.bodies, 8*slot), at.Size)
	if data == nil {
		return false
	}
	if ahead := 8 * (slot + bodiesAhead); ahead < len(c.bodies) { // manifolds come nearly in the order of the bodies
		from.WillKeep(engine.Pointer(c.bodies, ahead), at.rotation+16)
	}
	x, y, z := floats(data, at.rotation)
	w := single.Real(data, at.rotation+12)
	p.rows[0][0], p.rows[0][1], p.rows[0][2] = 1-2*(y*y+z*z), 2*(x*y-z*w), 2*(x*z+y*w)
	p.rows[1][0], p.rows[1][1], p.rows[1][2] = 2*(x*y+z*w), 1-2*(x*x+z*z), 2*(y*z-x*w)
	p.rows[2][0], p.rows[2][1], p.rows[2][2] = 2*(x*z-y*w), 2*(y*z+x*w), 1-2*(x*x+y*y)
	at.precision.ReadVec3(&p.center, data, at.position)
	p.id, p.known = id, true
	return true
}

// floats and turn work in scalars, which Go keeps in registers as it doesn't arrays.
func floats(data []byte, at int) (x, y, z float64) {
	le, v := binary.LittleEndian, (*[12]byte)(data[at:at+12])
	return float64(math.Float32frombits(le.Uint32(v[:]))), float64(math.Float32frombits(le.Uint32(v[4:]))), float64(math.Float32frombits(le.Uint32(v[8:])))
}

func (p *placement) turn(a, b, c float64) (x, y, z float64) {
	m := &p.rows
	return m[0][0]*a + m[0][1]*b + m[0][2]*c, m[1][0]*a + m[1][1]*b + m[1][2]*c, m[2][0]*a + m[2][1]*b + m[2][2]*c
}

func (c *contactReader) addManifold(from *memory.Snapshot, entry []byte, onA, onB *placement) {
	at := &c.at.manifold
	a, b, count := engine.Int32(entry, at.bodyA), engine.Int32(entry, at.bodyB), int(binary.LittleEndian.Uint16(entry[at.count:]))
	if at.points+count*at.pointSize > len(entry) || !c.place(from, onA, a) || !c.place(from, onB, b) {
		return
	}
	nx, ny, nz := onB.turn(floats(entry, at.normal))
	// Of a point on A only its height along the normal matters, which A's own space gives with less work.
	m := &onA.rows
	ux, uy, uz := m[0][0]*nx+m[1][0]*ny+m[2][0]*nz, m[0][1]*nx+m[1][1]*ny+m[2][1]*nz, m[0][2]*nx+m[1][2]*ny+m[2][2]*nz
	apart := (onA.center[0]-onB.center[0])*nx + (onA.center[1]-onB.center[1])*ny + (onA.center[2]-onB.center[2])*nz
	contacts, points := c.list.Add(uint64(uint32(a)), uint64(uint32(b)), count), entry[at.points:]
	m = &onB.rows
	for i := range contacts {
		point, to := points[i*at.pointSize:], &contacts[i]
		ax, ay, az := floats(point, at.onA)
		x, y, z := floats(point, at.onB)
		// This is turn, which is too long for Go to inline.
		bx, by, bz := m[0][0]*x+m[0][1]*y+m[0][2]*z, m[1][0]*x+m[1][1]*y+m[1][2]*z, m[2][0]*x+m[2][1]*y+m[2][2]*z
		to.Position[0], to.Position[1], to.Position[2] = bx+onB.center[0], by+onB.center[1], bz+onB.center[2]
		to.Normal[0], to.Normal[1], to.Normal[2] = -nx, -ny, -nz
		to.Depth = world.Some(apart + (ax*ux - bx*nx) + ((ay*uy - by*ny) + (az*uz - bz*nz)))
		to.Impulse = world.Some(prop.Widen(binary.LittleEndian.Uint32(point[at.impulse : at.impulse+4])))
	}
}

// solidBody returns the id of the body with one of Jolt's ids, unless it is gone or a sensor.
func (r *reader) solidBody(key uint64) world.ID {
	if index := int(key & slotMask); index < len(r.slots) && uint64(r.slots[index].key) == key {
		return r.slots[index].solid
	}
	return world.NoBody
}
