package explain

import (
	"cmp"
	"math"
	"slices"

	"github.com/physbed/physbed/analysis/motion"
	"github.com/physbed/physbed/analysis/why"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
	"github.com/physbed/physbed/world/rules"
	"github.com/samber/lo"
)

// track is one body through the frames that have it.
type track struct {
	id      world.ID
	samples []sample

	settings *world.Settings
	engine   *rules.Engine
	up       world.Vec3
	gravity  float64 // the world's
	meter    float64 // in the world's units
	// size and thickness are the body's greatest and least extent.
	size, thickness float64
}

type sample struct {
	*world.Frame
	body     *world.Body
	position int
	time     float64
	jumped   bool // the game put it here; it didn't travel from the sample before
	touches  []motion.Touch
	push     world.Vec3 // the steady acceleration that the game gives it, seen or inferred
}

func newTrack(id world.ID, frames []*world.Frame, positions []int) *track {
	t := &track{id: id}
	for i, frame := range frames {
		body := frame.Body(id)
		if body == nil {
			continue
		}
		s := sample{Frame: frame, body: body, position: i, touches: motion.Touches(frame, id)}
		if positions != nil {
			s.position = positions[i]
		}
		if len(t.samples) == 0 {
			t.measure(frame, body)
		} else {
			before := t.last()
			s.time = before.time + world.SecondsBetween(before.Frame, frame, 1.0/60)
			s.jumped = t.jumped(before.body, body, s.time-before.time)
		}
		for _, force := range frame.Forces {
			if force.Body == id && body.Mass.Value > 0 {
				s.push = force.Force.Mul(1 / body.Mass.Value)
			}
		}
		t.samples = append(t.samples, s)
	}
	return t
}

func (t *track) measure(frame *world.Frame, body *world.Body) {
	t.settings, t.engine, t.up = frame.Settings, rules.Of(frame.Settings), frame.Settings.UpVector()
	t.meter, t.gravity = 1/frame.Settings.MetersPerUnit, frame.Settings.Gravity.Value.Len()
	if t.gravity > 0 {
		t.up = frame.Settings.Gravity.Value.Normalize().Mul(-1)
	}
	t.size, t.thickness = t.extents(body)
}

func (t *track) extents(body *world.Body) (greatest, least float64) {
	bounds := (&world.Body{Pose: world.At(world.Vec3{}), BodyDef: body.BodyDef}).Bounds()
	if !bounds.Finite() {
		return t.meter, t.meter
	}
	sizes := bounds.Size()
	slices.Sort(sizes[:])
	return max(sizes[2], 1e-6), max(sizes[max(0, 3-t.settings.Dimensions)], 1e-6)
}

// jumped reports whether a body went further than its velocity explains, or against it.
func (t *track) jumped(before, after *world.Body, seconds float64) bool {
	travel := after.Position.Sub(before.Position)
	speed := max(before.LinearVelocity.Len(), after.LinearVelocity.Len()) + t.size*max(before.AngularVelocity.Len(), after.AngularVelocity.Len())
	return travel.Len() > 1.5*speed*seconds+t.gravity*seconds*seconds+min(t.size/2, 0.5*t.meter)
}

// inferPushes finds what the game does to the body beyond the forces that it reports. A median
// leaves out single steps, where an impact that the engine's contacts don't show would look like a push.
func (t *track) inferPushes() {
	const reach = 4
	rest := make([]world.Vec3, len(t.samples))
	for i := 1; i < len(t.samples); i++ {
		if account, err := motion.Of(t.samples[i-1].Frame, t.samples[i].Frame, t.id); err == nil && !t.samples[i].jumped && t.samples[i].Contacts != nil {
			rest[i] = account.Of(motion.Rest).Mul(1 / account.Dt)
		}
	}
	for i := range t.samples {
		var steady world.Vec3
		for axis := range steady {
			near := rest[max(0, i-reach):min(len(rest), i+reach+1)]
			steady[axis] = median(lo.Map(near, func(v world.Vec3, _ int) float64 { return v[axis] }))
		}
		if len(rest) > 2*reach && steady.Len() > max(0.02*t.gravity, 0.1*t.meter) {
			t.samples[i].push = t.samples[i].push.Add(steady)
		}
	}
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]
}

func (t *track) last() *sample { return &t.samples[len(t.samples)-1] }

// stretch is the samples from one index to another, with both ends.
type stretch struct{ from, to int }

func (t *track) seconds(s stretch) float64 { return t.samples[s.to].time - t.samples[s.from].time }

// longest finds the longest stretch, with no jump in it, in which each sample passes a test.
func (t *track) longest(test func(s *sample) bool) (best stretch, seconds float64) {
	from := 0
	for i := range t.samples {
		switch {
		case !test(&t.samples[i]):
			from = i + 1
		case t.samples[i].jumped:
			from = i
		}
		if from <= i && (seconds == 0 && best == stretch{} || t.seconds(stretch{from, i}) > seconds) {
			best, seconds = stretch{from, i}, t.seconds(stretch{from, i})
		}
	}
	return best, seconds
}

