package explain

import (
	"math"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
)

// wrongSpeed has no look of its own, since only the user knows the right speed. Its causes show in the engine's state.
var wrongSpeed = &Symptom{
	Name: "wrong-speed", Words: "It is too fast or too slow",
	see: func(*track) *sighting { return nil }, diagnose: diagnoseSpeed,
	problems: map[string]float64{"pushed-asleep": 0.8},
}

func diagnoseSpeed(q *inquiry) {
	s := q.last()
	q.addClockRate()
	q.addScale()
	q.addSpeedCap()
	q.addGravity()
	q.addLeak(Possible)
	if s.Dt.Value > 0.2 {
		q.suspect("long-step", Observed, certain, "Each step is %v s long. The game may be giving milliseconds, or frames, where the engine wants seconds.", s.Dt.Value).hint("Give the time step in seconds.")
	}
	moves := slices.ContainsFunc(q.samples, func(s sample) bool { return !q.still(&s) })
	if kept := math.Pow(q.engine.DampingFactor(s.body.LinearDamping.Value, 1.0/60).Or(1), 60); kept < 0.99 && moves && s.body.Motion == world.Dynamic {
		q.addDamping(0.85)
		if kept > 0.65 {
			q.causes[len(q.causes)-1].Confidence = Possible
		}
	}
	if q.sighting = seeWeakMotor(q.track); q.sighting != nil {
		q.addWeakMotors()
	}
	if character := s.Character(q.id); character != nil && character.WalkVelocity.Value.Len() > 25*q.meter && q.engine.IsBullet() {
		q.suspect("walk-per-step", Observed, certain, "%v is told to walk at %s. setWalkDirection takes a distance for each step, and not a velocity.", s.body, q.speed(character.WalkVelocity.Value.Len())).
			hint("Multiply the velocity by the time step, or use setVelocityForTimeInterval.")
	}
	if during, seconds := q.longest(func(s *sample) bool { return s.push.Len() > 0 }); seconds > 0.5 {
		pushed := &q.samples[during.to]
		q.suspect("mass", Possible, likely, "The game pushes %v with a force of about %v. With its mass of %v kg, that gives %s/s².", s.body, pushed.push.Len()*s.body.Mass.Value, s.body.Mass.Value, q.length(pushed.push.Len())).
			hint("Scale the force by the mass, or change the mass%s. A force acts for one step only, and an impulse at once.", q.engine.Call("mass"))
	}
	q.addVehicleFaults()
}

// addClockRate holds simulated time against real time. Where steps aren't counted, it measures the body's travel against its velocity.
func (q *inquiry) addClockRate() {
	var simulated, wall float64
	for i := 1; i < len(q.samples); i++ {
		before, s := &q.samples[i-1], &q.samples[i]
		passed := s.WallTime.Value - before.WallTime.Value
		speed := before.body.LinearVelocity.Add(s.body.LinearVelocity).Len() / 2
		const pause = 0.5
		switch {
		case !s.WallTime.Known || !before.WallTime.Known || passed > pause || s.Consistency == world.Stopped:
		case s.Time.Known && before.Time.Known:
			simulated, wall = simulated+s.Time.Value-before.Time.Value, wall+passed
		case speed > q.meter/2 && len(s.touches)+len(before.touches) == 0 && s.body.LinearVelocity.Dot(before.body.LinearVelocity) > 0 && s.body.Position.Sub(before.body.Position).Dot(s.body.LinearVelocity) > 0:
			simulated, wall = simulated+s.body.Position.Sub(before.body.Position).Len()/speed, wall+passed
		}
	}
	s, rate := q.last(), simulated/wall
	switch {
	case wall < 0.25:
	case rate > 1.3:
		q.suspect("runs-too-fast", Observed, 0.97, "The world runs %v times faster than real time: it takes %v steps of %v s in each second. It seems to step once for each drawn frame, whatever time has passed.",
			rate, rate/s.Dt.Or(1.0/60), s.Dt.Or(1.0/60)).hint("Add the real time that has passed to an accumulator, and step only while that holds a whole step.")
	case rate < 0.75:
		hint := "Add the real time that has passed to an accumulator, and step until it is used up."
		if q.engine.IsBullet() {
			hint = "Pass stepSimulation the real time that has passed, in seconds, and raise its maxSubSteps, which drops all time beyond one step by default."
		}
		q.suspect("slow-motion", Observed, 0.95, "The world runs in slow motion, at %v%% of real time: it takes %v steps of %v s in each second.", 100*rate, rate/s.Dt.Or(1.0/60), s.Dt.Or(1.0/60)).hint("%s", hint)
	}
}

