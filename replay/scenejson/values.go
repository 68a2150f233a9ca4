package scenejson

import (
	"encoding/base64"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"weak"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// read reads a value into what the pointer points to. Its Go type says how it is spelt.
func (d *decoder) read(pointer any) {
	switch v := pointer.(type) {
	case *bool:
		*v = d.boolean()
	case *float64:
		*v = d.number()
	case *string:
		*v = string(d.text())
	case *int:
		*v = int(d.integer(math.MinInt32, math.MaxInt32))
	case *int64:
		*v = d.integer(math.MinInt64, math.MaxInt64)
	case *uint32:
		*v = uint32(d.integer(0, math.MaxUint32))
	case *uint64:
		*v = d.groups()
	case *world.ID:
		*v = world.ID(d.integer(-world.MaxID, world.MaxID))
	case *world.Kind:
		*v = choice(d, world.KindBody, world.KindJoint, world.KindCloth, world.KindCast, world.KindWorld)
	case *world.Consistency:
		*v = choice(d, world.Clean, world.Stopped, world.Unsynchronised, world.Torn)
	case *world.Diagonal:
		*v = choice(d, world.DiagonalFlipped, world.DiagonalDiamond, world.DiagonalZigzag)
	case *world.Pair:
		var ids [2]world.ID
		d.read(&ids)
		v.A, v.B = ids[0], ids[1]
	case **world.Mesh:
		name := d.text()
		if *v = d.meshes[string(name)]; *v == nil {
			d.fail("there is no mesh named %.60q; add it to \"meshes\"", name)
		}
	case *column:
		var err error
		if *v, err = base64.StdEncoding.AppendDecode(nil, d.text()); err != nil {
			d.fail("this is not base64")
		}
	case *[]world.Property:
		d.object(func(name []byte) { *v = append(*v, readProperty(d, string(name))) })
	case *[]prop.Enumerator:
		*v = []prop.Enumerator{}
		d.object(func(name []byte) {
			*v = append(*v, prop.Enumerator{Name: string(name), Value: d.integer(math.MinInt64, math.MaxInt64)})
		})
	case *map[string]int:
		merged := map[string]int{}
		maps.Copy(merged, *v)
		d.object(func(name []byte) { merged[string(name)] = int(d.integer(0, math.MaxInt64)) })
		*v = merged
	default:
		d.readComposite(reflect.ValueOf(pointer).Elem())
	}
}

func (d *decoder) readComposite(v reflect.Value) {
	switch {
	case isOpt(v.Type()):
		v.Field(1).SetBool(true)
		d.read(address(v.Field(0)))
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		d.read(v.Interface())
	case v.Kind() == reflect.Array:
		d.readTuple(v.Len(), func(i int) { d.read(address(v.Index(i))) })
	case v.Kind() == reflect.Slice:
		// An empty list is not nil, which stands for an absent one.
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		limit := limitOf(address(v))
		d.array(func(i int) {
			if i >= limit {
				d.fail("the list has more than %d items, which is the limit", limit)
			}
			v.Grow(1)
			v.SetLen(i + 1)
			d.read(address(v.Index(i)))
		})
	default:
		d.readRecord(address(v))
	}
}

func (d *decoder) readTuple(length int, item func(i int)) {
	found := 0
	d.array(func(i int) {
		if found++; i < length {
			item(i)
		} else {
			d.skip()
		}
	})
	if found != length {
		d.fail("expected a list of %d numbers, but it has %d", length, found)
	}
}

// groups reads a group or a mask. A negative one is taken as C would, since engines keep them in ints.
func (d *decoder) groups() uint64 {
	word := d.word()
	if parsed, err := strconv.ParseUint(string(word), 10, 64); err == nil {
		d.at += len(word)
		return parsed
	}
	signed := d.integer(math.MinInt64, math.MaxInt64)
	if signed < 0 {
		return uint64(signed) & d.settings.AllGroups()
	}
	return uint64(signed)
}

// write is the reverse of [decoder.read].
func (e *encoder) write(pointer any) {
	switch v := pointer.(type) {
	case *world.ID:
		if *v == world.NoBody {
			e.put("null")
		} else {
			e.write((*int64)(v))
		}
	case *world.Pair:
		e.write(&[2]world.ID{v.A, v.B})
	case **world.Mesh:
		e.write(new(e.meshKeys[weak.Make(*v)]))
	case *[]world.Property:
		writeObject(e, *v, func(p world.Property) { e.key(p.Name); writeProperty(e, p) })
	case *[]prop.Enumerator:
		writeObject(e, *v, func(n prop.Enumerator) { e.key(n.Name); e.write(&n.Value) })
	case *map[string]int:
		writeObject(e, slices.Sorted(maps.Keys(*v)), func(name string) { e.key(name); e.write(new((*v)[name])) })
	default:
		e.writeByKind(reflect.ValueOf(pointer).Elem())
	}
}

func (e *encoder) writeByKind(v reflect.Value) {
	switch {
	case v.CanFloat():
		e.out = appendNumber(e.out, v.Float())
	case v.CanInt():
		e.out = strconv.AppendInt(e.out, v.Int(), 10)
	case v.CanUint():
		e.out = strconv.AppendUint(e.out, v.Uint(), 10)
	case v.Kind() == reflect.Bool:
		e.out = strconv.AppendBool(e.out, v.Bool())
	case v.Kind() == reflect.String:
		e.out = appendText(e.out, v.String())
	case v.Kind() == reflect.Pointer:
		e.write(v.Interface())
	case v.Kind() != reflect.Struct:
		e.writeList(v, false)
	case isOpt(v.Type()):
		e.write(address(v.Field(0)))
	default:
		e.put("{")
		e.writeKeys(address(v))
		e.put("}")
	}
}

// writeList puts each item on a line of its own if rows is set.
func (e *encoder) writeList(list reflect.Value, rows bool) {
	e.put("[")
	for i := range list.Len() {
		if e.out = appendComma(e.out); rows {
			e.lineBreak("    ")
		}
		e.write(address(list.Index(i)))
	}
	e.put("]")
}

func writeObject[T any](e *encoder, members []T, write func(T)) {
	e.put("{")
	for _, member := range members {
		write(member)
	}
	e.put("}")
}

func address(v reflect.Value) any { return v.Addr().Interface() }

func isOpt(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && strings.HasPrefix(t.Name(), "Opt[")
}
