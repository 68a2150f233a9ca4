package explain

import (
	"math"
	"slices"

	"github.com/physbed/physbed/analysis/motion"
	"github.com/physbed/physbed/analysis/why"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
	"github.com/physbed/physbed/world/rules"
	"github.com/samber/lo"
)

var fallsThrough = &Symptom{
	Name: "falls-through", Words: "It falls or passes through something",
	see: seeFallsThrough, diagnose: diagnosePassing,
	levers: func(q *inquiry) []lever {
		return append(q.solverLevers(perhaps), q.massLever(likely))
	},
	problems: map[string]float64{
		"scaled-transform": 1, "shared-mesh-scaled": 1, "ghost-unaware": 1, "moving-static": 1, "motion-state-ignored": 1, "stale-bounds": 0.95,
		"backwards-surface": 0.95, "game-filter": certain, "no-shape": certain, "dynamic-mesh": 0.85, "collides-with-nothing": 0.8, "wheel-blocked": certain,
		"capacity": certain, "not-finite": likely, "teleport": likely, "mass-ratio": likely, "tunnelling": 0.6, "bad-rotation": likely, "far-from-origin": perhaps,
		"non-uniform-scale": perhaps,
	},
}

func seeFallsThrough(t *track) *sighting {
	if seen := seePassing(t); seen != nil {
		return seen
	}
	if seen := seeSinking(t); seen != nil {
		return seen
	}
	return seeLost(t)
}

// passing reports whether the middle of one body went into a shape of another from one frame to the next.
func passing(before, after *world.Frame, mover, target world.ID, sensors bool) bool {
	a, b, wasA, wasB := after.Body(mover), after.Body(target), before.Body(mover), before.Body(target)
	if a == nil || b == nil || wasA == nil || wasB == nil || a.Pose == wasA.Pose && b.Pose == wasB.Pose || !a.Bounds().Union(wasA.Bounds()).Overlaps(b.Bounds().Union(wasB.Bounds())) {
		return false
	}
	core, _ := geom.Core(a)
	from, to := b.Apply(wasB.Inverse().Apply(wasA.Apply(core))), a.Apply(core)
	for i := range b.Shapes {
		if impact, hit := geom.Ray(from, to, &b.Shapes[i], b.Pose); hit && impact.Fraction > 0 && b.Shapes[i].Sensor == sensors {
			return true
		}
	}
	return false
}

// seePassing prefers scenery, since games let moving things pass through each other on purpose.
func seePassing(t *track) (seen *sighting) {
	for i := 1; i < len(t.samples); i++ {
		s, before := &t.samples[i], &t.samples[i-1]
		for j := 0; j < len(s.Bodies) && !s.jumped; j++ {
			other := &s.Bodies[j]
			was := before.Body(other.ID)
			if other.ID == t.id || was == nil || t.jumped(was, other, s.time-before.time) && other.Motion != world.Kinematic ||
				slices.ContainsFunc(s.JointsOf(t.id), func(at int32) bool { return s.Joints[at].A == other.ID || s.Joints[at].B == other.ID }) {
				continue
			}
			size, _ := t.extents(other)
			mover, target := s.body, other
			if size < t.size {
				mover, target = other, s.body
			}
			if !rules.IsSensor(other) && passing(before.Frame, s.Frame, mover.ID, target.ID, false) {
				found := t.sight(i, 0.6, 0.6, other.ID, "%v passes into %v.", mover, target)
				if other.Motion != world.Dynamic || s.body.Motion != world.Dynamic {
					return found
				} else if seen == nil {
					seen = found
				}
			}
		}
	}
	return seen
}

func seeSinking(t *track) *sighting {
	deep := func(s *sample) bool {
		touch, found := t.support(s)
		return found && touch.Depth > max(0.15*t.thickness, 0.025*t.meter)
	}
	during, seconds := t.longest(deep)
	if seconds < 0.4 {
		return nil
	}
	touch, _ := t.support(&t.samples[during.to])
	return t.sight(during.from, 0.5, 1.5, touch.Other, "It sinks %s into what it stands on.", t.length(touch.Depth))
}

