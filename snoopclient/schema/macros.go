package schema

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/physbed/physbed/world/prop"
)

// annotated is a field that a macro is applied to.
type annotated struct {
	*prop.Field
	owner *prop.Type
	note  Note
	b     *builder
}

var fieldMacros = map[string]func(annotated) error{
	"SKIP":      skipField,
	"ARRAY":     markArray,
	"UNION_TAG": tagUnion,
	"CASE":      markCases,
	"TAG_BITS":  markTagBits,
	"FLAGS":     func(f annotated) error { return nameValues(f, true) },
	"ENUM":      func(f annotated) error { return nameValues(f, false) },
	"BIT_FIELD": markBitField,
	"RANGE":     markRange,
	"LABEL":     func(f annotated) (err error) { f.Label, err = f.note.text(); return err },
	"CATEGORY":  func(f annotated) (err error) { f.Category, err = f.note.text(); return err },
	"UNIT":      func(f annotated) (err error) { f.Unit, err = f.note.text(); return err },
	"READ_ONLY": func(f annotated) error { f.ReadOnly = true; return nil },
	"HIDDEN":    func(f annotated) error { f.Hidden = true; return nil },
}

var classMacros = map[string]func(*builder, *prop.Type, Note) error{
	"SERIALIZE":     func(*builder, *prop.Type, Note) error { return nil }, // it became a root before all else
	"AFTER_RESTORE": markAfterRestore,
	"SUMMARY":       markSummary,
	"VECTOR":        markVector,
	"CONTAINER":     func(b *builder, t *prop.Type, n Note) error { return b.schema.describe(t, n) },
}

func markAfterRestore(b *builder, t *prop.Type, n Note) error {
	if !slices.Contains(b.methods[t], n.word()) {
		return fmt.Errorf("%s declares no method %q", t.Name, n.word())
	}
	t.AfterRestore = n.word()
	return nil
}

func markSummary(_ *builder, t *prop.Type, n Note) (err error) {
	if t.Summary, err = n.text(); err != nil {
		return err
	}
	return t.CheckSummary(t.Summary)
}

func markVector(_ *builder, t *prop.Type, n Note) error {
	lanes, err := strconv.Atoi(n.word())
	first := t.Scalar()
	if err != nil || lanes < 2 || lanes > 16 || first == nil || lanes*first.Size > t.Size {
		return fmt.Errorf("%s does not start with (%s) floats", t.Name, n.Arguments)
	}
	t.Lanes = lanes
	return nil
}

func skipField(f annotated) error {
	f.Type = f.b.skipped(f.Type)
	f.BitSize, f.BitOffset = 0, 0
	return nil
}

func (b *builder) skipped(t *prop.Type) *prop.Type {
	if strings.HasSuffix(t.Name, skippedSuffix) {
		return t
	}
	return b.intern(&prop.Type{Name: t.Name + skippedSuffix, Kind: prop.Opaque, Size: t.Size, Align: t.Alignment()})
}

const skippedSuffix = " (skipped)"

func isInteger(t *prop.Type) bool {
	return slices.Contains([]prop.Kind{prop.Int, prop.Uint, prop.Char, prop.Bool, prop.Enum}, t.Kind)
}

func (f annotated) integerSibling() (string, error) {
	sibling, err := f.owner.Lookup(f.note.word())
	switch {
	case f.note.word() == "":
		return "", errors.New("it takes the name of another field")
	case err == nil && !isInteger(sibling.Type):
		return "", fmt.Errorf("%s is a %s, not an integer or an enum", f.note.word(), sibling.Type.Name)
	}
	return f.note.word(), err
}

func (f annotated) notA(what string) error {
	return fmt.Errorf("%s is a %s, not %s", f.Name, f.Type.Name, what)
}

func markArray(f annotated) (err error) {
	if f.Type.Kind != prop.Pointer || f.Type.Elem == nil {
		return f.notA("a pointer to items")
	}
	f.LengthField, err = f.integerSibling()
	return err
}

