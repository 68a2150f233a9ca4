package graph

import "github.com/physbed/physbed/world/prop"

// Column is a field that every value of a type has in the same place, so that many can be read in one short loop.
type Column struct {
	Offset  int // of Holder
	Holder  *prop.Type
	Target  *Plan
	Address int // the offset of eight bytes, for a pointer or a sequence
	TagBits uint64
}

// Columns are a plan's edges, sorted by how they are read.
type Columns struct {
	Pointers  []Column // to one object
	Sequences []Column // containers whose items lie back to back elsewhere
	Inner     []Column // arrays and containers whose items lie within them
	Rest      *Plan
}

// Split sorts the edges of a plan, and of the structs within its type.
func (p *Plan) Split() Columns {
	columns := Columns{Rest: &Plan{Type: p.Type}}
	columns.add(p, 0)
	return columns
}

func (c *Columns) add(p *Plan, at int) {
	var rest []step
	for _, s := range p.steps {
		slot, tagBits, container := prop.Slot{Size: s.holder.Size}, s.tagBits, s.holder.Container
		if container != nil {
			slot, tagBits = container.Data, container.TagBits
		}
		column := Column{at + s.offset, s.holder, s.target, at + s.offset + slot.Offset, tagBits}
		switch plain := s.guards == nil; {
		case plain && s.kind == inline && s.holder == s.target.Type:
			c.add(s.target, column.Offset)
		case plain && s.kind == inline:
			c.Inner = append(c.Inner, column)
		case plain && slot.Size == 8 && s.kind == One:
			c.Pointers = append(c.Pointers, column)
		case plain && slot.Size == 8 && s.kind == Many && container != nil:
			c.Sequences = append(c.Sequences, column)
		default:
			rest = append(rest, s)
		}
	}
	if at > 0 && rest != nil { // guards and lengths count from the start of their own struct
		rest = []step{{kind: inline, offset: at, holder: p.Type, target: &Plan{Type: p.Type, steps: rest}}}
	}
	c.Rest.steps = append(c.Rest.steps, rest...)
}

// Within says where the items of an inner column lie in one value.
func (c *Column) Within(value []byte) (start, end int) {
	return within(c.Holder, c.Offset, value)
}
