package check

import (
	"math"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
)

func init() {
	register(rule{
		Kind:  Kind{"ghost-normal", Warning, "Bump on a flat mesh", 20, "the angle between a contact's normal and the surface's, in degrees"},
		needs: []need{needContacts},
		touch: func(s *scene, t touch) {
			t.sides(func(own, other body, sign float64) {
				if own.dynamic && own.solid && !own.Asleep && len(other.Shapes) == 1 && other.solid && geom.IsSurface(&other.Shapes[0]) {
					ghostNormal(s, t, own, other, sign)
				}
			})
		},
	})
}

func ghostNormal(s *scene, t touch, own, ground body, sign float64) {
	for i := range t.contacts {
		c := &t.contacts[i]
		// A contact that pushes nothing does no harm.
		if c.Normal == (world.Vec3{}) || c.Impulse.Known && c.Impulse.Value == 0 || !c.Impulse.Known && c.Depth.Value < 0 {
			continue
		}
		radius := math.Abs(c.Depth.Value) + positive(ground.Shapes[0].Margin.Value) + 0.02*s.meter
		angle, ghost := offFlat(s, ground, c.Position, c.Normal.Normalize().Mul(sign), radius)
		if !ghost {
			continue
		}
		s.foundBetween(own, ground, "").say("%v touches a flat part of %v, but is pushed %v degrees off the surface's normal, by an edge between two triangles. It will hop or snag on nothing.",
			own, ground, angle*180/math.Pi).
			hint("Switch on the engine's fix for internal edges (in Bullet, btGenerateInternalEdgeInfo), weld the mesh's vertices, or use fewer, larger triangles.")
		return
	}
}

// offFlat reports whether a normal leans over the limit where the mesh is flat and goes on beyond the point.
func offFlat(s *scene, ground body, point, normal world.Vec3, radius float64) (angle float64, ghost bool) {
	const coplanar = 0.999
	shape, upright := &ground.Shapes[0], math.Cos(s.limit*math.Pi/180)
	var face, foot world.Vec3
	geom.TrianglesNear(shape, ground.Pose, point, radius, func(t geom.Triangle) bool {
		own := t.Normal()
		if own == (world.Vec3{}) {
			return true
		}
		if face == (world.Vec3{}) {
			face, foot = own, point.Sub(own.Mul(point.Sub(t[0]).Dot(own)))
		}
		ghost = math.Abs(own.Dot(normal)) < upright && math.Abs(own.Dot(face)) > coplanar
		return ghost
	})
	if !ghost {
		return 0, false
	}
	// At the mesh's rim the normal leans out over nothing, and is right to.
	outwards, goesOn := normal.Sub(face.Mul(normal.Dot(face))).Normalize(), false
	geom.TrianglesNear(shape, ground.Pose, foot.Add(outwards.Mul(radius)), radius/10, func(geom.Triangle) bool {
		goesOn = true
		return false
	})
	return math.Acos(math.Abs(normal.Dot(face))), goesOn
}
