package prop

import "strings"

// Find is Node(...).Find(path), but makes no nodes for the fields that it passes over.
func (o Object) Find(path string, pointers Resolver) (Node, bool) {
	d := decoder{pointers: pointers}
	for o.single() {
		step, rest := firstStep(path)
		at, outcome := locate(o.Type, true, step)
		switch outcome {
		case absent:
			return Node{}, false
		case unsure:
			return o.Node("", pointers).Find(path)
		case located:
		}
		data := from(o.Data, at.offset)
		if rest == "" {
			return d.member(at.class, data, at.index), true
		}
		if o, path = d.within(&at.class.Fields[at.index], data), rest; !o.single() {
			return d.member(at.class, data, at.index).Find(rest)
		}
	}
	return o.Node("", pointers).Find(path)
}

func firstStep(path string) (step, rest string) {
	if end := strings.IndexAny(path, ".["); end >= 0 {
		return path[:end], strings.TrimPrefix(path[end:], ".")
	}
	return path, ""
}

// plain reports whether a type's children are just its bases and fields.
func (t *Type) plain() bool {
	return (t.Kind == Struct || t.Kind == Union) && t.Lanes == 0 && t.Container == nil && t.Fault == ""
}

// single reports whether the object is one plain class, and no array of them.
func (o Object) single() bool {
	return o.Captured() && o.Type.plain() && len(o.Data) < 2*o.Type.Size
}

// within is the object that a field holds or points at, where that is simple to say.
func (d decoder) within(field *Field, data []byte) Object {
	data = from(data, field.Offset)
	switch t := field.Type; {
	case field.BitSize > 0 || field.TagField != "" || field.LengthField != "":
	case t.Kind != Pointer:
		return Object{Type: t, Data: data[:min(len(data), t.Size)]}
	case d.pointers != nil && t.Elem != nil:
		if word, ok := (Field{Type: t}).Read(data); ok && uint64(word)&^field.TagBits != 0 {
			if object, ok := d.pointers.Resolve(uint64(word)&^field.TagBits, t.Elem.Size); ok {
				return object
			}
		}
	}
	return Object{}
}

// place is a field of a class that lies at some offset in an object.
type place struct {
	class         *Type
	offset, index int
}

type outcome uint8

const (
	absent outcome = iota
	located
	unsure // only the tree can tell
)

// locate looks for a name in the order that the tree does.
func locate(t *Type, whole bool, name string) (place, outcome) {
	if !t.plain() || name == "" || name[0] == '(' {
		return place{}, unsure
	}
	for i := len(t.Fields) - 1; i >= 0; i-- {
		switch field := &t.Fields[i]; {
		case field.Name == name:
			return place{t, 0, i}, located
		case field.Name != "":
		case field.TagField != "" || field.BitSize > 0:
			return place{}, unsure
		default:
			if at, outcome := locate(field.Type, true, name); outcome != absent {
				at.offset += field.Offset
				return at, outcome
			}
		}
	}
	bases := t.bases(whole)
	for i := len(bases) - 1; i >= 0; i-- {
		if bases[i].Type.Name == name || bases[i].Type.Kind != Struct {
			return place{}, unsure
		}
		if at, outcome := locate(bases[i].Type, false, name); outcome != absent {
			at.offset += bases[i].Offset
			return at, outcome
		}
	}
	return place{}, absent
}
