package fork

import (
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
	"github.com/physbed/physbed/world/rules"
)

// maxOverlaps is how many shapes one may overlap. Bullet keeps a kilobyte for
// each pair, so thousands of bodies made in one place would take all memory.
const maxOverlaps = 256

// buriedBodies finds those with a shape that overlaps too many others. Only the
// smaller of two counts the pair, so that a floor may bear any number.
func buriedBodies(frame *world.Frame) (buried map[world.ID]bool) {
	type part struct {
		body   *world.Body
		shape  *world.Shape
		bounds world.Bounds
		size   float64
	}
	var parts []part
	for i := range frame.Bodies {
		if body := &frame.Bodies[i]; !body.Disabled && body.Finite() {
			for j := range body.Shapes {
				bounds := body.Shapes[j].Bounds(body.Pose)
				parts = append(parts, part{body, &body.Shapes[j], bounds, bounds.Size().LenSqr()})
			}
		}
	}
	if len(parts) <= maxOverlaps {
		return nil
	}
	buried = map[world.ID]bool{}
	index := geom.NewTree(len(parts), func(i int) world.Bounds { return parts[i].bounds })
	for i := range parts {
		own, overlaps := &parts[i], 0
		if buried[own.body.ID] || own.bounds.Empty() {
			continue
		}
		index.Near(own.bounds, func(j int) bool {
			other := &parts[j]
			if j != i && other.size >= own.size && other.bounds.Overlaps(own.bounds) &&
				(other.body == own.body || rules.Passes(frame.Settings, own.shape, other.shape)) {
				overlaps++
			}
			return overlaps <= maxOverlaps
		})
		if overlaps > maxOverlaps {
			buried[own.body.ID] = true
		}
	}
	return buried
}
