package viewport

import (
	"math"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
)

// ray's tests return how far along it a hit is, or infinity for a miss.
type ray struct{ origin, direction world.Vec3 }

var miss = math.Inf(1)

func (r ray) at(distance float64) world.Vec3 { return r.origin.Add(r.direction.Mul(distance)) }

// into expresses the ray in a pose's own space.
func (r ray) into(pose world.Pose) ray {
	back := pose.Rotation.Normalize().Conjugate()
	return ray{back.Rotate(r.origin.Sub(pose.Position)), back.Rotate(r.direction)}
}

// hitShape tests the triangles that are drawn, so a click agrees with the
// picture: from inside a solid there is nothing to hit. A shape that is thinner
// or smaller than slack is hit from that far off.
func (r ray) hitShape(shape *world.Shape, slack float64) float64 {
	switch shape.Type {
	case world.Plane:
		return r.hitPlane(shape.Normal, shape.Offset)
	case world.TriangleMesh, world.Heightfield:
		return r.hitMesh(shape.Mesh, shape.Scale, nil)
	default:
	}
	box := shape.LocalBounds()
	if box.Size().Len() < 2*slack {
		return r.hitSegment(box.Center(), box.Center(), slack)
	}
	if !r.entersBox(box.Grow(slack), miss) {
		return miss
	}
	const segments = 32
	surface := geom.Tessellate(shape, segments)
	if len(surface.Triangles) == 0 && shape.Type == world.Hull {
		if ends := geom.HullOf(shape.Mesh).Vertices; len(ends) == 2 {
			return r.hitSegment(world.Scaled(ends[0], shape.Scale), world.Scaled(ends[1], shape.Scale), slack)
		}
	}
	nearest := miss
	for _, t := range surface.Triangles {
		nearest = min(nearest, r.hitTriangle(surface.Vertices[t[0]], surface.Vertices[t[1]], surface.Vertices[t[2]], false))
	}
	return nearest
}

// meets reports whether the ray enters a shape within a distance.
func (r ray) meets(shape *world.Shape, within float64) bool {
	if IsSheet(shape) {
		return r.hitShape(shape, 0) < within
	}
	return r.entersBox(shape.LocalBounds(), within) && r.hitShape(shape, 0) < within
}

func (r ray) hitPlane(normal world.Vec3, offset float64) float64 {
	if closing := normal.Dot(r.direction); closing < 0 {
		if distance := (offset - normal.Dot(r.origin)) / closing; distance > 0 {
			return distance
		}
	}
	return miss
}

// hitMesh passes through the triangles that skip, which may be nil, accepts.
func (r ray) hitMesh(mesh *world.Mesh, scale world.Vec3, skip func(distance float64, normal world.Vec3) bool) float64 {
	nearest := miss
	geom.TreeOf(mesh).Visit(func(box *world.Bounds) bool {
		return r.entersBox(world.Bounds{Min: world.Scaled(box.Min, scale), Max: world.Scaled(box.Max, scale)}, nearest)
	}, func(triangle int) bool {
		corner := func(i int) world.Vec3 { return world.Scaled(mesh.Vertices[mesh.Triangles[triangle][i]], scale) }
		a, b, c := corner(0), corner(1), corner(2)
		if distance := r.hitTriangle(a, b, c, true); distance < nearest && (skip == nil || !skip(distance, b.Sub(a).Cross(c.Sub(a)))) {
			nearest = distance
		}
		return true
	})
	return nearest
}

// entersBox takes the box's two corners in either order.
func (r ray) entersBox(box world.Bounds, within float64) bool {
	enter, leave := 0.0, within
	for axis := range 3 {
		near, far := (box.Min[axis]-r.origin[axis])/r.direction[axis], (box.Max[axis]-r.origin[axis])/r.direction[axis]
		if math.IsNaN(near + far) { // along a face, or between two
			continue
		}
		enter, leave = max(enter, min(near, far)), min(leave, max(near, far))
	}
	return enter <= leave*(1+1e-12) && !math.IsInf(enter, 1)
}

func (r ray) hitTriangle(a, b, c world.Vec3, twoSided bool) float64 {
	ab, ac, fromA := b.Sub(a), c.Sub(a), r.origin.Sub(a)
	p, q := r.direction.Cross(ac), fromA.Cross(ab)
	facing := ab.Dot(p)
	u, v, distance := fromA.Dot(p)/facing, r.direction.Dot(q)/facing, ac.Dot(q)/facing
	const overlap = 1e-9 // so that no ray slips between two triangles
	if (twoSided || facing > 0) && u >= -overlap && v >= -overlap && u+v <= 1+overlap && distance > 0 {
		return distance
	}
	return miss
}

func (r ray) hitSegment(a, b world.Vec3, slack float64) float64 {
	if distance, gap := r.nearSegment(a, b); distance > 0 && gap <= slack {
		return distance
	}
	return miss
}

// nearSegment finds where the ray passes closest to a segment, and how close.
func (r ray) nearSegment(a, b world.Vec3) (distance, gap float64) {
	across := func(v world.Vec3) world.Vec3 { return v.Sub(r.direction.Mul(v.Dot(r.direction))) }
	start, span := across(a.Sub(r.origin)), across(b.Sub(a))
	share := 0.0
	if length := span.Dot(span); length > 0 {
		share = min(max(-start.Dot(span)/length, 0), 1)
	}
	return a.Add(b.Sub(a).Mul(share)).Sub(r.origin).Dot(r.direction), start.Add(span.Mul(share)).Len()
}
