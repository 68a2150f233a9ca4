package prop

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// Node presents the object's fields, by base class. Pointers are followed
// through pointers, which may be nil.
func (o Object) Node(name string, pointers Resolver) Node {
	if !o.Captured() {
		return unreadable(Node{Name: name}, "not captured")
	}
	return decoder{pointers: pointers}.object(name, o)
}

func (d decoder) object(name string, o Object) Node {
	if o.Type.Fault != "" {
		return unreadable(Node{Name: name}, o.Type.Fault)
	}
	if size := o.Type.Size; size > 0 && len(o.Data) >= 2*size {
		return d.elements(Node{Name: name, TypeName: o.Type.Name}, o.Type, o.Data, len(o.Data)/size)
	}
	return d.value(Node{Name: name}, o.Type, o.Data)
}

// Read returns a field's integer value from its object's bytes, sign-extended
// where the type is signed. It reports false when the bytes are too few.
func (f Field) Read(data []byte) (int64, bool) {
	width := cmp.Or(f.BitSize, 8*f.Type.Size)
	size := (f.BitOffset + width + 7) / 8
	if width > 64 || size > 8 || f.Offset+size > len(data) {
		return 0, false
	}
	var word [8]byte
	copy(word[:], data[f.Offset:f.Offset+size])
	unused := 64 - width
	top := binary.LittleEndian.Uint64(word[:]) >> f.BitOffset << unused
	if f.Type.signed() && !f.Flags {
		return int64(top) >> unused, true
	}
	return int64(top >> unused), true
}

func (t *Type) signed() bool { return t.Kind == Int || t.Kind == Char || t.Signed }

type decoder struct {
	pointers Resolver
	quoting  int // how many summaries are being filled in
}

func unreadable(n Node, why string) Node {
	n.Value = Value{Form: Unreadable, Text: why}
	return n
}

func from(data []byte, offset int) []byte { return data[min(offset, len(data)):] }

// value fills n, which already has its name and attributes.
func (d decoder) value(n Node, t *Type, data []byte) Node {
	n.TypeName = ShortName(t.Name)
	// A container whose own pointer has a length is shown by its fields, as its engine's users know it.
	if t.Container != nil && !slices.ContainsFunc(t.Fields, func(f Field) bool { return f.LengthField != "" }) {
		return d.container(n, t, data)
	}
	if t.Kind == Union || t.Kind == Struct && t.Lanes == 0 {
		n.Text = d.summary(t, data)
		return d.class(n, t, t.Bases, data)
	}
	if len(data) < t.Size {
		return unreadable(n, "cut short")
	}
	switch t.Kind {
	case Struct:
		return vector(n, t, data)
	case Array:
		return d.elements(n, t.Elem, data, t.Len)
	case Float:
		v, ok := readFloat(data, t.Size)
		if !ok {
			return unreadable(n, fmt.Sprintf("a float of %d bytes", t.Size))
		}
		n.Value = NumberValue(v)
		return n
	case Pointer:
		return d.pointer(n, t, data, -1)
	case Opaque:
		n.Text = fmt.Sprintf("%d bytes", t.Size)
		return n
	default:
		return integer(n, Field{Type: t, Attrs: n.Attrs}, data)
	}
}

func (d decoder) class(n Node, t *Type, bases []Base, data []byte) Node {
	n.Len, n.fields = len(bases)+len(t.Fields), t.Fields
	n.Child = func(i int) Node {
		if i >= len(bases) {
			return d.member(t, data, i-len(bases))
		}
		base, part := bases[i].Type, from(data, bases[i].Offset)
		child := Node{Name: base.Name, TypeName: base.Name, Base: true}
		if base.Kind == Struct && base.Lanes == 0 && base.Container == nil {
			return d.class(child, base, base.bases(false), part)
		}
		return d.value(child, base, part)
	}
	return n
}

func (d decoder) member(t *Type, data []byte, i int) Node {
	field := t.Fields[i]
	n := Node{Name: field.Name, Attrs: field.Attrs, TypeName: field.Type.Name}
	if field.Name == "" {
		n.Name, n.Base = fmt.Sprintf("(%s %d)", field.Type.Kind, i), true
	}
	return d.field(n, t, field, data)
}

func (d decoder) field(n Node, t *Type, field Field, data []byte) Node {
	switch {
	case field.TagField != "" && field.Type.Kind != Union && !field.inUse(t, data):
		n.Text = "not set"
		return n
	case field.BitSize > 0:
		return integer(n, field, data)
	case field.LengthField != "" && field.Type.Kind == Array:
		return d.elements(n, field.Type.Elem, from(data, field.Offset), int(min(max(t.sibling(field.LengthField, data), 0), int64(field.Type.Len))))
	case field.TagField != "" && field.Type.Kind == Union:
		return d.taggedUnion(n, t, field, data)
	case field.LengthField != "" && field.Type.Kind == Pointer:
		lengthField, err := t.Lookup(field.LengthField)
		if err != nil {
			return unreadable(n, err.Error())
		}
		length, ok := lengthField.Read(data)
		if !ok || length < 0 || length > MaxItems {
			return unreadable(n, fmt.Sprintf("a length of %d", length))
		}
		return d.pointer(n, field.Type, from(data, field.Offset), int(length))
	}
	return d.value(n, field.Type, from(data, field.Offset))
}

// sibling reads an integer field, or gives zero.
func (t *Type) sibling(name string, data []byte) int64 {
	field, err := t.Lookup(name)
	if err != nil {
		return 0
	}
	value, _ := field.Read(data)
	return value
}

func (f Field) inUse(owner *Type, data []byte) bool {
	return f.Cases == nil || slices.Contains(f.Cases, owner.sibling(f.TagField, data))
}

