// Package why answers a user's questions about one frame: why two bodies do or
// don't collide, why a cast passed a body over, and why a body won't sleep.
// Of physbed it imports only world and its geom, prop and rules.
package why

import (
	"fmt"
	"math"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
	"github.com/physbed/physbed/world/rules"
	"github.com/samber/lo"
)

// Code is a kind of reason. Scripts depend on these names.
type Code string

// The reasons against a collision.
const (
	Filter        Code = "filter"
	Ignored       Code = "ignored"
	Sensor        Code = "sensor"
	NoShape       Code = "no-shape"
	BothImmovable Code = "both-immovable"
	Jointed       Code = "jointed"
	Disabled      Code = "disabled"
	CustomFilter  Code = "custom-filter"
	ShapeKinds    Code = "shape-kinds"
	NoContact     Code = "no-contact"
	// Wheel is no obstacle: it tells of a vehicle's wheels beside the answer for its chassis.
	Wheel Code = "wheel"
)

// Basis says what an answer rests on.
type Basis string

// The bases.
const (
	Observed Basis = "observed" // the engine's pairs or contacts show it
	ByRules  Basis = "rules"
)

// Reason is one part of an answer.
type Reason struct {
	Code    Code
	Message string
	// Object and Field, a property path, say where to look, when one place is to blame.
	Object world.Ref
	Field  string
}

// PairAnswer says whether two bodies would collide on touching.
type PairAnswer struct {
	// Collide is unknown when neither the frame nor the engine's rules tell.
	Collide world.Opt[bool]
	Basis   Basis
	Reasons []Reason
	// Distance is between their surfaces, and zero when they touch or overlap.
	Distance world.Opt[float64]
	// Contacts is how many the engine has between them.
	Contacts world.Opt[int]
	// Verdict and Apart put the answer and the distance in a sentence each.
	Verdict, Apart string
}

// Pair answers for two bodies or cloths of a frame.
func Pair(frame *world.Frame, first, second world.ID) (PairAnswer, error) {
	a, b := collider(frame, first), collider(frame, second)
	switch {
	case a == nil || b == nil:
		return PairAnswer{}, fmt.Errorf("body %d is not in this frame", lo.Ternary(a == nil, first, second))
	case first == second:
		return PairAnswer{}, fmt.Errorf("%s was given twice; name two different bodies", Name(a.Label()))
	}
	seen := rules.Observe(frame, a, b)
	answer := PairAnswer{Basis: ByRules, Contacts: seen.Contacts}
	answer.decide(frame, a, b, seen)
	answer.Reasons = slices.Concat(answer.Reasons, wheelReasons(frame, a, b), wheelReasons(frame, b, a))
	answer.measure(frame, a, b)
	return answer, nil
}

// decide lets what the engine is seen to do outrank the rules.
func (p *PairAnswer) decide(frame *world.Frame, a, b *world.Body, seen rules.Evidence) {
	names := Name(a.Label()) + " and " + Name(b.Label())
	certain, doubts := obstacleReasons(frame, a, b)
	switch {
	case seen.Colliding:
		p.Collide, p.Basis, p.Verdict = world.Some(true), Observed, names+" collide, and are touching now."
		p.Verdict += characterText(frame, a, b) + characterText(frame, b, a)
		if len(certain) > 0 {
			p.Verdict += " That is against the usual rules: " + certain[0].Message
		}
	case len(certain) > 0:
		p.Collide, p.Reasons, p.Verdict = world.Some(false), certain, names+" don't collide."
		if slices.ContainsFunc(certain, func(reason Reason) bool { return reason.Code == CustomFilter }) {
			p.Basis = Observed
		}
	case passingThrough(frame, a, b) || passingThrough(frame, b, a):
		p.Collide, p.Basis, p.Verdict = world.Some(false), Observed, names+" don't collide."
		p.Reasons = append(doubts, Reason{Code: NoContact, Object: world.BodyRef(a.ID),
			Message: "One has been moving inside the other for several steps, and the engine has made no contact between them. A callback of the game's may be refusing it."})
	case len(doubts) > 0:
		p.Reasons, p.Verdict = doubts, "Whether "+names+" collide can't be told from here."
	default:
		p.Collide, p.Verdict = world.Some(true), names+" collide when they touch."
		if rules.HasGameFilter(frame.Settings) {
			p.Basis = Observed
			p.Verdict += " The game's own filter accepted the pair" + verdictAge(frame, a, b) + "."
		}
	}
}

