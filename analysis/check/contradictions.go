package check

import (
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
	"github.com/physbed/physbed/world/prop"
)

// These checks find an engine's state at odds with itself, or with what the engine's manual requires.

// marked registers a check for a property that a source gives only to a body with that fault.
func marked(kind Kind, property string, describe func(b body, p *Problem, value prop.Value), applies func(*scene, body) bool) {
	look := func(s *scene, b body) {
		for i := range b.Properties {
			if b.Properties[i].Name != property || applies != nil && !applies(s, b) {
				continue
			}
			describe(b, s.foundOn(b, "properties."+property), b.Properties[i].Value)
		}
	}
	register(rule{Kind: kind, body: look, invalid: look})
}

func lanes(value prop.Value) []any {
	v := append(slices.Clone(value.Floats), 0, 0, 0)
	return []any{v[0], v[1], v[2]}
}

func init() {
	marked(Kind{Code: "scaled-transform", Severity: Error, Title: "Scale in a transform"}, "transformScale", func(b body, p *Problem, scale prop.Value) {
		p.say("The world transform of %v has a scale of %v, %v, %v in it. Bullet takes a transform for a pure rotation, so its shape collides at the wrong size, or not at all.",
			append([]any{b}, lanes(scale)...)...).
			hint("Take the scale out of the matrix that goes to setWorldTransform, and give it to the shape with setLocalScaling.")
	}, nil)
	marked(Kind{Code: "shared-mesh-scaled", Severity: Error, Title: "A shared mesh was scaled"}, "meshScale", func(b body, p *Problem, scale prop.Value) {
		p.say("The triangles of %v have been scaled by %v, %v, %v since its shape was built. Shapes that share a btTriangleMesh share its scale, so scaling one resized this one too.",
			append([]any{b}, lanes(scale)...)...).
			hint("Build one btBvhTriangleMeshShape, and wrap it in a btScaledBvhTriangleMeshShape for each size.")
	}, nil)
	marked(Kind{Code: "not-simulated", Severity: Error, Title: "Dynamic, but never moved"}, "notIntegrated", func(b body, p *Problem, _ prop.Value) {
		p.say("%v has a mass, but was static when it was added, so the world never moves it.", b).
			hint("Call removeRigidBody before setMassProps, and addRigidBody after it.")
	}, nil)
	marked(Kind{Code: "motion-state-ignored", Severity: Warning, Title: "Moved only its motion state"}, "motionStatePosition", func(b body, p *Problem, at prop.Value) {
		p.say("The motion state of %v is at %v, %v, %v, but the body has stayed where it was. Bullet reads a static body's motion state only once.", append([]any{b}, lanes(at)...)...).
			hint("Make it kinematic with CF_KINEMATIC_OBJECT and DISABLE_DEACTIVATION, or call setWorldTransform on the body itself.")
	}, nil)
	marked(Kind{Code: "ghost-unaware", Severity: Error, Title: "A character's ghost hears of no overlaps"}, "unlistedPairs", func(b body, p *Problem, _ prop.Value) {
		p.say("The pair cache has no btGhostPairCallback, so the ghost of the character %v never learns what it overlaps. It passes through everything.", b).
			hint("Call getPairCache()->setInternalGhostPairCallback(new btGhostPairCallback) before adding the ghost.")
	}, func(s *scene, b body) bool { return s.frame.Character(b.ID) != nil })

	register(rule{Kind: Kind{Code: "stale-bounds", Severity: Error, Title: "Bounds left behind"}, needs: []need{needBounds, needShapes}, body: staleBounds})
	register(rule{Kind: Kind{Code: "moving-static", Severity: Warning, Title: "A static body moves"}, body: movingStatic})
	register(rule{Kind: Kind{Code: "pushed-asleep", Severity: Warning, Title: "Pushed while asleep"}, needs: []need{needForces}, frame: pushedAsleep})
	register(rule{Kind: Kind{Code: "joint-fights-contact", Severity: Warning, Title: "A joint fights a contact"}, needs: []need{needContacts}, joint: jointFightsContact})
}

// lasts counts a frame in which a fault shows, and reports whether there have been enough in a row that it is no half-made change.
func lasts(count *uint8, shows bool) bool {
	const enough = 3
	if !shows {
		*count = 0
	} else if *count < enough {
		*count++
	}
	return *count >= enough
}

