package bulletconv

import (
	"math"

	"github.com/physbed/physbed/world"
)

// Values of m_shapeType.
const (
	BoxShape               = 0
	TriangleShape          = 1
	TetrahedronShape       = 2
	ConvexMeshShape        = 3
	HullShape              = 4
	PointCloudShape        = 5
	SphereShape            = 8
	MultiSphereShape       = 9
	CapsuleShape           = 10
	ConeShape              = 11
	CylinderShape          = 13
	UniformScalingShape    = 14
	Box2DShape             = 17
	Convex2DShape          = 18
	MeshShape              = 21
	ScaledMeshShape        = 22
	HeightfieldShape       = 24
	GImpactShape           = 25
	MultiMaterialMeshShape = 26
	EmptyShape             = 27
	PlaneShape             = 28
	CompoundShape          = 31
	SoftBodyShape          = 32
)

// Convex is the fields of a btConvexInternalShape.
type Convex struct {
	Dimensions world.Vec3 // m_implicitShapeDimensions
	Scaling    world.Vec3
	Margin     float64
	UpAxis     int  // of a capsule, cylinder or cone
	Single     bool // the engine computes in float32
}

// outer is a dimension with the margin added, rounded as the engine rounds it.
func (c Convex) outer(axis int) float64 { return c.round(c.Dimensions[axis] + c.Margin) }

func (c Convex) round(v float64) float64 {
	if c.Single {
		return float64(float32(v))
	}
	return v
}

func (c Convex) up() int { return min(max(c.UpAxis, 0), 2) }

func (c Convex) shape(t world.ShapeType) world.Shape {
	shape := world.NewShape(t)
	shape.Margin = world.Some(c.Margin)
	return shape
}

// upright makes a shape along Y, and turns it to lie along the up axis.
func (c Convex) upright(t world.ShapeType, radius, halfHeight float64) world.Shape {
	shape := c.shape(t)
	shape.Radius, shape.HalfHeight, shape.Rotation = radius, halfHeight, fromY(c.up())
	return shape
}

// fromY is the rotation that takes Y to an axis.
func fromY(axis int) world.Quat {
	switch axis {
	case 0:
		return world.QuatOf(0, 0, -math.Sqrt2/2, math.Sqrt2/2)
	case 2:
		return world.QuatOf(math.Sqrt2/2, 0, 0, math.Sqrt2/2)
	}
	return world.NoRotation()
}

// Box has its scaling in its dimensions already, as capsules and cylinders do.
func (c Convex) Box() world.Shape {
	shape := c.shape(world.Box)
	shape.HalfExtents = world.Vec3{c.outer(0), c.outer(1), c.outer(2)}
	return shape
}

// Sphere heeds only the scaling along X, as Bullet does. It is all margin.
func (c Convex) Sphere() world.Shape {
	shape := world.NewShape(world.Sphere)
	shape.Radius = c.round(c.Dimensions[0] * c.Scaling[0])
	shape.Margin = world.Some(shape.Radius)
	return shape
}

// Capsule converts a btCapsuleShape.
func (c Convex) Capsule() world.Shape {
	return c.upright(world.Capsule, c.Dimensions[(c.up()+2)%3], c.Dimensions[c.up()])
}

// Cylinder converts a btCylinderShape, which takes its radius from one axis alone.
func (c Convex) Cylinder() world.Shape {
	return c.upright(world.Cylinder, c.outer([3]int{1, 0, 0}[c.up()]), c.outer(c.up()))
}

// Cone converts a btConeShape, from its m_radius and m_height, which are scaled already.
func (c Convex) Cone(radius, height float64) world.Shape {
	return c.upright(world.Cone, radius, height/2)
}

// ConeSize works out m_radius and m_height, for a file, which has only the unscaled dimensions.
func (c Convex) ConeSize() (radius, height float64) {
	up, side, other := c.up(), (c.up()+1)%3, (c.up()+2)%3
	return c.Dimensions[side] * (c.Scaling[side] + c.Scaling[other]) / 2, c.Dimensions[up] * c.Scaling[up]
}

// Hull converts any shape that is the hull of unscaled points.
func (c Convex) Hull(points *world.Mesh) world.Shape {
	shape := c.shape(world.Hull)
	shape.Mesh, shape.Scale = points, c.Scaling
	return shape
}

// MultiSphere is the hull of spheres. One is a scaled sphere; more are
// approximated by points on them, to about 3% of a radius.
func (c Convex) MultiSphere(centers []world.Vec3, radii []float64) world.Shape {
	shape := world.NewShape(world.Hull)
	shape.Class, shape.Scale = "btMultiSphereShape", c.Scaling
	if len(centers) == 1 && len(radii) == 1 {
		shape.Type, shape.Radius, shape.Position = world.Sphere, radii[0], world.Scaled(centers[0], c.Scaling)
		return shape
	}
	shape.Mesh = &world.Mesh{}
	for i, center := range centers[:min(len(centers), len(radii))] {
		for _, direction := range sphereDirections {
			shape.Mesh.Vertices = append(shape.Mesh.Vertices, center.Add(direction.Mul(radii[i])))
		}
	}
	return shape
}

// sphereDirections include the six axes, so that the bounds are exact.
var sphereDirections = func() []world.Vec3 {
	const rings, segments = 8, 16
	directions := []world.Vec3{{0, 1, 0}, {0, -1, 0}}
	for ring := 1; ring < rings; ring++ {
		across, y := math.Sincos(math.Pi * float64(ring) / rings)
		for segment := range segments {
			z, x := math.Sincos(2 * math.Pi * float64(segment) / segments)
			directions = append(directions, world.Vec3{across * x, y, across * z})
		}
	}
	return directions
}()

// Heightfield places a grid from [world.NewHeightfield]. Bullet centres its
// heights on middle, halfway between the stated lowest and highest.
func Heightfield(grid *world.Mesh, upAxis int, middle float64, scaling world.Vec3) world.Shape {
	shape := world.NewShape(world.Heightfield)
	shape.Mesh, shape.Rotation = grid, fromY(upAxis)
	// Bullet swaps two axes, which is a turn and a mirror.
	switch upAxis {
	case 0:
		shape.Scale = world.Vec3{-scaling[1], scaling[0], scaling[2]}
	case 2:
		shape.Scale = world.Vec3{scaling[0], scaling[2], -scaling[1]}
	default:
		upAxis, shape.Scale = 1, scaling
	}
	shape.Position[upAxis] = -middle * scaling[upAxis]
	return shape
}

// Unknown stands for a shape that can't be read, by its bounds in its body's space.
func Unknown(class string, bounds world.Bounds) world.Shape {
	shape := world.NewShape(world.UnknownShape)
	shape.Class = class
	if bounds.Finite() {
		shape.Position, shape.HalfExtents = bounds.Center(), bounds.Size().Mul(0.5)
	}
	return shape
}
