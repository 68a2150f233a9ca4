package geom

import (
	"math"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// Hull is a convex hull, true to a millionth of its size. Its vertices are some
// of the given points, unchanged, and its triangles wind anticlockwise as seen
// from outside. A flat hull has each triangle twice, once for each side. A point
// or a segment has no triangles.
type Hull struct {
	Vertices  []world.Vec3
	Triangles [][3]uint32
}

var hulls meshCache[*Hull]

// HullOf is the hull of a mesh's vertices. It is computed once and shared.
func HullOf(mesh *world.Mesh) *Hull {
	return hulls.get(mesh, func(mesh *world.Mesh) *Hull { return ConvexHull(mesh.Vertices) })
}

// ConvexHull wraps the points that are finite.
func ConvexHull(points []world.Vec3) *Hull {
	corners, triangles := hullIndices(points)
	return &Hull{Vertices: gather(points, corners), Triangles: triangles}
}

func gather(points []world.Vec3, indices []int) []world.Vec3 {
	return lo.Map(indices, func(index, _ int) world.Vec3 { return points[index] })
}

// gridSteps is as fine as a grid can be while its volumes fit in 64 bits. On a
// grid every test of sides is exact, so no input can tangle the hull.
const gridSteps = 1 << 20

type gridPoint [3]int64

func (p gridPoint) sub(q gridPoint) gridPoint {
	return gridPoint{p[0] - q[0], p[1] - q[1], p[2] - q[2]}
}
func (p gridPoint) dot(q gridPoint) int64 { return p[0]*q[0] + p[1]*q[1] + p[2]*q[2] }

func (p gridPoint) cross(q gridPoint) gridPoint {
	return gridPoint{p[1]*q[2] - p[2]*q[1], p[2]*q[0] - p[0]*q[2], p[0]*q[1] - p[1]*q[0]}
}

func (p gridPoint) length() float64 {
	return world.Vec3{float64(p[0]), float64(p[1]), float64(p[2])}.Len()
}

// snapToGrid returns the finite points on the grid, and where each came from.
func snapToGrid(points []world.Vec3) (grid []gridPoint, origin []int) {
	bounds := world.EmptyBounds()
	for i, point := range points {
		if world.Finite(point) {
			bounds = bounds.Add(point.Mul(0.5)) // halved, so that the size can't overflow
			origin = append(origin, i)
		}
	}
	size := bounds.Size()
	longest := max(size[0], size[1], size[2], math.SmallestNonzeroFloat64)
	grid = make([]gridPoint, len(origin))
	for i, index := range origin {
		for axis, offset := range points[index].Mul(0.5).Sub(bounds.Min) {
			grid[i][axis] = int64(offset/longest*gridSteps + 0.5)
		}
	}
	return grid, origin
}

func highestScoring(points []gridPoint, score func(gridPoint) float64) (index int, best float64) {
	for i, point := range points {
		if s := score(point); s > best {
			index, best = i, s
		}
	}
	return index, best
}

// hullIndices returns which points are corners, and triangles that index the corners.
func hullIndices(points []world.Vec3) (corners []int, triangles [][3]uint32) {
	grid, origin := snapToGrid(points)
	if len(grid) == 0 {
		return nil, nil
	}
	a, _ := highestScoring(grid, func(p gridPoint) float64 { return p.sub(grid[0]).length() })
	b, span := highestScoring(grid, func(p gridPoint) float64 { return p.sub(grid[a]).length() })
	if span == 0 {
		return origin[:1], nil
	}
	along := grid[b].sub(grid[a])
	c, area := highestScoring(grid, func(p gridPoint) float64 { return along.cross(p.sub(grid[a])).length() })
	if area <= 2*span { // within rounding of one line
		return []int{origin[a], origin[b]}, nil
	}
	normal := along.cross(grid[c].sub(grid[a]))
	offPlane := func(p gridPoint) float64 { return math.Abs(float64(normal.dot(p.sub(grid[a])))) }
	d, volume := highestScoring(grid, offPlane)
	flat := volume == 0
	if flat { // the base of a pyramid is the flat hull
		apexes := []gridPoint{{}, {gridSteps, 0, 0}, {0, gridSteps, 0}, {0, 0, gridSteps}}
		apex, _ := highestScoring(apexes, offPlane)
		d, grid = len(grid), append(grid, apexes[apex])
	}

	renumbered := map[int]uint32{}
	for _, face := range quickhull(grid, a, b, c, d) {
		if flat && max(face[0], face[1], face[2]) == d {
			continue
		}
		var triangle [3]uint32
		for i, point := range face {
			if _, seen := renumbered[point]; !seen {
				renumbered[point] = uint32(len(corners))
				corners = append(corners, origin[point])
			}
			triangle[i] = renumbered[point]
		}
		triangles = append(triangles, triangle)
		if flat {
			triangles = append(triangles, [3]uint32{triangle[0], triangle[2], triangle[1]})
		}
	}
	return corners, triangles
}

type hullFace struct {
	corners [3]int
	across  [3]*hullFace // over the edge from corner i to corner i+1
	normal  gridPoint
	outside []int
	removed bool
}

type hullBuilder struct {
	points []gridPoint
	faces  []*hullFace
}

// quickhull grows the tetrahedron abcd, always to a face's farthest outside point.
func quickhull(points []gridPoint, a, b, c, d int) [][3]int {
	h := hullBuilder{points: points}
	front, back := h.addFace(a, b, c), h.addFace(a, c, b)
	front.across, back.across = [3]*hullFace{back, back, back}, [3]*hullFace{front, front, front}
	if h.height(front, d) > 0 {
		h.grow(front, d)
	} else {
		h.grow(back, d)
	}
	h.faces = slices.DeleteFunc(h.faces, func(face *hullFace) bool { return face.removed })
	h.assign(lo.Range(len(points)), h.faces)
	for i := 0; i < len(h.faces); i++ {
		if face := h.faces[i]; len(face.outside) > 0 {
			h.grow(face, lo.MaxBy(face.outside, func(a, b int) bool { return h.height(face, a) > h.height(face, b) }))
		}
	}
	return lo.FilterMap(h.faces, func(face *hullFace, _ int) ([3]int, bool) { return face.corners, !face.removed })
}

func (h *hullBuilder) addFace(a, b, c int) *hullFace {
	p := h.points
	face := &hullFace{corners: [3]int{a, b, c}, normal: p[b].sub(p[a]).cross(p[c].sub(p[a]))}
	h.faces = append(h.faces, face)
	return face
}

func (h *hullBuilder) height(face *hullFace, point int) int64 {
	return face.normal.dot(h.points[point].sub(h.points[face.corners[0]]))
}

func (h *hullBuilder) assign(points []int, faces []*hullFace) {
	for _, point := range points {
		for _, face := range faces {
			if h.height(face, point) > 0 {
				face.outside = append(face.outside, point)
				break
			}
		}
	}
}

// grow replaces the faces that see a point with a cone from their rim to it.
func (h *hullBuilder) grow(first *hullFace, point int) {
	first.removed = true
	seeing, firstNew := []*hullFace{first}, len(h.faces)
	startingAt := map[int]*hullFace{}
	for i := 0; i < len(seeing); i++ {
		face := seeing[i]
		for edge, neighbour := range face.across {
			switch {
			case neighbour.removed:
			case h.height(neighbour, point) > 0:
				neighbour.removed = true
				seeing = append(seeing, neighbour)
			default:
				from, to := face.corners[edge], face.corners[(edge+1)%3]
				added := h.addFace(from, to, point)
				added.across[0], startingAt[from] = neighbour, added
				neighbour.across[slices.Index(neighbour.corners[:], to)] = added
			}
		}
	}
	cone := h.faces[firstNew:]
	for _, face := range cone {
		next := startingAt[face.corners[1]]
		face.across[1], next.across[2] = next, face
	}
	for _, face := range seeing {
		h.assign(face.outside, cone)
		face.outside = nil
	}
}
