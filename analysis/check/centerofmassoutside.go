package check

import (
	"github.com/physbed/physbed/world"
)

func init() {
	register(rule{
		Kind:  Kind{Code: "center-of-mass-outside", Severity: Warning, Title: "Centre of mass outside the body"},
		needs: []need{needShapes, needMasses},
		definition: func(s *scene, b body) {
			distance := centerOfMassBeyond(b)
			if distance == 0 || s.welded(b) || loweredOnPurpose(s, b) {
				return
			}
			s.foundOn(b, "centerOfMass").say("The centre of mass of %v lies %v outside its shapes. It will swing about a point in the air, and right itself or topple for no visible reason.", b, s.length(distance)).
				hint("Move the centre of mass inside the shapes. Many engines put it at the model's origin, so check the pivot.")
		},
	})
}

// loweredOnPurpose reports whether a body is a vehicle or a character with its centre of mass below its middle, which is how games keep those upright.
func loweredOnPurpose(s *scene, b body) bool {
	vehicle := s.frame.Vehicle(b.ID)
	if vehicle == nil || len(vehicle.Wheels) == 0 {
		return s.frame.Character(b.ID) != nil
	}
	const mostlyDown = 0.7
	offset := b.CenterOfMass.Value.Sub(solidBounds(b.Shapes).Center())
	return offset.Dot(vehicle.Wheels[0].Direction.Normalize()) > mostlyDown*offset.Len()
}

// centerOfMassBeyond is how far it lies outside the solid shapes' bounds, or zero when it is in or on them.
func centerOfMassBeyond(b body) float64 {
	if !b.dynamic || !b.CenterOfMass.Known || positive(b.longest) == 0 {
		return 0
	}

	bounds := solidBounds(b.Shapes)
	var beyond world.Vec3
	for i, v := range b.CenterOfMass.Value {
		beyond[i] = max(0, bounds.Min[i]-v, v-bounds.Max[i])
	}
	if distance := beyond.Len(); distance > b.longest/100 {
		return distance
	}
	return 0
}
