package prop

// Shortcut reads one field of many objects, and looks its name up once for each
// run of objects of one class. It is for one goroutine, and its zero value is ready.
type Shortcut struct {
	class *Type
	name  string
	field *Field // nil unless it is a plain number
	at    int
}

// Number gives the value that [Object.Find] would, where the path is the name of a
// number or a boolean that the object itself holds. Otherwise it reports false.
func (s *Shortcut) Number(o Object, path string) (Value, bool) {
	if !o.single() {
		return Value{}, false
	}
	if o.Type != s.class || path != s.name {
		*s = Shortcut{class: o.Type, name: path}
		if at, outcome := locate(o.Type, true, path); outcome == located {
			if field := &at.class.Fields[at.index]; field.TagField == "" && field.BitSize == 0 {
				s.field, s.at = field, at.offset+field.Offset
			}
		}
	}
	if s.field == nil || s.at+s.field.Type.Size > len(o.Data) {
		return Value{}, false
	}
	switch t, data := s.field.Type, o.Data[s.at:]; t.Kind {
	case Float:
		number, ok := readFloat(data, t.Size)
		return NumberValue(number), ok
	case Int, Uint, Bool:
		return Field{Type: t, Attrs: s.field.Attrs}.value(data)
	default:
		return Value{}, false
	}
}
