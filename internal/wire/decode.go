package wire

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/physbed/physbed/internal/cast"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// A message may decode to this many times its size, and a little more, in memory.
// An empty shape takes two bytes on the wire and hundreds once decoded.
const (
	decodedPerByte = 24
	decodedSlack   = 64 << 20
)

var errTooManyObjects = errors.New("it holds far more objects than its size allows")

// decode takes a pointer to an empty message.
func (c *coder) decode(data []byte, message any) error {
	c.err, c.allocated, c.budget = nil, 0, decodedSlack+decodedPerByte*len(data)
	c.readMessage(data, reflect.ValueOf(message).Elem())
	return c.err
}

// splitField returns the value of the field that data starts with, and what follows it.
func splitField(data []byte) (value, rest []byte, ok bool) {
	length, n := binary.Uvarint(data[1:])
	if n <= 0 || length > uint64(len(data)-1-n) {
		return nil, nil, false
	}
	return data[1+n:][:length], data[1+n:][length:], true
}

// skip passes over the fields with that tag, and counts them.
func skip(data []byte, tag byte) (rest []byte, count int) {
	for len(data) > 0 && data[0] == tag {
		_, after, ok := splitField(data)
		if !ok {
			break
		}
		data, count = after, count+1
	}
	return data, count
}

// allAbove reports whether data is whole fields whose tags are above highest.
func allAbove(data []byte, highest byte) bool {
	for len(data) > 0 {
		_, rest, ok := splitField(data)
		if !ok || data[0] <= highest {
			return false
		}
		data = rest

	}
	return true
}

func (c *coder) readMessage(data []byte, v reflect.Value) {
	m := messageOf(v.Type())
	if m.defaults.IsValid() {
		v.Set(m.defaults)
	}
	rest, _ := skip(data, 0)
	for i := 0; i < len(m.fields) && len(rest) > 0; i++ {
		if f := &m.fields[i]; rest[0] <= f.tag {
			rest = c.readField(rest, f, v.FieldByIndex(f.index))
		}
	}
	c.require(allAbove(rest, m.highest()), "a message's fields are out of order or cut short")
	if m.extra != nil {
		extra := v.FieldByIndex(m.extra)
		if c.readField(data, &field{}, extra); len(rest) > 0 {
			extra.Set(reflect.ValueOf(withBytes(extra.Interface().(world.Extra), unknownFieldsKey, rest)))
		}
	}
	c.complete(v.Addr().Interface())
	c.check(v.Addr().Interface())
}

// readField reads a field if data starts with it, and returns what follows.
func (c *coder) readField(data []byte, f *field, v reflect.Value) (rest []byte) {
	var empty bool
	if f.known {
		data = c.readField(data, &field{tag: f.tag - 1}, reflect.ValueOf(&empty).Elem())
	}
	switch _, count := skip(data, f.tag); {
	case count == 0 && !empty || c.err != nil:
		return data
	case f.isOpt:
		v.Field(1).SetBool(true)
		return c.readTagged(data, v.Field(0))
	case v.Kind() == reflect.Map:
		var entries []prop.Enumerator
		data = c.readField(data, f, reflect.ValueOf(&entries).Elem())
		v.Set(reflect.ValueOf(lo.Associate(entries, func(e prop.Enumerator) (string, int) { return e.Name, int(e.Value) })))
		return data
	case repeats(v):
		for i := range c.allocate(v, count) {
			data = c.readTagged(data, v.Index(i))
		}
		return data
	}
	return c.readTagged(data, v)
}

// spend reports whether decoding may take that many more bytes of memory.
func (c *coder) spend(size int) bool {
	if c.allocated += size; c.allocated > c.budget {
		c.fail(errTooManyObjects)
	}
	return c.err == nil
}

// allocate makes a list for decoding into, and returns its length, which is zero once the budget is spent.
func (c *coder) allocate(list reflect.Value, count int) int {
	if c.spend(count * int(list.Type().Elem().Size())) {
		list.Set(reflect.MakeSlice(list.Type(), count, count))
	}
	return list.Len()
}