// passingThrough reports whether a moving body's middle has been inside another for long enough that the engine must have seen it.
func passingThrough(frame *world.Frame, mover, other *world.Body) bool {
	const steps = 2
	velocity := mover.LinearVelocity.Sub(other.LinearVelocity)
	middle, solid := geom.Core(mover)
	if frame.Contacts == nil || frame.Consistency == world.Torn || len(frame.Notes) > 0 || !solid || !frame.Dt.Known || frame.Step == world.Some[int64](0) ||
		mover.Motion != world.Dynamic || mover.Asleep || mover.Disabled || velocity == (world.Vec3{}) || frame.Body(mover.ID) == nil {
		return false
	}
	// A scene that is written by hand may list no contacts and mean nothing by it.
	if frame.Consistency == "" && !frame.Step.Known {
		return false
	}
	middle = mover.Apply(middle)
	return geom.Inside(middle, other) && geom.Inside(middle.Sub(velocity.Mul(steps*frame.Dt.Value)), other)
}

func characterText(frame *world.Frame, body, other *world.Body) string {
	switch character := frame.Character(body.ID); {
	case character == nil:
		return ""
	case character.GroundBody == world.Some(other.ID):
		return fmt.Sprintf(" The character %s stands on %s.", Name(body.Label()), Name(other.Label()))
	}
	return fmt.Sprintf(" %s is solid, and blocks the character %s.", Name(other.Label()), Name(body.Label()))
}

// wheelReasons tells of a vehicle's wheels, whose casts meet a body whatever the chassis does.
func wheelReasons(frame *world.Frame, chassis, ground *world.Body) []Reason {
	count := lo.CountBy(lo.FromPtr(frame.Vehicle(chassis.ID)).Wheels, func(w world.Wheel) bool { return w.GroundBody == world.Some(ground.ID) })
	if count == 0 {
		return nil
	}
	message := fmt.Sprintf("%s has %s on %s.", Name(chassis.Label()), Count(count, "wheel"), Name(ground.Label()))
	if rules.IsSensor(ground) {
		message = fmt.Sprintf("The sensor %s stops the cast of %s of %s, which therefore can't reach the ground.",
			Name(ground.Label()), Count(count, "wheel"), Name(chassis.Label()))
	}
	return []Reason{{Code: Wheel, Message: message, Object: world.BodyRef(ground.ID)}}
}

// collider finds a body, or describes a cloth as one.
func collider(frame *world.Frame, id world.ID) *world.Body {
	cloth := frame.Cloth(id)
	if body := frame.Body(id); body != nil || cloth == nil {
		return body
	}
	shape := world.NewShape(world.TriangleMesh)
	shape.Group, shape.Mask = cloth.Group.Or(1), cloth.Mask.Or(frame.Settings.AllGroups())
	shape.Class = rules.ClothClass
	shape.Mesh = &world.Mesh{Vertices: cloth.Points, Triangles: slices.Clone(cloth.Triangles)}
	if len(cloth.Triangles) == 0 {
		shape.Mesh.Triangles = lo.Map(cloth.Links, func(link [2]uint32, _ int) [3]uint32 { return [3]uint32{link[0], link[1], link[1]} })
	}
	return &world.Body{ID: id, Pose: world.At(world.Vec3{}), BodyDef: &world.BodyDef{Name: cloth.Label(), Shapes: []world.Shape{shape}}}
}

func (p *PairAnswer) measure(frame *world.Frame, a, b *world.Body) {
	distance := math.Inf(1)
	if a.Pose.Finite() && b.Pose.Finite() {
		distance = geom.BodyDistance(a, b, distance, nil)
	}
	if math.IsInf(distance, 1) {
		return
	}
	if distance*frame.Settings.MetersPerUnit < 1e-6 {
		p.Distance, p.Apart = world.Some(0.0), "They touch or overlap now"
	} else {
		p.Distance, p.Apart = world.Some(distance), "They are "+Length(frame.Settings, distance)+" apart"
	}
	if p.Contacts.Value > 0 || p.Contacts.Known && p.Distance.Value == 0 {
		p.Apart += ", and the engine has " + Count(p.Contacts.Value, "contact") + " between them"
	}
	p.Apart += "."
}
