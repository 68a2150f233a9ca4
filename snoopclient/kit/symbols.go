package kit

import (
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"
	"github.com/samber/lo"

	"github.com/physbed/physbed/snoopclient/debuginfo"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/snoopclient/schema"
	"github.com/physbed/physbed/world/prop"
)

// ProgramFiles lists the files of the program and its libraries.
func (t *Target) ProgramFiles() []string {
	return lo.Uniq(lo.FilterMap(t.Mappings, func(m memory.Mapping, _ int) (string, bool) { return m.File, m.Executable && schema.IsBinary(m.File) }))
}

// learnSymbols names, by their symbols, the vtables that have no type information, and reports whether there were any.
// A class's bases come from a layout, or for the game's own class from its debug info.
func (t *Target) learnSymbols(paths []string, layout *Layout) (learnt bool) {
	for _, path := range paths {
		base := t.Mappings[slices.IndexFunc(t.Mappings, func(m memory.Mapping) bool { return m.File == path || m.PDB == path })].Start
		var own *schema.DebugInfo
		for _, vtable := range debuginfo.Vtables(path) {
			name, address := classOfSymbol(vtable.Symbol, base+vtable.Offset)
			if name == "" || t.Classes.Of(address) != nil {
				continue
			}
			if !learnt {
				own, _ = schema.ReadDWARF(path) // symbols alone will do for the engine's classes
			}
			learnt = true
			class := &Class{Name: name, Lineage: []Ancestor{{Name: name}}}
			if known := typeOf(name, layout, own); known != nil {
				class.Lineage = nil
				known.EachBase(func(base *prop.Type, offset int) {
					class.Lineage = append(class.Lineage, Ancestor{base.Name, uint64(offset)})
				})
			}
			t.Classes.published[address] = class
			delete(t.Classes.byVtable, address)
		}
	}
	return learnt
}

func typeOf(name string, layout *Layout, own *schema.DebugInfo) *prop.Type {
	t := layout.Type(name)
	if t == nil && own != nil {
		// The nearest base that the layout has is enough, and spares reading the game's own classes.
		if base := own.NearestBase(name, func(base string) bool { return layout.Type(base) != nil }); base != "" {
			return &prop.Type{Name: name, Bases: []prop.Base{{Type: layout.Type(base)}}}
		}
	}
	return t
}

// classOfSymbol also gives the address that the class's objects start with.
func classOfSymbol(symbol string, address uint64) (name string, vtable uint64) {
	if mangled, ok := strings.CutPrefix(symbol, "??_7"); ok {
		if mangled, ok = strings.CutSuffix(mangled, "6B@"); ok {
			name, _ = demangleMicrosoft(".?AV" + mangled)
		}
		return name, address
	}
	const prefix = 16 // the offset to the top, and the type information
	name, _ = demangle.ToString(symbol)
	return strings.TrimPrefix(name, "vtable for "), address + prefix
}
