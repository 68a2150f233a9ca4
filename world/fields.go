package world

import (
	"slices"

	"github.com/samber/lo"
)

// The tables have every plain value. Ids, lists, meshes and parts that have a table of their own are not in them.

const quaternionDoc = "A quaternion: x, y, z, w"

func namesOf[T ~string](values ...T) []string {
	return lo.Map(values, func(value T, _ int) string { return string(value) })
}

// BodyFields are those of a body and its definition.
var BodyFields = table(Body{BodyDef: &BodyDef{}},
	under(CategoryGeneral,
		field("name", "Name", func(b *Body) any { return &b.Name }),
		field("nameGuessed", "Name is guessed", func(b *Body) any { return &b.NameGuessed }).readOnly().rare().doc("physbed took it from the game's memory, with no debug info to go by"),
		field("asset", "Asset", func(b *Body) any { return &b.Asset }).readOnly(),
		field("owner", "Owner", func(b *Body) any { return &b.Owner }).readOnly(),
	),
	under(CategoryMotion,
		field("motion", "Motion", func(b *Body) any { return &b.Motion }).oneOf(motionNames...).
			doc("Dynamic: moved by the simulation. Kinematic: moved by the game. Static: never moved"),
		field("position", "Position", func(b *Body) any { return &b.Position }).perFrame().unit("{length}"),
		field("rotation", "Rotation", func(b *Body) any { return &b.Rotation }).perFrame().doc(quaternionDoc),
		field("linearVelocity", "Velocity", func(b *Body) any { return &b.LinearVelocity }).perFrame().unit("{length}/s"),
		field("angularVelocity", "Spin", func(b *Body) any { return &b.AngularVelocity }).perFrame().unit("rad/s"),
		field("asleep", "Asleep", func(b *Body) any { return &b.Asleep }).perFrame().
			doc("The engine has stopped simulating it until something wakes it"),
		field("neverSleep", "Never sleeps", func(b *Body) any { return &b.NeverSleep }),
		field("sleepLinearSpeed", "Sleeps below speed", func(b *Body) any { return &b.SleepLinearSpeed }).unit("{length}/s"),
		field("sleepAngularSpeed", "Sleeps below spin", func(b *Body) any { return &b.SleepAngularSpeed }).unit("rad/s"),
		field("linearDamping", "Damping", func(b *Body) any { return &b.LinearDamping }).between(0, 1),
		field("angularDamping", "Spin damping", func(b *Body) any { return &b.AngularDamping }).between(0, 1),
		field("linearFactor", "Motion factor", func(b *Body) any { return &b.LinearFactor }).doc("Zero locks motion along that axis"),
		field("angularFactor", "Spin factor", func(b *Body) any { return &b.AngularFactor }).doc("Zero locks turning about that axis"),
		field("gravity", "Own gravity", func(b *Body) any { return &b.Gravity }).unit("{length}/s²"),
		field("island", "Island", func(b *Body) any { return &b.Island }).result(),
	),
	under(CategoryMass,
		field("mass", "Mass", func(b *Body) any { return &b.Mass }).unit("kg"),
		field("centerOfMass", "Centre of mass", func(b *Body) any { return &b.CenterOfMass }).unit("{length}").
			doc("From the body's origin, along its own axes"),
		field("inertia", "Inertia", func(b *Body) any { return &b.Inertia }).unit("kg·{length}²").
			doc("How hard it is to turn about each axis; zero locks the axis"),
		field("inertiaRotation", "Inertia's axes", func(b *Body) any { return &b.InertiaRotation }).doc(quaternionDoc),
	),
	under(CategoryCollision,
		field("enabled", "Enabled", func(b *Body) any { return (*Negated)(&b.Disabled) }),
		field("ccd", "Continuous (CCD)", func(b *Body) any { return &b.CCD }).doc("Swept between steps, so that it can't pass through thin things"),
		field("compound", "In a compound", func(b *Body) any { return &b.Compound }).rare().doc("The engine holds its shapes in a compound shape"),
		field("meetsNonDynamic", "Meets non-dynamic", func(b *Body) any { return &b.MeetsNonDynamic }).rare().
			doc("It also meets static and kinematic bodies"),
	),
)

func ofType(types ...ShapeType) func(*Shape) bool {
	return func(s *Shape) bool { return slices.Contains(types, s.Type) }
}

var combineNames = namesOf(CombineAverage, CombineMinimum, CombineMaximum, CombineMultiply, CombineGeometricMean)

