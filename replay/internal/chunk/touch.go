package chunk

import "math"

// side is what an old contact says about the surface of one of its bodies,
// carried along to where that body is now. Like all arithmetic that predicts,
// this is part of the file format.
type side struct {
	before, now *pose
	normal      vec // the old normal, in the body's space
	point       vec // the old point on its surface, in the body's space
	// The surface lies radius from core, along the normal: a sphere's centre, a
	// point on a capsule's axis, or with no radius, the point itself.
	core   vec
	radius float64
}

// set finds the core where the normal's line passes through the body's centre or one of its axes.
func (s *side) set(point, normal vec) {
	p, n := s.before.inward(point.sub(s.before.position)), s.before.inward(normal)
	miss, tolerance := p.cross(n), float64(1e-7*p.dot(p))
	core, radius := p, 0.0
	var axis vec
	switch {
	case miss.dot(miss) < tolerance:
		core, radius = vec{}, p.dot(n)
	case float64(miss.y*miss.y) < tolerance:
		axis.y = 1
	case float64(miss.z*miss.z) < tolerance:
		axis.z = 1
	case float64(miss.x*miss.x) < tolerance:
		axis.x = 1
	}
	if axis != (vec{}) {
		if across := n.without(axis); across.dot(across) > 1e-3 {
			radius = p.dot(across) / across.dot(across)
			core = p.sub(n.times(radius))
		}
	}
	s.normal, s.point, s.core, s.radius = n, p, s.now.position.add(s.now.outward(core)), radius
}

func (s *side) carried() vec { return s.now.position.add(s.now.outward(s.point)) }

// edge is the body's axis that lies flattest against the contact, or with second, the next.
func (s *side) edge(second bool) vec {
	lean := [3]float64{math.Abs(s.normal.x), math.Abs(s.normal.y), math.Abs(s.normal.z)}
	steepest := 2
	if lean[0] >= lean[1] && lean[0] >= lean[2] {
		steepest = 0
	} else if lean[1] >= lean[2] {
		steepest = 1
	}
	i, j := (steepest+1)%3, (steepest+2)%3
	if (lean[i] <= lean[j]) == second {
		i = j
	}
	return s.now.axes[i]
}

// touch predicts a contact from its old self and the way that its bodies moved.
// Each of its parts has several guesses, and the writer says which was best.
type touch struct {
	a, b          side
	point, normal vec // as they were
}

// How many guesses there are for each part.
const (
	normalGuesses = 7
	depthGuesses  = 2
	pointGuesses  = 8
)

func (t *touch) guessNormal(guess int) vec {
	apart := t.a.core.sub(t.b.core)
	switch guess {
	case 0:
		return t.normal
	case 1: // a face of A
		return t.a.now.outward(t.a.normal)
	case 2:
		return t.b.now.outward(t.b.normal)
	case 3: // two corners or spheres
	case 4: // an edge of A against one
		apart = apart.without(t.a.edge(false))
	case 5:
		apart = apart.without(t.b.edge(false))
	default: // two edges
		apart = t.a.edge(false).cross(t.b.edge(false))
	}
	if apart.dot(t.normal) < 0 {
		apart = apart.times(-1)
	}
	return apart.unit()
}

func (t *touch) guessDepth(guess int, normal vec) float64 {
	if guess == 0 {
		return t.b.core.sub(t.a.core).dot(normal) + t.b.radius - t.a.radius
	}
	return t.b.carried().sub(t.a.carried()).dot(normal) // an engine's cached point
}

func (t *touch) guessPoint(guess int, normal vec, depth float64) vec {
	switch guess {
	case 0:
		return t.point
	case 1:
		return t.b.carried()
	case 2:
		return t.b.core.add(normal.times(t.b.radius))
	case 3:
		return t.a.core.add(normal.times(t.a.radius + depth))
	}
	// Where an edge of each crosses the other, seen along the normal.
	along, wall := t.b.edge(guess&1 != 0), t.a.edge(guess&2 != 0).cross(normal)
	slide := t.a.core.sub(t.b.core).dot(wall) / along.dot(wall)
	return t.b.core.add(along.times(slide)).add(normal.times(t.b.radius))
}
