package sandbox

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/samber/lo"

	"github.com/physbed/physbed/internal/plain"
	"github.com/physbed/physbed/world"
)

// Future gives the frame of the source that comes that many after the forked one, or nil past the last.
type Future func(offset int) *world.Frame

// FutureOf is that of a stored source's frame.
func FutureOf(from world.Seekable, position int) Future {
	return func(offset int) *world.Frame {
		frame, _ := from.Frame(position + offset) // one that can't be read ends the replay
		return frame
	}
}

// replay does to a simulation what the game went on to do: it moves kinematic bodies, applies forces and kicks, walks
// and drives. The game's code doesn't run here, and a lamp that tips on a rolling deck needs the deck to roll.
type replay struct {
	future Future
	forked *world.Frame

	offset      int
	early, late stamped
	fidelity    Fidelity
}

type stamped struct {
	*world.Frame
	elapsed float64
}

// Fidelity says how closely a simulation has followed its source.
type Fidelity struct {
	Compared float64 // seconds
	// Within is the greatest distance between a dynamic body and its recorded self, until one parted from it.
	Within float64
	Parted world.Opt[float64] // seconds after the fork
	Body   string             // the first to part
}

// partedAt is the distance, in metres, at which a body no longer follows the recording.
const partedAt = 0.1

// Describe puts it in a sentence, which is empty while nothing has been compared.
func (f Fidelity) Describe(settings *world.Settings) string {
	switch centimetres := f.Within * settings.MetersPerUnit * 100; {
	case f.Parted.Known:
		return fmt.Sprintf("It follows the recording for %.2f s; then %s is over %g cm from its recorded place", f.Parted.Value, plain.Line(f.Body, 60), partedAt*100)
	case f.Compared > 0:
		return fmt.Sprintf("It follows the recording within %.2g cm", math.Max(centimetres, 0.01))
	}
	return ""
}

// seek returns the frames around a time, and how far that is from one to the other. Past the end both are the last.
func (r *replay) seek(elapsed, dt float64) (early, late *world.Frame, share float64) {
	if r.late.Frame == nil || elapsed < r.early.elapsed-dt/100 {
		r.offset, r.early, r.late = 0, stamped{r.forked, 0}, stamped{r.forked, 0}
	}
	for r.late.elapsed < elapsed-dt/100 {
		next := r.future(r.offset + 1)
		if next == nil {
			return r.late.Frame, r.late.Frame, 0
		}
		r.offset++
		if next.Settings.World == r.forked.Settings.World && !next.SubStep.Known {
			r.early, r.late = r.late, stamped{next, r.late.elapsed + world.SecondsBetween(r.late.Frame, next, dt)}
		}
	}
	if r.late.elapsed > r.early.elapsed {
		share = max(0, min(1, (elapsed-r.early.elapsed)/(r.late.elapsed-r.early.elapsed)))
	}
	return r.early.Frame, r.late.Frame, share
}

// steer changes the frame before a step, but for the bodies that a player controls. It returns the step's forces.
func (r *replay) steer(d *draft, elapsed float64, controlled map[world.ID]bool) []world.Force {
	dt := d.Dt.Value
	early, late, share := r.seek(elapsed, dt)
	nextEarly, next, nextShare := r.seek(elapsed+dt, dt)
	if r.offset == 0 {
		return nil // with nothing to follow, they keep their velocity
	}
	for i := range d.Bodies {
		body := &d.Bodies[i]
		if body.Motion == world.Dynamic || d.from.Character(body.ID) != nil {
			continue
		}
		start, known := poseBetween(early, late, share, body.ID)
		end, stillKnown := poseBetween(nextEarly, next, nextShare, body.ID)
		if !known || !stillKnown || next.Body(body.ID).Motion == world.Dynamic {
			continue
		}
		center := body.CenterOfMass.Value
		if body.Motion == world.Kinematic {
			body.LinearVelocity, body.AngularVelocity = end.Apply(center).Sub(start.Apply(center)).Mul(1/dt), world.TurnBetween(start.Rotation, end.Rotation).Mul(1/dt)
		} else if start != end {
			body.Pose = end
		}
	}
	if nextEarly == next {
		return nil
	}
	r.steerControllers(d, next, controlled)
	return next.Forces
}

