// Package prop describes an engine's types and presents values as one property
// tree, which the inspector, search, plots and diff all read. It imports
// nothing else of physbed.
package prop

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"
)

// MaxDepth is how deeply types and values may nest.
const MaxDepth = 64

// Kind says how a type's bytes are read.
type Kind string

// The kinds of type. Opaque has a size and nothing that can be shown.
const (
	Opaque  Kind = "opaque"
	Bool    Kind = "bool"
	Char    Kind = "char"
	Int     Kind = "int"
	Uint    Kind = "uint"
	Float   Kind = "float"
	Enum    Kind = "enum"
	Pointer Kind = "pointer"
	Array   Kind = "array"
	Struct  Kind = "struct"
	Union   Kind = "union"
)

// Type is the little-endian layout of one type. It never changes once a frame
// refers to it, so pointers to types can be compared and used as keys.
type Type struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	Size int    `json:"size"`
	// Align is zero where it follows from the kind and size; see [Type.Alignment].
	Align int `json:"align,omitempty"`

	Elem *Type `json:"-"`             // an array's element or a pointer's target; nil for void
	Len  int   `json:"len,omitempty"` // an array's length

	Bases        []Base  `json:"-"`
	Fields       []Field `json:"-"`
	TemplateArgs []*Type `json:"-"`
	HasVtable    bool    `json:"vtable,omitempty"`

	Enumerators []Enumerator `json:"enumerators,omitempty"`
	Signed      bool         `json:"signed,omitempty"` // an enum's storage is signed

	// Lanes shows a struct as a vector of that many floats, starting at its first byte.
	Lanes int `json:"lanes,omitempty"`
	// Container shows a struct as the items that it keeps.
	Container *Container `json:"container,omitempty"`
	// Summary shows a struct on one line: "{name}, {mass} kg".
	Summary string `json:"summary,omitempty"`
	// AfterRestore names the method that generated code calls on a restored object.
	AfterRestore string `json:"afterRestore,omitempty"`
	// Fault makes objects of this type stand for something that could not be read, and says why.
	Fault string `json:"fault,omitempty"`
}

// Base is a base class. A class lists all of its virtual bases, the indirect
// ones too; those of its bases are not looked at, as they lie elsewhere.
type Base struct {
	Type    *Type `json:"-"`
	Offset  int   `json:"offset"` // of a virtual base: where it lies when this class is the whole object
	Virtual bool  `json:"virtual,omitempty"`
}

// Field is a data member. An anonymous struct or union has no name.
type Field struct {
	Name      string `json:"name"`
	Type      *Type  `json:"-"`
	Offset    int    `json:"offset"`
	BitOffset int    `json:"bitOffset,omitempty"` // from the least significant bit of the byte at Offset
	BitSize   int    `json:"bitSize,omitempty"`   // zero unless this is a bit field
	Attrs
}

// Enumerator is one named value, or one named set of bits.
type Enumerator struct {
	Name  string `json:"name" wire:"1"`
	Value int64  `json:"value" wire:"2"`
}

// Attrs tell the inspector how to show and edit a property.
type Attrs struct {
	Label    string `json:"label,omitempty"`
	Category string `json:"category,omitempty"`
	Unit     string `json:"unit,omitempty"`
	Doc      string `json:"doc,omitempty"`
	Range    *Range `json:"range,omitempty"`
	ReadOnly bool   `json:"readOnly,omitempty"`
	Hidden   bool   `json:"hidden,omitempty"`

	// Names gives an integer the names of an enum, or with Flags, of its bits.
	Names []Enumerator `json:"names,omitempty"`
	Flags bool         `json:"flags,omitempty"`

	// LengthField makes a pointer an array whose length is that sibling field.
	// Of an array, it says how many items are in use.
	LengthField string `json:"lengthField,omitempty"`
	// TagBits are bits of a pointer that are not part of its address.
	TagBits uint64 `json:"tagBits,omitempty"`
	// TagField is the sibling that says which member of a union is in use, and
	// Cases are the values of it that pick this member. A field that has both is
	// in use only in those cases.
	TagField string  `json:"tagField,omitempty"`
	Cases    []int64 `json:"cases,omitempty"`
}

// Range bounds a number that is edited.
type Range struct {
	Min float64 `json:"min"`
	Max float64 `json:"max"`
}

// IsA reports whether the type is the named one or derives from it.
func (t *Type) IsA(name string) bool {
	_, ok := t.BaseOffset(name)
	return ok
}

// BaseOffset returns where the named base class lies within the type.
func (t *Type) BaseOffset(name string) (int, bool) { return t.baseOffset(name, true) }

func (t *Type) baseOffset(name string, whole bool) (int, bool) {
	if t.Name == name {
		return 0, true
	}
	for _, base := range t.bases(whole) {
		if offset, ok := base.Type.baseOffset(name, false); ok {
			return base.Offset + offset, true
		}
	}
	return 0, false
}

