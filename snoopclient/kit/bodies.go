package kit

import (
	"cmp"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// Body is a body of the frame that is being made. It lasts until the next one is added.
// Its BodyDef is nil until [Builder.DefineBodies] has run, unless the last frame's still holds.
type Body struct {
	*world.Body
	// Index is its position in the frame's bodies.
	Index int

	entry   *entry
	builder *Builder
}

// Reserve makes room for that many more bodies.
func (b *Builder) Reserve(count int) {
	b.Frame.Bodies = slices.Grow(b.Frame.Bodies, min(max(count, 0), world.MaxBodies))
}

// AddBody adds a body with its id and its raw fields, for the caller to give a pose and velocities.
// serial is anything that tells it from an earlier body at the same address. It reports
// false for a body that the frame has already, or that is over the limit.
func (b *Builder) AddBody(t *prop.Type, address uint64, data []byte, serial uint64) (Body, bool) {
	index := len(b.Frame.Bodies)
	if index == cap(b.Frame.Bodies) {
		b.Reserve(max(len(b.bodies.order)-index, index/4+1))
	}
	if !b.hasRoom(index, "bodies") {
		return Body{}, false
	}
	e := b.bodies.see(address, serial)
	if e == nil {
		return Body{}, false
	}
	e.position = int32(index)
	b.Frame.Bodies = b.Frame.Bodies[:index+1]
	body := &b.Frame.Bodies[index]
	body.ID = e.id
	body.Raw.Type, body.Raw.Address, body.Raw.Data = t, address, data
	// The check is made now if it can be, while the body's bytes are in the processor's cache.
	if e.bodyDef != nil && !e.usesIDs && b.current(&e.definition) {
		body.BodyDef = e.bodyDef
		b.shapeCount += int(e.shapes)
	} else {
		b.undefined = append(b.undefined, e)
	}
	return Body{body, index, e, b}, true
}

func (b *Builder) hasRoom(count int, what string) bool {
	if count >= world.MaxBodies {
		b.notes.Add("the world is over the limit of %d %s, and only the first are shown", world.MaxBodies, what)
	}
	return count < world.MaxBodies
}

// Alias gives a body a second key, by which contacts, pairs and [Builder.BodyID] can find it.
func (body Body) Alias(key uint64) {
	if body.entry.alias != key {
		body.builder.bodies.setAlias(body.entry, key)
	}
}

// AliasCloth is [Body.Alias] for the cloth at an address.
func (b *Builder) AliasCloth(address, key uint64) {
	if e := b.bodies.find(address); e != nil && e.alias != key {
		b.bodies.setAlias(e, key)
	}
}

// Unique says that no later body can have this one's serial, so it gets its id back after any absence.
func (body Body) Unique() { body.entry.unique = true }

// Before returns the body as it was in [Builder.Last], or nil.
func (body Body) Before() *world.Body {
	last := body.builder.Last
	if last == nil {
		return nil
	}
	if before := itemAt(last.Bodies, body.entry.before); before != nil && before.ID == body.ID {
		return before
	}
	return nil
}

// Renew gives a new id to a body that has turned out not to be the one that was at its address.
func (body Body) Renew() {
	ids := &body.builder.bodies
	if !ids.labels.of(body.entry.address).ID.Known {
		ids.lastID++
		body.setID(ids.lastID)
	}
}

// SetID gives a body the game's own id. Of several with one id, the frame keeps the first.
func (body Body) SetID(id world.ID) {
	body.builder.gameIDs = true
	body.setID(id)
}

func (body Body) setID(id world.ID) {
	if body.ID != id {
		body.ID = id
		body.builder.bodies.setID(body.entry, id)
		body.Redefine()
	}
}

// Redefine outdates a body's definition, for a reason that the game's memory doesn't show.
func (body Body) Redefine() {
	body.entry.valid = false
	if body.BodyDef != nil {
		body.BodyDef = nil
		body.builder.shapeCount -= int(body.entry.shapes)
		body.builder.undefined = append(body.builder.undefined, body.entry)
	}
}

// Redefine is [Body.Redefine] by id.
func (b *Builder) Redefine(id world.ID) {
	for i := range b.Frame.Bodies {
		if body := &b.Frame.Bodies[i]; body.ID == id {
			Body{body, i, b.bodies.find(body.Raw.Address), b}.Redefine()
		}
	}
}

// DefineBodies gives a definition to each body that has been added and lacks one. It runs
// define only for a body that is new, or when something that define read has changed.
// The game's labels replace the names that define gives, and a body with no name gets one from its shapes.
func (b *Builder) DefineBodies(define func(body Body, raw Object) *world.BodyDef) {
	for _, e := range b.undefined {
		body := Body{&b.Frame.Bodies[e.position], int(e.position), e, b}
		if e.bodyDef == nil || !b.current(&e.definition) {
			b.define(&e.definition, func() {
				def := cmp.Or(define(body, b.View(body.Raw)), &world.BodyDef{})
				b.label(e, &def.Name, &def.Asset, &def.Owner)
				if def.Name == "" {
					def.Name = world.DefaultName(def.Shapes, e.id)
				}
				if err := b.Err(); err != nil {
					b.Note("%s can't be read in full: %v", def.Name, err)
				}
				e.bodyDef, e.clothDef, e.shapes = shared(e.bodyDef, def), nil, int32(len(def.Shapes))
			})
		}
		body.BodyDef = e.bodyDef
		b.shapeCount += int(e.shapes)
	}
	b.undefined = b.undefined[:0]
}

// shared returns the old definition if the new one equals it, since an equal pointer spares every consumer work.
func shared[T any](old, made *T) *T {
	if Same(old, made) {
		return old
	}
	return made
}

func (b *Builder) label(e *entry, name, asset, owner *string) {
	label := b.labels.of(e.address)
	*name, *asset, *owner = cmp.Or(label.Name, *name), cmp.Or(label.Asset, *asset), cmp.Or(label.Owner, *owner)
}

func (b *Builder) limitShapes() {
	if b.shapeCount <= world.MaxShapes {
		return
	}
	total := 0
	for i := range b.Frame.Bodies {
		body := &b.Frame.Bodies[i]
		if total += len(body.Shapes); total > world.MaxShapes {
			bare := *body.BodyDef
			bare.Shapes, body.BodyDef = nil, &bare
			b.Note("%s is shown without its shapes: the world is over the limit of %d", body.Label(), world.MaxShapes)
		}
	}
}

// ReserveID numbers an object that will be added later, so that ids follow the order of the engine's list.
func (b *Builder) ReserveID(address uint64) {
	if b.bodies.byAddress[address] == nil {
		e := b.bodies.allocate(address)
		b.bodies.renew(e, identity{address: address})
		e.frame = b.bodies.frame - 1
		e.reserved = true
	}
}

// AddCloth adds a soft body, for the caller to give its points. serial and define are as for a body.
// It returns nil if the frame has it already, or if define gave nil.
func (b *Builder) AddCloth(raw prop.Object, serial uint64, define func() *world.ClothDef) *world.Cloth {
	if !b.hasRoom(len(b.Frame.Cloths), "soft bodies") {
		return nil
	}
	e := b.bodies.see(raw.Address, serial)
	if e == nil {
		return nil
	}
	if e.bodyDef != nil || !b.current(&e.definition) {
		b.define(&e.definition, func() {
			def := define()
			if def != nil {
				b.label(e, &def.Name, &def.Asset, &def.Owner)
			}
			if err := b.Err(); err != nil {
				b.Note("soft body %d can't be read in full: %v", e.id, err)
			}
			e.bodyDef, e.clothDef = nil, shared(e.clothDef, def)
			b.bodies.arrivals++
		})
	}
	if e.clothDef == nil {
		return nil
	}
	e.position = int32(len(b.Frame.Cloths))
	b.Frame.Cloths = append(b.Frame.Cloths, world.Cloth{ID: e.id, Raw: raw, ClothDef: e.clothDef})
	return &b.Frame.Cloths[e.position]
}

// AddJoint adds a joint, once the frame has its bodies. serial and define are as for a body.
// It returns nil if the frame has it already, or if define gave nil.
func (b *Builder) AddJoint(raw prop.Object, serial uint64, define func() *world.JointDef) *world.Joint {
	if !b.hasRoom(len(b.Frame.Joints), "joints") {
		return nil
	}
	e := b.joints.see(raw.Address, serial)
	if e == nil {
		return nil
	}
	if !b.current(&e.definition) {
		b.define(&e.definition, func() {
			def := define()
			if def != nil {
				def.Name = cmp.Or(b.labels.of(raw.Address).Name, def.Name)
			}
			if err := b.Err(); err != nil {
				b.Note("the joint at %#x can't be read in full: %v", raw.Address, err)
			}
			e.jointDef = shared(e.jointDef, def)
		})
	}
	if e.jointDef == nil {
		return nil
	}
	if b.Frame.Joints == nil {
		b.Frame.Joints = make([]world.Joint, 0, len(b.joints.order))
	}
	e.position = int32(len(b.Frame.Joints))
	b.Frame.Joints = append(b.Frame.Joints, world.Joint{ID: e.id, Raw: raw, JointDef: e.jointDef})
	return &b.Frame.Joints[e.position]
}

// AddJointAs is [Builder.AddJoint] with the game's own id. Of several with one id, the frame keeps the first.
func (b *Builder) AddJointAs(id world.ID, raw prop.Object, define func() *world.JointDef) *world.Joint {
	joint := b.AddJoint(raw, uint64(id), define)
	if joint != nil {
		joint.ID, b.joints.find(raw.Address).id, b.gameIDs = id, id, true
	}
	return joint
}
