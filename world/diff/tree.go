package diff

import (
	"slices"
	"strings"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// incidental properties are derived from others, or are bookkeeping that two equal runs needn't share.
var incidental = []string{"id", "speed", "island", "bounds", "contacts", "joints", "events", "separation", "length", "caller", "class"}

// repeated properties of a body are its shapes', which are compared in their own place.
var repeated = []string{"group", "mask", "layer", "groupIndex", "sensor", "friction", "rollingFriction", "spinningFriction", "restitution"}

func (c *Comparer) trees(refA, refB world.Ref) *Difference {
	a, _ := c.a.Properties(refA)
	b, _ := c.b.Properties(refB)
	found := c.children(a, b, 0, func(name string) bool {
		return slices.Contains(incidental, name) || name == "raw" && !c.Raw || name == "impulse" && c.Tolerance > 0 ||
			refA.Kind == world.KindBody && slices.Contains(repeated, name)
	})
	if found != nil {
		found.Object, found.Label = refA, a.Label
	}
	return found
}

func (c *Comparer) children(a, b prop.Node, depth int, skip func(name string) bool) *Difference {
	next := 0
	for i := range a.Len {
		childA := a.Child(i)
		if skip != nil && skip(childA.Name) || childA.Hidden {
			continue
		}
		for tried := 0; tried < b.Len; tried++ { // mostly the first that is tried
			childB := b.Child(next % b.Len)
			if next++; childB.Name != childA.Name {
				continue
			}
			if found := c.nodes(childA, childB, depth+1); found != nil {
				return found
			}
			break
		}
	}
	return nil
}

func (c *Comparer) nodes(a, b prop.Node, depth int) (found *Difference) {
	if depth > prop.MaxDepth || a.Form == prop.Unreadable || b.Form == prop.Unreadable {
		return nil
	}
	if !c.sameValue(a, b) {
		return &Difference{Field: a.Name, A: a, B: b}
	}
	if a.Form != prop.Group && a.Form != prop.List {
		return nil
	}
	if found = c.children(a, b, depth, nil); found != nil && !a.Base {
		if !strings.HasPrefix(found.Field, "[") {
			found.Field = "." + found.Field
		}
		found.Field = a.Name + found.Field
	}
	return found
}

func (c *Comparer) sameValue(a, b prop.Node) bool {
	if a.Form != b.Form {
		x, okA := a.AsFloat()
		y, okB := b.AsFloat()
		return okA && okB && c.near(x, y)
	}
	switch a.Form {
	case prop.Number:
		return c.near(a.Float, b.Float)
	case prop.Vector:
		if x, y := a.Floats, b.Floats; len(x) == 4 && len(y) == 4 && strings.HasSuffix(a.Name, "otation") {
			return c.nearRotations(world.QuatOf(x[0], x[1], x[2], x[3]), world.QuatOf(y[0], y[1], y[2], y[3]))
		}
		return slices.EqualFunc(a.Floats, b.Floats, c.near)
	case prop.Text:
		return a.Text == b.Text
	case prop.List:
		return a.Len == b.Len
	case prop.Link:
		if a.Target.Kind == string(world.KindBody) || b.Target.Kind == string(world.KindBody) {
			return a.Target.Kind == b.Target.Kind && c.matching.Partner(world.ID(a.Target.ID)) == world.ID(b.Target.ID)
		}
		return true // addresses differ from run to run
	case prop.Group:
		return true
	default:
		return a.Int == b.Int
	}
}
