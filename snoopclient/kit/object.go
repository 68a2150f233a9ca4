package kit

import (
	"fmt"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// Object reads an engine's object by the names of its fields. A field that is missing reads as
// zero. Inside a definition it also fails the definition, and every read is recorded.
type Object struct {
	prop.Object
	builder *Builder
	layout  *Layout
}

// View reads bytes that are already at hand.
func (l *Layout) View(object prop.Object) Object { return Object{object, nil, l} }

func (o Object) fail(err error) { o.builder.failDefinition(err) }

func (o Object) record(offset int, data []byte) {
	if o.builder != nil && o.Address != 0 {
		o.builder.Watch(o.Address+uint64(offset), data)
	}
}

func (o Object) none() Object {
	o.Object = prop.Object{}
	return o
}

// Has reports whether this build has the field.
func (o Object) Has(path string) bool { return o.layout.Field(o.Type, path).Type != nil }

// Member returns a field as an object of its own.
func (o Object) Member(path string) Object {
	field := o.layout.Field(o.Type, path)
	if field.Type == nil || field.Offset+field.Type.Size > len(o.Data) {
		if o.Type != nil {
			o.fail(fmt.Errorf("the layout of %s has no field %s", o.Type.Name, path))
		}
		return o.none()
	}
	return o.part(field.Type, field.Offset)
}

// Index returns an element of an array, of a vector, or of a run of objects.
func (o Object) Index(i int) Object {
	elem := o.Type
	switch {
	case elem == nil:
	case elem.Kind == prop.Array:
		elem = elem.Elem
	case len(o.Data) == elem.Size && elem.Lanes > 0:
		elem = elem.Scalar()
	}
	if elem == nil || i < 0 || (i+1)*elem.Size > len(o.Data) {
		return o.none()
	}
	return o.part(elem, i*elem.Size)
}

func (o Object) part(t *prop.Type, offset int) Object {
	o.Type, o.Data = t, o.Data[offset:][:t.Size]
	if o.Address != 0 {
		o.Address += uint64(offset)
	}
	return o
}

// Lane returns the object's ith number: a vector's lane, or with 0 a plain float.
func (o Object) Lane(i int) float64 {
	scalar := o.Type.Scalar()
	if scalar == nil || scalar.Size != 4 && scalar.Size != 8 || (i+1)*scalar.Size > len(o.Data) {
		if o.Type != nil {
			o.fail(fmt.Errorf("%s is not made of %d floats", o.Type.Name, i+1))
		}
		return 0
	}
	o.record(i*scalar.Size, o.Data[i*scalar.Size:][:scalar.Size])
	return Precision(scalar.Size).Real(o.Data, i*scalar.Size)
}

// AsVec3 returns the object's first three numbers.
func (o Object) AsVec3() world.Vec3 { return world.Vec3{o.Lane(0), o.Lane(1), o.Lane(2)} }

// AsInt returns the object as an integer, enum, boolean or pointer.
func (o Object) AsInt() int64 {
	if o.Type == nil {
		return 0
	}
	o.record(0, o.Data)
	value, _ := prop.Field{Type: o.Type}.Read(o.Data)
	return value
}

// Real reads a float or a double.
func (o Object) Real(path string) float64 { return o.Member(path).Lane(0) }

// OptReal reads a number that some builds lack.
func (o Object) OptReal(path string) world.Opt[float64] {
	if !o.Has(path) {
		return world.Opt[float64]{}
	}
	return world.Some(o.Real(path))
}

// Vec3 reads a vector.
func (o Object) Vec3(path string) world.Vec3 { return o.Member(path).AsVec3() }

// Quat reads a quaternion that is stored as x, y, z, w.
func (o Object) Quat(path string) world.Quat {
	member := o.Member(path)
	return world.Quat{V: member.AsVec3(), W: member.Lane(3)}
}

// Int reads an integer or an enum.
func (o Object) Int(path string) int { return int(o.Member(path).AsInt()) }

// Bool reads a boolean, or an integer used as one.
func (o Object) Bool(path string) bool { return o.Int(path) != 0 }

// Pointer reads an address.
func (o Object) Pointer(path string) uint64 { return uint64(o.Member(path).AsInt()) }

// Bits reads some bits of an integer. A definition doesn't depend on the others.
func (o Object) Bits(path string, mask uint64) uint64 {
	member := o.Member(path)
	if member.Type == nil {
		return 0
	}
	if member.Address != 0 {
		o.builder.watchBits(member.Address, member.Data[:min(len(member.Data), wordSize)], mask)
	}
	value, _ := prop.Field{Type: member.Type}.Read(member.Data)
	return uint64(value) & mask
}

// Is reports whether a field holds the address of another field of the same object.
func (o Object) Is(pointerPath, pointeePath string) bool {
	return o.Pointer(pointerPath) == o.Member(pointeePath).Address
}

// Follow reads what a pointer points at, as its declared type. A null pointer gives an empty object.
func (o Object) Follow(path string) Object {
	pointer := o.Member(path)
	address := uint64(pointer.AsInt())
	if address == 0 {
		return o.none()
	}
	return o.builder.At(pointer.Type.Elem, address)
}

// Items reads an array, given the fields that hold its address and its length.
func (o Object) Items(pointerPath, countPath string) List {
	pointer := o.Member(pointerPath)
	if pointer.Type == nil {
		return List{}
	}
	return o.builder.Array(pointer.Type.Elem, uint64(pointer.AsInt()), o.Int(countPath))
}

// List is objects of one type, side by side. Its Type is that of one item.
type List struct {
	prop.Object
	Len     int
	builder *Builder
}

// At returns an item, or an empty object for an index that is out of range.
func (l List) At(i int) Object {
	if i < 0 || i >= l.Len {
		return Object{builder: l.builder}
	}
	return l.builder.View(l.Object).part(l.Type, i*l.Type.Size)
}

// Pointer returns an item of a list of pointers.
func (l List) Pointer(i int) uint64 { return uint64(l.At(i).AsInt()) }
