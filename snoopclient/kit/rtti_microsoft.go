package kit

import (
	"github.com/physbed/physbed/snoopclient/memory"
)

// These are the records of Microsoft's type information for 64-bit programs.
// They refer to each other by offsets from the start of their module.
type (
	objectLocator struct {
		Version, Top, _       uint32
		Type, Hierarchy, Self uint32
	}
	classHierarchy struct {
		_, _, Count, Classes uint32
	}
	baseDescriptor struct {
		Type, _, Offset uint32
		VirtualTable    int32 // -1 unless it is, or lies in, a virtual base
	}
)

// readMicrosoft reads the type information of MSVC and clang-cl, which the word before a vtable leads to.
func (c *Classes) readMicrosoft(vtable uint64) *Class {
	var locator objectLocator
	at := c.word(vtable - 8)
	if vtable%8 != 0 || at == 0 || !c.record(at, &locator) || locator.Version != 1 || locator.Top > largestObject {
		return nil
	}
	const moduleAlignment = 4096
	module := at - uint64(locator.Self)
	var hierarchy classHierarchy
	if module%moduleAlignment != 0 || !c.record(module+uint64(locator.Hierarchy), &hierarchy) {
		return nil
	}
	// The class itself comes first, and each base before its own bases.
	places := make([]uint32, min(hierarchy.Count, maxAncestors))
	if !c.record(module+uint64(hierarchy.Classes), places) {
		return nil
	}
	class := &Class{Top: uint64(locator.Top)}
	for i, place := range places {
		var base baseDescriptor
		if !c.record(module+uint64(place), &base) || i == 0 && base.Type != locator.Type {
			break
		}
		const nameInDescriptor = 16 // after std::type_info's vtable pointer and a cache
		mangled, _ := memory.String(c.from, module+uint64(base.Type)+nameInDescriptor, 1024)
		name, ok := demangleMicrosoft(mangled)
		if !ok {
			break
		}
		if base.VirtualTable < 0 { // a virtual base's place is not fixed
			class.Lineage = append(class.Lineage, Ancestor{name, uint64(base.Offset)})
		}
	}
	if len(class.Lineage) == 0 {
		return nil
	}
	class.Name = class.Lineage[0].Name
	return class
}

func (c *Classes) record(address uint64, into any) bool {
	return memory.ReadRecord(memory.From(c.from, address), 0, into)
}
