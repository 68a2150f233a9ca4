package check

import (
	"math"

	"github.com/physbed/physbed/analysis/why"
	"github.com/physbed/physbed/world"
)

func init() {
	register(rule{
		Kind: Kind{"stiff-spring", Warning, "Spring too stiff for the step", 2, "the step times the spring's angular frequency"},
		joint: func(s *scene, j link) {
			if j.Type == world.SliderJoint || j.Type == world.DistanceJoint {
				stiffSpring(s, j, &j.JointAxis, 0, -1)
			} else {
				stiffSpring(s, j, &j.JointAxis, 3, -1)
			}
			for axis := range j.Axes {
				if limits := j.Axes[axis].Limits; !limits.Known || limits.Value[0] != limits.Value[1] {
					stiffSpring(s, j, &j.Axes[axis], axis, axis)
				}
			}
		},
	})
}

// A freedom is travel along X, Y or Z, from 0, or rotation about them, from 3.
func stiffSpring(s *scene, j link, spring *world.JointAxis, freedom, axis int) {
	stiffness := spring.Stiffness.Value
	if positive(stiffness) == 0 {
		return
	}
	stable := s.engine.StableSpring(j.JointDef, spring)
	if stable.Value {
		return
	}
	if s.dt == 0 {
		s.giveUp(needs[needStepLength].reason)
		return
	}
	yielding := yield(j.a, j.FrameA, freedom) + yield(j.b, j.FrameB, freedom)
	if spring.Acceleration {
		yielding = 1
	}
	ratio := s.dt * math.Sqrt(stiffness*yielding)
	if !(ratio > s.limit) {
		return
	}
	if !stable.Known {
		s.giveUp("A spring is stiff for the step, and whether this engine keeps such springs stable is not known.")
		return
	}
	s.foundAt(j.Joint, axisField(axis, "stiffness")).say("%v has a stiffness of %v, so it would swing %v times a second, and the engine takes only %v steps. It will buzz, or blow up.",
		j, stiffness, ratio/s.dt/(2*math.Pi), 1/s.dt).
		hint("Lower the stiffness to under " + why.Number(stiffness*s.limit*s.limit/(ratio*ratio)) + ", make the part heavier, or take shorter steps.")
}

// yield is the inverse of a body's mass, or of its inertia about the joint's axis. It is zero when unknown.
func yield(b body, frame world.Opt[world.Pose], freedom int) float64 {
	mass := b.finiteMass()
	switch {
	case mass == 0:
		return 0
	case freedom < 3:
		return 1 / mass
	case !b.Inertia.Known:
		return 0
	}
	var axis world.Vec3
	axis[freedom%3] = 1
	anchor := frame.Or(world.At(b.CenterOfMass.Value))
	axis = anchor.Rotation.Rotate(axis)
	inertia := mass * anchor.Position.Sub(b.CenterOfMass.Value).Cross(axis).LenSqr()
	for i, share := range b.InertiaRotation.Or(world.NoRotation()).Conjugate().Rotate(axis) {
		if b.Inertia.Value[i] == 0 && math.Abs(share) > 0.01 {
			return 0 // locked
		}
		inertia += share * share * b.Inertia.Value[i]
	}
	return positive(1 / inertia)
}
