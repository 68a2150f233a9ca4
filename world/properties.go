package world

import (
	"fmt"
	"slices"

	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// The categories that the inspector groups properties under, in its order.
const (
	CategoryGeneral   = "General"
	CategoryMotion    = "Motion"
	CategoryMass      = "Mass"
	CategoryCollision = "Collision"
	CategoryShapes    = "Shapes"
	CategoryCharacter = "Character"
	CategoryVehicle   = "Vehicle"
	CategoryContacts  = "Contacts"
	CategoryJoints    = "Joints"
	CategoryEvents    = "Events"
	CategoryGame      = "Game's own"
	CategoryEngine    = "Engine fields"
)

// Properties returns an object's property tree, and false when the frame lacks
// the object. Paths are named as in scene JSON, with the engine's fields under
// "raw". What is unknown is absent; what is derived or a result is read-only.
func (f *Frame) Properties(ref Ref) (prop.Node, bool) {
	s := &sheet{frame: f, category: CategoryGeneral}
	switch {
	case ref.Kind == KindWorld:
		s.world()
	case ref.Kind == KindBody && f.Body(ref.ID) != nil:
		s.body(f.Body(ref.ID))
	case ref.Kind == KindJoint && f.Joint(ref.ID) != nil:
		s.joint(f.Joint(ref.ID))
	case ref.Kind == KindCloth && f.Cloth(ref.ID) != nil:
		s.cloth(f.Cloth(ref.ID))
	case ref.Kind == KindCast && f.Cast(ref.ID) != nil:
		s.cast(f.Cast(ref.ID))
	default:
		return prop.Node{}, false
	}
	root := prop.Parent("", s.nodes)
	root.Label = f.Label(ref)
	return root, true
}

// sheet gathers the properties of one object or one part of it.
type sheet struct {
	frame    *Frame
	category string
	turns    bool // the joint axis being listed is one of rotation
	nodes    []prop.Node
}

// row is a property that was just added, so that attributes can be set on it. It is nil for an unknown.
type row struct{ node *prop.Node }

func (r row) with(change func(*prop.Node)) row {
	if r.node != nil {
		change(r.node)
	}
	return r
}

func (r row) readOnly() row       { return r.with(func(n *prop.Node) { n.ReadOnly = true }) }
func (r row) unit(u string) row   { return r.with(func(n *prop.Node) { n.Unit = u }) }
func (r row) doc(text string) row { return r.with(func(n *prop.Node) { n.Doc = text }) }

// addFields adds the known fields of one category, or with no category all of them.
func addFields[T any](s *sheet, fields Fields[T], t *T, category string) {
	if category != "" {
		s.category = category
	}
	for i := range fields {
		if f := &fields[i]; category == "" || f.Category == category {
			addField(s, f, t)
		}
	}
}

func addField[T any](s *sheet, f *Field[T], t *T) {
	value, known := f.Get(t)
	if !known || f.Applies != nil && !f.Applies(t) {
		return
	}
	settings := s.frame.Settings
	node := prop.Node{Value: value, Attrs: f.Attrs}
	node.Unit, node.Hidden = f.UnitIn(settings, s.turns), f.Rare && f.IsZero(t)
	switch {
	case f.Kind == GroupsField:
		node.Flags, node.Names = true, settings.GroupFlags()
	case f.Kind == BodyField:
		node.Value = s.link(s.frame.RefOf(ID(value.Int))).Value
	case f.Kind == ChoiceField && slices.Contains(f.Choices, value.Text):
		node.Value, node.Names = prop.IntValue(int64(slices.Index(f.Choices, value.Text))), enumerators(f.Choices)
	case f.Name == "layer":
		node.Names = enumerators(settings.LayerNames)
	}
	s.add(f.Name, f.Label, node)
}

// enumerators numbers names from zero.
func enumerators(names []string) []prop.Enumerator {
	return lo.Map(names, func(name string, i int) prop.Enumerator { return prop.Enumerator{Name: name, Value: int64(i)} })
}

func (s *sheet) add(name, label string, node prop.Node) row {
	node.Name, node.Label, node.Category = name, label, s.category
	s.nodes = append(s.nodes, node)
	return row{&s.nodes[len(s.nodes)-1]}
}

func (s *sheet) value(name, label string, value prop.Value) row {
	return s.add(name, label, prop.Node{Value: value})
}

func (s *sheet) number(name, label string, v float64) row {
	return s.value(name, label, prop.NumberValue(v))
}

func (s *sheet) integer(name, label string, v int64) row {
	return s.value(name, label, prop.IntValue(v))
}

func (s *sheet) vector(name, label string, v Vec3) row {
	return s.value(name, label, prop.VectorValue(v[:]...))
}

func (s *sheet) text(name, label, v string) row {
	if v == "" {
		return row{}
	}
	return s.value(name, label, prop.TextValue(v))
}

func (s *sheet) maybeNumber(name, label string, v Opt[float64]) row {
	if !v.Known {
		return row{}
	}
	return s.number(name, label, v.Value)
}

func (s *sheet) maybeVector(name, label string, v Opt[Vec3]) row {
	if !v.Known {
		return row{}
	}
	return s.vector(name, label, v.Value)
}

func (s *sheet) filter(group, mask uint64) {
	attrs := prop.Attrs{Flags: true, Names: s.frame.Settings.GroupFlags()}
	s.add("group", "Group", prop.Node{Value: prop.UintValue(group), Attrs: attrs}).doc(groupDoc)
	s.add("mask", "Mask", prop.Node{Value: prop.UintValue(mask), Attrs: attrs}).doc(maskDoc)
}

func (s *sheet) caller(caller Caller) {
	if caller.File != "" {
		s.text("caller", "Called from", fmt.Sprintf("%s:%d", caller.File, caller.Line)).readOnly()
	}
}

// length is the world's unit of length, followed by suffix.
func (s *sheet) length(suffix string) string { return s.frame.Settings.LengthUnit() + suffix }

func (s *sheet) link(ref Ref) prop.Node {
	value := prop.Value{Form: prop.Link, Text: s.frame.Label(ref)}
	if ref.ID != NoBody {
		value.Target = prop.Target{Kind: string(ref.Kind), ID: int64(ref.ID)}
	}
	return prop.Node{Value: value}
}

func (s *sheet) bodyLink(name, label string, id ID) row {
	return s.add(name, label, s.link(s.frame.RefOf(id)))
}

func (s *sheet) bodyLinks(name, label string, ids []ID) row {
	if len(ids) == 0 {
		return row{}
	}
	return s.list(name, label, len(ids), func(i int) prop.Node { return s.link(s.frame.RefOf(ids[i])) })
}

func (s *sheet) list(name, label string, length int, item func(int) prop.Node) row {
	return s.add(name, label, prop.ListOf(name, length, item))
}

// part makes a group with a one-line summary.
func (s *sheet) part(summary string, fill func(*sheet)) prop.Node {
	inner := &sheet{frame: s.frame}
	fill(inner)
	node := prop.Parent("", inner.nodes)
	node.Text = summary
	return node
}

// finish adds what every kind of object ends with.
func (s *sheet) finish(extra Extra, raw prop.Object) {
	s.category = CategoryGame
	s.extra(extra)
	if raw.Captured() {
		s.category = CategoryEngine
		node := raw.Node("raw", s.frame)
		node.Text = node.TypeName
		s.add("raw", CategoryEngine, node).readOnly()
	}
}

func (s *sheet) extra(extra Extra) {
	for _, key := range extra {
		// An unknown key must not hide a derived property of the same name.
		name := key.Key
		for _, node := range s.nodes {
			if node.Name == name {
				name += "_"
			}
		}
		added := s.add(name, "", jsonNode(key.JSON)).readOnly()
		if name == "raw" {
			added.node.Label, added.node.Category = CategoryEngine, CategoryEngine
		}
	}
}
