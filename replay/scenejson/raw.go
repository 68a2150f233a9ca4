package scenejson

import (
	"reflect"
	"strconv"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// Raw fields are written for reading, not for restoring; only a recording keeps their bytes.
const (
	maxRawItems = 64     // of an array
	maxRawNodes = 20_000 // of an object
)

// rawKey writes an object's raw fields. Read back, they are an unknown key, which
// the property tree shows under the same paths.
func rawKey() key {
	raw := func(owner any) *prop.Object {
		return address(reflect.ValueOf(owner).Elem().FieldByName("Raw")).(*prop.Object)
	}
	return key{
		name: "raw",
		read: func(d *decoder, owner any) {
			extra := extraOf(owner)
			*extra = append(*extra, world.ExtraKey{Key: "raw", JSON: d.copy(nil)})
		},
		write: func(e *encoder, owner any) { e.node(raw(owner).Node("raw", e.frame), new(maxRawNodes), 0) },
		omit:  func(owner any) bool { return !raw(owner).Captured() },
	}
}

func (e *encoder) node(n prop.Node, budget *int, depth int) {
	*budget--
	switch {
	case n.Form != prop.Group && n.Form != prop.List:
		e.leaf(n)
	case *budget < 0 || depth > prop.MaxDepth/2 || n.Form == prop.List && n.Len > maxRawItems:
		e.out = appendText(e.out, strconv.Itoa(n.Len)+" items, left out")
	case n.Form == prop.List:
		e.put("[")
		for i := range n.Len {
			e.out = appendComma(e.out)
			e.node(n.Child(i), budget, depth+1)
		}
		e.put("]")
	default:
		e.put("{")
		e.members(n, "", map[string]bool{}, budget, depth)
		e.put("}")
	}
}

// members flattens base classes. A field that a derived class hides keeps its class's name.
func (e *encoder) members(n prop.Node, class string, taken map[string]bool, budget *int, depth int) {
	children := make([]prop.Node, n.Len)
	for i := range children {
		child := n.Child(i)
		if !child.Base && taken[child.Name] {
			child.Name = class + "::" + child.Name
		}
		taken[child.Name] = true
		children[i] = child
	}
	for _, child := range children {
		switch *budget--; {
		case *budget < 0:
			return
		case child.Base && child.Form == prop.Group:
			e.members(child, child.Name, taken, budget, depth)
		case !child.Hidden:
			e.key(child.Name)
			e.node(child, budget, depth+1)
		}
	}
}

// leaf writes an enum or flags as {"value": 3, "text": "A | B"}.
func (e *encoder) leaf(n prop.Node) {
	named := n.Flags || len(n.Names) > 0
	switch {
	case named && (n.Form == prop.Integer || n.Form == prop.Unsigned):
		e.put(`{"value":`)
		e.leaf(prop.Node{Value: n.Value})
		e.key("text")
		e.out = append(appendText(e.out, n.String()), '}')
	case n.Form == prop.Boolean || n.Form == prop.Integer || n.Form == prop.Unsigned:
		e.put(n.String())
	case n.Form == prop.Number:
		e.out = appendNumber(e.out, n.Float)
	case n.Form == prop.Vector:
		e.write(&n.Floats)
	default:
		e.out = appendText(e.out, n.String())
	}
}
