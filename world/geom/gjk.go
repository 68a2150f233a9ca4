package geom

import (
	"math"

	"github.com/physbed/physbed/world"
)

// separation is the distance between two convex shapes, and the direction from b
// to a. It is zero or less when they overlap, and the direction may then be zero.
// It is the algorithm of Gilbert, Johnson and Keerthi.
func separation(a, b *convex) (distance float64, normal world.Vec3) {
	start := b.origin.Sub(a.origin)
	nearest := a.core(start).Sub(b.core(start.Mul(-1)))
	s := simplex{points: [4]world.Vec3{nearest}, count: 1}
	tiny := 1e-20 * nearest.LenSqr()
	for range 64 {
		squared := nearest.LenSqr()
		if squared <= tiny {
			return -a.skin - b.skin, world.Vec3{}
		}
		next := a.core(nearest.Mul(-1)).Sub(b.core(nearest))
		if !(squared-nearest.Dot(next) > 1e-9*squared) {
			break
		}
		tiny = max(tiny, 1e-20*next.LenSqr())
		closer := s.add(next)
		if !(closer.LenSqr() < squared) {
			break
		}
		nearest = closer
	}
	return nearest.Len() - a.skin - b.skin, unit(nearest)
}

type simplex struct {
	points [4]world.Vec3
	count  int
}

// add takes a new corner, and returns the point nearest the origin. Only the
// corners that this point lies between are kept.
func (s *simplex) add(p world.Vec3) world.Vec3 {
	switch s.count {
	case 1:
		return s.segment(p, s.points[0])
	case 2:
		return s.triangle(p, s.points[0], s.points[1])
	default:
		return s.tetrahedron(p, s.points[0], s.points[1], s.points[2])
	}
}

func (s *simplex) segment(a, b world.Vec3) world.Vec3 {
	ab := b.Sub(a)
	switch along, length := -a.Dot(ab), ab.LenSqr(); {
	case along <= 0:
		s.points[0], s.count = a, 1
		return a
	case along >= length:
		s.points[0], s.count = b, 1
		return b
	default:
		s.points[0], s.points[1], s.count = a, b, 2
		return a.Add(ab.Mul(along / length))
	}
}

func (s *simplex) triangle(a, b, c world.Vec3) world.Vec3 {
	corners := [3]world.Vec3{a, b, c}
	normal := b.Sub(a).Cross(c.Sub(a))
	best, nearest := math.Inf(1), world.Vec3{}
	for i, from := range corners {
		to := corners[(i+1)%3]
		if from.Cross(to).Dot(normal) > 0 {
			continue // the origin is on the inner side of this edge
		}
		var edge simplex
		if p := edge.segment(from, to); p.LenSqr() < best {
			*s, best, nearest = edge, p.LenSqr(), p
		}
	}
	if best < math.Inf(1) {
		return nearest
	}
	*s = simplex{[4]world.Vec3{a, b, c}, 3}
	return normal.Mul(a.Dot(normal) / normal.LenSqr())
}

// tetrahedron leaves out the face opposite a, the newest corner, which was the nearest before.
func (s *simplex) tetrahedron(a, b, c, d world.Vec3) world.Vec3 {
	base := [3]world.Vec3{b, c, d}
	best, nearest := math.Inf(1), world.Vec3{}
	for i, p := range base {
		q, opposite := base[(i+1)%3], base[(i+2)%3]
		normal := p.Sub(a).Cross(q.Sub(a))
		if normal.Dot(a)*normal.Dot(opposite.Sub(a)) < 0 {
			continue // the origin is on the inner side of this face
		}
		var face simplex
		if point := face.triangle(a, p, q); point.LenSqr() < best {
			*s, best, nearest = face, point.LenSqr(), point
		}
	}
	return nearest
}
