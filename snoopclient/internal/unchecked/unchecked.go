// Package unchecked reads an engine's fields in the hottest loops, where a call or a
// check for each would cost more than the reading. It imports only world.
package unchecked

import (
	"unsafe"

	"github.com/physbed/physbed/world"
)

// Start is the first byte of an object. Whoever makes one has checked that all which is read of it lies within it.
type Start struct{ at unsafe.Pointer }

// Of panics unless data holds size bytes.
func Of(data []byte, size int) Start {
	_ = data[size-1]
	return Start{unsafe.Pointer(unsafe.SliceData(data))}
}

// Byte reads one.
func (s Start) Byte(at int) byte { return *(*byte)(unsafe.Add(s.at, at)) }

// Uint32 reads one.
func (s Start) Uint32(at int) uint32 { return *(*uint32)(unsafe.Add(s.at, at)) }

// Uint64 reads one.
func (s Start) Uint64(at int) uint64 { return *(*uint64)(unsafe.Add(s.at, at)) }

// One does not keep a NaN's bits.
func (s Start) One(at int) float64 { return float64(*(*float32)(unsafe.Add(s.at, at))) }

// Four points at the floats themselves.
func (s Start) Four(at int) *[4]float32 { return (*[4]float32)(unsafe.Add(s.at, at)) }

// Copy returns the sum of what it copied, which is NaN if a NaN's bits may have been lost.
func (s Start) Copy(to *world.Vec3, at int) float64 {
	v := (*[3]float32)(unsafe.Add(s.at, at))
	x, y, z := float64(v[0]), float64(v[1]), float64(v[2])
	to[0], to[1], to[2] = x, y, z
	return x + y + z
}

// CopyQuat is like [Start.Copy], for x, y, z and w.
func (s Start) CopyQuat(to *world.Quat, at int) float64 {
	v := s.Four(at)
	x, y, z, w := float64(v[0]), float64(v[1]), float64(v[2]), float64(v[3])
	to.V[0], to.V[1], to.V[2], to.W = x, y, z, w
	return x + y + (z + w)
}