func tagUnion(f annotated) (err error) {
	if f.Type.Kind != prop.Union {
		return f.notA("a union")
	}
	f.TagField, err = f.integerSibling()
	return err
}

func markTagBits(f annotated) (err error) {
	if f.Type.Kind != prop.Pointer {
		return f.notA("a pointer")
	}
	if f.TagBits, err = strconv.ParseUint(cxxInteger(f.note.word()), 0, 64); err != nil {
		return fmt.Errorf("it takes a mask such as 0x3, not (%s)", f.note.Arguments)
	}
	return nil
}

func cxxInteger(text string) string {
	return strings.ReplaceAll(strings.TrimRight(text, "uUlL"), "'", "")
}

// markBitField is for one that fills its type, which Clang describes as a plain field.
func markBitField(f annotated) error {
	if f.BitSize == 0 && isInteger(f.Type) && strconv.Itoa(8*f.Type.Size) == f.note.word() {
		f.BitSize = 8 * f.Type.Size
	}
	return nil
}

func markRange(f annotated) error {
	var bounds []float64
	for _, text := range f.note.arguments() {
		bound, err := strconv.ParseFloat(strings.TrimRight(text, "fF"), 64)
		if err != nil || math.IsInf(bound, 0) || math.IsNaN(bound) {
			return fmt.Errorf("%q is not a number", text)
		}
		bounds = append(bounds, bound)
	}
	if len(bounds) != 2 || bounds[0] > bounds[1] {
		return errors.New("it takes the least value and then the greatest")
	}
	f.Range = &prop.Range{Min: bounds[0], Max: bounds[1]}
	return nil
}

func nameValues(f annotated, flags bool) error {
	if !isInteger(f.Type) {
		return f.notA("an integer")
	}
	// As in C++, the innermost scope is tried first.
	for scope := f.owner.Name; ; scope, _ = splitScope(scope) {
		if enum := f.b.named(Normalize(scope + "::" + f.note.word())); enum != nil && enum.Kind == prop.Enum {
			f.Names, f.Flags = enum.Enumerators, flags
			return nil
		}
		if scope == "" {
			return fmt.Errorf("there is no enum %q, or the compiler left it out as unused", f.note.word())
		}
	}
}

// splitScope cuts a name at its last :: that is outside brackets.
func splitScope(name string) (scope, last string) {
	for i, depth := len(name)-1, 0; i > 0; i-- {
		switch {
		case name[i] == '>' || name[i] == ')':
			depth++
		case name[i] == '<' || name[i] == '(':
			depth--
		case depth == 0 && name[i-1:i+1] == "::":
			return name[:i-1], name[i+1:]
		}
	}
	return "", name
}

func markCases(f annotated) error {
	tag := f.b.tagOf(f.owner)
	if tag == nil {
		return fmt.Errorf("%s is not in a union that has PHYSBED_UNION_TAG", f.Name)
	}
	names := slices.Concat(tag.Names, tag.Type.Enumerators, []prop.Enumerator{{Name: "false"}, {Name: "true", Value: 1}})
	for _, text := range f.note.arguments() {
		_, name := splitScope(text)
		value, err := strconv.ParseInt(cxxInteger(text), 0, 64)
		if i := slices.IndexFunc(names, func(e prop.Enumerator) bool { return e.Name == name }); i >= 0 {
			value = names[i].Value
		} else if err != nil {
			return fmt.Errorf("%s is not a value of %s", text, tag.Name)
		}
		f.Cases = append(f.Cases, value)
	}
	return nil
}

// tagOf finds the field that says which member of a union is in use.
func (b *builder) tagOf(union *prop.Type) *prop.Field {
	for _, t := range b.queue {
		for _, field := range t.Fields {
			if field.Type == union && field.TagField != "" {
				tag, _ := t.Lookup(field.TagField) // tagUnion checked it
				return &tag
			}
		}
	}
	return nil
}
