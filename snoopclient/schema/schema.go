// Package schema is the registry of a program's types. It fills it from DWARF or a PDB,
// applies annotations to it, and saves and loads it as JSON.
package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// Schema holds some root types and all that they reach. Its types may be given
// attributes until it is first shared; after that it is only read.
type Schema struct {
	Roots       []string
	PointerSize int
	// Warnings tell what [DebugInfo.Reflect] had to leave out. They are not saved.
	Warnings []string

	types   map[string]*prop.Type
	aliases map[string]string // roots that are typedefs
	headers map[string]string // by type
}

func newSchema() *Schema {
	return &Schema{types: map[string]*prop.Type{}, aliases: map[string]string{}, headers: map[string]string{}}
}

// Of makes a schema of a root, some other types, and all that they reach.
func Of(pointerSize int, root *prop.Type, others ...*prop.Type) *Schema {
	var reached prop.Table
	for _, t := range append(others, root) {
		reached.Add(t)
	}
	s := newSchema()
	s.Roots, s.PointerSize, s.types = []string{root.Name}, pointerSize, byName(reached.Types)
	return s
}

// WithoutHeaders returns the schema without the paths of its headers, for files that are shared.
func (s *Schema) WithoutHeaders() *Schema {
	shared := *s
	shared.headers = nil
	return &shared
}

// Header returns the header that defines a class or an enum. It is empty for
// those of the standard library, and for those that a source file defines.
func (s *Schema) Header(t *prop.Type) string { return s.headers[t.Name] }

// Type finds a type by any spelling of its name. A class that the program only
// declares is not found.
func (s *Schema) Type(name string) (*prop.Type, bool) {
	t, ok := s.types[name]
	if !ok {
		name = Normalize(name)
		if target, isAlias := s.aliases[name]; isAlias {
			name = target
		}
		t, ok = s.types[name]
	}
	if !ok || onlyDeclared(t) {
		return nil, false
	}
	return t, true
}

// Enum returns the values of the named enum, or nil.
func (s *Schema) Enum(name string) []prop.Enumerator {
	if t, ok := s.Type(name); ok {
		return t.Enumerators
	}
	return nil
}

// Types lists every type, sorted by name.
func (s *Schema) Types() []*prop.Type {
	return slices.SortedFunc(maps.Values(s.types), func(a, b *prop.Type) int { return strings.Compare(a.Name, b.Name) })
}

// Incomplete names the classes that some type holds or derives from, but that
// the program only declares. Their fields are missing from the schema.
func (s *Schema) Incomplete() []string { return s.namesOnlyDeclared((*prop.Type).Parts) }

// namesOnlyDeclared lists, in order, those of the types that each type needs which the program only declares.
func (s *Schema) namesOnlyDeclared(needs func(*prop.Type) []*prop.Type) []string {
	needed := lo.FlatMap(s.Types(), func(t *prop.Type, _ int) []*prop.Type { return needs(t) })
	return slices.Sorted(maps.Keys(byName(lo.Filter(needed, func(t *prop.Type, _ int) bool { return onlyDeclared(t) }))))
}

func onlyDeclared(t *prop.Type) bool { return t.Kind == prop.Opaque && t.Size == 0 }
