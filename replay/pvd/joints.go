package pvd

import (
	"math"

	"github.com/physbed/physbed/world"
)

// unbreakable is about PX_MAX_F32, which stands for no limit.
const unbreakable = 1e30

func (m *model) addJoints(frame *world.Frame, scene *object, actors []*object) {
	seen := map[*object]bool{}
	add := func(joint *object, define func() *world.JointDef) {
		if joint == nil || seen[joint] {
			return
		}
		if joint.joint == nil || joint.signature != joint.revision {
			joint.joint, joint.signature = define(), joint.revision
		}
		seen[joint], frame.Joints = true, append(frame.Joints, world.Joint{ID: m.idOf(joint), JointDef: joint.joint, Raw: joint.raw()})
	}
	for _, joint := range m.all(scene, "Joints") {
		add(joint, func() *world.JointDef { return m.defineJoint(joint, frame.Dt.Value) })
	}
	for _, parent := range actors {
		for _, link := range m.all(parent, "Links") {
			add(m.follow(link, "InboundJoint"), func() *world.JointDef { return m.defineLinkJoint(parent, link) })
		}
	}
}

// defineLinkJoint goes by the count of freedoms, since the stream doesn't say which axes they are.
func (m *model) defineLinkJoint(parent, link *object) *world.JointDef {
	joint := m.follow(link, "InboundJoint")
	def := &world.JointDef{
		Type: world.GenericJoint, Class: "PxArticulationJoint", Articulated: true, A: m.idOf(parent), B: m.idOf(link),
		FrameA: world.Some(joint.pose("ParentPose")), FrameB: world.Some(joint.pose("ChildPose")),
	}
	switch freedoms := link.uint("InboundJointDof"); {
	case !link.has("InboundJointDof") || freedoms >= 3:
		def.Type = world.BallJoint
	case freedoms == 0:
		def.Type = world.FixedJoint
	}
	return def
}

func (m *model) defineJoint(j *object, dt float64) *world.JointDef {
	def := &world.JointDef{
		Name: j.texts["Name"], Type: world.GenericJoint, Class: j.class.name,
		A: m.idOf(m.follow(j, "Actors.actor0")), B: m.idOf(m.follow(j, "Actors.actor1")),
		FrameA: world.Some(j.pose("LocalPose[eACTOR0]")), FrameB: world.Some(j.pose("LocalPose[eACTOR1]")),
		CollideConnected: j.flag("ConstraintFlags", "eCOLLISION_ENABLED"), Disabled: j.flag("ConstraintFlags", "eBROKEN"),
	}
	if force := j.real("BreakForce.force"); force < unbreakable {
		def.BreakImpulse = world.Some(force * dt)
	}
	// A drive's limit is an impulse, unless a flag says otherwise.
	forceOf := func(name string) world.Opt[float64] {
		limit := j.real(name)
		if !j.flag("ConstraintFlags", "eDRIVE_LIMITS_ARE_FORCES") {
			limit /= dt
		}
		return world.Opt[float64]{Value: limit, Known: limit < unbreakable}
	}
	switch j.class.name {
	case "PxFixedJoint":
		def.Type = world.FixedJoint
	case "PxRevoluteJoint":
		if def.Type = world.HingeJoint; j.flag("RevoluteJointFlags", "eLIMIT_ENABLED") {
			def.JointAxis = limited(j, "Limit.", j.real("Limit.Lower"), j.real("Limit.Upper"))
		}
		if j.flag("RevoluteJointFlags", "eDRIVE_ENABLED") {
			def.MotorSpeed, def.MotorForce = j.optional("DriveVelocity"), forceOf("DriveForceLimit")
		}
	case "PxPrismaticJoint":
		if def.Type = world.SliderJoint; j.flag("PrismaticJointFlags", "eLIMIT_ENABLED") {
			def.JointAxis = limited(j, "Limit.", j.real("Limit.Lower"), j.real("Limit.Upper"))
		}
	case "PxSphericalJoint":
		if def.Type = world.BallJoint; j.flag("SphericalJointFlags", "eLIMIT_ENABLED") {
			y, z := j.real("LimitCone.YAngle"), j.real("LimitCone.ZAngle")
			def.Type, def.Axes = world.ConeJoint, []world.JointAxis{world.Locked, world.Locked, world.Locked, {}, limited(j, "LimitCone.", -y, y), limited(j, "LimitCone.", -z, z)}
		}
	case "PxDistanceJoint":
		def.Type, def.JointAxis = world.DistanceJoint, distanceAxis(j)
	case "PxD6Joint":
		def.Axes = sixAxes(j, forceOf)
	}
	return def
}

func limited(j *object, prefix string, lower, upper float64) world.JointAxis {
	axis := world.Between(lower, upper)
	if j.real(prefix+"Stiffness") > 0 {
		axis.LimitStiffness, axis.LimitDamping = j.optional(prefix+"Stiffness"), j.optional(prefix+"Damping")
	}
	return axis
}

func distanceAxis(j *object) world.JointAxis {
	lower, upper := 0.0, math.Inf(1)
	if j.flag("DistanceJointFlags", "eMIN_DISTANCE_ENABLED") {
		lower = j.real("MinDistance")
	}
	if j.flag("DistanceJointFlags", "eMAX_DISTANCE_ENABLED") {
		upper = j.real("MaxDistance")
	}
	if j.flag("DistanceJointFlags", "eSPRING_ENABLED") {
		return limited(j, "", lower, upper)
	}
	return world.Between(lower, upper)
}

func sixAxes(j *object, forceOf func(string) world.Opt[float64]) []world.JointAxis {
	const isLocked, isLimited = 0, 1
	reach, y, z := j.real("LinearLimit.Value"), j.real("SwingLimit.YAngle"), j.real("SwingLimit.ZAngle")
	travel := limited(j, "LinearLimit.", -reach, reach)
	axes := []world.JointAxis{
		travel, travel, travel, limited(j, "TwistLimit.", j.real("TwistLimit.Lower"), j.real("TwistLimit.Upper")),
		limited(j, "SwingLimit.", -y, y), limited(j, "SwingLimit.", -z, z),
	}
	goal := j.pose("DrivePosition")
	turn := world.TurnBetween(world.NoRotation(), goal.Rotation)
	for i, name := range []string{"eX", "eY", "eZ", "eTWIST", "eSWING1", "eSWING2"} {
		switch j.uint("Motion[" + name + "]") {
		case isLocked:
			axes[i] = world.Locked
			continue
		case isLimited:
		default:
			axes[i] = world.JointAxis{}
		}
		drive := "Drive[" + []string{"eX", "eY", "eZ", "eTWIST", "eSWING", "eSWING"}[i] + "]."
		if i >= 3 && j.real("Drive[eSLERP].Stiffness")+j.real("Drive[eSLERP].Damping") > 0 {
			drive = "Drive[eSLERP]."
		}
		if axis := &axes[i]; j.real(drive+"Stiffness")+j.real(drive+"Damping") > 0 {
			axis.Stiffness, axis.Damping, axis.MotorForce = j.optional(drive+"Stiffness"), j.optional(drive+"Damping"), forceOf(drive+"ForceLimit")
			axis.Target, axis.Acceleration = world.Some([]world.Vec3{goal.Position, turn}[i/3][i%3]), j.flag(drive+"Flags", "eACCELERATION")
		}
	}
	return axes
}
