package prop

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"sort"
)

// Object is a copy of an engine's object, or of an array of them: Data holds a
// whole number of Type. The zero Object means that nothing was captured.
//
// Data may still hold the padding that lay in the game's memory. The tree never
// shows it, and whatever writes Data out must go through [Mask.Append].
type Object struct {
	Type    *Type
	Address uint64
	Data    []byte
}

// Captured reports whether there is anything to show.
func (o Object) Captured() bool { return o.Type != nil }

// Resolver finds what a pointer points at.
type Resolver interface {
	// Resolve returns the bytes from address on, at least size of them where it
	// can. Type is the object's real type when one starts there, and else nil.
	// The address of a base class with a vtable gives the whole object.
	Resolve(address uint64, size int) (Object, bool)
}

// Heap resolves pointers among captured objects, and never reads live memory.
type Heap []Object

// NewHeap takes over objects and sorts them by address.
func NewHeap(objects []Object) Heap {
	objects = slices.DeleteFunc(objects, func(o Object) bool { return !o.Captured() || o.Address == 0 })
	slices.SortStableFunc(objects, func(a, b Object) int {
		return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(len(a.Data), len(b.Data)))
	})
	return objects
}

// Resolve implements [Resolver]. Of several objects at one address, such as an
// array and its first item, it takes the smallest that is big enough.
func (h Heap) Resolve(address uint64, size int) (Object, bool) {
	last := sort.Search(len(h), func(i int) bool { return h[i].Address > address }) - 1
	if last >= 0 && h[last].Address == address {
		for last > 0 && h[last-1].Address == address && len(h[last-1].Data) >= max(size, 1) {
			last--
		}
		return h[last], true
	}
	// Objects that lie within another, such as short strings, come after it.
	const mostNested = 16
	for i := last; i >= max(0, last-mostNested); i-- {
		offset := address - h[i].Address
		switch {
		case offset >= uint64(len(h[i].Data)):
		case h[i].Type.HasVtable && slices.Contains(h[i].Type.VtableOffsets(), int(offset)):
			return h[i], true
		default:
			return Object{Address: address, Data: h[i].Data[offset:]}, true
		}
	}
	return Object{}, false
}

// Mask has a bit set for each bit of a type that belongs to a declared field.
type Mask []byte

// MaskOf works out a type's mask. Keep the result: it is not cached.
func MaskOf(t *Type) Mask {
	return maskOf(t, map[*Type]Mask{})
}

func maskOf(t *Type, known map[*Type]Mask) Mask {
	if mask, ok := known[t]; ok {
		return mask
	}
	mask := make(Mask, t.Size)
	known[t] = mask
	switch t.Kind {
	case Opaque:
	case Array:
		elem := maskOf(t.Elem, known)
		for at := 0; len(elem) > 0 && at < len(mask); at += len(elem) {
			copy(mask[at:], elem)
		}
	case Struct, Union:
		if t.Container != nil {
			mask.includeContainer(t, known)
		}
		for _, field := range t.AllFields() {
			if field.BitSize == 0 {
				mask.include(field.Offset, maskOf(field.Type, known))
			}
			for bit := field.BitOffset; bit < field.BitOffset+field.BitSize; bit++ {
				mask.include(field.Offset+bit/8, Mask{1 << (bit % 8)})
			}
		}
	default:
		for i := range mask {
			mask[i] = 0xff
		}
	}
	return mask
}

func (m Mask) includeContainer(t *Type, known map[*Type]Mask) {
	c := t.Container
	slots := c.slots()
	if c.Inline() {
		slots = slots[1:]
		item := maskOf(t.Elem, known)
		for at := 0; len(item) > 0 && at < c.Data.Size; at += len(item) {
			m.include(c.Data.Offset+at, item)
		}
	}
	for _, slot := range slots {
		m.include(slot.Offset, bytes.Repeat([]byte{0xff}, slot.Size))
	}
}

func (m Mask) include(offset int, part Mask) {
	for i := 0; i < len(part) && offset+i < len(m); i++ {
		m[offset+i] |= part[i]
	}
}

// Append adds data, one or more values of the mask's type, to dst with the
// padding zeroed. Padding can hold anything that the game once had in memory.
func (m Mask) Append(dst, data []byte) []byte {
	if len(m) == 0 {
		return append(dst, make([]byte, len(data))...)
	}
	start := len(dst)
	dst = append(dst, data...)
	for rest := dst[start:]; len(rest) > 0; {
		n := min(len(m), len(rest))
		i := 0
		for le := binary.LittleEndian; i+8 <= n; i += 8 {
			le.PutUint64(rest[i:], le.Uint64(rest[i:])&le.Uint64(m[i:]))
		}
		for ; i < n; i++ {
			rest[i] &= m[i]
		}
		rest = rest[n:]
	}
	return dst
}
