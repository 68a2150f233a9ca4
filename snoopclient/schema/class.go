package schema

import (
	"cmp"
	"debug/dwarf"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/physbed/physbed/world/prop"
)

const tagTemplateParameterPack dwarf.Tag = 0x4107 // a GNU extension that Clang also writes

// declare returns a class or enum. A class's members are read later, by
// complete, so that long chains of pointers do not deepen the stack.
func (b *builder) declare(at place, entry *dwarf.Entry, hint string) *prop.Type {
	name := at.unit.qualifiedName(at.offset)
	size, _ := number(entry, dwarf.AttrByteSize)
	if isDeclaration(entry) {
		if found, ok := b.info.defined[name]; ok && !found.alias {
			return b.named(name)
		}
		if entry.Tag != dwarf.TagEnumerationType {
			size = 0
		}
	}
	t, fresh := b.newNamed(cmp.Or(name, Normalize(nameOf(entry)), hint), size)
	switch {
	case !fresh:
	case entry.Tag == dwarf.TagEnumerationType && size > 0:
		b.fillEnum(t, at)
	case !isDeclaration(entry):
		b.enqueue(t, entry.Tag == dwarf.TagUnionType, func() { b.readMembers(t, at) })
	}
	return t
}

// newNamed returns the type of that name and size, and whether it is new and may be filled in.
func (b *builder) newNamed(name string, size int) (t *prop.Type, fresh bool) {
	name = cmp.Or(name, "(unnamed)")
	// Types that are local to different files may share a name.
	for base, n := name, 2; b.schema.types[name] != nil; n++ {
		if old := b.schema.types[name]; old.Size == size || size == 0 {
			return old, false
		}
		name = fmt.Sprintf("%s#%d", base, n)
	}
	if size > prop.MaxTypeSize {
		return b.intern(&prop.Type{Name: name, Kind: prop.Opaque}), false
	}
	return b.intern(&prop.Type{Name: name, Kind: prop.Opaque, Size: size}), true
}

func (b *builder) enqueue(class *prop.Type, union bool, readMembers func()) {
	class.Kind = prop.Struct
	if union {
		class.Kind = prop.Union
	}
	b.pending[class] = readMembers
	b.queue = append(b.queue, class)
}

func (b *builder) fillEnum(t *prop.Type, at place) {
	entry, children := b.read(at, true)
	t.Kind = prop.Enum
	b.noteSite(at.unit, entry, t, -1)
	storage := b.typeOf(at.unit, entry, "")
	t.Signed = storage != nil && (storage.Kind == prop.Int || storage.Kind == prop.Char)
	for _, child := range children {
		if value, ok := child.Val(dwarf.AttrConstValue).(int64); ok {
			t.Enumerators = append(t.Enumerators, prop.Enumerator{Name: nameOf(child), Value: value})
			t.Signed = t.Signed || storage == nil && value < 0
		}
	}
}

// complete reads the members of a class, or of an array's elements.
func (b *builder) complete(t *prop.Type) {
	for t.Kind == prop.Array {
		t = t.Elem
	}
	if readMembers, ok := b.pending[t]; ok {
		delete(b.pending, t)
		readMembers()
	}
}

func (b *builder) readMembers(t *prop.Type, at place) {
	entry, children := b.read(at, true)
	t.Align, _ = number(entry, dwarf.AttrAlignment)
	b.noteSite(at.unit, entry, t, -1)
	for _, child := range children {
		switch child.Tag {
		case dwarf.TagSubprogram:
			if b.methods != nil {
				b.methods[t] = append(b.methods[t], nameOf(child))
			}
		case dwarf.TagInheritance:
			b.addBase(t, at.unit, child)
		case dwarf.TagMember:
			b.addField(t, at.unit, child)
		case dwarf.TagTemplateTypeParameter:
			b.addTemplateArg(t, at.unit, child)
		case tagTemplateParameterPack:
			_, pack := b.read(place{at.unit, child.Offset}, true)
			for _, arg := range pack {
				if arg.Tag == dwarf.TagTemplateTypeParameter {
					b.addTemplateArg(t, at.unit, arg)
				}
			}
		}
	}
	if b.err == nil {
		b.plain[t] = b.isPlain(t, entry, children)
		b.fail(b.finishLayout(t, layout{at.unit.pointerSize, at.unit.microsoft, b.plain}))
	}
}

