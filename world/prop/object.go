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
	// The address of a base class with a vtable gives the whole object.
	Resolve(address uint64, size int) (Object, bool)
}

// Heap resolves pointers among captured objects, and never reads live memory.
type Heap []Object

// NewHeap takes over objects and sorts them by address.
func NewHeap(objects []Object) Heap {
	objects = slices.DeleteFunc(objects, func(o Object) bool { return !o.Captured() || o.Address == 0 })
	slices.SortStableFunc(objects, func(a, b Object) int { return cmp.Or(cmp.Compare(a.Address, b.Address), len(a.Data)-len(b.Data)) })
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
	const maxNested = 16
	for i := last; i >= max(0, last-maxNested); i-- {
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
