package custom

import (
	"encoding/binary"
	"slices"

	"github.com/physbed/physbed/snoopclient/internal/room"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world/graph"
	"github.com/physbed/physbed/world/prop"
)

// The walk takes like objects in batches, a field at a time. Its loops are then
// short, and the processor waits for many objects at once.
const (
	batchBytes = 16 << 10 // stay in the nearest cache
	batchItems = 256
)

// class is a type as the walk knows it.
type class struct {
	*prop.Type
	number      int
	key         uint64 // among those seen
	mayBeListed bool
	hasEdges    bool
	columns     graph.Columns
	targets     []*class // of the pointers, sequences and inner columns, once a batch needs them

	queue []memory.Range // objects and arrays whose edges have yet to be followed

	// The queue of a class whose pointers the adapter follows is put off until it has.
	adapterFollows bool

	vtableBits uint64
	byVtable   [8]knownVtable
}

// knownVtable is one of an object whose first base is the class.
type knownVtable struct {
	vtable uint64
	class  *class
}

func (c *capture) classOf(t *prop.Type) *class {
	if known := c.known[t]; known != nil {
		return known
	}
	plan := c.planner.Plan(t)
	made := &class{Type: t, number: len(c.classList), key: sizeKey(t.Size), mayBeListed: c.program.MayList(t), hasEdges: !plan.Empty(), columns: plan.Split()}
	all := &made.columns
	made.adapterFollows = all.Sequences == nil && all.Inner == nil && all.Rest.Empty() && c.program.MayFollow(t, all.Pointers)
	if t.HasVtable {
		made.key, made.vtableBits = byVtable, 1<<(8*c.pointerSize)-1
	}
	c.known[t], c.classList = made, append(c.classList, made)
	return made
}

func (k *class) vtableOf(object []byte) (uint64, *knownVtable) {
	vtable := binary.LittleEndian.Uint64(object) & k.vtableBits
	return vtable, &k.byVtable[vtable*0x9E3779B97F4A7C15>>61]
}

// derived is the class of the object that some bytes start with, if they hold it all and the like has been met.
func (k *class) derived(data []byte) (derived *class, vtable uint64) {
	if len(data) >= 8 {
		if vtable, known := k.vtableOf(data); known.vtable == vtable && known.class != nil && len(data) >= known.class.Size {
			return known.class, vtable
		}
	}
	return nil, 0
}

func (k *class) learn(object []byte, derived *class) {
	if len(object) >= 8 {
		vtable, known := k.vtableOf(object)
		known.vtable, known.class = vtable, derived
	}
}

func (c *capture) enqueue(k *class, address uint64, data []byte) {
	if c.bytes += len(data); k.hasEdges {
		if len(k.queue) == 0 && (!k.adapterFollows || !c.puttingOff) {
			c.waiting = append(c.waiting, k)
		}
		k.push(address, data)
	}
}

// push sets a range field by field, since copying a struct that was just built makes the processor wait.
func (k *class) push(address uint64, data []byte) {
	added := room.Extend(&k.queue)
	added.Address, added.Data = address, data
}

// drain goes deep first, while a batch's neighbours are in the cache.
func (c *capture) drain() {
	for len(c.waiting) > 0 {
		k := c.waiting[len(c.waiting)-1]
		if c.takeBatch(k); len(k.queue) == 0 {
			c.waiting = c.waiting[:len(c.waiting)-1]
		}
		if !c.full() {
			c.walkBatch(k)
		}
	}
}

// walkPutOff walks what the adapter turned out not to follow.
func (c *capture) walkPutOff() {
	c.puttingOff = false
	for _, k := range c.classList {
		if !k.adapterFollows {
			continue
		}
		k.queue = slices.DeleteFunc(k.queue, func(items memory.Range) bool { return c.program.Followed(items, k.Type, k.columns.Pointers) })
		if len(k.queue) > 0 {
			c.waiting = append(c.waiting, k)
		}
	}
	c.drain()
}

// release lets go of the frame's bytes.
func (c *capture) release() {
	for _, k := range c.classList {
		clear(k.queue[:cap(k.queue)])
	}
	clear(c.batch[:cap(c.batch)])
	c.block = memory.Range{}
}

// takeBatch takes the end of a class's queue, or the start of a long array that lies there.
func (c *capture) takeBatch(k *class) {
	left, first := min(batchItems, batchBytes/k.Size+1)*k.Size, len(k.queue)
	for ; first > 0 && len(k.queue[first-1].Data) <= left; first-- {
		left -= len(k.queue[first-1].Data)
	}
	if first == len(k.queue) {
		long := &k.queue[first-1]
		c.batch = append(c.batch[:0], memory.Range{Address: long.Address, Data: long.Data[:left]})
		long.Address, long.Data = long.Address+uint64(left), long.Data[left:]
		return
	}
	if first == 0 {
		c.batch, k.queue = k.queue, c.batch[:0]
		return
	}
	c.batch, k.queue = append(c.batch[:0], k.queue[first:]...), k.queue[:first]
}

// walkBatch goes from the last field to the first, so that what the first leads to is walked next.
func (c *capture) walkBatch(k *class) {
	columns := &k.columns
	if k.targets == nil {
		for _, column := range slices.Concat(columns.Pointers, columns.Sequences, columns.Inner) {
			k.targets = append(k.targets, c.classOf(column.Target.Type))
		}
	}
	if !columns.Rest.Empty() {
		for _, items := range c.batch {
			c.visitor.Walk(columns.Rest, items.Data)
		}
	}
	sequences, inner := k.targets[len(columns.Pointers):], k.targets[len(columns.Pointers)+len(columns.Sequences):]
	for i := range slices.Backward(columns.Pointers) {
		c.followPointers(&columns.Pointers[i], k.Size, k.targets[i])
	}
	for i := range slices.Backward(columns.Sequences) {
		c.followSequences(&columns.Sequences[i], k.Size, sequences[i])
	}
	for i := range slices.Backward(columns.Inner) {
		c.enterInner(&columns.Inner[i], k.Size, inner[i])
	}
}
