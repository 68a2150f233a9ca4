package viewport

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/physbed/physbed/world"
)

// WheelShape is the cylinder that stands for a wheel, in its chassis's space.
func WheelShape(wheel *world.Wheel) world.Shape {
	const usualWidth = 0.6 // in radii
	shape := world.NewShape(world.Cylinder)
	shape.Radius, shape.HalfHeight = wheel.Radius, wheel.Width.Or(usualWidth*wheel.Radius)/2
	down, axle := world.UnitOr(wheel.Direction, world.Vec3{0, -1, 0}), world.UnitOr(wheel.Axle, world.Vec3{1, 0, 0})
	shape.Position = wheel.Position.Add(down.Mul(wheel.Length.Or(wheel.RestLength.Value)))
	shape.Rotation = mgl64.QuatRotate(-wheel.Steering.Value, down).
		Mul(mgl64.QuatRotate(wheel.Rotation.Value, axle)).
		Mul(mgl64.QuatBetweenVectors(world.Vec3{0, 1, 0}, axle))
	return shape
}
