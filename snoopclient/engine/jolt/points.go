package jolt

import (
	"github.com/physbed/physbed/world"
)

// placement is a body's rotation and its centre of mass, from which Jolt measures contacts.
// A run of manifolds often shares one, such as the ground's.
type placement struct {
	id       int32
	known    bool
	rotation [4]float32
	center   world.Vec3
}

func (p *placement) turn(v world.Vec3) world.Vec3 {
	q := &p.rotation
	return world.QuatOf(float64(q[0]), float64(q[1]), float64(q[2]), float64(q[3])).Rotate(v)
}

// manifoldOffsets count from the start of an entry, and those of a point are the first point's.
type manifoldOffsets struct {
	bodyA, bodyB, next, normal, count, points int
	pointSize, onA, onB, impulse              int
}

// placePointsPortably takes a manifold's points into the world's space.
func placePointsPortably(to []world.Contact, entry []byte, at *manifoldOffsets, a, b *placement, ids *world.Pair) {
	normal := b.turn(single.Vec3(entry, at.normal)).Mul(-1)
	for i := range to {
		point := entry[i*at.pointSize:]
		onA, onB := a.turn(single.Vec3(point, at.onA)).Add(a.center), b.turn(single.Vec3(point, at.onB)).Add(b.center)
		to[i].A, to[i].B, to[i].Position, to[i].Normal = ids.A, ids.B, onB, normal
		to[i].Depth, to[i].Impulse = world.Some(onB.Sub(onA).Dot(normal)), world.Some(single.Real(point, at.impulse))
	}
}
