// Package prefab builds scenes and toys in metres with Y up, for a world of any
// units and axes. It may import world.
package prefab

import (
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
	"github.com/samber/lo"
)

// Scene gathers bodies, joints and cloths. Pointers to them stay good until [Scene.Frame].
type Scene struct {
	Settings *world.Settings

	origin              world.Pose
	lastBody, lastJoint world.ID
	bodies              []*world.Body
	joints              []world.Joint
	cloths              []world.Cloth
}

// New starts a scene of its own, under Earth's gravity.
func New() *Scene {
	settings := world.DefaultSettings()
	settings.Engine, settings.Gravity = "bullet", world.Some(world.Vec3{0, -9.81, 0})
	return Within(settings, world.At(world.Vec3{}), 0, 0)
}

// Within starts a scene that will stand at a place in another world, with ids after those given.
func Within(settings *world.Settings, origin world.Pose, lastBody, lastJoint world.ID) *Scene {
	return &Scene{Settings: settings, origin: origin, lastBody: lastBody, lastJoint: lastJoint}
}

// Frame is the scene's first frame.
func (s *Scene) Frame() *world.Frame {
	frame := world.NewFrame()
	frame.Settings, frame.Dt, frame.Step = s.Settings, world.Some(1.0/60), world.Some[int64](0)
	frame.Bodies, frame.Joints, frame.Cloths = lo.FromSlicePtr(s.bodies), s.joints, s.cloths
	return frame
}

// place takes a pose of the scene to the world.
func (s *Scene) place(pose world.Pose) world.Pose {
	return s.origin.Mul(world.Pose{Position: pose.Position.Mul(1 / s.Settings.MetersPerUnit), Rotation: pose.Rotation})
}

// Static adds scenery.
func (s *Scene) Static(name string, at world.Vec3, shapes ...world.Shape) *world.Body {
	shapes = slices.Clone(shapes)
	for i := range shapes {
		shape, units := &shapes[i], 1/s.Settings.MetersPerUnit
		shape.Position, shape.HalfExtents = shape.Position.Mul(units), shape.HalfExtents.Mul(units)
		shape.Radius, shape.HalfHeight = shape.Radius*units, shape.HalfHeight*units
	}
	s.lastBody++
	body := &world.Body{ID: s.lastBody, Pose: s.place(world.At(at)), BodyDef: &world.BodyDef{Name: name, Motion: world.Static, Shapes: shapes}}
	s.bodies = append(s.bodies, body)
	return body
}

// Dynamic adds a body whose mass is spread evenly through its shapes.
func (s *Scene) Dynamic(name string, at world.Vec3, mass float64, shapes ...world.Shape) *world.Body {
	body := s.Static(name, at, shapes...)
	solid := geom.SolidOf(body.Shapes)
	moments, rotation := geom.PrincipalAxes(solid.Inertia(mass, solid.Centroid))
	body.Motion, body.Mass, body.Inertia, body.CenterOfMass = world.Dynamic, world.Some(mass), world.Some(moments), world.Some(solid.Centroid)
	body.InertiaRotation = world.Opt[world.Quat]{Value: rotation, Known: rotation != world.NoRotation()}
	body.LinearDamping, body.AngularDamping = world.Some(0.02), world.Some(0.1)
	body.SleepLinearSpeed, body.SleepAngularSpeed = world.Some(0.15/s.Settings.MetersPerUnit), world.Some(0.5)
	return body
}

// Floor adds a slab whose top is at height zero.
func (s *Scene) Floor(halfWidth, halfDepth float64) *world.Body {
	floor := s.Static("floor", world.Vec3{0, -0.25, 0}, Material(Box(halfWidth, 0.25, halfDepth), 1, 1))
	floor.Asset = "levels/floor.mesh"
	return floor
}

// Join ties two bodies, or one and the world for a nil b, at a place and about or along an axis.
func (s *Scene) Join(name string, kind world.JointType, a, b *world.Body, at, axis world.Vec3) *world.JointDef {
	pose := s.place(world.Pose{Position: at, Rotation: world.RotationFromX(axis)})
	def := &world.JointDef{Name: name, Type: kind, A: a.ID, FrameA: world.Some(a.Inverse().Mul(pose)), B: world.NoBody, FrameB: world.Some(pose)}
	if b != nil {
		def.B, def.FrameB = b.ID, world.Some(b.Inverse().Mul(pose))
	}
	s.lastJoint++
	s.joints = append(s.joints, world.Joint{ID: s.lastJoint, JointDef: def})
	return def
}

// Sheet adds a cloth of 1 kg that spans two sides from a corner, with its points row by row.
func (s *Scene) Sheet(name string, corner, across, down world.Vec3, columns, rows int) *world.ClothDef {
	def := &world.ClothDef{Name: name, Masses: slices.Repeat([]float64{1 / float64(columns*rows)}, columns*rows)}
	var points []world.Vec3
	for row := range rows {
		for column := range columns {
			point := corner.Add(across.Mul(float64(column) / float64(columns-1))).Add(down.Mul(float64(row) / float64(rows-1)))
			points = append(points, s.place(world.At(point)).Position)
			here := uint32(len(points) - 1)
			left, above := here-1, here-uint32(columns)
			if column > 0 {
				def.Links = append(def.Links, [2]uint32{left, here})
			}
			if row > 0 {
				def.Links = append(def.Links, [2]uint32{above, here})
			}
			if column > 0 && row > 0 {
				def.Links = append(def.Links, [2]uint32{above - 1, here})
				def.Triangles = append(def.Triangles, [3]uint32{above - 1, left, here}, [3]uint32{above - 1, here, above})
			}
		}
	}
	def.RestLengths = lo.Map(def.Links, func(link [2]uint32, _ int) float64 { return points[link[0]].Sub(points[link[1]]).Len() })
	s.lastBody++
	s.cloths = append(s.cloths, world.Cloth{ID: s.lastBody, Points: points, ClothDef: def})
	return def
}
