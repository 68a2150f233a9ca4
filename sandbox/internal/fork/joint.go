package fork

import (
	"math"

	"github.com/physbed/physbed/sandbox/internal/bullet"
	"github.com/physbed/physbed/world"
)

const (
	strongest = 1e18 // a force or stiffness that stands for no limit
	// articulatedIterations makes ordinary joints nearly as rigid as a multibody's.
	articulatedIterations = 100
)

var freeAxis = bullet.Axis{Lower: 1, Upper: -1}

func (w *World) addJoint(joint *world.Joint) placed {
	if joint.Disabled {
		return leftOut
	}
	made := bullet.Joint{Collide: joint.CollideConnected, BreakImpulse: clamp(joint.BreakImpulse.Value*w.space.meters, 0, strongest)}
	var why, whyB string
	made.A, made.FrameA, why = w.jointSide(joint.A, joint.FrameA)
	made.B, made.FrameB, whyB = w.jointSide(joint.B, joint.FrameB)
	switch {
	case why != "":
	case whyB != "":
		why = whyB
	case joint.A == joint.B:
		why = "both of its sides are the same"
	case joint.Type == world.GenericJoint && len(joint.Axes) != len(made.Axes):
		why = "physbed has no model of its kind"
	}
	if why != "" {
		w.notes.add("A joint is left out, since "+why, joint.Label())
		return leftOut
	}
	if !w.isDynamic(joint.A) && !w.isDynamic(joint.B) {
		return leftOut // it can move nothing, and Bullet would divide by zero
	}
	made.Kind, made.Axes = w.jointAxes(joint)
	if joint.Articulated {
		made.Iterations = articulatedIterations
		w.notes.add("A multibody's joint is taken as an ordinary one, which can stretch", joint.Label())
	}
	w.jointCount++
	return placed{number: w.jointCount - 1, address: w.engine.AddJoint(made)}
}

func (w *World) isDynamic(id world.ID) bool {
	body := w.frame.Body(id)
	return w.placeOf(id).moves && body.Motion == world.Dynamic && body.Mass.Value <= heaviest
}

func (w *World) jointSide(id world.ID, frame world.Opt[world.Pose]) (number int64, pose bullet.Pose, why string) {
	place := w.placeOf(id)
	switch {
	case id == world.NoBody:
		pose = w.space.poseIn(frame.Value)
	case place.number == bullet.None:
		return 0, pose, "one of its bodies is missing or left out"
	default:
		pose = w.space.localIn(place.offset.Inverse().Mul(unit(frame.Value)))
	}
	if !frame.Known || !modest(pose.Position) || !isRotation(frame.Value.Rotation) {
		why = "its frames are unknown or NaN"
	}
	return place.number, pose, why
}

// jointAxes picks Bullet's own class for a joint where that can do all it asks, and else the six-axis one.
func (w *World) jointAxes(joint *world.Joint) (kind bullet.JointKind, axes [6]bullet.Axis) {
	if len(joint.Axes) == len(axes) && joint.Type != world.HingeJoint && joint.Type != world.SliderJoint && joint.Type != world.DistanceJoint {
		for i := range axes {
			if i >= 3 || joint.Type == world.GenericJoint {
				axes[i] = w.axis(joint.Axes[i], i >= 3)
			}
		}
		if joint.Type == world.ConeJoint && isPlainCone(axes[3:]) {
			return bullet.ConeTwist, axes
		}
		if joint.Type != world.FixedJoint {
			return bullet.SixAxes, axes
		}
	}
	one := func(own bullet.JointKind, i int) (bullet.JointKind, [6]bullet.Axis) {
		axes[i] = w.axis(joint.JointAxis, i >= 3)
		if own != bullet.Distance && (axes[i].Spring || axes[i].Servo) {
			own = bullet.SixAxes
		}
		return own, axes
	}
	switch joint.Type {
	case world.FixedJoint:
		return bullet.Fixed, axes
	case world.HingeJoint:
		return one(bullet.Hinge, 3)
	case world.SliderJoint:
		return one(bullet.Slider, 0)
	case world.DistanceJoint:
		kind, axes = one(bullet.Distance, 0)
		if axes[0].Lower > axes[0].Upper {
			axes[0].Lower, axes[0].Upper = 0, largest
		}
		return kind, axes
	default:
		return bullet.Ball, axes
	}
}

func isPlainCone(axes []bullet.Axis) bool {
	for _, axis := range axes {
		if axis.Spring || axis.Motor || math.Abs(axis.Lower+axis.Upper) > 1e-6 {
			return false
		}
	}
	return true
}

func (w *World) axis(from world.JointAxis, turns bool) bullet.Axis {
	// An angle has no length in it, and a torque has one more than a force.
	travel, effort := w.space.meters, w.space.meters
	if turns {
		travel, effort = 1, effort*effort
	}
	signed := func(x float64) float64 {
		if math.IsNaN(x) {
			return 0
		}
		return clamp(x*travel, -largest, largest)
	}
	axis := freeAxis
	if lower, upper := from.Limits.Value[0], from.Limits.Value[1]; from.Limits.Known && lower <= upper && (!turns || upper-lower < 2*math.Pi) {
		axis.Lower, axis.Upper = signed(lower), signed(upper)
	}
	axis.Stiffness = clamp(from.Stiffness.Value*effort/travel, 0, strongest)
	axis.Damping = clamp(from.Damping.Value*effort/travel, 0, strongest)
	axis.Spring, axis.Target = axis.Stiffness > 0 || axis.Damping > 0, signed(from.Target.Value)
	axis.MotorSpeed, axis.MotorForce = signed(from.MotorSpeed.Value), clamp(from.MotorForce.Or(strongest)*effort, 0, strongest)
	axis.Motor = from.MotorSpeed.Known && axis.MotorForce > 0
	axis.Servo = axis.Motor && from.Target.Known && axis.Stiffness == 0
	return axis
}
