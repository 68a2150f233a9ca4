package check

import (
	"github.com/physbed/physbed/world/geom"
)

func init() {
	register(rule{
		Kind:       Kind{"center-of-mass-offset", Info, "Centre of mass at the edge", 0.8, "the share of the way from the centroid to the bounds"},
		needs:      []need{needShapes, needMasses},
		definition: centerOfMassOffset,
	})
}

func centerOfMassOffset(s *scene, b body) {
	if !b.dynamic || !b.CenterOfMass.Known || positive(b.longest) == 0 || s.welded(b) || loweredOnPurpose(s, b) {
		return
	}
	solid, bounds := geom.SolidOf(b.Shapes), solidBounds(b.Shapes)
	if solid.Volume == 0 || centerOfMassBeyond(b) > 0 {
		return
	}
	offset, share := b.CenterOfMass.Value.Sub(solid.Centroid), 0.0
	for i := range offset {
		share = max(share, offset[i]/(bounds.Max[i]-solid.Centroid[i]), offset[i]/(bounds.Min[i]-solid.Centroid[i]))
	}
	if share > s.limit {
		s.foundOn(b, "centerOfMass").say("The centre of mass of %v is %v from the middle of its shapes, %v%% of the way to their edge. It will rock back like a weighted toy, or fall to one side.",
			b, s.length(offset.Len()), 100*min(share, 1)).
			hint("If the model's origin is at its foot, move the centre of mass to the middle, or offset the shapes around it.")
	}
}
