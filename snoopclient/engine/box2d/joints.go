package box2d

import (
	"cmp"
	"math"

	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/world"
)

// jointClasses are by m_type.
var jointClasses = []string{
	1: "b2RevoluteJoint", "b2PrismaticJoint", "b2DistanceJoint", "b2PulleyJoint", "b2MouseJoint", "b2GearJoint",
	"b2WheelJoint", "b2WeldJoint", "b2FrictionJoint", "b2RopeJoint", "b2MotorJoint",
}

func (r *reader) readJoints(w kit.Object) {
	base := r.Type("b2Joint")
	next := r.Field(base, "m_next")
	if next.Type == nil || next.Type.Size != 8 {
		return
	}
	for _, address := range walk(nil, r.From.Keep, base, w.Pointer("m_jointList"), next.Offset, r.Note) {
		joint := r.At(base, address)
		a, b, kind := joint.Pointer("m_bodyA"), joint.Pointer("m_bodyB"), joint.Int("m_type")
		if r.BodyAt(a) != nil && r.BodyAt(b) != nil && kind >= 1 && kind < len(jointClasses) {
			// Box2D 2.4 has no rope joint, and from 2.4.2 on the motor joint has its number.
			joint = r.At(cmp.Or(r.Type(jointClasses[kind]), r.Type("b2MotorJoint")), address)
		}
		if joint.Type == base || !joint.Captured() {
			r.Note("the joint at %#x can't be read", address)
			continue
		}
		added := r.AddJoint(joint.Object, a^b<<1^uint64(kind)<<56, func() *world.JointDef {
			def := r.jointDef(joint)
			def.A, def.B, def.CollideConnected = r.BodyID(a), r.BodyID(b), joint.Bool("m_collideConnected")
			return def
		})
		if added != nil && joint.Has("m_impulse") {
			added.Impulse = world.Some(vec(joint.Member("m_impulse")).Len()) // of a lone float, the second lane reads as zero
		}
	}
}

// xToZ stands a hinge's axis on the plane.
var xToZ = world.QuatOf(0, -math.Sqrt2/2, 0, math.Sqrt2/2)

func (r *reader) jointDef(joint kit.Object) *world.JointDef {
	def := &world.JointDef{Type: world.GenericJoint, Class: joint.Type.Name}
	turn := world.NoRotation()
	if joint.Has("m_localXAxisA") {
		turn = world.RotationFromX(vec(joint.Member("m_localXAxisA")))
	}
	switch def.Class {
	case "b2RevoluteJoint":
		def.Type, def.JointAxis, turn = world.HingeJoint, motorOf(joint, "m_maxMotorTorque"), xToZ
		def.Limits = limitsOf(joint, "m_lowerAngle", "m_upperAngle")
	case "b2PrismaticJoint":
		def.Type, def.JointAxis = world.SliderJoint, motorOf(joint, "m_maxMotorForce")
		def.Limits = limitsOf(joint, "m_lowerTranslation", "m_upperTranslation")
	case "b2DistanceJoint":
		length := joint.Real("m_length")
		def.Type, def.JointAxis = world.DistanceJoint, springOf(joint, length)
		if joint.Has("m_minLength") || !def.Stiffness.Known {
			def.Limits = world.Some([2]float64{joint.OptReal("m_minLength").Or(length), joint.OptReal("m_maxLength").Or(length)})
		}
	case "b2RopeJoint":
		def.Type, def.Limits = world.DistanceJoint, world.Some([2]float64{0, joint.Real("m_maxLength")})
	case "b2WeldJoint":
		if spring := springOf(joint, 0); spring.Stiffness.Known {
			def.Axes = []world.JointAxis{world.Locked, world.Locked, world.Locked, world.Locked, world.Locked, spring}
		} else {
			def.Type = world.FixedJoint
		}
	case "b2WheelJoint":
		travel := springOf(joint, 0)
		travel.Limits = limitsOf(joint, "m_lowerTranslation", "m_upperTranslation")
		def.Axes = []world.JointAxis{travel, world.Locked, world.Locked, world.Locked, world.Locked, motorOf(joint, "m_maxMotorTorque")}
	default:
		r.Note("a %s shows only its raw fields, and the sandbox leaves it out", def.Class)
	}
	if joint.Has("m_localAnchorA") {
		// The joint's angle is zero when B is turned from A by the reference angle.
		z, w := halfAngle(math.Sincos(-joint.OptReal("m_referenceAngle").Value))
		reference := world.QuatOf(0, 0, z, w)
		def.FrameA = world.Some(world.Pose{Position: vec(joint.Member("m_localAnchorA")), Rotation: turn})
		def.FrameB = world.Some(world.Pose{Position: vec(joint.Member("m_localAnchorB")), Rotation: reference.Mul(turn)})
	}
	return def
}

func limitsOf(joint kit.Object, lower, upper string) (limits world.Opt[[2]float64]) {
	if joint.Has("m_enableLimit") && joint.Bool("m_enableLimit") {
		limits = world.Some([2]float64{joint.Real(lower), joint.Real(upper)})
	}
	return limits
}

func motorOf(joint kit.Object, force string) (axis world.JointAxis) {
	if joint.Bool("m_enableMotor") {
		axis.MotorSpeed, axis.MotorForce = joint.OptReal("m_motorSpeed"), joint.OptReal(force)
	}
	return axis
}

// springOf also takes a frequency, as Box2D 2.3 has it.
func springOf(joint kit.Object, rest float64) (axis world.JointAxis) {
	if joint.OptReal("m_stiffness").Value > 0 {
		axis.Stiffness, axis.Damping, axis.Target = joint.OptReal("m_stiffness"), joint.OptReal("m_damping"), world.Some(rest)
	} else if omega := 2 * math.Pi * joint.OptReal("m_frequencyHz").Value; omega > 0 {
		axis.Stiffness, axis.Damping, axis.Target = world.Some(omega*omega), world.Some(2*joint.Real("m_dampingRatio")*omega), world.Some(rest)
		axis.Acceleration = true
	}
	return axis
}
