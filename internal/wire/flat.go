package wire

import (
	"math"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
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
	// Raws stand for the data section in what a [Flattener] makes, one for each row
	// of the objects. They are most of a frame's bytes, so they are copied only once.
	Raws []Raw
}

// Raw is an object's bytes, still in its frame.
type Raw struct {
	data []byte
	of   *rawType
}

// Append adds the bytes to dst, with all that may not leave the game zeroed.
func (r Raw) Append(dst []byte) []byte { return r.of.mask.Append(dst, r.data) }

// Release lets go of the frame that f was made from, and so of its Raws.
func (f *Flat) Release() { clear(f.Raws) }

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

func bit(set bool, value uint32) uint32 { return lo.Ternary(set, value, 0) }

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

// putReals stores values as floats of that width, and reports whether it holds them exactly.
func putReals(dst []byte, width int, values []float64) (exact bool) {
	if width == 8 {
		for i, v := range values {
			le.PutUint64(dst[8*i:], math.Float64bits(v))
		}
		return true
	}
	exact = true
	for i, v := range values {
		bits := math.Float32bits(float32(v))
		if float64(float32(v)) != v {
			var fits bool
			bits, fits = prop.Narrow(v)
			exact = exact && fits
		}
		le.PutUint32(dst[4*i:], bits)
	}
	return exact
}

// getReals undoes putReals, and returns what follows the values.
func getReals(src []byte, width int, values []float64) []byte {
	for i := range values {
		if width == 8 {
			values[i] = math.Float64frombits(le.Uint64(src[8*i:]))
		} else {
			values[i] = prop.Widen(le.Uint32(src[4*i:]))
		}
	}
	return src[width*len(values):]
}

// rowWriter writes a row's reals in order.
type rowWriter struct {
	rest    []byte
	flags   Flags
	lacking Flags // the flags that they would have needed
}

func (w *rowWriter) put(wide Flags, values []float64) {
	width := w.flags.Width(wide)
	if !putReals(w.rest, width, values) {
		w.lacking |= wide
	}
	w.rest = w.rest[width*len(values):]
}

// putBody returns the flags that f lacks to hold the body exactly.
func (f Flags) putBody(row []byte, b *world.Body, definition uint32) (lacking Flags) {
	le.PutUint64(row, uint64(b.ID))
	le.PutUint32(row[8:], definition)
	le.PutUint32(row[12:], uint32(known(b.Island)))
	w, q, bounds := rowWriter{rest: row[RealsStart:], flags: f}, &b.Rotation, &b.EngineBounds.Value
	if !b.EngineBounds.Known {
		bounds = &world.Bounds{}
	}
	w.put(WidePosition, b.Position[:])
	w.put(WideRotation, []float64{q.V[0], q.V[1], q.V[2], q.W})
	w.put(WideLinear, b.LinearVelocity[:])
	w.put(WideAngular, b.AngularVelocity[:])
	w.put(WideBounds, bounds.Min[:])
	w.put(WideBounds, bounds.Max[:])
	le.PutUint32(w.rest, bit(b.Asleep, 1)|bit(b.Island.Known, 2)|bit(b.EngineBounds.Known, 4))
	clear(w.rest[4:])
	return w.lacking
}

func (f Flags) getBody(row []byte, b *world.Body) (definition uint32) {
	var q [4]float64
	rest := getReals(row[RealsStart:], f.Width(WidePosition), b.Position[:])
	rest = getReals(rest, f.Width(WideRotation), q[:])
	rest = getReals(rest, f.Width(WideLinear), b.LinearVelocity[:])
	rest = getReals(rest, f.Width(WideAngular), b.AngularVelocity[:])
	rest = getReals(rest, f.Width(WideBounds), b.EngineBounds.Value.Min[:])
	flags := le.Uint32(getReals(rest, f.Width(WideBounds), b.EngineBounds.Value.Max[:]))
	b.ID, b.Asleep = world.ID(le.Uint64(row)), flags&1 != 0
	b.Rotation.V[0], b.Rotation.V[1], b.Rotation.V[2], b.Rotation.W = q[0], q[1], q[2], q[3]
	b.Island = optional(int32(le.Uint32(row[12:])), flags, 2)
	if b.EngineBounds.Known = flags&4 != 0; !b.EngineBounds.Known {
		b.EngineBounds.Value = world.Bounds{}
	}
	return le.Uint32(row[8:])
}

func putPair(row []byte, a, b world.ID) {
	le.PutUint64(row, uint64(a))
	le.PutUint64(row[8:], uint64(b))
}

func getPair(row []byte) (a, b world.ID) {
	return world.ID(le.Uint64(row)), world.ID(le.Uint64(row[8:]))
}

// putContact reports whether f is wide enough for the contact.
func (f Flags) putContact(row []byte, c *world.Contact) bool {
	putPair(row, c.A, c.B)
	p, n, width := &c.Position, &c.Normal, f.Width(WideContacts)
	le.PutUint64(row[RealsStart+8*width:], uint64(bit(c.Depth.Known, 1)|bit(c.Impulse.Known, 2)))
	return putReals(row[RealsStart:], width, []float64{p[0], p[1], p[2], n[0], n[1], n[2], known(c.Depth), known(c.Impulse)})
}

func (f Flags) getContact(row []byte, c *world.Contact) {
	var v [2]float64
	width := f.Width(WideContacts)
	rest := getReals(getReals(row[RealsStart:], width, c.Position[:]), width, c.Normal[:])
	flags := le.Uint32(getReals(rest, width, v[:]))
	c.A, c.B = getPair(row)
	c.Depth, c.Impulse = optional(v[0], flags, 1), optional(v[1], flags, 2)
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
