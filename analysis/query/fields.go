package query

import (
	"math"
	"slices"
	"strings"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// unknown stands for a number that the source doesn't give. Like any NaN it fails
// every comparison, but isNaN can tell it from a real one.
var unknown = math.Float64frombits(unknownBits)

const unknownBits = 0x7ff8_0000_dead_beef

// common is a field that is read straight from a body, without its property tree. One reader is set.
type common struct {
	number  func(*world.Frame, *world.Body) float64
	integer func(*world.Frame, *world.Body) int
	flag    func(*world.Body) bool
	text    func(*world.Body) string
}

var commonFields = map[string]common{
	"id":       {integer: func(_ *world.Frame, b *world.Body) int { return int(b.ID) }},
	"contacts": {integer: func(f *world.Frame, b *world.Body) int { return len(f.ContactsOf(b.ID)) }},
	"joints":   {integer: func(f *world.Frame, b *world.Body) int { return len(f.JointsOf(b.ID)) }},
	"events":   {integer: func(f *world.Frame, b *world.Body) int { return len(f.EventsOf(b.ID)) }},
	"shapes":   {integer: func(_ *world.Frame, b *world.Body) int { return len(b.Shapes) }},
	"group":    bits(func(s *world.Shape) uint64 { return s.Group }),
	"mask":     bits(func(s *world.Shape) uint64 { return s.Mask }),

	"name":   {text: func(b *world.Body) string { return b.Name }},
	"asset":  {text: func(b *world.Body) string { return b.Asset }},
	"owner":  {text: func(b *world.Body) string { return b.Owner }},
	"motion": {text: func(b *world.Body) string { return b.Motion.String() }},
	"shape": {text: func(b *world.Body) string {
		if len(b.Shapes) == 1 {
			return b.Shapes[0].Type.String()
		}
		return [...]string{"none", "", "compound"}[min(len(b.Shapes), 2)]
	}},

	"asleep":     {flag: func(b *world.Body) bool { return b.Asleep }},
	"dynamic":    {flag: func(b *world.Body) bool { return b.Motion == world.Dynamic }},
	"kinematic":  {flag: func(b *world.Body) bool { return b.Motion == world.Kinematic }},
	"static":     {flag: func(b *world.Body) bool { return b.Motion == world.Static }},
	"enabled":    {flag: func(b *world.Body) bool { return !b.Disabled }},
	"ccd":        {flag: func(b *world.Body) bool { return b.CCD }},
	"neverSleep": {flag: func(b *world.Body) bool { return b.NeverSleep }},
	"finite":     {flag: (*world.Body).Finite},
	"sensor": {flag: func(b *world.Body) bool {
		return slices.ContainsFunc(b.Shapes, func(s world.Shape) bool { return s.Sensor })
	}},

	"speed":          number(func(b *world.Body) world.Opt[float64] { return world.Some(b.LinearVelocity.Len()) }),
	"spin":           number(func(b *world.Body) world.Opt[float64] { return world.Some(b.AngularVelocity.Len()) }),
	"mass":           number(func(b *world.Body) world.Opt[float64] { return b.Mass }),
	"linearDamping":  number(func(b *world.Body) world.Opt[float64] { return b.LinearDamping }),
	"angularDamping": number(func(b *world.Body) world.Opt[float64] { return b.AngularDamping }),
	"friction":       material(func(s *world.Shape) world.Opt[float64] { return s.Friction }),
	"restitution":    material(func(s *world.Shape) world.Opt[float64] { return s.Restitution }),
	"height":         {number: func(f *world.Frame, b *world.Body) float64 { return b.Position.Dot(f.Settings.UpVector()) }},
}

// otherFields are the rest of what a body or cloth may have. It is no mistake to ask for one that none has.
var otherFields = func() []string {
	names := []string{"ignores", "bounds", "points", "velocities", "character", "vehicle"}
	for _, field := range world.BodyFields {
		names = append(names, field.Name)
	}
	for _, field := range world.ShapeFields {
		if field.Category == world.CategoryCollision {
			names = append(names, field.Name)
		}
	}
	return names
}()

func init() {
	for name, read := range map[string]func(*world.Body) *world.Vec3{
		"position":        func(b *world.Body) *world.Vec3 { return &b.Position },
		"linearVelocity":  func(b *world.Body) *world.Vec3 { return &b.LinearVelocity },
		"angularVelocity": func(b *world.Body) *world.Vec3 { return &b.AngularVelocity },
	} {
		for lane := range 3 {
			field := common{number: func(_ *world.Frame, b *world.Body) float64 { return read(b)[lane] }}
			commonFields[name+"."+"xyz"[lane:lane+1]], commonFields[name+"["+"012"[lane:lane+1]+"]"] = field, field
		}
	}
}

func number(read func(*world.Body) world.Opt[float64]) common {
	return common{number: func(_ *world.Frame, b *world.Body) float64 { return read(b).Or(unknown) }}
}

// material is that of the first shape.
func material(read func(*world.Shape) world.Opt[float64]) common {
	return number(func(b *world.Body) world.Opt[float64] {
		if len(b.Shapes) == 0 {
			return world.Opt[float64]{}
		}
		return read(&b.Shapes[0])
	})
}

// bits are those that any shape has.
func bits(read func(*world.Shape) uint64) common {
	return common{integer: func(_ *world.Frame, b *world.Body) int {
		var all uint64
		for i := range b.Shapes {
			all |= read(&b.Shapes[i])
		}
		return int(all)
	}}
}

func (c common) read(frame *world.Frame, body *world.Body) any {
	switch {
	case c.number != nil:
		return c.number(frame, body)
	case c.integer != nil:
		return c.integer(frame, body)
	case c.flag != nil:
		return c.flag(body)
	}
	return c.text(body)
}

// clothAsBody lets the common fields read a cloth: its middle, and its fastest point.
func clothAsBody(cloth *world.Cloth) *world.Body {
	def := &world.BodyDef{Name: cloth.Name, Asset: cloth.Asset, Owner: cloth.Owner}
	body := &world.Body{ID: cloth.ID, Pose: world.At(world.Vec3{}), Asleep: cloth.Asleep, Raw: cloth.Raw, BodyDef: def}
	for _, point := range cloth.Points {
		body.Position = body.Position.Add(point.Mul(1 / float64(len(cloth.Points))))
	}
	for _, velocity := range cloth.Velocities {
		if world.Finite(body.LinearVelocity) && !(velocity.LenSqr() <= body.LinearVelocity.LenSqr()) {
			body.LinearVelocity = velocity
		}
	}
	return body
}

// subject is the body or cloth that is being read. Its property tree is built only if a field needs it.
type subject struct {
	frame *world.Frame
	ref   world.Ref
	body  *world.Body // nil for a joint, a cast or the world
	tree  world.Opt[prop.Node]
}

func subjectOf(frame *world.Frame, ref world.Ref) subject {
	s := subject{frame: frame, ref: ref}
	if ref.Kind == world.KindBody {
		s.body = frame.Body(ref.ID)
	} else if cloth := frame.Cloth(ref.ID); ref.Kind == world.KindCloth && cloth != nil {
		s.body = clothAsBody(cloth)
	}
	return s
}

// treeRoots are the first steps of a body's own paths.
var treeRoots = lo.Keyify(slices.Concat([]string{"", "raw", "properties"}, otherFields, lo.Keys(commonFields)))

// inTree reports false for a path that can only be of a raw field, which is found far sooner without the tree.
func inTree(body *world.Body, path string) bool {
	if end := strings.IndexAny(path, ".["); end >= 0 {
		path = path[:end]
	}
	return lo.HasKey(treeRoots, path) || len(body.Extra) > 0 || slices.ContainsFunc(body.Properties, func(p world.Property) bool { return p.Name == path })
}

// rawPath gives the path within the engine's object, where it can lead nowhere else.
func (s *subject) rawPath(path string) (string, bool) {
	if rest, ok := strings.CutPrefix(path, "raw."); ok && s.body != nil && s.body.Raw.Captured() {
		return rest, true
	}
	return path, s.ref.Kind == world.KindBody && s.body != nil && !inTree(s.body, path)
}

func (s *subject) find(path string) (prop.Node, bool) {
	if path, raw := s.rawPath(path); raw {
		return s.body.Raw.Node("", s.frame).Find(path)
	}
	if !s.tree.Known {
		s.tree.Value, _ = s.frame.Properties(s.ref)
		s.tree.Known = true
	}
	if node, ok := s.tree.Value.Find(path); ok {
		return node, true
	}
	// The engine's fields and the game's own need no prefix.
	if node, ok := s.tree.Value.Find("properties." + path); ok {
		return node, true
	}
	return s.tree.Value.Find("raw." + path)
}

// Number reads a number, a switch or a list's length, by its path in an object's properties.
// It reports false when the frame lacks the object, or the object the field.
func Number(frame *world.Frame, ref world.Ref, path string) (float64, bool) {
	s := subjectOf(frame, ref)
	if field := commonFields[path]; ref.Kind == world.KindBody && s.body != nil && field.number != nil {
		v := field.number(frame, s.body)
		return v, math.Float64bits(v) != unknownBits
	}
	node, ok := s.find(path)
	if ok && node.Form == prop.List {
		return float64(node.Len), true
	}
	v, numeric := node.AsFloat()
	return v, ok && numeric
}

// valueOf turns a property into what expressions work on. The budget bounds the nodes that it visits.
func valueOf(node prop.Node, budget *int) any {
	*budget--
	switch node.Form {
	case prop.Boolean:
		return node.Int != 0
	case prop.Number:
		return node.Float
	case prop.Integer, prop.Unsigned:
		if node.Name == "type" && node.Names != nil {
			return node.String() // as in scene JSON
		}
		return int(node.Int)
	case prop.Vector:
		return node.Floats
	case prop.Text, prop.Link:
		return node.Text
	case prop.List:
		var items []any
		for i := 0; i < node.Len && *budget > 0; i++ {
			items = append(items, valueOf(node.Child(i), budget))
		}
		return items
	case prop.Group:
		fields := map[string]any{}
		addFields(fields, node, budget)
		return fields
	default:
		return unknown
	}
}

func addFields(fields map[string]any, node prop.Node, budget *int) {
	for i := 0; i < node.Len && *budget > 0; i++ {
		if child := node.Child(i); child.Base {
			addFields(fields, child, budget)
		} else if child.Name != "mesh" { // too big to copy for each body; a path can still reach into it
			fields[child.Name] = valueOf(child, budget)
		}
	}
}
