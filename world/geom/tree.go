package geom

import (
	"slices"
	"sort"

	"github.com/physbed/physbed/world"
)

// Tree is a hierarchy of boxes over a mesh's triangles, in the mesh's own,
// unscaled space. It leaves out triangles that are not finite.
type Tree struct {
	// Order lists triangles, by their index in the mesh, so that neighbours in
	// the list are neighbours in space.
	Order []uint32
	// levels[0] has a box for each leaf; each box above holds treeFanOut below.
	levels [][]world.Bounds
}

const (
	treeLeafSize = 16
	treeFanOut   = 4
)

var trees meshCache[*Tree]

// TreeOf returns a mesh's tree. It is built once, in linear time, and shared.
func TreeOf(mesh *world.Mesh) *Tree { return trees.get(mesh, buildTree) }

func buildTree(mesh *world.Mesh) *Tree {
	tree := &Tree{Order: mortonOrder(mesh)}
	level := emptyLevel(len(tree.Order), treeLeafSize)
	for i, triangle := range tree.Order {
		box := &level[i/treeLeafSize]
		for _, corner := range mesh.Triangles[triangle] {
			for axis, value := range &mesh.Vertices[corner] {
				if value < box.Min[axis] {
					box.Min[axis] = value
				}
				if value > box.Max[axis] {
					box.Max[axis] = value
				}
			}
		}
	}
	for tree.levels = append(tree.levels, level); len(level) > 1; tree.levels = append(tree.levels, level) {
		below := level
		level = emptyLevel(len(below), treeFanOut)
		for i, box := range below {
			level[i/treeFanOut] = level[i/treeFanOut].Union(box)
		}
	}
	return tree
}

func emptyLevel(children, each int) []world.Bounds {
	level := make([]world.Bounds, (children+each-1)/each)
	for i := range level {
		level[i] = world.EmptyBounds()
	}
	return level
}

const mortonBits = 10

// mortonCoder places a mesh's triangles along a Z-order curve. It reports false
// for one that is not finite.
func mortonCoder(mesh *world.Mesh) func(triangle uint32) (uint32, bool) {
	bounds := mesh.Bounds()
	size := bounds.Size()
	perUnit := (1<<mortonBits - 1) / max(size[0], size[1], size[2])
	return func(triangle uint32) (code uint32, finite bool) {
		t := &mesh.Triangles[triangle]
		a, b, c := &mesh.Vertices[t[0]], &mesh.Vertices[t[1]], &mesh.Vertices[t[2]]
		center := world.Vec3{(a[0] + b[0] + c[0]) / 3, (a[1] + b[1] + c[1]) / 3, (a[2] + b[2] + c[2]) / 3}
		for axis, value := range &center {
			code |= spreadBits(uint32((value-bounds.Min[axis])*perUnit)%(1<<mortonBits)) << axis
		}
		return code, world.Finite(center)
	}
}

// mortonOrder sorts the finite triangles by their codes.
func mortonOrder(mesh *world.Mesh) []uint32 {
	const bits = mortonBits
	codeOf := mortonCoder(mesh)
	codes, order := make([]uint32, len(mesh.Triangles)), make([]uint32, 0, len(mesh.Triangles))
	for i := range uint32(len(codes)) {
		if code, finite := codeOf(i); finite {
			codes[i], order = code, append(order, i)
		}
	}
	sorted := make([]uint32, len(order))
	for shift := 0; shift < 3*bits; shift += bits { // a radix sort
		var starts [1<<bits + 1]int
		for _, i := range order {
			starts[codes[i]>>shift%(1<<bits)+1]++
		}
		for digit := range 1 << bits {
			starts[digit+1] += starts[digit]
		}
		for _, i := range order {
			digit := codes[i] >> shift % (1 << bits)
			sorted[starts[digit]] = i
			starts[digit]++
		}
		order, sorted = sorted, order
	}
	return order
}

// Clusters divides a mesh's finite triangles, by index, into compact groups of at most that many.
func Clusters(mesh *world.Mesh, most int) (clusters [][]uint32) {
	codeOf := mortonCoder(mesh)
	var divide func(run []uint32, bit int)
	divide = func(run []uint32, bit int) {
		if len(run) <= most || bit < 0 {
			clusters = slices.AppendSeq(clusters, slices.Chunk(run, most))
			return
		}
		middle := sort.Search(len(run), func(i int) bool {
			code, _ := codeOf(run[i])
			return code>>bit&1 != 0
		})
		divide(run[:middle], bit-1)
		divide(run[middle:], bit-1)
	}
	divide(TreeOf(mesh).Order, 3*mortonBits-1)
	return clusters
}

// spreadBits puts two zeros after each of ten bits.
func spreadBits(v uint32) uint32 {
	v = (v | v<<16) & 0x030000ff
	v = (v | v<<8) & 0x0300f00f
	v = (v | v<<4) & 0x030c30c3
	return (v | v<<2) & 0x09249249
}

// Visit calls visit with the index of each triangle whose enclosing boxes all
// pass the test. The test may grow stricter as the walk goes on.
func (t *Tree) Visit(test func(world.Bounds) bool, visit func(triangle int)) {
	t.walk(len(t.levels)-1, 0, test, visit)
}

func (t *Tree) walk(level, first int, test func(world.Bounds) bool, visit func(int)) {
	for node := first; node < min(first+treeFanOut, len(t.levels[level])); node++ {
		switch {
		case !test(t.levels[level][node]):
		case level > 0:
			t.walk(level-1, node*treeFanOut, test, visit)
		default:
			for _, triangle := range t.Order[node*treeLeafSize : min((node+1)*treeLeafSize, len(t.Order))] {
				visit(int(triangle))
			}
		}
	}
}
