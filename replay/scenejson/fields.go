package scenejson

import (
	"math"
	"slices"
	"strings"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// tableKeys declares a key for each field of one of the model's tables.
func tableKeys[T any](fields world.Fields[T], required ...string) []key {
	keys := make([]key, len(fields))
	for i := range fields {
		f := &fields[i]
		keys[i] = key{
			name: f.Name, perFrame: f.PerFrame, required: slices.Contains(required, f.Name),
			read: func(d *decoder, owner any) {
				if err := f.Set(owner.(*T), readField(d, f)); err != nil {
					d.fail("%v", err)
				}
			},
			write: func(e *encoder, owner any) {
				if value, _ := f.Get(owner.(*T)); f.Kind == world.BodyField {
					e.write(new(world.ID(value.Int)))
				} else {
					e.leaf(prop.Node{Value: value})
				}
			},
			omit: func(owner any) bool {
				t := owner.(*T)
				if f.Rare || f.Applies != nil && !f.Applies(t) {
					return f.IsZero(t)
				}
				_, known := f.Get(t)
				return !known
			},
		}
	}
	return keys
}

func readField[T any](d *decoder, f *world.Field[T]) prop.Value {
	switch f.Kind {
	case world.FlagField:
		return prop.BoolValue(d.boolean())
	case world.NumberField:
		return prop.NumberValue(d.number())
	case world.IntegerField:
		// The range of a field that can be edited is a slider's, and engines may go beyond it.
		if f.Range != nil && f.ReadOnly {
			return prop.IntValue(d.integer(int64(f.Range.Min), int64(f.Range.Max)))
		} else if f.Range != nil {
			return prop.IntValue(d.integer(0, math.MaxInt32))
		}
		return prop.IntValue(d.integer(math.MinInt32, math.MaxInt32))
	case world.BodyField:
		return prop.IntValue(d.integer(-world.MaxID, world.MaxID))
	case world.GroupsField:
		return prop.UintValue(d.groups())
	case world.TextField:
		return prop.TextValue(string(d.text()))
	case world.ChoiceField:
		return prop.TextValue(choice(d, f.Choices...))
	default:
		lanes := d.lanes[:f.Kind.Lanes()]
		d.readTuple(len(lanes), func(i int) { lanes[i] = d.number() })
		return prop.VectorValue(lanes...)
	}
}

// choice reads one of a few words, in any letter case.
func choice[Word ~string](d *decoder, names ...Word) Word {
	word := strings.TrimSpace(string(d.text()))
	i := slices.IndexFunc(names, func(name Word) bool { return strings.EqualFold(string(name), word) })
	if i < 0 {
		d.fail("%.40q is not one of %q", word, names)
	}
	return names[i]
}
