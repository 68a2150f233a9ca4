package explain

import (
	"math"
	"slices"

	"github.com/physbed/physbed/analysis/motion"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
)

var stuck = &Symptom{
	Name: "stuck", Words: "It gets stuck or catches on something",
	see: seeStuck, diagnose: diagnoseStuck, levers: stillLevers,
	problems: map[string]float64{
		"solid-ghost": certain, "pushed-asleep": certain, "ghost-normal": 0.8, "asleep-in-air": 0.8, "wheel-blocked": certain, "not-simulated": certain,
		"joint-fights-contact": likely, "moving-static": likely, "deep-penetration": 0.6, "large-margin": 0.55, "joint-limits": 0.5, "joint-misaligned": 0.6,
	},
}

// slow is the speed below which a body counts as still.
func (t *track) slow() float64 { return min(0.05*t.meter, 0.1*t.size) }

func (t *track) still(s *sample) bool {
	return s.body.LinearVelocity.Len()+s.body.AngularVelocity.Len()*t.size/2 < t.slow()
}

// wish is the way that the game wants a body to go, as far as can be told.
func (t *track) wish(s *sample) world.Vec3 {
	if character := s.Character(t.id); character != nil {
		return t.level(character.WalkVelocity.Value)
	}
	var drive world.Vec3
	if vehicle := s.Vehicle(t.id); vehicle != nil {
		for _, wheel := range vehicle.Wheels {
			drive = drive.Add(s.body.Rotation.Rotate(wheel.Axle.Cross(wheel.Direction)).Mul(wheel.EngineForce.Value / s.body.Mass.Or(1)))
		}
	}
	return s.push.Add(drive)
}

// blocker is the touch from the side that bears most.
func (t *track) blocker(s *sample) (motion.Touch, bool) {
	return strongest(s, func(touch motion.Touch, _ int) bool {
		return touch.Normal.Dot(t.up) < 0.85 && (touch.Impulse.Or(1) > 0 || s.Character(t.id) != nil || s.body.Asleep)
	})
}

// ledge is how far the body that a touch is with rises above a body's foot, just beyond the touch.
func (t *track) ledge(s *sample, touch motion.Touch) float64 {
	other := s.Body(touch.Other)
	foot, top := geom.Span(s.body.Shapes, s.body.Pose, t.up)
	if other == nil || t.level(touch.Normal).Len() < 0.1 {
		return top - foot
	}
	beyond := touch.Point.Sub(t.level(touch.Normal).Normalize().Mul(min(0.05*t.meter, t.size/10)))
	from, to := beyond.Add(t.up.Mul(top-t.height(beyond))), beyond.Add(t.up.Mul(foot-t.size-t.height(beyond)))
	rise := math.Inf(-1)
	for i := range other.Shapes {
		if impact, hit := geom.Ray(from, to, &other.Shapes[i], other.Pose); hit {
			rise = max(rise, top-foot-impact.Fraction*from.Sub(to).Len())
		}
	}
	if math.IsInf(rise, -1) {
		return top - foot
	}
	return rise
}

func (t *track) hangs(s *sample) bool {
	_, supported := t.support(s)
	return len(s.touches) > 0 && !supported && len(s.JointsOf(t.id)) == 0 && t.gravity > 0 && s.body.Motion == world.Dynamic &&
		math.Abs(t.height(s.body.LinearVelocity)) < 0.5*t.meter && s.Vehicle(t.id) == nil
}

// snagged reports whether something low stops a body. A proper wall is no fault.
func (t *track) snagged(s *sample) bool {
	touch, blocked := t.blocker(s)
	foot, top := geom.Span(s.body.Shapes, s.body.Pose, t.up)
	return blocked && t.level(s.body.LinearVelocity).Len() < 2*t.slow() && t.ledge(s, touch) < (top-foot)/2 && (t.wish(s).Len() > 0 || touch.Normal.Dot(t.up) < 0.2 && !s.body.Asleep)
}

func seeStuck(t *track) *sighting {
	const enough = 0.5
	if during, seconds := t.longest(t.hangs); seconds >= enough {
		at := (during.from + during.to) / 2
		return t.sight(at, 0.3, 1, t.samples[at].touches[0].Other, "It hangs for %v s with nothing under it.", seconds)
	}
	if during, seconds := t.longest(t.snagged); seconds >= enough {
		touch, _ := t.blocker(&t.samples[during.to])
		seen := t.sight(during.from, 0.3, 1.5, touch.Other, "It is held up for %v s by something low.", seconds)
		seen.at = during.to
		return seen
	}
	if seen := seeCatch(t); seen != nil {
		return seen
	}
	stalled := func(s *sample) bool {
		_, blocked := t.blocker(s)
		return t.still(s) && !blocked && t.level(t.wish(s)).Len() > 0
	}
	if during, seconds := t.longest(stalled); seconds >= 2*enough {
		return t.sight(during.from, 0, 1.5, world.NoBody, "It stays still for %v s while the game pushes it.", seconds)
	}
	return nil
}

// seeCatch finds a body that loses half its speed at once, to an edge that doesn't rise above the ground.
func seeCatch(t *track) *sighting {
	for i := 1; i < len(t.samples); i++ {
		s := &t.samples[i]
		was, now := t.level(t.samples[i-1].body.LinearVelocity), t.level(s.body.LinearVelocity)
		if touch, blocked := t.blocker(s); blocked && !s.jumped && was.Len() > 10*t.slow() && now.Dot(was) < was.LenSqr()/2 && t.flush(s, touch) {
			return t.sight(i, 0.3, 0.5, touch.Other, "It catches on level ground, and slows from %s to %s in a step.", t.speed(was.Len()), t.speed(now.Len()))
		}
	}
	return nil
}

