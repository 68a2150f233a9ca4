package prop

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// MaxItems is the longest container or array that is believed.
const MaxItems = 1 << 28

// ContainerForm says how a container keeps its items.
type ContainerForm string

// The forms of container. The type's Elem is the item, but in a list or a tree
// it is the node, whose fields are the links (next, or left and right) and then the item.
const (
	Sequence     ContainerForm = "sequence" // Data points at the items, back to back
	InlineArray  ContainerForm = "array"    // Data is the items
	Optional     ContainerForm = "optional" // Data is the item, and Count says if it is there
	SmartPointer ContainerForm = "pointer"  // Data points at one item, or is null
	LinkedList   ContainerForm = "list"     // Data points at the first node
	Tree         ContainerForm = "tree"     // Data points at the root node
)

// Container says where a class such as std::vector keeps its items.
type Container struct {
	Form ContainerForm `json:"form"`
	Data Slot          `json:"data"`
	// The length is Count, or the distance from Data to End. Capacity is
	// likewise; a list's is the number of its hash buckets.
	Count       Slot `json:"count,omitzero"`
	End         Slot `json:"end,omitzero"`
	Capacity    Slot `json:"capacity,omitzero"`
	CapacityEnd Slot `json:"capacityEnd,omitzero"`
	// Control points at the block that counts a shared pointer's owners.
	Control Slot   `json:"control,omitzero"`
	TagBits uint64 `json:"tagBits,omitempty"` // of Data
	Keyed   bool   `json:"keyed,omitempty"`   // a map or a set
	Ring    bool   `json:"ring,omitempty"`    // a list whose last link is not null
	// Terminated says that room for one more item is always kept, as for a string's zero.
	Terminated bool `json:"terminated,omitempty"`
	// Resize names the method that sets the length, for generated code.
	Resize string `json:"resize,omitempty"`
}

// Slot is some bytes of an object. The zero Slot is absent.
type Slot struct {
	Offset int `json:"offset"`
	Size   int `json:"size"`
}

// Read returns the slot's unsigned value, or zero when the bytes are too few.
func (s Slot) Read(data []byte) (value uint64) {
	switch {
	case s.Offset+s.Size > len(data) || s.Size > 8:
	case s.Size == 8:
		return binary.LittleEndian.Uint64(data[s.Offset:])
	default:
		for i := range s.Size {
			value |= uint64(data[s.Offset+i]) << (8 * i)
		}
	}
	return value
}

func (c *Container) slots() []Slot {
	return []Slot{c.Data, c.Count, c.End, c.Capacity, c.CapacityEnd, c.Control}
}

// Inline reports whether the items lie within the container itself.
func (c *Container) Inline() bool { return c.Form == InlineArray || c.Form == Optional }

// Linked reports whether the items lie in nodes.
func (c *Container) Linked() bool { return c.Form == LinkedList || c.Form == Tree }

// Item returns the type of a container's items, and their offset within a node.
func (t *Type) Item() Field {
	if t.Container.Linked() {
		return t.Elem.Fields[len(t.Elem.Fields)-1]
	}
	return Field{Type: t.Elem}
}

// Extent is where a container's items or nodes are, and how many.
type Extent struct {
	Address  uint64 // zero for inline items
	Count    int
	Capacity int // at least Count, except in a list
}

// Extent reads a container's header, and checks that it makes sense.
func (t *Type) Extent(data []byte) (Extent, error) {
	c, stride := t.Container, uint64(max(t.Elem.Size, 1))
	if len(data) < t.Size {
		return Extent{}, errors.New("cut short")
	}
	address, count, capacity := c.Data.Read(data)&^c.TagBits, c.Count.Read(data), c.Capacity.Read(data)
	if c.End.Size > 0 {
		count = (c.End.Read(data) - address) / stride
	}
	if c.CapacityEnd.Size > 0 {
		capacity = (c.CapacityEnd.Read(data) - address) / stride
	}
	limit := uint64(MaxItems)
	switch {
	case c.Form == Sequence:
	case c.Form == SmartPointer:
		count = min(address, 1)
	case c.Inline():
		address, limit = 0, uint64(c.Data.Size)/stride
		if capacity = limit; c.Count.Size == 0 {
			count = limit
		}
	}
	if count > limit || count > 0 && address == 0 && !c.Inline() {
		return Extent{}, fmt.Errorf("a length of %d", int64(count))
	}
	// A short string keeps its text where its capacity would be.
	if capacity > MaxItems || capacity < count && !c.Linked() {
		capacity = count
	}
	return Extent{address, int(count), int(capacity)}, nil
}

