package engine

import (
	"context"
	"encoding/binary"
	"sort"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/physbed/physbed/snoopclient/memory"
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

// Nearest returns the most derived class at this vtable's pointer that known accepts, or "".
func (c *Class) Nearest(known func(name string) bool) string {
	if c == nil {
		return ""
	}
	for _, ancestor := range c.Lineage {
		if ancestor.Offset == c.Top && known(ancestor.Name) {
			return ancestor.Name
		}
	}
	return ""
}

// Classes tells classes by their vtables: from the run-time type information of
// the Itanium C++ ABI, which stripping leaves, or from a table that the game publishes.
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
	if class = c.read(vtable); class == nil {
		class = c.published[vtable]
	}
	const mostRemembered = 1 << 18 // scribbled memory offers endless vtables
	if len(c.byVtable) >= mostRemembered {
		clear(c.byVtable)
	}
	c.byVtable[vtable] = class
	return class
}

func (c *Classes) read(vtable uint64) *Class {
	var prefix [16]byte // the offset to the top, then the type information
	if vtable%8 != 0 || !memory.Fill(c.from, vtable-16, prefix[:]) {
		return nil
	}
	const largestObject = 1 << 24
	class := &Class{Top: -binary.LittleEndian.Uint64(prefix[:])}
	if class.Top > largestObject {
		return nil
	}
	type step struct{ info, offset uint64 }
	const mostAncestors = 256
	for queue := []step{{binary.LittleEndian.Uint64(prefix[8:]), 0}}; len(queue) > 0 && len(class.Lineage) < mostAncestors; queue = queue[1:] {
		name, bases, ok := c.typeInfo(queue[0].info)
		if !ok {
			break
		}
		class.Lineage = append(class.Lineage, Ancestor{name, queue[0].offset})
		for _, base := range bases {
			queue = append(queue, step{base.info, queue[0].offset + base.offset})
		}
	}
	if len(class.Lineage) == 0 {
		return nil
	}
	class.Name = class.Lineage[0].Name
	return class
}

type baseInfo struct{ info, offset uint64 }

// typeInfo reads a std::type_info. Its own class says how its bases are listed.
func (c *Classes) typeInfo(info uint64) (name string, bases []baseInfo, ok bool) {
	if info == 0 || info%8 != 0 {
		return "", nil, false
	}
	switch c.mangledName(c.word(c.word(info) - 8)) {
	case "N10__cxxabiv117__class_type_infoE":
	case "N10__cxxabiv120__si_class_type_infoE":
		bases = []baseInfo{{c.word(info + 16), 0}}
	case "N10__cxxabiv121__vmi_class_type_infoE":
		const mostBases, virtual = 64, 1
		for i := range min(c.word(info+16)>>32, mostBases) {
			// A virtual base's place is not fixed, so it is left out.
			if flags := c.word(info + 32 + 16*i); flags&virtual == 0 {
				bases = append(bases, baseInfo{c.word(info + 24 + 16*i), flags >> 8})
			}
		}
	default:
		return "", nil, false
	}
	// gcc marks a class that is local to one file with a star.
	const typeName, longest = "typeinfo name for ", 12 // as a power of two
	name, err := demangle.ToString("_ZTS"+strings.TrimPrefix(c.mangledName(info), "*"), demangle.MaxLength(longest))
	return strings.TrimPrefix(name, typeName), bases, err == nil
}

func (c *Classes) word(address uint64) uint64 {
	word, _ := memory.Word(c.from, address)
	return word
}

func (c *Classes) mangledName(info uint64) string {
	if info == 0 {
		return ""
	}
	name, _ := memory.String(c.from, c.word(info+8), 512)
	return name
}

// Instances scans the program's memory for what may be objects of a class or its
// subclasses. A stray copy of a vtable pointer looks the same, so check each one.
func (t *Target) Instances(ctx context.Context, class string) ([]uint64, error) {
	inModule := newModuleTest(t.Mappings)
	var found []uint64
	var rejected [1024]uint64 // spares the map most of a heap's vtable pointers
	const mostInstances = 1 << 16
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
			case len(found) < mostInstances:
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
