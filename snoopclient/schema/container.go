package schema

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/physbed/physbed/world/prop"
)

//go:embed containers.notes
var builtInNotes string

const nodeSuffix = "::(node)"

// errItemMissing says that a container's item type was declared but never instantiated.
var errItemMissing = errors.New("its item type is only declared")

// DescribeContainers marks the containers that physbed knows, such as
// btAlignedObjectArray, so that the property tree shows their items.
func (s *Schema) DescribeContainers() {
	notes, _ := ParseSideFile("containers.notes", builtInNotes) // a test parses it
	b := &builder{schema: s}
	types := s.Types()
	for _, note := range notes {
		for _, t := range types {
			if t.Kind == prop.Struct && t.Container == nil && isCalled(t, note.Target) {
				_ = classMacros[note.Macro](b, t, note) // another library's class of that name stays as it is
			}
		}
	}
}

// isCalled reports whether a type has that name, or is an instance of that template.
func isCalled(t *prop.Type, name string) bool {
	rest, ok := strings.CutPrefix(t.Name, name)
	if !ok || rest == "" {
		return ok
	}
	scope, _ := splitScope(rest)
	return rest[0] == '<' && scope == ""
}

// description is the arguments of PHYSBED_CONTAINER, which are taken as they are used.
type description struct {
	of       *prop.Type
	settings map[string]string
	err      error
}

func (d *description) take(key string) (string, bool) {
	value, ok := d.settings[key]
	delete(d.settings, key)
	return value, ok
}

func (d *description) flag(key string) bool {
	_, ok := d.take(key)
	return ok
}

func (d *description) fail(err error) { d.err = cmp.Or(d.err, err) }

// field finds the field that a key names in a type. Its Type is nil if there is none.
func (d *description) field(t *prop.Type, key string) prop.Field {
	path, ok := d.take(key)
	if !ok {
		return prop.Field{}
	}
	found := prop.Field{Type: t}
	for step := range strings.SplitSeq(path, ".") {
		next, err := found.Type.Lookup(step)
		// Of a tuple's fields, which share one name, the first item's comes last.
		for _, field := range found.Type.AllFields() {
			if field.Name == step {
				next = field
			}
		}
		if err != nil {
			d.fail(err)
			return prop.Field{}
		}
		next.Offset += found.Offset
		found = next
	}
	return found
}

func (d *description) slot(key string) prop.Slot {
	field := d.field(d.of, key)
	if field.Type == nil {
		return prop.Slot{}
	}
	if field.BitSize > 0 || field.Type.Kind != prop.Pointer && !isInteger(field.Type) {
		d.fail(fmt.Errorf("%s must be a pointer or a whole integer, and %s is not", key, field.Name))
	}
	return prop.Slot{Offset: field.Offset, Size: field.Type.Size}
}

// item follows a path of template arguments: "3.0" is the first of the fourth's own.
func (d *description) item(fallback *prop.Type) *prop.Type {
	path, ok := d.take("item")
	if !ok {
		return fallback
	}
	t := d.of
	for step := range strings.SplitSeq(path, ".") {
		i, err := strconv.Atoi(step)
		if err != nil || i < 0 || i >= len(t.TemplateArgs) {
			d.fail(fmt.Errorf("%s has no template argument %s that is a type", t.Name, step))
			return nil
		}
		t = t.TemplateArgs[i]
	}
	return t
}

