package geom

import (
	"math"

	"github.com/physbed/physbed/world"
)

// BroadPhase finds the few boxes among many that may matter.
type BroadPhase struct {
	nodes   []boxNode
	items   []int32
	endless []int32
}

// boxNode is a leaf of count items from start, or with no count, the parent of
// the next node and the one at start.
type boxNode struct {
	bounds       world.Bounds
	start, count int32
}

type boxItem struct {
	centre [3]float32
	index  int32
}

const boxesInLeaf = 4

// NewBroadPhase sorts boxes, which are numbered from 0. It leaves out empty ones, and
// every search finds the endless ones.
func NewBroadPhase(count int, box func(i int) world.Bounds) *BroadPhase {
	p := &BroadPhase{nodes: make([]boxNode, 0, 3*count/boxesInLeaf+1), items: make([]int32, 0, count)}
	items := make([]boxItem, 0, count)
	for i := range count {
		switch b := box(i); {
		case b.Empty():
		case !b.Finite():
			p.endless = append(p.endless, int32(i))
		default:
			c := b.Center()
			items = append(items, boxItem{[3]float32{float32(c[0]), float32(c[1]), float32(c[2])}, int32(i)})
		}
	}
	if len(items) > 0 {
		p.build(items, box)
	}
	return p
}

func (p *BroadPhase) build(items []boxItem, box func(int) world.Bounds) world.Bounds {
	at := len(p.nodes)
	p.nodes = append(p.nodes, boxNode{})
	node := boxNode{bounds: world.EmptyBounds()}
	if len(items) <= boxesInLeaf {
		node.start, node.count = int32(len(p.items)), int32(len(items))
		for _, item := range items {
			p.items = append(p.items, item.index)
			node.bounds = node.bounds.Union(box(int(item.index)))
		}
	} else {
		half := splitItems(items)
		left := p.build(items[:half], box)
		node.start = int32(len(p.nodes))
		node.bounds = left.Union(p.build(items[half:], box))
	}
	p.nodes[at] = node
	return node.bounds
}

// splitItems parts the items at the middle of their longest axis, and returns the first part's length.
func splitItems(items []boxItem) int {
	low, high := items[0].centre, items[0].centre
	// A sample finds the axis well enough, at a fraction of the cost.
	for i := 0; i < len(items); i += 1 + len(items)/16 {
		for axis, v := range items[i].centre {
			if v < low[axis] {
				low[axis] = v
			} else if v > high[axis] {
				high[axis] = v
			}
		}
	}
	axis := 0
	for other := 1; other < 3; other++ {
		if high[other]-low[other] > high[axis]-low[axis] {
			axis = other
		}
	}
	middle, half := low[axis]/2+high[axis]/2, 0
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

// Near visits every item whose box overlaps the given one, and a few others,
// until visit returns false.
func (p *BroadPhase) Near(box world.Bounds, visit func(i int) bool) {
	if visitItems(p.endless, visit) && len(p.nodes) > 0 {
		p.near(0, &box, visit)
	}
}

func visitItems(items []int32, visit func(int) bool) bool {
	for _, i := range items {
		if !visit(int(i)) {
			return false
		}
	}
	return true
}

func (p *BroadPhase) near(at int32, box *world.Bounds, visit func(int) bool) bool {
	node := &p.nodes[at]
	for i := range 3 {
		if !(node.bounds.Min[i] <= box.Max[i] && node.bounds.Max[i] >= box.Min[i]) {
			return true
		}
	}
	if node.count > 0 {
		return visitItems(p.items[node.start:node.start+node.count], visit)
	}
	return p.near(at+1, box, visit) && p.near(node.start, box, visit)
}

// Along visits every item that a box may meet as it moves by travel, and a few others.
func (p *BroadPhase) Along(box world.Bounds, travel world.Vec3, visit func(i int)) {
	each := func(i int) bool { visit(i); return true }
	var descend func(at int32)
	descend = func(at int32) {
		switch node := &p.nodes[at]; {
		case entry(box, travel, node.bounds) > 1:
		case node.count > 0:
			visitItems(p.items[node.start:node.start+node.count], each)
		default:
			descend(at + 1)
			descend(node.start)
		}
	}
	if visitItems(p.endless, each) && len(p.nodes) > 0 {
		descend(0)
	}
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

// gap is the distance between two boxes.
func gap(a, b world.Bounds) float64 {
	var apart world.Vec3
	for i := range 3 {
		apart[i] = max(0, a.Min[i]-b.Max[i], b.Min[i]-a.Max[i])
	}
	return apart.Len()
}
