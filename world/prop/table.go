package prop

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/samber/lo"
)

// Limits on a table of types that is read from outside.
const (
	MaxTypeSize = 16 << 20
	// maxInherited bounds the walk through bases and anonymous members, which
	// diamonds of diamonds would make exponential.
	maxInherited = 4096
)

// Table numbers types, so that files can hold them. Its JSON form is an array
// in which types refer to each other by position. The zero Table is empty.
type Table struct {
	Types []*Type
	index map[*Type]int
}

// Add returns a type's position, after adding it and all that it refers to.
func (tb *Table) Add(t *Type) int {
	if i, ok := tb.index[t]; ok {
		return i
	}
	if tb.index == nil {
		tb.index = map[*Type]int{}
	}
	i := len(tb.Types)
	tb.index[t] = i
	tb.Types = append(tb.Types, t)
	if t.Elem != nil {
		tb.Add(t.Elem)
	}
	for _, base := range t.Bases {
		tb.Add(base.Type)
	}
	for _, field := range t.Fields {
		tb.Add(field.Type)
	}
	for _, arg := range t.TemplateArgs {
		tb.Add(arg)
	}
	return i
}

type storedType struct {
	Type
	StoredElem   *int          `json:"elem,omitempty"`
	StoredBases  []storedBase  `json:"bases,omitempty"`
	StoredFields []storedField `json:"fields,omitempty"`
	StoredArgs   []int         `json:"templateArgs,omitempty"`
}

type storedBase struct {
	Stored int `json:"type"`
	Base
}

type storedField struct {
	Field
	Stored int `json:"type"`
}

// Encode writes the types from a position on, so that a stream can send only
// those that are new.
func (tb *Table) Encode(from int) ([]byte, error) {
	stored := make([]storedType, 0, len(tb.Types)-from)
	for _, t := range tb.Types[from:] {
		s := storedType{Type: *t}
		if t.Elem != nil {
			s.StoredElem = new(tb.index[t.Elem])
		}
		s.StoredBases = lo.Map(t.Bases, func(base Base, _ int) storedBase { return storedBase{tb.index[base.Type], base} })
		s.StoredFields = lo.Map(t.Fields, func(field Field, _ int) storedField { return storedField{field, tb.index[field.Type]} })
		s.StoredArgs = lo.Map(t.TemplateArgs, func(arg *Type, _ int) int { return tb.index[arg] })
		stored = append(stored, s)
	}
	return json.Marshal(stored)
}

// Decode appends the types that [Table.Encode] wrote, after checking that they
// are safe to walk. On an error the table is unchanged.
func (tb *Table) Decode(data []byte) error {
	var stored []storedType
	if err := json.Unmarshal(data, &stored); err != nil {
		return fmt.Errorf("types: %w", err)
	}
	all := tb.Types[:len(tb.Types):len(tb.Types)]
	for i := range stored {
		all = append(all, &stored[i].Type)
	}
	missing := false
	at := func(i int) *Type {
		if i < 0 || i >= len(all) {
			missing = true
			return nil
		}
		return all[i]
	}
	for i := range stored {
		s := &stored[i]
		if s.StoredElem != nil {
			s.Elem = at(*s.StoredElem)
		}
		for _, base := range s.StoredBases {
			base.Type = at(base.Stored)
			s.Bases = append(s.Bases, base.Base)
		}
		for _, field := range s.StoredFields {
			field.Type = at(field.Stored)
			s.Fields = append(s.Fields, field.Field)
		}
		for _, arg := range s.StoredArgs {
			s.TemplateArgs = append(s.TemplateArgs, at(arg))
		}
		if missing {
			return fmt.Errorf("type %q refers to a type that is missing", s.Name)
		}
	}
	if err := Validate(all[len(tb.Types):]...); err != nil {
		return err
	}
	if tb.index == nil {
		tb.index = map[*Type]int{}
	}
	for i := len(tb.Types); i < len(all); i++ {
		tb.index[all[i]] = i
	}
	tb.Types = all
	return nil
}

// Validate checks that types built from untrusted bytes are safe to walk: no
// type holds itself, nests too deeply, or has a member outside its size.
func Validate(types ...*Type) error {
	v := validator{}
	for _, t := range types {
		if _, err := v.check(t, 0); err != nil {
			return fmt.Errorf("type %q: %w", t.Name, err)
		}
	}
	return nil
}

type extent struct{ depth, inherited int }

type validator map[*Type]extent

var errTooDeep = fmt.Errorf("it holds itself, or nests more than %d deep", MaxDepth)

func (v validator) check(t *Type, depth int) (extent, error) {
	e, seen := v[t]
	if depth+e.depth > MaxDepth {
		return e, errTooDeep
	}
	if seen {
		return e, nil
	}
	if err := t.checkOwn(); err != nil {
		return e, err
	}
	members := t.Fields[:len(t.Fields):len(t.Fields)]
	for _, base := range t.Bases {
		members = append(members, Field{Type: base.Type, Offset: base.Offset})
	}
	if t.Kind == Array || t.Container != nil && t.Container.Inline() {
		members = append(members, Field{Name: "[0]", Type: t.Elem})
	}
	for _, member := range members {
		inner, err := v.check(member.Type, depth+1)
		if err != nil {
			return e, err
		}
		if member.Offset < 0 || member.Offset > t.Size || member.BitOffset < 0 || member.BitOffset > 63 ||
			member.BitSize < 0 || member.BitSize > 64 {
			return e, fmt.Errorf("member %q lies outside %s", member.Name, t.Name)
		}
		e.depth = max(e.depth, inner.depth+1)
		if member.Name == "" || member.Type.Kind == Union {
			e.inherited += inner.inherited + 1
		}
		if e.inherited > maxInherited {
			return e, errors.New("it has too many base classes")
		}
	}
	v[t] = e
	return e, nil
}

func (t *Type) checkOwn() error {
	switch {
	case t.Size < 0 || t.Size > MaxTypeSize:
		return fmt.Errorf("a size of %d bytes is outside 0 to %d", t.Size, MaxTypeSize)
	case t.Align < 0 || t.Align > MaxTypeSize:
		return fmt.Errorf("an alignment of %d bytes", t.Align)
	case t.Lanes < 0 || t.Lanes > 16:
		return fmt.Errorf("a vector of %d lanes", t.Lanes)
	case t.Kind == Array && t.Elem == nil:
		return errors.New("an array with no element type")
	case t.Kind == Array && (t.Len < 0 || t.Len > MaxTypeSize || t.Len*t.Elem.Size > t.Size):
		return fmt.Errorf("%d elements do not fit in %d bytes", t.Len, t.Size)
	case len(t.Summary) > maxSummaryLength:
		return errors.New("its summary is too long")
	case t.Container != nil:
		return t.checkContainer()
	}
	return nil
}
