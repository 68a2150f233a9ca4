package jolt

import (
	"errors"
	"math"

	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/world"
)

// subTypes are the values of EConstraintSubType.
var subTypes = []string{
	"Fixed", "Point", "Hinge", "Slider", "Distance", "Cone", "SwingTwist", "SixDOF", "Path", "Vehicle", "RackAndPinion", "Gear", "Pulley",
}

// subTypeOf works out what a constraint's GetSubType returns: no field holds it, and a stripped game has no other name for the class.
func (r *reader) subTypeOf(constraint kit.Object) string {
	vtable := kit.Pointer(constraint.Data, 0)
	name, known := r.subTypes[vtable]
	if !known {
		const getSubType, maxKnown = 1, 1024
		if value, err := r.call(constraint.Address, getSubType); err == nil && uint32(value) < uint32(len(subTypes)) {
			name = subTypes[uint32(value)]
		}
		if len(r.subTypes) < maxKnown {
			r.subTypes[vtable] = name
		}
	}
	return name
}

func (r *reader) readConstraints(system kit.Object) {
	list := items(system.Member("mConstraintManager.mConstraints"))
	if list.Len == 0 {
		return
	}
	// The debug renderer adds a field to every constraint, and nothing to the system.
	layout, err := r.Fit("constraints", func(l *kit.Layout) error {
		last := r.At(l.Type("JPH::Constraint"), list.Pointer(list.Len-1))
		if body := l.Type("JPH::Body"); body == nil || body.Size != r.body.Size || !last.Captured() || last.Int("mConstraintIndex") != list.Len-1 ||
			last.Has("mDrawConstraintSize") && (last.Real("mDrawConstraintSize") == 0 || !ordinary(last.Real("mDrawConstraintSize"))) {
			return errors.New("a constraint doesn't have the index of its place in the list")
		}
		return nil
	})
	for i := 0; i < list.Len && err == nil; i++ {
		constraint := r.At(layout.Type("JPH::Constraint"), list.Pointer(i))
		if len(constraint.Data) < 8 || constraint.Int("mConstraintIndex") != i {
			r.Note("the constraint at %#x can't be read; the game may have been changing it", list.Pointer(i))
			continue
		}
		subType := r.subTypeOf(constraint)
		if whole := r.At(layout.Type("JPH::"+subType+"Constraint"), constraint.Address); whole.Captured() {
			constraint = whole
		}
		if constraint.Has("mWheels") {
			r.readVehicle(constraint)
		} else {
			r.readJoint(constraint, subType)
		}
	}
}

func (r *reader) readJoint(constraint kit.Object, subType string) {
	serial := constraint.Pointer("mBody1") ^ constraint.Pointer("mBody2")<<1 ^ kit.Pointer(constraint.Data, 0)<<2
	joint := r.AddJoint(constraint.Object, serial, func() *world.JointDef {
		def := r.jointDef(constraint, subType)
		def.Disabled, def.CollideConnected, def.A, def.B = !constraint.Bool("mEnabled"), true, world.NoBody, world.NoBody
		if constraint.Has("mBody1") {
			def.A, def.B = r.attach(&def.FrameA, constraint.Follow("mBody1")), r.attach(&def.FrameB, constraint.Follow("mBody2"))
		}
		return def
	})
	if impulse := "mPointConstraintPart.mTotalLambda"; joint != nil && constraint.Has(impulse) {
		joint.Impulse = world.Some(constraint.Vec3(impulse).Len())
	}
}

// attach moves a frame from a body's centre of mass to its origin. It gives no body for Jolt's fixed one, which is in no list.
func (r *reader) attach(frame *world.Opt[world.Pose], body kit.Object) world.ID {
	id := r.BodyID(body.Address)
	if frame.Known && id != world.NoBody {
		frame.Value.Position = frame.Value.Position.Add(r.shapeAt(body.Pointer("mShape.mPtr")).Center)
	}
	return id
}

