package check

import (
	"github.com/physbed/physbed/world"
)

func init() {
	register(rule{
		Kind:  Kind{"bloated-bounds", Warning, "Bloated bounds", 10, "how many times the size of its shapes a body's bounds may be"},
		needs: []need{needBounds},
		body:  oversizeBounds,
		frame: idlePairs,
	})
}

const boundsHint = "Look for a stray vertex or a far-off child shape, split a long or hollow body into parts, and update the bounds after scaling it."

func oversizeBounds(s *scene, b body) {
	if !b.EngineBounds.Known {
		return
	}
	// Engines pad bounds by a margin, and by the movement that they expect.
	size := b.EngineBounds.Value.Size()
	longest := max(size[0], size[1], size[2])
	padded := longest - 0.25*s.meter - 4*s.slack(b)
	if !(padded > s.limit*b.longest) {
		return
	}
	size = b.Bounds().Size()
	own := max(size[0], size[1], size[2])
	if own > 0 && padded > s.limit*own {
		s.foundOn(b, "bounds").say("The engine's bounds for %v are %v across, and its shapes only %v. It is tested against things that are nowhere near, which slows the game.",
			b, s.length(longest), s.length(own)).
			hint(boundsHint)
	}
}

func idlePairs(s *scene) {
	const hundreds = 200
	if len(s.frame.Pairs) < hundreds || s.frame.Contacts == nil {
		return
	}
	pairs := make([]int32, len(s.tracks))
	eachEnd := func(visit func(own int, other world.ID)) {
		for _, pair := range s.frame.Pairs {
			if a, b := s.frame.BodyIndex(pair.A), s.frame.BodyIndex(pair.B); a >= 0 && b >= 0 {
				visit(a, pair.B)
				visit(b, pair.A)
			}
		}
	}
	eachEnd(func(own int, _ world.ID) { pairs[own]++ })
	suspects := 0
	for i, count := range pairs {
		if count >= hundreds && !tightStatic(s, s.at(i)) {
			suspects++
		} else {
			pairs[i] = 0
		}
	}
	if suspects == 0 {
		return
	}
	// Scenery and sensors rightly span many bodies. They count only pairs that their own shapes' bounds don't reach.
	idle, bounds := map[int]int{}, map[int]world.Bounds{}
	eachEnd(func(own int, id world.ID) {
		if pairs[own] < hundreds || !s.tracks[own].usable {
			return
		}
		b, other := s.at(own), s.byID(id)
		box, known := bounds[own]
		if !known {
			box = b.Bounds()
			bounds[own] = box
		}
		reach := other.reach + 0.25*s.meter + 4*(s.slack(b)+s.slack(other))
		apart := other.solid && !box.Empty() && !box.Overlaps(world.BoundsAround(other.Position, world.Vec3{reach, reach, reach}))
		if (apart || b.Motion != world.Static && b.solid && b.longest*0 == 0) && !s.inContact(b.ID, id) {
			idle[own]++
		}
	})
	for i := 0; i < len(pairs) && len(idle) > 0; i++ {
		if pairs[i] < hundreds || idle[i] < hundreds {
			continue
		}
		s.foundOn(s.at(i), "bounds").say("The bounds of %v overlap those of %d bodies that it doesn't touch. Each is tested at every step, which slows the game.", s.at(i), idle[i]).
			hint(boundsHint)
	}
}

// tightStatic is a static body whose bounds in the engine are no larger than its shapes need.
func tightStatic(s *scene, b body) bool {
	box, engine := b.Bounds().Grow(0.25*s.meter), b.EngineBounds
	return b.Motion == world.Static && engine.Known && box.Union(engine.Value) == box
}
