package tessellate

import (
	"math"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
)

// BigMesh is a mesh in pieces, so that only those in view are drawn, each no
// finer than its distance calls for. All levels share the vertices.
type BigMesh struct {
	Positions [][3]float32
	Triangles [][3]uint32
	Pieces    []Piece

	aspect world.Vec3
}

// Piece is triangles that lie close together.
type Piece struct {
	Center world.Vec3
	Radius float64
	Levels []Level // the exact one first
}

// Level is a run of triangles that stand for a piece.
type Level struct {
	First, Count int
	Cell         float64 // vertices within a cell of this size were merged
}

// Within is the coarsest level whose cells are no bigger than that.
func (p *Piece) Within(cell float64) Level {
	best := p.Levels[0]
	for _, level := range p.Levels[1:] {
		if level.Cell <= cell {
			best = level
		}
	}
	return best
}

const pieceSize = 8192

// Big prepares a mesh about a pivot. Radii and cells are measured after a scale
// of aspect, since a heightfield's axes can be far from alike.
func Big(mesh *world.Mesh, pivot, aspect world.Vec3) BigMesh {
	m := BigMesh{aspect: aspect, Positions: make([][3]float32, len(mesh.Vertices)), Triangles: make([][3]uint32, 0, len(mesh.Triangles)*3/2)}
	for i, vertex := range mesh.Vertices {
		m.Positions[i] = Narrow(vertex.Sub(pivot))
	}
	merger := merger{mesh: &m, merged: make([]mergedVertex, len(m.Positions)), cells: map[[3]int32]uint32{}}
	for _, cluster := range geom.TreeOf(mesh).Clusters(pieceSize) {
		exact := Level{First: len(m.Triangles), Count: len(cluster)}
		for _, triangle := range cluster {
			m.Triangles = append(m.Triangles, mesh.Triangles[triangle])
		}
		piece, edge := m.measure(exact)
		piece.Levels = []Level{exact}
		// Powers of two line the cells up from piece to piece.
		for cell := math.Exp2(math.Ceil(math.Log2(2 * edge))); cell > 0 && cell < piece.Radius/2; cell *= 2 {
			finer := piece.Levels[len(piece.Levels)-1]
			if level := merger.coarsen(finer, cell); 2*level.Count <= finer.Count {
				piece.Levels = append(piece.Levels, level)
			} else {
				m.Triangles = m.Triangles[:level.First]
			}
		}
		m.Pieces = append(m.Pieces, piece)
	}
	return m
}

// measure also gives the typical length of the triangles' edges.
func (m *BigMesh) measure(level Level) (piece Piece, edge float64) {
	triangles := m.Triangles[level.First:][:level.Count]
	low, high := m.Positions[triangles[0][0]], m.Positions[triangles[0][0]]
	for _, t := range triangles {
		for _, corner := range t {
			for axis, value := range &m.Positions[corner] {
				if value < low[axis] {
					low[axis] = value
				} else if value > high[axis] {
					high[axis] = value
				}
			}
		}
	}
	length := func(v world.Vec3) float64 { return world.Scaled(v, m.aspect).Len() }
	const samples = 64
	for i := range samples {
		t := triangles[i*len(triangles)/samples]
		a, b, c := widen(m.Positions[t[0]]), widen(m.Positions[t[1]]), widen(m.Positions[t[2]])
		edge += min(length(a.Sub(b)), length(b.Sub(c)), length(c.Sub(a))) / samples
	}
	bounds := world.Bounds{Min: widen(low), Max: widen(high)}
	piece = Piece{Center: bounds.Center(), Radius: length(bounds.Size()) / 2}
	if !bounds.Finite() {
		return Piece{Radius: math.Inf(1)}, 0
	}
	return piece, max(edge, piece.Radius/4096)
}

func widen(v [3]float32) world.Vec3 { return world.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

// merger simplifies by letting one vertex stand for all in its cell.
type merger struct {
	mesh   *BigMesh
	round  uint32
	merged []mergedVertex
	cells  map[[3]int32]uint32
}

type mergedVertex struct{ round, into uint32 }

func (g *merger) coarsen(finer Level, cell float64) Level {
	g.round++
	clear(g.cells)
	m := g.mesh
	level := Level{First: len(m.Triangles), Cell: cell}
	for _, t := range m.Triangles[finer.First:][:finer.Count] {
		if a, b, c := g.merge(t[0], cell), g.merge(t[1], cell), g.merge(t[2], cell); a != b && b != c && c != a {
			m.Triangles = append(m.Triangles, [3]uint32{a, b, c})
			level.Count++
		}
	}
	return level
}

func (g *merger) merge(vertex uint32, cell float64) uint32 {
	known := &g.merged[vertex]
	if known.round != g.round {
		var key [3]int32
		for axis, value := range &g.mesh.Positions[vertex] {
			key[axis] = int32(math.Floor(float64(value) * g.mesh.aspect[axis] / cell))
		}
		into, found := g.cells[key]
		if !found {
			into, g.cells[key] = vertex, vertex
		}
		*known = mergedVertex{g.round, into}
	}
	return known.into
}