// isPlain reports whether a class looks like plain old data, as C++03 defines it.
func (b *builder) isPlain(t *prop.Type, class *dwarf.Entry, members []*dwarf.Entry) bool {
	const public = 1
	name, _, _ := strings.Cut(nameOf(class), "<")
	for _, member := range members {
		access, stated := number(member, dwarf.AttrAccessibility)
		hidden := stated && access != public || !stated && class.Tag == dwarf.TagClassType
		special := slices.Contains([]string{name, "~" + name, "operator="}, nameOf(member))
		if member.Tag == dwarf.TagMember && hidden && !isDeclaration(member) || member.Tag == dwarf.TagSubprogram && special {
			return false
		}
	}
	return len(t.Bases) == 0 && !t.HasVtable && !slices.ContainsFunc(t.Fields, func(field prop.Field) bool {
		return field.Type.Kind == prop.Struct && !b.plain[field.Type]
	})
}

func (b *builder) addTemplateArg(t *prop.Type, u *unit, entry *dwarf.Entry) {
	arg := b.typeOf(u, entry, fmt.Sprintf("%s::(argument %d)", t.Name, len(t.TemplateArgs)))
	if arg == nil {
		arg = b.intern(&prop.Type{Name: "void", Kind: prop.Opaque})
	}
	t.TemplateArgs = append(t.TemplateArgs, arg)
}

func (b *builder) addBase(t *prop.Type, u *unit, entry *dwarf.Entry) {
	base := prop.Base{Type: b.heldType(u, entry, t.Name+"::(base)")}
	if virtuality, _ := number(entry, dwarf.AttrVirtuality); virtuality != 0 {
		base.Virtual = true
	} else {
		base.Offset = memberOffset(entry)
	}
	t.HasVtable = t.HasVtable || base.Virtual || base.Type.HasVtable
	t.Bases = append(t.Bases, base)
}

func (b *builder) addField(t *prop.Type, u *unit, entry *dwarf.Entry) {
	name := nameOf(entry)
	switch {
	case isDeclaration(entry): // a static member
		return
	case strings.HasPrefix(name, "_vptr") && entry.Val(dwarf.AttrArtificial) == true:
		t.HasVtable = true
		return
	}
	hint := fmt.Sprintf("%s::(%s)", t.Name, cmp.Or(name, fmt.Sprint("member ", len(t.Fields))))
	field := prop.Field{Name: name, Type: b.heldType(u, entry, hint), Offset: memberOffset(entry)}
	if bits, ok := number(entry, dwarf.AttrBitSize); ok {
		if name == "" || bits > 64 {
			return
		}
		first := firstBit(entry, field, bits)
		field.Offset, field.BitOffset, field.BitSize = first/8, first%8, bits
	}
	align, _ := number(entry, dwarf.AttrAlignment)
	t.Align = max(t.Align, align)
	t.Fields = append(t.Fields, field)
	b.noteSite(u, entry, t, len(t.Fields)-1)
}

// firstBit reads either of DWARF's encodings. The older one counts from the
// most significant bit of a storage unit.
func firstBit(entry *dwarf.Entry, field prop.Field, bits int) int {
	if first, ok := number(entry, dwarf.AttrDataBitOffset); ok {
		return first
	}
	fromTop, _ := number(entry, dwarf.AttrBitOffset)
	storage, _ := number(entry, dwarf.AttrByteSize)
	return 8*(field.Offset+cmp.Or(storage, field.Type.Size)) - fromTop - bits
}

func memberOffset(entry *dwarf.Entry) int {
	const opPlusUconst = 0x23
	switch location := entry.Val(dwarf.AttrDataMemberLoc).(type) {
	case int64:
		return int(location)
	case []byte:
		if len(location) > 1 && location[0] == opPlusUconst {
			offset, _ := binary.Uvarint(location[1:])
			return int(offset)
		}
	}
	return 0
}

// finishLayout works out what debug info leaves out: alignment, and where virtual bases lie.
func (b *builder) finishLayout(t *prop.Type, abi layout) error {
	if slices.Contains(t.Parts(), t) {
		return fmt.Errorf("%s holds itself", t.Name)
	}
	t.Align = max(t.Align, 1)
	if t.HasVtable {
		t.Align = max(t.Align, abi.pointerSize)
	}
	for _, part := range t.Parts() {
		t.Align = max(t.Align, part.Alignment())
	}
	misplaced := func(field prop.Field) bool {
		return field.BitSize == 0 && field.Offset%min(t.Align, field.Type.Alignment()) != 0
	}
	for t.Align > 1 && (t.Size%t.Align != 0 || slices.ContainsFunc(t.Fields, misplaced)) { // it is packed
		t.Align /= 2
	}
	if !slices.ContainsFunc(t.Bases, func(base prop.Base) bool { return base.Virtual || hasVirtualBase(base.Type) }) {
		return nil
	}
	if err := prop.Validate(t); err != nil {
		return err
	}
	if !abi.placeVirtualBases(t) && !isStandard(t) {
		b.schema.Warnings = append(b.schema.Warnings, "the virtual bases of "+t.Name+" are left out, as physbed can't work out where they lie")
	}
	return nil
}
