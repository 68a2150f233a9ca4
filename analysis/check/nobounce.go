package check

func init() {
	register(rule{
		Kind:  Kind{"no-bounce", Info, "Too slow to bounce", 0.5, "the least restitution of a body that is meant to bounce"},
		needs: []need{needSteps, needContacts},
		touch: func(s *scene, t touch) {
			if s.settings.BounceThreshold.Value > 0 && s.elapsed > 0 {
				t.sides(func(own, other body, sign float64) { noBounce(s, t, own, other, sign) })
			}
		},
	})
}

func noBounce(s *scene, t touch, own, other body, sign float64) {
	if !own.dynamic || !own.solid || !other.solid || s.engine.CombinedRestitution(&own.Shapes[0], &other.Shapes[0]).Or(own.Shapes[0].Restitution.Value) < s.limit ||
		own.Shapes[0].Restitution.Value < s.limit {
		return
	}
	old, otherOld := s.lastStep(own), s.lastStep(other)
	if old == nil || otherOld == nil {
		return
	}
	normal, threshold := t.contacts[0].Normal.Mul(sign), s.settings.BounceThreshold.Value
	landing, leaving := otherOld.LinearVelocity.Sub(old.LinearVelocity).Dot(normal), own.LinearVelocity.Sub(other.LinearVelocity).Dot(normal)
	if landing > threshold/10 && landing < threshold && max(leaving, -leaving) < landing/10 {
		s.foundOn(own, "shapes[0].restitution").also(other.ID).say("%v has a restitution of %v, but met %v at %v, and the engine bounces nothing slower than %v. It stops dead.",
			own, own.Shapes[0].Restitution.Value, other, s.speed(landing), s.speed(threshold)).
			hint("If slow bounces matter, as on a pool table, lower the engine's bounce threshold.")
	}
}