// ShapeFields are those of a shape. The ones in [CategoryCollision] are its filter and material,
// which a body shows as its own where all its shapes agree.
var ShapeFields = table(Shape{},
	under(CategoryShapes,
		field("type", "Type", func(s *Shape) any { return &s.Type }).oneOf(shapeNames...).readOnly(),
		field("class", "Class", func(s *Shape) any { return &s.Class }).readOnly(),
		field("halfExtents", "Half size", func(s *Shape) any { return &s.HalfExtents }).unit("{length}").when(ofType(Box, UnknownShape)),
		field("radius", "Radius", func(s *Shape) any { return &s.Radius }).unit("{length}").when(ofType(Sphere, Capsule, Cylinder, Cone)),
		field("halfHeight", "Half height", func(s *Shape) any { return &s.HalfHeight }).unit("{length}").when(ofType(Capsule, Cylinder, Cone)),
		field("normal", "Normal", func(s *Shape) any { return &s.Normal }).when(ofType(Plane)),
		field("offset", "Offset", func(s *Shape) any { return &s.Offset }).unit("{length}").when(ofType(Plane)),
		field("position", "Position", func(s *Shape) any { return &s.Position }).unit("{length}"),
		field("rotation", "Rotation", func(s *Shape) any { return &s.Rotation }).doc(quaternionDoc),
		field("scale", "Scale", func(s *Shape) any { return &s.Scale }),
		field("margin", "Margin", func(s *Shape) any { return &s.Margin }).unit("{length}"),
		field("oneSided", "One-sided", func(s *Shape) any { return &s.OneSided }).doc("Only its front is solid"),
	),
	under(CategoryCollision,
		field("group", "Group", func(s *Shape) any { return &s.Group }).doc(groupDoc),
		field("mask", "Mask", func(s *Shape) any { return &s.Mask }).doc(maskDoc),
		field("maskUnused", "Mask is unused", func(s *Shape) any { return &s.MaskUnused }).rare().doc("Only other shapes' masks decide whether they meet it"),
		field("layer", "Layer", func(s *Shape) any { return &s.Layer }),
		field("groupIndex", "Group index", func(s *Shape) any { return &s.GroupIndex }).rare().
			doc("Shapes that share it always collide if it is positive, and never if negative"),
		field("sensor", "Sensor", func(s *Shape) any { return &s.Sensor }).doc("Reports overlaps, but things pass through it"),
		field("friction", "Friction", func(s *Shape) any { return &s.Friction }).between(0, 2),
		field("rollingFriction", "Rolling friction", func(s *Shape) any { return &s.RollingFriction }).between(0, 1),
		field("spinningFriction", "Spinning friction", func(s *Shape) any { return &s.SpinningFriction }).between(0, 1),
		field("restitution", "Bounce", func(s *Shape) any { return &s.Restitution }).between(0, 1).
			doc("Restitution: 0 stops dead, 1 loses nothing"),
		field("frictionCombine", "Friction mixes by", func(s *Shape) any { return &s.FrictionCombine }).oneOf(combineNames...),
		field("restitutionCombine", "Bounce mixes by", func(s *Shape) any { return &s.RestitutionCombine }).oneOf(combineNames...),
	),
)

const (
	groupDoc = "The collision groups that this is in"
	maskDoc  = "The collision groups that this collides with"
)

// JointFields are those of a joint and its definition. It also has the [AxisFields] of its one free axis.
var JointFields = table(Joint{JointDef: &JointDef{}},
	under(CategoryGeneral,
		field("name", "Name", func(j *Joint) any { return &j.Name }),
		field("type", "Type", func(j *Joint) any { return &j.Type }).oneOf(jointNames...).readOnly(),
		field("class", "Class", func(j *Joint) any { return &j.Class }).readOnly(),
		field("a", "Body A", func(j *Joint) any { return &j.A }),
		field("b", "Body B", func(j *Joint) any { return &j.B }),
		field("enabled", "Enabled", func(j *Joint) any { return (*Negated)(&j.Disabled) }),
		field("articulated", "In a multibody", func(j *Joint) any { return &j.Articulated }).readOnly().rare(),
	),
	under(CategoryMotion,
		field("impulse", "Impulse", func(j *Joint) any { return &j.Impulse }).result(),
		field("breakImpulse", "Breaks at impulse", func(j *Joint) any { return &j.BreakImpulse }),
	),
	under(CategoryCollision,
		field("collideConnected", "A and B collide", func(j *Joint) any { return &j.CollideConnected }),
	),
)

