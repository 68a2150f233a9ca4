package scenejson

import (
	"bytes"
	"math"
	"strconv"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// propertiesForm is an object of a game's own values. Flags are
// {"value": 3, "flags": {"OnGround": 1, "Wet": 2}}.
var propertiesForm = form[[]world.Property]{
	read: func(d *decoder, v *[]world.Property) {
		d.object(func(name []byte) { *v = append(*v, readProperty(d, string(name))) })
	},
	write: func(e *encoder, v *[]world.Property) {
		e.put("{")
		for _, property := range *v {
			e.key(property.Name)
			writeProperty(e, property)
		}
		e.put("}")
	},
	omit: func(v *[]world.Property) bool { return len(*v) == 0 },
}

type storedFlags struct {
	value uint64
	names []prop.Enumerator
}

var flagNamesForm = form[[]prop.Enumerator]{
	read: func(d *decoder, v *[]prop.Enumerator) {
		*v = []prop.Enumerator{}
		d.object(func(name []byte) {
			*v = append(*v, prop.Enumerator{Name: string(name), Value: d.integer(math.MinInt64, math.MaxInt64)})
		})
	},
	write: func(e *encoder, v *[]prop.Enumerator) {
		e.put("{")
		for _, name := range *v {
			e.key(name.Name)
			serial.write(e, &name.Value)
		}
		e.put("}")
	},
}

var flagsForm = record[storedFlags]{keys: []key[storedFlags]{
	field("value", bits, func(f *storedFlags) *uint64 { return &f.value }).needed(),
	field("flags", flagNamesForm, func(f *storedFlags) *[]prop.Enumerator { return &f.names }).needed(),
}}.form()

// readProperty keeps a value of any other shape as its text.
func readProperty(d *decoder, name string) world.Property {
	property := world.Property{Name: name}
	first := d.peek()
	start, depth := d.at, len(d.path)
	if err := catch(func() { property.Value, property.Flags = readValue(d, first) }); err != nil {
		d.at, d.path = start, d.path[:depth]
		property.Value = prop.TextValue(string(d.copy(nil)))
	}
	return property
}

func readValue(d *decoder, first byte) (prop.Value, []prop.Enumerator) {
	switch first {
	case '{':
		var flags storedFlags
		flagsForm.read(d, &flags)
		return prop.UintValue(flags.value), flags.names
	case '[':
		var lanes []float64
		numbers.read(d, &lanes)
		return prop.VectorValue(lanes...), nil
	case 't', 'f':
		return prop.BoolValue(d.boolean()), nil
	case '"':
		text := string(d.text())
		if text == "NaN" || text == "Infinity" || text == "-Infinity" {
			return prop.NumberValue(nonFinite[text]), nil
		}
		return prop.TextValue(text), nil
	}
	word := d.word()
	if v, err := strconv.ParseInt(string(word), 10, 64); err == nil {
		d.at += len(word)
		return prop.IntValue(v), nil
	}
	return prop.NumberValue(d.number()), nil
}

func writeProperty(e *encoder, property world.Property) {
	if property.Flags != nil {
		flagsForm.write(e, &storedFlags{uint64(property.Value.Int), property.Flags})
		return
	}
	start := len(e.out)
	e.leaf(prop.Node{Value: property.Value})
	if property.Value.Form == prop.Number && !bytes.ContainsAny(e.out[start:], `.e"`) {
		e.put(".0") // or it would read back as an integer
	}
}
