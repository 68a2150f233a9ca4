package jolt

import "github.com/physbed/physbed/world"

// placePoints is [placePointsPortably] with SSE2. Its stores pass the cache by, which spares fetching
// megabytes only to overwrite them; the locked instruction that hands them to another core flushes them.
// Like Jolt, it turns vectors in single precision. It checks no bounds: entry must hold all of the points.
//
//go:noescape
func placePoints(to []world.Contact, entry []byte, at *manifoldOffsets, a, b *placement, ids *world.Pair)
