package geom

import (
	"math"

	"github.com/physbed/physbed/world"
)

// Distance is the gap between two shapes whose bodies have those poses, or limit
// when they are further apart than that. It is zero when they touch or overlap.
func Distance(a *world.Shape, poseA world.Pose, b *world.Shape, poseB world.Pose, limit float64) float64 {
	if a.Type == world.Plane || IsSurface(a) && b.Type != world.Plane && (!IsSurface(b) || len(a.Mesh.Triangles) > len(b.Mesh.Triangles)) {
		a, poseA, b, poseB = b, poseB, a, poseA
	}
	var distance float64
	switch {
	case a.Type == world.Plane:
		normalA, offsetA := PlaneOf(a, poseA)
		if normalB, offsetB := PlaneOf(b, poseB); normalA.Dot(normalB) < -1+1e-12 {
			distance = -offsetA - offsetB
		}
	case b.Type == world.Plane:
		normal, offset := PlaneOf(b, poseB)
		distance = normal.Dot(Support(a, poseA, normal.Mul(-1))) - offset
	case IsSurface(a):
		distance = betweenSurfaces(placeMesh(a, poseA), placeMesh(b, poseB), b.Bounds(poseB), limit)
	case IsSurface(b):
		distance = toSurface(convexOf(a, poseA), placeMesh(b, poseB), limit)
	default:
		convexA, convexB := convexOf(a, poseA), convexOf(b, poseB)
		distance, _ = separation(&convexA, &convexB)
	}
	if !(distance < limit) {
		return limit
	}
	return max(distance, 0)
}

func toSurface(c convex, s placedMesh, limit float64) float64 {
	box := c.bounds()
	return s.least(limit, box.Gap, func(corners Triangle) float64 {
		t := triangleOf(corners)
		distance, _ := separation(&c, &t)
		return distance
	})
}

func betweenSurfaces(a, b placedMesh, boundsB world.Bounds, limit float64) float64 {
	return a.least(limit, boundsB.Gap, func(corners Triangle) float64 {
		limit = toSurface(triangleOf(corners), b, limit)
		return limit
	})
}

// BodyDistance is the least [Distance] between the shapes of two bodies, among the
// pairs that counts accepts. With a nil counts, all do.
func BodyDistance(a, b *world.Body, limit float64, counts func(a, b *world.Shape) bool) float64 {
	single := len(a.Shapes) == 1 && len(b.Shapes) == 1
	for i := range a.Shapes {
		var box world.Bounds
		if !single {
			box = a.Shapes[i].Bounds(a.Pose)
		}
		for j := range b.Shapes {
			shapeA, shapeB := &a.Shapes[i], &b.Shapes[j]
			if counts != nil && !counts(shapeA, shapeB) || !single && box.Gap(shapeB.Bounds(b.Pose)) >= limit {
				continue
			}
			if limit = Distance(shapeA, a.Pose, shapeB, b.Pose, limit); limit == 0 {
				return 0
			}
		}
	}
	return limit
}

// Thickness is a hull's least width, scaled and without its margin, measured
// across its faces and along its own axes.
func Thickness(shape *world.Shape) float64 {
	c := convexOf(shape, world.At(world.Vec3{}))
	width := func(normal world.Vec3) float64 { return c.core(normal).Sub(c.core(normal.Mul(-1))).Dot(normal) }
	size := world.Scaled(shape.Mesh.Bounds().Size(), shape.Scale)
	least := min(math.Abs(size[0]), math.Abs(size[1]), math.Abs(size[2]))
	const maxFaces = 64 // a hull with more is round enough for a sample of them
	hull := placedMesh{affine: c.affine, mesh: hullMesh(shape.Mesh)}
	for i := 0; i < len(hull.mesh.Triangles); i += 1 + len(hull.mesh.Triangles)/maxFaces {
		if normal := hull.triangle(i).Normal(); normal != (world.Vec3{}) {
			least = min(least, width(normal))
		}
	}
	return least
}
