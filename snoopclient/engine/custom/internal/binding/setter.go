package binding

import (
	"encoding/binary"
	"math"
	"reflect"
	"unsafe"

	"go.starlark.net/starlark"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// setter stores one argument in a T.
type setter[T any] struct {
	shortcut
	set func(*T)
}

// shortcut does what a setter's function does with no call, where the argument
// is a plain field of an object that has been read. The zero shortcut is none.
type shortcut struct {
	copy       copyKind
	base       *anchor
	start, end int     // of the field, in the game's object
	to         uintptr // of the field, in ours
	tagBits    uint64
	ids        *idTable
}

type copyKind uint8

const (
	copyFloat copyKind = iota // to an Opt[float64]
	copyDouble
	copyFloats3 // to a Vec3
	copyDoubles3
	copyFloatQuat
	copyDoubleQuat
	copyBodyID // from a pointer
)

type setters[T any] []setter[T]

func (s setters[T]) apply(to *T) {
	for i := range s {
		c := &s[i].shortcut
		if c.base == nil || c.base.tick < c.base.r.tick || c.end > len(c.base.data) {
			s[i].set(to)
			continue
		}
		from, field := c.base.data[c.start:c.end], unsafe.Add(unsafe.Pointer(to), c.to)
		switch c.copy {
		case copyFloat:
			o := (*opt)(field)
			o.Value, o.Known = float(from), true
		case copyDouble:
			o := (*opt)(field)
			o.Value, o.Known = double(from), true
		case copyFloats3:
			v, from := (*vec)(field), from[:12]
			v[0], v[1], v[2] = float(from), float(from[4:]), float(from[8:])
		case copyDoubles3:
			v, from := (*vec)(field), from[:24]
			v[0], v[1], v[2] = double(from), double(from[8:]), double(from[16:])
		case copyFloatQuat:
			q, from := (*world.Quat)(field), from[:16]
			q.V[0], q.V[1], q.V[2], q.W = float(from), float(from[4:]), float(from[8:]), float(from[12:])
		case copyDoubleQuat:
			q, from := (*world.Quat)(field), from[:32]
			q.V[0], q.V[1], q.V[2], q.W = double(from), double(from[8:]), double(from[16:]), double(from[24:])
		case copyBodyID:
			if id, ok := c.ids.find(binary.LittleEndian.Uint64(from) &^ c.tagBits); ok {
				*(*world.ID)(field) = id
			} else {
				s[i].set(to)
			}
		}
	}
}

func float(data []byte) float64  { return prop.Widen(binary.LittleEndian.Uint32(data)) }
func double(data []byte) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(data)) }

// offsetOf says where an accessor's field lies in a T. It fails for one that does more than find the field.
func offsetOf[T, F any](field func(*T) *F) (uintptr, bool) {
	probe := new(T)
	offset := uintptr(unsafe.Pointer(field(probe))) - uintptr(unsafe.Pointer(probe))
	return offset, offset < unsafe.Sizeof(*probe) && reflect.ValueOf(probe).Elem().IsZero()
}

// floatsShortcut copies floats or doubles that lie in order, back to back.
func floatsShortcut[T, F any](b *binder, v starlark.Value, field func(*T) *F, count int, floats, doubles copyKind) shortcut {
	p, isPlace := b.placeOf(v)
	found := lanesOf(p.field.Type)
	to, ok := offsetOf(field)
	if !isPlace || !ok || p.field.Offset < 0 || len(found.offsets) < count || !isFloat(found.scalar) {
		return shortcut{}
	}
	size := found.scalar.Size
	for i, offset := range found.offsets[:count] {
		if offset != i*size {
			return shortcut{}
		}
	}
	s := shortcut{copy: floats, base: p.base, start: p.field.Offset, end: p.field.Offset + count*size, to: to}
	if size == 8 {
		s.copy = doubles
	}
	return s
}

// bodyShortcut looks up a pointer that leads straight to a body.
func bodyShortcut[T any](b *binder, v starlark.Value, field func(*T) *world.ID) shortcut {
	given, ok := v.(*value)
	if !ok || given.place == nil || !given.place.isIndirect() {
		return shortcut{}
	}
	p := given.place
	slot, tagBits, isPointer := p.pointer()
	to, ok := offsetOf(field)
	if !ok || !isPointer || slot.Size != 8 || slot.Offset < 0 || p.field.Type.Elem.Kind != prop.Struct || p.field.Type.Elem.Container != nil {
		return shortcut{}
	}
	return shortcut{copyBodyID, p.base, slot.Offset, slot.Offset + slot.Size, to, tagBits, &b.program.bodyIDs}
}
