package pvd

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

type property struct {
	name, kind string
	array      bool
	names      []prop.Enumerator
}

type class struct {
	name       string
	parent     *class
	properties []property

	// Its first instance fixes these. The layout holds the plain values, and is the type of the raw fields.
	layout *prop.Type
	places map[string]prop.Field
}

// message sets several properties from one C struct, whose strings follow it.
type message struct {
	entries []entry
	size    int
}

type entry struct {
	name, kind   string
	offset, size int
}

// object is an instance. Its methods take nil for one that has nothing.
type object struct {
	class   *class
	address uint64
	data    []byte
	texts   map[string]string
	lists   map[string]*list
	links   map[string][]uint64
	held    int
	// revision rises when anything but its motion changes.
	revision uint64

	id        world.ID
	signature uint64
	body      *world.BodyDef
	joint     *world.JointDef
	mesh      *world.Mesh
	scene     *sceneState
}

// list is an array of C structs or numbers.
type list struct {
	owner *object
	kind  string
	data  []byte
}

func scalar(name string, kind prop.Kind, size int) *prop.Type {
	return &prop.Type{Name: name, Kind: kind, Size: size}
}

func floats(name string, lanes int) *prop.Type {
	float := scalar("float", prop.Float, 4)
	array := &prop.Type{Name: name, Kind: prop.Array, Size: 4 * lanes, Elem: float, Len: lanes}
	if lanes > 4 {
		return array
	}
	return &prop.Type{Name: name, Kind: prop.Struct, Size: 4 * lanes, Lanes: lanes, Fields: []prop.Field{{Name: "lanes", Type: array}}}
}

var plainTypes = func() map[string]*prop.Type {
	vec3, quat, u32 := floats("PxVec3", 3), floats("PxQuat", 4), scalar("PxU32", prop.Uint, 4)
	return map[string]*prop.Type{
		"PvdBool": scalar("bool", prop.Bool, 1), "PvdU8": scalar("PxU8", prop.Uint, 1), "PvdU16": scalar("PxU16", prop.Uint, 2), "PvdU32": u32,
		"PvdI32": scalar("PxI32", prop.Int, 4), "PvdF32": scalar("float", prop.Float, 4), "PxVec3": vec3, "PxQuat": quat,
		"PxMat33": floats("PxMat33", 9), "PxBounds3": floats("PxBounds3", 6),
		"U32Array4":   {Name: "PxFilterData", Kind: prop.Array, Size: 16, Elem: u32, Len: 4},
		"PxTransform": {Name: "PxTransform", Kind: prop.Struct, Size: 28, Fields: []prop.Field{{Name: "q", Type: quat}, {Name: "p", Type: vec3, Offset: 16}}},
	}
}()

var fieldName = strings.NewReplacer(".", "_", "[", "_", "]", "")

// lineage lists a class's ancestors and then itself.
func (c *class) lineage() (classes []*class) {
	for ; c != nil && len(classes) < 8; c = c.parent {
		classes = append(classes, c)
	}
	slices.Reverse(classes)
	return classes
}

func (c *class) fix() {
	c.layout, c.places = &prop.Type{Name: c.name, Kind: prop.Struct}, map[string]prop.Field{}
	for _, ancestor := range c.lineage() {
		for _, p := range ancestor.properties {
			if t := plainTypes[p.kind]; t != nil && !p.array && c.places[p.name].Type == nil {
				field := prop.Field{Name: fieldName.Replace(p.name), Type: t, Offset: c.layout.Size}
				if t.Kind == prop.Uint {
					field.Names, field.Flags = p.names, len(p.names) > 0 && strings.Contains(p.name, "Flags")
				}
				c.places[p.name], c.layout.Fields = field, append(c.layout.Fields, field)
				c.layout.Size += (t.Size + 3) &^ 3
			}
		}
	}
}

func (m *model) newObject(c *class, address uint64) *object {
	if c.layout == nil {
		c.fix()
	}
	o := &object{class: c, address: address, data: make([]byte, c.layout.Size), revision: 1}
	o.texts, o.lists, o.links = map[string]string{}, map[string]*list{}, map[string][]uint64{}
	m.charge(o, len(o.data)+256)
	return o
}

func (m *model) charge(o *object, bytes int) {
	o.held += bytes
	m.hold(bytes)
}

