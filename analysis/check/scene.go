package check

import (
	"cmp"
	"math"
	"slices"

	"github.com/physbed/physbed/internal/disjoint"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/rules"
)

// scene is the frame being checked, with what is remembered of those before it.
type scene struct {
	frame    *world.Frame
	previous *world.Frame // nil at first
	settings *world.Settings
	engine   *rules.Engine
	position int

	meter     float64    // one metre, in the world's units
	up        world.Vec3 // against gravity
	dt        float64    // of one step; zero when unknown
	elapsed   float64    // simulated seconds since the previous frame; zero across a gap
	passed    float64    // the best guess at those seconds, also across a gap
	simulated float64    // the least that they can have been: real time says nothing of a game that is slow or stopped

	tracks, spare []track
	fixed         []int32 // the enabled bodies that are not dynamic
	sleepers      []int32
	assemblies    assemblies
	lazy          lazy

	active, definitions, structures, invalid, bodies, awake, touches, joints, frames []*activeRule

	running    *activeRule
	limit      float64     // the running rule's threshold
	lasting    *[]*Problem // where its problems are kept, when they outlast the frame
	structural []*Problem
	stale      bool // definitions must be checked again
	changed    bool // a body or joint came, went or changed its definition
	undecided  bool // the structure must be checked again in the next frame

	coverage    coverage
	userRules   []*userRule
	hasOneSided bool // some scenery is

	supports  []support
	held      disjoint.Sets
	castStats map[string]*castStats
	clock     clock
}

// touch is a run of contacts between the same two bodies.
type touch struct {
	a, b     body
	contacts []world.Contact
}

// link is a joint and its bodies. The Body of the world, or of one that is missing, is nil.
type link struct {
	*world.Joint
	a, b body
}

func (s *scene) addRule(r *activeRule) {
	add := func(list *[]*activeRule, hooked bool) {
		if hooked {
			*list = append(*list, r)
		}
	}
	add(&s.active, true)
	add(&s.definitions, r.definition != nil)
	add(&s.structures, r.structure != nil)
	add(&s.invalid, r.invalid != nil)
	add(&s.bodies, r.body != nil)
	add(&s.awake, r.awake != nil)
	add(&s.touches, r.touch != nil)
	add(&s.joints, r.joint != nil)
	add(&s.frames, r.frame != nil)
}

func (s *scene) run(r *activeRule) *activeRule {
	s.running, s.limit = r, r.limit
	return r
}

// check takes a frame, before which that many of other worlds came.
func (s *scene) check(position, others int, frame *world.Frame) {
	s.begin(position, position == s.position+others+1, frame)
	s.updateTracks()
	s.checkStructure()
	s.checkBodies()
	s.eachTouch(func(t touch) {
		for _, r := range s.touches {
			s.run(r).touch(s, t)
		}
	})
	for i := range frame.Joints {
		if j := &frame.Joints[i]; !j.Disabled {
			joined := link{j, s.byID(j.A), s.byID(j.B)}
			for _, r := range s.joints {
				s.run(r).joint(s, joined)
			}
		}
	}
	for _, r := range s.frames {
		s.run(r).frame(s)
	}
	s.noteCoverage()
	s.stale = false
}

