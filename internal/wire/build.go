package wire

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// maxUnknown bounds the bytes of unknown records before one frame.
const maxUnknown = 64 << 20

// Library finds what outlives key frames. Both methods return nil for what is missing.
type Library interface {
	Mesh(number uint32) *world.Mesh
	Type(number uint32) *prop.Type
}

// Builder undoes a [Flattener].
type Builder struct {
	library Library
	coder   coder

	settings slots[world.Settings]
	bodies   slots[world.BodyDef]
	joints   slots[world.JointDef]
	cloths   slots[world.ClothDef]
	key      bool // the next frame is a key frame
	unknown  []byte
	data     []byte // the last frame's raw bytes, which the next shares if it can
}

// NewBuilder makes a builder that finds meshes and types in library.
func NewBuilder(library Library, known *Definitions) *Builder {
	b := &Builder{library: library, coder: coder{mesh: library.Mesh}}
	b.settings.earlier, b.bodies.earlier, b.joints.earlier, b.cloths.earlier = &known.settings, &known.bodies, &known.joints, &known.cloths
	return b
}

// Define takes in a record that comes before a frame. It passes over types and
// meshes, which are the library's.
func (b *Builder) Define(record Record) (err error) {
	switch record.Kind {
	case Sync:
		b.remember(true)
	case Settings:
		err = b.settings.define(&b.coder, 0, record.Payload)
	case Body:
		err = b.bodies.define(&b.coder, record.Number, record.Payload)
	case Joint:
		err = b.joints.define(&b.coder, record.Number, record.Payload)
	case Cloth:
		err = b.cloths.define(&b.coder, record.Number, record.Payload)
	default:
		if record.Kind.Known() {
			break
		}
		if len(b.unknown)+len(record.Payload) > maxUnknown {
			return errors.New("over 64 MiB of records are of kinds that this physbed doesn't know; install a newer one")
		}
		b.unknown = record.Append(b.unknown)
	}
	if err != nil {
		return fmt.Errorf("%s record %d: %w", record.Kind, record.Number, err)
	}
	return nil
}

func (b *Builder) remember(forget bool) {
	b.settings.remember(forget)
	b.bodies.remember(forget)
	b.joints.remember(forget)
	b.cloths.remember(forget)
	b.key = forget
}

// Restart makes ready for a key frame from anywhere in a recording.
func (b *Builder) Restart() {
	b.remember(true)
	b.unknown = nil
}

// Skip passes over a frame without building it.
func (b *Builder) Skip() {
	if b.unknown = nil; b.key {
		b.remember(false)
	}
}

// Build makes a frame that shares no memory with flat.
func (b *Builder) Build(flat *Flat) (*world.Frame, error) {
	defer b.Skip()
	var rest details
	if err := b.coder.decode(flat.Sections[Details], &rest); err != nil {
		return nil, err
	}
	frame := &world.Frame{FrameData: rest.FrameData}
	if frame.Settings = b.settings.at(0); frame.Settings == nil {
		frame.Settings = world.DefaultSettings()
	}
	frame.Extra = WithUnknownRecords(frame.Extra, b.unknown)
	if err := flat.CheckRows(); err != nil {
		return nil, err
	}
	if err := b.buildBodies(frame, flat); err != nil {
		return nil, err
	}
	buildTouching(frame, flat)
	if err := b.placeDetails(frame, &rest); err != nil {
		return nil, err
	}
	return frame, b.buildRaw(frame, flat)
}

// CheckRows checks that the sections hold whole rows, and not too many bodies.
func (f *Flat) CheckRows() error {
	for section, size := range [...]int{Bodies: f.Flags.BodySize(), f.Flags.ContactSize(), PairSize, ObjectSize} {
		if size > 0 && len(f.Sections[section])%size != 0 {
			return fmt.Errorf("section %d of a frame is not whole rows of %d bytes", section, size)
		}
	}
	if count := len(f.Sections[Bodies]) / f.Flags.BodySize(); count > world.MaxBodies {
		return fmt.Errorf("a frame of %d bodies is over the limit of %d", count, world.MaxBodies)
	}
	return nil
}

func undefined(what string, id world.ID, definition uint32) error {
	return fmt.Errorf("%s %d has definition %d, which was never sent", what, id, definition)
}

