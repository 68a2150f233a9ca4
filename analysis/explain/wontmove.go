package explain

import (
	"math"
	"slices"

	"github.com/physbed/physbed/analysis/motion"
	"github.com/physbed/physbed/analysis/why"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/rules"
)

var wontMove = &Symptom{
	Name: "wont-move", Words: "It won't move, or won't turn",
	guessable: true, see: seeStill, levers: stillLevers,
	diagnose: func(q *inquiry) {
		if q.sighting != nil {
			q.addStillness()
		}
		q.addVehicleFaults()
		q.addLockedRotation()
		q.addEarlySleep()
	},
	problems: map[string]float64{
		"not-simulated": 1, "pushed-asleep": 1, "motion-state-ignored": 1, "zero-mass": certain, "asleep-in-air": certain, "wheel-blocked": certain, "solid-ghost": 0.8,
		"not-finite": 0.8, "joint-immovable": 0.8, "joint-fights-contact": likely, "joint-limits": 0.5, "unit-scale": 0.6, "inertia-mismatch": 0.5, "capacity": likely,
	},
}

func seeStill(t *track) *sighting {
	during, seconds := t.longest(func(s *sample) bool { return t.still(s) })
	first, last := t.samples[during.from].body, t.samples[during.to].body
	if seconds < 0.6*t.last().time || first.Position.Sub(last.Position).Len() > t.slow()*max(seconds, 1) || !t.still(&t.samples[during.to]) {
		return nil
	}
	at := during.from
	for at < during.to && t.wish(&t.samples[at]).Len() == 0 {
		at++
	}
	pushed := at < during.to
	if !pushed {
		at = during.from
	}
	seen := t.sight(at, 0, 1.5, world.NoBody, "It stays still for %v s.", seconds)
	if touch, found := t.support(&t.samples[at]); found {
		seen.other = touch.Other
	}
	seen.ordinary = !pushed && len(motors(t, &t.samples[at])) == 0
	return seen
}

func stillLevers(q *inquiry) []lever {
	s := q.subject()
	body, friction := s.body, surface(s.body).Friction.Value
	return []lever{
		setTo(body, "friction", 0.55, below(friction, friction/2, friction/10, 0)...),
		setTo(body, "mass", 0.5, body.Mass.Value/4, body.Mass.Value/20),
		setTo(body, "linearDamping", likely, below(body.LinearDamping.Value/3, 0.05)...),
		setTo(body, "neverSleep", likely, true),
	}
}

// addStillness asks why a body doesn't move, from the world down to what holds it.
func (q *inquiry) addStillness() {
	s := q.subject()
	body, wish := s.body, q.wish(s)
	// With no sign that anything should move it, a cause is only a guess.
	confidence := Possible
	if wish.Len() > 0 || !q.held(s) && q.gravity > 0 {
		confidence = Observed
	}
	switch {
	case q.addStoppedWorld():
	case body.Disabled:
		q.suspect("disabled", Observed, certain, "%v is disabled, or was never added to the world, so the engine doesn't simulate it.", body).hint("Enable it%s.", q.engine.Call("enabled"))
	case s.Character(q.id) != nil:
		if touch, blocked := q.blocker(s); blocked && s.Body(touch.Other) != nil {
			q.addCharacterLimits(s, touch, s.Body(touch.Other))
		}
	case body.Motion != world.Dynamic:
		q.addImmovable(confidence)
	case body.LinearFactor.Known && body.LinearFactor.Value != (world.Vec3{1, 1, 1}) && world.Scaled(wish.Sub(q.up.Mul(1e-3)), body.LinearFactor.Value).Len() < 0.1*wish.Len()+1e-9:
		q.suspect("locked-axes", Observed, certain, "The motion of %v is locked along the way that it is pushed: its linear factor is %v, %v, %v.", body,
			body.LinearFactor.Value[0], body.LinearFactor.Value[1], body.LinearFactor.Value[2]).
			hint("Free that axis%s.", q.engine.Call("linearFactor")).try(setTo(body, "linearFactor", 0, world.Vec3{1, 1, 1}))
	case body.Asleep:
		if len(motors(q.track, s)) > 0 || s.Vehicle(q.id) != nil && wish.Len() > 0 {
			confidence = Observed
		}
		q.suspect("asleep", confidence, 0.85, "%v is asleep. Setting a velocity, a motor or a force doesn't wake a body unless the call says so.", body).
			hint("Wake it whenever the game drives it%s, or don't let it sleep%s.", q.engine.Call("asleep"), q.engine.Call("neverSleep")).try(setTo(body, "neverSleep", 0, true))
	case s.Vehicle(q.id) == nil:
		q.addWhatHolds(s, wish)
	}
	q.addWeakMotors()
}

