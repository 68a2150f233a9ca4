package check

func init() {
	register(rule{
		Kind:  Kind{"speed-cap", Warning, "At the speed limit", 0.99, "the share of the engine's limit"},
		needs: []need{needLimits},
		awake: func(s *scene, b body) {
			limit := s.settings.MaxLinearSpeed.Value
			if limit > 0 && b.speed >= s.limit*limit {
				s.foundOn(b, "linearVelocity").say("%v moves at %v, and the engine allows at most %v. However hard it is pushed, it will go no faster.", b, s.speed(b.speed), s.speed(limit)).
					hint("Raise the engine's speed limit. If nothing should be this fast, check the units and the forces on it.")
			}
		},
	})
}
