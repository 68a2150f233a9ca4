package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/physbed/physbed/internal/textfile"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// Version is that of the JSON form.
const Version = 1

type storedSchema struct {
	Version     int               `json:"physbedSchema"`
	PointerSize int               `json:"pointerSize"`
	Roots       []string          `json:"roots"`
	Aliases     map[string]string `json:"aliases,omitempty"`
	Types       []storedType      `json:"types,omitempty"`
}

// storedType refers to other types by name.
type storedType struct {
	prop.Type
	Header   string        `json:"header,omitempty"`
	ElemName string        `json:"elem,omitempty"`
	ArgNames []string      `json:"templateArgs,omitempty"`
	Parents  []storedBase  `json:"bases,omitempty"`
	Members  []storedField `json:"fields,omitempty"`
}

type storedBase struct {
	TypeName string `json:"type"`
	prop.Base
}

type storedField struct {
	prop.Field
	TypeName string `json:"type"`
}

// Encode writes the schema as JSON, with one type or field to a line.
func (s *Schema) Encode() []byte {
	var out bytes.Buffer
	head := storedSchema{Version: Version, PointerSize: s.PointerSize, Roots: s.Roots, Aliases: s.aliases}
	writeWithList(&out, head, "types", "\n  ", s.Types(), func(t *prop.Type) {
		writeWithList(&out, s.store(t), "fields", "\n    ", t.Fields, func(field prop.Field) {
			out.Write(compact(storedField{field, field.Type.Name}))
		})
	})
	out.WriteByte('\n')
	return out.Bytes()
}

// writeWithList writes an object, with a list added as its last key.
func writeWithList[T any](out *bytes.Buffer, object any, key, indent string, items []T, write func(T)) {
	out.Write(compact(object))
	if len(items) == 0 {
		return
	}
	out.Truncate(out.Len() - 1)
	fmt.Fprintf(out, ",%q:[", key)
	for i, item := range items {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString(indent)
		write(item)
	}
	out.WriteString("]}")
}

func compact(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false) // templates' names are full of angle brackets
	_ = encoder.Encode(value)    // these types hold nothing that JSON cannot
	return bytes.TrimSpace(out.Bytes())
}

func (s *Schema) store(t *prop.Type) storedType {
	stored := storedType{Type: *t, Header: s.headers[t.Name]}
	if t.Elem != nil {
		stored.ElemName = t.Elem.Name
	}
	stored.ArgNames = lo.Map(t.TemplateArgs, func(arg *prop.Type, _ int) string { return arg.Name })
	stored.Parents = lo.Map(t.Bases, func(base prop.Base, _ int) storedBase { return storedBase{base.Type.Name, base} })
	return stored
}

// Decode reads what [Schema.Encode] wrote, and checks that its types are safe to walk.
func Decode(data []byte) (*Schema, error) {
	var stored storedSchema
	err := json.Unmarshal(data, &stored)
	switch {
	case stored.Version > Version:
		return nil, fmt.Errorf("the schema has version %d, and this physbed reads version %d; update physbed", stored.Version, Version)
	case err != nil:
		return nil, fmt.Errorf("the schema is not valid JSON: %w; write it again with physbed reflect", textfile.ExplainJSON(data, err))
	case stored.Version < 1:
		return nil, errors.New(`it is not a schema: it has no "physbedSchema" key; physbed reflect writes one`)
	case stored.PointerSize != 4 && stored.PointerSize != 8:
		return nil, fmt.Errorf("the schema's pointerSize is %d, and must be 4 or 8", stored.PointerSize)
	}
	s := newSchema()
	s.Roots, s.PointerSize, s.aliases = stored.Roots, stored.PointerSize, stored.Aliases
	for i := range stored.Types {
		t := &stored.Types[i].Type
		if s.types[t.Name] != nil {
			return nil, fmt.Errorf("the schema has two types called %q", t.Name)
		}
		s.types[t.Name], s.headers[t.Name] = t, stored.Types[i].Header
	}
	for i := range stored.Types {
		if err := s.link(&stored.Types[i]); err != nil {
			return nil, err
		}
	}
	for _, root := range s.Roots {
		if _, ok := s.Type(root); !ok {
			return nil, fmt.Errorf("the schema lacks its root, %q", root)
		}
	}
	if err := prop.Validate(s.Types()...); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Schema) link(stored *storedType) (err error) {
	find := func(name string) *prop.Type {
		if s.types[name] == nil {
			err = fmt.Errorf("type %q refers to %q, which the schema lacks", stored.Name, name)
		}
		return s.types[name]
	}
	if stored.ElemName != "" {
		stored.Elem = find(stored.ElemName)
	}
	for _, name := range stored.ArgNames {
		stored.TemplateArgs = append(stored.TemplateArgs, find(name))
	}
	for _, base := range stored.Parents {
		base.Type = find(base.TypeName)
		stored.Bases = append(stored.Bases, base.Base)
	}
	for _, field := range stored.Members {
		field.Type = find(field.TypeName)
		stored.Fields = append(stored.Fields, field.Field)
	}
	return err
}
