package check

func init() {
	register(rule{
		Kind:  Kind{Code: "no-shape", Severity: Warning, Title: "No collision shape"},
		needs: []need{needShapes},
		structure: func(s *scene) {
			for i := range s.tracks {
				b := s.at(i)
				if b.solid || !b.dynamic || b.Disabled || b.Shapes == nil || len(b.Shapes) > 0 || s.jointed(b) {
					continue
				}
				s.foundOn(b, "shapes").say("%v is dynamic, but has no collision shape and no joint. It will fall through everything.", b).
					hint("Give it a collision shape, or make it static or kinematic.")
			}
		},
	})
}
