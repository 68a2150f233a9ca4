package kit

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/samber/lo"
)

// Class is a C++ class with a vtable.
type Class struct {
	Name string
	// Lineage is the class and all its bases, nearest first.
	Lineage []Ancestor
	// Top is how far the whole object starts before this vtable's pointer. It is
	// zero unless the pointer belongs to a second base.
	Top uint64
}

// Ancestor is a class within another.
type Ancestor struct {
	Name   string
	Offset uint64
}

// IsA reports whether the object at this vtable's pointer can be read as the
// named class. A nil class is nothing.
func (c *Class) IsA(name string) bool {
	return c.Nearest(func(candidate string) bool { return candidate == name }) != ""
}

// IsAny reports whether the whole object is of the named class, whichever of its bases this vtable belongs to.
func (c *Class) IsAny(name string) bool {
	return c != nil && slices.ContainsFunc(c.Lineage, func(ancestor Ancestor) bool { return ancestor.Name == name })
}

// Nearest returns the most derived class at this vtable's pointer that known accepts, or "".
func (c *Class) Nearest(known func(name string) bool) string {
	if c == nil {
		return ""
	}
	nearest, _ := lo.Find(c.Lineage, func(ancestor Ancestor) bool { return ancestor.Offset == c.Top && known(ancestor.Name) })
	return nearest.Name
}

// Limits on what type information may claim.
const (
	largestObject = 1 << 24
	maxAncestors  = 256
)

// Classes tells classes by their vtables: from run-time type information, which
// stripping leaves, or from a table that the game publishes.
type Classes struct {
	from      memory.Reader
	published map[uint64]*Class
	byVtable  map[uint64]*Class
}

// NewClasses reads type information from an address space.
func NewClasses(from memory.Reader) *Classes {
	return &Classes{from: from, published: map[uint64]*Class{}, byVtable: map[uint64]*Class{}}
}

// Publish names a vtable that has no type information. top is as in [Class].
func (c *Classes) Publish(vtable uint64, name string, top uint64) {
	c.published[vtable] = &Class{Name: name, Lineage: []Ancestor{{Name: name}}, Top: top}
	delete(c.byVtable, vtable)
}

// HasPublished reports whether any vtable has been named by the game or by a symbol.
func (c *Classes) HasPublished() bool { return len(c.published) > 0 }

// At returns the class of the object at an address, or nil.
func (c *Classes) At(object uint64) *Class {
	vtable, _ := memory.Word(c.from, object)
	return c.Of(vtable)
}

// Of returns the class whose objects start with this vtable pointer, or nil.
func (c *Classes) Of(vtable uint64) *Class {
	class, known := c.byVtable[vtable]
	if known {
		return class
	}
	if class = c.readItanium(vtable); class == nil {
		class = cmp.Or(c.readMicrosoft(vtable), c.published[vtable])
	}
	const maxRemembered = 1 << 18 // scribbled memory offers endless vtables
	if len(c.byVtable) >= maxRemembered {
		clear(c.byVtable)
	}
	c.byVtable[vtable] = class
	return class
}

// Instances scans the program's memory for what may be objects of a class or its
// subclasses. A stray copy of a vtable pointer looks the same, so check each one.
func (t *Target) Instances(ctx context.Context, class string) ([]uint64, error) {
	inModule := newModuleTest(t.Mappings)
	var found []uint64
	var rejected [1024]uint64 // spares the map most of a heap's vtable pointers
	const maxInstances = 1 << 16
	err := memory.Scan(ctx, t.Space, func(address uint64, words []uint64) {
		for i, word := range words {
			if word-inModule.low >= inModule.span || word%8 != 0 {
				continue
			}
			slot := &rejected[word/8%uint64(len(rejected))]
			switch {
			case *slot == word:
			case !inModule.holds(word) || !t.Classes.Of(word).IsA(class):
				*slot = word
			case len(found) < maxInstances:
				found = append(found, address+8*uint64(i))
			}
		}
	})
	return found, err
}

// moduleTest tells whether an address is in an executable or a library, as a vtable is.
type moduleTest struct {
	low, span uint64
	mappings  []memory.Mapping
}

func newModuleTest(mappings []memory.Mapping) moduleTest {
	var test moduleTest
	for _, m := range mappings {
		if m.Path != "" && !m.Shared {
			test.mappings = append(test.mappings, m)
			test.low = test.mappings[0].Start
			test.span = m.End - test.low
		}
	}
	return test
}

func (t moduleTest) holds(address uint64) bool {
	i := sort.Search(len(t.mappings), func(i int) bool { return t.mappings[i].End > address })
	return i < len(t.mappings) && t.mappings[i].Start <= address
}
