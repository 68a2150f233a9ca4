package sandbox

import (
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// Controls are what a player's keys ask of a character or a vehicle.
type Controls struct {
	// Forward and Right run from -1 to 1.
	Forward, Right float64
	// Facing is the way that is forward for a character, such as the camera's.
	Facing world.Vec3
	// Jump makes a character jump, and a vehicle brake.
	Jump bool
}

// CanControl reports whether a body is a character or a vehicle.
func CanControl(frame *world.Frame, id world.ID) bool {
	return frame.Character(id) != nil || frame.Vehicle(id) != nil
}

// Control walks a character or drives a vehicle, until the next call. The game's own steering no longer reaches it.
func (s *Sim) Control(id world.ID, controls Controls) {
	if s.frame.Body(id) == nil {
		return
	}
	s.controlled[id] = true
	d := newDraft(s.frame)
	if character := s.frame.Character(id); character != nil {
		d.walk(*character, controls)
	} else if vehicle := s.frame.Vehicle(id); vehicle != nil {
		d.drive(*vehicle, controls)
	}
	s.frame = s.engine.Update(d.done())
}

func (d *draft) walk(character world.Character, controls Controls) {
	const walkSpeed, jumpSpeed = 4, 5 // m/s
	up, body, meters := d.Settings.UpVector(), d.body(character.Body), d.Settings.MetersPerUnit
	right := controls.Facing.Cross(up)
	way := up.Cross(right).Mul(controls.Forward).Add(right.Mul(controls.Right))
	if way.Len() > 0 {
		way = way.Normalize()
	}
	character.WalkVelocity = world.Some(way.Mul(walkSpeed / meters))
	if controls.Jump && character.Ground != world.InAir {
		character.Ground, body.LinearVelocity, body.Asleep = world.InAir, up.Mul(jumpSpeed/meters), false
	}
	*d.character(character.Body) = character
}

func (d *draft) drive(vehicle world.Vehicle, controls Controls) {
	const acceleration, braking, maxSteering = 4, 8, 0.45 // m/s², and radians
	if len(vehicle.Wheels) == 0 {
		return
	}
	// A positive engine force drives towards the axle crossed with up, and the wheels at that end steer.
	forward := vehicle.Wheels[0].Direction.Cross(vehicle.Wheels[0].Axle).Mul(-1)
	middle := lo.MeanBy(vehicle.Wheels, func(wheel world.Wheel) float64 { return wheel.Position.Dot(forward) })
	share := d.body(vehicle.Body).Mass.Value / float64(len(vehicle.Wheels)) / d.Settings.MetersPerUnit
	vehicle.Wheels = slices.Clone(vehicle.Wheels)
	for i := range vehicle.Wheels {
		wheel := &vehicle.Wheels[i]
		wheel.EngineForce, wheel.Brake, wheel.Steering = world.Some(controls.Forward*acceleration*share), world.Some(0.0), world.Some(0.0)
		if controls.Jump {
			wheel.EngineForce, wheel.Brake = world.Some(0.0), world.Some(braking*share)
		}
		if wheel.Position.Dot(forward) > middle {
			wheel.Steering = world.Some(-controls.Right * maxSteering)
		}
	}
	*d.vehicle(vehicle.Body) = vehicle
}
