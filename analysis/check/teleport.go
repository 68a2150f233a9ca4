package check

import (
	"math"

	"github.com/physbed/physbed/world"
)

func init() {
	register(rule{
		Kind:  Kind{"teleport", Warning, "Moved without a velocity", 0.002, "the unexplained movement in one step, in metres"},
		needs: []need{needSteps},
		body:  teleport,
	})
}

func teleport(s *scene, b body) {
	if b.dynamic || !b.moved || b.Motion != world.Kinematic || !b.solid || s.frame.Character(b.ID) != nil {
		return
	}
	old := s.lastStep(b)
	if old == nil {
		return
	}
	radius := positive(b.longest) / 2
	turned := 2 * math.Acos(min(1, math.Abs(b.Rotation.Normalize().Dot(old.Rotation.Normalize()))))
	moved := b.WorldCenterOfMass().Sub(old.WorldCenterOfMass()).Len() + turned*radius
	jump := unexplained(s, b, old) + max(0, turned-max(b.spin, old.AngularVelocity.Len())*s.elapsed)*radius
	if jump < moved/2 || moved <= s.limit*s.meter+2*floatSpacing(s, b.Position.Len()) || moved < 2*s.slack(b) && jump < moved {
		return
	}
	load := loadOf(s, b)
	if load.Body == nil {
		return
	}
	if before := s.lastStep(load); before != nil && unexplained(s, load, before) > 0.25*s.meter {
		return // the game has put both somewhere else
	}
	s.foundOn(b, "linearVelocity").also(load.ID).say("%v moved %v in one step, where its velocity of %v explains %v. %v, which it touches, will be left behind or be knocked away.",
		b, s.length(moved), s.speed(b.speed), s.length(b.peakSpeed()*s.elapsed), load).
		hint("Move it by its velocity or through the engine's kinematic target, and not by setting its position.")
}

// loadOf finds a dynamic body that touches b, or did a step ago.
func loadOf(s *scene, b body) (load body) {
	for _, frame := range []*world.Frame{s.frame, s.previous} {
		for _, i := range frame.ContactsOf(b.ID) {
			c := &frame.Contacts[i]
			if other := s.byID(c.A + c.B - b.ID); other.Body != nil && other.dynamic && other.solid {
				return other
			}
		}
	}
	if s.frame.Contacts == nil || len(s.sleepers) > 0 { // engines may drop a sleeper's contacts
		s.near(b, 0.04*s.meter, func(other body) bool {
			if other.dynamic && (other.Asleep || s.frame.Contacts == nil) && s.within(b, other, s.restingGap(other)) {
				load = other
			}
			return load.Body == nil
		})
	}
	return load
}
