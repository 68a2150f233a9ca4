package kit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// Reader is the part of an adapter that reads one world, into the [Builder] that it was made with.
type Reader interface {
	// Read fills in a frame. What can't be read becomes a note; [ErrWorldGone] ends the world.
	Read() error
}

// Builder makes the frames of one world. It owns ids, limits, notes, raw fields and
// the definitions that frames share. It is for one goroutine.
type Builder struct {
	*Layout
	Target *Target
	// Root is the address of the engine's world object.
	Root uint64
	// From is the game's memory in this frame.
	From *memory.Snapshot
	// Frame is being made. Last is the latest one that no step was seen to overlap, or nil.
	Frame, Last *world.Frame

	frameNumber uint32
	labels      *Labels
	notes       Notes
	settings    *world.Settings

	bodies, joints tracker // cloths are among the bodies
	undefined      []*entry
	shapeCount     int
	gameIDs        bool // the adapter has set ids, which may repeat
	contacts       Contacts
	steps          stepClock

	recorder
	shapes      Cache[uint64, *Shape]
	shapeBudget int
	raw         rawObjects

	layouts  []*Layout
	families map[string]*family
	userData string
}

// NewBuilder prepares to read the world at root. layout may be nil for a reader that looks up no class by name.
func NewBuilder(target *Target, layout *Layout, root uint64) *Builder {
	if layout == nil {
		layout = NewLayout(func(string) *prop.Type { return nil })
	}
	b := &Builder{Layout: layout, Target: target, Root: root, layouts: []*Layout{layout}, families: map[string]*family{}}
	b.begin(memory.NewSnapshot(target.Space), nil)
	return b
}

// World makes a world whose frames a reader fills in.
func (b *Builder) World(reader Reader) World { return &builtWorld{b, reader} }

func (b *Builder) begin(from *memory.Snapshot, labels *Labels) {
	b.From, b.Frame, b.labels = from, &world.Frame{}, labels
	b.frameNumber++
	b.notes.Take()
	b.bodies.begin(labels)
	b.joints.begin(labels)
	b.undefined = b.undefined[:0]
	b.shapeCount = 0
	b.shapeBudget = 2 * world.MaxShapes
	b.recorder.begin()
	b.raw.begin(b.Frame)
	b.steps.begin()
}

func (b *Builder) finish() *world.Frame {
	frame := b.Frame
	b.DefineBodies(func(Body, Object) *world.BodyDef { return nil })
	b.limitShapes()
	if b.gameIDs {
		b.dropRepeatedIDs()
	}
	if settings := cmp.Or(frame.Settings, world.DefaultSettings()); !Same(settings, b.settings) {
		b.settings = settings
	}
	frame.Settings = b.settings
	frame.Notes = b.notes.Take()
	b.raw.finish(frame)
	b.steps.finish(frame)
	if frame.Consistency != world.Torn {
		b.Last = frame
	}
	return frame
}

// Note tells the user what a frame lacks. Notes with the same format are counted, not repeated.
// A definition's notes go into every frame that uses it.
func (b *Builder) Note(format string, args ...any) {
	if b.open == nil {
		b.notes.Add(format, args...)
	} else {
		b.open.details().notes.Add(format, args...)
	}
}

// AddNotes adds notes that were gathered apart, such as on the second core.
func (b *Builder) AddNotes(notes *Notes) { b.notes.addAll(notes) }

// Retry has the definition that is being made tried again soon, with no note.
func (b *Builder) Retry() {
	if b.open != nil {
		b.open.details().retry = true
	}
}

// Fail marks the definition that is being made as incomplete, so that it is tried again.
// Outside a definition it adds a note. A nil error does nothing.
func (b *Builder) Fail(err error) {
	if err != nil && b.open == nil {
		b.Note("%v", err)
	}
	b.failDefinition(err)
}

func (b *Builder) failDefinition(err error) {
	if b != nil && b.open != nil && err != nil && b.Err() == nil {
		b.open.details().err = err
	}
}

// Err returns the first failure of the definition that is being made.
func (b *Builder) Err() error { return b.open.failure() }

// builtWorld runs a reader for each frame.
type builtWorld struct {
	builder *Builder
	reader  Reader
}

func (w *builtWorld) Address() uint64 { return w.builder.Root }

func (w *builtWorld) Read(from *memory.Snapshot, labels *Labels) (frame *world.Frame, err error) {
	defer memory.Recover(&err)
	w.builder.begin(from, labels)
	err = w.reader.Read()
	if err = cmp.Or(from.Err(), err); err != nil {
		return nil, err
	}
	return w.builder.finish(), nil
}

func (w *builtWorld) Ref(address uint64) (world.Ref, bool) {
	b := w.builder
	if body := b.bodies.find(address); body != nil && body.clothDef != nil {
		return world.Ref{Kind: world.KindCloth, ID: body.id}, true
	} else if body != nil {
		return world.BodyRef(body.id), true
	}
	if joint := b.joints.find(address); joint != nil {
		return world.Ref{Kind: world.KindJoint, ID: joint.id}, true
	}
	if other, ok := w.reader.(interface {
		OtherRef(address uint64) (world.Ref, bool)
	}); ok && address != b.Root {
		return other.OtherRef(address)
	}
	return world.Ref{Kind: world.KindWorld}, address == b.Root
}

