package wire

import (
	"slices"

	"github.com/physbed/physbed/world"
)

// The sections of a frame.
const (
	Details = iota
	Bodies
	Contacts
	Pairs
	Objects
	Data
	sectionCount
)

// Flat is a frame as bytes, with its definitions, meshes and types as numbers.
// A stream patches its sections, and a recording predicts them.
type Flat struct {
	Flags    Flags
	Sections [sectionCount][]byte
}

// Flags say how wide a frame's reals are, and what it knows.
type Flags uint32

// The flags of a frame.
const (
	WidePosition Flags = 1 << iota
	WideRotation
	WideLinear
	WideAngular
	WideBounds
	WideContacts
	contactsKnown
	pairsKnown

	wideFlags = contactsKnown - 1
)

// Width is the size in bytes of the reals that a flag governs.
func (f Flags) Width(wide Flags) int {
	if f&wide != 0 {
		return 8
	}
	return 4
}

// Sizes of rows, and where the reals start in those of bodies and contacts.
const (
	PairSize   = 16
	ObjectSize = 24
	RealsStart = 16
)

// BodyReals lists the runs of reals in a body's row.
var BodyReals = [...]struct {
	Wide  Flags
	Count int
}{{WidePosition, 3}, {WideRotation, 4}, {WideLinear, 3}, {WideAngular, 3}, {WideBounds, 6}}

// BodySize is the size of a body's row.
func (f Flags) BodySize() int {
	size := RealsStart + 4
	for _, run := range BodyReals {
		size += run.Count * f.Width(run.Wide)
	}
	return (size + 7) &^ 7
}

// ContactSize is the size of a contact's row.
func (f Flags) ContactSize() int { return RealsStart + 8*f.Width(WideContacts) + 8 }

// Resize returns a buffer of that size, reusing data. Its content is arbitrary.
func Resize(data []byte, size int) []byte { return slices.Grow(data[:0], size)[:size] }

func bit(set bool, value uint32) uint32 {
	if set {
		return value
	}
	return 0
}

func known[T any](o world.Opt[T]) T {
	var zero T
	return o.Or(zero)
}

func optional[T any](value T, flags, flag uint32) world.Opt[T] {
	if flags&flag == 0 {
		return world.Opt[T]{}
	}
	return world.Some(value)
}

func bodyLanes(b *world.Body) (v [19]float64) {
	bounds := known(b.EngineBounds)
	*(*[7]float64)(v[:]) = poseLanes(b.Pose)
	*(*world.Vec3)(v[7:]), *(*world.Vec3)(v[10:]) = b.LinearVelocity, b.AngularVelocity
	*(*world.Vec3)(v[13:]), *(*world.Vec3)(v[16:]) = bounds.Min, bounds.Max
	return v
}

func contactLanes(c *world.Contact) [8]float64 {
	p, n := c.Position, c.Normal
	return [8]float64{p[0], p[1], p[2], n[0], n[1], n[2], known(c.Depth), known(c.Impulse)}
}

// widen adds the flags for reals that float32 would not hold.
func (f Flags) widen(frame *world.Frame) Flags {
	for i := range frame.Bodies {
		all := bodyLanes(&frame.Bodies[i])
		rest := all[:]
		for _, run := range &BodyReals {
			if f&run.Wide == 0 && !narrow(rest[:run.Count]) {
				f |= run.Wide
			}
			rest = rest[run.Count:]
		}
	}
	for i := 0; i < len(frame.Contacts) && f&WideContacts == 0; i++ {
		if all := contactLanes(&frame.Contacts[i]); !narrow(all[:]) {
			f |= WideContacts
		}
	}
	return f
}

func (f Flags) putBody(row []byte, b *world.Body, definition uint32) {
	le.PutUint64(row, uint64(b.ID))
	le.PutUint32(row[8:], definition)
	le.PutUint32(row[12:], uint32(known(b.Island)))
	all := bodyLanes(b)
	row, rest := row[RealsStart:], all[:]
	for _, run := range &BodyReals {
		row, rest = putReals(row, f.Width(run.Wide), rest[:run.Count]), rest[run.Count:]
	}
	le.PutUint32(row, bit(b.Asleep, 1)|bit(b.Island.Known, 2)|bit(b.EngineBounds.Known, 4))
	clear(row[4:])
}

func (f Flags) getBody(row []byte, b *world.Body) (definition uint32) {
	var v [19]float64
	tail, rest := row[RealsStart:], v[:]
	for _, run := range &BodyReals {
		tail, rest = getReals(tail, f.Width(run.Wide), rest[:run.Count]), rest[run.Count:]
	}
	flags := le.Uint32(tail)
	b.ID, b.Pose = world.ID(le.Uint64(row)), poseFrom([7]float64(v[:]))
	b.LinearVelocity, b.AngularVelocity = world.Vec3(v[7:]), world.Vec3(v[10:])
	b.Asleep = flags&1 != 0
	b.Island = optional(int32(le.Uint32(row[12:])), flags, 2)
	b.EngineBounds = optional(world.Bounds{Min: world.Vec3(v[13:]), Max: world.Vec3(v[16:])}, flags, 4)
	return le.Uint32(row[8:])
}

func putPair(row []byte, a, b world.ID) {
	le.PutUint64(row, uint64(a))
	le.PutUint64(row[8:], uint64(b))
}

func getPair(row []byte) (a, b world.ID) {
	return world.ID(le.Uint64(row)), world.ID(le.Uint64(row[8:]))
}

func (f Flags) putContact(row []byte, c *world.Contact) {
	putPair(row, c.A, c.B)
	all := contactLanes(c)
	tail := putReals(row[RealsStart:], f.Width(WideContacts), all[:])
	le.PutUint64(tail, uint64(bit(c.Depth.Known, 1)|bit(c.Impulse.Known, 2)))
}

func (f Flags) getContact(row []byte, c *world.Contact) {
	var v [8]float64
	flags := le.Uint32(getReals(row[RealsStart:], f.Width(WideContacts), v[:]))
	c.A, c.B = getPair(row)
	c.Position, c.Normal = world.Vec3(v[:]), world.Vec3(v[3:])
	c.Depth, c.Impulse = optional(v[6], flags, 1), optional(v[7], flags, 2)
}

// Role says whose raw fields an object holds.
type Role uint32

// The roles of a raw object.
const (
	RoleOwned Role = iota
	RoleWorld
	RoleBody
	RoleJoint
	RoleCloth
)

// Object is a row of the objects section.
type Object struct {
	Address  uint64
	Type     uint32
	Size     uint32
	Role     Role
	Position uint32
}

// ObjectAt reads the object that row starts with.
func ObjectAt(row []byte) Object {
	return Object{le.Uint64(row), le.Uint32(row[8:]), le.Uint32(row[12:]), Role(le.Uint32(row[16:])), le.Uint32(row[20:])}
}

func (o Object) append(dst []byte) []byte {
	dst = le.AppendUint32(le.AppendUint32(le.AppendUint64(dst, o.Address), o.Type), o.Size)
	return le.AppendUint32(le.AppendUint32(dst, uint32(o.Role)), o.Position)
}
