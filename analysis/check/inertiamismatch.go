package check

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
)

func init() {
	register(rule{
		Kind:       Kind{"inertia-mismatch", Warning, "Inertia doesn't fit the shape", 10, "how many times too large or too small a moment may be"},
		needs:      []need{needShapes, needMasses},
		definition: inertiaMismatch,
	})
}

// An honest moment lies between that of the solid and that of its bounding box,
// which is what some engines use, taken about the centroid or the centre of mass.
func inertiaMismatch(s *scene, b body) {
	mass := b.finiteMass()
	if mass == 0 || s.welded(b) || !b.Inertia.Known || positive(b.longest) == 0 {
		return
	}

	solid := geom.SolidOf(b.Shapes)
	if solid.Volume == 0 {
		return
	}
	even := ownMoments(b, solid.Inertia(mass, solid.Centroid))
	for axis, moment := range b.Inertia.Value {
		if positive(moment) == 0 || s.settings.Dimensions == 2 && axis != 2 {
			continue
		}
		ratio, fault := even[axis]/moment, "less. It will spin wildly and jitter"
		if moment > even[axis]*s.limit {
			shifted := ownMoments(b, solid.Inertia(mass, b.CenterOfMass.Or(solid.Centroid)))
			ratio, fault = moment/max(shifted[axis], boxMoments(b, mass)[axis]), "more. It will turn sluggishly, as if in slow motion"
		}
		if !(ratio > s.limit) {
			continue
		}
		s.foundOn(b, "inertia").say("The inertia of %v about %c is %v, where its shapes and mass give %v: %v times %v.",
			b, "XYZ"[axis], moment, even[axis], max(moment/even[axis], even[axis]/moment), fault).
			hint("Work out the inertia again after changing the mass, the shape or the scale, and don't leave it at a default.")
		return
	}
}

// ownMoments reads a tensor along the axes that the body's inertia is given in.
func ownMoments(b body, tensor mgl64.Mat3) world.Vec3 {
	if !b.InertiaRotation.Known {
		return tensor.Diag()
	}
	axes := b.InertiaRotation.Value.Mat4().Mat3()
	return axes.Transpose().Mul3(tensor).Mul3(axes).Diag()
}

func boxMoments(b body, mass float64) world.Vec3 {
	box := world.NewShape(world.Box)
	box.HalfExtents = solidBounds(b.Shapes).Size().Mul(0.5)
	return ownMoments(b, geom.ShapeSolid(&box).Inertia(mass, world.Vec3{}))
}
