package graph

import (
	"encoding/binary"
	"math/bits"

	"github.com/physbed/physbed/world/prop"
)

// Seen is a set of objects, each known by its address and size. [Seen.Reset] makes it ready.
type Seen struct {
	slots []uint64
	shift uint
	count int
}

// ByVtable stands for the size of an object that has one, so that a second pointer to it costs no read.
const ByVtable = -1

const goldenRatio = 0x9E3779B97F4A7C15

// Reset empties the set, which is likely to get as big as it was.
func (s *Seen) Reset() { s.resize(s.count) }

func (s *Seen) resize(expected int) {
	width := bits.Len(uint(expected + expected/2 + 256))
	if len(s.slots) != 1<<width {
		s.slots = make([]uint64, 1<<width)
	}
	clear(s.slots)
	s.shift, s.count = uint(64-width), 0
}

// An object's key is one word. The size is scattered over all of it, so real objects never share one.
func keyOf(address, sizeKey uint64) uint64 { return (address ^ sizeKey) * goldenRatio }

func sizeKey(size int) uint64 { return uint64(size+2) * 0xD6E8FEB86659FD93 }

// Add reports whether the object is new.
func (s *Seen) Add(address uint64, size int) bool { return s.add(keyOf(address, sizeKey(size))) }

func (s *Seen) add(key uint64) bool {
	for i := key >> (s.shift & 63); ; i = (i + 1) & uint64(len(s.slots)-1) {
		switch s.slots[i] {
		case key:
			return false
		case 0:
			if s.slots[i], s.count = key, s.count+1; s.count*4 > len(s.slots)*3 {
				s.grow()
			}
			return true
		}
	}
}

func (s *Seen) grow() {
	old := s.slots
	s.resize(len(old))
	for _, key := range old {
		if key != 0 {
			s.add(key)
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
		if key := keyOf(address, s.sizeKey); seen.slots[key>>(seen.shift&63)] != key && seen.add(key) {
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
