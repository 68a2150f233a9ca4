package fork

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/physbed/physbed/sandbox/internal/bullet"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
	"github.com/physbed/physbed/world/rules"
	"github.com/samber/lo"
)

// Bounds on a world's settings.
const (
	ShortestStep  = 1e-5
	LongestStep   = 1.0
	MaxSubSteps   = 64
	MaxIterations = 1000
)

const (
	waterDensity = 1000 // kg/m³
	earthGravity = 9.81 // m/s²
	// Bullet's own 0.8 m/s would put a gentle pendulum to sleep in mid-swing.
	sleepSpeed = 0.05 // m/s and rad/s
	// A robot's simulator steps several hundred times a second, and its joints need that.
	robotSubSteps = 8
)

// Complete returns a frame in which all that a simulation needs is known, so
// that what is assumed can be seen and edited. It keeps only the world's state.
func Complete(source *world.Frame, notes *Notes) *world.Frame {
	frame := world.NewFrame()
	frame.Settings = completeSettings(source.Settings, notes)
	if !source.Settings.SubSteps.Known && !source.Dt.Known && slices.ContainsFunc(source.Joints, func(j world.Joint) bool { return j.Articulated }) {
		frame.Settings.SubSteps = world.Some(robotSubSteps)
	}
	frame.Index, frame.Step, frame.Time, frame.Dt = source.Index, source.Step, source.Time, source.Dt
	if !frame.Time.Known || !world.Finite(world.Vec3{frame.Time.Value}) {
		frame.Time = world.Some(0.0)
	}
	if dt := frame.Dt.Value; !(dt >= ShortestStep && dt <= LongestStep) {
		frame.Dt = world.Some(1.0 / 60)
		notes.add("The time step is unknown or unusable, and is taken as 1/60 s", "")
	}
	if runsOnBullet(source.Settings) {
		frame.Contacts, frame.ContactExtras = source.Contacts, source.ContactExtras
	}
	frame.Verdicts = slices.DeleteFunc(slices.Clone(source.Verdicts), func(v world.Verdict) bool { return v.Accepted })
	if len(source.Casts)+len(source.Events) > 0 {
		notes.add("The game's own code is not carried over: its casts, impulses and spawns stop here", "")
	}
	if source.Consistency == world.Torn {
		notes.add("The frame was read while the game was stepping, so it may mix two steps", "")
	}
	noteTunings(source, notes)

	frame.Bodies = slices.Clone(source.Bodies)
	defs := map[*world.BodyDef]*world.BodyDef{}
	weighed := slices.ContainsFunc(frame.Bodies, func(b world.Body) bool { return b.Mass.Value > 0 })
	for i := range frame.Bodies {
		body := &frame.Bodies[i]
		if !body.Mass.Known && body.Motion == world.Dynamic && weighed && IsLink(source, body.ID) {
			massless := *body.BodyDef // as URDF has it
			massless.Mass, massless.Inertia, massless.CenterOfMass = world.Some(0.0), world.Some(world.Vec3{}), world.Some(world.Vec3{})
			body.BodyDef = &massless
		}
		if defs[body.BodyDef] == nil {
			defs[body.BodyDef] = CompleteBody(body, frame.Settings, notes)
		}
		body.BodyDef = defs[body.BodyDef]
	}
	frame.Joints = slices.Clone(source.Joints)
	for i := range frame.Joints {
		frame.Joints[i].JointDef = completeJoint(frame, &frame.Joints[i])
	}
	frame.Cloths = slices.Clone(source.Cloths)
	for i := range frame.Cloths {
		frame.Cloths[i].ClothDef = completeCloth(&frame.Cloths[i], frame.Settings, notes)
	}
	completeControllers(frame, source, notes)
	return frame
}

// IsLink reports whether a body is part of a multibody.
func IsLink(frame *world.Frame, id world.ID) bool {
	return slices.ContainsFunc(frame.JointsOf(id), func(at int32) bool { return frame.Joints[at].Articulated })
}

