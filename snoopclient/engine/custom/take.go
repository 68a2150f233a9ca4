package custom

import (
	"bytes"
	"encoding/binary"

	"github.com/physbed/physbed/world/graph"
	"github.com/physbed/physbed/world/prop"
)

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
		if c.full() { // one batch of scribbled lengths could take gigabytes
			return
		}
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
