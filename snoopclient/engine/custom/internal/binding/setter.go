package binding

import (
	"encoding/binary"
	"math"
	"math/bits"
	"reflect"
	"unsafe"

	"go.starlark.net/starlark"

	"github.com/physbed/physbed/snoopclient/internal/unchecked"
	"github.com/physbed/physbed/snoopclient/memory"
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
	flagBits   byte
	ids        *idTable
	pointsAt   *prop.Type
}

type copyKind uint8

const (
	copyFloat copyKind = iota // to an Opt[float64]
	copyDouble
	copyFloats3 // to a Vec3
	copyDoubles3
	copyFloatQuat
	copyDoubleQuat
	copyFlag   // from some bits of a byte
	copyBodyID // from a pointer
)

type setters[T any] []setter[T]

func (s setters[T]) apply(to *T) {
	for i := range s {
		c := &s[i].shortcut
		if c.base == nil || !c.base.loaded(c.end) && !c.base.load(c.end) || !c.copyAll(c.base.data[:c.end], c.end, unsafe.Pointer(to), 0) {
			s[i].set(to)
		}
	}
}

// applyAll sets a T from each of a loop's items, a field at a time where it can.
func (s setters[T]) applyAll(to []T, item *anchor, items memory.Range) {
	for i := range s {
		if s[i:i+1].copyAll(to, item, items.Data) {
			continue
		}
		for row := range to {
			at := row * item.size
			item.move(items.Address+uint64(at), items.Data[at:at+item.size])
			s[i : i+1].apply(&to[row])
		}
	}
}

// copyAll is applyAll by shortcuts alone, which change nothing but the Ts. It reports whether they were enough.
func (s setters[T]) copyAll(to []T, item *anchor, items []byte) bool {
	for i := range s {
		c := &s[i].shortcut
		if c.base != item || c.end > item.size || !c.copyAll(items, item.size, unsafe.Pointer(&to[0]), unsafe.Sizeof(to[0])) {
			return false
		}
	}
	return true
}

// copyAll copies the field of each of some whole items to structs that lie a stride apart. It reports false
// if some need the setter's function after all, as a NaN does to keep its bits.
func (c *shortcut) copyAll(items []byte, size int, to unsafe.Pointer, stride uintptr) bool {
	at, offset, sum := c.start, c.to, 0.0
	from := unchecked.Of(items, size)
	switch c.copy {
	case copyFloat:
		for ; at < len(items); at, offset = at+size, offset+stride {
			o, value := (*opt)(unsafe.Add(to, offset)), from.One(at)
			o.Value, o.Known, sum = value, true, sum+value
		}
	case copyFlag:
		for ; at < len(items); at, offset = at+size, offset+stride {
			*(*bool)(unsafe.Add(to, offset)) = items[at]&c.flagBits != 0
		}
	case copyDouble:
		for ; at < len(items); at, offset = at+size, offset+stride {
			o := (*opt)(unsafe.Add(to, offset))
			o.Value, o.Known = double(items[at:at+8]), true
		}
	case copyFloats3:
		for ; at < len(items); at, offset = at+size, offset+stride {
			sum += from.Copy((*vec)(unsafe.Add(to, offset)), at)
		}
	case copyDoubles3:
		for ; at < len(items); at, offset = at+size, offset+stride {
			v, from := (*vec)(unsafe.Add(to, offset)), (*[24]byte)(items[at:at+24])
			v[0], v[1], v[2] = double(from[:]), double(from[8:]), double(from[16:])
		}
	case copyFloatQuat:
		for ; at < len(items); at, offset = at+size, offset+stride {
			sum += from.CopyQuat((*world.Quat)(unsafe.Add(to, offset)), at)
		}
	case copyDoubleQuat:
		for ; at < len(items); at, offset = at+size, offset+stride {
			q, from := (*world.Quat)(unsafe.Add(to, offset)), (*[32]byte)(items[at:at+32])
			q.V[0], q.V[1], q.V[2], q.W = double(from[:]), double(from[8:]), double(from[16:]), double(from[24:])
		}
	case copyBodyID:
		last, id := uint64(0), world.NoBody // contacts come in runs between the same bodies
		for ; at < len(items); at, offset = at+size, offset+stride {
			if pointer := binary.LittleEndian.Uint64(items[at:at+8]) &^ c.tagBits; pointer != last {
				var found bool
				if id, found = c.ids.find(pointer); !found && pointer != 0 {
					return false // it may point at a base class
				}
				last = pointer
			}
			*(*world.ID)(unsafe.Add(to, offset)) = id
		}
	}
	return !math.IsNaN(sum)
}

func double(data []byte) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(data)) }

// offsetOf says where an accessor's field lies in a T. It fails for one that does more than find the field.
func offsetOf[T, F any](field func(*T) *F) (uintptr, bool) {
	probe := new(T)
	offset := uintptr(unsafe.Pointer(field(probe))) - uintptr(unsafe.Pointer(probe))
	return offset, offset < unsafe.Sizeof(*probe) && reflect.ValueOf(probe).Elem().IsZero()
}

// floatsShortcut copies floats or doubles that lie in order, back to back.
func floatsShortcut[T, F any](b *binder, v starlark.Value, field func(*T) *F, count int, ofFloats, ofDoubles copyKind) shortcut {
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
	s := shortcut{copy: ofFloats, base: p.base, start: p.field.Offset, end: p.field.Offset + count*size, to: to}
	if size == 8 {
		s.copy = ofDoubles
	}
	return s
}

// flagShortcut tests a bool, or a bit field that lies within one byte.
func flagShortcut[T any](v starlark.Value, field func(*T) *bool) shortcut {
	given := plainInteger(v)
	to, ok := offsetOf(field)
	if !ok || given == nil || given.offset < 0 {
		return shortcut{}
	}
	skipped := bits.TrailingZeros64(given.bits()) / 8
	flagBits, start := given.bits()>>(8*skipped), given.offset+skipped
	if flagBits > math.MaxUint8 {
		return shortcut{}
	}
	return shortcut{copy: copyFlag, base: given.base, start: start, end: start + 1, to: to, flagBits: byte(flagBits)}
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
	return shortcut{copy: copyBodyID, base: p.base, start: slot.Offset, end: slot.Offset + slot.Size, to: to, tagBits: tagBits, ids: &b.program.bodyIDs, pointsAt: p.field.Type.Elem}
}
