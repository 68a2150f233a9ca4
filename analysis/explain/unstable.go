package explain

import (
	"math"
	"slices"

	"github.com/physbed/physbed/sandbox"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
	"github.com/samber/lo"
)

var jitters = &Symptom{
	Name: "jitters", Words: "It shakes, bumps or won't settle",
	see: seeJitter, diagnose: diagnoseInstability, levers: steadyingLevers, guessable: true,
	problems: map[string]float64{
		"joint-fights-contact": 1, "ghost-normal": certain, "stiff-spring": certain, "mass-ratio": 0.85, "far-from-origin": certain, "moving-static": 0.85, "teleport": 0.85,
		"bad-inertia": 0.85, "inertia-mismatch": 0.8, "joint-misaligned": 0.8, "dynamic-mesh": likely, "large-margin": likely, "center-of-mass-outside": likely,
		"scaled-transform": certain, "joint-separated": 0.5, "deep-penetration": 0.5, "unit-scale": 0.6, "joint-limits": 0.5,
	},
}

var fliesOff = &Symptom{
	Name: "flies-off", Words: "It flies off or explodes",
	see: seeLaunch, diagnose: diagnoseInstability, levers: steadyingLevers, guessable: true,
	problems: map[string]float64{
		"joint-fights-contact": 1, "stiff-spring": 0.95, "bad-inertia": certain, "ghost-normal": certain, "teleport": 0.85, "inertia-mismatch": 0.8, "mass-ratio": 0.8,
		"joint-misaligned": 0.8, "center-of-mass-outside": likely, "zero-mass": certain, "scaled-transform": certain, "bad-rotation": certain, "deep-penetration": 0.6,
		"joint-separated": 0.5, "not-finite": 0.5, "moving-static": likely,
	},
}

// reversals lists the samples at which a body's travel or turning goes back on itself, by enough to see.
func (t *track) reversals() (at []int, sizes []float64) {
	visible := min(0.0004*t.meter, 0.002*t.size)
	var lastTravel, lastTurn world.Vec3
	for i := 1; i < len(t.samples); i++ {
		before, s := &t.samples[i-1], &t.samples[i]
		travel, turn := s.body.Position.Sub(before.body.Position), world.TurnBetween(before.body.Rotation, s.body.Rotation).Mul(t.size/2)
		// Bumps show in the rise alone, while it travels on.
		rise, lastRise := t.height(travel), t.height(lastTravel)
		size := 0.0
		if travel.Dot(lastTravel) < 0 {
			size = travel.Sub(lastTravel).Len()
		} else if rise*lastRise < 0 {
			size = math.Abs(rise - lastRise)
		}
		if turn.Dot(lastTurn) < 0 {
			size = max(size, turn.Sub(lastTurn).Len())
		}
		if size > visible && !s.jumped && !before.jumped {
			at, sizes = append(at, i), append(sizes, size)
		}
		if s.time > before.time {
			lastTravel, lastTurn = travel, turn
		}
	}
	return at, sizes
}

// seeJitter looks for a second of reversals that don't die down, as a body's that bounces to rest do.
func seeJitter(t *track) *sighting {
	const enough, window = 6, 1.0
	at, sizes := t.reversals()
	for first := range at {
		last := first
		for last+1 < len(at) && t.seconds(stretch{at[first], at[last+1]}) <= window {
			last++
		}
		middle := (first + last) / 2
		if last-first+1 >= enough && t.seconds(stretch{at[first], at[last]}) > 0.7*window && t.segment(at[first]).to >= at[last] &&
			median(slices.Clone(sizes[middle+1:last+1])) > 0.6*median(slices.Clone(sizes[first:middle+1])) {
			support, _ := t.support(&t.samples[at[middle]])
			return t.sight(at[first], 0.2, 2.5, support.Other, "It turns back on itself %d times in a second.", last-first+1)
		}
	}
	return nil
}

// energy is that of a body's travel and height, for each unit of its mass.
func (t *track) energy(s *sample) float64 {
	return s.body.LinearVelocity.LenSqr()/2 + s.body.AngularVelocity.LenSqr()*t.thickness*t.thickness/12 + t.gravity*t.height(s.body.WorldCenterOfMass())
}

