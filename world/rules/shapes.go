package rules

import (
	"strings"

	"github.com/physbed/physbed/world"
)

// ClothClass is the Class of a mesh that stands for a cloth, which meets shapes of every kind.
const ClothClass = "cloth"

// IsSurface reports whether engines treat a shape as concave scenery: a mesh, a heightfield or a plane.
func IsSurface(shape *world.Shape) bool {
	return shape.Type == world.TriangleMesh || shape.Type == world.Heightfield || shape.Type == world.Plane
}

// ShapesCollide says whether the engine has a way to find contacts between two kinds of shape.
func (e *Engine) ShapesCollide(a, b *world.Shape) world.Opt[bool] {
	switch {
	case a.Type == world.UnknownShape && IsSurface(b), b.Type == world.UnknownShape && IsSurface(a):
		return undecided
	case e.meshesMeetOnlySpheres && (a.Type == world.TriangleMesh || b.Type == world.TriangleMesh):
		return world.Some(a.Type == world.Sphere || a.Type == world.Plane || b.Type == world.Sphere || b.Type == world.Plane)
	case !IsSurface(a) || !IsSurface(b) || a.Class == ClothClass || b.Class == ClothClass:
		return yes
	case strings.Contains(a.Class, "GImpact") || strings.Contains(b.Class, "GImpact"):
		return undecided // only if the game has registered GImpact's algorithm
	}
	return e.surfacesCollide
}

// OneSided says whether only the front of a mesh's triangles is solid: the side from which they wind anticlockwise.
func (e *Engine) OneSided(shape *world.Shape) world.Opt[bool] {
	switch {
	case shape.Type != world.TriangleMesh && shape.Type != world.Heightfield:
		return no
	case shape.OneSided.Known:
		return shape.OneSided
	}
	return e.oneSidedMeshes
}

// Solid reports whether a body has a shape that is no sensor.
func Solid(body *world.Body) bool {
	return world.Find(body.Shapes, func(s *world.Shape) bool { return !s.Sensor }) != nil
}

// IsSensor reports whether a body has shapes, and all are sensors.
func IsSensor(body *world.Body) bool { return len(body.Shapes) > 0 && !Solid(body) }