// segment is the stretch with no jump in it that holds a sample.
func (t *track) segment(at int) stretch {
	s := stretch{at, at}
	for s.from > 0 && !t.samples[s.from].jumped {
		s.from--
	}
	for s.to+1 < len(t.samples) && !t.samples[s.to+1].jumped {
		s.to++
	}
	return s
}

// sight makes a sighting that a simulation reaches from that many seconds before, and follows for that many after.
func (t *track) sight(at int, before, after float64, other world.ID, format string, args ...any) *sighting {
	s := t.segment(at)
	for s.from < at && t.seconds(stretch{s.from + 1, at}) >= before {
		s.from++
	}
	for s.to > at && t.seconds(stretch{at, s.to - 1}) >= after {
		s.to--
	}
	return &sighting{from: s.from, at: at, until: s.to, other: other, text: why.Sentence(format, args...)}
}

// subject is the sample at which the symptom shows, or else the last.
func (q *inquiry) subject() *sample {
	if q.sighting == nil {
		return q.last()
	}
	return &q.samples[q.sighting.at]
}

// other is the body that the symptom has to do with, or nil.
func (q *inquiry) other() *world.Body {
	if q.sighting == nil {
		return nil
	}
	return q.subject().Body(q.sighting.other)
}

// support is the touch that most holds a body up, if any does.
func (t *track) support(s *sample) (motion.Touch, bool) {
	const level = 0.5
	return strongest(s, func(touch motion.Touch, _ int) bool { return touch.Normal.Dot(t.up) > level })
}

// strongest is the touch with the greatest impulse, of those that pass a test.
func strongest(s *sample, test func(motion.Touch, int) bool) (motion.Touch, bool) {
	touches := lo.Filter(s.touches, test)
	return lo.MaxBy(touches, func(a, b motion.Touch) bool { return a.Impulse.Value > b.Impulse.Value }), len(touches) > 0
}

// held reports whether anything touches, carries or ties a body. Shapes are measured, since engines may drop a sleeper's contacts.
func (t *track) held(s *sample) bool {
	if len(s.touches) > 0 || len(s.JointsOf(t.id)) > 0 {
		return true
	}
	if character := s.Character(t.id); character != nil && character.Ground == world.OnGround {
		return true
	}
	if vehicle := s.Vehicle(t.id); vehicle != nil && slices.ContainsFunc(vehicle.Wheels, func(w world.Wheel) bool { return w.InContact }) {
		return true
	}
	return t.nearest(s, 0.045*t.meter) != nil
}

// nearest finds the closest solid body within a distance.
func (t *track) nearest(s *sample, within float64) (found *world.Body) {
	reach := s.body.Bounds().Grow(within)
	for i := range s.Bodies {
		if other := &s.Bodies[i]; other.ID != t.id && other.Bounds().Overlaps(reach) {
			if distance := geom.BodyDistance(s.body, other, within, func(a, b *world.Shape) bool { return !a.Sensor && !b.Sensor }); distance < within {
				found, within = other, distance
			}
		}
	}
	return found
}

func (t *track) height(p world.Vec3) float64 { return p.Dot(t.up) }

func (t *track) level(v world.Vec3) world.Vec3 { return v.Sub(t.up.Mul(v.Dot(t.up))) }

// surface is a body's first solid shape, whose material stands for all.
func surface(body *world.Body) *world.Shape {
	return cmp.Or(world.Find(body.Shapes, func(s *world.Shape) bool { return !s.Sensor }), &world.Shape{})
}

func rolls(body *world.Body) bool {
	kind := surface(body).Type
	return len(body.Shapes) == 1 && (kind == world.Sphere || kind == world.Cylinder || kind == world.Capsule)
}

func (t *track) length(v float64) string { return why.Length(t.settings, v) }
func (t *track) speed(v float64) string  { return t.length(v) + "/s" }

func (t *track) way(v world.Vec3) string {
	switch rise := v.Normalize().Dot(t.up); {
	case rise > 0.9:
		return "up"
	case rise < -0.9:
		return "down"
	case math.Abs(rise) < 0.2:
		return "sideways"
	case rise > 0:
		return "up and sideways"
	}
	return "down and sideways"
}

func degrees(radians float64) float64 { return radians * 180 / math.Pi }

// rawNumber reads one of the engine's own fields, where the source has them.
func rawNumber(frame *world.Frame, body *world.Body, path string) (float64, bool) {
	if !body.Raw.Captured() {
		return 0, false
	}
	node, found := body.Raw.Node("", frame).Find(path)
	value, isNumber := node.AsFloat()
	return value, found && isNumber
}
