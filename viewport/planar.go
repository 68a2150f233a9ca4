package viewport

import (
	"iter"
	"math"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
)

// Planar reports whether this is the flat view of a 2D world. There, what moves
// is drawn before scenery, and sheets are drawn as lines.
func (v *View) Planar() bool {
	return v.Camera.Flat && v.Frame != nil && v.Frame.Settings.Dimensions == 2
}

// IsSheet reports whether a shape is a surface, as a 2D world's edges and chains are.
func IsSheet(shape *world.Shape) bool {
	return geom.IsSurface(shape) || shape.Type == world.Plane
}

// EdgeOn yields the segments that a flat view sees in place of those parts of a
// sheet that lie along its line of sight.
func (l *Lens) EdgeOn(body *world.Body, shape *world.Shape) iter.Seq2[world.Vec3, world.Vec3] {
	pose := world.Pose{Position: body.Position, Rotation: body.Rotation.Normalize()}.Mul(shape.Pose)
	return func(yield func(from, to world.Vec3) bool) {
		switch {
		case !IsSheet(shape):
		case shape.Type == world.Plane:
			if from, to, ok := l.planeEdgeOn(pose, shape); ok {
				yield(from, to)
			}
		default:
			l.meshEdgeOn(pose, shape, yield)
		}
	}
}

// slant is the sine of the angle within which a surface counts as edge on.
const slant = 1e-3

func (l *Lens) planeEdgeOn(pose world.Pose, plane *world.Shape) (from, to world.Vec3, ok bool) {
	normal := pose.Rotation.Rotate(plane.Normal).Normalize()
	onPlane := pose.Apply(plane.Normal.Mul(plane.Offset / plane.Normal.Dot(plane.Normal)))
	nearest := l.Target.Sub(normal.Mul(l.Target.Sub(onPlane).Dot(normal)))
	reach := normal.Cross(l.Forward).Mul(float64(l.Size.X+l.Size.Y) / l.PixelsPerUnit(l.Distance))
	return nearest.Sub(reach), nearest.Add(reach), math.Abs(normal.Dot(l.Forward)) < slant
}

func (l *Lens) meshEdgeOn(pose world.Pose, shape *world.Shape, yield func(from, to world.Vec3) bool) {
	sight := pose.Rotation.Conjugate().Rotate(l.Forward)
	var last [2]world.Vec3
	for _, triangle := range shape.Mesh.Triangles {
		var corners [3]world.Vec3
		for i, index := range triangle {
			corner := world.Scaled(shape.Mesh.Vertices[index], shape.Scale)
			corners[i] = corner.Sub(sight.Mul(corner.Dot(sight)))
		}
		ends, length := corners[:2], 0.0
		for _, side := range [][]world.Vec3{corners[:2], corners[1:], {corners[2], corners[0]}} {
			if span := side[1].Sub(side[0]).Len(); span > length {
				ends, length = side, span
			}
		}
		area := corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0])).Len()
		// The two halves of a wall give the same segment.
		if area < slant*length*length && last != [2]world.Vec3{ends[0], ends[1]} && last != [2]world.Vec3{ends[1], ends[0]} {
			if last = [2]world.Vec3(ends); !yield(pose.Apply(ends[0]), pose.Apply(ends[1])) {
				return
			}
		}
	}
}

// planarBodies picks as a planar view draws: what moves, then lines, then sensors, then scenery.
func (p *picker) planarBodies() {
	const moving, line, sensor, scenery = 0, 1, 2, 3
	bestLayer, bestDistance := scenery, miss
	var best candidate
	for _, c := range p.candidates() {
		shape, layer, distance := &c.body.Shapes[c.shape], moving, p.distanceTo(c)
		switch {
		case shape.Sensor:
			layer = sensor
		case c.body.Motion == world.Static:
			layer = scenery
		}
		for from, to := range p.lens.EdgeOn(c.body, shape) {
			if along, gap := p.sight.nearSegment(p.lens.Relative(from), p.lens.Relative(to)); gap <= p.slack(along) {
				layer, distance = min(layer, line), min(distance, along+gap)
			}
		}
		if distance < miss && (layer < bestLayer || layer == bestLayer && distance < bestDistance) {
			best, bestLayer, bestDistance = c, layer, distance
		}
	}
	if best.body != nil {
		p.offer(world.BodyRef(best.body.ID), best.shape, bestDistance)
	}
}
