package binding

import (
	"math"

	"github.com/physbed/physbed/snoopclient/internal/unchecked"
	"github.com/physbed/physbed/world"
)

// floatContact is where a game's contact has all of its numbers, as floats.
type floatContact struct {
	size                             int
	position, normal, depth, impulse int
}

// widenPortably sets contacts from items. It reports false if it may have lost a NaN's bits.
func widenPortably(to []contact, items []byte, ends *[contactPiece]world.Pair, at *floatContact) bool {
	sum := 0.0
	for i := range to {
		c, from := &to[i], unchecked.Of(items[i*at.size:], at.size)
		c.A, c.B, c.Depth, c.Impulse = ends[i].A, ends[i].B, world.Some(from.One(at.depth)), world.Some(from.One(at.impulse))
		sum += from.Copy(&c.Position, at.position) + from.Copy(&c.Normal, at.normal) + c.Depth.Value + c.Impulse.Value
	}
	return !math.IsNaN(sum)
}
