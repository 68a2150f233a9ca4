package render

import (
	"cmp"
	"math"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
)

// A small file can hold thousands of copies of a detailed mesh. A picture
// spends at most so many triangles on them, or it would take minutes.
const (
	copyTrianglesInSoftware = 4_000_000
	copyTrianglesOnGPU      = 100_000_000
	detailedTriangles       = 500
)

// meshCopy is an item that has a detailed hull or mesh.
type meshCopy struct {
	item      *item
	triangles int
	pixels    float64 // its radius on the screen; negative when it is out of sight
}

// triangleCount is about how many an item has, or none unless it is a detailed hull or mesh.
func (it *item) triangleCount() (count int) {
	switch {
	case it.shape == nil || it.shape.Mesh == nil:
	case it.shape.Type != world.Hull:
		count = len(it.shape.Mesh.Triangles)
	case 2*len(it.shape.Mesh.Vertices) > detailedTriangles:
		count = len(geom.HullOf(it.shape.Mesh).Triangles)
	}
	if count <= detailedTriangles {
		return 0
	}
	return count
}

func (s *scene) findCopies() {
	for i := range s.items {
		if triangles := s.items[i].triangleCount(); triangles > 0 {
			s.copies = append(s.copies, meshCopy{item: &s.items[i], triangles: triangles})
		}
	}
}

// boxSmallCopies marks those that don't fit the budget, the smallest on the screen first,
// and counts the ones in sight. Each mesh's largest copy is always drawn as it is.
func (p *painter) boxSmallCopies() (boxed int) {
	copies, budget := p.scene.copies, float64(copyTrianglesOnGPU)
	if p.software {
		budget = copyTrianglesInSoftware
	}
	for i := range copies {
		c := &copies[i]
		at := p.eye.Relative(c.item.position)
		if c.pixels = -1; p.eye.Sees(at, c.item.radius) {
			c.pixels = c.item.radius * p.eye.scale(at, c.item.radius)
		}
	}
	slices.SortStableFunc(copies, func(a, b meshCopy) int { return cmp.Compare(b.pixels, a.pixels) })
	seen := map[*model]bool{}
	for _, c := range copies {
		cost := float64(c.triangles)
		if c.item.shape.Type != world.Hull && c.triangles > bigMeshTriangles {
			cost = math.Min(cost, c.pixels*c.pixels) // it is simplified with distance
		}
		if seen[c.item.model] {
			budget -= cost
		}
		c.item.boxed, seen[c.item.model] = budget < 0 && seen[c.item.model], true
		if c.item.boxed && c.pixels >= p.eye.speck {
			boxed++
		}
	}
	return boxed
}

// box is the instance of a unit box that encloses the item.
func (it *item) box(at world.Vec3) instance {
	placed := it.instance(at)
	for axis, half := range it.model.half {
		placed.setColumn(axis, placed.column(axis).Mul(math.Max(half, 1e-3*it.model.half.Len())))
	}
	return placed
}
