package prop

import (
	"iter"
	"math"
	"slices"
	"unsafe"
)

// Objects is a list of them. The zero list is empty, and a copy shares with it as a slice's does.
//
// A big frame has tens of thousands, nearly all in one buffer. Those are kept
// with no pointers, so that the garbage collector passes them by.
type Objects struct {
	others  []Object
	buffer  []byte
	entries []objectEntry // of every object, once there is a buffer
	types   []*Type
	recent  int32 // in types
}

type objectEntry struct {
	address      uint64
	offset, size uint32
	kind         int32 // a position in types; or below zero, and then offset is one in others
}

// mostEntryTypes keeps the search for one short.
const mostEntryTypes = 64

// ObjectsOf takes over some objects.
func ObjectsOf(objects ...Object) Objects { return Objects{others: objects} }

// ObjectsWithin makes an empty list with room for objects, most of whose Data will be parts of a buffer.
func ObjectsWithin(buffer []byte, room int) Objects {
	return Objects{buffer: buffer[:min(len(buffer), math.MaxInt32)], entries: make([]objectEntry, 0, room)}
}

// Add adds objects.
func (l *Objects) Add(objects ...Object) {
	for _, o := range objects {
		l.AddBytes(o.Type, o.Address, o.Data)
	}
}

// AddBytes is a faster [Objects.Add] for an object that has yet to be put together.
func (l *Objects) AddBytes(t *Type, address uint64, data []byte) {
	offset := uintptr(unsafe.Pointer(unsafe.SliceData(data))) - uintptr(unsafe.Pointer(unsafe.SliceData(l.buffer)))
	if offset < uintptr(len(l.buffer)) && len(data) <= len(l.buffer)-int(offset) && (int(l.recent) < len(l.types) && l.types[l.recent] == t || l.turnTo(t)) {
		l.entries = append(l.entries, objectEntry{address, uint32(offset), uint32(len(data)), l.recent})
		return
	}
	if l.entries != nil {
		l.entries = append(l.entries, objectEntry{offset: uint32(len(l.others)), kind: -1})
	}
	l.others = append(l.others, Object{t, address, data})
}

// turnTo makes a type the recent one, if there is room for it.
func (l *Objects) turnTo(t *Type) bool {
	i := slices.Index(l.types, t)
	if i < 0 {
		if i = len(l.types); i == mostEntryTypes {
			return false
		}
		l.types = append(l.types, t)
	}
	l.recent = int32(i)
	return true
}

// Len is the number of objects.
func (l *Objects) Len() int { return max(len(l.entries), len(l.others)) }

// At returns the object at a position.
func (l *Objects) At(i int) Object {
	if l.entries == nil {
		return l.others[i]
	}
	e := &l.entries[i]
	if e.kind < 0 {
		return l.others[e.offset]
	}
	return Object{l.types[e.kind], e.address, l.buffer[e.offset:][:e.size:e.size]}
}

// All goes through the objects in order.
func (l *Objects) All() iter.Seq[Object] {
	return func(yield func(Object) bool) {
		for i := range l.Len() {
			if !yield(l.At(i)) {
				return
			}
		}
	}
}
