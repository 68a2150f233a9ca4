package wire

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// Flattener turns frames into flat ones, and into the records that must go before them.
type Flattener struct {
	emit    func(Record)
	coder   coder
	flat    Flat
	payload []byte // of the definition in hand
	err     error

	settings        *world.Settings
	settingsPayload string
	bodies          numbering[world.BodyDef]
	joints          numbering[world.JointDef]
	cloths          numbering[world.ClothDef]

	meshes       map[*world.Mesh]uint32 // those met since the last key frame began
	oldMeshes    map[*world.Mesh]uint32 // and before, while a key frame is made
	meshByDigest map[[sha256.Size]byte]uint32
	lastMesh     uint32
	meshUses     int

	types     prop.Table
	sentTypes int
	rawTypes  map[*prop.Type]*rawType

	keyBytes, laterBytes int // of meshes and definitions, in the last key frame and since
}

type rawType struct {
	number uint32
	mask   *prop.Mask
}

// NewFlattener makes a flattener that hands records to emit. A payload is valid only during that call.
func NewFlattener(emit func(Record)) *Flattener {
	f := &Flattener{emit: emit, meshByDigest: map[[sha256.Size]byte]uint32{}, rawTypes: map[*prop.Type]*rawType{}}
	f.coder.meshNumber = f.meshNumber
	f.bodies.kind, f.joints.kind, f.cloths.kind = Body, Joint, Cloth
	return f
}

// Stale reports whether so much has been defined that a key frame should clear it out.
func (f *Flattener) Stale() bool { return f.laterBytes > f.keyBytes+16<<20 }

// Types returns the types so far, by their number.
func (f *Flattener) Types() []*prop.Type { return f.types.Types }

// Meshes returns the meshes met since the last key frame began, by their number.
func (f *Flattener) Meshes() map[uint32]*world.Mesh {
	return lo.Invert(f.meshes)
}

// Flatten returns a flat frame that is valid until the next call. The first frame
// must be a key frame. After an error the flattener is of no more use.
func (f *Flattener) Flatten(frame *world.Frame, key bool) (*Flat, error) {
	if len(frame.Bodies) > world.MaxBodies {
		return nil, fmt.Errorf("a frame of %d bodies is over the limit of %d", len(frame.Bodies), world.MaxBodies)
	}
	if frame.Settings == nil {
		return nil, errors.New("a frame has no settings")
	}
	if key {
		f.beginKeyFrame()
	}
	f.flattenSettings(frame.Settings)
	f.flat.Flags = f.flat.Flags&wideFlags |
		Flags(bit(frame.Contacts != nil, uint32(contactsKnown))|bit(frame.Pairs != nil, uint32(pairsKnown)))

	rest := details{FrameData: frame.FrameData}
	f.flattenRows(frame, &rest)
	f.flattenStates(frame, &rest)
	f.flattenRaw(frame)
	var unknown []Record
	rest.Extra, unknown = SplitUnknownRecords(rest.Extra)
	for _, record := range unknown {
		f.emit(record)
	}
	f.flat.Sections[Details] = append(f.flat.Sections[Details][:0], f.coder.encode(&rest)...)
	if key {
		f.endKeyFrame()
	}
	f.fail(f.coder.err)
	return &f.flat, f.err
}

func (f *Flattener) fail(err error) { f.err = cmp.Or(f.err, err) }

func (f *Flattener) define(kind Kind, number uint32, payload []byte) {
	f.fail(checkPayloadSize(len(payload)))
	f.laterBytes += HeaderSize + len(payload)
	f.emit(Record{kind, number, payload})
}

func (f *Flattener) beginKeyFrame() {
	f.emit(Record{Kind: Sync})
	f.settings = nil
	f.bodies.restart()
	f.joints.restart()
	f.cloths.restart()
	f.meshes, f.oldMeshes = map[*world.Mesh]uint32{}, f.meshes
	f.flat.Flags, f.laterBytes = 0, 0
}

// endKeyFrame drops the meshes that the key frame didn't use.
func (f *Flattener) endKeyFrame() {
	used := f.Meshes()
	for _, number := range slices.Sorted(maps.Values(f.meshByDigest)) {
		if used[number] == nil {
			f.emit(Record{Kind: Drop, Number: number})
		}
	}
	maps.DeleteFunc(f.meshByDigest, func(_ [sha256.Size]byte, number uint32) bool { return used[number] == nil })
	f.oldMeshes, f.keyBytes, f.laterBytes = nil, f.laterBytes, 0
}

