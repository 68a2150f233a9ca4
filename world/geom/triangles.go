package geom

import (
	"github.com/physbed/physbed/world"
)

// Triangle is three corners in world space.
type Triangle [3]world.Vec3

// Normal has length 1, or is zero when the triangle has no area.
func (t Triangle) Normal() world.Vec3 { return unit(t[1].Sub(t[0]).Cross(t[2].Sub(t[0]))) }

// Nearest is the point of the triangle that is nearest to p.
func (t Triangle) Nearest(p world.Vec3) world.Vec3 {
	var s simplex
	return p.Add(s.triangle(t[0].Sub(p), t[1].Sub(p), t[2].Sub(p)))
}

// IsSurface reports whether a shape is triangles with no inside.
func IsSurface(shape *world.Shape) bool {
	return shape.Type == world.TriangleMesh || shape.Type == world.Heightfield
}

// placedMesh is a mesh in world space.
type placedMesh struct {
	affine
	mesh *world.Mesh
	tree *Tree // in the mesh's own space
}

func placeMesh(shape *world.Shape, body world.Pose) placedMesh {
	return placedMesh{frameOf(shape, body), shape.Mesh, TreeOf(shape.Mesh)}
}

func (s *placedMesh) triangle(i int) Triangle {
	t, v := s.mesh.Triangles[i], s.mesh.Vertices
	return Triangle{s.apply(v[t[0]]), s.apply(v[t[1]]), s.apply(v[t[2]])}
}

// TrianglesNear visits the triangles of a mesh or heightfield that come within a
// radius of a point, until visit returns false.
func TrianglesNear(shape *world.Shape, body world.Pose, point world.Vec3, radius float64, visit func(Triangle) bool) {
	s := placeMesh(shape, body)
	back := affine{basis: s.basis.Inv()}
	box := back.enclose(world.BoundsAround(point.Sub(s.origin), world.Vec3{radius, radius, radius}))
	s.tree.Near(box, func(i int) bool {
		if !triangleBounds(s.mesh, i).Overlaps(box) {
			return true
		}
		t := s.triangle(i)
		return !(t.Nearest(point).Sub(point).LenSqr() <= radius*radius) || visit(t)
	})
}

// least finds the least cost of any triangle, or returns limit when none is below
// it. No triangle may cost less than the floor of a box in world space that holds it.
func (s *placedMesh) least(limit float64, floor func(world.Bounds) float64, cost func(Triangle) float64) float64 {
	nodes := s.tree.nodes
	var descend func(at int32, lowest float64)
	descend = func(at int32, lowest float64) {
		switch node := &nodes[at]; {
		case !(lowest < limit):
		case node.second == 0:
			for _, i := range s.tree.items[node.first:node.end] {
				if floor(s.enclose(triangleBounds(s.mesh, int(i)))) < limit {
					limit = min(limit, cost(s.triangle(int(i))))
				}
			}
		default: // The more promising goes first, so that the other is cut short.
			near, far := at+1, node.second
			nearFloor, farFloor := floor(s.enclose(nodes[near].bounds)), floor(s.enclose(nodes[far].bounds))
			if farFloor < nearFloor {
				near, far, nearFloor, farFloor = far, near, farFloor, nearFloor
			}
			descend(near, nearFloor)
			descend(far, farFloor)
		}
	}
	if len(nodes) > 0 {
		descend(0, floor(s.enclose(nodes[0].bounds)))
	}
	return limit
}