func (b *Builder) buildBodies(frame *world.Frame, flat *Flat) error {
	rows, size, shapes := flat.Sections[Bodies], flat.Flags.BodySize(), 0
	if len(rows) > 0 {
		frame.Bodies = make([]world.Body, len(rows)/size)
	}
	for i := range frame.Bodies {
		body := &frame.Bodies[i]
		definition := flat.Flags.getBody(rows[i*size:], body)
		if body.BodyDef = b.bodies.at(definition); body.BodyDef == nil {
			return undefined("body", body.ID, definition)
		}
		shapes += len(body.Shapes)
	}
	if shapes > world.MaxShapes {
		return fmt.Errorf("a frame of %d shapes is over the limit of %d", shapes, world.MaxShapes)
	}
	return nil
}

func buildTouching(frame *world.Frame, flat *Flat) {
	if rows, size := flat.Sections[Contacts], flat.Flags.ContactSize(); flat.Flags&contactsKnown != 0 {
		frame.Contacts = make([]world.Contact, len(rows)/size)
		for i := range frame.Contacts {
			flat.Flags.getContact(rows[i*size:], &frame.Contacts[i])
		}
	}
	if rows := flat.Sections[Pairs]; flat.Flags&pairsKnown != 0 {
		frame.Pairs = make([]world.Pair, len(rows)/PairSize)
		for i := range frame.Pairs {
			frame.Pairs[i].A, frame.Pairs[i].B = getPair(rows[i*PairSize:])
		}
	}
}

var errNoOwner = errors.New("a frame has properties, keys or raw fields for an object that it lacks")

func (b *Builder) placeDetails(frame *world.Frame, rest *details) error {
	for _, state := range rest.JointStates {
		if state.JointDef = b.joints.at(state.Definition); state.JointDef == nil {
			return undefined("joint", state.ID, state.Definition)
		}
		frame.Joints = append(frame.Joints, state.Joint)
	}
	triangles := 0
	for _, state := range rest.ClothStates {
		if state.ClothDef = b.cloths.at(state.Definition); state.ClothDef == nil {
			return undefined("cloth", state.ID, state.Definition)
		}
		if triangles += len(state.Triangles) + len(state.Links) + len(state.Anchors); triangles > world.MaxTriangles {
			return fmt.Errorf("a frame's cloths are over the limit of %d triangles and links", world.MaxTriangles)
		}
		if err := state.Validate(); err != nil {
			return fmt.Errorf("cloth %d: %w", state.ID, err)
		}
		frame.Cloths = append(frame.Cloths, state.Cloth)
	}
	for _, properties := range rest.Properties {
		if uint(properties.Position) >= uint(len(frame.Bodies)) {
			return errNoOwner
		}
		frame.Bodies[properties.Position].Properties = properties.List
	}
	for _, keys := range rest.ContactKeys {
		if uint(keys.Position) >= uint(len(frame.Contacts)) {
			return errNoOwner
		}
		frame.SetContactExtra(keys.Position, keys.Extra)
	}
	return nil
}

func (b *Builder) buildRaw(frame *world.Frame, flat *Flat) error {
	if !bytes.Equal(b.data, flat.Sections[Data]) {
		b.data = bytes.Clone(flat.Sections[Data])
	}
	data := b.data
	for rows := flat.Sections[Objects]; len(rows) > 0; rows = rows[ObjectSize:] {
		object := ObjectAt(rows)
		size, position := int(object.Size), int(object.Position)
		if size > len(data) {
			return errors.New("a frame's raw objects are larger than its data")
		}
		raw := prop.Object{Type: b.library.Type(object.Type), Address: object.Address, Data: data[:size:size]}
		data = data[size:]
		switch {
		case raw.Type == nil || object.Role > RoleCloth:
		case object.Role == RoleOwned:
			if frame.Owned == nil {
				frame.Owned = make([]prop.Object, 0, len(rows)/ObjectSize)
			}
			frame.Owned = append(frame.Owned, raw)
		case object.Role == RoleWorld:
			frame.Raw = raw
		case object.Role == RoleBody && position < len(frame.Bodies):
			frame.Bodies[position].Raw = raw
		case object.Role == RoleJoint && position < len(frame.Joints):
			frame.Joints[position].Raw = raw
		case object.Role == RoleCloth && position < len(frame.Cloths):
			frame.Cloths[position].Raw = raw
		default:
			return errNoOwner
		}
	}
	return nil
}
