package chunk

import (
	"math"

	"github.com/physbed/physbed/internal/wire"
	"github.com/physbed/physbed/world"
)

// A body's row in a table ends with its outline, in float32s: the centre and
// half extents of a box in the body's space, and a radius around that. It is
// there only so that the engine's bounds can be predicted.
const outlineSize = 32

// broadPhaseSlack is what Bullet adds to a body's bounds.
const broadPhaseSlack = 0.02

type outline struct {
	definition *world.BodyDef
	bytes      [outlineSize]byte
}

func (o *outline) set(definition *world.BodyDef) {
	if o.definition == definition {
		return
	}
	var centre, half world.Vec3
	radius := broadPhaseSlack
	body := world.Body{Pose: world.At(world.Vec3{}), BodyDef: definition}
	if bounds := body.Bounds(); bounds.Finite() {
		centre, half = bounds.Center(), bounds.Size().Mul(0.5)
	}
	if len(body.Shapes) == 1 && body.Shapes[0].Type == world.Sphere {
		half, radius = world.Vec3{}, radius+half[0]
	}
	for i, v := range [...]float64{centre[0], centre[1], centre[2], half[0], half[1], half[2], radius} {
		le.PutUint32(o.bytes[4*i:], uint32(bitsOfWidth(v, 4)))
	}
	o.definition = definition
}

// sweptBounds encloses a body's outline at the start of a step and where its
// velocities would take it. The step's pitch holds the frame's flags for widths.
func (s *step) sweptBounds(scratch []byte) {
	flags, at, dt := wire.Flags(s.pitch/4), s.a, math.Float64frombits(s.constant)
	next := func(wide wire.Flags) vec {
		width := flags.Width(wide)
		at += 3 * width
		return vecAt(scratch, at-3*width, width)
	}
	position, axis := next(wire.WidePosition), next(wire.WideRotation)
	rotation := quat[float64]{axis.x, axis.y, axis.z, realOfWidth(scratch, at, flags.Width(wire.WideRotation))}
	at += flags.Width(wire.WideRotation)
	linear, angular := next(wire.WideLinear), next(wire.WideAngular)

	centre, half, radius := vecAt(scratch, s.b, 4), vecAt(scratch, s.b+12, 4), realOfWidth(scratch, s.b+24, 4)
	box := func(position vec, rotation quat[float64]) (low, high vec) {
		m := matrixOf(rotation)
		middle := position.add(vec{m.x.dot(centre), m.y.dot(centre), m.z.dot(centre)})
		reach := vec{m.x.abs().dot(half) + radius, m.y.abs().dot(half) + radius, m.z.abs().dot(half) + radius}
		return middle.sub(reach), middle.add(reach)
	}
	low, high := box(position, rotation)
	nextLow, nextHigh := box(position.add(linear.times(dt)), spin(rotation, angular, dt, 0x1p-23))
	for i, v := range [...]float64{
		min(low.x, nextLow.x), min(low.y, nextLow.y), min(low.z, nextLow.z),
		max(high.x, nextHigh.x), max(high.y, nextHigh.y), max(high.z, nextHigh.z),
	} {
		store(scratch, s.out+i*s.width, s.width, bitsOfWidth(v, s.width))
	}
}

// deriveBounds offers the bounds of a table whose rows start with a body.
func (s *searcher) deriveBounds() {
	if s.bodySize > 0 && s.timeStep != 0 {
		s.addRegister(step{
			op: opBounds, width: s.flags.Width(wire.WideBounds), pitch: 4 * int(s.flags&bodyWidths),
			a: s.stride + wire.RealsStart, b: s.stride + s.bodySize, constant: math.Float64bits(s.timeStep),
		})
	}
}
