package chunk

import (
	"bytes"
	"math"

	"github.com/physbed/physbed/internal/wire"
	"github.com/physbed/physbed/world"
)

// Unpacker reads the frames of one chunk in order.
type Unpacker struct {
	in                        *streams
	control, records, patches *stream
	frames                    int
	allowance, room           int // bytes that a frame's tables may take, and that are left of them

	tables    map[string]*table
	contacts  contactModel
	flat      wire.Flat
	layout    *layout
	directory *table
	loose     [][]byte // in the layout's order
	looseAt   map[uint64][]byte
}

// NewUnpacker decompresses a chunk's payload, which it keeps but doesn't change.
func NewUnpacker(payload []byte) (*Unpacker, error) {
	in, err := unpackStreams(payload)
	if err != nil {
		return nil, err
	}
	u := &Unpacker{
		in: in, control: in.open(), records: in.open(), patches: in.open(),
		allowance: chunkFree + allowance(len(payload)), tables: map[string]*table{},
	}
	u.contacts.restart(in.open)
	return u, nil
}

// Next moves to the next frame, after handing the records before it to define.
// After an error the unpacker is of no more use.
func (u *Unpacker) Next(define func(wire.Record) error) error {
	for {
		number := u.control.get(math.MaxUint32 + 1)
		if number == 0 {
			break
		}
		kind := u.records.take(4)
		payload := u.records.take(u.records.get(wire.MaxPayload))
		if u.records.spoilt {
			return errDamaged
		}
		if err := define(wire.Record{Kind: wire.Kind(kind), Number: uint32(number - 1), Payload: payload}); err != nil {
			return err
		}
	}
	u.frames, u.room = u.frames+1, u.allowance
	switch ok := u.next(); {
	case u.room < 0:
		return errBomb
	case !ok || u.control.spoilt || u.in.spoilt:
		return errDamaged
	}
	for _, t := range u.tables {
		if t.frame != u.frames {
			t.rows, t.old = nil, nil
		}
	}
	return nil
}

func (u *Unpacker) next() bool {
	flags, bodyCount := wire.Flags(u.control.get(math.MaxUint32)), u.control.get(world.MaxBodies)
	if u.flat.Flags = flags; bodyCount*flags.BodySize() > u.room {
		u.room = -1
		return false
	}
	if !u.patch(&u.flat.Sections[wire.Details]) {
		return false
	}
	if u.directory = u.whole(directoryTable, directoryStride); u.directory == nil || !u.arrange(flags, bodyCount) {
		return false
	}
	poses := u.contacts.nextFrame(flags, bodyCount)
	for _, g := range u.layout.groups {
		t := u.decode(g.signature, g.stride, g.count(), nil)
		if t == nil {
			return false
		}
		for i, body := range g.bodies {
			poses.take(body, t.row(i), flags)
		}
	}
	if !u.nextLoose() {
		return false
	}
	pairs := u.whole(pairTable, wire.PairSize)
	if pairs == nil {
		return false
	}
	count := u.control.get(math.MaxInt32)
	u.contacts.lag = u.control.get(1)
	contacts := u.decode(contactTableOf(flags), flags.ContactSize(), count, &u.contacts)
	if contacts == nil {
		return false
	}
	u.flat.Sections[wire.Pairs], u.flat.Sections[wire.Contacts] = pairs.rows, contacts.rows
	return true
}

func (u *Unpacker) patch(section *[]byte) bool {
	var err error
	*section, u.patches.data, err = wire.ApplyPatch(*section, u.patches.data)
	return err == nil
}

func (u *Unpacker) arrange(flags wire.Flags, bodyCount int) (ok bool) {
	if l := u.layout; l != nil && l.flags == flags && l.bodyCount == bodyCount && bytes.Equal(u.directory.rows, u.directory.old) {
		return true
	}
	u.layout, ok = newLayout(flags, bodyCount, u.directory.rows)
	return ok
}

func (u *Unpacker) whole(name string, stride int) *table {
	return u.decode(name, stride, u.control.get(math.MaxInt32), nil)
}

func (u *Unpacker) decode(name string, stride, count int, contacts *contactModel) *table {
	t := u.tables[name]
	if u.room -= stride * count; u.room < 0 || t == nil && len(u.tables) == maxTables {
		return nil
	}
	if t == nil {
		t = &table{stride: stride, frame: -1, contacts: contacts}
		u.tables[name] = t
	}
	if t.advance(u.frames, count, u.in.open); !t.decode(u.control, u.in) {
		return nil
	}
	return t
}

func (u *Unpacker) nextLoose() bool {
	old := u.looseAt
	u.loose, u.looseAt = u.loose[:0], make(map[uint64][]byte, len(old))
	for _, i := range u.layout.loose {
		object, _ := directoryRow(u.directory.rows, i)
		content := old[object.Address]
		if delete(old, object.Address); !u.patch(&content) || len(content) != int(object.Size) {
			return false
		}
		u.loose, u.looseAt[object.Address] = append(u.loose, content), content
	}
	return true
}

// Flat returns the frame that Next moved to. It is valid until the next call of either.
func (u *Unpacker) Flat() *wire.Flat {
	l, sections := u.layout, &u.flat.Sections
	sections[wire.Bodies] = wire.Resize(sections[wire.Bodies], l.bodyCount*l.flags.BodySize())
	sections[wire.Data] = wire.Resize(sections[wire.Data], l.starts[len(l.starts)-1])
	for _, g := range l.groups {
		l.scatterBodies(g, u.tables[g.signature], sections[wire.Bodies])
		l.scatterObjects(g, u.tables[g.signature], sections[wire.Data])
	}
	for n, i := range l.loose {
		copy(sections[wire.Data][l.starts[i]:], u.loose[n])
	}
	sections[wire.Objects] = sections[wire.Objects][:0]
	for i := range u.directory.count() {
		sections[wire.Objects] = append(sections[wire.Objects], u.directory.row(i)[:wire.ObjectSize]...)
	}
	return &u.flat
}
