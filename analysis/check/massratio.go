package check

func init() {
	register(rule{
		Kind:  Kind{"mass-ratio", Warning, "Heavy on light", 100, "the ratio of two masses"},
		needs: []need{needContacts, needMasses},
		touch: func(s *scene, t touch) {
			t.sides(func(own, other body, sign float64) {
				const onTop = 0.7
				if unbalanced(s, own, other) && own.solid && other.solid && sign*t.contacts[0].Normal.Dot(s.up) > onTop {
					reportMassRatio(s, own, other, "rests on", "The light one will be squashed, jitter or shoot out.")
				}
			})
		},
		joint: func(s *scene, j link) {
			const seen = "The joint will stretch and shake."
			switch {
			case j.Articulated: // solved exactly, whatever the masses
			case unbalanced(s, j.a, j.b):
				reportMassRatio(s, j.a, j.b, "is jointed to", seen)
			case unbalanced(s, j.b, j.a):
				reportMassRatio(s, j.b, j.a, "is jointed to", seen)
			}
		},
	})
}

func unbalanced(s *scene, heavy, light body) bool {
	const rounding = 1e-6 // of a mass that came from its inverse
	mass := light.finiteMass()
	return mass > 0 && heavy.finiteMass() >= mass*s.limit*(1-rounding)
}

func reportMassRatio(s *scene, heavy, light body, how, seen string) {
	s.foundBetween(heavy, light, "mass").say("%v (mass %v) %v %v (mass %v), and is %v times as heavy. %v",
		heavy, heavy.Mass.Value, how, light, light.Mass.Value, heavy.Mass.Value/light.Mass.Value, seen).
		hint("Bring the masses within about 10 times of each other, or give the solver more iterations or sub-steps.")
}
