package custom

import (
	"bytes"
	"math/bits"

	"github.com/physbed/physbed/snoopclient/engine"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/graph"
	"github.com/physbed/physbed/world/prop"
)

// Limits on what one frame takes of the object graph. What lies beyond reads "not captured".
const (
	mostObjects = 8 << 20
	mostBytes   = 1 << 30
	longestText = 4096
)

// These stand, among a frame's objects, for what could not be read.
var (
	dangling     = faultType("a dangling pointer")
	danglingRun  = faultType("a dangling pointer or an absurd length")
	unknownClass = faultType("an unknown vtable")
)

func faultType(why string) *prop.Type {
	return &prop.Type{Name: "(" + why + ")", Kind: prop.Opaque, Fault: why}
}

// capture copies all that a root reaches. It decodes nothing but pointers and
// lengths, which leaves the rest until someone looks.
type capture struct {
	from        *memory.Snapshot
	classes     *classCache
	pointerSize int
	notes       *engine.Notes

	planner graph.Planner
	visitor graph.Visitor
	seen    seenSet
	owned   []prop.Object
	plans   []*graph.Plan // of each owned object
	bytes   int
}

// object reads the whole of what an address points at. If it can't, the result has no Data, and its type says why.
func (c *capture) object(address uint64, pointedAs *prop.Type) prop.Object {
	whole, class := address, pointedAs
	if pointedAs.HasVtable {
		vtable := c.from.Keep(address, c.pointerSize)
		if vtable == nil {
			return prop.Object{Type: dangling, Address: address}
		}
		if whole, class = c.classes.whole(prop.Slot{Size: c.pointerSize}.Read(vtable), address, pointedAs); class == nil {
			return prop.Object{Type: unknownClass, Address: address}
		}
	}
	if data := c.from.Keep(whole, class.Size); data != nil {
		return prop.Object{Type: class, Address: whole, Data: data}
	}
	return prop.Object{Type: dangling, Address: address}
}

// fill gives a frame all that its root, bodies and joints reach.
func (c *capture) fill(frame *world.Frame) {
	c.visitor.Visit = c.follow
	c.seen.reset(len(c.plans) + len(frame.Bodies) + len(frame.Joints))
	c.owned, c.plans, c.bytes = make([]prop.Object, 0, len(c.plans)+len(c.plans)/16), c.plans[:0], 0
	each := func(visit func(*prop.Object)) {
		visit(&frame.Raw)
		for i := range frame.Bodies {
			visit(&frame.Bodies[i].Raw)
		}
		for i := range frame.Joints {
			visit(&frame.Joints[i].Raw)
		}
	}
	each(func(o *prop.Object) {
		if o.Type.HasVtable {
			c.seen.add(o.Address, byVtable)
		} else {
			c.seen.add(o.Address, len(o.Data))
		}
	})
	var plan *graph.Plan
	walked := 0
	each(func(o *prop.Object) {
		if plan == nil || plan.Type != o.Type {
			plan = c.planner.Plan(o.Type)
		}
		c.visitor.Walk(plan, o.Data)
		for ; walked < len(c.owned); walked++ {
			c.visitor.Walk(c.plans[walked], c.owned[walked].Data)
		}
	})
	frame.Owned, c.owned = c.owned, nil
}

func (c *capture) follow(e *graph.Edge) {
	t := e.Target.Type
	switch {
	case e.Err != nil:
		c.notes.Add("a %s is unreadable: %v", e.Holder.Name, e.Err)
	case e.Count == 0:
	case len(c.owned) >= mostObjects || c.bytes >= mostBytes:
		c.notes.Add("the root reaches over %d objects or %d MB, so the rest is not captured; mark what isn't physics PHYSBED_SKIP", mostObjects, mostBytes>>20)
	case e.Kind == graph.One && !t.HasVtable:
		c.take(e, e.Address, t.Size, dangling)
	case e.Kind == graph.One:
		if !c.seen.add(e.Address, byVtable) {
			return
		}
		if o := c.object(e.Address, t); o.Address == e.Address || c.seen.add(o.Address, byVtable) {
			c.add(e, o)
		}
	case e.Kind == graph.Many:
		c.take(e, e.Address, e.Count*t.Size, danglingRun)
	case e.Kind == graph.Text:
		c.take(e, e.Address, c.textSize(e.Address), dangling)
	case e.Kind == graph.Linked:
		read := func(node uint64) []byte {
			c.bytes += t.Size
			c.take(e, node, t.Size, dangling)
			return c.from.Keep(node, t.Size)
		}
		if err := e.Holder.Nodes(e.Extent, read, func(uint64, []byte) {}); err != nil {
			c.notes.Add("a %s is unreadable: %v", e.Holder.Name, err)
		}
	}
}

func (c *capture) take(e *graph.Edge, address uint64, size int, fault *prop.Type) {
	if !c.seen.add(address, size) {
		return
	}
	o := prop.Object{Type: fault, Address: address}
	if size <= mostBytes {
		if o.Data = c.from.Keep(address, size); o.Data != nil {
			o.Type = e.Target.Type
		}
	}
	c.add(e, o)
}

func (c *capture) add(e *graph.Edge, o prop.Object) {
	plan := e.Target
	if o.Type != plan.Type {
		plan = c.planner.Plan(o.Type)
	}
	if o.Data == nil {
		c.notes.Add("a %s at %#x is unreadable: %s", e.Target.Type.Name, o.Address, o.Type.Fault)
	}
	c.owned, c.plans, c.bytes = append(c.owned, o), append(c.plans, plan), c.bytes+len(o.Data)
}

// textSize counts the zero too.
func (c *capture) textSize(address uint64) int {
	const step = 64 // never across a page
	size := 0
	for size < longestText {
		at := address + uint64(size)
		part := c.from.Keep(at, step-int(at%step))
		if end := bytes.IndexByte(part, 0); end >= 0 || part == nil {
			return max(size+end+1, 1)
		}
		size += len(part)
	}
	return size
}

// seenSet is a hash set of ranges. Objects that lie close together take slots
// close together, so that a walk in order of address stays in the cache.
type seenSet struct {
	slots []seenRange
	count int
}

// byVtable stands for the size of an object that has one, so that a second pointer to it costs no read.
const byVtable = -1

type seenRange struct {
	address uint64
	size    int
}

func (s *seenSet) reset(expected int) {
	size := 1 << bits.Len(uint(2*expected+256))
	if size != len(s.slots) {
		s.slots = make([]seenRange, size)
	}
	clear(s.slots)
	s.count = 0
}

// add reports whether the range is new.
func (s *seenSet) add(address uint64, size int) bool {
	if s.count*4 > len(s.slots)*3 {
		old := s.slots
		s.reset(len(old))
		for _, r := range old {
			if r.address != 0 {
				s.add(r.address, r.size)
			}
		}
	}
	mask, wanted := uint64(len(s.slots)-1), seenRange{address, size}
	for i := (address>>12)*0x9E3779B97F4A7C15>>32 + address>>6&63; ; i++ {
		switch slot := &s.slots[i&mask]; *slot {
		case wanted:
			return false
		case seenRange{}:
			*slot = wanted
			s.count++
			return true
		}
	}
}
