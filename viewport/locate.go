package viewport

import (
	"slices"

	"github.com/physbed/physbed/world"
)

// Locate finds a point that stands for an object. It reports false when the frame
// is nil or lacks the object, or when the point is not finite.
func Locate(frame *world.Frame, ref world.Ref) (world.Vec3, bool) {
	if frame == nil {
		return world.Vec3{}, false
	}
	switch ref.Kind {
	case world.KindBody:
		if body := frame.Body(ref.ID); body != nil {
			return body.Position, body.Pose.Finite()
		}
	case world.KindCloth:
		if cloth := frame.Cloth(ref.ID); cloth != nil {
			bounds := cloth.Bounds()
			return bounds.Center(), bounds.Finite() && !blownUp(cloth)
		}
	case world.KindJoint:
		if joint := frame.Joint(ref.ID); joint != nil {
			return JointAnchor(frame, joint)
		}
	case world.KindCast:
		if cast := frame.Cast(ref.ID); cast != nil {
			return CastEnd(cast), world.Finite(CastEnd(cast))
		}
	default:
	}
	return world.Vec3{}, false
}

// JointAnchor is where a joint is drawn: at its first frame or, when that is
// unknown, between its bodies.
func JointAnchor(frame *world.Frame, joint *world.Joint) (world.Vec3, bool) {
	if a, _, ok := frame.JointFrames(joint); ok {
		return a.Position, world.Finite(a.Position)
	}
	bounds := world.EmptyBounds()
	for _, id := range []world.ID{joint.A, joint.B} {
		if body := frame.Body(id); body != nil {
			bounds = bounds.Add(body.Position)
		}
	}
	return bounds.Center(), bounds.Finite()
}

// CastEnd is where a cast's path stops: at its hit, or at its far end.
func CastEnd(cast *world.Cast) world.Vec3 {
	if cast.Hit == nil {
		return cast.To
	}
	return cast.From.Add(cast.To.Sub(cast.From).Mul(cast.Hit.Fraction))
}

// Mark is where an object that can't be drawn is marked: where it was last seen
// or, if only its rotation is lost, where it is.
func (v *View) Mark(ref world.Ref) (world.Vec3, bool) {
	if at, ok := Locate(v.Frame, ref); ok {
		return at, true
	}
	if body := v.Frame.Body(ref.ID); body != nil && world.Finite(body.Position) {
		return body.Position, true
	}
	at, seen := v.LastSeen[ref.ID]
	if cloth := v.Frame.Cloth(ref.ID); !seen && cloth != nil {
		return cloth.Bounds().Center(), cloth.Bounds().Finite()
	}
	return at, seen
}

// maxLastSeen bounds the search when a whole world turns to NaN.
const maxLastSeen = 256

// LastSeen finds where the bodies and cloths that are NaN in a frame last had a
// place. The frame is at that position in its source, and frameAt gives earlier
// ones, or nil for those that are gone. With no NaN it reads none and returns nil.
func LastSeen(frame *world.Frame, position int, frameAt func(position int) *world.Frame) map[world.ID]world.Vec3 {
	lost := Lost(frame)
	if len(lost) == 0 {
		return nil
	}
	marks := map[world.ID]world.Vec3{}
	var search func(refs []world.Ref, low, high int)
	// A NaN stays, so bisect, for all the objects at once to read each frame once.
	search = func(refs []world.Ref, low, high int) {
		if len(refs) == 0 || low >= high {
			return
		}
		middle := (low + high) / 2
		earlier := frameAt(middle)
		var before, after []world.Ref
		for _, ref := range refs {
			at, placed := Locate(earlier, ref)
			if placed {
				marks[ref.ID] = at
			}
			if placed || earlier == nil || earlier.Body(ref.ID) == nil && earlier.Cloth(ref.ID) == nil {
				after = append(after, ref)
			} else {
				before = append(before, ref)
			}
		}
		search(before, low, middle)
		search(after, middle+1, high)
	}
	search(lost[:min(len(lost), maxLastSeen)], 0, position)
	return marks
}

// blownUp reports a cloth with any NaN. Its other points have often flown off too, so they don't place it.
func blownUp(cloth *world.Cloth) bool {
	return slices.ContainsFunc(cloth.Points, func(point world.Vec3) bool { return !world.Finite(point) })
}

// Lost lists the bodies and cloths that a NaN has left with no place.
func Lost(frame *world.Frame) []world.Ref {
	var lost []world.Ref
	for i := range frame.Bodies {
		if !frame.Bodies[i].Pose.Finite() {
			lost = append(lost, world.BodyRef(frame.Bodies[i].ID))
		}
	}
	for i := range frame.Cloths {
		if cloth := &frame.Cloths[i]; blownUp(cloth) {
			lost = append(lost, world.Ref{Kind: world.KindCloth, ID: cloth.ID})
		}
	}
	return lost
}
