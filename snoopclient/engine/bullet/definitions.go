package bullet

import (
	"math"
	"slices"
	"strconv"

	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/bulletconv"
)

func (r *reader) defineBody(body kit.Body, object kit.Object) *world.BodyDef {
	if link, bare := r.multibodies.bare[object.Address]; bare {
		def := &world.BodyDef{Name: "link " + strconv.FormatInt(int64(body.ID), 10), Shapes: []world.Shape{}}
		r.defineLink(def, link)
		return def
	}
	def := &world.BodyDef{Motion: bulletconv.MotionOf(int64(object.Int("m_collisionFlags")))}
	switch kind := r.kindOf(kindKey{kit.Pointer(object.Data, 0), kit.Int32(object.Data, r.object.kind)}); {
	case r.Frame.Settings.CollisionOnly:
		def.Motion = world.Kinematic // the flags say static, but that means nothing here
	case kind.is == rigidKind:
		r.defineRigid(def, object)
	case kind.is == linkKind:
		r.defineLink(def, linkKey{object.Pointer("m_multiBody"), object.Int("m_link")})
	case def.Motion == world.Dynamic:
		def.Motion = world.Kinematic // only the game moves a ghost or a plain object
	}
	if object.Has("m_overlappingObjects") {
		def.Name = "ghost " + strconv.FormatInt(int64(body.ID), 10)
		r.defineCharacter(def, r.controllerOf(object.Address))
	}
	// The states from DISABLE_DEACTIVATION on have this bit, so sleeping and waking leave the definition as it is.
	if object.Bits("m_activationState1", bulletconv.DisableDeactivation) != 0 {
		neverSleep := def.NeverSleep
		bulletconv.SetActivation(def, int64(object.Int("m_activationState1")))
		def.NeverSleep = def.NeverSleep || neverSleep
	}
	def.Ignores = append(def.Ignores, r.ignoredBy(object)...)

	shape := r.shapeAt(shapeOf(object))
	def.Compound = r.At(r.Type("btCollisionShape"), shapeOf(object)).Int("m_shapeType") == bulletconv.CompoundShape
	surface := r.surfaceOf(object)
	def.Shapes = shape.With(r.Builder, surface, surface.apply)
	if shape.Unbounded && len(def.Shapes) == 1 {
		def.Shapes = []world.Shape{bulletconv.Unknown(def.Shapes[0].Class, localBounds(body.Body))}
		surface.apply(&def.Shapes[0])
	}
	return def
}

func (r *reader) defineRigid(def *world.BodyDef, body kit.Object) {
	def.CCD = bulletconv.HasCCD(body.Real("m_ccdMotionThreshold"))
	def.Mass = world.Some(r.round(bulletconv.MassOf(body.Real("m_inverseMass"), def.Motion)))
	inertia := world.InertiaOf(body.Vec3("m_invInertiaLocal"))
	def.Inertia = world.Some(world.Vec3{r.round(inertia[0]), r.round(inertia[1]), r.round(inertia[2])})
	def.CenterOfMass = world.Some(world.Vec3{})
	def.LinearDamping, def.AngularDamping = body.OptReal("m_linearDamping"), body.OptReal("m_angularDamping")
	def.LinearFactor, def.AngularFactor = world.Some(body.Vec3("m_linearFactor")), world.Some(body.Vec3("m_angularFactor"))
	def.SleepLinearSpeed, def.SleepAngularSpeed = body.OptReal("m_linearSleepingThreshold"), body.OptReal("m_angularSleepingThreshold")
	if gravity := world.Some(body.Vec3("m_gravity_acceleration")); def.Motion == world.Dynamic && gravity != r.worldGravity() {
		def.Gravity = gravity
	}
	if body.Bool("m_additionalDamping") {
		r.Note("additional damping is not read, so some bodies slow down more than their damping says")
	}
}

