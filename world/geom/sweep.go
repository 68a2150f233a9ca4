package geom

import (
	"math"

	"github.com/physbed/physbed/world"
)

// Impact is where something that moves first touches a shape.
type Impact struct {
	Fraction float64    // of the travel; zero when it touches from the start
	Normal   world.Vec3 // out of the target; may be zero when Fraction is
}

var pointShape = world.NewShape(world.Sphere)

// Ray casts a ray at a shape whose body has that pose. Meshes are hit from both sides.
func Ray(from, to world.Vec3, target *world.Shape, body world.Pose) (Impact, bool) {
	return Sweep(&pointShape, world.At(from), to.Sub(from), target, body)
}

// Sweep moves a shape by travel, without turning it, until it touches the target.
// A mesh moves as its hull, and a plane hits nothing.
func Sweep(moving *world.Shape, start world.Pose, travel world.Vec3, target *world.Shape, body world.Pose) (Impact, bool) {
	c := convexOf(moving, start)
	switch {
	case moving.Type == world.Plane:
		return Impact{}, false
	case target.Type == world.Plane:
		normal, offset := PlaneOf(target, body)
		distance, closing := normal.Dot(c.support(normal.Mul(-1)))-offset, -travel.Dot(normal)
		if distance <= 0 {
			return Impact{0, normal}, true
		}
		return Impact{distance / closing, normal}, distance <= closing
	case IsSurface(target):
		return sweepSurface(c, travel, placeMesh(target, body))
	}
	still := convexOf(target, body)
	return advance(c, travel, &still)
}

// advance steps up to the plane that parts the two shapes, again and again. It
// never overshoots, since the target lies wholly behind that plane.
func advance(moving convex, travel world.Vec3, target *convex) (Impact, bool) {
	start, touching := moving.origin, 1e-7*travel.Len()
	var impact Impact
	for range 48 {
		distance, normal := separation(&moving, target)
		if distance <= touching {
			if impact.Normal == (world.Vec3{}) || moving.skin+target.skin > touching && normal != (world.Vec3{}) {
				impact.Normal = normal
			}
			return impact, true
		}
		closing := -travel.Dot(normal)
		impact = Impact{impact.Fraction + distance/closing, normal}
		if !(closing > 0 && impact.Fraction <= 1) {
			break
		}
		moving.origin = start.Add(travel.Mul(impact.Fraction))
	}
	return Impact{}, false
}

func sweepSurface(moving convex, travel world.Vec3, s placedMesh) (Impact, bool) {
	box, first := moving.bounds().Grow(1e-7*travel.Len()), Impact{Fraction: math.Inf(1)}
	s.least(first.Fraction, func(node world.Bounds) float64 { return entry(box, travel, node) }, func(corners Triangle) float64 {
		t := triangleOf(corners)
		if impact, hit := advance(moving, travel, &t); hit && impact.Fraction < first.Fraction {
			first = impact
		}
		return first.Fraction
	})
	return first, first.Fraction <= 1
}

// Cast runs a cast's ray or shape against one shape, whatever their filters say.
func Cast(cast *world.Cast, target *world.Shape, body world.Pose) (Impact, bool) {
	return Sweep(castShape(cast), world.At(cast.From), cast.To.Sub(cast.From), target, body)
}

// CastBounds encloses a cast at its start.
func CastBounds(cast *world.Cast) world.Bounds { return castShape(cast).Bounds(world.At(cast.From)) }

func castShape(cast *world.Cast) *world.Shape {
	if cast.Shape != nil {
		return cast.Shape
	}
	return &pointShape
}
