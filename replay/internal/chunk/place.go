package chunk

import (
	"github.com/physbed/physbed/internal/wire"
	"github.com/physbed/physbed/world/prop"
)

// maxPart is the largest object that goes in a table.
const maxPart = 3072

// typeMap is where a type has float64s and pointers.
type typeMap struct{ doubles, pointers []int }

func (m *typeMap) add(t *prop.Type, at int, budget *int) {
	if *budget--; *budget < 0 || at+t.Size > maxPart {
		return
	}
	switch {
	case t.Kind == prop.Float && t.Size == 8 && at%4 == 0:
		m.doubles = append(m.doubles, at)
	case t.Kind == prop.Pointer && t.Size == 8:
		m.pointers = append(m.pointers, at)
	case t.Kind == prop.Array && t.Elem.Size >= 8:
		for i := range t.Len {
			m.add(t.Elem, at+i*t.Elem.Size, budget)
		}
	case t.Kind == prop.Struct || t.Kind == prop.Union:
		for _, field := range t.AllFields() {
			m.add(field.Type, at+field.Offset, budget)
		}
	}
}

func (p *Packer) typeMap(number uint32) *typeMap {
	m := p.typeMaps[number]
	if m == nil {
		m = new(typeMap)
		m.add(p.types[number], 0, new(4*maxPart))
		p.typeMaps[number] = m
	}
	return m
}

// doubles says which parts of a group's rows are float64s.
func (p *Packer) doubles(g *group) []bool {
	doubles := make([]bool, g.stride/4)
	if at := wire.RealsStart; g.bodySize > 0 {
		for _, run := range wire.BodyReals {
			width := p.layout.flags.Width(run.Wide)
			for lane := 0; lane < run.Count && width == 8; lane++ {
				doubles[at/4+2*lane] = true
			}
			at += run.Count * width
		}
	}
	for _, part := range g.parts {
		for _, at := range p.typeMap(part.typeNumber).doubles {
			doubles[(part.at+at)/4] = true
		}
	}
	return doubles
}

// place builds the directory. An object that only one body points at shares
// that body's row, since it often repeats what the body holds.
func (p *Packer) place(flat *wire.Flat, bodyCount int) {
	objects := flat.Sections[wire.Objects]
	count := len(objects) / wire.ObjectSize
	p.placed = wire.Resize(p.placed, count*directoryStride)
	owners, room := p.owners(flat), make([]int, bodyCount)
	for i := range count {
		row := p.placed[i*directoryStride:]
		object, place := wire.ObjectAt(objects[i*wire.ObjectSize:]), placeAlone
		size, body := int(object.Size), owners[object.Address]-1
		if object.Role != wire.RoleOwned {
			body = -1
		}
		if object.Role == wire.RoleBody {
			body = int(object.Position)
		}
		switch {
		case size == 0 || size > maxPart || size != p.types[object.Type].Size:
			place = placeLoose
		case body >= 0 && room[body]+padded(size) <= maxStride-256:
			place, room[body] = placeBody+body, room[body]+padded(size)
		}
		copy(row, objects[i*wire.ObjectSize:][:wire.ObjectSize])
		le.PutUint64(row[wire.ObjectSize:], uint64(place))
	}
	var ok bool
	if p.layout, ok = newLayout(flat.Flags, bodyCount, p.placed); !ok {
		for i := range count {
			le.PutUint64(p.placed[i*directoryStride+wire.ObjectSize:], placeLoose)
		}
		p.layout, _ = newLayout(flat.Flags, bodyCount, p.placed)
	}
}

// owners maps an address to one more than the position of the only body that points at it, or to -1.
func (p *Packer) owners(flat *wire.Flat) map[uint64]int {
	clear(p.ownerOf)
	var data []byte
	for i, raw := range flat.Raws {
		object := wire.ObjectAt(flat.Sections[wire.Objects][i*wire.ObjectSize:])
		if body := int(object.Position) + 1; object.Role == wire.RoleBody && int(object.Size) >= p.types[object.Type].Size {
			data = raw.Append(data[:0])
			for _, at := range p.typeMap(object.Type).pointers {
				if address := le.Uint64(data[at:]); address == 0 {
					continue
				} else if owner := p.ownerOf[address]; owner == 0 {
					p.ownerOf[address] = body
				} else if owner != body {
					p.ownerOf[address] = -1
				}
			}
		}
	}
	return p.ownerOf
}