// ignoredBy lists the bodies that an object passes through, apart from those that a joint explains.
func (r *reader) ignoredBy(object kit.Object) (ids []world.ID) {
	ignored := items(object, "m_objectsWithoutCollisionCheck")
	if ignored.Len == 0 {
		return nil
	}
	constraints, joined := items(object, "m_constraintRefs"), map[uint64]bool{}
	r.Own(ignored.Object)
	r.Own(constraints.Object)
	for i := range constraints.Len {
		if address := constraints.Pointer(i); r.JointID(address) != world.NoBody {
			constraint := r.At(r.Type(constraintBase), address)
			joined[constraint.Pointer("m_rbA")], joined[constraint.Pointer("m_rbB")] = true, true
		}
	}
	for i := range ignored.Len {
		if address := ignored.Pointer(i); !joined[address] {
			ids = append(ids, r.BodyID(address))
		}
	}
	return slices.DeleteFunc(ids, func(id world.ID) bool { return id == world.NoBody })
}

// surface is what Bullet keeps in a body, and world in each of its shapes.
type surface struct {
	sensor, godot              bool
	group, mask                uint64
	friction, restitution      world.Opt[float64]
	rollFriction, spinFriction world.Opt[float64]
}

func (r *reader) surfaceOf(object kit.Object) surface {
	const (
		materialCallback = 8   // CF_CUSTOM_MATERIAL_CALLBACK, which Godot sets on everything
		softContacts     = 128 // CF_HAS_CONTACT_STIFFNESS_DAMPING
	)
	flags, groups := object.Int("m_collisionFlags"), r.Frame.Settings.AllGroups()
	if object.Int("m_hasAnisotropicFriction")&bulletconv.AnisotropicFriction != 0 {
		r.Note("anisotropic friction is not read, so some bodies show only their plain friction")
	}
	if flags&materialCallback != 0 && !r.filter.godot {
		r.Note("the game's contact callback may change the friction and restitution of some bodies")
	}
	if flags&softContacts != 0 {
		r.Note("contact stiffness and damping are not read, so some bodies are softer than they show")
	}
	proxy := r.At(r.proxy.Type, object.Pointer("m_broadphaseHandle"))
	return surface{
		sensor: flags&bulletconv.NoContactResponse != 0, godot: r.filter.godot,
		group: uint64(proxy.Int("m_collisionFilterGroup")) & groups, mask: uint64(proxy.Int("m_collisionFilterMask")) & groups,
		friction: object.OptReal("m_friction"), restitution: object.OptReal("m_restitution"),
		rollFriction: object.OptReal("m_rollingFriction"), spinFriction: object.OptReal("m_spinningFriction"),
	}
}

func (s surface) apply(shape *world.Shape) {
	shape.Sensor, shape.Group, shape.Mask = s.sensor, s.group, s.mask
	shape.Friction, shape.Restitution = s.friction, s.restitution
	shape.RollingFriction, shape.SpinningFriction = s.rollFriction, s.spinFriction
	if s.godot { // it adds restitutions, which is the larger of the two unless both bounce
		shape.FrictionCombine, shape.RestitutionCombine = world.CombineMinimum, world.CombineMaximum
	}
}

// localBounds works back from the broad phase's box to one that turns with the body.
func localBounds(body *world.Body) world.Bounds {
	bounds := body.EngineBounds.Value
	enclosing := bounds.Moved(body.Inverse())
	spread := body.Rotation.Mat4().Mat3()
	for i, v := range spread {
		spread[i] = math.Abs(v)
	}
	const wellConditioned = 0.1
	half := spread.Inv().Mul3x1(bounds.Size().Mul(0.5))
	if math.Abs(spread.Det()) < wellConditioned || min(half[0], half[1], half[2]) <= 0 {
		return enclosing
	}
	return world.BoundsAround(enclosing.Center(), half)
}

// shapeOf finds an object's whole shape. Bullets from before rolling friction put a child or a
// triangle in m_collisionShape while they collide it. A soft body has no root shape.
func shapeOf(object kit.Object) uint64 {
	if !object.Has("m_rollingFriction") && object.Pointer("m_rootCollisionShape") != 0 {
		return object.Pointer("m_rootCollisionShape")
	}
	return object.Pointer("m_collisionShape")
}