// taggedUnion shows only the member that is in use.
func (d decoder) taggedUnion(n Node, owner *Type, union Field, data []byte) Node {
	tagField, err := owner.Lookup(union.TagField)
	if err != nil {
		return unreadable(n, err.Error())
	}
	tag, _ := tagField.Read(data)
	i := slices.IndexFunc(union.Type.Fields, func(member Field) bool { return slices.Contains(member.Cases, tag) })
	if i < 0 {
		n.Text = "none"
		return n
	}
	n.Len, n.Child = 1, func(int) Node { return d.member(union.Type, from(data, union.Offset), i) }
	return n
}

func integer(n Node, field Field, data []byte) Node {
	var ok bool
	if n.Value, ok = field.value(data); !ok {
		return unreadable(n, "cut short")
	}
	if n.Names == nil {
		n.Names = field.Type.Enumerators
	}
	return n
}

// value reads an integer or a boolean.
func (f Field) value(data []byte) (Value, bool) {
	v, ok := f.Read(data)
	switch {
	case f.Type.Kind == Bool:
		return BoolValue(v != 0), ok
	case f.Type.signed() && !f.Flags:
		return IntValue(v), ok
	}
	return UintValue(uint64(v)), ok
}

func readFloat(data []byte, size int) (float64, bool) {
	switch {
	case size == 4 && len(data) >= 4:
		return Widen(binary.LittleEndian.Uint32(data)), true
	case size == 8 && len(data) >= 8:
		return math.Float64frombits(binary.LittleEndian.Uint64(data)), true
	}
	return 0, false
}

func vector(n Node, t *Type, data []byte) Node {
	lane := t.Scalar()
	if lane == nil {
		return unreadable(n, "not a vector of floats")
	}
	n.Value = VectorValue(make([]float64, t.Lanes)...)
	for i := range n.Floats {
		v, ok := readFloat(from(data, i*lane.Size), lane.Size)
		if !ok {
			return unreadable(n, "not a vector of floats")
		}
		n.Floats[i] = v
	}
	return n
}

func (d decoder) elements(n Node, elem *Type, data []byte, length int) Node {
	if elem.Kind == Char && elem.Size == 1 {
		text, _, _ := bytes.Cut(data[:min(length, len(data))], []byte{0})
		n.Value = TextValue(string(text))
		return n
	}
	return d.list(n, elem, length, func(i int) []byte { return from(data, i*elem.Size) })
}

func (d decoder) list(n Node, elem *Type, length int, item func(i int) []byte) Node {
	shared := Attrs{Unit: n.Unit, Names: n.Names, Flags: n.Flags, Range: n.Range, ReadOnly: n.ReadOnly}
	list := ListOf(n.Name, length, func(i int) Node { return d.value(Node{Attrs: shared}, elem, item(i)) })
	list.Attrs, list.TypeName = n.Attrs, n.TypeName
	return list
}

// pointer follows a pointer to one object or, with a length, to an array.
func (d decoder) pointer(n Node, t *Type, data []byte, length int) Node {
	word, ok := Field{Type: t}.Read(data)
	address := uint64(word) &^ n.TagBits
	switch {
	case !ok:
		return unreadable(n, "cut short")
	case length == 0:
		n.Value = Value{Form: List}
		return n
	case address == 0:
		n.Value = Value{Form: Link, Text: "null"}
		return n
	}
	return d.follow(n, t.Elem, address, length)
}

func (d decoder) follow(n Node, elem *Type, address uint64, length int) Node {
	n.Value = Value{Form: Link, Text: fmt.Sprintf("%#x, not captured", address), Target: Target{Address: address}}
	if length > 0 {
		n.Text = fmt.Sprintf("%d at %s", length, n.Text)
	}
	if d.pointers == nil {
		return n
	}
	size := 0
	if elem != nil {
		size = elem.Size * max(length, 1)
	}
	object, ok := d.pointers.Resolve(address, size)
	if object.Type != nil && object.Type.Fault != "" {
		return unreadable(n, fmt.Sprintf("%s, at %#x", object.Type.Fault, address))
	}
	if object.Type == nil {
		if object.Type = elem; elem != nil && (elem.Kind != Char || length > 0) {
			object.Data = object.Data[:min(size, len(object.Data))]
		}
	} else if length > 0 && elem != nil && object.Type.Size != elem.Size {
		object.Type = elem
	}
	switch {
	case !ok || object.Type == nil:
		return n
	case length > 0 && object.Type.Size > 0:
		return d.elements(n, object.Type, object.Data, min(length, len(object.Data)/object.Type.Size))
	case object.Type.Kind == Char:
		return d.elements(n, object.Type, object.Data, len(object.Data))
	}
	return d.link(n, object)
}

func (d decoder) link(n Node, object Object) Node {
	n.Base = false // a search looks inside every base, and would follow a cycle for ever
	n.Text = fmt.Sprintf("%s at %#x", ShortName(object.Type.Name), n.Target.Address)
	// What may be a pointer itself is decoded one level late, so that a cycle ends.
	if object.Type.Kind == Pointer || object.Type.Container != nil {
		n.Len, n.Child = 1, func(int) Node { return d.object("*", object) }
		return n
	}
	target := d.object("*", object)
	if target.Form != Group {
		n.Len, n.Child = 1, func(int) Node { return target }
		return n
	}
	n.Len, n.Child, n.fields = target.Len, target.Child, target.fields
	if target.Text != "" && object.Type.Kind != Opaque {
		n.Text = ShortName(object.Type.Name) + ": " + target.Text
	}
	return n
}
