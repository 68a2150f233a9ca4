package check

import (
	"math"

	"github.com/physbed/physbed/world"
)

// body is a body of the frame, with what is remembered of it.
type body struct {
	*world.Body
	*track
}

// track is what is worked out once for a body, and what is remembered of it.
type track struct {
	index  int32 // in this frame
	before int32 // in the previous frame, or -1

	fresh   bool // its definition is new
	valid   bool // its pose and velocities can be used
	usable  bool // valid and enabled
	moved   bool // its pose or definition is not the previous frame's
	dynamic bool
	solid   bool

	thinnest, longest float64 // of its solid shapes' bounds; zero with none
	reach             float64 // from its origin to the furthest corner of those bounds

	speed, spin float64
	// recentSpeed is the speed of its fastest point before this frame, fading over a few
	// steps. It explains the errors that an engine takes those steps to mend.
	recentSpeed float64

	impact impact // for deep-penetration

	lasting []*Problem // found in its definition

	// These count the frames in a row that showed a fault.
	staleBounds, staticMoves, pushes uint8

	contacts int32      // for too-many-contacts
	steadyUp world.Vec3 // for top-heavy: which way was up, in its own space, when it passed
	rest     rest       // for never-sleeps
}

func (s *scene) at(i int) body { return body{&s.frame.Bodies[i], &s.tracks[i]} }

func (s *scene) byID(id world.ID) body {
	if i := s.frame.BodyIndex(id); i >= 0 {
		return s.at(i)
	}
	return body{}
}

// lastStep is the body one step ago, or nil when it is new or steps are missing.
func (s *scene) lastStep(b body) *world.Body {
	if s.elapsed == 0 || b.before < 0 || !s.previous.Bodies[b.before].Finite() {
		return nil
	}
	return &s.previous.Bodies[b.before]
}

// updateTracks carries each body's track over from the previous frame.
func (s *scene) updateTracks() {
	s.changed = s.align()
	s.fixed, s.sleepers = s.fixed[:0], s.sleepers[:0]
	const fading = 0.1 // seconds
	fade := math.Exp(-s.simulated / fading)
	unseen := 0.0 // the speed that gravity may have added across a gap
	if s.elapsed == 0 {
		unseen = s.settings.Gravity.Value.Len() * min(s.passed, 2)
	}
	joined := s.previous == nil && (s.frame.Gap || s.frame.Index > 1 || s.frame.Step.Value > 1) // a run that was under way
	for i := range s.tracks {
		b := s.at(i)
		b.fresh, b.moved = true, true
		if b.before >= 0 {
			old := &s.previous.Bodies[b.before]
			b.fresh = s.stale || old.BodyDef != b.BodyDef
			b.moved = b.fresh || old.Pose != b.Pose
			if b.recentSpeed *= fade; b.valid && !old.Asleep {
				b.recentSpeed = max(b.recentSpeed, b.peakSpeed())
			}
			if b.dynamic && b.moved {
				b.recentSpeed += unseen
			}
			b.impact.age(s, b.recentSpeed)
		}
		if b.fresh {
			s.changed = true
			b.measure(s.settings)
		}
		b.speed, b.spin, b.contacts = b.LinearVelocity.Len(), b.AngularVelocity.Len(), 0
		const sloppy = 0.05 // a rotation this far off no longer places shapes
		b.valid = (b.speed+b.spin)*0 == 0 && world.Finite(b.Position) && math.Abs(squaredLength(b.Rotation)-1) < 2*sloppy
		if joined && b.dynamic && !b.Asleep && b.peakSpeed() > 0.1*s.meter {
			b.recentSpeed = 15 * s.meter // it may just have landed hard
			b.impact.age(s, b.recentSpeed)
		}
		switch b.usable = b.valid && s.engine.InWorld(b.Body); {
		case !b.usable:
		case !b.dynamic:
			s.fixed = append(s.fixed, b.index)
		case b.Asleep:
			s.sleepers = append(s.sleepers, b.index)
		}
	}
}

func squaredLength(q world.Quat) float64 { return q.W*q.W + q.V.LenSqr() }

// align puts the tracks in the order of this frame's bodies, and reports whether that is a new order.
func (s *scene) align() bool {
	old, reordered := s.tracks, len(s.frame.Bodies) != len(s.tracks) || s.previous == nil
	s.tracks, s.spare = s.spare[:0], old
	for i := range s.frame.Bodies {
		t := track{before: -1}
		if s.previous != nil {
			if before := s.previous.BodyIndex(s.frame.Bodies[i].ID); before >= 0 {
				t = old[before]
				t.before = int32(before)
			}
		}
		t.index = int32(i)
		s.tracks, reordered = append(s.tracks, t), reordered || t.before != t.index
	}
	return reordered
}

func (b body) measure(settings *world.Settings) {
	bounds := solidBounds(b.Shapes)
	b.dynamic, b.solid, b.steadyUp = b.Motion == world.Dynamic && !b.Disabled, !bounds.Empty(), world.Vec3{}
	b.thinnest, b.longest, b.reach = 0, 0, 0
	if !b.solid {
		return
	}
	size := bounds.Size()
	if settings.Dimensions == 2 {
		size[2] = size[1]
	}
	b.thinnest, b.longest = min(size[0], size[1], size[2]), max(size[0], size[1], size[2])
	var corner world.Vec3
	for i := range corner {
		corner[i] = max(-bounds.Min[i], bounds.Max[i])
	}
	b.reach = corner.Len()
}

// solidBounds encloses the shapes that are not sensors, in their body's space.
func solidBounds(shapes []world.Shape) world.Bounds {
	bounds := world.EmptyBounds()
	for i := range shapes {
		if !shapes[i].Sensor {
			bounds = bounds.Union(shapes[i].Bounds(identity))
		}
	}
	return bounds
}

var identity = world.At(world.Vec3{})

// peakSpeed is the speed of the body's fastest point.
func (t *track) peakSpeed() float64 { return t.speed + t.spin*positive(t.longest)/2 }

// slack is how far an engine may have let a body stray, given how it has been moving.
func (s *scene) slack(b body) float64 {
	if b.Body == nil {
		return 0
	}
	return max(b.recentSpeed, b.peakSpeed()) * s.step()
}

// gravity is what pulls a body, or zero when that is unknown.
func (s *scene) gravity(b body) world.Vec3 {
	return world.Scaled(b.Gravity.Or(s.settings.Gravity.Value), b.LinearFactor.Or(world.Vec3{1, 1, 1}))
}

// finiteMass is the body's mass when it is dynamic and that is known, finite and above zero; else zero.
func (b body) finiteMass() float64 {
	if b.Body == nil || !b.dynamic {
		return 0
	}
	return positive(b.Mass.Value)
}

// smaller is the body with the shorter longest side, of those that have a size.
func smaller(a, b body) body {
	if a.Body == nil || !a.solid || b.Body != nil && b.solid && b.longest < a.longest {
		return b
	}
	return a
}
