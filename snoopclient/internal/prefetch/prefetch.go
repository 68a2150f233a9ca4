// Package prefetch asks the processor for memory ahead of its use. A large frame
// doesn't fit in the cache, and waiting for each object would be most of a decode.
// It imports nothing of physbed.
package prefetch

import "unsafe"

// Bytes fetches size bytes. It is only a hint, so they may run past their allocation.
func Bytes(start *byte, size int) { fetch(start, size) }

// Jumps reports whether an address is too far from the last for the processor to fetch it unasked.
func Jumps(last, next uint64) bool { return next-last > 1024 }

// Spare fetches count items of a list's spare room, starting a distance past its end.
func Spare[T any](list []T, distance, count int) {
	if at := len(list) + distance; at < cap(list) {
		item := &list[:at+1][at]
		fetch((*byte)(unsafe.Pointer(item)), count*int(unsafe.Sizeof(*item)))
	}
}
