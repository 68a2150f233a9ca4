package jolt

import (
	"unsafe"

	"github.com/physbed/physbed/world"
)

func placePoints(to []world.Contact, manifolds []manifold, at *manifoldOffsets) {
	// A point's vectors are loaded with the four bytes that follow them.
	fits := max(at.onA, at.onB)+16 <= at.points+at.pointSize
	if start := unsafe.SliceData(to); !fits || uintptr(unsafe.Pointer(start))%16 != 0 || !placePointsSSE(start, manifolds, at) {
		placePointsPortably(to, manifolds, at)
	}
}

// placePointsSSE reports false if an impulse is a NaN, whose bits it may have lost. Its stores pass the cache
// by, which spares fetching megabytes only to overwrite them; the locked instruction that hands them to
// another core flushes them. Like Jolt, it turns vectors in single precision.
//
//go:noescape
func placePointsSSE(to *world.Contact, manifolds []manifold, at *manifoldOffsets) bool
