package schema

import (
	"cmp"
	"slices"

	"github.com/physbed/physbed/world/prop"
)

// DWARF gives a virtual base's offset only as a lookup in a live vtable, so it
// is worked out here by the rules of the Itanium C++ ABI, or of Microsoft's.

func hasVirtualBase(t *prop.Type) bool {
	return slices.ContainsFunc(t.Bases, func(base prop.Base) bool { return base.Virtual })
}

// placeVirtualBases gives t its direct and indirect virtual bases. If the result
// does not come to the size that the compiler states, they are left out, and it reports false.
func (l layout) placeVirtualBases(t *prop.Type) bool {
	shared := l.virtualBases(t, nil)
	offsets, fits := l.offsetsOf(t, shared)
	if !fits { // default member initialisers leave no trace in DWARF
		l.plain = nil
		offsets, fits = l.offsetsOf(t, shared)
	}
	t.Bases = slices.DeleteFunc(t.Bases, func(base prop.Base) bool { return base.Virtual })
	for i := 0; fits && i < len(shared); i++ {
		t.Bases = append(t.Bases, prop.Base{Type: shared[i], Offset: offsets[shared[i]], Virtual: true})
	}
	return fits
}

func (l layout) offsetsOf(t *prop.Type, shared []*prop.Type) (offsets map[*prop.Type]int, fits bool) {
	offsets, borrowed := map[*prop.Type]int{}, l.borrowedPrimaries(t, map[*prop.Type]bool{})
	l.placePrimaries(t, 0, offsets)
	end := l.ownSize(t)
	for _, base := range shared {
		if borrowed[base] || l.ownSize(base) == 0 && !l.microsoft {
			continue
		}
		offsets[base] = alignUp(end, l.ownAlign(base))
		end = offsets[base] + l.ownSize(base)
		l.placePrimaries(base, offsets[base], offsets)
	}
	return offsets, alignUp(end, t.Align) == t.Size
}

// virtualBases lists them in the order that they are laid out.
func (l layout) virtualBases(t *prop.Type, found []*prop.Type) []*prop.Type {
	for _, base := range t.Bases {
		if l.microsoft {
			found = l.virtualBases(base.Type, found)
		}
		if base.Virtual && !slices.Contains(found, base.Type) {
			found = append(found, base.Type)
		}
		if !l.microsoft {
			found = l.virtualBases(base.Type, found)
		}
	}
	return found
}

type layout struct {
	pointerSize int
	microsoft   bool
	// plain has the classes that are plain old data, whose tail padding nothing else may use.
	plain map[*prop.Type]bool
}

// virtualPrimary returns the virtual base, if any, whose vtable pointer t shares.
func (l layout) virtualPrimary(t *prop.Type) *prop.Type {
	borrowed := map[*prop.Type]bool{}
	for _, base := range t.Bases {
		if l.microsoft || !base.Virtual && base.Type.HasVtable {
			return nil
		}
		l.borrowedPrimaries(base.Type, borrowed)
	}
	var fallback *prop.Type
	for _, base := range l.virtualBases(t, nil) {
		if !base.HasVtable || l.ownSize(base) != l.pointerSize {
			continue
		}
		if !borrowed[base] {
			return base
		}
		fallback = cmp.Or(fallback, base)
	}
	return fallback
}

func (l layout) borrowedPrimaries(t *prop.Type, found map[*prop.Type]bool) map[*prop.Type]bool {
	if primary := l.virtualPrimary(t); primary != nil {
		found[primary] = true
	}
	for _, base := range t.Bases {
		l.borrowedPrimaries(base.Type, found)
	}
	return found
}

// placePrimaries puts each virtual primary base where its first user lies.
func (l layout) placePrimaries(t *prop.Type, at int, offsets map[*prop.Type]int) {
	if primary := l.virtualPrimary(t); primary != nil {
		if _, placed := offsets[primary]; !placed {
			offsets[primary] = at
			l.placePrimaries(primary, at, offsets)
		}
	}
	for _, base := range t.Bases {
		if !base.Virtual {
			l.placePrimaries(base.Type, at+base.Offset, offsets)
		}
	}
}

// ownSize is the size of a class without its virtual bases and tail padding.
func (l layout) ownSize(t *prop.Type) int {
	end := 0
	if t.HasVtable {
		end = l.pointerSize
	}
	for _, base := range t.Bases {
		if size := l.ownSize(base.Type); !base.Virtual && size > 0 {
			end = max(end, base.Offset+size)
		}
	}
	for _, field := range t.Fields {
		end = max(end, field.End())
	}
	switch {
	case l.microsoft:
		return alignUp(end, l.ownAlign(t))
	case end > 0 && l.plain[t]:
		return t.Size
	}
	return end
}

func (l layout) ownAlign(t *prop.Type) int {
	if !hasVirtualBase(t) {
		return t.Alignment()
	}
	align := l.pointerSize
	for _, base := range t.Bases {
		if !base.Virtual {
			align = max(align, l.ownAlign(base.Type))
		}
	}
	for _, field := range t.Fields {
		align = max(align, field.Type.Alignment())
	}
	return align
}

func alignUp(offset, align int) int { return (offset + align - 1) / align * align }
