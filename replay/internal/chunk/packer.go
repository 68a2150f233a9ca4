// Package chunk compresses a run of flat frames without losing a bit. It predicts
// each value from the last frame and from its neighbours, and stores the error.
// Of physbed it imports only wire and world.
package chunk

import (
	"bytes"
	"maps"
	"slices"

	"github.com/physbed/physbed/internal/wire"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// MaxFrames is the most frames that a chunk may hold.
const MaxFrames = 240

// The tables that every frame has. No group's signature is two bytes long.
const (
	directoryTable    = "od"
	pairTable         = "pa"
	contactTable      = "co"
	wideContactsTable = "cw"
)

func contactTableOf(flags wire.Flags) string {
	if flags&wire.WideContacts != 0 {
		return wideContactsTable
	}
	return contactTable
}

// Packer makes chunks. It keeps what it learns from one for the next.
type Packer struct {
	out                       *streams
	control, records, patches *stream
	frames                    int
	work, firstWork           int // values coded, in all and for the first frame
	unpacked                  int // bytes that the reader's tables and loose objects will take

	tables   map[string]*tableEncoder
	contacts contactModel
	details  []byte
	loose    map[uint64][]byte

	types    []*prop.Type
	typeMaps map[uint32]*typeMap
	ownerOf  map[uint64]int
	objects  []byte // the section that placed and layout were made from
	placed   []byte
	layout   *layout
	outlines []outline
}

// NewPacker makes a packer with an empty chunk.
func NewPacker() *Packer {
	p := &Packer{tables: map[string]*tableEncoder{}, typeMaps: map[uint32]*typeMap{}, ownerOf: map[uint64]int{}}
	p.restart()
	return p
}

func (p *Packer) restart() {
	p.out = new(streams)
	p.control, p.records, p.patches = p.out.create(), p.out.create(), p.out.create()
	p.contacts.restart(p.out.create)
	p.frames, p.work, p.unpacked, p.details, p.loose = 0, 0, 0, p.details[:0], nil
	maps.DeleteFunc(p.tables, func(_ string, t *tableEncoder) bool { return t.classes == nil })
	for _, t := range p.tables {
		t.restart()
	}
}

// Frames is how many frames the chunk holds so far.
func (p *Packer) Frames() int { return p.frames }

// Full reports whether the chunk should end, so that seeking to its last frame stays quick.
func (p *Packer) Full() bool {
	const enoughWork, enoughBytes = 3 << 20, 32 << 20
	return p.frames >= MaxFrames || p.work > max(enoughWork, 6*p.firstWork) ||
		len(p.records.data)+len(p.patches.data) > enoughBytes && p.frames >= 8 ||
		len(p.tables) > maxTables-2*maxGroups || len(p.out.list) > maxStreams/4
}

// Define adds a record that belongs before the next frame.
func (p *Packer) Define(record wire.Record) {
	p.records.data = append(p.records.data, record.Kind...)
	p.records.put(len(record.Payload))
	p.records.data = append(p.records.data, record.Payload...)
	p.control.put(int(record.Number) + 1)
}

// Add adds a flat frame that was made of those bodies, and whose raw objects have those types.
func (p *Packer) Add(flat *wire.Flat, bodies []world.Body, types []*prop.Type) {
	p.frames, p.types = p.frames+1, types
	bodyCount := len(bodies)
	p.outlines = slices.Grow(p.outlines[:0], bodyCount)[:bodyCount]
	for i := range bodies {
		p.outlines[i].set(bodies[i].BodyDef)
	}
	p.control.put(0)
	p.control.put(int(flat.Flags))
	p.control.put(bodyCount)
	p.patches.data = wire.AppendPatch(p.patches.data, p.details, flat.Sections[wire.Details])
	p.details = append(p.details[:0], flat.Sections[wire.Details]...)

	if objects := flat.Sections[wire.Objects]; p.layout == nil || p.layout.bodyCount != bodyCount ||
		p.layout.flags != flat.Flags || !bytes.Equal(p.objects, objects) {
		p.objects = append(p.objects[:0], objects...)
		p.place(flat, bodyCount)
	}
	p.encode(p.whole(directoryTable, directoryStride, p.placed, le.Uint64))
	poses := p.contacts.nextFrame(flat.Flags, bodyCount)
	for _, g := range p.layout.groups {
		poses.take(g, p.addGroup(g, flat), flat.Flags)
	}
	p.addLoose(flat.Sections[wire.Data])
	p.encode(p.whole(pairTable, wire.PairSize, flat.Sections[wire.Pairs], pairKey))
	p.addContacts(flat)

	size := 0
	for _, section := range flat.Sections {
		size += len(section)
	}
	tables := 0
	for _, t := range p.tables {
		if t.frame == p.frames {
			tables += len(t.rows)
		}
	}
	if p.unpacked = max(p.unpacked, size, tables); p.frames == 1 {
		p.firstWork = p.work
	}
}

func pairKey(row []byte) uint64 { return le.Uint64(row)*0x9e3779b97f4a7c15 + le.Uint64(row[8:]) }

func (p *Packer) table(name string, stride, count int) *tableEncoder {
	t := p.tables[name]
	if t == nil {
		t = &tableEncoder{table: table{stride: stride, frame: -1}}
		p.tables[name] = t
	}
	t.advance(p.frames, count, p.out)
	return t
}

// whole fills and matches a table whose rows lie side by side.
func (p *Packer) whole(name string, stride int, rows []byte, key func(row []byte) uint64) *tableEncoder {
	p.control.put(len(rows) / stride)
	t := p.table(name, stride, len(rows)/stride)
	if t.doubles == nil {
		t.doubles = make([]bool, stride/4)
	}
	copy(t.rows, rows)
	for i := range t.count() {
		t.keys = append(t.keys, key(t.row(i)))
	}
	t.match()
	return t
}

func (p *Packer) encode(t *tableEncoder) { p.work += t.encode(p.control, p.out) }

func (p *Packer) addGroup(g *group, flat *wire.Flat) *table {
	t := p.table(g.signature, g.stride, g.count())
	if t.doubles == nil {
		t.doubles, t.bodySize, t.flags = p.doubles(g), g.bodySize, flat.Flags
	}
	p.layout.gather(g, &t.table, flat, p.outlines)
	for i := range g.count() {
		if g.bodySize > 0 {
			t.keys = append(t.keys, le.Uint64(t.row(i)))
		} else {
			t.keys = append(t.keys, le.Uint64(p.placed[g.objects[i]*directoryStride:]))
		}
	}
	t.match()
	p.encode(t)
	return &t.table
}

func (p *Packer) addLoose(data []byte) {
	old := p.loose
	p.loose = make(map[uint64][]byte, len(old))
	for _, i := range p.layout.loose {
		address, content := le.Uint64(p.placed[i*directoryStride:]), data[p.layout.starts[i]:p.layout.starts[i+1]]
		p.patches.data = wire.AppendPatch(p.patches.data, old[address], content)
		p.loose[address] = append(old[address][:0], content...)
		delete(old, address)
	}
}

func (p *Packer) addContacts(flat *wire.Flat) {
	width := flat.Flags.Width(wire.WideContacts)
	t := p.whole(contactTableOf(flat.Flags), flat.Flags.ContactSize(), flat.Sections[wire.Contacts], pairKey)
	for lane := 0; lane < 8 && width == 8; lane++ {
		t.doubles[wire.RealsStart/4+2*lane] = true
	}
	t.contacts = &p.contacts
	p.contacts.refine(t)
	p.control.put(p.contacts.lag)
	p.encode(t)
}

// Finish returns the chunk's payload, and starts the next chunk.
func (p *Packer) Finish() []byte {
	defer p.restart()
	return p.out.pack(p.unpacked)
}
