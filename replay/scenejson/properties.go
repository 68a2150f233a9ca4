package scenejson

import (
	"bytes"
	"strconv"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// storedFlags is how a game's own flags are spelt: {"value": 3, "flags": {"OnGround": 1, "Wet": 2}}.
type storedFlags struct {
	Value uint64            `scene:"value,required"`
	Names []prop.Enumerator `scene:"flags,required"`
}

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
		d.read(&flags)
		return prop.UintValue(flags.Value), flags.Names
	case '[':
		var lanes []float64
		d.read(&lanes)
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
		e.write(&storedFlags{uint64(property.Value.Int), property.Flags})
		return
	}
	start := len(e.out)
	e.leaf(prop.Node{Value: property.Value})
	if property.Value.Form == prop.Number && !bytes.ContainsAny(e.out[start:], `.e"`) {
		e.put(".0") // or it would read back as an integer
	}
}
