package kit

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// Layout is one build's types, with their fields found once. It is for one goroutine.
type Layout struct {
	// Name says where the layout came from, for messages.
	Name string

	lookup func(name string) *prop.Type
	fields map[fieldKey]prop.Field
}

type fieldKey struct {
	in   *prop.Type
	path string
}

// NewLayout takes its types from lookup, which returns nil for one that it lacks.
func NewLayout(lookup func(name string) *prop.Type) *Layout {
	return &Layout{lookup: lookup, fields: map[fieldKey]prop.Field{}}
}

// Type returns a class that has a size, or nil.
func (l *Layout) Type(name string) *prop.Type {
	if t := l.lookup(name); t != nil && t.Size > 0 && t.Kind != prop.Opaque {
		return t
	}
	return nil
}

// Field finds a field that lies within its type. Its Type is nil when there is none.
func (l *Layout) Field(in *prop.Type, path string) prop.Field {
	if in == nil {
		return prop.Field{}
	}
	field, known := l.fields[fieldKey{in, path}]
	if !known {
		var err error
		if field, err = in.Lookup(path); err != nil || field.Offset < 0 || field.Offset+field.Type.Size > in.Size && field.BitSize == 0 {
			field = prop.Field{}
		}
		l.fields[fieldKey{in, path}] = field
	}
	return field
}

// TypeOf returns the most derived type of a class that the layout has and that can be read as base.
// For a nil class, or one that is no such thing, it returns base's own.
func (l *Layout) TypeOf(class *Class, base string) *prop.Type {
	baseType := l.Type(base)
	if name := class.Nearest(func(name string) bool { return StartsWith(l.Type(name), baseType) }); name != "" {
		return l.Type(name)
	}
	return baseType
}

// StartsWith reports whether a class's bytes can be read as those of a base. Either may be nil.
func StartsWith(class, base *prop.Type) bool {
	if class == nil || base == nil {
		return false
	}
	offset, ok := class.BaseOffset(base.Name)
	return ok && offset == 0 && class.Size >= base.Size
}

// Binder turns names into offsets for a hot loop, and remembers the first that is missing.
type Binder struct {
	*Layout
	Err error
}

// Class returns a type that must exist.
func (b *Binder) Class(name string) *prop.Type {
	t := b.Type(name)
	if t == nil {
		b.Err = cmp.Or(b.Err, fmt.Errorf("it has no class %s", name))
		return &prop.Type{Name: name}
	}
	return t
}

// Offset returns where a field lies that must exist and have at least size bytes.
func (b *Binder) Offset(in *prop.Type, path string, size int) int {
	field := b.Field(in, path)
	if (field.Type == nil || field.Type.Size < size || field.BitSize != 0) && b.Err == nil {
		b.Err = fmt.Errorf("its %s has no field %s of %d bytes", in.Name, path, size)
	}
	return field.Offset
}

// Optional is like [Binder.Offset], but returns -1 for a field that this build lacks.
func (b *Binder) Optional(in *prop.Type, path string, size int) int {
	if b.Field(in, path).Type == nil {
		return -1
	}
	return b.Offset(in, path, size)
}

// Pointer reads the address at an offset.
func Pointer(data []byte, at int) uint64 { return binary.LittleEndian.Uint64(data[at:]) }

// Int32 reads the int at an offset.
func Int32(data []byte, at int) int32 { return int32(binary.LittleEndian.Uint32(data[at:])) }

// Precision is the size in bytes of an engine's floats: 4 or 8.
type Precision int

// Real reads the number at an offset, bit for bit.
func (p Precision) Real(data []byte, at int) float64 {
	if p == 4 {
		return prop.Widen(binary.LittleEndian.Uint32(data[at:]))
	}
	return math.Float64frombits(binary.LittleEndian.Uint64(data[at:]))
}

// Vec3 reads three numbers in a row.
func (p Precision) Vec3(data []byte, at int) world.Vec3 {
	var v world.Vec3
	p.ReadVec3(&v, data, at)
	return v
}

// ReadVec3 is [Precision.Vec3] for a hot loop, where copying the result would cost as much as reading it.
func (p Precision) ReadVec3(into *world.Vec3, data []byte, at int) {
	le := binary.LittleEndian
	if p == 4 {
		lanes := data[at : at+12]
		x, y, z := math.Float32frombits(le.Uint32(lanes)), math.Float32frombits(le.Uint32(lanes[4:])), math.Float32frombits(le.Uint32(lanes[8:]))
		if sum := x + y + z; sum == sum { //nolint:staticcheck // only a NaN needs care to keep its bits
			into[0], into[1], into[2] = float64(x), float64(y), float64(z)
			return
		}
	}
	into[0], into[1], into[2] = p.Real(data, at), p.Real(data, at+int(p)), p.Real(data, at+2*int(p))
}