func (r *replay) steerControllers(d *draft, next *world.Frame, controlled map[world.ID]bool) {
	for _, character := range d.from.Characters {
		if recorded := next.Character(character.Body); recorded != nil && recorded.WalkVelocity.Known && !controlled[character.Body] {
			character.WalkVelocity = recorded.WalkVelocity
			*d.character(character.Body) = character
		}
	}
	for _, vehicle := range d.from.Vehicles {
		recorded := next.Vehicle(vehicle.Body)
		if recorded == nil || len(recorded.Wheels) != len(vehicle.Wheels) || controlled[vehicle.Body] {
			continue
		}
		vehicle.Wheels = slices.Clone(vehicle.Wheels)
		for i, from := range recorded.Wheels {
			wheel := &vehicle.Wheels[i]
			wheel.Steering.Value, wheel.EngineForce.Value, wheel.Brake.Value = from.Steering.Value, from.EngineForce.Value, from.Brake.Value
		}
		*d.vehicle(vehicle.Body) = vehicle
	}
}

func (r *replay) compare(frame *world.Frame, elapsed float64) {
	f := &r.fidelity
	if elapsed <= f.Compared || f.Parted.Known {
		return
	}
	early, late, share := r.seek(elapsed, frame.Dt.Value)
	if early == late {
		return
	}
	f.Compared = elapsed
	for i := range frame.Bodies {
		body := &frame.Bodies[i]
		if recorded, known := poseBetween(early, late, share, body.ID); known && body.Motion != world.Static {
			distance := recorded.Position.Sub(body.Position).Len()
			if !(distance*frame.Settings.MetersPerUnit <= partedAt) {
				f.Parted, f.Body = world.Some(elapsed), body.Label()
				return
			}
			f.Within = max(f.Within, distance)
		}
	}
}

func poseBetween(early, late *world.Frame, share float64, id world.ID) (world.Pose, bool) {
	a, b := early.Body(id), late.Body(id)
	if a == nil || b == nil || !a.Pose.Finite() || !b.Pose.Finite() {
		return world.Pose{}, false
	}
	if a.Pose == b.Pose {
		return a.Pose, true
	}
	pose := world.Pose{Position: a.Position.Add(b.Position.Sub(a.Position).Mul(share)), Rotation: a.Rotation.Normalize()}
	if turn := world.TurnBetween(a.Rotation, b.Rotation); turn.Len() > 0 {
		pose.Rotation = mgl64.QuatRotate(turn.Len()*share, turn.Normalize()).Mul(pose.Rotation)
	}
	return pose, true
}

// withLaterVerdicts gives a frame what the game's filter is seen to say later, as of a catwalk that a falling card has yet to reach.
func withLaterVerdicts(frame *world.Frame, later []*world.Frame) *world.Frame {
	all := lo.FlatMap(append([]*world.Frame{frame}, later...), func(f *world.Frame, _ int) []world.Verdict { return f.Verdicts })
	all = slices.DeleteFunc(all, func(v world.Verdict) bool { return frame.Body(v.A) == nil || frame.Body(v.B) == nil })
	whole := frame.Copy()
	whole.Verdicts = lo.UniqBy(all, func(v world.Verdict) world.Pair { return world.Pair{A: v.A, B: v.B}.Ordered() })
	return whole
}

// samples returns frames from all along a future, ever further apart, and its last.
func (f Future) samples() (frames []*world.Frame) {
	reached := 0
	for stride := 1; stride > 0; {
		if frame := f(reached + stride); frame != nil {
			frames, reached = append(frames, frame), reached+stride
			stride += min(stride, reached)
		} else {
			stride /= 4
		}
	}
	return frames
}