// seeLaunch looks for energy that comes from nowhere: from no push, no motor and no faster body.
func seeLaunch(t *track) *sighting {
	enough := max(4*t.meter*t.meter, t.gravity*t.size/2)
	lowest := 0
	for i := range t.samples {
		s := &t.samples[i]
		if !s.body.Finite() {
			return t.sight(i, 1, 0, world.NoBody, "Its position or velocity becomes NaN or infinite.")
		}
		struck := i > 0 && slices.ContainsFunc(s.Bodies, func(other world.Body) bool {
			was := t.samples[i-1].Body(other.ID)
			return other.ID != t.id && was != nil && was.LinearVelocity.Len()+was.AngularVelocity.Len()*t.size > s.body.LinearVelocity.Len()/2 &&
				was.LinearVelocity.Len() > t.samples[i-1].body.LinearVelocity.Len()*1.5 && other.Bounds().Grow(t.size/4).Overlaps(s.body.Bounds())
		})
		if s.jumped || struck || t.wish(s).Len() > 0 || len(motors(t, s)) > 0 || t.energy(s) < t.energy(&t.samples[lowest]) {
			lowest = i
		}
		if gain := t.energy(s) - t.energy(&t.samples[lowest]); gain > enough+0.05*s.body.LinearVelocity.LenSqr() && s.body.Motion == world.Dynamic {
			other := world.NoBody
			for _, earlier := range t.samples[lowest : i+1] {
				if len(earlier.touches) > 0 {
					other = earlier.touches[0].Other
				}
			}
			return t.sight(i, min(2.5, t.seconds(stretch{lowest, i})+0.1), 0.5, other, "It gains enough energy to go %s from rest, and nothing is seen to give it that.", t.speed(math.Sqrt(2*gain)))
		}
	}
	return nil
}

func diagnoseInstability(q *inquiry) {
	if q.sighting == nil {
		return
	}
	s, other := q.subject(), q.other()
	q.addKick(certain)
	q.addOverlapAtStart()
	q.addCollidingLinks()
	q.addTimeStep()
	q.addMassRatio()
	if other != nil {
		fall, threshold := q.gravity*s.Dt.Or(1.0/60), q.settings.BounceThreshold
		if threshold.Known && fall > threshold.Value && q.engine.CombinedRestitution(surface(s.body), surface(other)).Value > 0 {
			q.suspect("gravity-bounces", Observed, 0.92, "One step of gravity gives %v a speed of %s, which is above the %s from which things bounce, so it bounces again in each step.",
				s.body, q.speed(fall), q.speed(threshold.Value)).hint("Raise that threshold%s, or scale the world so that gravity is near 10.", q.engine.Call("bounceThreshold"))
		}
		if bounce := q.engine.CombinedRestitution(surface(s.body), surface(other)).Value; bounce > 1 || bounce > 0.95 && q.engine.IsBullet() || bounce > 0.5 && q.symptom.Name == "jitters" {
			q.suspect("restitution", Observed, min(0.95, bounce*0.85), "%v and %v bounce with a restitution of %v, so a bounce loses little or even gains.", s.body, other, bounce).
				hint("Lower the restitution%s.", q.engine.Call("restitution")).try(setTo(s.body, "restitution", 0, below(surface(s.body).Restitution.Value, 0.8, 0.3, 0)...))
		}
	}
	for i := q.sighting.from; i <= q.sighting.until; i++ {
		each := &q.samples[i]
		if touch, blocked := q.blocker(each); blocked && each.Body(touch.Other) != nil && q.flush(each, touch) && q.level(each.body.LinearVelocity).Len() > q.slow() {
			q.addSeam(each, touch, each.Body(touch.Other))
			break
		}
	}
	q.addMovedByHand()
	if s.Vehicle(q.id) != nil {
		q.addSuspensionTuning()
	}
	if q.size < 0.05*q.meter && q.engine.IsBullet() {
		q.suspect("too-small", Observed, 0.8, "%v is only %s long. Bullet's margins and tolerances are made for bodies above 5 cm, at 60 steps a second.", s.body, q.length(q.size)).
			hint("Scale the world up, or take much shorter steps.").try(q.solverLevers(0)[1])
	}
}