// readTagged takes data that starts with a whole field.
func (c *coder) readTagged(data []byte, v reflect.Value) (rest []byte) {
	value, rest, _ := splitField(data)
	if !c.readValue(value, v) {
		c.fail(fmt.Errorf("field %d has a value of the wrong form", data[0]))
	}
	return rest
}

func (c *coder) readValue(data []byte, v reflect.Value) (ok bool) {
	var n [1]int64
	var lanes [7]float64
	switch p := v.Addr().Interface().(type) {
	case *float64:
		return readReals(data, cast.Parts[float64](p))
	case *[2]float64:
		return readReals(data, p[:])
	case *world.Vec3:
		return readReals(data, p[:])
	case *world.Quat:
		ok = readReals(data, lanes[:4])
		*p = world.QuatOf(lanes[0], lanes[1], lanes[2], lanes[3])
	case *world.Pose:
		ok = readReals(data, lanes[:])
		*p = world.Pose{Position: world.Vec3(lanes[:3]), Rotation: world.QuatOf(lanes[3], lanes[4], lanes[5], lanes[6])}
	case *[]float64:
		return readRealList(c, data, p)
	case *[]world.Vec3:
		return readRealList(c, data, p)
	case *[]world.ID:
		return readIntegerList[world.ID](c, data, p)
	case *[][2]int:
		return readIntegerList[int](c, data, p)
	case *[][2]uint32:
		return readIntegerList[uint32](c, data, p)
	case *[][3]uint32:
		return readIntegerList[uint32](c, data, p)
	case *json.RawMessage:
		*p, ok = slices.Clone(data), true
	case *bool:
		ok = readIntegers(data, n[:])
		*p = n[0] != 0
	case **world.Mesh:
		var number [1]uint32
		if ok = readIntegers(data, number[:]); ok && number[0] != 0 {
			*p = c.mesh(number[0])
		}
	default:
		return c.readByKind(data, v)
	}
	return ok
}

func (c *coder) readByKind(data []byte, v reflect.Value) (ok bool) {
	var n [1]int64
	switch ok = true; {
	case v.CanInt():
		ok = readIntegers(data, n[:]) && !v.OverflowInt(n[0])
		v.SetInt(n[0])
	case v.CanUint():
		ok = readIntegers(data, n[:]) && !v.OverflowUint(uint64(n[0]))
		v.SetUint(uint64(n[0]))
	case v.Kind() == reflect.String:
		v.SetString(string(data))
	case v.Kind() == reflect.Struct:
		c.readMessage(data, v)
	case c.spend(int(v.Type().Elem().Size())):
		v.Set(reflect.New(v.Type().Elem()))
		c.readMessage(data, v.Elem())
	}
	return ok
}

// readIntegers and readReals report whether data holds just as many values as there is room for.
func readIntegers[T integer](data []byte, into []T) bool {
	for i := range into {
		n, size := binary.Varint(data)
		if into[i] = T(n); size <= 0 || int64(into[i]) != n {
			return false
		}
		data = data[size:]
	}
	return len(data) == 0
}

func readReals(data []byte, into []float64) bool {
	ok := len(data) > 0 && (data[0] == 4 || data[0] == 8) && len(data) == 1+int(data[0])*len(into)
	if ok {
		getReals(data[1:], int(data[0]), into)
	}
	return ok
}

// readIntegerList reads a list of integers, or of arrays of them.
func readIntegerList[E integer, T any](c *coder, data []byte, items *[]T) bool {
	count := lo.CountBy(data, func(b byte) bool { return b < 0x80 })
	c.allocate(reflect.ValueOf(items).Elem(), count*cast.Size[E]()/cast.Size[T]())
	return readIntegers(data, cast.Slice[E](*items))
}

func readRealList[T float64 | world.Vec3](c *coder, data []byte, items *[]T) bool {
	if len(data) > 0 && data[0] >= 4 {
		c.allocate(reflect.ValueOf(items).Elem(), (len(data)-1)/int(data[0])*8/cast.Size[T]())
	}
	return readReals(data, cast.Slice[float64](*items))
}
