package explain

import (
	"math"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
)

// addVehicleFaults holds a vehicle's wheels against its weight and its shape.
func (q *inquiry) addVehicleFaults() {
	s := q.subject()
	vehicle := s.Vehicle(q.id)
	if vehicle == nil || len(vehicle.Wheels) == 0 {
		return
	}
	body, wheel, count := s.body, &vehicle.Wheels[0], float64(len(vehicle.Wheels))
	load := body.Mass.Value * q.gravity / count
	_, touching := q.support(s)
	grounded := touching && math.Abs(q.height(q.samples[0].body.Rotation.Rotate(wheel.Direction).Sub(body.Rotation.Rotate(wheel.Direction)))) < 0.3 // not overturned
	switch rolling := slices.ContainsFunc(vehicle.Wheels, func(w world.Wheel) bool { return w.InContact }); {
	case wheel.MaxSuspensionForce.Known && wheel.MaxSuspensionForce.Value < load:
		q.suspect("suspension-too-weak", Observed, 0.95, "Each wheel of %v must carry %v, but its suspension is limited to %v, so the chassis sinks to the ground.", body, load, wheel.MaxSuspensionForce.Value).
			hint("Raise m_maxSuspensionForce to several times that load.").try(setTo(body, "vehicle.wheels.maxSuspensionForce", 0, 4*load))
	case wheel.InContact && wheel.GroundBody == world.Some(q.id):
		q.suspect("wheel-hits-chassis", Observed, 0.95, "The wheels' rays of %v hit its own chassis.", body).hint("Start the rays inside or below the chassis's shape, or filter the chassis out of them.")
	case !rolling && grounded && body.Rotation.Rotate(wheel.Direction).Dot(q.up) > -0.5:
		q.suspect("wheels-point-away", Observed, likely, "The suspension of %v doesn't point at the ground.", body).hint("Unless it has overturned, give the wheels a direction that points down from the chassis.")
	case !rolling && grounded:
		foot, _ := geom.Span(body.Shapes, body.Pose, q.up)
		short := q.height(body.Apply(wheel.Position)) - wheel.RestLength.Value - wheel.Radius - foot
		q.suspect("wheels-dont-reach", Observed, 0.95, "%v lies on its chassis, and its wheels end %s above the ground.", body, q.length(short)).
			hint("Attach the wheels lower, or give them a longer suspension.").try(setTo(body, "vehicle.wheels.restLength", 0, wheel.RestLength.Value+short+wheel.Radius))
	case grounded && wheel.Stiffness.Known:
		q.suspect("suspension-bottoms-out", Observed, 0.85, "The chassis of %v drags on the ground. Its springs give %s under its weight.", body, q.length(load/wheel.Stiffness.Value)).
			hint("Stiffen or lengthen the suspension.").try(setTo(body, "vehicle.wheels.stiffness", 0, 3*wheel.Stiffness.Value, 10*wheel.Stiffness.Value))
	case q.wish(s).Len() > 0 && slices.ContainsFunc(vehicle.Wheels, func(w world.Wheel) bool { return w.Brake.Value > 0 && w.EngineForce.Value == 0 }):
		q.suspect("brake-on", Observed, 0.8, "%v is driven with a brake on.", body).hint("Release the brakes while the engine pulls.")
	case q.wish(s).Len() > 0 && wheel.Friction.Known && wheel.Friction.Value < 0.2:
		q.suspect("no-grip", Observed, 0.85, "The tyres of %v have a friction of %v, so they only spin.", body, wheel.Friction.Value).hint("Raise the wheels' friction.")
	}
}

var tipsOver = &Symptom{
	Name: "tips-over", Words: "It tips or rolls over",
	see: seeTipping, guessable: true, diagnose: diagnoseTipping,
	levers: func(q *inquiry) []lever {
		s := q.subject()
		friction := surface(s.body).Friction.Value
		if s.Vehicle(q.id) == nil {
			return []lever{setTo(s.body, "friction", 0.55, below(friction, friction/2, friction/5)...), q.lowerCenter(0.6), setTo(s.body, "angularFactor", 0.5, world.Vec3{})}
		}
		grip := s.Vehicle(q.id).Wheels[0].Friction.Value
		return []lever{q.lowerCenter(likely), setTo(s.body, "vehicle.wheels.rollInfluence", 0.65, 0.5, 0.1), setTo(s.body, "vehicle.wheels.friction", 0.6, below(grip, 2, 1, grip/2)...)}
	},
	problems: map[string]float64{
		"center-of-mass-outside": certain, "top-heavy": 0.85, "center-of-mass-offset": 0.8, "wheel-mismatch": 0.8, "inertia-mismatch": 0.6, "bad-inertia": likely,
		"wheel-blocked": likely, "ghost-normal": likely, "joint-fights-contact": likely,
	},
}

