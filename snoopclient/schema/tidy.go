package schema

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// tidy cuts a schema down to what its roots reach once annotations are applied.
func (b *builder) tidy() {
	s := b.schema
	unknown := map[*prop.Type]bool{}
	for _, t := range s.Types() {
		if isStandard(t) && t.Kind == prop.Struct && !strings.HasSuffix(t.Name, nodeSuffix) {
			unknown[t] = hideInsides(t)
		}
		t.Lanes = max(t.Lanes, lanesOf(t))
	}
	for _, t := range b.queue {
		for _, field := range t.Fields {
			if field.TagField != "" {
				b.settleUnion(field.Type)
			}
		}
	}
	s.keepReachable()
	for _, t := range s.Types() {
		for _, field := range t.Fields {
			if unknown[field.Type] {
				s.Warnings = append(s.Warnings, fmt.Sprintf("%s::%s is left out, as physbed can't read a %s; "+
					"describe that with PHYSBED_CONTAINER, or mark the field PHYSBED_SKIP", t.Name, field.Name, prop.ShortName(field.Type.Name)))
			}
		}
		if file := b.classSites[t].File; file != "" && !slices.Contains(sourceExtensions, filepath.Ext(file)) {
			s.headers[t.Name] = file
		}
	}
	for _, name := range s.Incomplete() {
		s.Warnings = append(s.Warnings, name+" is only declared, so its fields are missing; "+
			"compile with -femit-class-debug-always (g++) or -fstandalone-debug (Clang)")
	}
}

var sourceExtensions = []string{".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".mm"}

// hideInsides drops the private workings of a standard class, and reports
// whether nothing is then known of it.
func hideInsides(t *prop.Type) (unknown bool) {
	if t.Container != nil {
		t.Bases, t.Fields, t.TemplateArgs = nil, nil, nil
		return false
	}
	if isCalled(t, "std::pair") || isCalled(t, "std::tuple") {
		t.Bases = nil
		return false
	}
	// Plain data, as in std::atomic<int> or std::bitset, can be copied. A lock can't.
	if !holds(t, func(part *prop.Type) bool { return part.Kind == prop.Pointer || part.Kind == prop.Opaque }) {
		return false
	}
	*t = prop.Type{Name: t.Name, Kind: prop.Opaque, Size: t.Size, Align: t.Align, TemplateArgs: missingItems(t)}
	return true
}

// missingItems keeps a map's pair in the schema while it is only declared, so
// that [Schema.Uninstantiated] names it.
func missingItems(t *prop.Type) []*prop.Type {
	for _, arg := range t.TemplateArgs {
		if isCalled(arg, "std::allocator") && len(arg.TemplateArgs) == 1 && onlyDeclared(arg.TemplateArgs[0]) {
			return arg.TemplateArgs
		}
	}
	return nil
}

// Uninstantiated names the templates that containers hold, but that the program
// never used in a way that made the compiler lay them out.
func (s *Schema) Uninstantiated() []string {
	names := s.namesOnlyDeclared(func(t *prop.Type) []*prop.Type {
		if t.Container != nil {
			return []*prop.Type{t.Elem}
		}
		return lo.Ternary(t.Kind == prop.Opaque, t.TemplateArgs, nil)
	})
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, ">") })
}

func holds(t *prop.Type, is func(*prop.Type) bool) bool {
	return is(t) || t.Container != nil && !t.Container.Inline() ||
		slices.ContainsFunc(t.Parts(), func(part *prop.Type) bool { return holds(part, is) })
}

// lanesOf recognises a struct of just the floats x and y, and perhaps z and w.
func lanesOf(t *prop.Type) int {
	if t.Kind != prop.Struct || len(t.Bases) > 0 || len(t.Fields) < 2 || len(t.Fields) > 4 {
		return 0
	}
	for i, field := range t.Fields {
		if field.Type != t.Fields[0].Type || field.Type.Kind != prop.Float || field.Offset != i*field.Type.Size ||
			strings.ToLower(field.Name) != "xyzw"[i:i+1] {
			return 0
		}
	}
	return len(t.Fields)
}

// settleUnion numbers the members of a tagged union that has no cases of its own.
func (b *builder) settleUnion(union *prop.Type) {
	numbered := slices.ContainsFunc(union.Fields, func(member prop.Field) bool { return len(member.Cases) > 0 })
	for i := range union.Fields {
		member := &union.Fields[i]
		if !numbered {
			member.Cases = []int64{int64(i)}
		}
		if holds(member.Type, func(part *prop.Type) bool { return part.HasVtable }) {
			b.schema.Warnings = append(b.schema.Warnings, fmt.Sprintf(
				"%s::%s is left out, as a union's member that needs a constructor can't be restored", union.Name, member.Name))
			member.Type = b.skipped(member.Type)
		}
	}
}

func (s *Schema) keepReachable() {
	var reached prop.Table
	for _, root := range s.Roots {
		t, _ := s.Type(root)
		reached.Add(t)
	}
	all := s.Types()
	for before := 0; before < len(reached.Types); {
		before = len(reached.Types)
		s.types = byName(reached.Types)
		for _, t := range all {
			if slices.ContainsFunc(t.Bases, func(base prop.Base) bool { return base.Type.HasVtable && s.types[base.Type.Name] != nil }) {
				reached.Add(t)
			}
		}
	}
}

func byName(types []*prop.Type) map[string]*prop.Type {
	return lo.KeyBy(types, func(t *prop.Type) string { return t.Name })
}