// addKick finds an impulse of the game's in the second before the symptom.
func (q *inquiry) addKick(weight float64) {
	for i := q.sighting.at; i > 0 && q.symptom.Name != "jitters" && q.seconds(stretch{i, q.sighting.at}) < 1; i-- {
		s := &q.samples[i]
		if gain, kicked := sandbox.Kick(q.samples[i-1].Frame, s.Frame, q.id); kicked && !s.jumped {
			q.suspect("game-impulse", Observed, weight, "In frame %d the game throws %v at %s, %s. That is an impulse of %v for its mass of %v kg, and no contact or joint gave it.",
				s.position, s.body, q.speed(gain.Len()), q.way(gain), gain.Len()*s.body.Mass.Value, s.body.Mass.Value).
				hint("If that is too much, limit it where the game applies an impulse or sets the velocity. A blast that falls off with distance needs a least distance.")
			return
		}
	}
}

// addOverlapAtStart finds a body that was made or put inside another, or with its joint stretched.
func (q *inquiry) addOverlapAtStart() {
	from := q.segment(q.sighting.at).from
	s := &q.samples[from]
	if q.seconds(stretch{from, q.sighting.at}) > 0.5 {
		return
	}
	for i := range s.Bodies {
		other := &s.Bodies[i]
		deep := geom.Inside(s.body.WorldCenterOfMass(), other)
		for _, touch := range slices.Concat(s.touches, q.samples[min(from+1, len(q.samples)-1)].touches) {
			deep = deep || touch.Other == other.ID && touch.Depth > 0.15*q.thickness
		}
		if deep && other.ID != q.id {
			q.suspect("starts-inside", Observed, certain, "%v starts out deep inside %v, and the engine throws them apart to end the overlap.", s.body, other).
				hint("Place it clear of other bodies, or don't let those two collide.")
			return
		}
	}
	for _, joint := range jointsOf(s.Frame, q.id) {
		if apart := separation(s.Frame, joint); apart > 0.2*q.size {
			q.suspect("anchors-apart", Observed, certain, "The two anchors of %v start out %s apart, so it snaps its bodies together.", joint, q.length(apart)).
				hint("Give each anchor in its own body's space, so that both are at the same place when the joint is made.")
		}
	}
}

// addCollidingLinks finds jointed bodies that press on each other for most of the time.
func (q *inquiry) addCollidingLinks() {
	var fighting []*world.Joint
	for _, joint := range jointsOf(q.subject().Frame, assembly(q.subject().Frame, q.id, maxNeighbours)...) {
		presses := func(c *world.Contact) bool { return c.A+c.B-joint.A == joint.B && c.Depth.Value > 0.025*q.meter }
		pressed := lo.CountBy(q.samples, func(s sample) bool {
			return slices.ContainsFunc(s.ContactsOf(joint.A), func(at int32) bool { return presses(&s.Contacts[at]) })
		})
		if joint.CollideConnected && joint.Type != world.FixedJoint && pressed > len(q.samples)/4 { // a check covers rigid joints
			fighting = append(fighting, joint)
		}
	}
	if len(fighting) > 0 {
		s := q.subject()
		q.suspect("joint-fights-contact", Observed, certain, "%v holds %v and %v so that they overlap, and they still collide. The contact pushes them apart, and the joint pulls them back.",
			fighting[0], s.Body(fighting[0].A), s.Body(fighting[0].B)).
			hint("Switch off collision between the jointed bodies%s.", q.engine.Call("collideConnected")).try(setJoints(fighting, "collideConnected", 0, false))
	}
}

// addMassRatio finds a heavy body that hangs from a light one, or lies on it.
func (q *inquiry) addMassRatio() {
	const tooMuch = 15
	if light, heavy := q.extremes(); light != nil && heavy.Mass.Value > tooMuch*light.Mass.Value {
		q.suspect("mass-ratio", Observed, 0.85, "%v has %v times the mass of %v, which it is tied to or touches. An iterative solver can't pass that much force through the light one.",
			heavy, heavy.Mass.Value/light.Mass.Value, light).hint("Bring the masses within about 10 times of each other%s.", q.engine.Call("mass")).try(q.massLever(0))
	}
}

