package asset

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
)

// SetInertia stores a tensor as principal moments and their axes.
func SetInertia(def *world.BodyDef, tensor mgl64.Mat3) {
	if tensor == mgl64.Diag3(tensor.Diag()) {
		def.Inertia = world.Some(tensor.Diag())
		return
	}
	moments, axes := geom.PrincipalAxes(tensor)
	def.Inertia, def.InertiaRotation = world.Some(moments), world.Some(axes)
}

// FillMass works out from the solid shapes whichever of mass, centre of mass and
// inertia are unknown. It leaves them so when the shapes have no volume, or one is a placeholder.
func FillMass(def *world.BodyDef, density float64) {
	if def.Mass.Known && def.CenterOfMass.Known && def.Inertia.Known ||
		slices.ContainsFunc(def.Shapes, func(shape world.Shape) bool { return shape.Type == world.UnknownShape }) {
		return
	}
	solid := geom.SolidOf(def.Shapes)
	if solid.Volume <= 0 || !world.Finite(solid.Centroid) {
		return
	}
	def.Mass = world.Some(def.Mass.Or(density * solid.Volume))
	def.CenterOfMass = world.Some(def.CenterOfMass.Or(solid.Centroid))
	switch {
	case def.Inertia.Known:
	case math.IsInf(def.Mass.Value, 1):
		def.Inertia = world.Some(world.Vec3{})
	default:
		SetInertia(def, solid.Inertia(def.Mass.Value, def.CenterOfMass.Value))
	}
}