func seeTipping(t *track) *sighting {
	const overturned = 0.6 // the cosine of the tilt
	var own world.Vec3     // its up, in its own space
	for i := range t.samples {
		s := &t.samples[i]
		if vehicle := s.Vehicle(t.id); vehicle != nil && len(vehicle.Wheels) > 0 {
			own = vehicle.Wheels[0].Direction.Normalize().Mul(-1)
		} else if i == 0 || s.jumped {
			own = world.NearestAxis(s.body.Rotation.Conjugate().Rotate(t.up))
		}
		upright := s.body.Rotation.Rotate(own).Dot(t.up)
		if upright < overturned && t.segment(i).from < i && (s.Vehicle(t.id) != nil || surface(s.body).Type != world.Sphere) {
			return t.sight(i, 2.5, 0.7, world.NoBody, "It tilts by more than %v degrees.", degrees(math.Acos(overturned)))
		}
	}
	return nil
}

// lowerCenter brings the centre of mass towards the foot, as the body stands where the trials start.
func (q *inquiry) lowerCenter(weight float64) lever {
	body := q.samples[q.sighting.from].body
	down := world.NearestAxis(body.Rotation.Conjugate().Rotate(q.up)).Mul(-1)
	foot, _ := geom.Span(body.Shapes, world.At(world.Vec3{}), down.Mul(-1))
	center := body.CenterOfMass.Value
	drop := down.Mul(-center.Dot(down) - foot)
	if !world.Finite(drop) {
		return lever{}
	}
	return setTo(body, "centerOfMass", weight, center.Add(drop.Mul(0.5)), center.Add(drop), center.Add(drop.Mul(1.5)))
}

func diagnoseTipping(q *inquiry) {
	if q.sighting == nil {
		return
	}
	start := &q.samples[q.sighting.from]
	body, vehicle := start.body, start.Vehicle(q.id)
	if vehicle == nil || len(vehicle.Wheels) == 0 {
		q.addBalance(start)
		return
	}
	wheel, halfTrack := &vehicle.Wheels[0], 0.0
	for _, each := range vehicle.Wheels {
		halfTrack = max(halfTrack, math.Abs(each.Position.Sub(body.CenterOfMass.Value).Dot(wheel.Axle.Normalize())))
	}
	height := wheel.Position.Sub(body.CenterOfMass.Value).Dot(wheel.Direction.Normalize()) + wheel.RestLength.Or(wheel.Length.Value) + wheel.Radius
	if grip := wheel.Friction.Or(1); grip*height*max(wheel.RollInfluence.Or(1), 0.1) > 0.8*halfTrack {
		q.suspect("center-of-mass-high", Observed, certain, "The centre of mass of %v is too high for its track and grip. It is %s above the ground and %s inside the wheels, so it rolls over at %v g sideways, and its tyres grip up to %v g.",
			body, q.length(height), q.length(halfTrack), halfTrack/height, grip).hint("Lower its centre of mass%s.", q.engine.Call("centerOfMass")).try(q.lowerCenter(0))
	}
}

func (q *inquiry) addBalance(start *sample) {
	body := start.body
	solid := geom.SolidOf(body.Shapes)
	if offset := body.CenterOfMass.Value.Sub(solid.Centroid); solid.Volume > 0 && offset.Len() > 0.15*q.thickness && q.height(body.Rotation.Rotate(offset)) > -0.7*offset.Len() {
		q.suspect("center-of-mass-offset", Observed, 0.85, "The centre of mass of %v is %s from the middle of its shapes, so it leans that way.", body, q.length(offset.Len())).
			hint("Centre the shapes on the centre of mass%s.", q.engine.Call("centerOfMass")).try(setTo(body, "centerOfMass", 0, solid.Centroid))
	}
	if kind := surface(body).Type; kind == world.Capsule || slices.ContainsFunc(q.samples, func(s sample) bool { return s.push.Len() > 0 }) {
		q.suspect("free-to-turn", Possible, 0.8, "%v is free to turn, so friction at its foot topples it as it is pushed.", body).
			hint("If it is a character, lock its rotation%s.", q.engine.Call("angularFactor")).try(setTo(body, "angularFactor", 0, world.Vec3{}))
	}
}
