package check

func init() {
	register(rule{
		Kind: Kind{Code: "solid-ghost", Severity: Warning, Title: "A trigger that is solid"},
		frame: func(s *scene) {
			for _, character := range s.frame.Characters {
				for _, id := range character.Touches {
					solidGhost(s, s.byID(id), s.byID(character.Body))
				}
			}
		},
		touch: func(s *scene, t touch) {
			t.sides(func(ghost, other body, _ float64) {
				if len(ghost.Properties) > 0 && other.dynamic && t.contacts[0].Impulse.Value > 0 {
					solidGhost(s, ghost, other)
				}
			})
		},
	})
}

func solidGhost(s *scene, ghost, blocked body) {
	if ghost.Body == nil || blocked.Body == nil || !hasProperty(ghost, "ghost") {
		return
	}
	s.foundOn(ghost, shapeField(0, "sensor")).also(blocked.ID).say("%v is a ghost object, as triggers are, but it is solid. It stops %v like an invisible wall.", ghost, blocked).
		hint("Add CF_NO_CONTACT_RESPONSE to its collision flags.")
}
