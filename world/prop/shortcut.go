package prop

import "strings"

// Shortcut reads one field of many objects, and looks its name up once for each
// run of objects of one class. It is for one goroutine, and its zero value is ready.
type Shortcut struct {
	class *Type
	path  string
	field *Field // of the path's first step; nil unless it is a plain one
	at    int    // of the class that declares the field
	rest  string
	next  *Shortcut // for the rest
}

// Number gives the value that [Object.Find] would, where the path leads by plain fields and
// pointers to a number, a boolean or a vector's lane. Otherwise it reports false.
func (s *Shortcut) Number(o Object, path string, pointers Resolver) (Value, bool) {
	if !o.single() {
		return Value{}, false
	}
	if o.Type != s.class || path != s.path {
		s.aim(o.Type, path)
	}
	if s.field == nil || s.at+s.field.Offset+s.field.Type.Size > len(o.Data) {
		return Value{}, false
	}
	switch t, data := s.field.Type, o.Data[s.at+s.field.Offset:]; {
	case s.rest != "" && t.Kind == Struct && t.Lanes > 0 && t.Container == nil:
		lanes := vector(Node{}, t, data).Floats
		if i := strings.Index("xyzw", s.rest); len(s.rest) == 1 && i >= 0 && i < len(lanes) {
			return NumberValue(lanes[i]), true
		}
	case s.rest != "":
		return s.next.Number(decoder{pointers: pointers}.within(s.field, o.Data[s.at:]), s.rest, pointers)
	case t.Kind == Float:
		number, ok := readFloat(data, t.Size)
		return NumberValue(number), ok
	case t.Kind == Int || t.Kind == Uint || t.Kind == Bool:
		return Field{Type: t, Attrs: s.field.Attrs}.value(data)
	}
	return Value{}, false
}

func (s *Shortcut) aim(class *Type, path string) {
	step, rest := firstStep(path)
	s.class, s.path, s.field, s.rest = class, path, nil, rest
	if at, outcome := locate(class, true, step); outcome == located {
		if field := &at.class.Fields[at.index]; field.TagField == "" && field.BitSize == 0 {
			s.field, s.at = field, at.offset
		}
	}
	if rest != "" && s.next == nil {
		s.next = new(Shortcut)
	}
}
