package bulletfile

import (
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/bulletconv"
	"github.com/physbed/physbed/world/prop"
)

func (f *file) readBodies() {
	f.each("RBDY", func(raw prop.Object, v view) { f.readRigid(f.addBody(raw, v), v) })
	for _, code := range []string{"COBJ", "MBLC"} {
		f.each(code, func(raw prop.Object, v view) { immovable(f.addBody(raw, v)) })
	}
}

// readActivation runs when every body has its motion.
func (f *file) readActivation() {
	for i := range f.frame.Bodies {
		body := &f.frame.Bodies[i]
		state := viewOf(body.Raw.Type, body.Raw.Data).get("m_activationState1").integer()
		bulletconv.SetActivation(body.BodyDef, state)
		body.Asleep = bulletconv.Asleep(state, body.Motion)
	}
}

// addBody reads what every btCollisionObject has.
func (f *file) addBody(raw prop.Object, v view) *world.Body {
	if len(f.frame.Bodies) >= world.MaxBodies {
		f.fail("it has more than %d bodies, which is the limit", world.MaxBodies)
	}
	flags := v.get("m_collisionFlags").integer()
	def := &world.BodyDef{
		Name:     f.text(v.get("m_name")),
		Motion:   bulletconv.MotionOf(flags),
		CCD:      bulletconv.HasCCD(v.get("m_ccdMotionThreshold").number()),
		Compound: f.follow(v.get("m_collisionShape")).get("m_shapeType").integer() == bulletconv.CompoundShape,
		Shapes:   f.shapesOf(v.get("m_collisionShape")),
	}
	group, mask := filterOf(v)
	for i := range def.Shapes {
		shape := &def.Shapes[i]
		shape.Sensor = flags&bulletconv.NoContactResponse != 0
		shape.Group, shape.Mask = group.Or(shape.Group), mask.Or(shape.Mask)
		shape.Friction, shape.Restitution = v.get("m_friction").maybe(), v.get("m_restitution").maybe()
		shape.RollingFriction = v.get("m_rollingFriction").maybe()
	}
	if v.get("m_hasAnisotropicFriction").integer()&bulletconv.AnisotropicFriction != 0 {
		f.warnings.Add("anisotropic friction is not read, so some bodies show only their plain friction")
	}
	body := world.Body{ID: world.ID(len(f.frame.Bodies) + 1), Raw: raw, BodyDef: def}
	bulletconv.Place(&body, v.get("m_worldTransform").get("m_origin").vector(), v.get("m_worldTransform").rows())
	if island := v.get("m_islandTag1"); island.integer() >= 0 {
		body.Island = world.Opt[int32]{Value: int32(island.integer()), Known: island.exists()}
	}
	f.bodyAt[raw.Address] = len(f.frame.Bodies)
	f.frame.Bodies = append(f.frame.Bodies, body)
	return &f.frame.Bodies[len(f.frame.Bodies)-1]
}

// filterOf is unknown before 2.88, and for an object that was in no world, which has zeros.
func filterOf(v view) (group, mask world.Opt[uint64]) {
	group.Value, mask.Value = v.get("m_collisionFilterGroup").unsigned(), v.get("m_collisionFilterMask").unsigned()
	group.Known = group.Value != 0 || mask.Value != 0
	mask.Known = group.Known
	return group, mask
}

func immovable(body *world.Body) {
	if body.Motion == world.Dynamic {
		body.Motion = world.Static
	}
}

func (f *file) readRigid(body *world.Body, v view) {
	inverseMass := v.get("m_inverseMass").number()
	if inverseMass == 0 {
		immovable(body)
	}
	body.LinearVelocity, body.AngularVelocity = v.get("m_linearVelocity").vector(), v.get("m_angularVelocity").vector()
	body.Mass = world.Some(bulletconv.MassOf(inverseMass, body.Motion))
	body.Inertia = world.Some(world.InertiaOf(v.get("m_invInertiaLocal").vector()))
	body.CenterOfMass = world.Some(world.Vec3{})
	body.LinearDamping, body.AngularDamping = v.get("m_linearDamping").maybe(), v.get("m_angularDamping").maybe()
	body.LinearFactor, body.AngularFactor = v.get("m_linearFactor").maybeVector(), v.get("m_angularFactor").maybeVector()
	body.SleepLinearSpeed = v.get("m_linearSleepingThreshold").maybe()
	body.SleepAngularSpeed = v.get("m_angularSleepingThreshold").maybe()
	gravity, common := v.get("m_gravity_acceleration").maybeVector(), f.frame.Settings.Gravity
	if body.Motion == world.Dynamic && common.Known && gravity != common {
		body.Gravity = gravity
	}
}

// body returns the body that a pointer points at, or nil.
func (f *file) body(pointer view) *world.Body {
	if i, ok := f.bodyAt[pointer.unsigned()]; ok {
		return &f.frame.Bodies[i]
	}
	return nil
}

func (f *file) nameBodies() {
	for i := range f.frame.Bodies {
		if body := &f.frame.Bodies[i]; body.Name == "" {
			body.Name = world.DefaultName(body.Shapes, body.ID)
		}
	}
}
