package replay

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/physbed/physbed/world"
)

// neighbourhood is the bodies and cloths that a cut keeps, and where they go.
type neighbourhood struct {
	ids    map[world.ID]bool
	region []world.Bounds // a box for all that each moving one, and each chosen one, passes through
	whole  world.Bounds
}

func (n *neighbourhood) overlaps(bounds world.Bounds) bool {
	return n.whole.Overlaps(bounds) && slices.ContainsFunc(n.region, bounds.Overlaps)
}

// item is a body or a cloth in one frame.
type item struct {
	id     world.ID
	bounds world.Bounds
	motion world.Motion
	// blind is set where contacts don't tell what it touches: some engines drop a sleeper's.
	blind bool
}

func itemsOf(frame *world.Frame) []item {
	items := make([]item, 0, len(frame.Bodies)+len(frame.Cloths))
	for i := range frame.Bodies {
		body := &frame.Bodies[i]
		bounds := body.Bounds()
		if bounds.Empty() {
			bounds = world.EmptyBounds().Add(body.Position)
		}
		blind := frame.Contacts == nil || body.Asleep && len(frame.ContactsOf(body.ID)) == 0
		items = append(items, item{body.ID, bounds, body.Motion, blind})
	}
	for _, character := range frame.Characters { // it falls and is blocked as a dynamic body is
		if i := frame.BodyIndex(character.Body); i >= 0 {
			items[i].motion = world.Dynamic
		}
	}
	for i := range frame.Cloths {
		items = append(items, item{frame.Cloths[i].ID, frame.Cloths[i].Bounds(), world.Dynamic, true})
	}
	return items
}

// touchingMeters is the gap between bounds that still counts as touching.
const touchingMeters = 0.02

func touchingGap(frame *world.Frame) float64 {
	if scale := frame.Settings.MetersPerUnit; scale > 0 {
		return touchingMeters / scale
	}
	return touchingMeters
}

// survey gathers, over a range of frames, what is near the chosen objects and what holds on to what.
type survey struct {
	near   []world.Ref
	radius float64
	chosen map[world.ID]bool
	ids    map[world.ID]bool
	pulls  map[[2]world.ID]bool // keeping the first keeps the second
	swept  map[world.ID]world.Bounds
	ground map[world.ID]world.Bounds // all below a chosen body
}

func findNeighbourhood(ctx context.Context, from world.Seekable, near []world.Ref, radius float64, progress Progress) (*neighbourhood, error) {
	s := survey{
		near: near, radius: radius, chosen: map[world.ID]bool{}, ids: map[world.ID]bool{}, pulls: map[[2]world.ID]bool{},
		swept: map[world.ID]world.Bounds{}, ground: map[world.ID]world.Bounds{},
	}
	for pass, step := range []func(*world.Frame){s.link, s.sweep} {
		err := visit(ctx, from, func(done, total int) {
			if progress != nil {
				progress(pass*total+done, 2*total)
			}
		}, func(frame *world.Frame) error {
			step(frame)
			return nil
		})
		if err != nil {
			return nil, err
		}
		if len(s.chosen) == 0 {
			return nil, errors.New("no body to cut around is in those frames; pick a body, a cloth or a joint that is")
		}
		if pass == 0 {
			s.spread()
		}
	}
	n := &neighbourhood{ids: s.ids, whole: world.EmptyBounds()}
	n.region = slices.AppendSeq(slices.Collect(maps.Values(s.swept)), maps.Values(s.ground))
	for _, bounds := range n.region {
		n.whole = n.whole.Union(bounds)
	}
	return n, nil
}

func (s *survey) choose(frame *world.Frame) {
	for _, ref := range s.near {
		ids := []world.ID{ref.ID}
		if joint := frame.Joint(ref.ID); ref.Kind == world.KindJoint && joint != nil {
			ids = []world.ID{joint.A, joint.B}
		} else if ref.Kind != world.KindBody && ref.Kind != world.KindCloth {
			continue
		}
		for _, id := range ids {
			if frame.Body(id) != nil || frame.Cloth(id) != nil {
				s.chosen[id], s.ids[id] = true, true
			}
		}
	}
}

