package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/physbed/physbed/analysis/why"
	"github.com/physbed/physbed/internal/disjoint"
	"github.com/physbed/physbed/world"
)

// Grouping is a way to sort bodies into a tree. path gives the groups that a body is in, outermost first.
type Grouping struct {
	Key, Title string
	path       func(frame *world.Frame) func(*world.Body) []string
}

// Groupings are in a menu's order. The first is the default.
var Groupings = []Grouping{
	{"name", "Name", each(namePath)},
	{"owner", "Owner", each(func(b *world.Body) []string { return splitPath(b.Owner) })},
	{"asset", "Asset", each(func(b *world.Body) []string { return splitPath(strings.TrimPrefix(b.Asset, "res://")) })},
	{"group", "Collision group", byCollisionGroup},
	{"assembly", "Jointed assembly", byAssembly},
	{"none", "Nothing", each(func(*world.Body) []string { return nil })},
}

func each(path func(*world.Body) []string) func(*world.Frame) func(*world.Body) []string {
	return func(*world.Frame) func(*world.Body) []string { return path }
}

func splitPath(path string) []string {
	const maxDepth = 12
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
	return parts[:min(len(parts), maxDepth)]
}

// namePath ends with the name less its numbers, so that Barrel_01 and Barrel_02 go together.
func namePath(body *world.Body) []string {
	name := body.Name
	if name == "" && len(body.Shapes) == 1 {
		name = body.Shapes[0].Type.String()
	}
	path := splitPath(name)
	if last := len(path) - 1; last >= 0 {
		path[last] = cmp.Or(strings.TrimRight(path[last], "0123456789 _-.#@()[]"), path[last])
	}
	return path
}

func byCollisionGroup(frame *world.Frame) func(*world.Body) []string {
	names := map[uint64][]string{}
	return func(body *world.Body) []string {
		var group uint64
		for i := range body.Shapes {
			group |= body.Shapes[i].Group
		}
		if names[group] == nil {
			names[group] = []string{why.Groups(frame.Settings, group)}
		}
		return names[group]
	}
}

// byAssembly doesn't join assemblies through the scenery that they hang from.
func byAssembly(frame *world.Frame) func(*world.Body) []string {
	var assemblies disjoint.Sets
	assemblies.Reset(len(frame.Bodies))
	jointed := map[world.ID]bool{}
	for _, joint := range frame.Joints {
		a, b := frame.Body(joint.A), frame.Body(joint.B)
		if a == nil || b == nil || a.Motion == world.Static || b.Motion == world.Static {
			continue
		}
		jointed[a.ID], jointed[b.ID] = true, true
		assemblies.Join(int32(frame.BodyIndex(a.ID)), int32(frame.BodyIndex(b.ID)))
	}
	return func(body *world.Body) []string {
		if !jointed[body.ID] {
			return []string{"Not jointed"}
		}
		first := &frame.Bodies[assemblies.Root(int32(frame.BodyIndex(body.ID)))]
		return []string{fmt.Sprintf("With %s (%d)", first.Label(), first.ID)}
	}
}

// BodyGroup is a branch of the tree. It doesn't change once it is built.
type BodyGroup struct {
	Title string
	Count int

	groups []*BodyGroup
	bodies []world.ID
	named  map[string]*BodyGroup
}

func groupBodies(frame *world.Frame, by Grouping) *BodyGroup {
	root, pathOf := &BodyGroup{}, by.path(frame)
	for i := range frame.Bodies {
		group := root
		for _, step := range pathOf(&frame.Bodies[i]) {
			group = group.child(step)
		}
		group.bodies = append(group.bodies, frame.Bodies[i].ID)
	}
	root.tidy(by.Key == "name")
	if by.Key == "name" && len(root.groups) == 1 && len(root.bodies) == 0 && len(root.groups[0].groups) > 0 {
		return root.groups[0] // every path starts the same way
	}
	return root
}

func (g *BodyGroup) child(title string) *BodyGroup {
	if g.named[title] == nil {
		if g.named == nil {
			g.named = map[string]*BodyGroup{}
		}
		g.named[title] = &BodyGroup{Title: title}
		g.groups = append(g.groups, g.named[title])
	}
	return g.named[title]
}

// tidy counts, sorts, joins a group to its only child, and with dissolve takes away those of one body.
func (g *BodyGroup) tidy(dissolve bool) {
	groups := g.groups
	g.groups, g.named, g.Count = nil, nil, len(g.bodies)
	for _, child := range groups {
		child.tidy(dissolve)
		g.Count += child.Count
		switch {
		case child.Count == 1 && dissolve:
			g.bodies = append(g.bodies, child.bodies...)
		case len(child.bodies) == 0 && len(child.groups) == 1:
			child.groups[0].Title = child.Title + "/" + child.groups[0].Title
			g.groups = append(g.groups, child.groups[0])
		default:
			g.groups = append(g.groups, child)
		}
	}
	slices.SortFunc(g.groups, func(a, b *BodyGroup) int { return strings.Compare(a.Title, b.Title) })
}

// All yields the bodies at any depth.
func (g *BodyGroup) All(yield func(world.Ref) bool) { g.walk(yield) }

func (g *BodyGroup) walk(yield func(world.Ref) bool) bool {
	return !slices.ContainsFunc(g.groups, func(child *BodyGroup) bool { return !child.walk(yield) }) &&
		!slices.ContainsFunc(g.bodies, func(id world.ID) bool { return !yield(world.BodyRef(id)) })
}