func (r *reader) jointDef(c kit.Object, subType string) *world.JointDef {
	def := &world.JointDef{Type: world.GenericJoint, Class: subType + "Constraint"}
	turnA, turnB := world.NoRotation(), world.NoRotation()
	switch subType {
	case "Fixed":
		def.Type = world.FixedJoint
	case "Point":
		def.Type = world.BallJoint
	case "Hinge":
		def.Type, turnA = world.HingeJoint, world.RotationFromX(c.Vec3("mLocalSpaceHingeAxis1"))
		def.JointAxis = r.drivenAxis(c, "mTargetAngularVelocity", "mTargetAngle", "Torque")
	case "Slider":
		def.Type, turnA = world.SliderJoint, world.RotationFromX(c.Vec3("mLocalSpaceSliderAxis1"))
		def.JointAxis = r.drivenAxis(c, "mTargetVelocity", "mTargetPosition", "Force")
	case "Distance":
		def.Type, def.JointAxis = world.DistanceJoint, world.Between(c.Real("mMinDistance"), c.Real("mMaxDistance"))
		r.soften(&def.JointAxis, c.Member("mLimitsSpringSettings"))
	case "Cone":
		half := math.Acos(c.Real("mCosHalfConeAngle"))
		def.Type, def.Axes = world.ConeJoint, []world.JointAxis{world.Locked, world.Locked, world.Locked, {}, world.Between(-half, half), world.Between(-half, half)}
		turnA, turnB = world.RotationFromX(c.Vec3("mLocalSpaceTwistAxis1")), world.RotationFromX(c.Vec3("mLocalSpaceTwistAxis2"))
	case "SwingTwist":
		aboutY, aboutZ := c.Real("mPlaneHalfConeAngle"), c.Real("mNormalHalfConeAngle")
		def.Type = world.ConeJoint
		def.Axes = []world.JointAxis{world.Locked, world.Locked, world.Locked, world.Between(c.Real("mTwistMinAngle"), c.Real("mTwistMaxAngle")), world.Between(-aboutY, aboutY), world.Between(-aboutZ, aboutZ)}
		for i, part := range []string{"mTwist", "mSwing", "mSwing"} {
			drive(&def.Axes[3+i], c.Member(part+"MotorState"), c.Member(part+"MotorSettings"), "Torque",
				c.Member("mTargetAngularVelocity").Lane(i), angleAbout(c.Quat("mTargetOrientation"), i), c.Real("mMaxFrictionTorque"))
		}
	case "SixDOF":
		def.Axes = r.sixAxes(c)
	default:
		r.Note("a %s shows only its raw fields, and the sandbox leaves it out", def.Class)
	}
	if c.Has("mInvInitialOrientation") {
		turnB = c.Quat("mInvInitialOrientation").Mul(turnA)
	} else if c.Has("mConstraintToBody1") {
		turnA, turnB = c.Quat("mConstraintToBody1"), c.Quat("mConstraintToBody2")
	}
	if c.Has("mLocalSpacePosition1") {
		def.FrameA = world.Some(world.Pose{Position: c.Vec3("mLocalSpacePosition1"), Rotation: turnA})
		def.FrameB = world.Some(world.Pose{Position: c.Vec3("mLocalSpacePosition2"), Rotation: turnB})
	}
	return def
}

// Values of EMotorState.
const (
	velocityMotor = 1
	positionMotor = 2
)

// springOf reads SpringSettings. Given as a frequency, its values are for each unit of mass.
func springOf(spring kit.Object) (stiffness, damping world.Opt[float64], perMass bool) {
	switch first := spring.Real("mFrequency"); {
	case !(first > 0): //nolint:staticcheck // a NaN is no spring
	case spring.Int("mMode") == 0:
		omega := 2 * math.Pi * first
		return world.Some(omega * omega), world.Some(2 * spring.Real("mDamping") * omega), true
	default:
		return world.Some(first), spring.OptReal("mDamping"), false
	}
	return stiffness, damping, false
}

// drive adds a motor, or without one friction. quantity is "Force" or "Torque".
func drive(axis *world.JointAxis, state, motor kit.Object, quantity string, speed, target, friction float64) {
	switch limit := "mMax" + quantity + "Limit"; state.AsInt() {
	case velocityMotor:
		axis.MotorSpeed, axis.MotorForce = world.Some(speed), motor.OptReal(limit)
	case positionMotor:
		axis.Stiffness, axis.Damping, axis.Acceleration = springOf(motor.Member("mSpringSettings"))
		axis.Target, axis.MotorForce = world.Some(target), motor.OptReal(limit)
	default:
		if friction > 0 {
			axis.Friction = world.Some(friction)
		}
	}
}

// soften adds the spring of an axis's limits, after its motor.
func (r *reader) soften(axis *world.JointAxis, spring kit.Object) {
	stiffness, damping, perMass := springOf(spring)
	switch {
	case !stiffness.Known || !axis.Limits.Known:
	case axis.Stiffness.Known && axis.Acceleration != perMass:
		r.Note("a soft limit shows as a hard one, since it has a frequency and its motor a stiffness, or the other way round")
	default:
		axis.LimitStiffness, axis.LimitDamping, axis.Acceleration = stiffness, damping, perMass
	}
}

func angleAbout(rotation world.Quat, axis int) float64 {
	return 2 * math.Atan(rotation.V[axis]/rotation.W)
}

func (r *reader) drivenAxis(c kit.Object, speed, target, quantity string) (axis world.JointAxis) {
	if c.Bool("mHasLimits") {
		axis = world.Between(c.Real("mLimitsMin"), c.Real("mLimitsMax"))
	}
	drive(&axis, c.Member("mMotorState"), c.Member("mMotorSettings"), quantity, c.Real(speed), c.Real(target), c.Real("mMaxFriction"+quantity))
	r.soften(&axis, c.Member("mLimitsSpringSettings"))
	return axis
}

func (r *reader) sixAxes(c kit.Object) []world.JointAxis {
	axes := make([]world.JointAxis, 6)
	for i := range axes {
		switch {
		case c.Int("mFixedAxis")>>i&1 != 0:
			axes[i] = world.Locked
		case c.Int("mFreeAxis")>>i&1 == 0:
			axes[i] = world.Between(c.Member("mLimitMin").Lane(i), c.Member("mLimitMax").Lane(i))
		}
		state, motor, friction := c.Member("mMotorState").Index(i), c.Member("mMotorSettings").Index(i), c.Member("mMaxFriction").Lane(i)
		if i >= 3 {
			drive(&axes[i], state, motor, "Torque", c.Member("mTargetAngularVelocity").Lane(i-3), angleAbout(c.Quat("mTargetOrientation"), i-3), friction)
			continue
		}
		drive(&axes[i], state, motor, "Force", c.Member("mTargetVelocity").Lane(i), c.Member("mTargetPosition").Lane(i), friction)
		r.soften(&axes[i], c.Member("mLimitsSpringSettings").Index(i))
	}
	return axes
}
