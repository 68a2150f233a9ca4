package bulletconv

import (
	"math"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// Values of a constraint's m_objectType.
const (
	PointToPointConstraint = 3 + iota
	HingeConstraint
	ConeTwistConstraint
	SixDofConstraint
	SliderConstraint
	ContactConstraint
	SixDofSpringConstraint
	GearConstraint
	FixedConstraint
	SixDofSpring2Constraint
)

// Values of a multibody link's m_jointType.
const (
	RevoluteLink = iota
	PrismaticLink
	SphericalLink
	PlanarLink
	FixedLink
)

// Axis is one degree of freedom as Bullet stores it, with Bullet's signs.
type Axis struct {
	Lower, Upper float64 // lower above upper is free

	Motor      bool
	MotorSpeed float64
	MotorForce float64 // a hinge keeps an impulse: divide it by the time step

	Servo       bool
	ServoTarget float64

	Spring      bool
	Stiffness   float64
	Damping     float64
	Equilibrium float64
	Stable      world.Opt[bool] // see [ClampedSpring]
}

// ClampedSpring reports whether a btGeneric6DofSpring2Constraint holds a spring to what its time step can bear.
func ClampedSpring(stiffnessLimited, dampingLimited bool, damping float64) world.Opt[bool] {
	return world.Some(stiffnessLimited && (dampingLimited || damping == 0))
}

// convert applies the signs that take Bullet's position and motor speed to the right-hand rule, B from A.
func (a Axis) convert(positionSign, motorSign float64) world.JointAxis {
	// Adding zero turns a negated zero back into a plain one.
	signed := func(sign, v float64) float64 { return sign*v + 0 }
	var axis world.JointAxis
	if lower, upper := signed(positionSign, a.Lower), signed(positionSign, a.Upper); a.Lower <= a.Upper {
		axis.Limits = world.Some([2]float64{min(lower, upper), max(lower, upper)})
	}
	if a.Motor {
		axis.MotorSpeed, axis.MotorForce = world.Some(signed(motorSign, a.MotorSpeed)), world.Some(a.MotorForce)
		if a.Servo {
			axis.MotorSpeed.Value, axis.Target = math.Abs(a.MotorSpeed), world.Some(signed(positionSign, a.ServoTarget))
		}
	}
	if a.Spring {
		axis.Stiffness, axis.Damping = world.Some(a.Stiffness), world.Some(a.Damping)
		axis.Target, axis.StableSpring = world.Some(signed(positionSign, a.Equilibrium)), a.Stable
	}
	return axis
}

func joint(t world.JointType, frameA, frameB world.Pose) *world.JointDef {
	return &world.JointDef{Type: t, FrameA: world.Some(frameA), FrameB: world.Some(frameB)}
}

// Ball converts a btPoint2PointConstraint. Like the others, it leaves the bodies to its caller.
func Ball(pivotInA, pivotInB world.Vec3) *world.JointDef {
	return joint(world.BallJoint, world.At(pivotInA), world.At(pivotInB))
}

// Fixed welds two frames.
func Fixed(frameA, frameB world.Pose) *world.JointDef { return joint(world.FixedJoint, frameA, frameB) }

// XToZ turns a hinge's frame so that its X axis is Bullet's Z.
var XToZ = world.Pose{Rotation: world.QuatOf(0, -math.Sqrt2/2, 0, math.Sqrt2/2)}

// Hinge converts a btHingeConstraint, whose angle is A's from B unless useReferenceFrameA is set.
func Hinge(frameA, frameB world.Pose, useReferenceFrameA bool, axis Axis) *world.JointDef {
	def := joint(world.HingeJoint, frameA.Mul(XToZ), frameB.Mul(XToZ))
	sign := signOf(useReferenceFrameA)
	def.JointAxis = axis.convert(sign, sign)
	return def
}

// AngularOnly turns a hinge into one that leaves all travel free, as setAngularOnly does.
func AngularOnly(hinge *world.JointDef) {
	hinge.Type, hinge.Class = world.GenericJoint, "btHingeConstraint"
	hinge.Axes = []world.JointAxis{{}, {}, {}, hinge.JointAxis, world.Locked, world.Locked}
	hinge.JointAxis = world.JointAxis{}
}

func signOf(positive bool) float64 { return lo.Ternary(positive, 1.0, -1.0) }

// Slider converts a btSliderConstraint. One that can also turn is a generic joint.
func Slider(frameA, frameB world.Pose, useLinearReferenceFrameA bool, linear, angular Axis) *world.JointDef {
	def := joint(world.SliderJoint, frameA, frameB)
	sign := signOf(useLinearReferenceFrameA)
	travel := linear.convert(sign, sign)
	if angular.Lower == 0 && angular.Upper == 0 {
		def.JointAxis = travel
		return def
	}
	def.Type, def.Class = world.GenericJoint, "btSliderConstraint"
	def.Axes = []world.JointAxis{travel, world.Locked, world.Locked, angular.convert(1, -1), world.Locked, world.Locked}
	return def
}

// ConeTwist converts a btConeTwistConstraint. Its first swing span is about Z, and its second about Y.
func ConeTwist(frameA, frameB world.Pose, swingSpan1, swingSpan2, twistSpan float64) *world.JointDef {
	const lockedBelow = 0.05 // Bullet's m_fixThresh
	span := func(span float64) world.JointAxis {
		if span < 0 || span > math.Pi {
			return world.JointAxis{}
		}
		return Axis{Lower: -span, Upper: span}.convert(1, 1)
	}
	swing := func(limit float64) world.JointAxis {
		if limit < lockedBelow {
			return world.Locked
		}
		return span(limit)
	}
	def := joint(world.ConeJoint, frameA, frameB)
	def.Axes = []world.JointAxis{world.Locked, world.Locked, world.Locked, span(twistSpan), swing(swingSpan2), swing(swingSpan1)}
	return def
}

// SixDof converts the three six-degree constraints, whose angles and motors all run backwards.
func SixDof(frameA, frameB world.Pose, class string, axes [6]Axis) *world.JointDef {
	def := joint(world.GenericJoint, frameA, frameB)
	def.Class = class
	welded := true
	for i, axis := range axes {
		def.Axes = append(def.Axes, axis.convert(signOf(i < 3), -1))
		welded = welded && axis.Lower == 0 && axis.Upper == 0
	}
	if welded { // which is how btFixedConstraint is made
		def.Type, def.Axes = world.FixedJoint, nil
	}
	return def
}

// Link is the joint between a multibody's link and its parent.
type Link struct {
	JointType       int
	ZeroRotation    world.Quat // m_zeroRotParentToThis
	ParentToPivot   world.Vec3 // m_eVector, in the parent's space
	PivotToCenter   world.Vec3 // m_dVector, in the link's space
	AxisTop, Bottom world.Vec3 // of the first degree of freedom, in the link's space
}

// Joint converts the link's joint. A is the parent.
func (l Link) Joint() *world.JointDef {
	kind, axis := world.GenericJoint, l.AxisTop
	switch l.JointType {
	case RevoluteLink:
		kind = world.HingeJoint
	case PrismaticLink:
		kind, axis = world.SliderJoint, l.Bottom
	case SphericalLink:
		kind = world.BallJoint
	case FixedLink:
		kind = world.FixedJoint
	}
	onAxis := world.RotationFromX(axis)
	def := joint(kind,
		world.Pose{Position: l.ParentToPivot, Rotation: l.ZeroRotation.Conjugate().Mul(onAxis)},
		world.Pose{Position: world.Vec3{}.Sub(l.PivotToCenter), Rotation: onAxis})
	def.Articulated = true
	if l.JointType == PlanarLink {
		def.Axes = []world.JointAxis{world.Locked, {}, {}, {}, world.Locked, world.Locked}
	}
	return def
}
