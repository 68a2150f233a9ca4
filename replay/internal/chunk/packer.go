// Package chunk compresses a run of flat frames without losing a bit. It predicts
// each value from the last frame and from its neighbours, and stores the error.
// Of physbed it imports only wire and world.
package chunk

import (
	"bytes"
	"maps"
	"slices"
	"sync"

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

// output is where a part of a frame is coded to.
type output struct {
	out     *streams
	control *stream
	work    int // values coded
}

// moveTo empties o onto the end of another output.
func (o *output) moveTo(other *output) {
	other.out.list, other.control.data = append(other.out.list, o.out.list...), append(other.control.data, o.control.data...)
	o.out.bits.moveTo(&other.out.bits)
	other.work += o.work
	o.out.list, o.control.data, o.work = nil, o.control.data[:0], 0
}

// Packer makes chunks. It keeps what it learns from one for the next.
type Packer struct {
	output
	touching         output // a frame's pairs and contacts, which are coded beside its bodies
	records, patches *stream
	frames           int
	firstWork        int // of the first frame
	unpacked         int // bytes that the reader's tables and loose objects will take

	tables   map[string]*tableEncoder
	contacts contactModel
	details  []byte
	loose    map[uint64][]byte
	content  []byte // of the loose object in hand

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
	p.out, p.touching = new(streams), output{out: new(streams), control: new(stream)}
	p.restart()
	return p
}

func (p *Packer) restart() {
	p.out.restart()
	p.touching.out.restart()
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
	const enoughWork, enoughBytes = 2 << 20, 32 << 20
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

// Add adds a flat frame that was made of those bodies, and whose raw objects have those types. It releases the frame.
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

	// The contacts of a busy frame take as long as all the rest.
	const worthAGoroutine = 16 << 10
	var beside sync.WaitGroup
	pairs, contacts := p.table(pairTable, wire.PairSize), p.table(contactTableOf(flat.Flags), flat.Flags.ContactSize())
	if addTouching := func() { p.addTouching(flat, pairs, contacts) }; len(flat.Sections[wire.Contacts]) >= worthAGoroutine {
		beside.Go(addTouching)
	} else {
		addTouching()
	}
	p.addObjects(flat, bodyCount)
	beside.Wait()
	p.touching.moveTo(&p.output)
	flat.Release()

	size := p.layout.starts[len(p.layout.starts)-1]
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

func (p *Packer) table(name string, stride int) *tableEncoder {
	t := p.tables[name]
	if t == nil {
		t = &tableEncoder{table: table{stride: stride, frame: -1}}
		p.tables[name] = t
	}
	return t
}

// fill fills and matches a table whose rows lie side by side.
func (o *output) fill(t *tableEncoder, frame int, rows []byte, key func(row []byte) uint64) {
	o.control.put(len(rows) / t.stride)
	t.advance(frame, len(rows)/t.stride, o.out.create)
	if t.doubles == nil {
		t.doubles = make([]bool, t.stride/4)
	}
	copy(t.rows, rows)
	t.match(t.count(), func(i int) uint64 { return key(t.row(i)) })
}

func (o *output) encode(t *tableEncoder) { o.work += t.encode(o.control, o.out) }

func (p *Packer) addObjects(flat *wire.Flat, bodyCount int) {
	if objects := flat.Sections[wire.Objects]; p.layout == nil || p.layout.bodyCount != bodyCount ||
		p.layout.flags != flat.Flags || !bytes.Equal(p.objects, objects) {
		p.objects = append(p.objects[:0], objects...)
		p.place(flat, bodyCount)
	}
	directory := p.table(directoryTable, directoryStride)
	p.fill(directory, p.frames, p.placed, le.Uint64)
	p.encode(directory)
	for _, g := range p.layout.groups {
		p.addGroup(g, flat)
	}
	p.addLoose(flat.Raws)
}

func (p *Packer) addGroup(g *group, flat *wire.Flat) {
	t := p.table(g.signature, g.stride)
	if t.doubles == nil {
		t.doubles, t.bodySize, t.flags = p.doubles(g), g.bodySize, flat.Flags
	}
	t.begin(p.frames, p.out.create)
	t.match(g.count(), func(i int) uint64 {
		if g.bodySize > 0 {
			return le.Uint64(flat.Sections[wire.Bodies][g.bodies[i]*g.bodySize:])
		}
		return le.Uint64(p.placed[g.objects[i]*directoryStride:])
	})
	t.overwrite(func(row []byte, i int) { g.gather(row, i, flat, p.outlines) })
	p.encode(t)
}

func (p *Packer) addLoose(raws []wire.Raw) {
	old := p.loose
	p.loose = make(map[uint64][]byte, len(old))
	for _, i := range p.layout.loose {
		address := le.Uint64(p.placed[i*directoryStride:])
		p.content = raws[i].Append(p.content[:0])
		p.patches.data = wire.AppendPatch(p.patches.data, old[address], p.content)
		p.loose[address] = append(old[address][:0], p.content...)
		delete(old, address)
	}
}

// addTouching may run beside addObjects, so it changes only its tables, its output and the contacts' model.
func (p *Packer) addTouching(flat *wire.Flat, pairs, contacts *tableEncoder) {
	o, bodies, size := &p.touching, flat.Sections[wire.Bodies], flat.Flags.BodySize()
	poses := p.contacts.nextFrame(flat.Flags, len(bodies)/size)
	for body := range len(bodies) / size {
		poses.take(body, bodies[body*size:], flat.Flags)
	}
	o.fill(pairs, p.frames, flat.Sections[wire.Pairs], pairKey)
	o.encode(pairs)
	o.fill(contacts, p.frames, flat.Sections[wire.Contacts], pairKey)
	for lane := 0; lane < 8 && flat.Flags.Width(wire.WideContacts) == 8; lane++ {
		contacts.doubles[wire.RealsStart/4+2*lane] = true
	}
	contacts.contacts = &p.contacts
	p.contacts.refine(contacts)
	o.control.put(p.contacts.lag)
	o.encode(contacts)
}

// Finish returns the chunk's payload, and starts the next chunk.
func (p *Packer) Finish() []byte {
	defer p.restart()
	return p.out.pack(p.unpacked)
}