// flush reports whether a touch from the side comes from a surface that is level with the body's foot.
func (t *track) flush(s *sample, touch motion.Touch) bool {
	return t.ledge(s, touch) < min(0.03*t.meter, t.size/10)
}

func diagnoseStuck(q *inquiry) {
	q.addLeak(Observed)
	q.addVehicleFaults()
	s, other := q.subject(), q.other()
	touch, blocked := q.blocker(s)
	switch {
	case q.sighting == nil && blocked && s.Body(touch.Other) != nil && q.wish(s).Len() > 0:
		q.suspect("blocked", Possible, likely, "%v is pushed against %v, which blocks it.", s.body, s.Body(touch.Other)).
			hint("If nothing should be there, look at that body's shapes in the picture.")
	case q.sighting == nil:
		q.addEarlySleep()
	case other == nil || !blocked:
		q.addStillness()
	case q.hangs(s):
		friction := q.engine.CombinedFriction(surface(s.body), surface(other)).Or(1)
		q.suspect("wall-friction", Observed, certain, "%v is pressed against %v at %s/s², and with their friction of %v that is enough to carry its weight.",
			s.body, other, q.length(touch.Impulse.Value/s.body.Mass.Value/s.Dt.Or(1.0/60)), friction).
			hint("Give its sides no friction%s, or stop pushing it into the wall.", q.engine.Call("friction")).try(setTo(s.body, "friction", 0, 0.0))
	case q.flush(s, touch):
		q.addSeam(s, touch, other)
	case s.Character(q.id) != nil:
		q.addCharacterLimits(s, touch, other)
	default:
		q.suspect("ledge", Observed, likely, "%v runs into %v, which rises %s above its foot.", s.body, other, q.length(q.ledge(s, touch))).
			hint("Level that edge or give it a ramp, or round the bottom of the body's shape.")
	}
}

func (q *inquiry) addSeam(s *sample, touch motion.Touch, other *world.Body) {
	hint := "Make that ground one shape, or round the body's lower corners."
	switch {
	case q.settings.Dimensions == 2:
		hint = "Make that ground one chain shape, whose edges know their neighbours, or round the body's lower corners."
	case q.engine.IsBullet() && geom.IsSurface(surface(other)):
		hint = "Call btGenerateInternalEdgeInfo on the mesh, and btAdjustInternalEdgeContacts from gContactAddedCallback."
	case q.engine.Name == "Jolt":
		hint = "Make that ground one shape, or set mEnhancedInternalEdgeRemoval on the body."
	}
	q.suspect("seam", Observed, 0.95, "The ground is level, but made of separate pieces. At the seam, %v meets the hidden side or inner edge of %v, and that contact pushes it back at %v degrees from upright.",
		s.body, other, degrees(math.Acos(min(1, touch.Normal.Dot(q.up))))).hint("%s", hint)
}

func (q *inquiry) addCharacterLimits(s *sample, touch motion.Touch, other *world.Body) {
	character, ledge, slope := s.Character(q.id), q.ledge(s, touch), math.Acos(touch.Normal.Dot(q.up))
	if character.StepHeight.Value < ledge || !character.StepHeight.Known {
		q.suspect("step-height", Observed, certain, "%v is %s high there, and %v can step up only %s.", other, q.length(ledge), s.body, q.length(character.StepHeight.Value)).
			hint("Raise its step height%s, or give the step a ramp.", q.engine.Call("stepHeight")).try(setTo(s.body, "character.stepHeight", 0, ledge*1.1, ledge*1.5))
	}
	if character.MaxSlope.Known && slope > character.MaxSlope.Value && slope < 1.4 {
		q.suspect("max-slope", Observed, 0.85, "%v slopes at %v degrees there, and %v can climb only %v.", other, degrees(slope), s.body, degrees(character.MaxSlope.Value)).
			hint("Raise its steepest slope, in radians%s.", q.engine.Call("maxSlope")).try(setTo(s.body, "character.maxSlope", 0, slope+0.05))
	}
}

// addLeak looks for a world that only ever grows.
func (q *inquiry) addLeak(confidence Confidence) {
	const minGrowth, quarters = 20, 4
	counts := q.evidence.census
	first, last := counts[0].bodies, counts[len(counts)-1].bodies
	if last-first < max(minGrowth, first/10) || slices.ContainsFunc(counts, func(c census) bool { return c.removed > 0 }) {
		return
	}
	for i := range quarters {
		if counts[(i+1)*(len(counts)-1)/quarters].bodies <= counts[i*(len(counts)-1)/quarters].bodies {
			return
		}
	}
	remove := map[string]string{"Box2D": " (b2World::DestroyBody)", "Bullet": " (removeRigidBody)", "Jolt": " (RemoveBody and DestroyBody)"}[q.engine.Name]
	q.suspect("bodies-leak", confidence, 0.8, "The world grew steadily from %d to %d bodies, and none was ever removed. Bodies of objects that the game has deleted seem to leak: they stay in the world, unseen, and block others.",
		first, last).hint("When the game deletes an object, destroy its body too%s.", remove)
}
