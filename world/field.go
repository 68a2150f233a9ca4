package world

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/physbed/physbed/world/prop"
)

// FieldKind says what a field holds, and so which form [Field.Get] gives and [Field.Set] takes.
type FieldKind uint8

// The kinds of field.
const (
	FlagField     FieldKind = iota // a Boolean
	NumberField                    // a Number
	IntegerField                   // an Integer
	GroupsField                    // an Unsigned, with a bit for each collision group
	TextField                      // a Text
	ChoiceField                    // a Text that is one of Choices
	VectorField                    // a Vector of three
	RotationField                  // a Vector of four: x, y, z, w
	LimitsField                    // a Vector of two: lower, upper
	BodyField                      // an Integer: a body's id, or NoBody
)

// Field describes one plain value of a T. The tables in fields.go drive scene JSON, the
// property tree, search, diff, the sandbox's edits and adapters' scripts.
type Field[T any] struct {
	Name string // its key in scene JSON
	// Attrs.Unit may hold {length} and {axis}, which [Field.UnitIn] fills in.
	prop.Attrs
	Kind    FieldKind
	Choices []string
	// Optional fields may be unknown.
	Optional bool
	// PerFrame fields change from step to step. The others belong to a definition that frames share.
	PerFrame bool
	// Rare fields are neither shown nor written while they have their zero value.
	Rare bool
	// Applies is nil for a field that every T has.
	Applies func(*T) bool
	// At returns a pointer to the field. Don't write through it to what frames share.
	At func(*T) any
}

// Fields is a table of fields, in the order in which they are shown.
type Fields[T any] []Field[T]

// Negated is a flag that is stored the other way round, as "enabled" is in Disabled.
type Negated bool

// Find returns the field of that name, or nil.
func (table Fields[T]) Find(name string) *Field[T] {
	return Find(table, func(field *Field[T]) bool { return field.Name == name })
}

// UnitIn gives the field's unit in a world. turns says whether a joint's axis is one of rotation.
func (f *Field[T]) UnitIn(settings *Settings, turns bool) string {
	axis := "{length}"
	if turns {
		axis = "rad"
	}
	return strings.Replace(strings.Replace(f.Unit, "{axis}", axis, 1), "{length}", settings.LengthUnit(), 1)
}

// optional is any [Opt].
type optional interface {
	parts() (value any, known *bool)
}

func (o *Opt[T]) parts() (any, *bool) { return &o.Value, &o.Known }

// Get returns the field's value, and false when it is unknown. An empty text or choice is unknown.
func (f *Field[T]) Get(t *T) (prop.Value, bool) {
	pointer := f.At(t)
	if opt, ok := pointer.(optional); ok {
		var known *bool
		if pointer, known = opt.parts(); !*known {
			return prop.Value{}, false
		}
	}
	switch p := pointer.(type) {
	case *bool:
		return prop.BoolValue(*p), true
	case *Negated:
		return prop.BoolValue(!bool(*p)), true
	case *float64:
		return prop.NumberValue(*p), true
	case *uint64:
		return prop.UintValue(*p), true
	case *Vec3:
		return prop.VectorValue(p[0], p[1], p[2]), true
	case *Quat:
		return prop.VectorValue(p.V[0], p.V[1], p.V[2], p.W), true
	case *[2]float64:
		return prop.VectorValue(p[0], p[1]), true
	case fmt.Stringer:
		return prop.TextValue(p.String()), true
	}
	value := reflect.ValueOf(pointer).Elem()
	if value.CanInt() {
		return prop.IntValue(value.Int()), true
	}
	return prop.TextValue(value.String()), value.String() != ""
}

// Set stores a value of the field's own form, and makes an optional field known. It checks no range.
func (f *Field[T]) Set(t *T, v prop.Value) error {
	if err := f.accepts(v); err != nil {
		return err
	}
	pointer := f.At(t)
	if opt, ok := pointer.(optional); ok {
		var known *bool
		pointer, known = opt.parts()
		*known = true
	}
	switch p := pointer.(type) {
	case *bool:
		*p = v.Int != 0
	case *Negated:
		*p = v.Int == 0
	case *float64:
		*p, _ = v.AsFloat()
	case *uint64:
		*p = uint64(v.Int)
	case *Vec3:
		*p = Vec3(v.Floats)
	case *Quat:
		*p = QuatOf(v.Floats[0], v.Floats[1], v.Floats[2], v.Floats[3])
	case *[2]float64:
		*p = [2]float64(v.Floats)
	default:
		switch value := reflect.ValueOf(pointer).Elem(); {
		case value.CanInt():
			value.SetInt(v.Int)
		case value.CanUint():
			value.SetUint(uint64(slices.Index(f.Choices, v.Text)))
		default:
			value.SetString(v.Text)
		}
	}
	return nil
}

