package explain

import (
	"math"
	"slices"

	"github.com/physbed/physbed/analysis/motion"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

var jointFails = &Symptom{
	Name: "joint", Words: "A joint stretches, breaks or doesn't turn",
	see: seeJointFailure, guessable: true, diagnose: diagnoseJoints,
	levers: func(q *inquiry) []lever { return append(q.solverLevers(0.55), q.massLever(0.8)) },
	problems: map[string]float64{
		"joint-fights-contact": 1, "joint-misaligned": certain, "joint-limits": certain, "mass-ratio": certain, "stiff-spring": certain, "joint-immovable": certain,
		"inertia-mismatch": likely, "bad-inertia": 0.8, "rotation-locked": 0.6, "teleport": likely, "moving-static": likely, "joint-separated": 0.45, "pushed-asleep": likely,
	},
}

func jointsOf(frame *world.Frame, ids ...world.ID) []*world.Joint {
	positions := lo.Uniq(lo.FlatMap(ids, func(id world.ID, _ int) []int32 { return frame.JointsOf(id) }))
	return lo.Map(positions, func(at int32, _ int) *world.Joint { return &frame.Joints[at] })
}

// separation is how far a joint's anchors are from where it should hold them.
func separation(frame *world.Frame, joint *world.Joint) float64 {
	a, b, known := frame.JointFrames(joint)
	apart := b.Position.Sub(a.Position)
	switch {
	case !known || joint.Disabled || joint.Type == world.GenericJoint && !pinned(joint):
		return 0
	case joint.Type == world.SliderJoint:
		return apart.Cross(a.Rotation.Rotate(world.Vec3{1, 0, 0})).Len()
	case joint.Type == world.DistanceJoint && joint.Limits.Known && !joint.LimitStiffness.Known:
		return max(0, apart.Len()-joint.Limits.Value[1], joint.Limits.Value[0]-apart.Len())
	case joint.Type == world.DistanceJoint:
		return 0
	}
	return apart.Len()
}

func pinned(joint *world.Joint) bool {
	return len(joint.Axes) > 0 && !slices.ContainsFunc(joint.Axes[:3], func(axis world.JointAxis) bool { return axis.Limits != world.Some([2]float64{}) })
}

// motor is a hinge or slider that is told to move.
type motor struct {
	*world.Joint
	position, speed float64
}

func motors(t *track, s *sample) (found []motor) {
	for _, joint := range jointsOf(s.Frame, t.id) {
		a, b, known := s.JointFrames(joint)
		if !known || joint.Disabled || joint.MotorSpeed.Value == 0 || joint.Target.Known && !joint.Stiffness.Known {
			continue
		}
		axis, bodyA, bodyB := a.Rotation.Rotate(world.Vec3{1, 0, 0}), s.Body(joint.A), s.Body(joint.B)
		switch joint.Type {
		case world.HingeJoint:
			found = append(found, motor{joint, world.TurnBetween(a.Rotation, b.Rotation).Dot(axis), lo.FromPtr(bodyB).AngularVelocity.Sub(lo.FromPtr(bodyA).AngularVelocity).Dot(axis)})
		case world.SliderJoint:
			found = append(found, motor{joint, b.Position.Sub(a.Position).Dot(axis), motion.VelocityAt(bodyB, b.Position).Sub(motion.VelocityAt(bodyA, b.Position)).Dot(axis)})
		default:
		}
	}
	return found
}

func (m motor) atLimit() bool {
	const slack = 0.05
	return m.Limits.Known && (m.MotorSpeed.Value > 0 && m.position > m.Limits.Value[1]-slack || m.MotorSpeed.Value < 0 && m.position < m.Limits.Value[0]+slack)
}

// stalled leaves out a motor that has reached the end of a real range.
func (m motor) stalled() bool {
	return math.Abs(m.speed/m.MotorSpeed.Value-1) > 0.5 && (!m.atLimit() || m.Limits.Value[1]-m.Limits.Value[0] < 0.02)
}

func seeJointFailure(t *track) *sighting {
	chain := func(s *sample) []*world.Joint { return jointsOf(s.Frame, assembly(s.Frame, t.id, maxNeighbours)...) }
	stretchOf := func(s *sample) float64 {
		return lo.SumBy(chain(s), func(joint *world.Joint) float64 { return separation(s.Frame, joint) })
	}
	for i := range t.samples {
		if at := slices.IndexFunc(chain(&t.samples[i]), func(j *world.Joint) bool { return j.Disabled }); at >= 0 {
			return t.sight(i, 1, 0.3, world.NoBody, "%v is broken or switched off.", chain(&t.samples[i])[at])
		}
	}
	visible := max(0.03*t.meter, 0.08*t.size) * math.Sqrt(float64(len(chain(t.last()))))
	if during, seconds := t.longest(func(s *sample) bool { return stretchOf(s) > visible }); seconds > 0.15 {
		return t.sight(during.from, 0.7, 1.5, world.NoBody, "Its joints come %s apart in all.", t.length(stretchOf(&t.samples[(during.from+during.to)/2])))
	}
	return seeWeakMotor(t)
}

// seeWeakMotor finds a motor that is far from its speed for most of the time.
func seeWeakMotor(t *track) *sighting {
	off := lo.FilterMap(t.samples, func(s sample, i int) (int, bool) { return i, slices.ContainsFunc(motors(t, &s), motor.stalled) })
	if 2*len(off) <= len(t.samples) {
		return nil
	}
	return t.sight(off[0], 0, 3, world.NoBody, "Its motor is far from its speed for %d%% of the time.", 100*len(off)/len(t.samples))
}

func diagnoseJoints(q *inquiry) {
	s := q.subject()
	joints := jointsOf(s.Frame, q.id)
	if len(joints) == 0 {
		q.suspect("no-joint", Possible, certain, "The world has no joint on %v.", s.body).hint("Add the joint to the world after making it, and check which bodies it was given.")
		return
	}
	q.addCollidingLinks()
	q.addEarlySleep()
	q.addJointSettings(joints)
	if q.sighting == nil {
		return
	}
	q.addWeakMotors()
	q.addOverlapAtStart()
	q.addTimeStep()
	q.addMassRatio()
	q.addMovedByHand()
	if s.body.Asleep && len(motors(q.track, s)) > 0 {
		q.addStillness()
	}
	for _, joint := range jointsOf(s.Frame, assembly(s.Frame, q.id, maxNeighbours)...) {
		switch {
		case joint.Disabled && joint.BreakImpulse.Known:
			q.suspect("joint-broke", Observed, 0.95, "%v broke. It gives way at an impulse of %v, and the weight of %v alone is %v in each step.", joint, joint.BreakImpulse.Value, s.body, s.body.Mass.Value*q.gravity*s.Dt.Or(1.0/60)).
				hint("Raise its breaking impulse%s.", q.engine.Call("breakImpulse")).try(setJoints([]*world.Joint{joint}, "breakImpulse", 0, 10*joint.BreakImpulse.Value, 1000*joint.BreakImpulse.Value))
		case joint.Disabled:
			q.suspect("joint-disabled", Observed, certain, "%v is switched off.", joint).hint("Enable it.")
		}
	}
}

// addJointSettings finds settings that seldom mean what was wanted.
func (q *inquiry) addJointSettings(joints []*world.Joint) {
	s := q.subject()
	for _, joint := range joints {
		anchor, _, known := s.JointFrames(joint)
		other := s.Body(joint.A + joint.B - q.id)
		turns := joint.Type == world.HingeJoint
		switch {
		case turns && joint.Limits.Known && joint.Limits.Value[0] == joint.Limits.Value[1]:
			q.suspect("limits-lock", Observed, 0.8, "Both limits of %v are %v, which locks it.", joint, joint.Limits.Value[0]).hint("Give it a range, in radians, or switch its limits off.")
		case turns && s.body.Motion == world.Dynamic && (s.body.Inertia == world.Some(world.Vec3{}) || s.body.AngularFactor == world.Some(world.Vec3{})) && (other == nil || other.Motion != world.Dynamic):
			q.suspect("cannot-turn", Observed, certain, "%v can't turn about %v, since it has no inertia or its rotation is locked.", s.body, joint).hint("Give it an inertia%s.", q.engine.Call("inertia"))
		case known && joint.Type != world.DistanceJoint && joint.Type != world.FixedJoint && joint.Type != world.SliderJoint && s.body.Bounds().Gap(world.BoundsOf(anchor.Position)) > 2*q.size:
			q.suspect("anchor-far", Possible, likely, "The anchor of %v is %s from %v, so it swings about a point far outside itself.", joint, q.length(anchor.Position.Sub(s.body.Position).Len()), s.body).
				hint("Check whether the engine wants the anchor in the body's own space, or in the world's.")
		case joint.Stiffness.Value > 0 && !joint.Acceleration && joint.Type != world.HingeJoint && s.body.Mass.Value*q.gravity/joint.Stiffness.Value > q.size:
			q.suspect("spring-soft", Possible, likely, "%v has a stiffness of %v, so the weight of %v stretches it by %s.", joint, joint.Stiffness.Value, s.body, q.length(s.body.Mass.Value*q.gravity/joint.Stiffness.Value)).
				hint("Raise its stiffness.")
		}
	}
}

func (q *inquiry) addWeakMotors() {
	s := q.subject()
	for _, m := range motors(q.track, s) {
		switch force := m.MotorForce.Value; {
		case !m.stalled() && m.atLimit():
			q.suspect("motor-at-limit", Possible, likely, "The motor of %v pushes against its limit.", m.Joint).hint("Reverse the motor, or open the limit.")
		case m.stalled() && !m.atLimit() && !s.body.Asleep:
			load := s.body.Mass.Value * max(q.gravity, q.meter) * q.size
			q.suspect("motor-too-weak", Observed, 0.88, "The motor of %v is set to %v but reaches %v, since its force or torque is limited to %v, and %v has a mass of %v kg.",
				m.Joint, m.MotorSpeed.Value, m.speed, force, s.body, s.body.Mass.Value).
				hint("Raise the motor's greatest force, torque or impulse.").try(setJoints([]*world.Joint{m.Joint}, "motorForce", 0, above(force, load/10, load, 10*load, 100*load)...))
		}
	}
}
