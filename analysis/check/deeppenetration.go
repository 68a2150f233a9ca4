package check

import (
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

func init() {
	register(rule{
		Kind:  Kind{"deep-penetration", Warning, "Deep overlap", 0.25, "a contact's depth as a share of the smaller body's thickness"},
		needs: []need{needContacts},
		touch: deepPenetration,
	})
}

func deepPenetration(s *scene, t touch) {
	depth := 0.0
	for i := range t.contacts {
		if d := t.contacts[i].Depth.Value; d > depth {
			depth = d
		}
	}
	const slop = 0.005 // metres that engines allow any body
	if depth <= slop*s.meter || !t.a.solid || !t.b.solid || !t.a.dynamic && !t.b.dynamic {
		return
	}
	small := smaller(t.a, t.b)
	if !(depth-landingDepth(s, t) > s.limit*small.thinnest) {
		return
	}
	stuck, other := t.a, t.b
	if !stuck.dynamic || other.dynamic && other == small {
		stuck, other = other, stuck
	}
	s.foundBetween(stuck, other, "position").say("%v is %v inside %v, and %v is only %v thick. It will be stuck, or be thrown out.", stuck, s.length(depth), other, small, s.length(small.thinnest)).
		hint("Spawn or move it clear of other bodies. If it is being crushed, look at the masses and at what is pushing it.")
}

// impact is the greatest speed that a body has had, or been struck with, in the last second.
type impact struct{ speed, seconds float32 }

func (j *impact) age(s *scene, recentSpeed float64) {
	if j.seconds += float32(s.simulated); j.seconds > 1 || float32(recentSpeed) >= j.speed {
		*j = impact{speed: float32(recentSpeed)}
	}
}

// landingDepth is the overlap that a recent impact explains. An engine takes a few
// steps to stop a body, passes the blow on through a pile, and needs a while to mend it.
func landingDepth(s *scene, t touch) float64 {
	hardest := t.a.impact
	if t.b.impact.speed > hardest.speed {
		hardest = t.b.impact
	}
	t.sides(func(own, _ body, _ float64) {
		if own.dynamic {
			own.impact = hardest
		}
	})
	const steps = 3
	depth := steps * float64(hardest.speed) * s.step()
	if t.a.before >= 0 && t.b.before >= 0 {
		return max(depth, s.slack(t.a)+s.slack(t.b))
	}
	// With no earlier frame, the impulse tells how fast they met.
	impulse, inverseMass := lo.SumBy(t.contacts, func(c world.Contact) float64 { return positive(c.Impulse.Value) }), 0.0
	for _, b := range []body{t.a, t.b} {
		if mass := b.finiteMass(); mass > 0 {
			inverseMass += 1 / mass
		}
	}
	return max(depth, impulse*inverseMass*s.step())
}
