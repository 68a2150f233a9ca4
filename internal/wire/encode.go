package wire

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/physbed/physbed/internal/cast"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// coder writes or reads messages. Writing never stores through what it is given, since frames are shared.
type coder struct {
	buf []byte
	err error

	allocated, budget int // bytes of lists that decoding has made, and may make

	meshNumber func(*world.Mesh) uint32
	mesh       func(number uint32) *world.Mesh
}

func (c *coder) fail(err error) { c.err = cmp.Or(c.err, err) }

func (c *coder) require(ok bool, problem string) {
	if !ok {
		c.fail(errors.New(problem))
	}
}

// encode takes a pointer to a message. Its result is valid until the next call.
func (c *coder) encode(message any) []byte {
	c.buf = c.buf[:0]
	c.writeMessage(reflect.ValueOf(message).Elem())
	return c.buf
}

func (c *coder) writeMessage(v reflect.Value) {
	m := messageOf(v.Type())
	var unknown []byte
	if m.extra != nil && v.FieldByIndex(m.extra).Len() > 0 {
		keys := v.FieldByIndex(m.extra).Interface().(world.Extra)
		if fields := lastBytes(keys, unknownFieldsKey); len(fields) > 0 && allAbove(fields, m.highest()) {
			keys, unknown = keys[:len(keys)-1], fields
		}
		c.writeField(&field{}, reflect.ValueOf(keys))
	}
	for i := range m.fields {
		f, start := &m.fields[i], len(c.buf)
		if c.writeField(f, v.FieldByIndex(f.index)); string(c.buf[start:]) == f.absent {
			c.buf = c.buf[:start]
		}
	}
	c.buf = append(c.buf, unknown...)
	c.check(v.Addr().Interface())
}

// repeats reports whether a list has a field for each item. Lists of numbers are packed into one.
func repeats(v reflect.Value) bool {
	return v.Kind() == reflect.Slice && (v.Type().Elem().Kind() == reflect.Struct || v.Type().Elem().Kind() == reflect.String)
}

func (c *coder) writeField(f *field, v reflect.Value) {
	switch kind := v.Kind(); {
	case f.isOpt && v.Field(1).Bool():
		c.writeTagged(f.tag, v.Field(0))
	case f.isOpt, (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && v.IsNil():
	case f.known && v.Len() == 0:
		c.writeTagged(f.tag-1, reflect.ValueOf(new(true)).Elem())
	case kind == reflect.Map:
		numbers := v.Interface().(map[string]int)
		for _, name := range slices.Sorted(maps.Keys(numbers)) {
			c.writeTagged(f.tag, reflect.ValueOf(&prop.Enumerator{Name: name, Value: int64(numbers[name])}).Elem())
		}
	case repeats(v):
		for i := range v.Len() {
			c.writeTagged(f.tag, v.Index(i))
		}
	default:
		c.writeTagged(f.tag, v)
	}
}

func (c *coder) writeTagged(tag byte, v reflect.Value) {
	c.buf = append(c.buf, tag, 0)
	start := len(c.buf)
	c.writeValue(v)
	var length [binary.MaxVarintLen64]byte
	n := binary.PutUvarint(length[:], uint64(len(c.buf)-start))
	if c.buf[start-1] = length[0]; n > 1 {
		c.buf = slices.Insert(c.buf, start, length[1:n]...)
	}
}

func (c *coder) writeValue(v reflect.Value) {
	switch p := v.Addr().Interface().(type) {
	case *bool:
		writeIntegers(c, lo.Ternary(*p, 1, 0))
	case *float64:
		c.writeReals(*p)
	case *[2]float64:
		c.writeReals(p[:]...)
	case *world.Vec3:
		c.writeReals(p[:]...)
	case *world.Quat:
		c.writeReals(p.V[0], p.V[1], p.V[2], p.W)
	case *world.Pose:
		c.writeReals(p.Position[0], p.Position[1], p.Position[2], p.Rotation.V[0], p.Rotation.V[1], p.Rotation.V[2], p.Rotation.W)
	case *[]float64:
		c.writeReals(*p...)
	case *[]world.Vec3:
		c.writeReals(cast.Slice[float64](*p)...)
	case *[]world.ID:
		writeIntegers(c, *p...)
	case *[][2]int:
		writeIntegers(c, cast.Slice[int](*p)...)
	case *[][2]uint32:
		writeIntegers(c, cast.Slice[uint32](*p)...)
	case *[][3]uint32:
		writeIntegers(c, cast.Slice[uint32](*p)...)
	case *json.RawMessage:
		c.buf = append(c.buf, *p...)
	case **world.Mesh:
		writeIntegers(c, c.meshNumber(*p))
	default:
		switch {
		case v.CanInt():
			writeIntegers(c, v.Int())
		case v.CanUint():
			writeIntegers(c, v.Uint())
		case v.Kind() == reflect.String:
			c.buf = append(c.buf, v.String()...)
		default:
			c.writeMessage(reflect.Indirect(v))
		}
	}
}

type integer interface {
	~int | ~int64 | ~uint32 | ~uint64
}

func writeIntegers[T integer](c *coder, values ...T) {
	for _, n := range values {
		c.buf = binary.AppendVarint(c.buf, int64(n))
	}
}

// writeReals takes four bytes for each, if float32 holds them all exactly.
func (c *coder) writeReals(values ...float64) {
	start := len(c.buf)
	for width := 4; ; width = 8 {
		c.buf = append(append(c.buf[:start], byte(width)), make([]byte, width*len(values))...)
		if putReals(c.buf[start+1:], width, values) {
			return
		}
	}
}
