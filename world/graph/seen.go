package graph

import (
	"encoding/binary"
	"math/bits"

	"github.com/physbed/physbed/world/prop"
)

// Seen is a set of objects, each known by its address and size. [Seen.Reset] makes it ready.
// Neighbours of one size share an entry, which keeps the set small enough for the cache.
type Seen struct {
	pages []seenPage
	shift uint
	count int
}

// seenPage has a bit for each 16 bytes of a page.
type seenPage struct {
	key  uint64
	bits [4]uint64
}

// ByVtable stands for the size of an object that has one, so that a second pointer to it costs no read.
const ByVtable = -1

// Reset empties the set, which is likely to get as big as it was.
func (s *Seen) Reset() { s.resize(s.count) }

func (s *Seen) resize(expected int) {
	width := bits.Len(uint(2*expected + 64))
	if len(s.pages) != 1<<width {
		s.pages = make([]seenPage, 1<<width)
	}
	clear(s.pages)
	s.shift, s.count = uint(64-width), 0
}

// sizeKey scatters a size over a whole word, so that real objects never share a key.
func sizeKey(size int) uint64 { return uint64(size+2) * 0xD6E8FEB86659FD93 }

// Add reports whether the object is new.
func (s *Seen) Add(address uint64, size int) bool { return s.add(address, sizeKey(size)) }

func (s *Seen) add(address, sizeKey uint64) bool {
	key := (address&^0xff0 ^ sizeKey) * 0x9E3779B97F4A7C15
	page := &s.pages[key>>(s.shift&63)]
	if page.key != key {
		page = s.page(key)
	}
	word, bit := &page.bits[address>>10&3], uint64(1)<<(address>>4&63)
	isNew := *word&bit == 0
	*word |= bit
	return isNew
}

func (s *Seen) page(key uint64) *seenPage {
	if old := s.pages; s.count*4 > len(old)*3 {
		s.resize(s.count)
		for _, page := range old {
			if page.key != 0 {
				*s.page(page.key) = page
			}
		}
	}
	for i := key >> s.shift; ; i = (i + 1) & uint64(len(s.pages)-1) {
		switch page := &s.pages[i]; page.key {
		case key:
			return page
		case 0:
			page.key = key
			s.count++
			return page
		}
	}
}

// WalkNew is like [Visitor.Walk] in another order, and much faster. It leaves out
// the edges of kind One that are null or lead to what has been seen, and adds the rest to that.
func (v *Visitor) WalkNew(p *Plan, data []byte, seen *Seen) { v.newValues(p, data, 0, seen) }

// newValues takes an array a field at a time, in pieces that stay in the cache.
func (v *Visitor) newValues(p *Plan, data []byte, at int, seen *Seen) {
	const piece = 128
	for size := p.Type.Size; len(data) >= size && !p.Empty(); {
		items := data[:min(len(data), piece*size)]
		for i := range p.steps {
			if s := &p.steps[i]; s.plain {
				v.newPointers(s, items, size, at, seen)
			} else {
				v.newOthers(s, items, size, at, seen)
			}
		}
		data, at = data[len(items):], at+len(items)
	}
}

func (v *Visitor) newPointers(s *step, items []byte, size, at int, seen *Seen) {
	var last uint64 // pointers come in runs
	for i := 0; i+size <= len(items); i += size {
		address := binary.LittleEndian.Uint64(items[i+s.addressAt:]) &^ s.addressTag
		if address == last || address == 0 {
			continue
		}
		last = address
		if seen.add(address, s.sizeKey) {
			v.read(s, items[i:], at+i)
			v.Visit(&v.edge)
		}
	}
}

func (v *Visitor) newOthers(s *step, items []byte, size, at int, seen *Seen) {
	for ; len(items) >= size; items, at = items[size:], at+size {
		switch {
		case s.guards != nil && !inUse(s.guards, items):
		case s.kind == inline:
			start, end := s.within(items)
			v.newValues(s.target, items[start:end], at+start, seen)
		default:
			v.read(s, items, at)
			if e := &v.edge; e.Kind != One || e.Err != nil || e.Count > 0 && seen.Add(e.Address, s.target.seenSize()) {
				v.Visit(e)
			}
		}
	}
}

func (p *Plan) seenSize() int {
	if p.Type.HasVtable {
		return ByVtable
	}
	return p.Type.Size
}

// findPlain marks a step that is just a word which points at one object.
func (s *step) findPlain() {
	slot, tagBits := prop.Slot{Size: s.holder.Size}, s.tagBits
	if c := s.holder.Container; c != nil {
		slot, tagBits = c.Data, c.TagBits
	}
	s.plain = s.kind == One && s.guards == nil && slot.Size == 8
	s.addressAt, s.addressTag, s.sizeKey = s.offset+slot.Offset, tagBits, sizeKey(s.target.seenSize())
}