func (s *Schema) describe(t *prop.Type, note Note) error {
	d := &description{of: t, settings: map[string]string{}}
	arguments := append(note.arguments(), "")
	for _, text := range arguments[1:max(1, len(arguments)-1)] {
		key, value, _ := strings.Cut(text, "=")
		d.settings[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	if arguments[0] == "tuple" {
		flattenTuple(t, d.settings["data"])
		return nil
	}
	if arguments[0] == string(prop.SmartPointer) && len(t.TemplateArgs) > 0 && t.TemplateArgs[0].Kind == prop.Array {
		return errors.New("a smart pointer to an array has no length")
	}
	data := d.field(t, "data")
	c := &prop.Container{
		Form: prop.ContainerForm(arguments[0]), Keyed: d.flag("keyed"), Ring: d.flag("ring"), Terminated: d.flag("terminated"),
		Count: d.slot("count"), End: d.slot("end"), Capacity: d.slot("capacity"),
		CapacityEnd: d.slot("capacityEnd"), Control: d.slot("control"),
	}
	c.Resize, _ = d.take("resize")
	switch {
	case d.err != nil:
		return d.err
	case data.Type == nil:
		return errors.New("it takes a form and then at least data = FIELD")
	case !c.Inline() && data.Type.Kind != prop.Pointer:
		return fmt.Errorf("data must be a pointer, and %s is a %s", data.Name, data.Type.Name)
	case c.Form != prop.SmartPointer && c.Form != prop.InlineArray && c.Count.Size+c.End.Size == 0:
		return errors.New("it needs count = FIELD or end = FIELD")
	}
	c.Data = prop.Slot{Offset: data.Offset, Size: data.Type.Size}
	described := *t
	described.Container, described.Elem = c, s.elemOf(d, c, data.Type)
	if len(d.settings) > 0 {
		d.fail(fmt.Errorf("a %s has no setting %q", c.Form, slices.Sorted(maps.Keys(d.settings))[0]))
	}
	if d.fail(prop.Validate(&described)); d.err == nil {
		*t = described
	}
	return d.err
}

func (s *Schema) elemOf(d *description, c *prop.Container, data *prop.Type) *prop.Type {
	switch {
	case c.Form == prop.Optional:
		return d.item(data)
	case !c.Linked() || data.Elem == nil:
		return d.item(data.Elem)
	}
	node := &prop.Type{Name: d.of.Name + nodeSuffix, Kind: prop.Struct, Size: data.Elem.Size}
	for _, key := range map[prop.ContainerForm][]string{prop.LinkedList: {"next"}, prop.Tree: {"left", "right"}}[c.Form] {
		link := d.field(data.Elem, key)
		if link.Type == nil || link.Type.Kind != prop.Pointer {
			d.fail(fmt.Errorf("a %s needs %s = FIELD, a pointer in its node", c.Form, key))
		}
		node.Fields = append(node.Fields, prop.Field{Name: key, Offset: link.Offset, Type: s.voidPointer()})
	}
	value := d.field(data.Elem, "value")
	if value.Type == nil { // the item follows the links
		if value.Type = d.item(nil); value.Type == nil || onlyDeclared(value.Type) && !layOutPair(value.Type, d.of.TemplateArgs) {
			d.fail(errItemMissing)
			return nil
		}
		value.Offset = alignUp(node.Size, value.Type.Alignment())
		node.Size = alignUp(value.Offset+value.Type.Size, max(value.Type.Alignment(), s.PointerSize))
	}
	node.Fields = append(node.Fields, prop.Field{Name: "value", Offset: value.Offset, Type: value.Type})
	if storesHashes(d.of) {
		node.Size += max(s.PointerSize, value.Type.Alignment())
	}
	s.types[node.Name] = node
	return node
}

// layOutPair fills in a map's item, which a header alone never makes the compiler do.
func layOutPair(pair *prop.Type, arguments []*prop.Type) bool {
	if !isCalled(pair, "std::pair") || len(arguments) < 2 || onlyDeclared(arguments[0]) || onlyDeclared(arguments[1]) {
		return false
	}
	key, value := arguments[0], arguments[1]
	second := prop.Field{Name: "second", Type: value, Offset: alignUp(key.Size, value.Alignment())}
	pair.Kind, pair.Align, pair.TemplateArgs = prop.Struct, max(key.Alignment(), value.Alignment()), arguments[:2]
	pair.Size, pair.Fields = alignUp(second.End(), pair.Align), []prop.Field{{Name: "first", Type: key}, second}
	return true
}

func (s *Schema) voidPointer() *prop.Type {
	if s.types["void*"] == nil {
		s.types["void*"] = &prop.Type{Name: "void*", Kind: prop.Pointer, Size: s.PointerSize}
	}
	return s.types["void*"]
}

// storesHashes reports whether a libstdc++ hash table keeps each item's hash after it.
func storesHashes(t *prop.Type) bool {
	table, err := t.Lookup("_M_h")
	return err == nil && strings.Contains(table.Type.Name, "_Hashtable_traits<true")
}

var itemNumber = regexp.MustCompile(`<(\d+),`)

// flattenTuple turns a chain of base classes into plain fields named _0, _1 and so on.
func flattenTuple(t *prop.Type, fieldName string) {
	var items []prop.Field
	for owner, field := range t.AllFields() {
		if number := itemNumber.FindStringSubmatch(owner.Name); number != nil && field.Name == fieldName {
			field.Name = "_" + number[1]
			items = append(items, field)
		}
	}
	slices.Reverse(items)
	t.Container, t.Bases, t.Fields = nil, nil, items
}