var (
	errNodeMissing = errors.New("a node is missing")
	errNodeCycle   = errors.New("its nodes form a cycle, or disagree with its length")
)

// Nodes visits the nodes of a list or a tree in order. Read returns a node's bytes, or nil.
func (t *Type) Nodes(extent Extent, read func(address uint64) []byte, visit func(address uint64, node []byte)) error {
	if t.Container.Form == Tree {
		return t.treeNodes(extent, read, visit)
	}
	next, at := link(t.Elem.Fields[0]), extent.Address
	var mark uint64 // moves on at each power of two, so that a cycle comes back to it
	for i := range extent.Count {
		if at == mark || at == 0 {
			return errNodeCycle
		}
		node := read(at)
		if len(node) < t.Elem.Size {
			return errNodeMissing
		}
		visit(at, node)
		if i&(i-1) == 0 {
			mark = at
		}
		at = next.Read(node)
	}
	if at != 0 && !t.Container.Ring {
		return errNodeCycle
	}
	return nil
}

func link(field Field) Slot { return Slot{field.Offset, field.Type.Size} }

func (t *Type) treeNodes(extent Extent, read func(uint64) []byte, visit func(uint64, []byte)) error {
	left, right, remaining := link(t.Elem.Fields[0]), link(t.Elem.Fields[1]), extent.Count
	var walk func(at uint64, depth int) error
	walk = func(at uint64, depth int) error {
		if at == 0 {
			return nil
		}
		if remaining--; remaining < 0 || depth > 2*MaxDepth {
			return errNodeCycle
		}
		node := read(at)
		if len(node) < t.Elem.Size {
			return errNodeMissing
		}
		if err := walk(left.Read(node), depth+1); err != nil {
			return err
		}
		visit(at, node)
		return walk(right.Read(node), depth+1)
	}
	if err := walk(extent.Address, 0); err != nil || remaining == 0 {
		return err
	}
	return errNodeCycle
}

func (t *Type) checkContainer() error {
	c := t.Container
	for _, slot := range c.slots() {
		if slot.Offset < 0 || slot.Size < 0 || slot.Offset > t.Size || slot.Size > t.Size-slot.Offset {
			return errors.New("a container's field lies outside it")
		}
	}
	links := map[ContainerForm]int{LinkedList: 1, Tree: 2}[c.Form]
	switch {
	case t.Kind != Struct || t.Elem == nil:
		return errors.New("a container must be a struct with an item type")
	case c.Form != Sequence && c.Form != SmartPointer && !c.Inline() && !c.Linked():
		return fmt.Errorf("%q is no form of container", c.Form)
	case c.Linked() && len(t.Elem.Fields) != links+1:
		return fmt.Errorf("the node of a %s must have %d fields", c.Form, links+1)
	}
	return nil
}

func (d decoder) container(n Node, t *Type, data []byte) Node {
	c := t.Container
	extent, err := t.Extent(data)
	switch {
	case err != nil:
		return unreadable(n, err.Error())
	case c.Form == SmartPointer:
		return d.pointer(n, &Type{Kind: Pointer, Size: c.Data.Size, Elem: t.Elem}, data[c.Data.Offset:], -1)
	case c.Form == Optional && extent.Count == 0:
		n.Text = "none"
		return n
	case c.Form == Optional:
		return d.value(n, t.Elem, data[c.Data.Offset:])
	case c.Form == InlineArray || extent.Count == 0:
		return d.elements(n, t.Item().Type, data[c.Data.Offset:], extent.Count)
	case c.Linked():
		return d.linked(n, t, extent)
	}
	items := d.follow(n, t.Elem, extent.Address, extent.Count)
	if items.Form == Link && len(t.Fields) > 0 { // with no items to show, its own fields say most
		n.Text = items.Text
		return d.class(n, t, t.Bases, data)
	}
	return items
}

func (d decoder) linked(n Node, t *Type, extent Extent) Node {
	if d.pointers == nil {
		return d.follow(n, t.Elem, extent.Address, extent.Count)
	}
	item := t.Item()
	var items [][]byte
	err := t.Nodes(extent, func(address uint64) []byte {
		node, _ := d.pointers.Resolve(address, t.Elem.Size)
		return node.Data
	}, func(_ uint64, node []byte) { items = append(items, from(node, item.Offset)) })
	if err != nil {
		return unreadable(n, err.Error())
	}
	return d.list(n, item.Type, len(items), func(i int) []byte { return items[i] })
}
