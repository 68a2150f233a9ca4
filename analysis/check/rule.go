package check

import (
	"fmt"

	"github.com/physbed/physbed/analysis/why"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// rule is one kind of problem, and the hooks that find it. Each list of the frame
// is walked once, with every rule's hook called on each item while it is in cache.
type rule struct {
	Kind
	// needs lists what a frame must give for the rule to see all.
	needs []need

	// definition runs on an enabled body when its definition is new, and structure
	// when any body or joint is. What they find stands until then.
	definition func(*scene, body)
	structure  func(*scene)

	invalid func(*scene, body)  // each body whose pose or velocity can't be used
	body    func(*scene, body)  // each other body that is enabled
	awake   func(*scene, body)  // of those, each that is dynamic and awake
	touch   func(*scene, touch) // each pair of valid bodies that has contacts
	joint   func(*scene, link)  // each enabled joint
	frame   func(*scene)
}

var registry []*rule

func register(r rule) { registry = append(registry, &r) }

// activeRule is a rule in one checker.
type activeRule struct {
	*rule
	limit     float64
	problems  map[subject]*Problem
	order     []*Problem
	truncated bool
	gaveUp    []string // why it stopped short, in some frame
}

// subject tells a rule's problems apart.
type subject struct {
	object world.Ref
	other  world.ID
	tag    string
}

// found notes that the running rule's problem is in this frame. It returns the
// problem only when it is new and needs its words, so a lasting one costs little.
func (s *scene) found(about subject) *Problem {
	r := s.running
	problem, known := r.problems[about]
	if !known {
		if len(r.order) == MaxPerKind {
			r.truncated = true
			return nil
		}

		problem = &Problem{Kind: &r.Kind, Object: about.object, FirstFrame: s.position, LastFrame: -1}
		r.problems[about], r.order = problem, append(r.order, problem)
	}
	if s.lasting != nil && problem.LastFrame != s.position {
		*s.lasting = append(*s.lasting, problem)
	}
	s.extend(problem)
	if known {
		return nil
	}
	return problem
}

func (s *scene) extend(problems ...*Problem) {
	for _, problem := range problems {
		if problem.LastFrame != s.position {
			problem.LastFrame = s.position
			problem.Frames++
		}
	}
}

// foundOn is found for a body.
func (s *scene) foundOn(b body, field string) *Problem {
	return s.found(subject{object: world.BodyRef(b.ID)}).about(field, b.ID)
}

// foundBetween is found for two bodies, in either order. The first is the one to look at.
func (s *scene) foundBetween(a, b body, field string) *Problem {
	problem := s.found(subject{object: world.BodyRef(min(a.ID, b.ID)), other: max(a.ID, b.ID)}).about(field, a.ID, b.ID)
	if problem != nil {
		problem.Object = world.BodyRef(a.ID)
	}
	return problem
}

// foundAt is found for a joint.
func (s *scene) foundAt(j *world.Joint, field string) *Problem {
	return s.found(subject{object: world.Ref{Kind: world.KindJoint, ID: j.ID}}).about(field, j.A, j.B)
}

// foundInWorld is found for the world as a whole.
func (s *scene) foundInWorld(tag, field string) *Problem {
	return s.found(subject{object: world.Ref{Kind: world.KindWorld}, tag: tag}).about(field)
}

// foundByCast is found for all casts of one tag, since casts have no ids.
func (s *scene) foundByCast(position int, target world.ID, field string) *Problem {
	problem := s.found(subject{other: target, tag: s.frame.Casts[position].Tag}).about(field, target)
	if problem != nil {
		problem.Object = world.Ref{Kind: world.KindCast, ID: world.ID(position)}
	}
	return problem
}

func (p *Problem) about(field string, bodies ...world.ID) *Problem {
	if p != nil {
		p.Field, p.Bodies = field, lo.Without(bodies, world.NoBody)
	}
	return p
}

// also adds a body that the problem concerns. Like say and hint, it passes over the nil of a problem that is known already.
func (p *Problem) also(id world.ID) *Problem {
	if p != nil {
		p.Bodies = append(p.Bodies, id)
	}
	return p
}

func (p *Problem) say(format string, args ...any) *Problem {
	if p != nil {
		p.Message = why.Sentence(format, args...)
	}
	return p
}

func (p *Problem) hint(text string) {
	if p != nil {
		p.Hint = text
	}
}

func (s *scene) length(v float64) string { return why.Length(s.settings, v) }
func (s *scene) speed(v float64) string  { return s.length(v) + "/s" }

func shapeField(shape int, name string) string { return fmt.Sprintf("shapes[%d].%s", shape, name) }

func castName(cast *world.Cast) string {
	name := "A cast"
	if cast.Tag != "" {
		name = "The cast " + why.Name(cast.Tag)
	}
	if file := cast.Caller.File; file != "" {
		name += fmt.Sprintf(" (from %s, line %d)", why.Name(file[max(0, len(file)-60):]), cast.Caller.Line)
	}
	return name
}

func (s *scene) nameOf(id world.ID) string {
	if id == world.NoBody {
		return "the world"
	}
	return why.Name(s.frame.Label(s.frame.RefOf(id)))
}