func (q *inquiry) addImmovable(confidence Confidence) {
	s := q.subject()
	if s.body.Motion == world.Kinematic {
		q.suspect("kinematic", confidence, 0.85, "%v is kinematic, so gravity, forces and contacts don't move it. Only the game does, by its velocity or its motion state.", s.body).
			hint("Make it dynamic%s, or move it as a kinematic body, and keep it awake.", q.engine.Call("motion")).try(setTo(s.body, "motion", 0, "dynamic"))
		return
	}
	reason := ""
	if q.engine.IsBullet() {
		reason = " Bullet makes any body with a mass of zero static."
	} else if q.engine.Name == "Box2D" {
		reason = " That is the default type of a b2BodyDef."
	}
	q.suspect("static", confidence, 0.85, "%v is static, so nothing can move it.%s", s.body, reason).
		hint("Make it dynamic%s.", q.engine.Call("motion")).try(setTo(s.body, "motion", 0, "dynamic"))
}

// addStoppedWorld finds a world in which no time passes.
func (q *inquiry) addStoppedWorld() bool {
	first, last := &q.samples[0], q.last()
	frozen := last.body.Motion == world.Dynamic && !last.body.Asleep && first.body.Pose == last.body.Pose && first.body.LinearVelocity == last.body.LinearVelocity &&
		!q.held(last) && q.gravity > 0 && last.body.Gravity.Or(q.up).Len() > 0
	if last.Consistency == "" || last.Consistency == world.Stopped || !frozen || last.Step.Known && last.Step != first.Step && last.Dt.Value > 1e-4 {
		return false
	}
	q.suspect("not-stepping", Observed, 0.95, "No time passes in this world: %v is awake in mid-air, and doesn't change at all. The game doesn't step this world, or steps it by zero.", last.body).
		hint("Call the step function in each frame, with a time step in seconds that is above zero. In integers, 1/60 is 0.")
	return true
}

func (q *inquiry) addWhatHolds(s *sample, wish world.Vec3) {
	body := s.body
	support, supported := q.support(s)
	blocker, blocked := q.blocker(s)
	switch along := q.level(wish).Len(); {
	case blocked && s.Body(blocker.Other) != nil && wish.Dot(blocker.Normal) < 0:
		q.suspect("blocked", Observed, likely, "%v is pushed against %v, which blocks it.", body, s.Body(blocker.Other)).hint("If nothing should be there, look at that body's shapes in the picture.")
	case q.height(wish) > 0 && q.height(wish) < q.gravity && along < q.height(wish):
		q.suspect("too-heavy", Observed, 0.85, "The game lifts %v with a force of %v, but with its mass of %v kg it weighs %v.", body, q.height(wish)*body.Mass.Value, body.Mass.Value, q.gravity*body.Mass.Value).
			hint("Use an impulse or a greater force, or lower its mass%s.", q.engine.Call("mass"))
	case supported && s.Body(support.Other) != nil && len(s.JointsOf(q.id)) == 0:
		friction := q.engine.CombinedFriction(surface(body), surface(s.Body(support.Other))).Or(1)
		hold := friction * q.gravity * body.Mass.Value
		cause := q.suspect("friction-holds", Possible, likely, "With its mass of %v kg and a friction of %v on %v, %v stays put under any force below %v.", body.Mass.Value, friction, s.Body(support.Other), body, hold)
		cause.hint("Push harder, or use an impulse, or lower its mass%s or its friction.", q.engine.Call("mass"))
		if along > 0 && along*body.Mass.Value < hold*1.05 {
			cause.Confidence, cause.weight = Observed, 0.85
			cause.Message += why.Sentence(" The game pushes it with %v.", along*body.Mass.Value)
			cause.try(setTo(body, "mass", 0, body.Mass.Value*along*body.Mass.Value/hold/2))
		}
	}
	if q.engine.DampingFactor(body.LinearDamping.Value, 1.0/60).Or(1) < 0.8 {
		q.addDamping(certain)
	}
	for _, at := range s.JointsOf(q.id) {
		joint := &s.Joints[at]
		if limits := joint.Limits; !joint.Disabled && (joint.Type == world.FixedJoint || limits.Known && limits.Value[0] == limits.Value[1] && joint.Type != world.DistanceJoint) {
			q.suspect("joint-locks", Possible, likely, "%v leaves %v no freedom.", joint, body).hint("Open its limits, or use another kind of joint.")
		}
	}
}

