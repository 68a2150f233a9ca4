package check

import (
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
	"github.com/physbed/physbed/world/rules"
)

func init() {
	register(rule{
		Kind:  Kind{Code: "game-filter", Severity: Warning, Title: "The game's filter lets it fall through"},
		needs: []need{needShapes},
		frame: gameFilter,
	})
	register(rule{
		Kind:  Kind{Code: "backwards-surface", Severity: Warning, Title: "Falls through the back of a surface"},
		needs: []need{needShapes},
		structure: func(s *scene) {
			s.hasOneSided = slices.ContainsFunc(s.fixed, func(i int32) bool {
				return slices.ContainsFunc(s.frame.Bodies[i].Shapes, func(shape world.Shape) bool { return s.engine.OneSided(&shape).Value })
			})
		},
		awake: backwardsSurface,
	})
}

// fall is the path of a body's middle since the previous frame, if that was mostly downwards.
func (s *scene) fall(b body) (from, to world.Vec3, falling bool) {
	if b.Body == nil || !b.dynamic || b.before < 0 || b.LinearVelocity.Dot(s.up) >= 0 {
		return from, to, false
	}
	core, solid := geom.Core(b.Body)
	from, to = s.previous.Bodies[b.before].Apply(core), b.Apply(core)
	drop := from.Sub(to).Dot(s.up)
	return from, to, solid && drop > to.Sub(from).Len()/2 && drop < 2*b.speed*max(s.passed, s.step())
}

// gameFilter leaves alone what the masks reject too, and what moves: games filter those on purpose all the time.
func gameFilter(s *scene) {
	for _, verdict := range s.frame.Verdicts {
		if verdict.Accepted {
			continue
		}
		b, floor := s.byID(verdict.A), s.byID(verdict.B)
		if b.Body != nil && !b.dynamic {
			b, floor = floor, b
		}
		from, to, falling := s.fall(b)
		if !falling || floor.Body == nil || floor.Motion != world.Static || !s.mayCollide(b, floor) {
			continue
		}
		for i := range floor.Shapes {
			shape := &floor.Shapes[i]
			impact, hit := geom.Ray(from, to, shape, floor.Pose)
			if !hit || impact.Fraction == 0 || shape.Sensor || !rules.MasksPass(s.settings, &b.Shapes[0], shape) {
				continue
			}
			s.foundBetween(b, floor, "").say("%v falls through %v. Their groups and masks let them collide, but the game's own filter rejected that pair.", b, floor).
				hint("Look in the game's collision filter for the rule that applies to them. If they should pass through each other, mute this check.")
		}
	}
}

func backwardsSurface(s *scene, b body) {
	if !s.hasOneSided {
		return
	}
	from, to, falling := s.fall(b)
	if !falling {
		return
	}
	s.broadPhase().Along(world.Bounds{Min: from, Max: from}, to.Sub(from), func(i int) {
		floor := s.at(i)
		if floor.dynamic || !s.mayCollide(b, floor) {
			return
		}
		for n := range floor.Shapes {
			shape := &floor.Shapes[n]
			if !rules.Blocks(s.settings, &b.Shapes[0], shape) || !fromBehind(s, shape, floor.Pose, from, to.Sub(from)) {
				continue
			}
			if p := s.foundBetween(floor, b, shapeField(n, "oneSided")); p != nil {
				p.Bodies = []world.ID{b.ID, floor.ID}
				p.say("%v falls through %v from behind. That surface is one-sided, and its triangles are wound so that they face down.", b, floor)
				p.Hint = "Reverse the winding of its triangles, so that they are anticlockwise as seen from above."
			}
		}
	})
}
