// Package unzeroed saves clearing megabytes that are about to be overwritten.
// Of physbed it imports only world.
package unzeroed

import (
	"strings"
	"unsafe"

	"github.com/physbed/physbed/world"
)

// Bytes returns new memory that holds anything.
func Bytes(size int) []byte {
	var buffer strings.Builder
	buffer.Grow(size + 1)
	buffer.WriteByte(0)
	data := unsafe.Slice(unsafe.StringData(buffer.String()), size)
	wantHugePages(data)
	return data
}

// Contacts returns an empty list with room for that many. Set every field of each that is added.
func Contacts(room int) []world.Contact {
	const size = int(unsafe.Sizeof(world.Contact{}))
	if room < 1024 { // only a large allocation is sure to be aligned
		return make([]world.Contact, 0, room)
	}
	return unsafe.Slice((*world.Contact)(unsafe.Pointer(unsafe.SliceData(Bytes(room*size)))), room)[:0]
}