// seeLost finds a body that falls with nothing below it. What lies above it is what it came through.
func seeLost(t *track) *sighting {
	for i := range t.samples {
		s := &t.samples[i]
		if t.height(s.body.LinearVelocity) > -2*t.meter || t.gravity == 0 || s.body.Motion == world.Static {
			continue
		}
		lowest, above, nearest := math.Inf(1), (*world.Body)(nil), math.Inf(1)
		_, top := geom.Span(s.body.Shapes, s.body.Pose, t.up)
		for j := range s.Bodies {
			other := &s.Bodies[j]
			if other.ID == t.id || other.Motion == world.Dynamic || len(other.Shapes) == 0 {
				continue
			}
			low, _ := geom.Span(other.Shapes, other.Pose, t.up)
			lowest = min(lowest, low)
			for k := range other.Shapes {
				impact, hit := geom.Ray(s.body.Position, s.body.Position.Add(t.up.Mul(1e4*t.meter)), &other.Shapes[k], other.Pose)
				if hit && impact.Fraction < nearest {
					above, nearest = other, impact.Fraction
				}
			}
		}
		switch {
		case !(top < lowest-t.size) || math.IsInf(lowest, 1):
		case above != nil:
			return t.sight(i, 2, 0.2, above.ID, "It is falling, below %v and all other scenery.", above)
		default:
			return t.sight(i, 2, 0.2, world.NoBody, "It is falling, below all scenery.")
		}
	}
	return nil
}

func diagnosePassing(q *inquiry) {
	q.addVehicleFaults()
	if q.sighting == nil {
		return
	}
	s, other := q.subject(), q.other()
	if other == nil {
		q.diagnoseMiss()
		return
	}
	if q.addObstacles(s.Frame, s.body, other) {
		return
	}
	mover, target := s.body, other
	if mover.Motion != world.Dynamic || other.Motion == world.Dynamic && other.LinearVelocity.Len() > mover.LinearVelocity.Len() {
		mover, target = other, s.body
	}
	before := &q.samples[max(0, q.sighting.at-1)]
	was := before.Body(mover.ID)
	if was == nil {
		was = mover
	}
	if q.addBackFace(was, mover, target) || q.addTunnelling(s, was, mover, target) {
		return
	}
	travel, seconds := mover.Position.Sub(was.Position), s.time-before.time
	q.addMassRatio()
	outruns := seconds > 0 && mover.Motion == world.Dynamic && before.Body(target.ID) != nil && target.Pose == before.Body(target.ID).Pose && travel.Len() > 0.002*q.meter &&
		travel.Sub(mover.LinearVelocity.Mul(seconds)).Len() > 0.6*travel.Len()
	switch joints := jointsOf(s.Frame, mover.ID); {
	case outruns && len(joints) > 0:
		q.suspect("dragged-by-joint", Observed, 0.85, "%v drags %v into %v. It moves it by correcting its position, with no velocity and no limit of force, so contacts can't hold it back.", joints[0], mover, target).
			hint("Pull it with a spring or a motor of limited force, and not by moving a rigid joint's anchor.")
	case outruns:
		q.suspect("moved-by-hand", Observed, 0.85, "The game sets the position of %v directly: it moves at %s while its velocity is %s. Contacts stop only a velocity, so they can't hold it out of %v.",
			mover, q.speed(travel.Len()/seconds), q.speed(mover.LinearVelocity.Len()), target).hint("Move it with a velocity or a force, and not by setting its transform.")
	case mover.Asleep && mover.Motion == world.Dynamic && target.Motion == world.Kinematic:
		q.suspect("kinematic-wakes-nothing", Observed, certain, "%v is asleep while %v moves into it. The engine doesn't know that %v is moving, so nothing wakes it.", mover, target, target).
			hint("Keep the kinematic body awake%s, and move it by a velocity or its motion state.", q.engine.Call("neverSleep"))
	case s.Contacts != nil && !slices.ContainsFunc(q.samples[q.sighting.from:q.sighting.until+1], func(s sample) bool {
		return slices.ContainsFunc(s.ContactsOf(q.id), func(at int32) bool {
			c := s.Contacts[at]
			return (c.A == other.ID || c.B == other.ID) && c.Impulse.Or(1) > 0
		})
	}):
		q.suspect("contact-refused", Possible, likely, "By the engine's rules %v and %v collide, but no contact between them ever pushes. The game's own code may be switching those contacts off.", s.body, other).
			hint("Look at the game's contact listener or collision filter.")
	}
}

// addObstacles adds what keeps two bodies from colliding, and reports whether anything does.
func (q *inquiry) addObstacles(frame *world.Frame, body, other *world.Body) bool {
	reasons := why.Against(frame, body, other)
	for _, reason := range reasons {
		cause := q.suspect(string(reason.Code), Observed, 0.92, "%v and %v don't collide. %s", body, other, reason.Message).hint("%s", why.Remedy(frame, reason, body, other))
		switch reason.Code {
		case why.Filter:
			own, its := surface(body), surface(other)
			cause.try(setTo(body, "mask", 0, own.Mask|its.Group), setTo(other, "mask", 0, its.Mask|own.Group), setTo(body, "groupIndex", 0, 0))
		case why.Sensor:
			cause.try(setTo(frame.Body(reason.Object.ID), "sensor", 0, false))
		case why.BothImmovable:
			cause.hint("Make one of them dynamic%s, or move it with sweeps, as a character controller does.", q.engine.Call("motion"))
		default:
		}
	}
	return len(reasons) > 0
}

