package gltf

import (
	"math"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/rules"
)

func (w *Writer) addJoints() {
	newIDs, nodes := map[world.ID]world.ID{}, map[*world.JointDef]int{}
	for _, joint := range w.first.Joints {
		parentA, poseA, okA := w.attachment(joint.A, joint.FrameA)
		parentB, poseB, okB := w.attachment(joint.B, joint.FrameB)
		if !okA || !okB || joint.Disabled || joint.Type == world.GenericJoint && joint.Axes == nil {
			w.warnings.Add("the joint %.60q is left out: it is disabled, lacks a body or a frame, or is of a kind that glTF lacks", joint.Label())
			continue
		}
		a, b := w.addNode(parentA, joint.Label(), poseA), w.addNode(parentB, joint.Label()+" end", poseB)
		w.doc.Nodes[a].Extensions.KHR = &physics{Joint: &nodeJoint{
			ConnectedNode: &b, EnableCollision: joint.CollideConnected,
			Joint: intern(&w.builder, &w.doc.Extensions.KHRBodies.Joints, settingsOf(joint.JointDef, w.metres, w.engine())),
		}}
		newIDs[joint.ID], nodes[joint.JointDef] = world.ID(len(newIDs)+1), a
	}
	for def, node := range nodes {
		w.doc.Nodes[node].Extras.value = w.jointExtras(def, newIDs)
	}
}

func (w *Writer) attachment(id world.ID, frame world.Opt[world.Pose]) (parent int, pose world.Pose, ok bool) {
	ok = frame.Known && poseFits(frame.Value)
	if t := w.trackOf[world.BodyRef(id)]; t != nil {
		return t.node, w.local(frame.Value), ok
	}
	return noNode, w.global(frame.Value), ok && id == world.NoBody
}

// settingsOf undoes apply, for a world whose unit is that many metres.
func settingsOf(def *world.JointDef, metres float64, engine *rules.Engine) (settings jointSettings) {
	axes := slices.Repeat([]world.JointAxis{world.Locked}, 6)
	switch def.Type {
	case world.BallJoint:
		clear(axes[3:])
	case world.HingeJoint:
		axes[3] = def.JointAxis
	case world.SliderJoint:
		axes[0] = def.JointAxis
	case world.DistanceJoint:
		limits := def.Limits.Or([2]float64{0, math.Inf(1)})
		if rest := finite(def.Target.Value * metres); def.Stiffness.Value > 0 && def.Target.Value > 0 {
			settings.Limits = []jointLimit{{LinearAxes: []int{0, 1, 2}, Min: rest, Max: rest, Stiffness: positive(def.Stiffness, 1), Damping: positive(def.Damping, 1)}}
		}
		settings.Limits = append(settings.Limits, jointLimit{
			LinearAxes: []int{0, 1, 2}, Min: finite(limits[0] * metres), Max: finite(limits[1] * metres),
			Stiffness: positive(def.LimitStiffness, 1), Damping: positive(def.LimitDamping, 1),
		})
		return settings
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
			spring := metres * metres / (unit * unit)
			limit.Stiffness, limit.Damping = positive(axis.LimitStiffness, spring), positive(axis.LimitDamping, spring)
			settings.Limits = append(settings.Limits, limit)
		}
		if drive.fill(axis, unit, metres, engine.Drives) {
			settings.Drives = append(settings.Drives, drive)
		}
	}
	return settings
}

func (d *jointDrive) fill(axis world.JointAxis, unit, metres float64, isDrive bool) bool {
	force := metres * metres / unit
	spring := force / unit
	if axis.Acceleration {
		d.Mode, spring = "acceleration", 1
	}
	if isDrive || !axis.MotorSpeed.Known || axis.Stiffness.Value > 0 {
		d.Stiffness, d.Damping = positive(axis.Stiffness, spring), positive(axis.Damping, spring)
	}
	if d.Stiffness == nil && d.Damping == nil {
		if !axis.MotorSpeed.Known {
			return false
		}
		d.Damping = new(firmMotor)
	}
	if d.Stiffness != nil {
		d.PositionTarget = finite(axis.Target.Value * unit)
	}
	if d.Damping != nil {
		d.VelocityTarget = finite(axis.MotorSpeed.Value * unit)
	}
	d.MaxForce = finite(max(0, axis.MotorForce.Or(math.Inf(1))*force))
	return true
}

// positive scales a value, and leaves it out unless it is above zero.
func positive(value world.Opt[float64], scale float64) *float64 {
	if value.Value > 0 {
		return finite(value.Value * scale)
	}
	return nil
}

// finite leaves out a number that JSON can't hold.
func finite(v float64) *float64 {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return nil
	}
	return &v
}
