package prop

import (
	"cmp"
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/samber/lo"
)

// Form says which of a [Value]'s members holds it.
type Form uint8

// The forms of value.
const (
	Group      Form = iota // only children, with an optional summary in Text
	List                   // children named [0], [1] and so on
	Boolean                // Int is 0 or 1
	Integer                // Int
	Unsigned               // Int holds the bits
	Number                 // Float
	Vector                 // Floats
	Text                   // Text
	Link                   // Target, with a label in Text
	Unreadable             // Text says why
)

// Value is what one property holds. With [Attrs.Names], an integer is an enum or flags.
type Value struct {
	Form   Form      `wire:"1"`
	Int    int64     `wire:"2"`
	Float  float64   `wire:"3"`
	Floats []float64 `wire:"4"`
	Text   string    `wire:"5"`
	Target Target    `wire:"+5"`
}

// Target is where a link leads: an object of the frame, by kind and id, or an
// engine object, by address.
type Target struct {
	Kind    string `wire:"1"`
	ID      int64  `wire:"2"`
	Address uint64 `wire:"3"`
}

// Node is one property. Children are made only when someone asks for them.
type Node struct {
	Name string // this node's step in a path; Label is for people
	Attrs
	Value
	TypeName string
	// Base marks a base class or anonymous member: paths look through it.
	Base bool

	Len   int
	Child func(i int) Node

	// fields are those of the last children, if this is a class. A path is followed without decoding the others.
	fields []Field
}

// Parent makes a group of children that are already known.
func Parent(name string, children []Node) Node {
	return Node{Name: name, Len: len(children), Child: func(i int) Node { return children[i] }}
}

// ListOf makes a list whose items are named by their index.
func ListOf(name string, length int, item func(i int) Node) Node {
	return Node{Name: name, Value: Value{Form: List}, Len: length, Child: func(i int) Node {
		node := item(i)
		node.Name = "[" + strconv.Itoa(i) + "]"
		return node
	}}
}

// BoolValue wraps a boolean.
func BoolValue(v bool) Value {
	if v {
		return Value{Form: Boolean, Int: 1}
	}
	return Value{Form: Boolean}
}

// IntValue wraps a signed integer.
func IntValue(v int64) Value { return Value{Form: Integer, Int: v} }

// UintValue wraps an unsigned integer.
func UintValue(v uint64) Value { return Value{Form: Unsigned, Int: int64(v)} }

// NumberValue wraps a float.
func NumberValue(v float64) Value { return Value{Form: Number, Float: v} }

// VectorValue wraps a vector or a quaternion.
func VectorValue(v ...float64) Value { return Value{Form: Vector, Floats: v} }

// TextValue wraps a string.
func TextValue(v string) Value { return Value{Form: Text, Text: v} }

// Title is the name to show.
func (n Node) Title() string { return cmp.Or(n.Label, n.Name) }

// Find follows a path such as "shapes[0].mask" or "raw.m_linearVelocity.y".
func (n Node) Find(path string) (Node, bool) {
	for _, step := range splitPath(path) {
		var ok bool
		if n, ok = n.child(step); !ok {
			return Node{}, false
		}
	}
	return n, true
}

func (n Node) child(name string) (Node, bool) {
	switch n.Form {
	case Vector:
		i, ok := parseIndex(name, len(n.Floats))
		if !ok && len(name) == 1 {
			i = strings.Index("xyzw", name)
			ok = i >= 0 && i < len(n.Floats)
		}
		if ok {
			return Node{Name: name, Attrs: Attrs{Unit: n.Unit}, Value: NumberValue(n.Floats[i])}, true
		}
	case List:
		if i, ok := parseIndex(name, n.Len); ok {
			return n.Child(i), true
		}
		return Node{}, false
	default:
	}
	// Last first: a class's own field hides its bases' of the same name.
	for i := n.Len - 1; i >= 0; i-- {
		if at := i - n.Len + len(n.fields); at >= 0 && n.fields[at].Name != name && n.fields[at].Name != "" {
			continue
		}
		child := n.Child(i)
		if child.Name == name {
			return child, true
		}
		if child.Base {
			if inner, ok := child.child(name); ok {
				return inner, true
			}
		}
	}
	return Node{}, false
}

// AsFloat returns any single number or boolean as a float.
func (v Value) AsFloat() (float64, bool) {
	switch v.Form {
	case Number:
		return v.Float, true
	case Integer, Boolean:
		return float64(v.Int), true
	case Unsigned:
		return float64(uint64(v.Int)), true
	default:
		return 0, false
	}
}

// String shows the value on one line, with enums and flags by name and no unit.
func (n Node) String() string {
	switch n.Form {
	case Boolean:
		return strconv.FormatBool(n.Int != 0)
	case Integer, Unsigned:
		return n.integerText()
	case Number:
		return FormatFloat(n.Float)
	case Vector:
		parts := lo.Map(n.Floats, func(v float64, _ int) string { return FormatFloat(v) })
		return strings.Join(parts, ", ")
	case List:
		if n.Len == 1 {
			return "1 item"
		}
		return fmt.Sprintf("%d items", n.Len)
	case Unreadable:
		return "unreadable: " + n.Text
	default:
		return n.Text
	}
}

func (n Node) integerText() string {
	if n.Flags {
		return FlagsText(uint64(n.Int), n.Names)
	}
	for _, name := range n.Names {
		if name.Value == n.Int {
			return name.Name
		}
	}
	if n.Form == Unsigned {
		return strconv.FormatUint(uint64(n.Int), 10)
	}
	return strconv.FormatInt(n.Int, 10)
}

// FlagsText names the set bits. Those with no name are given by number, in runs.
func FlagsText(value uint64, names []Enumerator) string {
	var parts []string
	for _, name := range names {
		bit := uint64(name.Value)
		if bits.OnesCount64(bit) == 1 && value&bit != 0 {
			parts = append(parts, name.Name)
			value &^= bit
		}
	}
	for value != 0 {
		first := bits.TrailingZeros64(value)
		run := bits.TrailingZeros64(^(value >> first))
		if run == 1 {
			parts = append(parts, fmt.Sprintf("bit %d", first))
		} else {
			parts = append(parts, fmt.Sprintf("bits %d-%d", first, first+run-1))
		}
		value &^= (1<<run - 1) << first
	}
	if len(parts) == 0 {
		return "none"
	}
	return strings.Join(parts, " | ")
}
