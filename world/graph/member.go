// Package graph finds the edges of an engine's object graph: the pointers and
// containers within each type. Of physbed it imports only prop.
package graph

import (
	"slices"

	"github.com/physbed/physbed/world/prop"
)

// Member is a field of a class, of its bases, or of a union or anonymous struct
// within it. All of its offsets count from the start of that class.
type Member struct {
	prop.Field             // Name has the union's in front: "data.radius"
	Owner      string      // the class that declares it
	Length     *prop.Field // of a pointer that is an array
	Guards     []Guard
	// Overlaid is set within a union that has no tag, where pointers can't be trusted.
	Overlaid bool
}

// Guard says which values of a union's tag put a member in use.
type Guard struct {
	Tag   prop.Field
	Cases []int64
}

func inUse(guards []Guard, data []byte) bool {
	for i := range guards {
		if tag, _ := guards[i].Tag.Read(data); !slices.Contains(guards[i].Cases, tag) {
			return false
		}
	}
	return true
}

// Members flattens a struct or a union.
func Members(t *prop.Type) []Member {
	return flatten(nil, t, Member{Overlaid: t.Kind == prop.Union}, nil)
}

// flatten adds the members of t, which is the type of outer.
func flatten(members []Member, t *prop.Type, outer Member, tag *prop.Field) []Member {
	t.EachBase(func(class *prop.Type, offset int) {
		offset += outer.Offset
		if class != t && class.Container != nil {
			members = append(members, Member{Field: prop.Field{Name: class.Name, Type: class, Offset: offset}, Owner: t.Name})
		}
		if class.Container != nil {
			return
		}
		sibling := func(name string) *prop.Field {
			field, err := class.Lookup(name)
			if name == "" || err != nil {
				return nil
			}
			field.Offset += offset
			return &field
		}
		for _, field := range class.Fields {
			m := Member{Field: field, Owner: class.Name, Length: sibling(field.LengthField), Guards: outer.Guards, Overlaid: outer.Overlaid}
			m.Offset += offset
			if m.Name = outer.Name; field.Name != "" {
				m.Name = prop.JoinPath(outer.Name, field.Name)
			}
			if tag != nil {
				m.Guards = append(slices.Clip(m.Guards), Guard{*tag, field.Cases})
			}
			switch {
			case field.Type.Kind == prop.Union:
				unionTag := sibling(field.TagField)
				m.Overlaid = m.Overlaid || unionTag == nil
				members = flatten(members, field.Type, m, unionTag)
			case field.Name == "":
				members = flatten(members, field.Type, m, nil)
			default:
				members = append(members, m)
			}
		}
	})
	return members
}
