package custom

import (
	"bytes"
	"encoding/binary"

	"github.com/physbed/physbed/snoopclient/engine"
	"github.com/physbed/physbed/snoopclient/engine/custom/internal/binding"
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
	block       memory.Range // of the burst, which the last object lay in
	classes     classCache
	pointerSize int
	notes       engine.Notes

	planner graph.Planner
	visitor graph.Visitor
	seen    seenSet
	owned   prop.Objects
	// listed are the objects that may be bodies or joints, which Owned leaves out.
	listed    []listedObject
	program   *binding.Program
	known     map[*prop.Type]*class
	classList []*class
	count     int // of the last frame's owned objects
	bytes     int

	puttingOff       bool
	waiting          []*class // that have a queue, the next last
	batch            []memory.Range
	addresses, sizes [batchItems]uint64
}

// listedObject holds no pointer, so that the garbage collector passes it by.
type listedObject struct {
	address uint64
	class   int // in classList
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
	c.from, c.block, c.visitor.Visit = from, memory.Range{}, c.follow
	c.notes.Take()
	c.seen.reset()
	for _, k := range c.classList {
		k.queue = k.queue[:0] // of a walk that was given up
	}
	c.puttingOff = true
	c.owned, c.listed, c.bytes = prop.ObjectsWithin(from.Kept(), c.count+c.count/32), c.listed[:0], 0
	c.walkFrom(&root)
}

// walkFrom takes what an object reaches, but not the object.
func (c *capture) walkFrom(o *prop.Object) {
	if class := c.classOf(o.Type); c.seen.add(o.Address, class.key) {
		c.enqueue(class, o.Address, o.Data)
		c.drain()
	}
}

// finish gives a frame what was taken, and what only its bodies and joints reach.
func (c *capture) finish(from *memory.Snapshot, frame *world.Frame) {
	c.from = from
	c.walkPutOff()
	if c.sortListed() < len(frame.Bodies)+len(frame.Joints) {
		for i := range frame.Bodies {
			c.walkFrom(&frame.Bodies[i].Raw)
		}
		for i := range frame.Joints {
			c.walkFrom(&frame.Joints[i].Raw)
		}
		c.sortListed()
	}
	frame.Owned, c.count, c.owned = c.owned, c.owned.Len(), prop.Objects{}
	c.release()
}

// sortListed counts the listed objects that are bodies or joints, and owns the rest.
func (c *capture) sortListed() (count int) {
	next := 0
	for _, o := range c.listed {
		switch t := c.classList[o.class].Type; {
		case c.program.IsBody(next, o.address, t): // they mostly come in the same order
			next, count = next+1, count+1
		case c.program.ClassAt(o.address) == t:
			count++
		default:
			c.owned.AddBytes(t, o.address, c.from.Keep(o.address, t.Size))
		}
	}
	c.listed = c.listed[:0]
	return count
}

// follow takes what any kind of edge leads to.
func (c *capture) follow(e *graph.Edge) {
	if e.Err != nil {
		c.notes.Add("a %s is unreadable: %v", e.Holder.Name, e.Err)
	}
	if e.Err != nil || e.Count == 0 || c.full() {
		return
	}
	switch target := c.classOf(e.Target.Type); e.Kind {
	case graph.One:
		if c.seen.add(e.Address, target.key) {
			c.takeObjects(target, []uint64{e.Address})
		}
	case graph.Many:
		c.take(target, e.Address, e.Count*target.Size, danglingRun)
	case graph.Text:
		c.take(target, e.Address, c.textSize(e.Address), dangling)
	case graph.Linked:
		c.takeNodes(e.Holder, target, e.Extent)
	}
}

func (c *capture) full() bool {
	full := c.owned.Len()+len(c.listed) >= mostObjects || c.bytes >= mostBytes
	if full {
		c.notes.Add("the root reaches over %d objects or %d MB, so the rest is not captured; mark what isn't physics PHYSBED_SKIP", mostObjects, mostBytes>>20)
	}
	return full
}

func (c *capture) takeNodes(holder *prop.Type, node *class, extent prop.Extent) {
	read := func(address uint64) []byte {
		c.bytes += node.Size
		c.take(node, address, node.Size, dangling)
		return c.from.Keep(address, node.Size)
	}
	if err := holder.Nodes(extent, read, func(uint64, []byte) {}); err != nil {
		c.notes.Add("a %s is unreadable: %v", holder.Name, err)
	}
}

// take takes items that lie back to back, unless it has them.
func (c *capture) take(items *class, address uint64, size int, fault *prop.Type) {
	if !c.seen.add(address, sizeKey(size)) {
		return
	}
	data := c.block.Slice(address, size)
	if data == nil && size <= mostBytes {
		data = c.from.Keep(address, size)
	}
	if data == nil {
		c.addFault(items.Type, prop.Object{Type: fault, Address: address})
		return
	}
	c.owned.AddBytes(items.Type, address, data)
	c.enqueue(items, address, data)
}

// takeObjects takes objects that have just been added to those seen.
func (c *capture) takeObjects(pointedAs *class, addresses []uint64) {
	for len(addresses) > 0 {
		address := addresses[0]
		data := c.block.From(address)
		if data == nil {
			c.block = c.from.Around(address)
			data = c.block.From(address)
		}
		if class, vtable := pointedAs.derived(data); class != nil {
			addresses = addresses[c.takeAlike(class, vtable, pointedAs.vtableBits, addresses):]
			continue
		}
		if class, whole, data := c.identify(pointedAs, address); class != nil {
			c.takeObject(class, whole, data)
		}
		addresses = addresses[1:]
	}
}

func (c *capture) takeObject(k *class, address uint64, data []byte) {
	if k.mayBeListed {
		c.listed = append(c.listed, listedObject{address, k.number})
	} else {
		c.owned.AddBytes(k.Type, address, data)
	}
	c.enqueue(k, address, data)
}

// takeAlike takes objects for as long as they have one vtable and lie in the block, and says how many did.
func (c *capture) takeAlike(k *class, vtable, vtableBits uint64, addresses []uint64) int {
	for i, address := range addresses {
		data := c.block.Slice(address, max(k.Size, 8))
		if data == nil || binary.LittleEndian.Uint64(data)&vtableBits != vtable {
			return i
		}
		data = data[:k.Size:k.Size]
		if k.mayBeListed && len(k.queue) > 0 { // it has edges, and is waiting already
			c.listed, c.bytes = append(c.listed, listedObject{address, k.number}), c.bytes+len(data)
			k.push(address, data)
		} else {
			c.takeObject(k, address, data)
		}
	}
	return len(addresses)
}

// identify returns no class for an object that can't be read, or was taken by way of another base.
func (c *capture) identify(pointedAs *class, address uint64) (_ *class, whole uint64, data []byte) {
	o := c.object(address, pointedAs.Type)
	if o.Address != address && !c.seen.add(o.Address, byVtable) {
		return nil, 0, nil
	}
	if o.Data == nil {
		c.addFault(pointedAs.Type, o)
		return nil, 0, nil
	}
	class := c.classOf(o.Type)
	if o.Address == address {
		pointedAs.learn(o.Data, class)
	}
	return class, o.Address, o.Data
}

func (c *capture) addFault(wanted *prop.Type, o prop.Object) {
	c.notes.Add("a %s at %#x is unreadable: %s", wanted.Name, o.Address, o.Type.Fault)
	c.owned.Add(o)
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
