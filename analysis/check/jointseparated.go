package check

import (
	"github.com/physbed/physbed/world"
)

func init() {
	register(rule{
		Kind:  Kind{"joint-separated", Warning, "Joint pulled apart", 0.1, "the gap as a share of the smaller body's length"},
		needs: []need{needJointFrames},
		joint: jointSeparated,
	})
}

func jointSeparated(s *scene, j link) {
	a, b, ok := j.frames()
	if !ok || j.Articulated && !betweenSteps(s.frame) {
		return
	}
	// Either frame may be the one whose axes the engine slides along.
	apart := b.Position.Sub(a.Position)
	gap := min(lockedPart(j.JointDef, a.Rotation, apart), lockedPart(j.JointDef, b.Rotation, apart))
	small, length := smaller(j.a, j.b), 0.5*s.meter // for links that have no shapes
	if small.Body != nil && small.solid {
		length = small.longest
	}
	// A hard knock opens any joint for a few steps.
	if !(gap-min(s.slack(j.a)+s.slack(j.b), length) > s.limit*length) {
		return
	}
	if s.elapsed == 0 && s.previous != nil && small.Body != nil && gap-unseenImpact(s, small) <= s.limit*length {
		return
	}
	s.foundAt(j.Joint, "frameA.position").say("The two ends of %v are %v apart. %v and %v will show a gap, or snap together violently.",
		j, s.length(gap), s.nameOf(j.A), s.nameOf(j.B)).
		hint("If it starts so, make both anchors the same point in the world. If it stretches under load, even out the masses or add solver iterations.")
}

// lockedPart is how much of the offset between a joint's frames lies along axes that the joint locks.
func lockedPart(j *world.JointDef, frame world.Quat, offset world.Vec3) float64 {
	offset = frame.Conjugate().Rotate(offset)
	switch j.Type {
	case world.DistanceJoint:
		return 0
	case world.SliderJoint:
		offset[0] = 0
	case world.GenericJoint:
		for i := range offset {
			if i >= len(j.Axes) || j.Axes[i].Limits != world.Some([2]float64{}) || j.Axes[i].LimitStiffness.Known {
				offset[i] = 0
			}
		}
	default:
	}
	return offset.Len()
}

// unseenImpact is what a neighbour may have done to a body between two samples.
func unseenImpact(s *scene, b body) (slack float64) {
	s.near(b, 4*b.longest, func(other body) bool {
		slack = max(slack, s.slack(other))
		return true
	})
	return min(2*slack, b.longest)
}

// frames places the joint's two frames in the world, when they are known and its bodies are valid.
func (j link) frames() (a, b world.Pose, ok bool) {
	place := func(id world.ID, owner body, frame world.Opt[world.Pose]) (world.Pose, bool) {
		if owner.Body == nil {
			return frame.Value, frame.Known && id == world.NoBody
		}
		return owner.Mul(frame.Value), frame.Known && owner.usable
	}
	a, okA := place(j.A, j.a, j.FrameA)
	b, okB := place(j.B, j.b, j.FrameB)
	return a, b, okA && okB
}