func (m *model) destroy(address uint64) {
	if o := m.objects[address]; o != nil {
		m.held -= o.held
		delete(m.objects, address)
	}
}

func (o *object) is(name string) bool {
	return o != nil && slices.ContainsFunc(o.class.lineage(), func(c *class) bool { return c.name == name })
}

// motion is what changes in every step.
var motion = []string{
	"GlobalPose", "LinearVelocity", "AngularVelocity", "IsSleeping", "WakeCounter", "KinematicTarget", "RelativeTransform", "RelativeLinearVelocity",
	"RelativeAngularVelocity", "Angle", "Velocity", "Position", "Distance", "Twist", "TwistAngle", "SwingYAngle", "SwingZAngle", "Timestamp",
}

func (m *model) set(o *object, name, kind string, count int, data []byte) {
	if o == nil {
		return
	}
	switch place, plain := o.class.places[name]; {
	case plain:
		held := o.data[place.Offset:][:place.Type.Size]
		if data = data[:min(len(data), len(held))]; !slices.Contains(motion, name) && !strings.HasPrefix(name, "SimulationStatistics") && !bytes.HasPrefix(held, data) {
			o.revision++
		}
		clear(held[copy(held, data):])
	case kind == "String":
		text, _, _ := bytes.Cut(data[min(len(data), m.pointerSize):], []byte{0})
		m.setText(o, name, string(text))
	case (kind == "VoidPtr" || kind == "ObjectRef") && count == 1:
		if target := pointerOf(data); !slices.Equal(o.links[name], []uint64{target}) {
			delete(o.links, name)
			m.refer(o, name, target, true)
		}
	case name != "events": // those are profiles and drawings
		delete(o.links, name)
		m.extend(m.setList(o, name, kind), count, data)
	}
}

func (m *model) setText(o *object, name, text string) {
	if o.texts[name] != text {

		m.charge(o, len(text)-len(o.texts[name]))
		o.texts[name] = text
		o.revision++
	}
}

func (m *model) setList(o *object, name, kind string) *list {
	if o == nil {
		return nil
	}

	if old := o.lists[name]; old != nil {
		m.charge(o, -len(old.data))
	}
	o.lists[name], o.mesh = &list{owner: o, kind: kind}, nil
	m.limit(len(o.lists), maxProperties, "arrays in an object")
	return o.lists[name]
}

// extend leaves out the strings that follow the items of a struct.
func (m *model) extend(l *list, count int, data []byte) {
	if l == nil {
		return
	}
	if size := m.shapeOf(l.kind).size; size > 0 {
		data = data[:min(len(data), size*count)]
	}
	l.data = append(l.data, data...)
	m.charge(l.owner, len(data))
}

func (m *model) setAll(o *object, message *message, data []byte) {
	if o == nil || message == nil || len(data) < message.size {
		return
	}
	texts := data[message.size:]
	for _, e := range message.entries {
		if e.kind == "String" {
			var text []byte
			text, texts, _ = bytes.Cut(texts, []byte{0})
			m.setText(o, e.name, string(text))
		} else if e.offset+e.size <= message.size {
			m.set(o, e.name, e.kind, 1, data[e.offset:][:e.size])
		}
	}
}

func (m *model) refer(o *object, name string, target uint64, add bool) {
	if o == nil {
		return
	}

	if add {
		o.links[name] = append(o.links[name], target)
	} else if at := slices.Index(o.links[name], target); at >= 0 {
		o.links[name] = slices.Delete(o.links[name], at, at+1)
	}
	m.limit(len(o.links[name]), maxObjects, "references in a list")
	m.limit(len(o.links), maxProperties, "lists in an object")
	o.revision++
}

// follow returns the first object that a property refers to, or nil.
func (m *model) follow(o *object, name string) *object {
	if o == nil || len(o.links[name]) == 0 {
		return nil
	}
	return m.objects[o.links[name][0]]
}

func (m *model) all(o *object, name string) (found []*object) {
	for i := 0; o != nil && i < len(o.links[name]); i++ {
		if target := m.objects[o.links[name][i]]; target != nil {
			found = append(found, target)
		}
	}
	return found
}

var zeros = make([]byte, 64)

func (o *object) bytes(name string) []byte {
	if o == nil || o.class.places[name].Type == nil {
		return zeros
	}
	place := o.class.places[name]
	return o.data[place.Offset:][:(place.Type.Size+3)&^3]
}