func (w *builtWorld) ReadSolver(from *memory.Snapshot, frame *world.Frame, move bool) bool {
	solver, ok := w.reader.(interface{ ReadSolver(move bool) bool })
	w.builder.From, w.builder.Frame = from, frame
	return ok && solver.ReadSolver(move)
}

func (w *builtWorld) UserData(body *world.Body) uint64 {
	if own, ok := w.reader.(UserData); ok {
		return own.UserData(body)
	}
	field := w.builder.Field(body.Raw.Type, w.builder.userData)
	if w.builder.userData == "" || field.Type == nil || field.Type.Size < wordSize || field.End() > len(body.Raw.Data) {
		return 0
	}
	return Pointer(body.Raw.Data, field.Offset)
}

func (w *builtWorld) StepMark() (address uint64, size int) {
	return w.builder.steps.markAddress, w.builder.steps.markSize
}

// read returns nil for bytes that can't be read. A frame may hold those that are read outside a definition.
func (b *Builder) read(address uint64, size int) []byte {
	if b.open != nil {
		return b.From.Borrow(address, size)
	}
	return b.From.Keep(address, size)
}

// View reads bytes that are already at hand. A definition doesn't depend on those that have no address.
func (b *Builder) View(object prop.Object) Object {
	return Object{Object: object, builder: b, layout: b.Layout}
}

// At reads the object at an address. If it can't, the result is empty and a definition fails.
func (b *Builder) At(t *prop.Type, address uint64) Object {
	if t == nil {
		b.failDefinition(fmt.Errorf("the layout lacks the class of the object at %#x", address))
		return b.View(prop.Object{})
	}
	data := b.read(address, t.Size)
	if data == nil {
		b.failDefinition(fmt.Errorf("the %s at %#x can't be read", t.Name, address))
		return b.View(prop.Object{})
	}
	return b.View(prop.Object{Type: t, Address: address, Data: data})
}

// maxArrayBytes bounds one array of the game's.
const maxArrayBytes = 1 << 30

// Array reads count objects that lie side by side. If it can't, the result is empty and it calls [Builder.Fail].
func (b *Builder) Array(t *prop.Type, address uint64, count int) List {
	if count == 0 {
		return List{builder: b}
	}
	if t == nil || t.Size == 0 {
		b.Fail(fmt.Errorf("the layout lacks the class of the list at %#x", address))
		return List{builder: b}
	}
	var data []byte
	if count > 0 && count <= maxArrayBytes/t.Size {
		data = b.read(address, count*t.Size)
	}
	if data == nil {
		b.Fail(fmt.Errorf("a list of %d %s at %#x can't be read", count, t.Name, address))
		return List{builder: b}
	}
	return List{prop.Object{Type: t, Address: address, Data: data}, count, b}
}

// ClassAt returns the class of the object at an address, or nil.
func (b *Builder) ClassAt(address uint64) *Class {
	vtable := b.From.Borrow(address, wordSize)
	if vtable == nil {
		return nil
	}
	b.Watch(address, vtable)
	return b.Target.Classes.Of(Pointer(vtable, 0))
}

// Text reads a C string of up to 255 bytes. It is empty if there is none.
func (b *Builder) Text(address uint64) string {
	const limit = 256
	if address == 0 {
		return ""
	}
	text, ok := memory.String(b.From.Reader(), address, limit)
	if ok {
		b.Watch(address, append([]byte(text), 0))
	}
	return text
}

// Own adds an object that a raw field points at to the frame, for the inspector.
// Inside a definition it goes into every frame that uses that, with its latest bytes.
func (b *Builder) Own(object prop.Object) {
	switch {
	case !object.Captured() || len(object.Data) == 0:
	case b.open == nil:
		b.Frame.Owned = append(b.Frame.Owned, object)
	default:
		b.open.owned = append(b.open.owned, &prop.Object{Type: object.Type, Address: object.Address, Data: slices.Clone(object.Data)})
	}
}

// rawObjects gathers the copies that definitions own. Frames share the list while it stays the same.
type rawObjects struct {
	now, before []*prop.Object
	shared      []prop.Object
	room        int // for the next frame's Owned
}

func (r *rawObjects) begin(frame *world.Frame) {
	r.now = r.now[:0]
	frame.Owned = make([]prop.Object, 0, r.room)
}

func (r *rawObjects) finish(frame *world.Frame) {
	if !slices.Equal(r.now, r.before) {
		r.shared = lo.FromSlicePtr(r.now)
	}
	r.now, r.before = r.before, r.now
	if len(frame.Owned) == 0 {
		frame.Owned, r.room = r.shared, 0
		return
	}
	frame.Owned = append(frame.Owned, r.shared...)
	r.room = len(frame.Owned) + len(frame.Owned)/32
}