func (s *scene) begin(position int, adjacent bool, frame *world.Frame) {
	previous := s.frame
	s.stale = s.stale || previous == nil || frame.Settings != s.settings
	s.previous, s.frame, s.settings, s.position = previous, frame, frame.Settings, position
	s.lazy = lazy{}
	if s.stale {
		s.engine = rules.Of(s.settings)
	}
	s.meter, s.up, s.dt = 1, s.settings.UpVector(), positive(frame.Dt.Value)
	if scale := positive(s.settings.MetersPerUnit); scale > 0 {
		s.meter = 1 / scale
	}
	if gravity := s.settings.Gravity.Value; positive(gravity.Len()) > 0 {
		s.up = gravity.Normalize().Mul(-1)
	}
	s.elapsed, s.passed, s.simulated = 0, 0, 0
	if previous == nil {
		return
	}
	unbroken := adjacent && !frame.Gap && betweenSteps(frame) && betweenSteps(previous)
	byWallClock := false
	switch {
	case frame.Time.Known && previous.Time.Known:
		s.passed = positive(frame.Time.Value - previous.Time.Value)
	case frame.Step.Known && previous.Step.Known && s.dt > 0:
		s.passed = positive(s.dt * float64(frame.Step.Value-previous.Step.Value))
	case unbroken && s.dt > 0:
		s.passed = s.dt
	case frame.WallTime.Known && previous.WallTime.Known:
		s.passed, unbroken = positive(frame.WallTime.Value-previous.WallTime.Value), false
		byWallClock = true
	}
	if !byWallClock && s.passed > 0 {
		s.simulated = s.passed
	} else if !slices.EqualFunc(frame.Bodies, previous.Bodies, sameState) {
		s.simulated = s.step()
	}
	// Frames that are many steps apart are samples, whatever they claim.
	if unbroken && (s.dt == 0 || s.passed < 1.5*s.dt*float64(max(1, s.settings.SubSteps.Value))) {
		s.elapsed = s.passed
	}
}

func sameState(a, b world.Body) bool { return a.Pose == b.Pose && a.LinearVelocity == b.LinearVelocity }

// betweenSteps reports whether a frame shows the world between two steps.
func betweenSteps(frame *world.Frame) bool {
	return frame.Consistency != world.Torn && !frame.SubStep.Known
}

// positive is v if it is finite and above zero, and else zero.
func positive(v float64) float64 {
	if v > 0 && v <= math.MaxFloat64 {
		return v
	}
	return 0
}

// step is the length of a step, or a common one. It is for allowances, never for accusations.
func (s *scene) step() float64 { return cmp.Or(s.dt, 1.0/60) }

func (s *scene) checkStructure() {
	s.changed = s.changed || s.stale || !slices.EqualFunc(s.frame.Joints, s.previous.Joints,
		func(a, b world.Joint) bool { return a.JointDef == b.JointDef })
	if !s.changed && !s.undecided {
		s.extend(s.structural...)
		return
	}
	s.undecided = false
	s.assemble()
	s.structural, s.lasting = s.structural[:0], &s.structural
	for _, r := range s.structures {
		s.run(r).structure(s)
	}
	s.lasting = nil
}

func (s *scene) checkBodies() {
	for i := range s.tracks {
		b := s.at(i)
		if b.fresh && !b.Disabled {
			b.lasting, s.lasting = nil, &b.lasting
			for _, r := range s.definitions {
				s.run(r).definition(s, b)
			}
			s.lasting = nil
		} else if b.lasting != nil && !b.Disabled {
			s.extend(b.lasting...)
		}
		if !b.valid {
			for _, r := range s.invalid {
				s.run(r).invalid(s, b)
			}
		}
		if !b.usable {
			continue
		}
		for _, r := range s.bodies {
			s.run(r).body(s, b)
		}
		if b.dynamic && !b.Asleep {
			for _, r := range s.awake {
				s.run(r).awake(s, b)
			}
		}
	}
}

func (s *scene) eachTouch(visit func(touch)) {
	for rest := s.frame.Contacts; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].A == rest[0].A && rest[n].B == rest[0].B {
			n++
		}
		t := touch{s.byID(rest[0].A), s.byID(rest[0].B), rest[:n]}
		rest = rest[n:]
		if t.a.Body != nil && t.b.Body != nil && t.a.usable && t.b.usable {
			visit(t)
		}
	}
}

// sides gives a touch from each body's side: the body, the other, and the sign
// that makes the contacts' normals point at the body.
func (t touch) sides(visit func(own, other body, sign float64)) {
	visit(t.a, t.b, 1)
	visit(t.b, t.a, -1)
}
