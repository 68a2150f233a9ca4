package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// These are the values of Kind in the SDK's layout.h.
const (
	opaqueKind = iota
	booleanKind
	characterKind
	integerKind
	realKind
	recordKind
	pointerKind
	smartPointerKind
	arrayKind
	optionalKind
	sequenceKind
	listKind
	treeKind
)

var (
	layoutKinds = map[prop.Kind]int{
		prop.Bool: booleanKind, prop.Char: characterKind, prop.Int: integerKind, prop.Uint: integerKind, prop.Enum: integerKind,
		prop.Float: realKind, prop.Struct: recordKind, prop.Union: recordKind, prop.Pointer: pointerKind, prop.Array: arrayKind,
	}
	layoutForms = map[prop.ContainerForm]int{
		prop.SmartPointer: smartPointerKind, prop.InlineArray: arrayKind, prop.Optional: optionalKind,
		prop.Sequence: sequenceKind, prop.LinkedList: listKind, prop.Tree: treeKind,
	}
	oneLine = strings.NewReplacer("\n", " ", "\x00", " ")
)

// Layout writes types as the text that the SDK's generated code reads. They must
// be sorted by name, and include all that they refer to. Each is numbered by its position.
func Layout(types []*prop.Type) string {
	w := layoutWriter{numbers: map[string]int{}, depths: map[*prop.Type]int{}}
	for i, t := range types {
		w.numbers[t.Name] = i
	}
	w.WriteString("physbed layout\n")
	for _, t := range types {
		w.write(t)
	}
	return w.String()
}

type layoutWriter struct {
	strings.Builder
	numbers map[string]int
	depths  map[*prop.Type]int
}

func (w *layoutWriter) line(words ...any) { fmt.Fprintln(w, words...) }

func bit(set bool) int { return lo.Ternary(set, 1, 0) }

func isSigned(t *prop.Type) bool { return t.Kind == prop.Int || t.Kind == prop.Char || t.Signed }

func layoutKind(t *prop.Type) int {
	kind := layoutKinds[t.Kind]
	if t.Container != nil {
		kind = layoutForms[t.Container.Form]
	}
	if t.Size == 0 || kind >= pointerKind && (t.Elem == nil || t.Elem.Size == 0) || kind == realKind && t.Size != 4 && t.Size != 8 {
		return opaqueKind
	}
	return kind
}

func (w *layoutWriter) write(t *prop.Type) {
	kind := layoutKind(t)
	w.line("type", kind, t.Size, Depth(t, w.depths), bit(isSigned(t)), bit(t.HasVtable), oneLine.Replace(t.Name))
	for _, value := range t.Enumerators {
		w.line("value", value.Value, oneLine.Replace(value.Name))
	}
	if kind >= pointerKind {
		w.holds(t)
	}
	if kind != recordKind {
		return
	}
	t.EachBase(func(base *prop.Type, offset int) {
		if base != t {
			w.line("base", w.numbers[base.Name], offset)
		}
	})
	for _, m := range Members(t) {
		if !m.Overlaid || isPlain(m.Type) {
			w.member(m)
		}
	}
}

// Depth is how deeply a type nests others by value. Of two that fill the same
// bytes, the deeper holds the other. known is a cache.
func Depth(t *prop.Type, known map[*prop.Type]int) int {
	depth, ok := known[t]
	if ok {
		return depth
	}
	for _, part := range heldTypes(t) {
		depth = max(depth, 1+Depth(part, known))
	}
	known[t] = depth
	return depth
}

func heldTypes(t *prop.Type) []*prop.Type {
	if t.Container != nil && t.Container.Inline() {
		return []*prop.Type{t.Elem}
	}
	return t.Parts()
}

// isPlain reports whether a type holds no address, so that its bytes mean the same in another process.
func isPlain(t *prop.Type) bool {
	for queue := []*prop.Type{t}; len(queue) > 0; queue = queue[1:] {
		if t = queue[0]; t.Kind == prop.Pointer || t.HasVtable || t.Container != nil && !t.Container.Inline() {
			return false
		}
		for _, part := range heldTypes(t) {
			if !slices.Contains(queue, part) {
				queue = append(queue, part)
			}
		}
	}
	return true
}

func (w *layoutWriter) holds(t *prop.Type) {
	c := prop.Container{Data: prop.Slot{Size: t.Size}}
	if t.Container != nil {
		c = *t.Container
	}
	var items prop.Slot
	if t.Kind == prop.Array || c.Inline() {
		items, c.Data = c.Data, prop.Slot{}
	}
	words := []any{"holds", w.numbers[t.Elem.Name]}
	for _, slot := range []prop.Slot{c.Data, c.Count, c.End, c.Capacity, c.CapacityEnd, c.Control} {
		words = append(words, 8*slot.Offset, 8*slot.Size, 0)
	}
	w.line(append(words, items.Offset, items.Size/t.Elem.Size, bit(c.Keyed), bit(c.Terminated))...)
}

func integerSlot(field *prop.Field) string {
	if field == nil {
		return "0 0 0"
	}
	return fmt.Sprint(8*field.Offset+field.BitOffset, cmp.Or(field.BitSize, 8*field.Type.Size), bit(isSigned(field.Type)))
}

func (w *layoutWriter) member(m Member) {
	var bitField *prop.Field
	if m.BitSize > 0 {
		bitField = &m.Field
	}
	w.line("member", w.numbers[m.Owner], w.numbers[m.Type.Name], m.Offset, integerSlot(bitField), integerSlot(m.Length),
		int64(m.TagBits), bit(m.Overlaid), oneLine.Replace(m.Name))
	for _, guard := range m.Guards {
		words := []any{"guard", integerSlot(&guard.Tag)}
		for _, value := range guard.Cases {
			words = append(words, value)
		}
		w.line(words...)
	}
}
