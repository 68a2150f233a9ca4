package check

import (
	"math"

	"github.com/physbed/physbed/world"
)

func init() {
	register(rule{
		Kind: Kind{"non-uniform-scale", Warning, "Scale that the shape can't take", 0.01, "the share by which scales may differ"},
		definition: func(s *scene, b body) {
			for i := range b.Shapes {
				shape := &b.Shapes[i]
				fault := scaleFault(s, shape)
				if fault == "" {
					continue
				}
				s.foundOn(b, shapeField(i, "scale")).say("The %v of %v is scaled by %v, %v, %v. %v", shape.Type, b, shape.Scale[0], shape.Scale[1], shape.Scale[2], fault).
					hint("Set the shape's own size and scale it evenly, or use a convex hull.")
			}
		},
	})
}

func scaleFault(s *scene, shape *world.Shape) string {
	x, y, z := math.Abs(shape.Scale[0]), math.Abs(shape.Scale[1]), math.Abs(shape.Scale[2])
	if s.settings.Dimensions == 2 {
		z = x
	}
	if x == 0 || y == 0 || z == 0 {
		return "A scale of zero flattens it to nothing, so things will pass through it or blow up."
	}
	switch shape.Type {
	case world.Cylinder, world.Cone:
		y = x
		fallthrough
	case world.Sphere, world.Capsule:
		if max(x, y, z) > min(x, y, z)*(1+s.limit) {
			return "Engines keep it round, so it will collide as a different shape from the one that is drawn."
		}
	default:
	}
	return ""
}
