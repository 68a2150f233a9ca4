package custom

import (
	"bytes"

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
	seen    graph.Seen
	owned   []prop.Object
	count   int // of the last frame's owned objects
	waiting []unwalked
	holder  unwalked // that is being walked
	bytes   int
}

// unwalked is an object whose edges have yet to be followed.
type unwalked struct {
	plan *graph.Plan
	memory.Range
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
	c.seen.Reset()
	c.owned, c.bytes = make([]prop.Object, 0, c.count+c.count/32), 0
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
			c.seen.Add(o.Address, graph.ByVtable)
		} else {
			c.seen.Add(o.Address, len(o.Data))
		}
	})
	var plan *graph.Plan
	each(func(o *prop.Object) {
		if plan == nil || plan.Type != o.Type {
			plan = c.planner.Plan(o.Type)
		}
		c.holder.plan, c.holder.Address, c.holder.Data = plan, o.Address, o.Data
		for {
			c.visitor.WalkNew(c.holder.plan, c.holder.Data, &c.seen)
			last := len(c.waiting) - 1
			if last < 0 {
				break
			}
			c.holder, c.waiting = c.waiting[last], c.waiting[:last]
		}
	})
	clear(c.waiting[:cap(c.waiting)]) // or it would keep this frame's bytes alive
	frame.Owned, c.count, c.owned = c.owned, len(c.owned), nil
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
		c.add(e, e.Address, c.from.Keep(e.Address, t.Size), t, dangling)
	case e.Kind == graph.One:
		if o := c.object(e.Address, t); o.Address == e.Address || c.seen.Add(o.Address, graph.ByVtable) {
			c.add(e, o.Address, o.Data, o.Type, o.Type)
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
	var data []byte
	switch offset, within := address-c.holder.Address, c.holder.Data; {
	case offset < uint64(len(within)) && size <= len(within)-int(offset) && e.Target.Empty():
		data = within[offset:][:size:size] // as a short string is
	case !c.seen.Add(address, size):
		return
	case size <= mostBytes:
		data = c.from.Keep(address, size)
	}
	c.add(e, address, data, e.Target.Type, fault)
}

// add takes an object of a type, or a fault in its place if there is no data.
func (c *capture) add(e *graph.Edge, address uint64, data []byte, t, fault *prop.Type) {
	plan := e.Target
	if data == nil {
		c.notes.Add("a %s at %#x is unreadable: %s", plan.Type.Name, address, fault.Fault)
		t = fault
	}
	if t != plan.Type {
		plan = c.planner.Plan(t)
	}
	c.owned, c.bytes = append(c.owned, prop.Object{Type: t, Address: address, Data: data}), c.bytes+len(data)
	if !plan.Empty() {
		c.waiting = append(c.waiting, unwalked{plan, memory.Range{Address: address, Data: data}})
	}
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
