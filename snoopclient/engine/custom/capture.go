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
	classes     classCache
	pointerSize int
	notes       engine.Notes

	planner graph.Planner
	visitor graph.Visitor
	seen    graph.Seen
	owned   []prop.Object
	// listed are the objects that may be bodies or joints, which Owned leaves out.
	listed    []listedObject
	mayList   func(*prop.Type) bool
	recent    *class
	known     map[*prop.Type]*class
	classList []*class
	count     int // of the last frame's owned objects
	bytes     int
	waiting   []unwalked
	depth     int
	holder    struct{ start, end uint64 } // of the object that is being walked
}

// listedObject holds no pointer, so that the garbage collector passes it by.
type listedObject struct {
	address uint64
	class   int // in classList
}

// unwalked is an object whose edges have yet to be followed.
type unwalked struct {
	plan *graph.Plan
	memory.Range
}

type class struct {
	plan        *graph.Plan
	mayBeListed bool
	number      int
}

func (c *capture) classOf(t *prop.Type) *class {
	if c.recent == nil || c.recent.plan.Type != t {
		if c.recent = c.known[t]; c.recent == nil {
			c.recent = &class{c.planner.Plan(t), c.mayList(t), len(c.classList)}
			c.known[t], c.classList = c.recent, append(c.classList, c.recent)
		}
	}
	return c.recent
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

// walk takes all that the root reaches. It needs nothing from the adapter, so the two can run at once.
func (c *capture) walk(from *memory.Snapshot, root prop.Object) {
	c.from, c.visitor.Visit, c.visitor.Expect = from, c.follow, from.WillKeep
	c.notes.Take()
	c.seen.Reset()
	c.owned, c.listed, c.bytes = make([]prop.Object, 0, c.count+c.count/32), c.listed[:0], 0
	c.walkFrom(&root)
}

// walkFrom takes what an object reaches, but not the object.
func (c *capture) walkFrom(o *prop.Object) {
	size := len(o.Data)
	if o.Type.HasVtable {
		size = graph.ByVtable
	}
	if !c.seen.Add(o.Address, size) {
		return
	}
	c.enter(c.classOf(o.Type).plan, o.Address, o.Data)
	for len(c.waiting) > 0 {
		last := len(c.waiting) - 1
		next := c.waiting[last]
		c.waiting[last], c.waiting = unwalked{}, c.waiting[:last]
		c.bytes -= len(next.Data) // it is counted again
		c.enter(next.plan, next.Address, next.Data)
	}
}

// enter follows an object's edges, at once if it can, while its bytes are in the cache.
func (c *capture) enter(plan *graph.Plan, address uint64, data []byte) {
	const deepest = 16
	if c.bytes += len(data); plan.Empty() {
		return
	}
	if c.depth == deepest {
		c.waiting = append(c.waiting, unwalked{plan, memory.Range{Address: address, Data: data}})
		return
	}
	outer := c.holder
	c.holder.start, c.holder.end, c.depth = address, address+uint64(len(data)), c.depth+1
	c.visitor.WalkNew(plan, data, &c.seen)
	c.holder, c.depth = outer, c.depth-1
}

// finish gives a frame what was taken, and what only its bodies and joints reach.
func (c *capture) finish(from *memory.Snapshot, frame *world.Frame, classAt func(uint64) *prop.Type) {
	c.from, c.visitor.Expect = from, nil
	if c.sortListed(frame, classAt) < len(frame.Bodies)+len(frame.Joints) {
		for i := range frame.Bodies {
			c.walkFrom(&frame.Bodies[i].Raw)
		}
		for i := range frame.Joints {
			c.walkFrom(&frame.Joints[i].Raw)
		}
		c.sortListed(frame, classAt)
	}
	frame.Owned, c.count, c.owned = c.owned, len(c.owned), nil
}

// sortListed counts the listed objects that are bodies or joints, and owns the rest.
func (c *capture) sortListed(frame *world.Frame, classAt func(uint64) *prop.Type) (count int) {
	bodies := frame.Bodies // which mostly come in the same order
	for _, o := range c.listed {
		switch t := c.classList[o.class].plan.Type; {
		case len(bodies) > 0 && bodies[0].Raw.Address == o.address && bodies[0].Raw.Type == t:
			bodies, count = bodies[1:], count+1
		case classAt(o.address) == t:
			count++
		default:
			c.owned = append(c.owned, prop.Object{Type: t, Address: o.address, Data: c.from.Keep(o.address, t.Size)})
		}
	}
	c.listed = c.listed[:0]
	return count
}

// follow must not look at its edge once it has entered an object, which reuses it.
func (c *capture) follow(e *graph.Edge) {
	t := e.Target.Type
	switch {
	case e.Err != nil:
		c.notes.Add("a %s is unreadable: %v", e.Holder.Name, e.Err)
	case len(c.owned)+len(c.listed) >= mostObjects || c.bytes >= mostBytes:
		c.notes.Add("the root reaches over %d objects or %d MB, so the rest is not captured; mark what isn't physics PHYSBED_SKIP", mostObjects, mostBytes>>20)
	case e.Kind == graph.One:
		c.takeOne(e.Address, t)
	case e.Kind == graph.Many:
		c.take(e.Target, e.Address, e.Count*t.Size, danglingRun)
	case e.Kind == graph.Text:
		c.take(e.Target, e.Address, c.textSize(e.Address), dangling)
	case e.Kind == graph.Linked:
		c.takeNodes(e.Holder, e.Target, e.Extent)
	}
}

func (c *capture) takeNodes(holder *prop.Type, node *graph.Plan, extent prop.Extent) {
	read := func(address uint64) []byte {
		c.bytes += node.Type.Size
		c.take(node, address, node.Type.Size, dangling)
		return c.from.Keep(address, node.Type.Size)
	}
	if err := holder.Nodes(extent, read, func(uint64, []byte) {}); err != nil {
		c.notes.Add("a %s is unreadable: %v", holder.Name, err)
	}
}

func (c *capture) take(plan *graph.Plan, address uint64, size int, fault *prop.Type) {
	// What lies within its holder, as a short string does, is seldom reached any other way.
	within := address >= c.holder.start && address < c.holder.end && plan.Empty()
	if !within && !c.seen.Add(address, size) {
		return
	}
	var data []byte
	if size <= mostBytes {
		data = c.from.Keep(address, size)
	}
	if data == nil {
		c.addFault(plan.Type, prop.Object{Type: fault, Address: address})
		return
	}
	c.owned = append(c.owned, prop.Object{})
	added := &c.owned[len(c.owned)-1]
	added.Type, added.Address, added.Data = plan.Type, address, data // copying it whole would make the processor wait
	c.enter(plan, address, data)
}

func (c *capture) takeOne(address uint64, pointedAs *prop.Type) {
	o := c.object(address, pointedAs)
	if o.Address != address && !c.seen.Add(o.Address, graph.ByVtable) {
		return
	}
	if o.Data == nil {
		c.addFault(pointedAs, o)
		return
	}
	class := c.classOf(o.Type)
	if class.mayBeListed {
		c.listed = append(c.listed, listedObject{o.Address, class.number})
	} else {
		c.owned = append(c.owned, o)
	}
	c.enter(class.plan, o.Address, o.Data)
}

func (c *capture) addFault(wanted *prop.Type, o prop.Object) {
	c.notes.Add("a %s at %#x is unreadable: %s", wanted.Name, o.Address, o.Type.Fault)
	c.owned = append(c.owned, o)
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