// AxisFields are those of one of a joint's degrees of freedom.
var AxisFields = table(JointAxis{},
	under(CategoryMotion,
		field("limits", "Limits", func(a *JointAxis) any { return &a.Limits }).unit("{axis}"),
		field("limitStiffness", "Limit stiffness", func(a *JointAxis) any { return &a.LimitStiffness }).doc("Beyond the limits a spring pushes back"),
		field("limitDamping", "Limit damping", func(a *JointAxis) any { return &a.LimitDamping }),
		field("stiffness", "Stiffness", func(a *JointAxis) any { return &a.Stiffness }),
		field("damping", "Damping", func(a *JointAxis) any { return &a.Damping }),
		field("target", "Rests at", func(a *JointAxis) any { return &a.Target }).unit("{axis}"),
		field("acceleration", "For each unit of mass", func(a *JointAxis) any { return &a.Acceleration }).rare().
			doc("Stiffness and damping give an acceleration, and not a force"),
		field("stableSpring", "Stable spring", func(a *JointAxis) any { return &a.StableSpring }).doc("The engine keeps this spring from blowing up"),
		field("motorSpeed", "Motor speed", func(a *JointAxis) any { return &a.MotorSpeed }).unit("{axis}/s"),
		field("motorForce", "Motor force", func(a *JointAxis) any { return &a.MotorForce }),
		field("friction", "Friction", func(a *JointAxis) any { return &a.Friction }).doc("The force or torque that resists motion"),
	),
)

// PoseFields are those of a joint's frame.
var PoseFields = table(Pose{},
	under(CategoryMotion,
		field("position", "Position", func(p *Pose) any { return &p.Position }).unit("{length}"),
		field("rotation", "Rotation", func(p *Pose) any { return &p.Rotation }).doc(quaternionDoc),
	),
)

// ClothFields are those of a cloth and its definition.
var ClothFields = table(Cloth{ClothDef: &ClothDef{}},
	under(CategoryGeneral,
		field("name", "Name", func(c *Cloth) any { return &c.Name }),
		field("asset", "Asset", func(c *Cloth) any { return &c.Asset }).readOnly(),
		field("owner", "Owner", func(c *Cloth) any { return &c.Owner }).readOnly(),
	),
	under(CategoryMotion,
		field("asleep", "Asleep", func(c *Cloth) any { return &c.Asleep }).result(),
		field("stiffness", "Stiffness", func(c *Cloth) any { return &c.Stiffness }).between(0, 1),
		field("damping", "Damping", func(c *Cloth) any { return &c.Damping }).between(0, 1),
		field("iterations", "Solver iterations", func(c *Cloth) any { return &c.Iterations }).between(1, 100),
	),
	under(CategoryCollision,
		field("group", "Group", func(c *Cloth) any { return &c.Group }).doc(groupDoc),
		field("mask", "Mask", func(c *Cloth) any { return &c.Mask }).doc(maskDoc),
		field("friction", "Friction", func(c *Cloth) any { return &c.Friction }).between(0, 1),
		field("margin", "Margin", func(c *Cloth) any { return &c.Margin }).unit("{length}"),
	),
)

// CharacterFields are those of a character.
var CharacterFields = table(Character{},
	under(CategoryCharacter,
		field("class", "Class", func(c *Character) any { return &c.Class }).readOnly(),
		field("ground", "Ground", func(c *Character) any { return &c.Ground }).result().
			oneOf(namesOf(OnGround, OnSteepGround, NotSupported, InAir)...),
		field("groundBody", "Stands on", func(c *Character) any { return &c.GroundBody }).result(),
		field("groundNormal", "Ground's normal", func(c *Character) any { return &c.GroundNormal }).result(),
		field("walkVelocity", "Walks at", func(c *Character) any { return &c.WalkVelocity }).perFrame().unit("{length}/s").
			doc("The velocity that the game asks for"),
		field("stepHeight", "Step height", func(c *Character) any { return &c.StepHeight }).unit("{length}"),
		field("maxSlope", "Steepest slope", func(c *Character) any { return &c.MaxSlope }).unit("rad"),
	),
)

