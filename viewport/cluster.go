package viewport

import (
	"math"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// clusterOf returns the biggest cluster of awake bodies in a level whose dynamic
// bodies are so few and far between that a view of them all would show only specks.
func clusterOf(frame *world.Frame) (cluster []world.Ref) {
	const minBodies, maxBodies, sparseness, clusterRadius = 6, 500, 15, 10
	var boxes []world.Bounds
	var awake []*world.Body
	for i := range frame.Bodies {
		body := &frame.Bodies[i]
		if body.Motion != world.Dynamic {
			continue
		}
		if box := bodyExtent(body); box.Finite() && box.Min.Len() < maxCoordinate {
			if boxes = append(boxes, box); len(boxes) > maxBodies {
				return nil
			}
			if !body.Asleep {
				awake = append(awake, body)
			}
		}
	}
	size := meanSize(boxes)
	if boxes = withoutOutliers(boxes); len(boxes) < minBodies || union(boxes).Size().Len() < sparseness*size*math.Sqrt(float64(len(boxes))) {
		return nil
	}
	for _, center := range awake {
		near := lo.FilterMap(awake, func(body *world.Body, _ int) (world.Ref, bool) {
			return world.BodyRef(body.ID), body.Position.Sub(center.Position).Len() < clusterRadius*size
		})
		if len(near) > max(len(cluster), 1) {
			cluster = near
		}
	}
	return cluster
}

// clearViewOf frames some bodies from the side where least is in the way, as in a tunnel.
func (v *View) clearViewOf(refs []world.Ref) Camera {
	const sides, lowPitch = 8, 0.1
	best, most := v.Camera, -1
	for try := 0; try < 2*sides && most < len(refs); try++ {
		turned := *v
		turned.Overlays |= OpaqueScenery
		if turned.Camera.Yaw += 2 * math.Pi * float64(try%sides) / sides; try >= sides {
			turned.Camera.Pitch = lowPitch
		}
		turned.Camera = turned.Framing(refs)
		if v.Camera.Flat {
			return turned.Camera
		}
		if seen := turned.countSeen(refs); seen > most {
			best, most = turned.Camera, seen
		}
	}
	return best
}

// countSeen counts the bodies that no scenery hides.
func (v *View) countSeen(refs []world.Ref) (seen int) {
	lens := v.Camera.Lens(v.Size)
	for _, ref := range refs {
		x, y, _, _ := lens.Project(v.extent(ref).Center())
		hit, _ := v.Pick(x, y)
		if first := v.Frame.Body(hit.Ref.ID); first == nil || first.Motion != world.Static {
			seen++
		}
	}
	return seen
}
