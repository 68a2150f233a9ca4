// Package bulletconv turns Bullet's conventions into those of world, for the
// snooping adapter and the .bullet reader alike. It imports world.
package bulletconv

import (
	"math"
	"strings"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// Bits of m_collisionFlags.
const (
	StaticObject      = 1
	KinematicObject   = 2
	NoContactResponse = 4
	CharacterObject   = 16
)

// AnisotropicFriction is the bit of m_hasAnisotropicFriction for sliding friction.
const AnisotropicFriction = 1

// Values of m_activationState1.
const (
	IslandSleeping      = 2
	DisableDeactivation = 4
	DisableSimulation   = 5
)

// GroupNames are the bits that Bullet itself gives a meaning.
var GroupNames = []string{"Default", "Static", "Kinematic", "Debris", "Sensor", "Character"}

func flags(names string) prop.Attrs { return prop.FlagsNamed(strings.Fields(names)...) }

func enum(first int64, names string) prop.Attrs {
	var attrs prop.Attrs
	for i, name := range strings.Fields(names) {
		attrs.Names = append(attrs.Names, prop.Enumerator{Name: name, Value: first + int64(i)})
	}
	return attrs
}

var filterFlags = flags("DefaultFilter StaticFilter KinematicFilter DebrisFilter SensorTrigger CharacterFilter")

// Bullet keeps its flags and enums in plain ints, so no layout says what they mean.
var fieldAttrs = map[string]prop.Attrs{
	"m_collisionFlags": flags(`CF_STATIC_OBJECT CF_KINEMATIC_OBJECT CF_NO_CONTACT_RESPONSE CF_CUSTOM_MATERIAL_CALLBACK
		CF_CHARACTER_OBJECT CF_DISABLE_VISUALIZE_OBJECT CF_DISABLE_SPU_COLLISION_PROCESSING CF_HAS_CONTACT_STIFFNESS_DAMPING
		CF_HAS_CUSTOM_DEBUG_RENDERING_COLOR CF_HAS_FRICTION_ANCHOR CF_HAS_COLLISION_SOUND_TRIGGER`),
	"m_internalType": flags(`CO_COLLISION_OBJECT CO_RIGID_BODY CO_GHOST_OBJECT CO_SOFT_BODY CO_HF_FLUID CO_USER_TYPE
		CO_FEATHERSTONE_LINK`),
	"m_hasAnisotropicFriction": flags("CF_ANISOTROPIC_FRICTION CF_ANISOTROPIC_ROLLING_FRICTION"),
	"m_rigidbodyFlags": flags(`BT_DISABLE_WORLD_GRAVITY BT_ENABLE_GYROSCOPIC_FORCE_EXPLICIT
		BT_ENABLE_GYROSCOPIC_FORCE_IMPLICIT_WORLD BT_ENABLE_GYROSCOPIC_FORCE_IMPLICIT_BODY`),
	"m_collisionFilterGroup": filterFlags,
	"m_collisionFilterMask":  filterFlags,
	"m_activationState1": enum(1, `ACTIVE_TAG ISLAND_SLEEPING WANTS_DEACTIVATION DISABLE_DEACTIVATION DISABLE_SIMULATION
		FIXED_BASE_MULTI_BODY`),
	"m_objectType": enum(PointToPointConstraint, `POINT2POINT_CONSTRAINT_TYPE HINGE_CONSTRAINT_TYPE CONETWIST_CONSTRAINT_TYPE
		D6_CONSTRAINT_TYPE SLIDER_CONSTRAINT_TYPE CONTACT_CONSTRAINT_TYPE D6_SPRING_CONSTRAINT_TYPE GEAR_CONSTRAINT_TYPE
		FIXED_CONSTRAINT_TYPE D6_SPRING_2_CONSTRAINT_TYPE`),
	"m_jointType": enum(RevoluteLink, "eRevolute ePrismatic eSpherical ePlanar eFixed eInvalid"),
	"m_shapeType": enum(BoxShape, `BOX_SHAPE_PROXYTYPE TRIANGLE_SHAPE_PROXYTYPE TETRAHEDRAL_SHAPE_PROXYTYPE
		CONVEX_TRIANGLEMESH_SHAPE_PROXYTYPE CONVEX_HULL_SHAPE_PROXYTYPE CONVEX_POINT_CLOUD_SHAPE_PROXYTYPE
		CUSTOM_POLYHEDRAL_SHAPE_TYPE IMPLICIT_CONVEX_SHAPES_START_HERE SPHERE_SHAPE_PROXYTYPE MULTI_SPHERE_SHAPE_PROXYTYPE
		CAPSULE_SHAPE_PROXYTYPE CONE_SHAPE_PROXYTYPE CONVEX_SHAPE_PROXYTYPE CYLINDER_SHAPE_PROXYTYPE
		UNIFORM_SCALING_SHAPE_PROXYTYPE MINKOWSKI_SUM_SHAPE_PROXYTYPE MINKOWSKI_DIFFERENCE_SHAPE_PROXYTYPE
		BOX_2D_SHAPE_PROXYTYPE CONVEX_2D_SHAPE_PROXYTYPE CUSTOM_CONVEX_SHAPE_TYPE CONCAVE_SHAPES_START_HERE
		TRIANGLE_MESH_SHAPE_PROXYTYPE SCALED_TRIANGLE_MESH_SHAPE_PROXYTYPE FAST_CONCAVE_MESH_PROXYTYPE TERRAIN_SHAPE_PROXYTYPE
		GIMPACT_SHAPE_PROXYTYPE MULTIMATERIAL_TRIANGLE_MESH_PROXYTYPE EMPTY_SHAPE_PROXYTYPE STATIC_PLANE_PROXYTYPE
		CUSTOM_CONCAVE_SHAPE_TYPE CONCAVE_SHAPES_END_HERE COMPOUND_SHAPE_PROXYTYPE SOFTBODY_SHAPE_PROXYTYPE`),
}

// NameValues gives a type's integer fields the names of their flags and values,
// and makes its vectors read as such. Call it before the type is shared.
func NameValues(t *prop.Type) {
	switch {
	case strings.HasPrefix(t.Name, "btVector3"):
		t.Lanes = 3 // the fourth is junk
	case strings.HasPrefix(t.Name, "btQuaternion"):
		t.Lanes = 4
	}
	for i := range t.Fields {
		field := &t.Fields[i]
		if attrs, ok := fieldAttrs[field.Name]; ok && (field.Type.Kind == prop.Int || field.Type.Kind == prop.Uint) {
			field.Names, field.Flags = attrs.Names, attrs.Flags
		}
	}
}

// ShapeTypeName is Bullet's name for a value of m_shapeType, or empty.
func ShapeTypeName(shapeType int) string {
	if names := fieldAttrs["m_shapeType"].Names; shapeType >= 0 && shapeType < len(names) {
		return names[shapeType].Name
	}
	return ""
}

// MotionOf reads m_collisionFlags. Kinematic wins, since a mass of zero sets the static bit too.
func MotionOf(collisionFlags int64) world.Motion {
	switch {
	case collisionFlags&KinematicObject != 0:
		return world.Kinematic
	case collisionFlags&StaticObject != 0:
		return world.Static
	}
	return world.Dynamic
}

// SetActivation reads m_activationState1 into a definition that has its Motion. DISABLE_SIMULATION
// only keeps a body from being moved, which means nothing to one that isn't dynamic: it still collides.
func SetActivation(def *world.BodyDef, state int64) {
	def.Disabled = state == DisableSimulation && def.Motion == world.Dynamic
	def.NeverSleep = state == DisableDeactivation
}

// Asleep reads m_activationState1. Scenery that is not simulated behaves exactly as sleeping scenery does.
func Asleep(state int64, motion world.Motion) bool {
	return state == IslandSleeping || state == DisableSimulation && motion == world.Static
}

// HasCCD reads m_ccdMotionThreshold. Godot switches CCD off with a distance that no body covers in a step.
func HasCCD(motionThreshold float64) bool {
	const outOfReach = 1e4
	return motionThreshold != 0 && math.Abs(motionThreshold) < outOfReach
}

// MassOf inverts m_inverseMass. A dynamic body with none can't be pushed.
func MassOf(inverseMass float64, motion world.Motion) float64 {
	if inverseMass == 0 && motion == world.Dynamic {
		return math.Inf(1)
	}
	return world.Reciprocal(inverseMass)
}
