// Package motion accounts for a body's change of velocity in one step: what moves it, and what holds it.
package motion

import (
	"fmt"
	"math"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/rules"
	"github.com/samber/lo"
)

// Kind says where a term comes from.
type Kind string

// The kinds of term.
const (
	Gravity  Kind = "gravity"
	Damping  Kind = "damping"
	Contact  Kind = "contact"
	Friction Kind = "friction"
	Joint    Kind = "joint"
	Wheel    Kind = "wheel"
	Force    Kind = "force" // the game applied it through the engine
	Locked   Kind = "locked"
	Sleep    Kind = "sleep"
	// Rest is all that nothing else explains: an impulse, a force that wasn't seen, or a velocity that the game wrote.
	Rest Kind = "rest"
)

// Term is one part of the change, in world space.
type Term struct {
	Kind  Kind
	Label string
	Other world.Ref  // the body or joint that it comes from, if any
	Point world.Vec3 // where it acts
	// Velocity and Spin are what it adds to the body's in the step.
	Velocity, Spin world.Vec3
	// Inferred terms are not reported by the engine. They take as much of what is left as they can explain.
	Inferred bool
}

// Account splits a step's change into terms that add up to it.
type Account struct {
	Dt             float64
	Velocity, Spin world.Vec3 // the whole change
	Terms          []Term
	// Averaged is set when the frames are several steps apart. The change is then that of an average step,
	// and contacts are those of the last.
	Averaged bool
}

// Of returns the sum of the terms of one kind.
func (a *Account) Of(kind Kind) (velocity world.Vec3) {
	for _, term := range a.Terms {
		if term.Kind == kind {
			velocity = velocity.Add(term.Velocity)
		}
	}
	return velocity
}

// ledger is an account under way.
type ledger struct {
	Account
	frame          *world.Frame
	body           *world.Body
	velocity, spin world.Vec3 // what is still to explain
}

// Of accounts for a dynamic body between two frames. Without an earlier frame it takes the velocity as steady.
func Of(before, frame *world.Frame, id world.ID) (Account, error) {
	body := frame.Body(id)
	switch {
	case body == nil:
		return Account{}, fmt.Errorf("the frame has no body %d", id)
	case body.Motion != world.Dynamic:
		return Account{}, fmt.Errorf("it is %s, so only the game moves it", body.Motion)
	case !(body.Mass.Value > 0) || !body.Finite():
		return Account{}, fmt.Errorf("its mass or its velocity is unknown or unusable")
	}
	l := &ledger{frame: frame, body: body}
	if l.Dt = frame.Dt.Value; !(l.Dt > 0) {
		l.Dt = 1.0 / 60
	}
	earlier := body
	if before != nil && before.Body(id) != nil && before.Body(id).Finite() {
		earlier = before.Body(id)
		steps := max(1, math.Round(world.SecondsBetween(before, frame, l.Dt)/l.Dt))
		l.Averaged = steps > 1
		l.Velocity, l.Spin = body.LinearVelocity.Sub(earlier.LinearVelocity).Mul(1/steps), body.AngularVelocity.Sub(earlier.AngularVelocity).Mul(1/steps)
	}
	l.velocity, l.spin = l.Velocity, l.Spin
	l.addKnown(before, earlier)
	l.addInferred()
	return l.Account, nil
}

func (l *ledger) add(term Term) {
	const negligible = 1e-7
	l.velocity, l.spin = l.velocity.Sub(term.Velocity), l.spin.Sub(term.Spin)
	if term.Velocity.Len()+term.Spin.Len() > negligible {
		l.Terms = append(l.Terms, term)
	}
}

// impulse makes the term for an impulse at a point.
func (l *ledger) impulse(kind Kind, label string, other world.Ref, point, impulse world.Vec3) Term {
	return Term{
		Kind: kind, Label: label, Other: other, Point: point,
		Velocity: impulse.Mul(1 / l.body.Mass.Value), Spin: l.spinFrom(point.Sub(l.body.WorldCenterOfMass()).Cross(impulse)),
	}
}

func (l *ledger) spinFrom(angularImpulse world.Vec3) world.Vec3 {
	axes := l.body.Rotation.Mul(l.body.InertiaRotation.Or(world.NoRotation())).Normalize()
	var spin world.Vec3
	for i, part := range axes.Conjugate().Rotate(angularImpulse) {
		if moment := l.body.Inertia.Value[i]; moment > 0 {
			spin[i] = part / moment
		}
	}
	return world.Scaled(axes.Rotate(spin), l.body.AngularFactor.Or(world.Vec3{1, 1, 1}))
}

