package chunk

import (
	"slices"

	"github.com/physbed/physbed/internal/wire"
)

// pose is where a body was in one frame.
type pose struct {
	position vec
	rotation quat[float64]
	axes     [3]vec // worked out from rotation when first needed
	hasAxes  bool
}

var noPose = pose{axes: [3]vec{{x: 1}, {y: 1}, {z: 1}}, hasAxes: true}

func (p *pose) inward(v vec) vec { return vec{p.axes[0].dot(v), p.axes[1].dot(v), p.axes[2].dot(v)} }

func (p *pose) outward(v vec) vec {
	return p.axes[0].times(v.x).add(p.axes[1].times(v.y)).add(p.axes[2].times(v.z))
}

// poses are those of one frame's bodies.
type poses struct {
	ids  []uint64
	list []pose
	byID map[uint64]int
}

func (p *poses) reset(count int) {
	p.ids, p.list, p.byID = slices.Grow(p.ids[:0], count)[:count], slices.Grow(p.list[:0], count)[:count], nil
}

// take reads a body's pose from its row.
func (p *poses) take(body int, row []byte, flags wire.Flags) {
	positionWidth, width := flags.Width(wire.WidePosition), flags.Width(wire.WideRotation)
	at, into := wire.RealsStart+3*positionWidth, &p.list[body]
	p.ids[body], into.position, into.hasAxes = le.Uint64(row), vecAt(row, wire.RealsStart, positionWidth), false
	v := vecAt(row, at, width)
	into.rotation = quat[float64]{v.x, v.y, v.z, realOfWidth(row, at+3*width, width)}
}

// of returns the identity for what is no body, such as the fixed world.
func (p *poses) of(id uint64) *pose {
	if len(p.ids) == 0 {
		return &noPose
	}
	i := id - p.ids[0]
	if i >= uint64(len(p.ids)) || p.ids[i] != id {
		if p.byID == nil {
			p.byID = make(map[uint64]int, len(p.ids))
			for i, id := range p.ids {
				p.byID[id] = i
			}
		}
		found, ok := p.byID[id]
		if i = uint64(found); !ok {
			return &noPose
		}
	}
	found := &p.list[i]
	if !found.hasAxes {
		m := matrixOf(found.rotation)
		found.axes = [3]vec{{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}}
		found.hasAxes = true
	}
	return found
}