func (o *object) has(name string) bool        { return o != nil && o.class.places[name].Type != nil }
func (o *object) uint(name string) uint32     { return le.Uint32(o.bytes(name)) }
func (o *object) real(name string) float64    { return realOf(o.bytes(name)) }
func (o *object) vec(name string) world.Vec3  { return vecOf(o.bytes(name)) }
func (o *object) pose(name string) world.Pose { return poseOf(o.bytes(name)) }

func (o *object) optional(name string) world.Opt[float64] {
	return world.Opt[float64]{Value: o.real(name), Known: o.has(name)}
}

// flag tests a bit by the name that the stream gives it, since versions differ.
func (o *object) flag(name, bit string) bool {
	return o.has(name) && slices.ContainsFunc(o.class.places[name].Names, func(e prop.Enumerator) bool { return e.Name == bit && int64(o.uint(name))&e.Value != 0 })
}

func (o *object) choice(name string) string {
	for i := 0; o.has(name) && i < len(o.class.places[name].Names); i++ {
		if e := o.class.places[name].Names[i]; e.Value == int64(o.uint(name)) {
			return e.Name
		}
	}
	return ""
}

func (o *object) raw() prop.Object {
	if len(o.data) == 0 {
		return prop.Object{}
	}
	return prop.Object{Type: o.class.layout, Address: o.address, Data: slices.Clone(o.data)}
}

// padded lets a value of the wrong size be read without harm.
func padded(data []byte, size int) []byte {
	if len(data) < size {
		return append(slices.Clone(data), zeros[:size]...)
	}
	return data
}

func pointerOf(data []byte) uint64 { return le.Uint64(padded(data, 8)) }
func realOf(data []byte) float64   { return prop.Widen(le.Uint32(padded(data, 4))) }

func vecOf(data []byte) world.Vec3 {
	data = padded(data, 12)
	return world.Vec3{realOf(data), realOf(data[4:]), realOf(data[8:])}
}

// poseOf takes a pose that was never set for the identity.
func poseOf(data []byte) world.Pose {
	data = padded(data, 28)
	pose := world.Pose{Position: vecOf(data[16:]), Rotation: world.Quat{V: vecOf(data), W: realOf(data[12:])}}
	if pose.Rotation == (world.Quat{}) {
		pose.Rotation = world.NoRotation()
	}
	return pose
}

func (m *model) shift(scene *object, by world.Vec3) {
	for _, actor := range m.actorsOf(scene) {
		if pose := actor.bytes("GlobalPose"); len(pose) == 28 {
			for i, value := range vecOf(pose[16:]).Sub(by) {
				le.PutUint32(pose[16+4*i:], math.Float32bits(float32(value)))
			}
		}
	}
}

// shape is where a C struct has its members, as a compiler lays them out.
type shape struct {
	size    int
	members map[string][2]int
}

func (m *model) shapeOf(kind string) (s shape) {
	class, widest := m.classes[kind], 1
	if class == nil {
		return s
	}
	s.members = map[string][2]int{}
	for _, p := range class.properties {
		size, align := m.pointerSize, m.pointerSize
		if t := plainTypes[p.kind]; t != nil {
			size, align = t.Size, min(t.Size, 4)
		}
		s.size, widest = (s.size+align-1)/align*align, max(widest, align)
		s.members[p.name] = [2]int{s.size, s.size + size}
		s.size += size
	}
	s.size = (s.size + widest - 1) / widest * widest
	return s
}

// row is one struct of a list.
type row struct {
	*shape
	data []byte
}

func (r row) get(name string) []byte { return r.data[r.members[name][0]:r.members[name][1]] }
func (r row) uint(name string) int   { return int(le.Uint32(padded(r.get(name), 4))) }

func (m *model) rows(o *object, name string) (rows []row) {
	l := o.lists[name]
	if l == nil {
		return nil
	}
	s := m.shapeOf(l.kind)
	for data := l.data; s.size > 0 && len(data) >= s.size; data = data[s.size:] {
		rows = append(rows, row{&s, data[:s.size]})
	}
	return rows
}

func (o *object) array(name string) []byte {
	if o == nil || o.lists[name] == nil {
		return nil
	}
	return o.lists[name].data
}
