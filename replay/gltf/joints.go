package gltf

import (
	"math"
	"slices"
	"strings"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

func isLocked(axis world.JointAxis) bool {
	return axis.Limits == world.Locked.Limits && !axis.LimitStiffness.Known
}
func isFree(axis world.JointAxis) bool { return axis == world.JointAxis{} }

func (im *importer) readJoints() {
	for i := range im.doc.Nodes {
		n := &im.doc.Nodes[i]
		own, omi := n.physics()
		if own.Joint == nil || !im.places[i].inScene || im.err != nil {
			continue
		}
		_, _, joints := im.libraries(omi)
		settings := item(joints.Joints, own.Joint.Joint)
		if settings == nil || item(im.doc.Nodes, own.Joint.ConnectedNode) == nil {
			im.warnings.Add("the joint of node %d %.60q is left out: its settings or its other node are missing", i, n.Name)
			continue
		}
		def := &world.JointDef{Name: n.Name, CollideConnected: own.Joint.EnableCollision}
		def.A, def.FrameA = im.attachment(i)
		def.B, def.FrameB = im.attachment(*own.Joint.ConnectedNode)
		if im.spend(len(settings.Limits)+len(settings.Drives)) == nil {
			// Godot writes its solver's bias, which has no unit, where the stiffness of a limit belongs.
			settings.apply(def, omi, omi && strings.HasPrefix(im.doc.Asset.Generator, "Godot"))
		}
		lo.FromPtrOr(n.Extras.value, nodeExtras{}).restoreJoint(def)
		im.frame.Joints = append(im.frame.Joints, world.Joint{ID: world.ID(len(im.frame.Joints) + 1), JointDef: def})
	}
}

func (im *importer) attachment(index int) (world.ID, world.Opt[world.Pose]) {
	pose, _, _ := decompose(im.places[index].matrix)
	owner := im.places[index].body
	if scenery := im.places[index].collider; owner == noNode && scenery != noNode {
		owner = im.owner(scenery, false) // It is as fixed as the world, and the joint says whether the two collide.
	}
	if body := im.bodyOf[owner]; body != nil {
		return body.ID, world.Some(body.Inverse().Mul(pose))
	}
	return world.NoBody, world.Some(pose)
}

// apply turns limits and drives into the simplest type of joint that has them.
func (s *jointSettings) apply(def *world.JointDef, omi, firmLimits bool) {
	axes := make([]world.JointAxis, 6)
	var distance world.JointAxis
	coneAxis := -1
	for _, limit := range s.Limits {
		bounds := [2]float64{lo.FromPtrOr(limit.Min, math.Inf(-1)), lo.FromPtrOr(limit.Max, math.Inf(1))}
		if limit.Min == nil && limit.Max == nil {
			continue
		}
		var soft world.JointAxis
		if lo.FromPtrOr(limit.Stiffness, -1) > 0 && !firmLimits {
			soft.LimitStiffness, soft.LimitDamping = optional(limit.Stiffness), optional(limit.Damping)
		}
		// On several axes, KHR bounds one distance or one angle.
		round := !omi || limit.Min == nil || *limit.Min == 0
		if round && len(limit.LinearAxes) == 3 && bounds[1] > 0 {
			if soft.LimitStiffness.Known && bounds[0] == bounds[1] {
				distance.Stiffness, distance.Damping, distance.Target = soft.LimitStiffness, soft.LimitDamping, world.Some(bounds[0])
			} else {
				distance.Limits = world.Some([2]float64{max(0, bounds[0]), bounds[1]})
				distance.LimitStiffness, distance.LimitDamping = soft.LimitStiffness, soft.LimitDamping
			}
		}
		if round && len(limit.AngularAxes) == 2 && bounds[1] > 0 {
			coneAxis = 3 - limit.AngularAxes[0] - limit.AngularAxes[1]
		}
		limitAxes(axes[:3], limit.LinearAxes, bounds, round, soft)
		limitAxes(axes[3:], limit.AngularAxes, bounds, round, soft)
	}
	for _, drive := range s.Drives {
		group := axes[:3]
		if strings.EqualFold(drive.Type, "angular") {
			group = axes[3:]
		}
		if axis := item(group, &drive.Axis); axis != nil {
			drive.apply(axis)
		}
	}
	classify(def, axes, distance, coneAxis)
}

func limitAxes(axes []world.JointAxis, picked []int, bounds [2]float64, round bool, soft world.JointAxis) {
	if round && len(picked) > 1 {
		bounds[0] = 0 - bounds[1]
	}
	for _, i := range picked {
		if axis := item(axes, &i); axis != nil {
			old := axis.Limits.Or(bounds)
			axis.Limits = world.Some([2]float64{max(old[0], bounds[0]), min(old[1], bounds[1])})
			axis.LimitStiffness, axis.LimitDamping = soft.LimitStiffness, soft.LimitDamping
		}
	}
}

// firmMotor is the damping that stands for a motor that always reaches its speed, which a drive does only through damping.
const firmMotor = 1e6

// apply keeps a drive as [rules.Engine.Drives] reads it: the damping pulls towards the motor's speed, and the motor's force caps the whole.
func (d jointDrive) apply(axis *world.JointAxis) {
	stiffness, damping := lo.FromPtrOr(d.Stiffness, 0), lo.FromPtrOr(d.Damping, 0)
	if stiffness <= 0 && damping <= 0 {
		return
	}
	axis.Acceleration, axis.MotorForce = strings.EqualFold(d.Mode, "acceleration"), optional(d.MaxForce)
	if stiffness > 0 {
		axis.Stiffness, axis.Target = world.Some(stiffness), world.Some(lo.FromPtrOr(d.PositionTarget, 0))
	}
	firm := stiffness <= 0 && damping == firmMotor
	if !firm {
		axis.Damping = optional(d.Damping)
	}
	if speed := lo.FromPtrOr(d.VelocityTarget, 0); speed != 0 || firm {
		axis.MotorSpeed = world.Some(speed)
	}
}

// onlyOpen returns the one axis that is not locked, or -1.
func onlyOpen(axes []world.JointAxis) int {
	i := slices.IndexFunc(axes, func(axis world.JointAxis) bool { return !isLocked(axis) })
	if i >= 0 && !lo.EveryBy(axes[i+1:], isLocked) {
		return -1
	}
	return i
}

func classify(def *world.JointDef, axes []world.JointAxis, distance world.JointAxis, coneAxis int) {
	linear, angular := axes[:3], axes[3:]
	pinned, open := lo.EveryBy(linear, isLocked), onlyOpen(axes)
	switch {
	case lo.EveryBy(axes, isLocked):
		def.Type = world.FixedJoint
	case pinned && lo.EveryBy(angular, isFree):
		def.Type = world.BallJoint
	case !isFree(distance) && lo.EveryBy(angular, isFree):
		def.Type, def.JointAxis = world.DistanceJoint, distance
	case open >= 0:
		def.Type, def.JointAxis = world.SliderJoint, axes[open]
		if pinned {
			def.Type = world.HingeJoint
		}
		turnToX(def, open%3)
	case pinned && coneAxis >= 0 && coneAxis < 3:
		def.Type, def.Axes = world.ConeJoint, slices.Concat(linear, angular[coneAxis:], angular[:coneAxis])
		turnToX(def, coneAxis)
	default:
		def.Type, def.Axes = world.GenericJoint, axes
	}
}

// turnToX cycles the axes of both frames, so that the given one becomes X.
func turnToX(def *world.JointDef, axis int) {
	xToY := world.Pose{Rotation: world.QuatOf(0.5, 0.5, 0.5, 0.5)}
	for range axis {
		def.FrameA.Value, def.FrameB.Value = def.FrameA.Value.Mul(xToY), def.FrameB.Value.Mul(xToY)
	}
}
