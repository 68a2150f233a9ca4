package check

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/physbed/physbed/analysis/why"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/rules"
)

func init() {
	register(rule{
		Kind:      Kind{Code: "collides-with-nothing", Severity: Error, Title: "Collides with nothing"},
		needs:     []need{needShapes, needMasks},
		structure: collidesWithNothing,
	})
}

// filterClass is the bodies that have a solid shape with the same filter.
type filterClass struct {
	shape   *world.Shape
	members []int32
}

func collidesWithNothing(s *scene) {
	classes, known := filterClasses(s)
	if !known || s.settings.FilterRule == world.FilterCustom {
		return
	}
	partnered := make([]bool, len(s.tracks))
	if slices.ContainsFunc(classes, func(class filterClass) bool { return class.shape.Group == 0 }) {
		excuseUngrouped(s, partnered)
	}
	budget := 50_000_000 // a world in which every body has a filter of its own would take the square
	reach := newMaskReach(classes)
	for _, class := range classes {
		if !reach.mayPass(s.settings, class.shape) {
			continue
		}
		unpaired := slices.DeleteFunc(slices.Clone(class.members), func(i int32) bool { return !s.tracks[i].dynamic })
		for i := 0; i < len(classes) && len(unpaired) > 0; i++ {
			if budget--; budget < 0 {
				s.giveUp("There are too many different filters to try every pair of them.")
				return
			}
			if rules.Passes(s.settings, class.shape, classes[i].shape) {
				unpaired = slices.DeleteFunc(unpaired, func(own int32) bool {
					partnered[own] = partnered[own] || hasPartner(s, s.at(int(own)), classes[i].members, &budget)
					return partnered[own]
				})
			}
		}
	}
	if budget < 0 {
		s.giveUp("There are too many jointed or ignored bodies to try every pair of them.")
	}
	alone, order := map[int32][]world.ID{}, []body{}
	for i := range s.tracks {
		if b := s.at(i); b.dynamic && b.solid && !partnered[i] && !b.Disabled && !s.anchored(b) {
			root := s.assemblyOf(b)
			if alone[root] = append(alone[root], b.ID); len(alone[root]) == 1 {
				order = append(order, b)
			}
		}
	}
	for _, b := range order {
		reportAlone(s, b, alone[s.assemblyOf(b)])
	}
}

// maskReach holds, for each group's bit, the union of the masks of the shapes in that group.
// It shows that no mask accepts a shape without trying each.
type maskReach [64]uint64

func newMaskReach(classes []filterClass) *maskReach {
	var reach maskReach
	for _, class := range classes {
		for groups := class.shape.Group; groups != 0; groups &= groups - 1 {
			reach[bits.TrailingZeros64(groups)] |= class.shape.Mask
		}
	}
	return &reach
}

func (r *maskReach) mayPass(settings *world.Settings, shape *world.Shape) bool {
	if settings.FilterRule != world.FilterBoth || shape.GroupIndex > 0 {
		return true
	}
	for mask := shape.Mask; mask != 0; mask &= mask - 1 {
		if r[bits.TrailingZeros64(mask)]&shape.Group != 0 {
			return true
		}
	}
	return false
}

// brieflyUngrouped reports whether a body may have left its group only for a moment.
// Games do that in mid-step, so that a body's own rays pass through it.
func (s *scene) brieflyUngrouped(b body) bool {
	midStep := s.frame.Consistency != "" && s.frame.Consistency != world.Clean
	return midStep && !slices.ContainsFunc(b.Shapes, func(shape world.Shape) bool { return shape.Group != 0 })
}

// excuseUngrouped counts such a body as partnered for as long as the broad phase pairs it.
func excuseUngrouped(s *scene, partnered []bool) {
	for _, pair := range s.frame.Pairs {
		for _, id := range [...]world.ID{pair.A, pair.B} {
			if i := s.frame.BodyIndex(id); i >= 0 && s.brieflyUngrouped(s.at(i)) {
				partnered[i], s.undecided = true, true
			}
		}
	}
}

// filterClasses reports false when some body's shapes are unknown.
func filterClasses(s *scene) (classes []filterClass, known bool) {
	positions := map[rules.FilterClass]int{}
	for i := range s.frame.Bodies {
		b := &s.frame.Bodies[i]
		if b.Shapes == nil {
			return nil, false
		}
		for n := range b.Shapes {
			shape := &b.Shapes[n]
			if shape.Sensor || !s.engine.InWorld(b) {
				continue
			}
			class := rules.ClassOf(shape)
			at, known := positions[class]
			if !known {
				at, positions[class], classes = len(classes), len(classes), append(classes, filterClass{shape: shape})
			}
			if members := classes[at].members; len(members) == 0 || members[len(members)-1] != int32(i) {
				classes[at].members = append(members, int32(i))
			}
		}
	}
	return classes, true
}

func hasPartner(s *scene, b body, candidates []int32, budget *int) bool {
	for _, i := range candidates {
		*budget--
		if other := s.at(int(i)); *budget < 0 || s.assemblyOf(other) != s.assemblyOf(b) && s.mayCollide(b, other) {
			return true
		}
	}
	return false
}

func reportAlone(s *scene, b body, ids []world.ID) {
	floor := likelyFloor(s, b)
	if floor.Body == nil || !floor.solid && rules.Solid(floor.Body) {
		return // with nothing else in the world, or only a broken shape, the filter is not to blame
	}
	p := s.foundOn(b, "")
	if p == nil {
		return
	}
	p.Bodies = ids
	parts := ""
	if len(ids) > 1 {
		parts = fmt.Sprintf(", and neither can %s jointed to it", why.Count(len(ids)-1, "body"))
	}
	p.say("%v can't collide with anything%v. It will fall through %v.", b, parts, floor)
	p.blame(s, b, floor)
}

// blame adds why a body passes through another, and what to change.
func (p *Problem) blame(s *scene, b, floor body) bool {
	reasons := why.Against(s.frame, b.Body, floor.Body)
	if len(reasons) == 0 {
		return false
	}
	reason := reasons[0]
	p.Message += " " + reason.Message
	if reason.Object == p.Object {
		p.Field = reason.Field
	}
	p.Hint = why.Remedy(s.frame, reason, b.Body, floor.Body)
	return true
}

// likelyFloor is the body that b was most likely meant to land on: the widest
// immovable one straight below or above it, or failing that any other with a shape.
func likelyFloor(s *scene, b body) (floor body) {
	const most = 256 // this only picks the words, and may run for many bodies
	best := -1.0
	consider := func(other body) {
		if len(other.Shapes) == 0 || s.assemblyOf(other) == s.assemblyOf(b) {
			return
		}
		score := min(other.longest, 1e9)
		if !other.dynamic {
			score += 1e9
		}
		box := other.Bounds()
		if level := b.Position.Add(s.up.Mul(box.Center().Sub(b.Position).Dot(s.up))); !box.Finite() || box.Overlaps(world.Bounds{Min: level, Max: level}) {
			score += 1e9
		}
		if score > best {
			floor, best = other, score
		}
	}
	for _, i := range s.fixed[:min(most, len(s.fixed))] {
		consider(s.at(int(i)))
	}
	for i := 0; i < min(most, len(s.tracks)) && floor.Body == nil; i++ {
		consider(s.at(i))
	}
	return floor
}
