package check

import (
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
	"github.com/physbed/physbed/world/rules"
)

func init() {
	register(rule{
		Kind: Kind{"large-margin", Warning, "Margin too large", 0.15, "a hull's margin as a share of its smallest extent"},
		definition: func(s *scene, b body) {
			if s.engine == rules.Box2D {
				return // every polygon has the same skin, which a game can't lower
			}
			for i := range b.Shapes {
				shape := &b.Shapes[i]
				if shape.Type != world.Hull || !(shape.Margin.Value > 0) || len(shape.Mesh.Vertices) == 0 {
					continue
				}
				margin, thickness := shape.Margin.Value, 0.0
				if s.settings.Dimensions == 2 {
					size := shape.LocalBounds().Grow(-margin).Size()
					thickness = min(size[0], size[1])
				} else {
					thickness = geom.Thickness(shape)
				}
				if margin >= s.limit*thickness*(1-1e-6) {
					s.foundOn(b, shapeField(i, "margin")).say("The hull of %v is %v thick, and has a margin of %v around it. It will hover above what it rests on, and roll on rounded corners.",
						b, s.length(thickness), s.length(margin)).
						hint("Lower the margin to a few percent of the hull's thickness, or shrink the hull by the margin.")
				}
			}
		},
	})
}