// WheelFields are those of a vehicle's wheel.
var WheelFields = table(Wheel{},
	under(CategoryVehicle,
		field("inContact", "On the ground", func(w *Wheel) any { return &w.InContact }).result(),
		field("groundBody", "Stands on", func(w *Wheel) any { return &w.GroundBody }).result(),
		field("contactPosition", "Contact", func(w *Wheel) any { return &w.ContactPosition }).result().unit("{length}"),
		field("contactNormal", "Contact's normal", func(w *Wheel) any { return &w.ContactNormal }).result(),
		field("length", "Suspension length", func(w *Wheel) any { return &w.Length }).result().unit("{length}"),
		field("suspensionForce", "Suspension force", func(w *Wheel) any { return &w.SuspensionForce }).result(),
		field("slip", "Slip", func(w *Wheel) any { return &w.Slip }).result().doc("0 grips, and 1 slides freely"),
		field("rotation", "Rotation", func(w *Wheel) any { return &w.Rotation }).result().unit("rad"),
		field("steering", "Steering", func(w *Wheel) any { return &w.Steering }).perFrame().unit("rad"),
		field("engineForce", "Engine force", func(w *Wheel) any { return &w.EngineForce }).perFrame(),
		field("brake", "Brake", func(w *Wheel) any { return &w.Brake }).perFrame(),
		field("radius", "Radius", func(w *Wheel) any { return &w.Radius }).unit("{length}"),
		field("width", "Width", func(w *Wheel) any { return &w.Width }).unit("{length}"),
		field("position", "Attached at", func(w *Wheel) any { return &w.Position }).unit("{length}").doc("In the chassis's space"),
		field("direction", "Extends towards", func(w *Wheel) any { return &w.Direction }),
		field("axle", "Axle", func(w *Wheel) any { return &w.Axle }),
		field("restLength", "Rest length", func(w *Wheel) any { return &w.RestLength }).unit("{length}"),
		field("minLength", "Shortest", func(w *Wheel) any { return &w.MinLength }).unit("{length}"),
		field("maxLength", "Longest", func(w *Wheel) any { return &w.MaxLength }).unit("{length}"),
		field("stiffness", "Stiffness", func(w *Wheel) any { return &w.Stiffness }),
		field("compressionDamping", "Compression damping", func(w *Wheel) any { return &w.CompressionDamping }),
		field("relaxationDamping", "Relaxation damping", func(w *Wheel) any { return &w.RelaxationDamping }),
		field("maxSuspensionForce", "Greatest force", func(w *Wheel) any { return &w.MaxSuspensionForce }),
		field("friction", "Friction", func(w *Wheel) any { return &w.Friction }),
		field("rollInfluence", "Roll influence", func(w *Wheel) any { return &w.RollInfluence }).between(0, 1).
			doc("1 applies side forces at the ground, and 0 at the height of the centre of mass"),
	),
)

// SettingsFields are those of a world.
var SettingsFields = table(Settings{},
	under(CategoryGeneral,
		field("number", "World number", func(s *Settings) any { return &s.World }).readOnly().rare(),
		field("engine", "Engine", func(s *Settings) any { return &s.Engine }).readOnly(),
		field("up", "Up", func(s *Settings) any { return &s.Up }).oneOf(namesOf(AxisX, AxisY, AxisZ)...).readOnly(),
		field("metersPerUnit", "Metres per unit", func(s *Settings) any { return &s.MetersPerUnit }).readOnly(),
		field("floatBits", "Float bits", func(s *Settings) any { return &s.FloatBits }).readOnly().between(16, 128),
		field("dimensions", "Dimensions", func(s *Settings) any { return &s.Dimensions }).readOnly().between(2, 3),
		field("yDown", "Y points down", func(s *Settings) any { return &s.YDown }).readOnly().rare(),
		field("collisionOnly", "Only finds contacts", func(s *Settings) any { return &s.CollisionOnly }).readOnly().rare().
			doc("The program moves the bodies itself"),
	),
	under(CategoryMotion,
		field("gravity", "Gravity", func(s *Settings) any { return &s.Gravity }).unit("{length}/s²"),
		field("subSteps", "Sub-steps", func(s *Settings) any { return &s.SubSteps }).between(1, 20),
		field("solverIterations", "Solver iterations", func(s *Settings) any { return &s.SolverIterations }).between(1, 200),
		field("maxLinearSpeed", "Speed limit", func(s *Settings) any { return &s.MaxLinearSpeed }).readOnly().unit("{length}/s"),
	),
	under(CategoryCollision,
		field("filterRule", "Filter rule", func(s *Settings) any { return &s.FilterRule }).
			oneOf(namesOf(FilterBoth, FilterEither, FilterSubset, FilterScan, FilterCustom)...).doc("both, either, subset, scan or custom"),
		field("extraFilter", "The game also filters", func(s *Settings) any { return &s.ExtraFilter }).rare().
			doc("The game's code may refuse a pair that the rule accepts"),
		field("filterBits", "Bits in a mask", func(s *Settings) any { return &s.FilterBits }).readOnly().between(1, 64),
		field("bounceThreshold", "Bounces above", func(s *Settings) any { return &s.BounceThreshold }).readOnly().unit("{length}/s"),
	),
)