// runsOnBullet reports whether a world's own engine is the sandbox's.
func runsOnBullet(settings *world.Settings) bool { return rules.Of(settings) == rules.Bullet }

func assume[T any](value *world.Opt[T], fallback T) { *value = world.Some(value.Or(fallback)) }

func completeSettings(source *world.Settings, notes *Notes) *world.Settings {
	settings := *source
	settings.Engine, settings.Capacity = "bullet "+bullet.Version(), nil
	if _, imitated, ok := strings.Cut(source.Engine, rules.StandsInFor); ok {
		settings.Engine += rules.StandsInFor + imitated
	} else if !runsOnBullet(source) {
		settings.Engine += rules.StandsInFor + cmp.Or(source.Engine, rules.Scene.Name)
	}
	if rules.Of(source) == rules.Unknown {
		notes.add("How this engine mixes materials and damps motion is unknown, so Bullet's ways are used", "")
	}
	if settings.CollisionOnly {
		settings.CollisionOnly = false
		notes.add("The program uses its engine only to find contacts, so its own dynamics are not carried over", "")
	}
	if meters := settings.MetersPerUnit; !(meters > 1e-9 && meters < 1e9) {
		settings.MetersPerUnit = 1
		notes.add("The unit of length is unusable, and is taken as a metre", "")
	}
	if !settings.Gravity.Known || !modest(settings.Gravity.Value.Mul(settings.MetersPerUnit)) {
		settings.Gravity = world.Some(world.Vec3{}.Sub(settings.UpVector().Mul(earthGravity / settings.MetersPerUnit)))
		notes.add("Gravity is unknown or unusable, and is taken as Earth's", "")
	}
	settings.SolverIterations = world.Some(min(max(settings.SolverIterations.Or(10), 1), MaxIterations))
	settings.SubSteps = world.Some(min(max(settings.SubSteps.Or(1), 1), MaxSubSteps))
	assume(&settings.BounceThreshold, 0.2/settings.MetersPerUnit)
	return &settings
}

// CompleteBody fills in a body's mass, materials, damping and sleep.
func CompleteBody(body *world.Body, settings *world.Settings, notes *Notes) *world.BodyDef {
	def := *body.BodyDef
	def.Disabled = !rules.Of(settings).InWorld(body)
	if body.Disabled && !def.Disabled {
		def.Motion = world.Static
	}
	if def.Shapes == nil {
		notes.add("Its shapes are unknown, so it touches nothing", body.Label())
	}
	// Where materials multiply, a 1 on scenery that names none lets the other's stand.
	friction, restitution := 0.5, 0.0
	if def.Motion != world.Dynamic && cmp.Or(rules.Of(settings).Friction, world.CombineMultiply) == world.CombineMultiply {
		friction, restitution = 1, 1
	}
	def.Shapes = slices.Clone(def.Shapes)
	for i := range def.Shapes {
		assume(&def.Shapes[i].Friction, friction)
		assume(&def.Shapes[i].Restitution, restitution)
	}
	if def.Motion != world.Dynamic {
		return &def
	}
	if !def.Mass.Known {
		notes.add("Its mass is unknown, and is taken as that of water", body.Label())
	} else if !def.Inertia.Known {
		notes.add("Its inertia is unknown, and is taken from its shapes", body.Label())
	}
	completeMass(&def, settings.MetersPerUnit)
	assume(&def.LinearDamping, 0)
	assume(&def.AngularDamping, 0)
	assume(&def.SleepLinearSpeed, sleepSpeed/settings.MetersPerUnit)
	assume(&def.SleepAngularSpeed, sleepSpeed)
	return &def
}

func completeMass(def *world.BodyDef, meters float64) {
	if def.Mass.Known && def.Inertia.Known && def.CenterOfMass.Known {
		return
	}
	solid := geom.SolidOf(def.Shapes)
	if !(solid.Volume > 0 && solid.Volume < math.MaxFloat64) {
		solid = standIn(def, meters)
	}
	assume(&def.Mass, solid.Volume*meters*meters*meters*waterDensity)
	assume(&def.CenterOfMass, solid.Centroid)
	if def.Inertia.Known || math.IsInf(def.Mass.Value, 1) {
		return
	}
	moments, rotation := geom.PrincipalAxes(solid.Inertia(def.Mass.Value, solid.Centroid))
	def.Inertia, def.InertiaRotation = world.Some(moments), world.Opt[world.Quat]{Value: rotation, Known: rotation != world.NoRotation()}
}

