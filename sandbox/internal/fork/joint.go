package fork

import (
	"cmp"
	"math"
	"slices"

	"github.com/physbed/physbed/sandbox/internal/bullet"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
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
	switch why = cmp.Or(why, whyB); {
	case why != "":
	case joint.A == joint.B:
		why = "both of its sides are the same"
	case joint.Type == world.GenericJoint && len(joint.Axes) != len(made.Axes):
		why = "physbed has no model of its kind"
	}
	if why != "" {
		w.notes.add("A joint is left out, since "+why, joint.Label())
		return leftOut
	}
	if !w.isDynamic(joint.A) && !w.isDynamic(joint.B) || made.A == made.B {
		return leftOut // it can move nothing, and Bullet would divide by zero
	}
	var own [6]bullet.Axis
	made.Kind, made.Axes, own = w.jointAxes(joint)
	if joint.Articulated {
		made.Iterations = articulatedIterations
		w.notes.add("A multibody's joint is taken as an ordinary one, which can stretch", joint.Label())
	}
	place := placed{number: w.jointCount, address: w.engine.AddJoint(made)}
	w.jointCount++
	for i, axis := range own {
		if axis.Spring || axis.Friction > 0 || axis.LimitStiffness > 0 {
			w.engine.AddAxis(place.number, i, axis)
		}
	}
	return place
}

var soleAxis = map[world.JointType]int{world.HingeJoint: 3, world.SliderJoint: 0}

func (w *World) addMimic(position int) {
	follower := &w.frame.Joints[position]
	if !follower.Mimic.Known || w.joints[position].number == bullet.None {
		return
	}
	mimic := follower.Mimic.Value
	at := slices.IndexFunc(w.frame.Joints, func(j world.Joint) bool { return j.ID == mimic.Joint })
	if at >= 0 && w.joints[at].number != bullet.None && modest(world.Vec3{mimic.Multiplier, mimic.Offset}) {
		leaderAxis, leads := soleAxis[w.frame.Joints[at].Type]
		followerAxis, follows := soleAxis[follower.Type]
		if leads && follows {
			inMeters := map[int]float64{0: w.space.meters, 3: 1}
			w.engine.AddMimic(w.joints[at].number, leaderAxis, w.joints[position].number, followerAxis,
				mimic.Multiplier*inMeters[followerAxis]/inMeters[leaderAxis], mimic.Offset*inMeters[followerAxis])
			return
		}
	}
	w.notes.add("A joint moves freely, since the one that it mimics is missing or is no hinge or slider", follower.Label())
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
// What neither can do is left to our own constraints.
func (w *World) jointAxes(joint *world.Joint) (kind bullet.JointKind, axes, own [6]bullet.Axis) {
	set := func(i int, from *world.JointAxis) { axes[i], own[i] = w.splitAxis(joint, from, i >= 3) }
	switch i, hasOne := soleAxis[joint.Type]; {
	case hasOne:
		set(i, &joint.JointAxis)
		if axes[i].Spring || axes[i].Servo {
			return bullet.SixAxes, axes, own
		}
		return map[int]bullet.JointKind{0: bullet.Slider, 3: bullet.Hinge}[i], axes, own
	case joint.Type == world.DistanceJoint:
		axes[0] = w.axis(joint.JointAxis, false)
		axes[0].MotorSpeed, axes[0].MotorForce = 0, strongest
		return bullet.Distance, axes, own
	case joint.Type == world.FixedJoint:
		return bullet.Fixed, axes, own
	case len(joint.Axes) != len(axes):
		return bullet.Ball, axes, own
	}
	for i := range axes {
		if i >= 3 || joint.Type == world.GenericJoint {
			set(i, &joint.Axes[i])
		}
	}
	if joint.Type == world.ConeJoint && isPlainCone(axes[3:]) {
		return bullet.ConeTwist, axes, own
	}
	return bullet.SixAxes, axes, own
}

// splitAxis takes from an axis what Bullet's joints lack: friction, soft limits, and springs that are solved implicitly.
func (w *World) splitAxis(joint *world.Joint, from *world.JointAxis, turns bool) (stock, own bullet.Axis) {
	stock = w.axis(*from, turns)
	own = freeAxis
	own.Acceleration = stock.Acceleration
	if !stock.Motor {
		own.Friction = stock.Friction
	}
	if stock.LimitStiffness > 0 && stock.Lower <= stock.Upper {
		own.Lower, own.Upper, own.LimitStiffness, own.LimitDamping = stock.Lower, stock.Upper, stock.LimitStiffness, stock.LimitDamping
		stock.Lower, stock.Upper = freeAxis.Lower, freeAxis.Upper
	}
	if stock.Spring && !runsOnBullet(w.frame.Settings) && (stock.Acceleration || joint.Articulated || w.rules.StableSpring(joint.JointDef, from).Or(true)) {
		own.Spring, own.Stiffness, own.Damping, own.Target, own.MotorForce = true, stock.Stiffness, stock.Damping, stock.Target, strongest
		stock.Spring = false
		if w.rules.Drives || !from.MotorSpeed.Known && stock.Stiffness > 0 {
			own.MotorSpeed, own.MotorForce, stock.Motor, stock.Servo = stock.MotorSpeed, stock.MotorForce, false, false
		}
	}
	return stock, own
}

func isPlainCone(axes []bullet.Axis) bool {
	return lo.NoneBy(axes, func(a bullet.Axis) bool { return a.Spring || a.Motor || math.Abs(a.Lower+a.Upper) > 1e-6 })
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
	axis.LimitStiffness = clamp(from.LimitStiffness.Value*effort/travel, 0, strongest)
	axis.LimitDamping = clamp(from.LimitDamping.Value*effort/travel, 0, strongest)
	axis.Friction = clamp(from.Friction.Value*effort, 0, strongest)
	axis.Acceleration = from.Acceleration
	if from.Acceleration && turns {
		for _, rate := range []*float64{&axis.Stiffness, &axis.Damping, &axis.LimitStiffness, &axis.LimitDamping} {
			*rate /= effort
		}
	}
	axis.Spring, axis.Target = axis.Stiffness > 0 || axis.Damping > 0, signed(from.Target.Value)
	axis.MotorSpeed, axis.MotorForce = signed(from.MotorSpeed.Value), clamp(from.MotorForce.Or(strongest)*effort, 0, strongest)
	axis.Motor = from.MotorSpeed.Known && axis.MotorForce > 0
	axis.Servo = axis.Motor && from.Target.Known && axis.Stiffness == 0
	return axis
}