func (l *ledger) addKnown(before *world.Frame, earlier *world.Body) {
	body, center, engine := l.body, l.body.WorldCenterOfMass(), rules.Of(l.frame.Settings)
	l.add(Term{Kind: Gravity, Label: "Gravity", Point: center, Velocity: body.Gravity.Or(l.frame.Settings.Gravity.Value).Mul(l.Dt)})
	l.add(Term{
		Kind: Damping, Label: "Damping", Point: center,
		Velocity: earlier.LinearVelocity.Mul(engine.DampingFactor(body.LinearDamping.Value, l.Dt).Or(1) - 1),
		Spin:     earlier.AngularVelocity.Mul(engine.DampingFactor(body.AngularDamping.Value, l.Dt).Or(1) - 1),
	})
	for _, force := range Forces(before, l.frame) {
		if force.Body == body.ID {
			term := l.impulse(Force, "The game's force", world.Ref{}, center, force.Force.Mul(l.Dt))
			term.Spin = l.spinFrom(force.Torque.Mul(l.Dt))
			l.add(term)
		}
	}
	for _, touch := range Touches(l.frame, body.ID) {
		if touch.Impulse.Known {
			l.add(l.impulse(Contact, l.frame.Label(l.frame.RefOf(touch.Other)), l.frame.RefOf(touch.Other), touch.Point, touch.Normal.Mul(touch.Impulse.Value)))
		}
	}
	if vehicle := l.frame.Vehicle(body.ID); vehicle != nil {
		for i, wheel := range vehicle.Wheels {
			if wheel.InContact {
				push := wheel.ContactNormal.Value.Mul(wheel.SuspensionForce.Value * l.Dt)
				l.add(l.impulse(Wheel, fmt.Sprintf("Suspension of wheel %d", i), world.BodyRef(wheel.GroundBody.Or(world.NoBody)), wheel.ContactPosition.Value, push))
			}
		}
	}
}

// Forces returns those that acted in the step that led to a frame. A snooped frame has the next step's.
func Forces(before, frame *world.Frame) []world.Force {
	if frame.Consistency != "" && before != nil {
		return before.Forces
	}
	return frame.Forces
}

func (l *ledger) addInferred() {
	center := l.body.WorldCenterOfMass()
	takeRest := func(kind Kind, label string, other world.Ref, point world.Vec3, share float64) {
		l.add(Term{Kind: kind, Label: label, Other: other, Point: point, Velocity: l.velocity.Mul(share), Spin: l.spin.Mul(share), Inferred: true})
	}
	if factor := l.body.LinearFactor; factor.Known {
		l.add(Term{Kind: Locked, Label: "Its locked axes", Point: center, Velocity: l.velocity.Sub(world.Scaled(l.velocity, factor.Value)), Inferred: true})
	}
	if l.body.Asleep {
		takeRest(Sleep, "Asleep: the engine holds it still", world.Ref{}, center, 1)
		return
	}
	l.addContactForces()
	l.addTyres()

	var joints []*world.Joint
	var total float64
	weight := func(joint *world.Joint) float64 { return math.Abs(joint.Impulse.Or(1)) + 1e-9 }
	for _, at := range l.frame.JointsOf(l.body.ID) {
		if joint := &l.frame.Joints[at]; !joint.Disabled {
			joints, total = append(joints, joint), total+weight(joint)
		}
	}
	for _, joint := range joints {
		anchor, _, _ := l.frame.JointFrames(joint)
		takeRest(Joint, joint.Label(), world.Ref{Kind: world.KindJoint, ID: joint.ID}, anchor.Position, min(1, weight(joint)/total))
		total -= weight(joint)
	}
	takeRest(Rest, "The game, directly", world.Ref{}, center, 1)
}

// addContactForces infers friction, which engines don't report, and the push of a contact that has no impulse.
func (l *ledger) addContactForces() {
	mass, engine := l.body.Mass.Value, rules.Of(l.frame.Settings)
	for _, touch := range Touches(l.frame, l.body.ID) {
		other, ref := l.frame.Body(touch.Other), l.frame.RefOf(touch.Other)
		pressure := touch.Impulse.Value
		if !touch.Impulse.Known {
			pressure = max(0, l.velocity.Dot(touch.Normal)*mass)
			term := l.impulse(Contact, l.frame.Label(ref), ref, touch.Point, touch.Normal.Mul(pressure))
			term.Inferred = true
			l.add(term)
		}
		limit := pressure
		if other != nil && len(other.Shapes) > 0 && len(l.body.Shapes) > 0 {
			limit *= engine.CombinedFriction(&l.body.Shapes[0], &other.Shapes[0]).Or(1)
		}
		friction := tangent(l.velocity, touch.Normal).Mul(mass)
		if slip := touch.Slip(l.body, other); slip.Len()*l.frame.Settings.MetersPerUnit > minSlip {
			friction = slip.Normalize().Mul(-limit)
		} else if friction.Len() > limit {
			friction = friction.Normalize().Mul(limit)
		}
		term := l.impulse(Friction, "Friction on "+l.frame.Label(ref), ref, touch.Point, friction)
		term.Inferred = true
		l.add(term)
	}
}

// minSlip is the speed, in m/s, from which a contact counts as sliding.
const minSlip = 0.02

// addTyres shares what is left along the ground among the wheels, by their loads.
func (l *ledger) addTyres() {
	vehicle := l.frame.Vehicle(l.body.ID)
	if vehicle == nil {
		return
	}
	load := lo.SumBy(vehicle.Wheels, func(wheel world.Wheel) float64 { return wheel.SuspensionForce.Value })
	left := l.velocity.Mul(l.body.Mass.Value)
	for i, wheel := range vehicle.Wheels {
		if wheel.InContact && load > 0 {
			grip := tangent(left, wheel.ContactNormal.Value).Mul(wheel.SuspensionForce.Value / load)
			term := l.impulse(Wheel, fmt.Sprintf("Grip of wheel %d", i), world.BodyRef(wheel.GroundBody.Or(world.NoBody)), wheel.ContactPosition.Value, grip)
			term.Inferred = true
			l.add(term)
		}
	}
}

func tangent(v, normal world.Vec3) world.Vec3 { return v.Sub(normal.Mul(v.Dot(normal))) }
