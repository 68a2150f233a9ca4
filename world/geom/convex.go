package geom

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/physbed/physbed/world"
)

// affine takes a shape's own space to the world: scale, rotation and position.
type affine struct {
	basis  mgl64.Mat3
	origin world.Vec3
}

func frameOf(shape *world.Shape, body world.Pose) affine {
	pose := body
	if shape.Pose != world.At(world.Vec3{}) {
		pose = body.Mul(shape.Pose)
	}
	return affine{pose.Rotation.Mat4().Mat3().Mul3(mgl64.Diag3(shape.Scale)), pose.Position}
}

func (a *affine) apply(p world.Vec3) world.Vec3 { return a.origin.Add(a.basis.Mul3x1(p)) }

// pull takes a direction of search into the shape's space.
func (a *affine) pull(d world.Vec3) world.Vec3 { return a.basis.Transpose().Mul3x1(d) }

func (a *affine) enclose(box world.Bounds) world.Bounds {
	half := box.Size().Mul(0.5)
	var extent world.Vec3
	for i := range 3 {
		extent[i] = math.Abs(a.basis[i])*half[0] + math.Abs(a.basis[3+i])*half[1] + math.Abs(a.basis[6+i])*half[2]
	}
	return world.BoundsAround(a.apply(box.Center()), extent)
}

// convex is a convex core in world space, with a skin of even thickness around it.
// Spheres and capsules are nearly all skin, which makes their distances exact.
type convex struct {
	affine
	kind               world.ShapeType
	half               world.Vec3
	radius, halfHeight float64
	points             []world.Vec3
	skin               float64
}

func convexOf(shape *world.Shape, body world.Pose) convex {
	c := convex{
		affine: frameOf(shape, body), kind: shape.Type, half: shape.HalfExtents,
		radius: math.Abs(shape.Radius), halfHeight: math.Abs(shape.HalfHeight), skin: max(shape.OuterMargin(), 0),
	}
	switch shape.Type {
	case world.Sphere:
		c.halfHeight = 0
		fallthrough
	case world.Capsule:
		if s := shape.Scale; s[0] == s[1] && s[1] == s[2] {
			c.skin, c.radius = c.radius*math.Abs(s[0]), 0
		}
	case world.Hull, world.TriangleMesh, world.Heightfield:
		c.points = shape.Mesh.Vertices
	default:
	}
	return c
}

// triangleOf makes a convex of a placed triangle: its corners are its basis.
func triangleOf(t Triangle) convex {
	return convex{affine: affine{mgl64.Mat3FromCols(t[1].Sub(t[0]), t[2].Sub(t[0]), world.Vec3{}), t[0]}, kind: world.Hull, points: unitTriangle}
}

var unitTriangle = []world.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}

// core is the point of the core that lies furthest in a direction.
func (c *convex) core(direction world.Vec3) world.Vec3 {
	d := c.pull(direction)
	var p world.Vec3
	switch c.kind {
	case world.Sphere, world.Capsule:
		if c.radius > 0 {
			p = unit(d).Mul(c.radius)
		}
		p[1] += math.Copysign(c.halfHeight, d[1])
	case world.Cylinder, world.Cone:
		p = unit(world.Vec3{d[0], 0, d[2]}).Mul(c.radius)
		p[1] = math.Copysign(c.halfHeight, d[1])
		if c.kind == world.Cone {
			if p[1] = -c.halfHeight; p.Dot(d) < c.halfHeight*d[1] {
				p = world.Vec3{0, c.halfHeight, 0}
			}
		}
	case world.Hull, world.TriangleMesh, world.Heightfield:
		furthest := math.Inf(-1)
		for i := range c.points {
			if point := &c.points[i]; point[0]*d[0]+point[1]*d[1]+point[2]*d[2] > furthest {
				p, furthest = *point, point.Dot(d)
			}
		}
	default:
		p = world.Vec3{math.Copysign(c.half[0], d[0]), math.Copysign(c.half[1], d[1]), math.Copysign(c.half[2], d[2])}
	}
	return c.apply(p)
}

func (c *convex) support(direction world.Vec3) world.Vec3 {
	return c.core(direction).Add(unit(direction).Mul(c.skin))
}

func (c *convex) bounds() world.Bounds {
	var box world.Bounds
	for i := range 3 {
		var axis world.Vec3
		axis[i] = 1
		box.Min[i], box.Max[i] = c.core(axis.Mul(-1))[i], c.core(axis)[i]
	}
	return box.Grow(c.skin)
}

// Support is the point of a shape that lies furthest in a direction, when its body
// has that pose. A plane has none, and gives its origin.
func Support(shape *world.Shape, body world.Pose, direction world.Vec3) world.Vec3 {
	c := convexOf(shape, body)
	return c.support(direction)
}

// unit is v at length 1, or zero when v is.
func unit(v world.Vec3) world.Vec3 { return world.UnitOr(v, world.Vec3{}) }

// Across gives two unit vectors at right angles to a direction and to each other.
func Across(direction world.Vec3) (u, v world.Vec3) {
	direction = unit(direction)
	axis := world.Vec3{1, 0, 0}
	if math.Abs(direction[0]) > 0.7 {
		axis = world.Vec3{0, 1, 0}
	}
	u = unit(direction.Cross(axis))
	return u, direction.Cross(u)
}

// PlaneOf places a plane: it is the points p with normal·p = offset, and normal has length 1.
func PlaneOf(shape *world.Shape, body world.Pose) (normal world.Vec3, offset float64) {
	frame := frameOf(shape, body)
	normal = unit(frame.basis.Inv().Transpose().Mul3x1(shape.Normal))
	return normal, normal.Dot(frame.apply(shape.Normal.Mul(shape.Offset / shape.Normal.LenSqr())))
}

// Span is the lowest and the highest that a body's shapes reach along a direction.
func Span(shapes []world.Shape, pose world.Pose, direction world.Vec3) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for i := range shapes {
		low = min(low, Support(&shapes[i], pose, direction.Mul(-1)).Dot(direction))
		high = max(high, Support(&shapes[i], pose, direction).Dot(direction))
	}
	return low, high
}
