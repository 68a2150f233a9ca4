package graph

import (
	"encoding/binary"

	"github.com/physbed/physbed/world/prop"
)

// WalkNew is like [Visitor.Walk] in another order, and much faster. It leaves out
// edges that are empty, and those of kind One that lead to what has been seen; it
// adds the rest of those to seen. Its edges have no Offset, Tag or Capacity.
func (v *Visitor) WalkNew(p *Plan, data []byte, seen *Seen) {
	size := p.Type.Size
	if len(data) == size {
		for i := range p.steps {
			v.newEdge(&p.steps[i], data, seen)
		}
		return
	}
	// An array is taken a field at a time, in pieces that stay in the cache.
	const piece = 128
	for len(data) >= size && !p.Empty() {
		items := data[:min(len(data), piece*size)]
		for i := range p.steps {
			if s := &p.steps[i]; s.form == plainPointer {
				v.newPointers(s, items, size, seen)
			} else {
				for rest := items; len(rest) >= size; rest = rest[size:] {
					v.newEdge(s, rest, seen)
				}
			}
		}
		data = data[len(items):]
	}
}

// stepForm picks out the commonest steps, which need few checks.
type stepForm uint8

const (
	general      stepForm = iota
	plainPointer          // to one object
	plainSequence
)

func (s *step) prepare() {
	slot, tagBits := prop.Slot{Size: s.holder.Size}, s.tagBits
	c := s.holder.Container
	if c != nil {
		slot, tagBits = c.Data, c.TagBits
	}
	switch {
	case s.guards != nil || slot.Size != 8:
	case s.kind == One:
		s.form = plainPointer
	case s.kind == Many && c != nil:
		s.form = plainSequence
	}
	size := s.target.Type.Size
	if s.target.Type.HasVtable {
		size = ByVtable
	}
	s.addressAt, s.addressTag, s.sizeKey = s.offset+slot.Offset, tagBits, sizeKey(size)
	s.edge = Edge{Kind: s.kind, Holder: s.holder, Target: s.target}
}

func (s *step) address(data []byte) uint64 {
	return binary.LittleEndian.Uint64(data[s.addressAt:s.addressAt+8]) &^ s.addressTag
}

func (v *Visitor) visit(s *step, address uint64, count int) {
	s.edge.Address, s.edge.Count = address, count
	v.Visit(&s.edge)
}

func (v *Visitor) newPointers(s *step, items []byte, size int, seen *Seen) {
	const ahead = 6
	var last uint64 // pointers come in runs
	for i := 0; i+size <= len(items); i += size {
		address := s.address(items[i:])
		if address == last {
			continue
		}
		if last = address; address != 0 && seen.add(address, s.sizeKey) {
			if later := i + ahead*size; later+size <= len(items) && v.Expect != nil {
				v.Expect(s.address(items[later:]), s.target.Type.Size)
			}
			v.visit(s, address, 1)
		}
	}
}

func (v *Visitor) newEdge(s *step, data []byte, seen *Seen) {
	switch s.form {
	case plainPointer:
		if address := s.address(data); address != 0 && seen.add(address, s.sizeKey) {
			v.visit(s, address, 1)
		}
		return
	case plainSequence:
		c, address := s.holder.Container, s.address(data)
		count := c.Count.Read(data[s.offset:])
		if c.End.Size > 0 {
			count = (c.End.Read(data[s.offset:]) - address) / uint64(s.target.Type.Size)
		}
		if count == 0 {
			return
		}
		if count <= prop.MaxItems && address != 0 {
			v.visit(s, address, int(count))
			return
		}
	}
	switch {
	case s.guards != nil && !inUse(s.guards, data):
	case s.kind == inline:
		start, end := s.within(data)
		v.WalkNew(s.target, data[start:end], seen)
	default:
		v.read(s, data, 0)
		if e := &v.edge; e.Err != nil || e.Count > 0 && (e.Kind != One || seen.add(e.Address, s.sizeKey)) {
			v.Visit(e)
		}
	}
}
