package prop

import (
	"cmp"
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

// Resolve implements [Resolver].
func (h Heap) Resolve(address uint64, _ int) (Object, bool) {
	i := sort.Search(len(h), func(i int) bool { return h[i].Address > address }) - 1
	if i < 0 {
		return Object{}, false
	}
	switch offset := address - h[i].Address; {
	case offset == 0:
		return h[i], true
	case offset < uint64(len(h[i].Data)):
		return Object{Address: address, Data: h[i].Data[offset:]}, true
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
		for i, bits := range m[:n] {
			rest[i] &= bits
		}
		rest = rest[n:]
	}
	return dst
}