func (f *Flattener) meshNumber(mesh *world.Mesh) uint32 {
	f.meshUses++
	if number, ok := f.meshes[mesh]; ok {
		return number
	}
	number, ok := f.oldMeshes[mesh]
	if !ok {
		var own coder
		payload := own.encode(&meshMessage{Mesh: mesh})
		f.fail(own.err)
		digest := sha256.Sum256(payload)
		if number, ok = f.meshByDigest[digest]; ok {
			f.laterBytes += len(payload) // a twin is not sent, but is held on to
		} else {
			f.lastMesh++
			number, f.meshByDigest[digest] = f.lastMesh, f.lastMesh
			f.define(Mesh, number, payload)
		}
	}
	f.meshes[mesh] = number
	return number
}

func (f *Flattener) flattenSettings(settings *world.Settings) {
	if settings == f.settings {
		return
	}
	payload := f.coder.encode(settings)
	if f.settings == nil || string(payload) != f.settingsPayload {
		f.define(Settings, 0, payload)
	}
	f.settings, f.settingsPayload = settings, string(payload)
}

func (f *Flattener) flattenRows(frame *world.Frame, rest *details) {
	f.bodies.beginFrame()
	for i := range frame.Bodies {
		body := &frame.Bodies[i]
		if f.bodies.next(f, body.BodyDef); len(body.Properties) > 0 {
			rest.Properties = append(rest.Properties, bodyProperties{i, body.Properties})
		}
	}
	for i := 0; len(frame.ContactExtras) > 0 && i < len(frame.Contacts); i++ {
		if len(frame.ContactExtras[i]) > 0 {
			rest.ContactKeys = append(rest.ContactKeys, contactKeys{i, frame.ContactExtras[i]})
		}
	}
	for f.err == nil && !f.putRows(frame) {
	}
	sections := &f.flat.Sections
	sections[Pairs] = Resize(sections[Pairs], PairSize*len(frame.Pairs))
	for i, pair := range frame.Pairs {
		putPair(sections[Pairs][i*PairSize:], pair.A, pair.B)
	}
}

// putRows writes bodies and contacts. At a real that float32 would not hold, it widens the flags and gives up.
func (f *Flattener) putRows(frame *world.Frame) bool {
	flags, sections := f.flat.Flags, &f.flat.Sections
	size := flags.BodySize()
	sections[Bodies] = Resize(sections[Bodies], size*len(frame.Bodies))
	for i := range frame.Bodies {
		if lacking := flags.putBody(sections[Bodies][i*size:][:size], &frame.Bodies[i], f.bodies.current[i].number); lacking != 0 {
			f.flat.Flags |= lacking
			return false
		}
	}
	size = flags.ContactSize()
	sections[Contacts] = Resize(sections[Contacts], size*len(frame.Contacts))
	for i := range frame.Contacts {
		if !flags.putContact(sections[Contacts][i*size:], &frame.Contacts[i]) {
			f.flat.Flags |= WideContacts
			return false
		}
	}
	return true
}

func (f *Flattener) flattenStates(frame *world.Frame, rest *details) {
	f.joints.beginFrame()
	for _, joint := range frame.Joints {
		rest.JointStates = append(rest.JointStates, jointState{joint, f.joints.next(f, joint.JointDef)})
	}
	f.cloths.beginFrame()
	for _, cloth := range frame.Cloths {
		if cloth.ClothDef != nil {
			f.fail(cloth.Validate())
		}
		rest.ClothStates = append(rest.ClothStates, clothState{cloth, f.cloths.next(f, cloth.ClothDef)})
	}
}

func (f *Flattener) flattenRaw(frame *world.Frame) {
	objects, raws, size := f.flat.Sections[Objects][:0], f.flat.Raws[:0], 0
	add := func(raw *prop.Object, role Role, position int) {
		if !raw.Captured() {
			return
		}
		t, ok := f.rawTypes[raw.Type]
		if !ok {
			t = &rawType{uint32(f.types.Add(raw.Type)), prop.MaskOf(raw.Type)}
			f.rawTypes[raw.Type] = t
		}
		objects = Object{raw.Address, t.number, uint32(len(raw.Data)), role, uint32(position)}.append(objects)
		raws, size = append(raws, Raw{raw.Data, t}), size+len(raw.Data)
	}
	add(&frame.Raw, RoleWorld, 0)
	for i := range frame.Bodies {
		add(&frame.Bodies[i].Raw, RoleBody, i)
	}
	for i := range frame.Joints {
		add(&frame.Joints[i].Raw, RoleJoint, i)
	}
	for i := range frame.Cloths {
		add(&frame.Cloths[i].Raw, RoleCloth, i)
	}
	for _, owned := range frame.Owned {
		add(&owned, RoleOwned, 0)
	}
	f.flat.Sections[Objects], f.flat.Raws = objects, raws
	f.fail(checkPayloadSize(size))

	if f.sentTypes < len(f.types.Types) {
		payload, err := f.types.Encode(f.sentTypes)
		f.fail(err)
		f.define(Types, uint32(f.sentTypes), payload)
		f.sentTypes = len(f.types.Types)
	}
}
