package wire

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// message is how a struct is coded, as its wire tags say:
//
//	"7"        the field's number
//	"7,known"  a list that is nil when unknown; field 6 says that it is known to be empty
//	"+7"       a struct whose fields are this message's own, with 7 added to their numbers
//	"0"        where unknown keys and fields are kept
type message struct {
	fields   []field // by rising number
	extra    []int
	defaults reflect.Value
}

type field struct {
	tag    byte
	index  []int
	known  bool
	isOpt  bool
	absent string // how its default would be written, and so is not
}

var (
	messages sync.Map // reflect.Type to *message
	defaults = map[reflect.Type]any{reflect.TypeFor[world.Settings](): world.DefaultSettings(), reflect.TypeFor[world.Shape](): new(world.NewShape(world.Box))}
)

func messageOf(t reflect.Type) *message {
	if known, ok := messages.Load(t); ok {
		return known.(*message)
	}
	m := &message{}
	if defaults[t] != nil {
		m.defaults = reflect.ValueOf(defaults[t]).Elem()
	}
	m.addFields(t, nil, 0)
	slices.SortFunc(m.fields, func(a, b field) int { return int(a.tag) - int(b.tag) })
	messages.Store(t, m)
	return m
}

func (m *message) addFields(t reflect.Type, within []int, offset int) {
	for member := range t.Fields() {
		text, option, _ := strings.Cut(member.Tag.Get("wire"), ",")
		tag, untagged := strconv.Atoi(text)
		switch index := slices.Concat(within, member.Index); {
		case untagged != nil:
		case text[0] == '+' && member.Type.Kind() == reflect.Pointer:
			m.addFields(member.Type.Elem(), index, offset+tag)
		case text[0] == '+':
			m.addFields(member.Type, index, offset+tag)
		case tag == 0:
			m.extra = index
		default:
			f := field{tag: byte(offset + tag), index: index, known: option == "known", isOpt: strings.HasPrefix(member.Type.Name(), "Opt[")}
			usual, c := reflect.New(member.Type).Elem(), coder{}
			if m.defaults.IsValid() {
				usual = m.defaults.FieldByIndex(index)
			}
			c.writeField(&f, usual)
			f.absent = string(c.buf)
			m.fields = append(m.fields, f)
		}
	}
}

func (m *message) highest() byte { return m.fields[len(m.fields)-1].tag }

// details is the Frame message: all of a frame that has no rows of its own.
type details struct {
	world.FrameData `wire:"+0"`
	JointStates     []jointState     `wire:"10"`
	ClothStates     []clothState     `wire:"11"`
	Properties      []bodyProperties `wire:"19"`
	ContactKeys     []contactKeys    `wire:"20"`
}

type jointState struct {
	world.Joint `wire:"+0"`
	Definition  uint32 `wire:"2"`
}

type clothState struct {
	world.Cloth `wire:"+0"`
	Definition  uint32 `wire:"2"`
}

type bodyProperties struct {
	Position int              `wire:"1"`
	List     []world.Property `wire:"2"`
}

type contactKeys struct {
	Position int         `wire:"1"`
	Extra    world.Extra `wire:"0"`
}

// meshMessage may give a heightfield by its heights alone.
type meshMessage struct {
	*world.Mesh `wire:"+0"`
	Heights     []float64 `wire:"5"`
}

// DecodeMesh reads the payload of a mesh's record.
func DecodeMesh(payload []byte) (*world.Mesh, error) {
	m := meshMessage{Mesh: new(world.Mesh)}
	return m.Mesh, new(coder).decode(payload, &m)
}

// EncodeRepro makes the payload of a recording's note.
func EncodeRepro(repro world.Repro) []byte { return new(coder).encode(&repro) }

// DecodeRepro undoes [EncodeRepro].
func DecodeRepro(payload []byte) (repro world.Repro, err error) {
	err = new(coder).decode(payload, &repro)
	return repro, err
}

// check refuses a message that makes no sense, whether it is written or read.
func (c *coder) check(message any) {
	switch m := message.(type) {
	case *world.Settings:
		c.require(m.FilterBits >= 0 && m.FilterBits <= 64, "filterBits is outside 0 to 64")
	case *world.BodyDef:
		c.require(m.Motion <= world.Static, "a body's motion is none of dynamic, kinematic and static")
	case *world.JointDef:
		c.require(m.Type <= world.GenericJoint, "a joint's type is unknown")
		c.require(len(m.Axes) == 0 || len(m.Axes) == 6, "a joint has axes, but not six")
	case *world.Property:
		c.require(m.Value.Form <= prop.Unreadable, "a property's form is unknown")
	case *meshMessage:
		if g, n := m.Grid, len(m.Vertices); g != nil {
			c.require(g.Columns >= 2 && g.Rows >= 2 && g.Columns <= n && g.Rows <= n && g.Columns*g.Rows == n,
				"a heightfield's grid doesn't match its vertices")
		}
		c.fail(m.Validate())
	}
}

// complete finishes a message that has just been read. A shape whose mesh is lost still shows, as an unknown one.
func (c *coder) complete(message any) {
	switch m := message.(type) {
	case *world.ExtraKey:
		c.require(json.Valid(m.JSON), "an unknown key's value is not JSON")
	case *world.Shape:
		switch {
		case m.Type > world.UnknownShape:
			m.Type = world.UnknownShape
		case m.Type >= world.Hull && m.Type <= world.Heightfield && m.Mesh == nil:
			m.Type, m.Class = world.UnknownShape, "a "+m.Type.String()+" whose geometry is missing"
		case m.Type == world.Heightfield && m.Mesh.Grid == nil:
			m.Type = world.TriangleMesh
		}
	case *meshMessage:
		if m.Heights == nil || m.Grid == nil {
			return
		}
		terrain, err := world.NewHeightfield(*m.Grid, m.Heights)
		if c.fail(err); err == nil {
			m.Vertices, m.Triangles = terrain.Vertices, terrain.Triangles
		}
	}
}