// addTimeStep finds steps that are long, or that vary.
func (q *inquiry) addTimeStep() {
	shortest, longest := math.Inf(1), 0.0
	for _, s := range q.samples {
		if s.Dt.Value > 0 {
			shortest, longest = min(shortest, s.Dt.Value), max(longest, s.Dt.Value)
		}
	}
	switch {
	case longest > 1.5*shortest:
		q.suspect("variable-step", Observed, 0.8, "The time step varies from %v to %v s. The solver starts from the last step's impulses, which then don't fit.", shortest, longest).
			hint("Step by a fixed time, and keep the remainder in an accumulator.")
	case longest/float64(max(1, q.settings.SubSteps.Value)) > 1.0/25:
		q.suspect("long-step", Observed, 0.8, "Each step is %v s long, which is too long for the solver.", longest).
			hint("Step by 1/60 s or less, and give the time in seconds.").try(q.solverLevers(0)[1])
	}
}

// addMovedByHand finds a dynamic body whose position the game keeps setting.
func (q *inquiry) addMovedByHand() {
	moved := 0
	for i := 1; i < len(q.samples); i++ {
		before, s := &q.samples[i-1], &q.samples[i]
		travel, seconds := s.body.Position.Sub(before.body.Position), s.time-before.time
		if miss := travel.Sub(s.body.LinearVelocity.Mul(seconds)).Len(); !s.Gap && s.body.CenterOfMass.Value.Len() == 0 && miss > 0.004*q.meter && miss > 0.5*travel.Len() {
			moved++
		}
	}
	if body := q.last().body; body.Motion == world.Dynamic && moved > len(q.samples)/2 && len(q.last().JointsOf(q.id)) == 0 {
		q.suspect("moved-by-hand", Observed, 0.8, "In most steps %v doesn't go where its velocity takes it. The game seems to set its position, and the engine's gravity and contacts fight that.", body).
			hint("Move it with a velocity or a force, or make it kinematic%s.", q.engine.Call("motion"))
	}
}

func (q *inquiry) addSuspensionTuning() {
	s := q.subject()
	wheels := s.Vehicle(q.id).Wheels
	if len(wheels) == 0 || !(wheels[0].Stiffness.Value > 0) {
		return
	}
	wheel, mass, dt := &wheels[0], s.body.Mass.Value/float64(len(wheels)), s.Dt.Or(1.0/60)
	critical, damping := 2*math.Sqrt(wheel.Stiffness.Value*mass), max(wheel.CompressionDamping.Value, wheel.RelaxationDamping.Value)
	switch {
	case dt*math.Sqrt(wheel.Stiffness.Value/mass) > 1:
		q.suspect("suspension-too-stiff", Observed, certain, "The springs of %v are too stiff for a step of %v s, so each step overshoots.", s.body, dt).
			hint("Lower the suspension's stiffness. Bullet multiplies it by the chassis's mass.").try(setTo(s.body, "vehicle.wheels.stiffness", 0, 0.1*mass/dt/dt))
	case damping*dt/mass > 1:
		q.suspect("suspension-overdamped", Observed, certain, "The dampers of %v are too strong for a step of %v s, so each step overshoots.", s.body, dt).
			hint("Lower the suspension's damping. Bullet multiplies it by the chassis's mass.")
	case damping < 0.1*critical:
		q.suspect("suspension-undamped", Observed, 0.85, "The suspension of %v has only %v%% of critical damping, so it keeps bouncing.", s.body, 100*damping/critical).
			hint("Raise its damping to about a third of critical.").try(setTo(s.body, "vehicle.wheels.relaxationDamping", 0, critical/2))
	}
}

func steadyingLevers(q *inquiry) []lever {
	body := q.subject().body
	levers := append(q.solverLevers(0.5), q.massLever(0.65))
	if solid := geom.SolidOf(body.Shapes); solid.Volume > 0 {
		if moments, _ := geom.PrincipalAxes(solid.Inertia(body.Mass.Value, solid.Centroid)); moments.Len() > 2*body.Inertia.Value.Len() && body.Inertia.Value.Len() > 0 {
			levers = append(levers, setTo(body, "inertia", 0.8, moments))
		}
	}
	return levers
}