// huge reports whether the body's size looks like pixels or centimetres.
func (q *inquiry) huge() bool { return q.size > 12*q.meter && q.last().body.Motion == world.Dynamic }

func (q *inquiry) addScale() {
	if q.huge() && q.gravity > 0 && q.gravity < 2*q.size {
		q.suspect("unit-scale", Observed, certain, "To the engine %v is %s long, so it takes %v s to fall its own length, like a building. That looks like pixels or centimetres used as metres.",
			q.last().body, q.length(q.size), math.Sqrt(2*q.size/q.gravity)).hint("Scale sizes and positions to metres for the engine, and back for drawing.")
	}
}

func (q *inquiry) addSpeedCap() {
	limit := q.settings.MaxLinearSpeed.Value
	for _, s := range q.samples {
		spinLimit, known := rawNumber(s.Frame, s.body, "mMotionProperties.mMaxAngularVelocity")
		if !known {
			spinLimit = map[string]float64{"Jolt": 15 * math.Pi, "Box2D": math.Pi / 2 / s.Dt.Or(1.0/60), "Bullet": math.Pi / 2 / s.Dt.Or(1.0/60)}[q.engine.Name]
		}
		switch speed, spin := s.body.LinearVelocity.Len(), s.body.AngularVelocity.Len(); {
		case limit > 0 && speed > 0.99*limit && q.huge():
			q.suspect("speed-cap", Observed, 0.96, "%v is at the engine's speed limit of %s, or %s in a step. It is %s long, so pixels or centimetres seem to be used as metres, and that makes the limit a crawl.",
				s.body, q.speed(limit), q.length(limit*s.Dt.Or(1.0/60)), q.length(q.size)).hint("Scale sizes, positions and speeds to metres for the engine, and back for drawing.")
		case limit > 0 && speed > 0.99*limit:
			q.suspect("speed-cap", Observed, 0.95, "%v is at the engine's speed limit of %s.", s.body, q.speed(limit)).hint("Raise the limit%s.", q.engine.Call("maxLinearSpeed"))
		case spinLimit > 0 && math.Abs(spin/spinLimit-1) < 0.01:
			q.suspect("spin-cap", Observed, 0.95, "%v spins at the engine's limit of %v rad/s.", s.body, spinLimit).hint("Raise the limit%s.", q.engine.Call("maxAngularSpeed"))
		default:
			continue
		}
		return
	}
}

// addGravity finds a gravity that is odd for the world, or for the body.
func (q *inquiry) addGravity() {
	s := q.last()
	if s.body.Motion != world.Dynamic && s.Character(q.id) == nil {
		return
	}
	own, earth := s.body.Gravity.Or(q.settings.Gravity.Value), 9.81*q.meter
	switch differs := own.Sub(q.settings.Gravity.Value).Len() > 0.2*max(q.gravity, own.Len()); {
	case differs:
		confidence := Possible
		if q.sighting != nil {
			confidence = Observed
		}
		q.suspect("own-gravity", confidence, 0.85, "%v has its own gravity of %s/s², and the world has %s/s².", s.body, q.length(-q.height(own)), q.length(q.gravity)).
			hint("Give it the world's%s.", q.engine.Call("gravity")).try(setTo(s.body, "gravity", 0, q.settings.Gravity.Value))
	case q.gravity == 0 && q.sighting != nil && q.settings.Gravity.Known:
		q.suspect("no-gravity", Observed, 0.8, "The world has no gravity.").hint("Set the world's gravity.")
	case q.gravity > 0 && !q.huge() && (q.gravity < earth/3 || q.gravity > 5*earth):
		q.suspect("gravity", Possible, 0.8, "The world's gravity is %s/s², which is %v times the Earth's.", q.length(q.gravity), q.gravity/earth).hint("Set it to about 9.8, in the world's units.")
	}
}

var floats = &Symptom{
	Name: "floats", Words: "It floats, hovers or falls slowly",
	see: seeFloating, diagnose: diagnoseFloating,
	problems: map[string]float64{
		"asleep-in-air": 0.95, "not-simulated": 1, "large-margin": certain, "solid-ghost": certain, "moving-static": 0.8, "zero-mass": certain, "scaled-transform": certain,
		"shared-mesh-scaled": 0.8, "motion-state-ignored": likely, "center-of-mass-offset": perhaps,
	},
}