// IsZero reports whether the field has its zero value, which for an optional one is unknown.
func (f *Field[T]) IsZero(t *T) bool { return reflect.ValueOf(f.At(t)).Elem().IsZero() }

// Lanes is how many numbers a field of this kind holds in a Vector, and otherwise zero.
func (k FieldKind) Lanes() int { return fieldLanes[k] }

var fieldLanes = map[FieldKind]int{LimitsField: 2, VectorField: 3, RotationField: 4}

func (f *Field[T]) accepts(v prop.Value) error {
	whole := v.Form == prop.Integer || v.Form == prop.Unsigned || v.Form == prop.Boolean
	switch lanes := f.Kind.Lanes(); {
	case f.Kind == NumberField && !whole && v.Form != prop.Number:
		return fmt.Errorf("%s takes a number", f.Name)
	case f.Kind == TextField && v.Form != prop.Text:
		return fmt.Errorf("%s takes text", f.Name)
	case f.Kind == ChoiceField && !slices.Contains(f.Choices, v.Text):
		return fmt.Errorf("%s takes one of %s", f.Name, strings.Join(f.Choices, ", "))
	case lanes > 0 && len(v.Floats) != lanes:
		return fmt.Errorf("%s takes %d numbers", f.Name, lanes)
	case f.Kind == FlagField && !whole:
		return fmt.Errorf("%s takes true or false", f.Name)
	case (f.Kind == IntegerField || f.Kind == GroupsField || f.Kind == BodyField) && !whole:
		return fmt.Errorf("%s takes a whole number", f.Name)
	}
	return nil
}

// field starts an entry of a table. The methods below add to it.
func field[T any](name, label string, at func(*T) any) Field[T] {
	return Field[T]{Name: name, Attrs: prop.Attrs{Label: label}, At: at}
}

func (f Field[T]) unit(unit string) Field[T]           { f.Unit = unit; return f }
func (f Field[T]) doc(text string) Field[T]            { f.Doc = text; return f }
func (f Field[T]) readOnly() Field[T]                  { f.ReadOnly = true; return f }
func (f Field[T]) perFrame() Field[T]                  { f.PerFrame = true; return f }
func (f Field[T]) rare() Field[T]                      { f.Rare = true; return f }
func (f Field[T]) when(applies func(*T) bool) Field[T] { f.Applies = applies; return f }
func (f Field[T]) oneOf(choices ...string) Field[T]    { f.Choices = choices; return f }

// result marks what the engine works out in each step.
func (f Field[T]) result() Field[T] { return f.readOnly().perFrame() }

func (f Field[T]) between(lowest, highest float64) Field[T] {
	f.Range = &prop.Range{Min: lowest, Max: highest}
	return f
}

// under puts fields in one of the inspector's categories.
func under[T any](category string, fields ...Field[T]) Fields[T] {
	for i := range fields {
		fields[i].Category = category
	}
	return fields
}

// table joins categories, and takes each field's kind from its type in a sample.
func table[T any](sample T, categories ...Fields[T]) Fields[T] {
	fields := slices.Concat(categories...)
	for i := range fields {
		f := &fields[i]
		pointer := f.At(&sample)
		if opt, ok := pointer.(optional); ok {
			pointer, _ = opt.parts()
			f.Optional = true
		}
		f.Kind = ChoiceField
		if f.Choices == nil {
			f.Kind = kindOf(pointer)
		}
	}
	return fields
}

func kindOf(pointer any) FieldKind {
	switch pointer.(type) {
	case *bool, *Negated:
		return FlagField
	case *float64:
		return NumberField
	case *int, *int32:
		return IntegerField
	case *uint64:
		return GroupsField
	case *string:
		return TextField
	case *Vec3:
		return VectorField
	case *Quat:
		return RotationField
	case *[2]float64:
		return LimitsField
	case *ID:
		return BodyField
	}
	panic(fmt.Sprintf("world: a field can't be a %T", pointer))
}