// standIn is a box around shapes that have no volume, at least 10 cm thick.
func standIn(def *world.BodyDef, meters float64) geom.Solid {
	bounds := (&world.Body{Pose: world.At(world.Vec3{}), BodyDef: def}).Bounds()
	if !bounds.Finite() {
		bounds = world.Bounds{}
	}
	box := world.NewShape(world.Box)
	box.Position = bounds.Center()
	for i, size := range bounds.Size() {
		box.HalfExtents[i] = max(size, 0.1/meters) / 2
	}
	return geom.ShapeSolid(&box)
}

// completeJoint puts a frame that is unknown where the other one is.
func completeJoint(frame *world.Frame, joint *world.Joint) *world.JointDef {
	def := *joint.JointDef
	poseOf := func(id world.ID) world.Pose {
		if body := frame.Body(id); body != nil {
			return unit(body.Pose)
		}
		return world.At(world.Vec3{})
	}
	if !def.FrameB.Known && def.Type == world.FixedJoint {
		assume(&def.FrameA, world.At(world.Vec3{}))
	}
	a, b := poseOf(def.A), poseOf(def.B)
	if def.Type == world.DistanceJoint {
		assume(&def.FrameA, world.At(world.Vec3{}))
		assume(&def.FrameB, world.At(world.Vec3{}))
		length := a.Apply(def.FrameA.Value.Position).Sub(b.Apply(def.FrameB.Value.Position)).Len()
		if def.Stiffness.Value > 0 {
			assume(&def.Target, length)
		} else {
			assume(&def.Limits, [2]float64{length, length})
		}
	} else if def.FrameA.Known {
		assume(&def.FrameB, b.Inverse().Mul(a.Mul(def.FrameA.Value)))
	} else if def.FrameB.Known {
		assume(&def.FrameA, a.Inverse().Mul(b.Mul(def.FrameB.Value)))
	}
	return &def
}

func completeCloth(cloth *world.Cloth, settings *world.Settings, notes *Notes) *world.ClothDef {
	def := *cloth.ClothDef
	if len(def.Links) == 0 {
		def.Links, def.RestLengths = edgesOf(def.Triangles), nil
	}
	if len(def.RestLengths) != len(def.Links) {
		notes.add("Its lengths at rest are unknown, and are taken as they are now", cloth.Label())
		def.RestLengths = lo.Map(def.Links, func(link [2]uint32, _ int) float64 { return cloth.Points[link[0]].Sub(cloth.Points[link[1]]).Len() })
	}
	if len(def.Masses) != len(cloth.Points) {
		notes.add("Its masses and pins are unknown, and it is taken as 1 kg with no pin", cloth.Label())
		def.Masses = slices.Repeat([]float64{1 / float64(max(1, len(cloth.Points)))}, len(cloth.Points))
	}
	assume(&def.Stiffness, 1)
	assume(&def.Damping, 0)
	assume(&def.Friction, 0.2)
	assume(&def.Margin, 0.02/settings.MetersPerUnit)
	assume(&def.Iterations, 8)
	assume(&def.Group, 1)
	assume(&def.Mask, settings.AllGroups())
	return &def
}

func edgesOf(triangles [][3]uint32) [][2]uint32 {
	edge := func(a, b uint32) [2]uint32 { return [2]uint32{min(a, b), max(a, b)} }
	edges := lo.FlatMap(triangles, func(t [3]uint32, _ int) [][2]uint32 {
		return [][2]uint32{edge(t[0], t[1]), edge(t[1], t[2]), edge(t[2], t[0])}
	})
	return slices.DeleteFunc(lo.Uniq(edges), func(e [2]uint32) bool { return e[0] == e[1] })
}
