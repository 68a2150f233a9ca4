package check

import (
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
	"github.com/physbed/physbed/world/rules"
)

func init() {
	register(rule{
		Kind:  Kind{Code: "tunnelling", Severity: Warning, Title: "Passes through in one step"},
		needs: []need{needShapes, needStepLength, needPaths},
		awake: tunnelling,
	})
}

func tunnelling(s *scene, b body) {
	if !b.solid {
		return
	}
	if b.speed*s.dt > b.thinnest {
		findSkipped(s, b, b.Pose, s.dt, b.LinearVelocity.Mul(s.dt))
	}
	if max(b.recentSpeed, b.speed)*max(s.elapsed, s.step()) <= b.thinnest {
		return
	}
	if old, seconds := s.straightFrom(b); old != nil {
		findSkipped(s, b, old.Pose, -seconds, b.Position.Sub(old.Position))
	}
}

// straightFrom gives the body in the previous frame, and how many seconds ago that was, if it has come from there in a line.
// It is nil when the game has placed it, or it may have gone round something between two samples.
func (s *scene) straightFrom(b body) (old *world.Body, seconds float64) {
	if old := s.lastStep(b); old != nil {
		if unexplained(s, b, old) < b.Position.Sub(old.Position).Len()/4 {
			return old, s.elapsed
		}
		return nil, 0
	}
	if b.before < 0 || !s.previous.Bodies[b.before].Finite() {
		return nil, 0
	}
	old = &s.previous.Bodies[b.before]
	travel := b.WorldCenterOfMass().Sub(old.WorldCenterOfMass())
	const aligned, longestGap = 0.98, 0.5 // a cosine, and seconds
	along := func(velocity world.Vec3) bool { return velocity.Dot(travel) > aligned*velocity.Len()*travel.Len() }
	launched := old.LinearVelocity.Len() < b.speed/4
	seconds = travel.Len() / max(b.speed, old.LinearVelocity.Len())
	if along(b.LinearVelocity) && (launched || along(old.LinearVelocity)) && seconds < min(longestGap, 2*s.passed+4*s.step()) {
		return old, seconds
	}
	return nil, 0
}

// unexplained is how much of a body's last step its velocity, then or now, doesn't account for.
func unexplained(s *scene, b body, old *world.Body) float64 {
	travel := b.WorldCenterOfMass().Sub(old.WorldCenterOfMass())
	return min(travel.Sub(b.LinearVelocity.Mul(s.elapsed)).Len(), travel.Sub(old.LinearVelocity.Mul(s.elapsed)).Len())
}

// findSkipped looks along a step that starts at a pose. The step's length in seconds is negative when it is past.
func findSkipped(s *scene, b body, start world.Pose, seconds float64, travel world.Vec3) {
	core, ok := geom.Core(b.Body)
	if !ok {
		return
	}
	middle, past := start.Apply(core), seconds < 0
	path := world.EmptyBounds().Add(middle).Add(middle.Add(travel))
	s.broadPhase().Along(world.Bounds{Min: middle, Max: middle}, travel, func(i int) {
		if !s.lazy.bounds[i].Overlaps(path) {
			return
		}
		other := s.at(i)
		if s.assemblyOf(other) == s.assemblyOf(b) || !s.mayCollide(b, other) || past && other.before < 0 {
			return
		}
		// Between two samples, a body that can move may have been anywhere.
		if past && s.elapsed == 0 && other.moved {
			return
		}
		swept := either(s.engine.Sweeps(b.Body, other.Body), s.engine.Sweeps(other.Body, b.Body))
		if swept.Value && (!past || other.dynamic) {
			return
		}
		// Seen from the other body, as it is now.
		from, relative := start, travel.Sub(other.LinearVelocity.Mul(max(seconds, -seconds)))
		from.Position = from.Position.Add(other.LinearVelocity.Mul(max(0, -seconds)))
		if !skips(s, b, from, middle.Add(from.Position.Sub(start.Position)), relative, other) || s.inContact(other.ID, b.ID) {
			return
		}
		switch collide := rules.Collide(s.frame, b.Body, other.Body); {
		case collide == world.Some(false):
		case !past && (!collide.Known || !swept.Known):
			s.giveUp("Where the game's filter or the engine's CCD is unknown, it sees only what has passed through, and not what is about to.")
		default:
			reportTunnelling(s, b, other, relative.Len()/max(seconds, -seconds), past, collide.Known)
		}
	})
}

func either(a, b world.Opt[bool]) world.Opt[bool] {
	return world.Opt[bool]{Value: a.Value || b.Value, Known: a.Value || b.Value || a.Known && b.Known}
}

func reportTunnelling(s *scene, b, other body, speed float64, past, filterKnown bool) {
	p := s.foundBetween(b, other, "ccd")
	if p == nil {
		return
	}
	tense := "will pass"
	if past {
		tense = "has passed"
	}
	p.say("%v moves at %v, which is %v in one step, and is only %v thick, so it %v right through %v without a hit.",
		b, s.speed(speed), s.length(speed*s.step()), s.length(b.thinnest), tense, other)
	if !filterKnown {
		p.Message += " At that speed the game's own filter was not seen to decide on the pair."
	}
	switch {
	case s.engine.IgnoresCCD(b.Body):
		p.Field = "shapes"
		p.Message += " It has CCD switched on, but " + s.engine.Name + " sweeps only a single convex shape, and never a compound."
		p.Hint = "Give it one convex shape with no btCompoundShape around it, or sweep it yourself with convexSweepTest."
	case b.CCD:
		p.Hint = "Its CCD did not catch this. Lower its motion threshold, check its swept radius, or take shorter steps."
	default:
		p.Hint = "If it should be that fast, switch on continuous collision detection for it" + s.engine.Call("ccd") + ". Otherwise limit what pushed it."
	}
}

// skips reports whether b's middle goes through the other body, while b touches it at neither end of the step.
func skips(s *scene, b body, from world.Pose, middle, travel world.Vec3, other body) bool {
	crossed := false
	for i := range other.Shapes {
		for j := 0; j < len(b.Shapes) && !crossed; j++ {
			if rules.Blocks(s.settings, &b.Shapes[j], &other.Shapes[i]) && !fromBehind(s, &other.Shapes[i], other.Pose, middle, travel) {
				_, crossed = geom.Ray(middle, middle.Add(travel), &other.Shapes[i], other.Pose)
			}
		}
	}
	if !crossed {
		return false
	}
	touchesAt := func(position world.Vec3) bool {
		ghost := world.Body{ID: b.ID, Pose: world.Pose{Position: position, Rotation: from.Rotation}, BodyDef: b.BodyDef}
		return s.within(body{&ghost, b.track}, other, 1e-4*s.meter)
	}
	return !touchesAt(from.Position) && !touchesAt(from.Position.Add(travel))
}

// fromBehind reports whether a path meets a one-sided surface from its back, where it is not solid.
func fromBehind(s *scene, shape *world.Shape, pose world.Pose, from, travel world.Vec3) bool {
	if !s.engine.OneSided(shape).Value {
		return false
	}
	face, hit := geom.FaceHit(from, from.Add(travel), shape, pose)
	return hit && face.Dot(travel) > 0
}
