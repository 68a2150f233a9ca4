package check

import (
	"slices"

	"github.com/physbed/physbed/internal/disjoint"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
	"github.com/physbed/physbed/world/rules"
)

// assemblies are the groups of dynamic bodies that joints tie together, such as ragdolls.
type assemblies struct {
	disjoint.Sets
	jointed  []bool
	welded   []bool // a fixed joint makes it one piece with another body
	anchored []bool // by root: tied to something immovable, or to something unknown
}

func (s *scene) assemble() {
	a, n := &s.assemblies, len(s.tracks)
	a.Reset(n)
	a.jointed, a.anchored, a.welded = make([]bool, n), make([]bool, n), make([]bool, n)
	for i := range s.frame.Joints {
		if j := &s.frame.Joints[i]; !j.Disabled {
			s.tie(s.byID(j.A), s.byID(j.B))
			s.tie(s.byID(j.B), s.byID(j.A))
			s.weld(j)
		}
	}
	for i := range s.frame.Cloths {
		for _, anchor := range s.frame.Cloths[i].Anchors {
			s.tie(s.byID(anchor.Body), body{})
		}
	}
	for i, anchored := range a.anchored {
		if anchored {
			a.anchored[a.Root(int32(i))] = true
		}
	}
}

func (s *scene) tie(own, other body) {
	if own.Body == nil || !own.dynamic {
		return
	}
	s.assemblies.jointed[own.index] = true
	if other.Body != nil && other.dynamic && !other.infiniteMass() {
		s.assemblies.Join(own.index, other.index)
	} else {
		s.assemblies.anchored[own.index] = true
	}
}

// weld marks the links of a multibody that a fixed joint joins. Engines merge those, so only their sum need make sense.
func (s *scene) weld(j *world.Joint) {
	for _, b := range []body{s.byID(j.A), s.byID(j.B)} {
		if b.Body != nil && j.Type == world.FixedJoint && (j.Articulated || b.massless()) {
			s.assemblies.welded[b.index] = true
		}
	}
}

func (s *scene) welded(b body) bool { return s.assemblies.welded[b.index] }

func (b body) infiniteMass() bool { return b.Mass.Value > 0 && positive(b.Mass.Value) == 0 }

func (s *scene) assemblyOf(b body) int32 { return s.assemblies.Root(b.index) }
func (s *scene) anchored(b body) bool    { return s.assemblies.anchored[s.assemblyOf(b)] }
func (s *scene) jointed(b body) bool     { return s.assemblies.jointed[b.index] }

// lazy holds what is worked out for a frame only if some rule asks.
type lazy struct {
	bounds []world.Bounds
	tree   *geom.Tree

	ground   world.Opt[float64]
	islands  *islands
	misses   []miss
	restless map[int32]*Problem // by island
}

// broadPhase holds the usable bodies, by position.
func (s *scene) broadPhase() *geom.Tree {
	if s.lazy.tree == nil {
		bounds := make([]world.Bounds, len(s.tracks))
		for i := range bounds {
			if bounds[i] = world.EmptyBounds(); s.tracks[i].usable {
				bounds[i] = s.frame.Bodies[i].Bounds()
			}
		}
		s.lazy.bounds, s.lazy.tree = bounds, geom.NewTree(len(bounds), func(i int) world.Bounds { return bounds[i] })
	}
	return s.lazy.tree
}

// near visits the other bodies whose bounds come within a distance of b's, until visit returns false.
func (s *scene) near(b body, distance float64, visit func(other body) bool) {
	tree := s.broadPhase()
	box := s.lazy.bounds[b.index].Grow(distance)
	tree.Near(box, func(i int) bool {
		return i == int(b.index) || !s.lazy.bounds[i].Overlaps(box) || visit(s.at(i))
	})
}

// mayCollide leaves out the shapes' own filter, which depends on which of them meet.
func (s *scene) mayCollide(a, b body) bool {
	return a.solid && b.solid && !slices.Contains(a.Ignores, b.ID) && !slices.Contains(b.Ignores, a.ID)
}

// within reports whether two bodies have shapes that block each other within a distance.
func (s *scene) within(a, b body, distance float64) bool {
	blocks := func(a, b *world.Shape) bool { return rules.Blocks(s.settings, a, b) }
	return s.mayCollide(a, b) && geom.BodyDistance(a.Body, b.Body, distance, blocks) < distance
}

// inContact reports whether the engine lists a contact between two bodies.
func (s *scene) inContact(a, b world.ID) bool {
	return slices.ContainsFunc(s.frame.ContactsOf(b), func(at int32) bool { return s.frame.Contacts[at].A+s.frame.Contacts[at].B-b == a })
}

// restingGap is how far from its support a body may lie and still rest on it, as engines keep a margin.
func (s *scene) restingGap(b body) float64 { return min(max(b.thinnest/4, 0.01*s.meter), 0.04*s.meter) }
