package geom

import (
	"math"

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
	going := true
	s.tree.Visit(func(node world.Bounds) bool { return going && node.Overlaps(box) }, func(i int) {
		if going && s.ownBounds(i).Overlaps(box) {
			t := s.triangle(i)
			going = !(t.Nearest(point).Sub(point).LenSqr() <= radius*radius) || visit(t)
		}
	})
}

func (s *placedMesh) ownBounds(i int) world.Bounds {
	t, v := s.mesh.Triangles[i], s.mesh.Vertices
	return world.Bounds{Min: v[t[0]], Max: v[t[0]]}.Add(v[t[1]]).Add(v[t[2]])
}

// least finds the least cost of any triangle, or returns limit when none is below
// it. No triangle may cost less than the floor of a box in world space that holds it.
func (s *placedMesh) least(limit float64, floor func(world.Bounds) float64, cost func(Triangle) float64) float64 {
	var descend func(level, first int)
	descend = func(level, first int) {
		nodes := s.tree.levels[level]
		nodes = nodes[first:min(first+treeFanOut, len(nodes))]
		var floors [treeFanOut]float64
		for i, node := range nodes {
			floors[i] = floor(s.enclose(node))
		}
		for range nodes { // the most promising first, so that the rest are cut short
			best := 0
			for i := range nodes {
				if floors[i] < floors[best] {
					best = i
				}
			}
			if !(floors[best] < limit) {
				return
			}
			floors[best], best = math.Inf(1), first+best
			if level > 0 {
				descend(level-1, best*treeFanOut)
				continue
			}
			for _, i := range s.tree.Order[best*treeLeafSize : min((best+1)*treeLeafSize, len(s.tree.Order))] {
				if floor(s.enclose(s.ownBounds(int(i)))) < limit {
					limit = min(limit, cost(s.triangle(int(i))))
				}
			}
		}
	}
	descend(len(s.tree.levels)-1, 0)
	return limit
}