// link notes what is near, and what touches or is jointed to what. Only what
// moves passes that on: the floor touches everything, and would keep it all.
func (s *survey) link(frame *world.Frame) {
	s.choose(frame)
	items := itemsOf(frame)
	for _, centre := range world.Keep(items, func(it *item) bool { return s.chosen[it.id] && !it.bounds.Empty() }) {
		for _, other := range items {
			if !other.bounds.Empty() && centre.bounds.Gap(other.bounds) <= s.radius {
				s.ids[other.id] = true
			}
		}
	}
	tie := func(a, b world.ID, passesOn world.Motion) {
		for _, pair := range [][2]world.ID{{a, b}, {b, a}} {
			if body := frame.Body(pair[0]); body != nil && body.Motion <= passesOn || s.chosen[pair[0]] || body == nil && frame.Cloth(pair[0]) != nil {
				s.pulls[pair] = true
			}
		}
	}
	for i := range frame.Contacts {
		tie(frame.Contacts[i].A, frame.Contacts[i].B, world.Dynamic)
	}
	for _, joint := range frame.Joints {
		tie(joint.A, joint.B, world.Kinematic)
	}
	for _, cloth := range frame.Cloths {
		for _, anchor := range cloth.Anchors {
			tie(cloth.ID, anchor.Body, world.Kinematic)
		}
	}
	hold := func(body world.ID, other world.Opt[world.ID]) {
		if other.Known {
			s.pulls[[2]world.ID{body, other.Value}] = true
		}
	}
	for _, character := range frame.Characters {
		hold(character.Body, character.GroundBody)
		for _, touched := range character.Touches {
			hold(character.Body, world.Some(touched))
		}
	}
	for _, vehicle := range frame.Vehicles {
		for _, wheel := range vehicle.Wheels {
			hold(vehicle.Body, wheel.GroundBody)
		}
	}
	blindTouches(items, touchingGap(frame), func(a, b world.ID) { tie(a, b, world.Dynamic) })
}

func (s *survey) spread() {
	pulled := map[world.ID][]world.ID{}
	for pair := range s.pulls {
		pulled[pair[0]] = append(pulled[pair[0]], pair[1])
	}
	for queue := slices.Collect(maps.Keys(s.ids)); len(queue) > 0; queue = queue[1:] {
		for _, id := range pulled[queue[0]] {
			if !s.ids[id] && id != world.NoBody {
				s.ids[id], queue = true, append(queue, id)
			}
		}
	}
}

// sweep notes where the kept objects go, and keeps the scenery that they reach,
// contact or not: the floor that a body falls through is the point of the file.
func (s *survey) sweep(frame *world.Frame) {
	items, gap := itemsOf(frame), touchingGap(frame)
	reach := neighbourhood{whole: world.EmptyBounds()}
	for _, it := range items {
		if !s.chosen[it.id] && (!s.ids[it.id] || it.motion != world.Dynamic) {
			continue
		}
		// A step's travel counts too, since a fast body may pass through without overlapping.
		bounds := it.bounds.Grow(gap)
		if body := frame.Body(it.id); body != nil && frame.Dt.Known && world.Finite(body.LinearVelocity) {
			travel := body.LinearVelocity.Mul(frame.Dt.Value)
			bounds = bounds.Add(bounds.Min.Add(travel)).Add(bounds.Max.Add(travel))
		}
		if s.chosen[it.id] && it.motion == world.Dynamic && !bounds.Empty() {
			ground := below(bounds, frame.Settings)
			s.ground[it.id] = ground.Union(cmp.Or(s.ground[it.id], ground))
		}
		reach.region, reach.whole = append(reach.region, bounds), reach.whole.Union(bounds)
		if last, ok := s.swept[it.id]; ok {
			s.swept[it.id] = last.Union(bounds.Grow(s.radius))
		} else {
			s.swept[it.id] = bounds.Grow(s.radius)
		}
	}
	for _, it := range items {
		if it.motion != world.Dynamic && !s.ids[it.id] && (reach.overlaps(it.bounds) || it.motion == world.Static && s.isGround(it.bounds)) {
			s.ids[it.id] = true
		}
	}
}

// below stretches bounds down for ever, since a body in the air needs somewhere to land when it is simulated.
func below(bounds world.Bounds, settings *world.Settings) world.Bounds {
	for axis, up := range settings.UpVector() {
		if up > 0 {
			bounds.Min[axis] = math.Inf(-1)
		} else if up < 0 {
			bounds.Max[axis] = math.Inf(1)
		}
	}
	return bounds
}

func (s *survey) isGround(bounds world.Bounds) bool {
	for _, ground := range s.ground {
		if ground.Overlaps(bounds) {
			return true
		}
	}
	return false
}