func staleBounds(s *scene, b body) {
	// A still body is measured once, unless that shows the fault.
	if b.dynamic && !b.Asleep || !b.EngineBounds.Known || b.Disabled || !b.moved && b.staleBounds == 0 && s.previous.Bodies[b.before].EngineBounds == b.EngineBounds {
		return
	}
	bounds := b.Bounds()
	center, held := bounds.Center(), b.EngineBounds.Value.Grow(0.05*s.meter+s.slack(b))
	stale := bounds.Finite() && !hasProperty(b, "transformScale") && !held.Overlaps(world.Bounds{Min: center, Max: center})
	if !lasts(&b.staleBounds, stale) && !(stale && s.frame.Consistency == world.Stopped) { //nolint:staticcheck // these are the two ways to be sure
		return
	}
	if p := s.foundOn(b, "position"); p != nil {
		p.say("%v is %v from the box that the broad phase holds for it. It was moved, and its bounds were not. Casts and other bodies miss it.",
			b, s.length(center.Sub(b.EngineBounds.Value.Center()).Len()))
		p.Hint = "Tell the broad phase when you move it."
		if s.engine.IsBullet() {
			p.Hint = "Call updateSingleAabb after setWorldTransform."
		}
	}
}

func movingStatic(s *scene, b body) {
	if b.Motion != world.Static || b.before < 0 || s.simulated == 0 || !lasts(&b.staticMoves, b.Pose != s.previous.Bodies[b.before].Pose) || !b.solid {
		return
	}
	if load := loadOf(s, b); load.Body != nil {
		s.foundOn(b, "motion").also(load.ID).say("%v is static, but the game moves it by hand. It has no velocity, so it neither wakes nor carries %v, and goes through it.", b, load).
			hint("Make it kinematic" + s.engine.Call("motion") + ".")
	}
}

func pushedAsleep(s *scene) {
	for _, force := range s.frame.Forces {
		if b := s.byID(force.Body); b.Body != nil && s.engine.PushWakes != world.Some(true) && lasts(&b.pushes, b.dynamic && b.Asleep) {
			s.foundOn(b, "asleep").say("The game pushes %v with a force of %v and a torque of %v, but it is asleep, and applying a force does not wake it.", b, force.Force.Len(), force.Torque.Len()).
				hint("Wake it whenever you push it" + s.engine.Call("asleep") + ".")
		}
	}
}

// jointFightsContact looks only at joints that leave the bodies no way to part.
func jointFightsContact(s *scene, j link) {
	free := func(axis world.JointAxis) bool {
		return !axis.Limits.Known || axis.Limits.Value[0] != axis.Limits.Value[1]
	}
	rigid := j.Type == world.FixedJoint || len(j.Axes) > 0 && !slices.ContainsFunc(j.Axes, free)
	if !rigid || !j.CollideConnected || j.a.Body == nil || j.b.Body == nil {
		return
	}
	for _, at := range s.frame.ContactsOf(j.A) {
		c := &s.frame.Contacts[at]
		if c.A+c.B-j.A != j.B || c.Depth.Value < 0.025*s.meter || !overlapAtRest(j, c) {
			continue
		}
		s.foundAt(j.Joint, "collideConnected").say("%v holds %v and %v together, overlapping by %v, and they still collide. The contact pushes them apart and the joint pulls them back, so they shake and drift.",
			j, j.a, j.b, s.length(c.Depth.Value)).
			hint("Switch off collision between the jointed bodies" + s.engine.Call("collideConnected") + ".")
	}
}

func hasProperty(b body, name string) bool {
	return slices.ContainsFunc(b.Properties, func(p world.Property) bool { return p.Name == name })
}

// overlapAtRest reports whether a rigid joint's bodies would overlap along a contact's normal even if the joint didn't give.
func overlapAtRest(j link, c *world.Contact) bool {
	if !j.FrameA.Known || !j.FrameB.Known {
		return true
	}
	towardsA := c.Normal
	if c.A != j.A {
		towardsA = c.Normal.Mul(-1)
	}
	restB := j.a.Mul(j.FrameA.Value).Mul(j.FrameB.Value.Inverse())
	low, _ := geom.Span(j.a.Shapes, j.a.Pose, towardsA)
	_, high := geom.Span(j.b.Shapes, restB, towardsA)
	return high-low > c.Depth.Value/2
}
