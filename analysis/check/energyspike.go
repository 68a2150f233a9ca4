package check

import (
	"math"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

func init() {
	register(rule{
		Kind:  Kind{"energy-spike", Warning, "Sudden burst of speed", 10, "the least leap in speed in one step, in metres a second"},
		needs: []need{needSteps},
		awake: energySpike,
	})
}

// leverage is how many times faster than its neighbours a body can fairly be thrown:
// twice by a bounce off something heavy, and more by a lever.
const leverage = 4

func energySpike(s *scene, b body) {
	if b.speed < s.limit*s.meter {
		return
	}
	old := s.lastStep(b)
	if old == nil {
		return
	}
	before := old.LinearVelocity.Len()
	gained := b.speed - before - s.gravity(b).Len()*s.elapsed
	if gained < s.limit*s.meter || gained < leverage/2*b.recentSpeed {
		return
	}
	offered, driven := neighbourSpeed(s, b)
	byGame := func(event world.Event) bool { return event.Body == b.ID }
	if driven || launched(s, b, gained) || gained < leverage*offered || slices.ContainsFunc(s.frame.Events, byGame) || slices.ContainsFunc(s.previous.Events, byGame) {
		return
	}
	s.foundOn(b, "linearVelocity").say("%v leapt from %v to %v in one step, while nothing around it moved faster than %v. It will seem to explode away.",
		b, s.speed(before), s.speed(b.speed), s.speed(offered)).
		hint("Unless the game launched it, look a frame earlier for an overlap, a joint that is fighting a contact, or a force applied as an impulse.")
}

// launched reports whether a game gave a body its speed: with a force, or, where it reports no pushes, with no contact or joint to do it.
func launched(s *scene, b body, gained float64) bool {
	pushed := func(force world.Force) bool {
		return force.Body == b.ID && force.Force.Len()*s.elapsed > b.Mass.Value*gained/2
	}
	if slices.ContainsFunc(s.frame.Forces, pushed) || slices.ContainsFunc(s.previous.Forces, pushed) {
		return true
	}
	impulse := lo.SumBy(s.frame.ContactsOf(b.ID), func(at int32) float64 { return s.frame.Contacts[at].Impulse.Or(math.Inf(1)) })
	return s.frame.Consistency != "" && !s.jointed(b) && impulse < b.Mass.Value*gained/2
}

func neighbourSpeed(s *scene, b body) (recentSpeed float64, driven bool) {
	root := s.islands().Root(b.index)
	recentSpeed = s.lazy.islands.recentSpeed[root]
	// Something fast may have come and gone between the contacts that are listed.
	s.near(b, 2*b.speed*s.elapsed, func(other body) bool {
		recentSpeed = max(recentSpeed, speedBefore(other))
		return true
	})
	return recentSpeed, s.lazy.islands.driven[root]
}

// speedBefore is how fast a body was before this step. The game moves those that aren't dynamic, and new ones.
func speedBefore(b body) float64 {
	if b.dynamic && b.before >= 0 {
		return b.recentSpeed
	}
	return max(b.recentSpeed, b.peakSpeed())
}
