package frametest

import (
	"bytes"
	"maps"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// RawObjects lists all that a frame has captured.
func RawObjects(frame *world.Frame) []prop.Object {
	return slices.DeleteFunc(frame.RawObjects(), func(o prop.Object) bool { return !o.Captured() })
}

// FieldsFullOf names the raw fields that have a number of which each byte is the planted one.
func FieldsFullOf(planted byte, frame *world.Frame) []string {
	found := map[string]bool{}
	var walk func(name string, t *prop.Type, data []byte)
	walk = func(name string, t *prop.Type, data []byte) {
		switch t.Kind {
		case prop.Array:
			for i := range t.Len {
				walk(name, t.Elem, data[i*t.Elem.Size:])
			}
		case prop.Struct, prop.Union:
			for class, field := range t.AllFields() {
				walk(name+" "+class.Name+"."+field.Name, field.Type, data[field.Offset:])
			}
		default:
			if t.Size > 0 && bytes.Count(data[:t.Size], []byte{planted}) == t.Size {
				found[name] = true
			}
		}
	}
	for _, object := range RawObjects(frame) {
		for data := object.Data; len(data) > 0; data = data[object.Type.Size:] {
			walk(object.Type.Name+":", object.Type, data)
		}
	}
	return slices.Sorted(maps.Keys(found))
}
