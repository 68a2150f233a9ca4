package binding

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/physbed/physbed/snoopclient/internal/unchecked"
)

// form says where bodies of one class have their state, in one frame. The way to a
// field may lead through a virtual base or a pick, and is then found once and not for each body.
type form struct {
	view
	size       int
	vtableBits uint64
	frame      uint32
	id         integerField
	hasID      bool // in the object
	// The offsets of floats, or -1.
	position, rotation, velocity, spin int
	asleep                             int
	asleepBits                         byte
	copies                             []shortcut    // whose offsets count from the start of the whole object
	rest                               setters[body] // that have no shortcut here
}

// formOf finds this frame's form of the body that a kind is at, and the whole object's address.
// The form is nil unless that is a pointer to an object of a known class.
func (p *Program) formOf(kind *bodyKind) (*form, uint64) {
	address, view := kind.objects.find()
	if address == 0 || view.class == nil {
		return nil, address
	}
	f, whole := kind.forms.slot(view.vtable), address+view.toWhole
	if f.frame == p.frames && f.view == *view {
		return f, whole
	}
	*f = form{view: *view, size: view.class.Size, frame: p.frames, copies: f.copies[:0], rest: f.rest[:0]}
	f.position, f.rotation, f.velocity, f.spin = -1, -1, -1, -1
	if kind.objects.field.Type.HasVtable {
		f.vtableBits = 1<<(8*kind.objects.pointerSize) - 1
	}
	// offsetOf is how far an anchor lies into each object of the class, if some of its bytes lie within that.
	offsetOf := func(a *anchor, start, end int) (int, bool) {
		if a == nil || !a.follows(&kind.objects.place) {
			return 0, false
		}
		offset := int64(a.at() - whole)
		return int(offset), offset >= int64(-start) && offset <= int64(f.size-end)
	}
	if id := kind.idField; id != nil {
		offset, ok := offsetOf(id.base, id.offset, id.offset+wordSize)
		f.id, f.hasID = *id, ok
		f.id.offset += offset
	}
	for _, s := range kind.state {
		if offset, ok := offsetOf(s.base, s.start, s.end); ok {
			s.start, s.end = s.start+offset, s.end+offset
			f.add(s.shortcut)
		} else {
			f.rest = append(f.rest, s)
		}
	}
	return f, whole
}

// forms has room for the few classes that an engine's bodies are of.
type forms [8]form

func (f *forms) slot(vtable uint64) *form {
	for i := range f {
		if f[i].vtable == vtable || f[i].class == nil {
			return &f[i]
		}
	}
	return &f[vtable>>3%uint64(len(f))]
}

// fits reports whether some bytes, if there are any, are a whole object of the class.
func (f *form) fits(data []byte) bool {
	return len(data) >= wordSize && binary.LittleEndian.Uint64(data)&f.vtableBits == f.vtable && f.toWhole == 0
}

// add takes a shortcut whose offsets count from the start of the whole object.
func (f *form) add(s shortcut) {
	var b body
	switch {
	case s.copy == copyFloats3 && s.to == unsafe.Offsetof(b.Pose)+unsafe.Offsetof(b.Pose.Position):
		f.position = s.start
	case s.copy == copyFloatQuat:
		f.rotation = s.start
	case s.copy == copyFloats3 && s.to == unsafe.Offsetof(b.LinearVelocity):
		f.velocity = s.start
	case s.copy == copyFloats3 && s.to == unsafe.Offsetof(b.AngularVelocity):
		f.spin = s.start
	case s.copy == copyFlag && s.to == unsafe.Offsetof(b.Asleep):
		f.asleep, f.asleepBits = s.start, s.flagBits
	default:
		f.copies = append(f.copies, s)
	}
}

// copyFloats reports false if it may have lost a NaN's bits.
func (f *form) copyFloats(to *body, object []byte) bool {
	from := unchecked.Of(object, f.size)
	var position, rotation, velocity, spin float64
	if f.position >= 0 {
		position = from.Copy(&to.Position, f.position)
	}
	if f.rotation >= 0 {
		rotation = from.CopyQuat(&to.Rotation, f.rotation)
	}
	if f.velocity >= 0 {
		velocity = from.Copy(&to.LinearVelocity, f.velocity)
	}
	if f.spin >= 0 {
		spin = from.Copy(&to.AngularVelocity, f.spin)
	}
	to.Asleep = from.Byte(f.asleep)&f.asleepBits != 0
	return !math.IsNaN((position + rotation) + (velocity + spin))
}

// setRest sets what [form.copyFloats] doesn't.
func (f *form) setRest(to *body, object []byte) {
	for i := range f.copies {
		c := &f.copies[i]
		c.copyAll(object[:c.end], c.end, unsafe.Pointer(to), 0) // doubles, so it can't fail
	}
	f.rest.apply(to)
}
