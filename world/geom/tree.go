package geom

import (
	"math"
	"slices"

	"github.com/physbed/physbed/world"
)

// Tree is a hierarchy of boxes, which finds the few items among many that may matter: a frame's bodies, or a mesh's triangles.
type Tree struct {
	nodes   []treeNode
	items   []int32 // each node's lie together
	endless []int32
}

// treeNode holds the items from first up to end. Unless it is a leaf, its children are the next node and the second one.
type treeNode struct {
	bounds             world.Bounds
	first, end, second int32
}

type treeItem struct {
	centre [3]float32
	index  int32
}

// NewTree sorts boxes, which are numbered from 0. It leaves out empty ones, and every search finds the endless ones.
func NewTree(count int, box func(i int) world.Bounds) *Tree { return newTree(count, 4, box) }

var meshTrees meshCache[*Tree]

// TreeOf returns the tree of a mesh's finite triangles, in its own, unscaled space. It is built once and shared.
func TreeOf(mesh *world.Mesh) *Tree {
	return meshTrees.get(mesh, func(mesh *world.Mesh) *Tree {
		return newTree(len(mesh.Triangles), 24, func(i int) world.Bounds { return triangleBounds(mesh, i) })
	})
}

// triangleBounds is empty for a triangle that is not finite.
func triangleBounds(mesh *world.Mesh, i int) world.Bounds {
	t, v := &mesh.Triangles[i], mesh.Vertices
	if !world.Finite(v[t[0]].Add(v[t[1]]).Add(v[t[2]])) {
		return world.EmptyBounds()
	}
	return world.Bounds{Min: v[t[0]], Max: v[t[0]]}.Add(v[t[1]]).Add(v[t[2]])
}

func newTree(count, leafSize int, box func(i int) world.Bounds) *Tree {
	t := &Tree{nodes: make([]treeNode, 0, 3*count/leafSize+1), items: make([]int32, 0, count)}
	items := make([]treeItem, 0, count)
	for i := range count {
		switch b := box(i); {
		case b.Empty():
		case !b.Finite():
			t.endless = append(t.endless, int32(i))
		default:
			c := b.Center()
			items = append(items, treeItem{[3]float32{float32(c[0]), float32(c[1]), float32(c[2])}, int32(i)})
		}
	}
	if len(items) > 0 {
		t.build(items, leafSize, box)
	}
	return t
}

func (t *Tree) build(items []treeItem, leafSize int, box func(int) world.Bounds) world.Bounds {
	at := len(t.nodes)
	node := treeNode{bounds: world.EmptyBounds(), first: int32(len(t.items)), end: int32(len(t.items) + len(items))}
	t.nodes = append(t.nodes, node)
	if len(items) <= leafSize {
		for _, item := range items {
			t.items = append(t.items, item.index)
			node.bounds = node.bounds.Union(box(int(item.index)))
		}
	} else {
		half := splitItems(items)
		left := t.build(items[:half], leafSize, box)
		node.second = int32(len(t.nodes))
		node.bounds = left.Union(t.build(items[half:], leafSize, box))
	}
	t.nodes[at] = node
	return node.bounds
}

// splitItems parts the items at the middle of their longest axis, and returns the first part's length.
func splitItems(items []treeItem) int {
	// A sample finds the axis well enough, at a fraction of the cost.
	sample := world.EmptyBounds()
	for i := 0; i < len(items); i += 1 + len(items)/16 {
		c := &items[i].centre
		sample = sample.Add(world.Vec3{float64(c[0]), float64(c[1]), float64(c[2])})
	}
	size := sample.Size()
	axis := max(0, slices.Index(size[:], max(size[0], size[1], size[2])))
	middle, half := float32(sample.Center()[axis]), 0
	for i := range items {
		if items[i].centre[axis] < middle {
			items[i], items[half] = items[half], items[i]
			half++
		}
	}
	if half == 0 || half == len(items) {
		return len(items) / 2
	}
	return half
}

// Visit visits each item whose enclosing boxes all pass a test, until visit returns false. The test may grow stricter as the walk goes on.
func (t *Tree) Visit(test func(*world.Bounds) bool, visit func(i int) bool) {
	if visitItems(t.endless, visit) && len(t.nodes) > 0 {
		t.walk(0, test, visit)
	}
}

func (t *Tree) walk(at int32, test func(*world.Bounds) bool, visit func(int) bool) bool {
	switch node := &t.nodes[at]; {
	case !test(&node.bounds):
		return true
	case node.second == 0:
		return visitItems(t.items[node.first:node.end], visit)
	default:
		return t.walk(at+1, test, visit) && t.walk(node.second, test, visit)
	}
}

func visitItems(items []int32, visit func(int) bool) bool {
	return !slices.ContainsFunc(items, func(i int32) bool { return !visit(int(i)) })
}

// Near visits every item whose box overlaps the given one, and a few others, until visit returns false.
func (t *Tree) Near(box world.Bounds, visit func(i int) bool) {
	t.Visit(func(node *world.Bounds) bool { return node.Overlaps(box) }, visit)
}

// Along visits every item that a box may meet as it moves by travel, and a few others.
func (t *Tree) Along(box world.Bounds, travel world.Vec3, visit func(i int)) {
	t.Visit(func(node *world.Bounds) bool { return entry(box, travel, *node) <= 1 }, func(i int) bool { visit(i); return true })
}

// Clusters divides the items into compact groups of at most that many, which is no fewer than a leaf holds.
func (t *Tree) Clusters(most int) (clusters [][]int32) {
	covered := int32(0)
	for _, node := range t.nodes {
		if node.first >= covered && int(node.end-node.first) <= most {
			clusters, covered = append(clusters, t.items[node.first:node.end]), node.end
		}
	}
	return clusters
}

// entry is the fraction of its travel at which a box first touches another, or infinity.
func entry(box world.Bounds, travel world.Vec3, target world.Bounds) float64 {
	enter, leave := 0.0, 1.0
	for i := range 3 {
		low, high := target.Min[i]-box.Max[i], target.Max[i]-box.Min[i]
		if travel[i] != 0 {
			low, high = low/travel[i], high/travel[i]
			enter, leave = max(enter, min(low, high)), min(leave, max(low, high))
		} else if low > 0 || high < 0 {
			return math.Inf(1)
		}
	}
	if !(enter <= leave) {
		return math.Inf(1)
	}
	return enter
}
