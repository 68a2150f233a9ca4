package scenejson

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// update is a frame's key "update". With it, the frame lists only what has changed since the one before.
type update struct {
	RemovedBodies []world.ID `scene:"removedBodies"`
	RemovedJoints []world.ID `scene:"removedJoints"`
	// These columns give the bodies that moved.
	IDs               column `scene:"ids"`
	Positions         column `scene:"positions"`
	Rotations         column `scene:"rotations"`
	LinearVelocities  column `scene:"linearVelocities"`
	AngularVelocities column `scene:"angularVelocities"`
	Asleep            column `scene:"asleep"`
}

// column is numbers in base64: little-endian floats of 32 or 64 bits, as its length says.
type column []byte

// numbers decodes a column that should hold that many.
func (d *decoder) numbers(name string, c column, count int) []float64 {
	values := make([]float64, count)
	switch len(c) {
	case 4 * count:
		for i := range values {
			values[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(c[4*i:])))
		}
	case 8 * count:
		for i := range values {
			values[i] = math.Float64frombits(binary.LittleEndian.Uint64(c[8*i:]))
		}
	default:
		d.fail("%s has %d bytes; give %d floats of 4 or 8 bytes each", name, len(c), count)
	}
	return values
}

// merged puts changed items in the places of the old ones, and new ones after them.
func merged[T any](old, changed []T, removed []world.ID, idOf func(*T) world.ID) []T {
	items := slices.Clone(old)
	if len(changed)+len(removed) == 0 {
		return items
	}
	gone, places := map[world.ID]bool{}, map[world.ID]int{}
	for _, id := range removed {
		gone[id] = true
	}
	items = slices.DeleteFunc(items, func(item T) bool { return gone[idOf(&item)] })
	for i := range items {
		places[idOf(&items[i])] = i
	}
	for _, item := range changed {
		if at, known := places[idOf(&item)]; known {
			items[at] = item
		} else {
			items = append(items, item)
		}
	}
	return items
}

// applyUpdate completes a frame from the one before.
func (d *decoder) applyUpdate(f *world.Frame) {
	var u update
	d.read(&u)
	last := cmp.Or(d.last, &world.Frame{})
	if d.copied += len(last.Bodies) + len(last.Joints); d.copied > maxHeld {
		d.fail("the updates in one document stand for over %d bodies and joints; write JSON lines", maxHeld)
	}
	f.Bodies = merged(last.Bodies, f.Bodies, u.RemovedBodies, func(b *world.Body) world.ID { return b.ID })
	f.Joints = merged(last.Joints, f.Joints, u.RemovedJoints, func(j *world.Joint) world.ID { return j.ID })
	shapes := lo.SumBy(f.Bodies, func(b world.Body) int { return len(b.Shapes) })
	if max(len(f.Bodies), len(f.Joints)) > world.MaxBodies || shapes > world.MaxShapes {
		d.fail("the frame is over the limit of %d bodies or joints, or of %d shapes", world.MaxBodies, world.MaxShapes)
	}
	count := len(u.IDs) / 8
	positions, rotations := d.numbers("positions", u.Positions, 3*count), d.numbers("rotations", u.Rotations, 4*count)
	linear, angular := d.numbers("linearVelocities", u.LinearVelocities, 3*count), d.numbers("angularVelocities", u.AngularVelocities, 3*count)
	asleep := d.numbers("asleep", u.Asleep, count)
	lookUp := f.Copy() // its index is not the frame's to keep
	for i, id := range d.numbers("ids", u.IDs, count) {
		body := lookUp.Body(world.ID(id))
		if body == nil || float64(body.ID) != id {
			d.fail("ids has %v, which is no body of this frame", id)
		}
		body.Position, body.Rotation = world.Vec3(positions[3*i:]), world.QuatOf(rotations[4*i], rotations[4*i+1], rotations[4*i+2], rotations[4*i+3])
		body.LinearVelocity, body.AngularVelocity, body.Asleep = world.Vec3(linear[3*i:]), world.Vec3(angular[3*i:]), asleep[i] != 0
		body.EngineBounds = world.Opt[world.Bounds]{}
	}
}