func seeFloating(t *track) *sighting {
	during, seconds := t.longest(func(s *sample) bool { return !t.held(s) })
	if seconds < min(0.6, 0.9*t.last().time) || t.held(&t.samples[during.to]) {
		return nil
	}
	// Its later half shows whether it has stopped gaining speed.
	half := stretch{(during.from + during.to) / 2, during.to}
	// A median is not misled by a respawn or a bounce that fell between two frames.
	var falls []float64
	for i := half.from; i < half.to; i++ {
		if seconds := t.seconds(stretch{i, i + 1}); seconds > 0 {
			falls = append(falls, t.height(t.samples[i].body.LinearVelocity.Sub(t.samples[i+1].body.LinearVelocity))/seconds)
		}
	}
	if median(falls) > 0.4*t.gravity && t.gravity > 0 {
		return nil
	}
	seen := t.sight(half.from, 0, 1.5, world.NoBody, "For %v s nothing holds it up, and it doesn't fall freely.", seconds)
	seen.ordinary = t.gravity == 0 || t.samples[half.from].body.Motion != world.Dynamic
	return seen
}

func diagnoseFloating(q *inquiry) {
	s := q.subject()
	q.addScale()
	q.addClockRate()
	q.causes = slices.DeleteFunc(q.causes, func(c Cause) bool { return c.Code == "runs-too-fast" })
	if q.sighting == nil {
		q.addVisibleGap(s)
		return
	}
	q.addGravity()
	q.addSpeedCap()
	switch body := s.body; {
	case body.Motion != world.Dynamic && s.Character(q.id) == nil, body.Disabled, body.LinearFactor.Known && world.Scaled(q.up, body.LinearFactor.Value).Len() < 0.1:
		q.addStillness()
	case body.Asleep:
		q.suspect("asleep-in-air", Observed, 0.95, "%v is asleep in mid-air, and gravity doesn't act on a sleeper. It was added or moved without being woken, or what it lay on was taken away.", body).
			hint("Wake it%s when you add it, move it, or remove what is under it.", q.engine.Call("asleep")).try(setTo(body, "asleep", 0, false))
	case q.addStoppedWorld():
	case q.engine.DampingFactor(body.LinearDamping.Value, 1.0/60).Or(1) < 0.985:
		q.addDamping(certain)
	case q.height(s.push) > 0.5*q.gravity && q.gravity > 0:
		q.suspect("velocity-overwritten", Observed, certain, "In each step the game undoes the fall of %v. It seems to set the whole velocity, vertical part included, or to push it up.", body).
			hint("When you set its velocity, keep the vertical part that it has.")
	}
}

// addVisibleGap is for a body that rests on something, but on more than can be seen.
func (q *inquiry) addVisibleGap(s *sample) {
	touch, supported := q.support(s)
	ground := q.nearest(s, 0.05*q.meter)
	if supported {
		ground = s.Body(touch.Other)
	}
	if ground == nil {
		return
	}
	for _, body := range []*world.Body{s.body, ground} {
		shape := surface(body)
		margin := shape.OuterMargin()
		if shape.Type == world.TriangleMesh {
			margin = shape.Margin.Value
		}
		if margin > 0.005*q.meter {
			cause := q.suspect("margin", Possible, 0.85, "%v has a collision margin of %s outside its shape, so %v rests that far above what is drawn.", body, q.length(margin), s.body).
				hint("Lower the margin%s, or shrink the shape by it.", q.engine.Call("margin"))
			if margin > 0.03*q.meter && (margin > 0.05*q.size || margin > 0.1*q.meter) {
				cause.Confidence = Observed
			}
		}
		if low, high := geom.Span(body.Shapes, world.At(world.Vec3{}), q.up); shape.Type == world.Heightfield && q.engine.IsBullet() {
			q.suspect("heightfield-origin", Possible, 0.85, "Bullet centres %v between its lowest and highest height, so it lies from %s to %s about its origin, and may not be where it is drawn.", body, q.length(low), q.length(high)).
				hint("Move it up by the average of minHeight and maxHeight.")
		}
	}
	q.suspect("shape-and-model", Possible, perhaps, "To the engine %v, which is %s long, rests on %v. A gap then lies between a shape and the model that is drawn for it.", s.body, q.length(q.size), ground).
		hint("Compare the shapes in the picture with the models. Most engines take half sizes, centred on the body's origin.")
}
