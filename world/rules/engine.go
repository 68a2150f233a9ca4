// Package rules holds what differs from one engine to the next, for the checks, why and the sandbox alike.
//
// An answer is unknown where engines differ and the engine is not one of those
// described here. What a frame shows the engine doing outranks any rule: see [Observe].
package rules

import (
	"cmp"
	"strings"

	"github.com/physbed/physbed/world"
)

// Engine is the rules of one physics engine or file format. Compare it by pointer.
type Engine struct {
	// Name is for sentences.
	Name string

	// Friction and Restitution say how two shapes' materials are mixed. Empty is unknown.
	Friction    world.Combine
	Restitution world.Combine
	// PushWakes says whether the usual call that applies a force or an impulse wakes a sleeping body.
	PushWakes world.Opt[bool]
	// Drives says that a joint's spring and motor are one: the damping pulls towards the motor's
	// speed, and the motor's force caps them together. Otherwise a motor with a speed acts beside the spring.
	Drives bool

	damping dampingModel
	ccd     ccdModel
	sensors sensorModel

	stableSprings  world.Opt[bool] // springs are solved implicitly or clamped
	oneSidedMeshes world.Opt[bool]
	// surfacesCollide says whether two shapes that have no inside, such as two meshes, collide.
	surfacesCollide       world.Opt[bool]
	meshesMeetOnlySpheres bool // and planes
	// disabledJointsSeparate says whether a joint that is off or broken still keeps its bodies from colliding.
	disabledJointsSeparate world.Opt[bool]
}

var (
	yes       = world.Some(true)
	no        = world.Some(false)
	undecided = world.Opt[bool]{}
)

// The engines and formats.
var (
	Bullet = &Engine{
		Name: "Bullet", Friction: world.CombineMultiply, Restitution: world.CombineMultiply, PushWakes: no,
		damping: dampByShare, ccd: ccdConvexOnly, sensors: sensorsSeeAll,
		stableSprings: no, oneSidedMeshes: no, surfacesCollide: no, disabledJointsSeparate: yes,
	}
	Box2D = &Engine{
		Name: "Box2D", Friction: world.CombineGeometricMean, Restitution: world.CombineMaximum,
		damping: dampImplicitly, ccd: ccdAlwaysOnScenery, sensors: sensorsNeedDynamic,
		stableSprings: yes, oneSidedMeshes: no, surfacesCollide: no, disabledJointsSeparate: yes,
	}
	Jolt = &Engine{
		Name: "Jolt", Friction: world.CombineGeometricMean, Restitution: world.CombineMaximum, PushWakes: yes,
		damping: dampExplicitly, ccd: ccdWhenAsked, sensors: sensorsNeedActive,
		stableSprings: yes, oneSidedMeshes: yes, surfacesCollide: no, disabledJointsSeparate: no,
	}
	// Godot adds two bounces, which is the higher unless both bodies have one.
	Godot = &Engine{
		Name: "Godot", Friction: world.CombineMinimum, Restitution: world.CombineMaximum, PushWakes: yes,
		damping: dampExplicitly, ccd: ccdWhenAsked, sensors: sensorsSeeMoving, stableSprings: yes, disabledJointsSeparate: no,
	}
	Rapier = &Engine{
		Name: "Rapier", Friction: world.CombineAverage, Restitution: world.CombineAverage, Drives: true,
		damping: dampImplicitly, ccd: ccdWhenAsked, sensors: sensorsNeedDynamic, stableSprings: yes,
	}
	// Cannon's materials mix by a table of the game's own.
	Cannon = &Engine{Name: "cannon-es", PushWakes: no, damping: dampByShare, ccd: ccdWhenAsked, stableSprings: no, surfacesCollide: no, meshesMeetOnlySpheres: true}
	Matter = &Engine{
		Name: "Matter", Friction: world.CombineMinimum, Restitution: world.CombineMaximum,
		damping: dampByShare, ccd: ccdWhenAsked, sensors: sensorsNeedDynamic, stableSprings: yes,
	}
	PhysX = &Engine{
		Name: "PhysX", Friction: world.CombineAverage, Restitution: world.CombineAverage, PushWakes: yes, Drives: true,
		damping: dampExplicitly, ccd: ccdWhenAsked, stableSprings: yes, oneSidedMeshes: yes, surfacesCollide: no,
	}
	// GLTF follows KHR_physics_rigid_bodies, which leaves the rest to the engine that loads the file.
	GLTF = &Engine{
		Name: "glTF", Friction: world.CombineAverage, Restitution: world.CombineAverage, Drives: true,
		damping: dampByShare, ccd: ccdWhenAsked, stableSprings: yes, disabledJointsSeparate: no,
	}
	// URDF says nothing of these matters, so it has the rules that Bullet loads it with.
	URDF = renamed(Bullet, "URDF")
	// Scene is for a source that names no engine. Its fields mean what scene JSON says, as the sandbox runs them.
	Scene = &Engine{
		Name: "the scene", Friction: world.CombineMultiply, Restitution: world.CombineMultiply,
		damping: dampByShare, ccd: ccdWhenAsked, stableSprings: no, disabledJointsSeparate: no,
	}
	// Unknown is for any other engine.
	Unknown = &Engine{Name: "this engine"}
)

func renamed(engine *Engine, name string) *Engine {
	twin := *engine
	twin.Name = name
	return &twin
}

// StandsInFor joins the sandbox's engine to the name of the one whose rules it follows, in [world.Settings.Engine].
const StandsInFor = ", standing in for "

// Of chooses the rules for a world by its engine's name, which may go on with a version. Ports have their original's.
func Of(settings *world.Settings) *Engine {
	name := strings.ToLower(settings.Engine)
	if _, imitated, ok := strings.Cut(name, StandsInFor); ok {
		name = imitated
	}
	if end := strings.IndexAny(name, " .-_/("); end >= 0 {
		name = name[:end]
	}
	return cmp.Or(byName[name], Unknown)
}

var byName = map[string]*Engine{
	"": Scene, "the": Scene, "gltf": GLTF, "urdf": URDF,
	"bullet": Bullet, "bullet3": Bullet, "pybullet": Bullet, "ammo": Bullet,
	"box2d": Box2D, "planck": Box2D, "jolt": Jolt, "joltphysics": Jolt,
	"rapier": Rapier, "rapier2d": Rapier, "rapier3d": Rapier,
	"godot": Godot, "cannon": Cannon, "matter": Matter, "physx": PhysX,
}

// IsBullet reports whether these are Bullet's rules, under its own name or a format's.
func (e *Engine) IsBullet() bool { return e == Bullet || e == URDF }
