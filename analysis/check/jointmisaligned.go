package check

import (
	"math"

	"github.com/physbed/physbed/world"
)

func init() {
	register(rule{
		Kind:  Kind{"joint-misaligned", Warning, "Joint's axes disagree", 10, "the angle between the two axes, in degrees"},
		needs: []need{needJointFrames},
		joint: jointMisaligned,
	})
}

var xAxis = world.Vec3{1, 0, 0}

func jointMisaligned(s *scene, j link) {
	if j.Type != world.HingeJoint && j.Type != world.SliderJoint {
		return
	}
	a, b, ok := j.frames()
	if !ok || j.Articulated {
		return
	}
	angle := math.Acos(max(-1, min(1, a.Rotation.Rotate(xAxis).Normalize().Dot(b.Rotation.Rotate(xAxis).Normalize()))))
	// A hard knock twists any joint for a few steps.
	knocked := 0.0
	for _, side := range []body{j.a, j.b} {
		if side.Body != nil && side.solid {
			knocked += 2 * side.recentSpeed * s.step() / side.longest
		}
	}
	if angle-min(knocked, math.Pi/3) > s.limit*math.Pi/180 {
		s.foundAt(j.Joint, "frameA.rotation").say("The axis of %v differs by %v degrees between %v and %v. The part will twist round at the start, or wobble as it moves.",
			j, angle*180/math.Pi, s.nameOf(j.A), s.nameOf(j.B)).
			hint("Give the axis in each body's own space, so that both point the same way in the world.")
	}
}
