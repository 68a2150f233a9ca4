package gltf

import (
	"math"
	"slices"
	"strings"

	"github.com/physbed/physbed/world"
)

var locked = world.JointAxis{Limits: world.Some([2]float64{})}

func isLocked(axis world.JointAxis) bool { return axis.Limits == locked.Limits }
func isFree(axis world.JointAxis) bool   { return axis == world.JointAxis{} }

func every(axes []world.JointAxis, test func(world.JointAxis) bool) bool {
	return !slices.ContainsFunc(axes, func(axis world.JointAxis) bool { return !test(axis) })
}

func (im *importer) readJoints() {
	for i := range im.doc.Nodes {
		n := &im.doc.Nodes[i]
		own, omi := n.physics()
		if own.Joint == nil || im.err != nil {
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
			settings.apply(def, omi)
		}
		im.frame.Joints = append(im.frame.Joints, world.Joint{ID: world.ID(len(im.frame.Joints) + 1), JointDef: def})
	}
}

func (im *importer) attachment(index int) (world.ID, world.Opt[world.Pose]) {
	pose, _, _ := decompose(im.places[index].matrix)
	if body := im.bodyOf[im.places[index].body]; body != nil {
		return body.ID, world.Some(body.Inverse().Mul(pose))
	}
	return world.NoBody, world.Some(pose)
}

// apply turns limits and drives into the simplest type of joint that has them.
// Limits are firm: the stiffness that files give them is seldom physical.
func (s *jointSettings) apply(def *world.JointDef, omi bool) {
	axes := make([]world.JointAxis, 6)
	var distance world.Opt[[2]float64]
	coneAxis := -1
	for _, limit := range s.Limits {
		bounds := [2]float64{or(limit.Min, math.Inf(-1)), or(limit.Max, math.Inf(1))}
		if limit.Min == nil && limit.Max == nil {
			continue
		}
		// On several axes, KHR bounds one distance or one angle.
		round := !omi || limit.Min == nil || *limit.Min == 0
		if round && len(limit.LinearAxes) == 3 && bounds[1] > 0 {
			distance = world.Some([2]float64{max(0, bounds[0]), bounds[1]})
		}
		if round && len(limit.AngularAxes) == 2 && bounds[1] > 0 {
			coneAxis = 3 - limit.AngularAxes[0] - limit.AngularAxes[1]
		}
		limitAxes(axes[:3], limit.LinearAxes, bounds, round)
		limitAxes(axes[3:], limit.AngularAxes, bounds, round)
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

func limitAxes(axes []world.JointAxis, picked []int, bounds [2]float64, round bool) {
	if round && len(picked) > 1 {
		bounds[0] = 0 - bounds[1]
	}
	for _, i := range picked {
		if axis := item(axes, &i); axis != nil {
			old := axis.Limits.Or(bounds)
			axis.Limits = world.Some([2]float64{max(old[0], bounds[0]), min(old[1], bounds[1])})
		}
	}
}

func (d jointDrive) apply(axis *world.JointAxis) {
	if or(d.Stiffness, 0) > 0 {
		axis.Stiffness, axis.Damping, axis.Target = optional(d.Stiffness), optional(d.Damping), world.Some(or(d.PositionTarget, 0))
	} else if or(d.VelocityTarget, 0) != 0 || d.MaxForce != nil {
		axis.MotorSpeed, axis.MotorForce = world.Some(or(d.VelocityTarget, 0)), world.Some(or(d.MaxForce, math.Inf(1)))
	} else {
		axis.Damping = optional(d.Damping)
	}
}

// onlyOpen returns the one axis that is not locked, or -1.
func onlyOpen(axes []world.JointAxis) int {
	i := slices.IndexFunc(axes, func(axis world.JointAxis) bool { return !isLocked(axis) })
	if i >= 0 && !every(axes[i+1:], isLocked) {
		return -1
	}
	return i
}

func classify(def *world.JointDef, axes []world.JointAxis, distance world.Opt[[2]float64], coneAxis int) {
	linear, angular := axes[:3], axes[3:]
	pinned, open := every(linear, isLocked), onlyOpen(axes)
	switch {
	case every(axes, isLocked):
		def.Type = world.FixedJoint
	case pinned && every(angular, isFree):
		def.Type = world.BallJoint
	case distance.Known && every(angular, isFree):
		def.Type, def.Limits = world.DistanceJoint, distance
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

// settingsOf undoes apply, for a world whose unit is that many metres.
func settingsOf(def *world.JointDef, metres float64) (settings jointSettings) {
	axes := slices.Repeat([]world.JointAxis{locked}, 6)
	switch def.Type {
	case world.BallJoint:
		clear(axes[3:])
	case world.HingeJoint:
		axes[3] = def.JointAxis
	case world.SliderJoint:
		axes[0] = def.JointAxis
	case world.DistanceJoint:
		limits := def.Limits.Or([2]float64{0, math.Inf(1)})
		return jointSettings{Limits: []jointLimit{{LinearAxes: []int{0, 1, 2}, Min: finite(limits[0] * metres), Max: finite(limits[1] * metres)}}}
	case world.ConeJoint, world.GenericJoint:
		if copy(axes, def.Axes) == 0 && def.Type == world.ConeJoint {
			clear(axes[3:])
		}
		if swing := axes[4].Limits; def.Type == world.ConeJoint && swing.Value[1] > 0 && swing == axes[5].Limits {
			settings.Limits = append(settings.Limits, jointLimit{AngularAxes: []int{1, 2}, Max: finite(swing.Value[1])})
			axes[4].Limits.Known, axes[5].Limits.Known = false, false
		}
	default:
	}
	for i, axis := range axes {
		limit, drive, unit := jointLimit{LinearAxes: []int{i}}, jointDrive{Type: "linear", Mode: "force", Axis: i % 3}, metres
		if i >= 3 {
			limit, drive.Type, unit = jointLimit{AngularAxes: []int{i - 3}}, "angular", 1
		}
		if axis.Limits.Known {
			limit.Min, limit.Max = finite(axis.Limits.Value[0]*unit), finite(axis.Limits.Value[1]*unit)
			settings.Limits = append(settings.Limits, limit)
		}
		if drive.fill(axis, unit, metres) {
			settings.Drives = append(settings.Drives, drive)
		}
	}
	return settings
}

func (d *jointDrive) fill(axis world.JointAxis, unit, metres float64) bool {
	const firmMotor = 1e6 // a drive reaches its speed only through damping
	force := metres * metres / unit
	switch {
	case axis.Stiffness.Value > 0:
		d.PositionTarget, d.Stiffness = finite(axis.Target.Value*unit), finite(axis.Stiffness.Value*force/unit)
		d.VelocityTarget, d.Damping = new(0.0), finite(max(0, axis.Damping.Value*force/unit))
	case axis.MotorSpeed.Known:
		d.VelocityTarget, d.Damping = finite(axis.MotorSpeed.Value*unit), new(firmMotor)
		d.MaxForce = finite(max(0, axis.MotorForce.Or(math.Inf(1))*force))
	default:
		return false
	}
	return true
}

// finite leaves out a number that JSON can't hold.
func finite(v float64) *float64 {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return nil
	}
	return &v
}
