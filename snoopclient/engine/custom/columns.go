package custom

import (
	"math"

	"github.com/physbed/physbed/snoopclient/internal/prefetch"
	"github.com/physbed/physbed/snoopclient/internal/unchecked"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world/graph"
	"github.com/physbed/physbed/world/prop"
)

func (c *capture) followPointers(column *graph.Column, size int, target *class) {
	all := gather(&c.addresses, c.batch, column.Address, size, ^column.TagBits)
	fresh := c.seen.addAll(withoutRuns(all), target.key)
	if len(fresh) > 0 {
		c.fetch(fresh, target)
		c.takeObjects(target, fresh)
	}
}

// fetch asks for objects that lie apart, so that the processor waits for them all at once.
func (c *capture) fetch(addresses []uint64, k *class) {
	var last uint64
	for _, address := range addresses {
		if prefetch.Jumps(last, address) {
			c.from.WillKeep(address, min(k.Size, 256))
		}
		last = address
	}
}

// gather takes eight bytes of each item of a batch.
//
//go:noinline // in a long caller, its loop would have no registers
func gather(to *[batchItems]uint64, batch []memory.Range, offset, size int, bits uint64) []uint64 {
	if offset < 0 || offset+8 > size { // a type is checked as it is loaded
		panic("custom: a field lies outside its class")
	}
	count := 0
	for i := range batch {
		items := batch[i].Data
		for at := offset; at-offset+size <= len(items); at += size {
			to[uint8(count)] = unchecked.Of(items, 1).Uint64(at) & bits
			count++
		}
	}
	return to[:count]
}

// withoutRuns also leaves out null pointers.
func withoutRuns(addresses []uint64) []uint64 {
	kept, last := 0, uint64(0)
	for _, address := range addresses {
		if address != last && address != 0 {
			addresses[kept], kept, last = address, kept+1, address
		}
	}
	return addresses[:kept]
}

// followSequences has a loop for each part of its work, since one for all would have too few registers.
func (c *capture) followSequences(column *graph.Column, size int, target *class) {
	addresses := gather(&c.addresses, c.batch, column.Address, size, ^column.TagBits)
	sizes := c.sizesOf(column, size, addresses)
	next := 0
	for i := range c.batch {
		holder := &c.batch[i]
		for at := 0; at+size <= len(holder.Data); at, next = at+size, next+1 {
			address, length := addresses[next], int(sizes[next])
			if length == 0 {
				continue
			}
			if length < 0 {
				_, err := column.Holder.Extent(holder.Data[at+column.Offset:])
				c.follow(&graph.Edge{Holder: column.Holder, Err: err})
			} else if within := holder.Slice(address, length); within != nil && !target.hasEdges {
				c.owned.AddBytes(target.Type, address, within) // as a short string is, which is seldom reached any other way
			} else {
				c.take(target, address, length, danglingRun)
			}
		}
	}
}

// sizesOf gives the bytes that each of a batch's sequences holds, or all bits set where that makes no sense.
func (c *capture) sizesOf(column *graph.Column, size int, addresses []uint64) []uint64 {
	container, item := column.Holder.Container, uint64(column.Target.Type.Size)
	slot := container.Count
	if container.End.Size > 0 {
		slot = container.End
	}
	// The slot is read as the top or the bottom of a word that lies within the item.
	at := min(column.Offset+slot.Offset, size-8)
	shift := uint(8 * (column.Offset + slot.Offset - at))
	sizes := gather(&c.sizes, c.batch, at, size, (1<<(8*slot.Size)-1)<<shift)
	var lastSpan, count uint64
	for i, address := range addresses {
		if word := sizes[i] >> (shift & 63); container.End.Size == 0 {
			count = word
		} else if span := word - address; span != lastSpan { // a division is slow
			lastSpan, count = span, span/item
		}
		if sizes[i] = count * item; count > prop.MaxItems || count > 0 && address == 0 {
			sizes[i] = math.MaxUint64
		}
	}
	return sizes
}

func (c *capture) enterInner(column *graph.Column, size int, target *class) {
	for _, holder := range c.batch {
		for at := 0; at+size <= len(holder.Data); at += size {
			if start, end := column.Within(holder.Data[at:]); end > start {
				c.bytes -= end - start // its holder has counted it
				c.enqueue(target, holder.Address+uint64(at+start), holder.Data[at+start:at+end])
			}
		}
	}
}
