package check

import (
	"slices"

	"github.com/physbed/physbed/world"
)

func init() {
	register(rule{
		Kind:  Kind{Code: "asleep-in-air", Severity: Warning, Title: "Asleep in mid-air"},
		needs: []need{needShapes},
		frame: asleepInAir,
	})
}

// support is a sleeper and a body that geometry showed it to touch. It holds
// until one of them moves, so a sleeping world is measured only once.
type support struct{ sleeper, other world.ID }

func asleepInAir(s *scene) {
	if len(s.sleepers) == 0 {
		s.supports = s.supports[:0]
		return
	}
	// Sleepers that touch are one set, and those that something else holds are in set 0.
	held := &s.held
	held.Reset(len(s.tracks) + 1)
	lean := func(sleeper, other body) bool {
		if other.Body == nil || !other.dynamic || !other.Asleep {
			return held.Join(sleeper.index+1, 0)
		}
		return held.Join(sleeper.index+1, other.index+1)
	}
	s.supports = slices.DeleteFunc(s.supports, func(known support) bool {
		sleeper, other := s.byID(known.sleeper), s.byID(known.other)
		return sleeper.Body == nil || other.Body == nil || sleeper.moved || other.moved || !sleeper.Asleep || !lean(sleeper, other)
	})
	for _, i := range s.sleepers {
		if b := s.at(int(i)); s.jointed(b) {
			lean(b, s.at(int(s.assemblyOf(b))))
		}
	}
	loose := func(b body) bool { return held.Root(b.index+1) != 0 }

	for _, i := range s.sleepers {
		if b := s.at(int(i)); loose(b) && (b.Shapes == nil || s.anchored(b) || s.frame.Vehicle(b.ID) != nil || s.frame.Character(b.ID) != nil || b.infiniteMass() || b.massless() || s.gravity(b) == world.Vec3{}) {
			lean(b, body{})
		} else if loose(b) {
			findSupport(s, b, lean, loose)
		}
	}
	if !slices.ContainsFunc(s.sleepers, func(i int32) bool { return loose(s.at(int(i))) }) || !leanOnUnmeasured(s, lean) {
		return
	}
	for _, i := range s.sleepers {
		if b := s.at(int(i)); loose(b) {
			s.foundOn(b, "asleep").say("%v is asleep with nothing under it or holding it. It will hang in the air until something bumps it.", b).
				hint("Wake the bodies that rest on something before you move or remove it, and don't spawn bodies asleep in the air.")
		}
	}
}

func findSupport(s *scene, b body, lean func(sleeper, other body) bool, loose func(body) bool) {
	gap := s.restingGap(b)
	const meshMargin = 0.04 // metres that a mesh may keep things off its triangles
	s.near(b, gap+meshMargin*s.meter, func(other body) bool {
		if other.dynamic && other.Asleep && s.held.Root(other.index+1) == s.held.Root(b.index+1) {
			return true
		}
		reach := gap
		if len(other.Shapes) > 0 && other.Shapes[0].Mesh != nil {
			reach += positive(other.Shapes[0].Margin.Value)
		}
		if s.within(b, other, reach) && lean(b, other) {
			s.supports = append(s.supports, support{b.ID, other.ID})
		}
		return loose(b)
	})
}

// leanOnUnmeasured trusts the engine's contacts with things whose geometry is
// unknown. It reports false when there are such things and no contacts to trust.
func leanOnUnmeasured(s *scene, lean func(sleeper, other body) bool) bool {
	unmeasured := func(b body) bool { return b.Body == nil || b.Shapes == nil || !b.valid }
	for i := range s.frame.Contacts {
		a, b := s.byID(s.frame.Contacts[i].A), s.byID(s.frame.Contacts[i].B)
		if unmeasured(a) {
			a, b = b, a
		}
		if !unmeasured(a) && unmeasured(b) {
			lean(a, body{})
		}
	}
	return s.frame.Contacts != nil || !slices.ContainsFunc(s.frame.Bodies, func(b world.Body) bool { return b.Shapes == nil })
}