func (q *inquiry) addBackFace(was, mover, target *world.Body) bool {
	way := mover.Position.Sub(was.Position)
	if way.Len() == 0 {
		way = mover.LinearVelocity
	}
	reach := way.Normalize().Mul(way.Len() + 1e3*q.meter)
	for i := range target.Shapes {
		shape := &target.Shapes[i]
		for _, from := range []world.Vec3{was.Position.Sub(way.Normalize().Mul(q.size)), was.Position.Sub(reach)} {
			if front, hit := geom.FaceHit(from, mover.Position.Add(way.Normalize().Mul(q.size)), shape, target.Pose); hit {
				if front.Dot(way) > 0 && q.engine.OneSided(shape).Value {
					q.suspect("backwards-surface", Observed, 0.97, "%v is one-sided, and %v comes at it from behind: its triangles or edges are wound so that they face the other way.", target, mover).
						hint("Reverse the order of its vertices, so that its solid side faces what it should stop.").try(setTo(target, "shapes[0].oneSided", 0, false))
					return true
				}
				break
			}
		}
	}
	return false
}

func (q *inquiry) addTunnelling(s *sample, was, mover, target *world.Body) bool {
	speed := max(was.LinearVelocity.Sub(target.LinearVelocity).Len(), mover.LinearVelocity.Sub(target.LinearVelocity).Len())
	stride := speed * s.Dt.Or(1.0/60) / float64(max(1, q.settings.SubSteps.Value))
	_, thickness := q.extents(mover)
	if stride < thickness/2 {
		return false
	}
	cause := q.suspect("tunnelling", Observed, certain, "%v moves %s in one step, at %s, and is only %s thick, so it is past the surface of %v before a contact is found.",
		mover, q.length(stride), q.speed(speed), q.length(thickness), target)
	defer q.addKick(0.8) // once the cause is complete, since adding another may move it
	threshold, _ := rawNumber(s.Frame, mover, "m_ccdMotionThreshold")
	switch {
	case q.engine.IgnoresCCD(mover):
		cause.Message += " Its CCD does nothing, since Bullet sweeps only a single convex shape and not a compound."
		cause.hint("Give it one convex shape in place of the compound, or take shorter steps.").try(q.solverLevers(0)[1])
	case mover.CCD && threshold > stride:
		cause.Message += why.Sentence(" Its CCD starts only above %s a step.", q.length(threshold))
		cause.hint("Lower setCcdMotionThreshold to about its radius.")
	case q.engine.Sweeps(mover, target).Value:
		cause.Confidence, cause.weight = Possible, perhaps
		cause.hint("It has CCD, so check that its swept radius is above zero and within its shape, or take shorter steps.")
	default:
		cause.Message += " Continuous collision detection is off for that pair."
		cause.hint("Switch on its CCD%s.", q.engine.Call("ccd")).try(setTo(mover, "ccd", 0, true))
	}
	return true
}

// diagnoseMiss is for a body that crossed nothing solid on its way down.
func (q *inquiry) diagnoseMiss() {
	s := q.subject()
	for i := q.sighting.from + 1; i <= q.sighting.at; i++ {
		for j := range q.samples[i].Bodies {
			if other := &q.samples[i].Bodies[j]; passing(q.samples[i-1].Frame, q.samples[i].Frame, q.id, other.ID, true) && q.addObstacles(s.Frame, s.body, other) {
				return
			}
		}
	}
	q.suspect("nothing-there", Observed, 0.55, "No shape lies in the path of %v. Whatever looks like ground there has no collider, or its collider is elsewhere or of another size.", s.body).
		hint("Look at the scenery's shapes in the picture. Check their size, origin and units, and that each body was added to the world.")
}

// extremes finds the lightest and the heaviest of the bodies that are tied to this one, or that touch it.
func (q *inquiry) extremes() (light, heavy *world.Body) {
	s := q.subject()
	ids := assembly(s.Frame, q.id, maxNeighbours)
	for _, each := range q.samples {
		ids = append(ids, lo.Map(each.touches, func(touch motion.Touch, _ int) world.ID { return touch.Other })...)
	}
	for _, id := range lo.Uniq(ids) {
		if body := s.Body(id); body != nil && body.Motion == world.Dynamic && body.Mass.Value > 0 {
			if light == nil || body.Mass.Value < light.Mass.Value {
				light = body
			}
			if heavy == nil || body.Mass.Value > heavy.Mass.Value {
				heavy = body
			}
		}
	}
	return light, heavy
}

func (q *inquiry) massLever(weight float64) lever {
	light, heavy := q.extremes()
	if light == nil {
		return lever{}
	}
	return setTo(heavy, "mass", weight, below(heavy.Mass.Value/1.5, 10*light.Mass.Value, 2*light.Mass.Value)...)
}
