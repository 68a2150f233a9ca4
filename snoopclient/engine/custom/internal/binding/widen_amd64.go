package binding

import "github.com/physbed/physbed/world"

// widen is [widenPortably], but writes past the cache, which spares reading what it overwrites.
// It checks no bounds, and fetches the next piece of items.
//
//go:noescape
func widen(to []contact, items []byte, ends *[contactPiece]world.Pair, at *floatContact) bool