// bases leaves out the virtual ones of a class that is not the whole object.
func (t *Type) bases(whole bool) []Base {
	virtual := func(base Base) bool { return base.Virtual }
	if whole || !slices.ContainsFunc(t.Bases, virtual) {
		return t.Bases
	}
	return slices.DeleteFunc(slices.Clone(t.Bases), virtual)
}

// EachBase visits the type and then each of its base classes, with their offsets.
func (t *Type) EachBase(visit func(base *Type, offset int)) { t.eachBase(0, true, visit) }

func (t *Type) eachBase(at int, whole bool, visit func(*Type, int)) {
	visit(t, at)
	for _, base := range t.bases(whole) {
		base.Type.eachBase(at+base.Offset, false, visit)
	}
}

// VtableOffsets lists where the type has pointers to vtables, its fields' aside.
func (t *Type) VtableOffsets() []int {
	var offsets []int
	t.EachBase(func(base *Type, offset int) {
		if base.HasVtable && !slices.Contains(offsets, offset) {
			offsets = append(offsets, offset)
		}
	})
	return offsets
}

// AllFields lists the fields of the bases and then the type's own, with offsets
// from the start of t. Each comes with the class that declares it.
func (t *Type) AllFields() iter.Seq2[*Type, Field] {
	return func(yield func(*Type, Field) bool) { t.eachField(0, true, yield) }
}

func (t *Type) eachField(at int, whole bool, yield func(*Type, Field) bool) bool {
	for _, base := range t.bases(whole) {
		if !base.Type.eachField(at+base.Offset, false, yield) {
			return false
		}
	}
	for _, field := range t.Fields {
		field.Offset += at
		if !yield(t, field) {
			return false
		}
	}
	return true
}

// Alignment is what the type's address is a multiple of.
func (t *Type) Alignment() int {
	switch {
	case t.Align > 0:
		return t.Align
	case t.Kind == Array:
		return t.Elem.Alignment()
	}
	return max(1, min(t.Size&-t.Size, 16))
}

// End is the offset of the first byte after the field.
func (f Field) End() int {
	if f.BitSize > 0 {
		return f.Offset + (f.BitOffset+f.BitSize+7)/8
	}
	return f.Offset + f.Type.Size
}

// Lookup resolves a path such as "m_basis.m_el[1]", looking through base
// classes and anonymous members. The result's Offset counts from the start of t.
func (t *Type) Lookup(path string) (Field, error) {
	found := Field{Type: t}
	for _, step := range splitPath(path) {
		next, ok := found.Type.member(step, true)
		if !ok {
			return Field{}, fmt.Errorf("%s has no field %q", t.Name, path)
		}
		next.Offset += found.Offset
		found = next
	}
	return found, nil
}

func (t *Type) member(name string, whole bool) (Field, bool) {
	if t.Kind == Array {
		i, ok := parseIndex(name, t.Len)
		return Field{Name: name, Type: t.Elem, Offset: i * t.Elem.Size}, ok
	}
	for _, field := range t.Fields {
		if field.Name == name {
			return field, true
		}
		if field.Name != "" {
			continue
		}
		if inner, ok := field.Type.member(name, true); ok {
			inner.Offset += field.Offset
			return inner, true
		}
	}
	for _, base := range t.bases(whole) {
		if inner, ok := base.Type.member(name, false); ok {
			inner.Offset += base.Offset
			return inner, true
		}
	}
	return Field{}, false
}

// splitPath turns "a.b[2].c" into a, b, [2] and c.
func splitPath(path string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(path, "[", ".["), func(r rune) bool { return r == '.' })
}

func parseIndex(step string, length int) (int, bool) {
	if len(step) < 3 || step[0] != '[' || step[len(step)-1] != ']' {
		return 0, false
	}
	i, err := strconv.Atoi(step[1 : len(step)-1])
	return i, err == nil && i >= 0 && i < length
}

// JoinPath appends a child's name to its parent's path.
func JoinPath(parent, child string) string {
	if parent == "" || strings.HasPrefix(child, "[") {
		return parent + child
	}
	return parent + "." + child
}

// FlagsNamed describes an integer whose bits, from the lowest, have these names.
func FlagsNamed(names ...string) Attrs {
	attrs := Attrs{Flags: true}
	for bit, name := range names {
		attrs.Names = append(attrs.Names, Enumerator{Name: name, Value: 1 << bit})
	}
	return attrs
}

// Parts lists the types that t holds by value.
func (t *Type) Parts() []*Type {
	if t.Kind == Array {
		return []*Type{t.Elem}
	}
	return append(lo.Map(t.Bases, func(base Base, _ int) *Type { return base.Type }), lo.Map(t.Fields, func(field Field, _ int) *Type { return field.Type })...)
}

// Scalar is the float that a vector or matrix is made of, or nil. The type may be nil.
func (t *Type) Scalar() *Type {
	for range MaxDepth {
		switch {
		case t == nil || t.Kind == Float:
			return t
		case t.Kind == Array:
			t = t.Elem
		case len(t.Bases) > 0:
			t = t.Bases[0].Type
		case len(t.Fields) > 0:
			t = t.Fields[0].Type
		default:
			return nil
		}
	}
	return nil
}