// addLockedRotation looks for a body that can't turn, or that is turned in vain.
func (q *inquiry) addLockedRotation() {
	s := q.last()
	body := s.body
	if body.Motion != world.Dynamic || s.Character(q.id) != nil || slices.ContainsFunc(q.samples, func(s sample) bool { return s.body.AngularVelocity.Len() > 0.01 }) {
		return
	}
	noFactor, noInertia := body.AngularFactor == world.Some(world.Vec3{}), body.Inertia == world.Some(world.Vec3{})
	confidence := Possible
	twisted := slices.ContainsFunc(q.samples, func(s sample) bool {
		return slices.ContainsFunc(s.Forces, func(f world.Force) bool { return f.Body == q.id && f.Torque.Len() > 0 })
	})
	switch {
	case noInertia && q.engine.IsBullet() && !noFactor:
		q.suspect("no-inertia", Observed, certain, "%v has a mass but its inertia is zero, which Bullet takes as infinite, so it never turns or rolls.", body).
			hint("Call calculateLocalInertia on its shape, and pass the result to the body or to setMassProps.")
	case noInertia || noFactor:
		if twisted || len(motors(q.track, s)) > 0 {
			confidence = Observed
		}
		cause := q.suspect("rotation-locked", confidence, 0.85, "%v can't turn: its rotation is locked, or it has no inertia.", body).hint("Free its rotation%s.", q.engine.Call("angularFactor"))
		if q.engine == rules.Box2D && !noFactor && body.Mass.Value == 1 {
			cause.Message = why.Sentence("%v can't turn, since it has no inertia. Its fixtures have no density, so Box2D gives it a mass of 1 and nothing else.", body)
			cause.Confidence, cause.Hint = Observed, "Give its fixtures a density above zero, and call ResetMassData."
		}
	}
}

// addEarlySleep finds a body that was put to sleep while it still moved.
func (q *inquiry) addEarlySleep() {
	for i := 1; i < len(q.samples); i++ {
		was, s := q.samples[i-1].body, &q.samples[i]
		if speed := motion.VelocityAt(was, was.Position).Len() + was.AngularVelocity.Len()*q.size/2; s.body.Asleep && !was.Asleep && speed > 3*q.slow() {
			q.suspect("sleeps-too-soon", Observed, 0.88, "%v fell asleep while it still moved at %s, and stopped dead. Its sleep threshold is %s.", s.body, q.speed(speed), q.speed(was.SleepLinearSpeed.Value)).
				hint("Lower its sleep thresholds%s, or don't let it sleep%s.", q.engine.Call("sleepLinearSpeed"), q.engine.Call("neverSleep")).try(setTo(s.body, "neverSleep", 0, true))
			return
		}
	}
}

func (q *inquiry) addDamping(weight float64) {
	body := q.subject().body
	kept := math.Pow(q.engine.DampingFactor(body.LinearDamping.Value, 1.0/60).Or(1), 60)
	q.suspect("damping", Observed, weight, "%v has a linear damping of %v, which takes %v%% of its velocity in each second, falling included.", body, body.LinearDamping.Value, 100*(1-kept)).
		hint("Lower it%s.", q.engine.Call("linearDamping")).try(setTo(body, "linearDamping", 0, body.LinearDamping.Value/10, 0.0))
}
