package sandbox

import (
	"slices"
	"strconv"
	"strings"

	"github.com/physbed/physbed/world"
)

// The functions here find what a property's path names in a copy of an object.
// They return pointers, or nothing for a property that can't be set. Slices on
// the way are copied, since frames share them.

// opposite is a flag that is shown the other way round.
type opposite struct{ flag *bool }

func one(fields map[string]any, path string) []any {
	if field, ok := fields[path]; ok {
		return []any{field}
	}
	return nil
}

// item copies a list and returns the item that a path such as "shapes[2].mask" names, and the rest of the path.
func item[T any](path, name string, list *[]T) (*T, string) {
	rest, isList := strings.CutPrefix(path, name+"[")
	number, rest, closed := strings.Cut(rest, "]")
	i, err := strconv.Atoi(number)
	if !isList || !closed || err != nil || i < 0 || i >= len(*list) {
		return nil, ""
	}
	*list = slices.Clone(*list)
	return &(*list)[i], strings.TrimPrefix(rest, ".")
}

func stateFields(b *world.Body, path string) []any {
	return one(map[string]any{
		"position": &b.Position, "rotation": &b.Rotation, "asleep": &b.Asleep,
		"linearVelocity": &b.LinearVelocity, "angularVelocity": &b.AngularVelocity,
	}, path)
}

func bodyFields(b *world.BodyDef, path string) []any {
	if shape, rest := item(path, "shapes", &b.Shapes); shape != nil {
		return append(surfaceFields(shape, rest), geometryFields(shape, rest)...)
	}
	if id, rest := item(path, "ignores", &b.Ignores); id != nil && rest == "" {
		return []any{id}
	}
	if surfaceFields(&world.Shape{}, path) != nil {
		var all []any
		b.Shapes = slices.Clone(b.Shapes)
		for i := range b.Shapes {
			all = append(all, surfaceFields(&b.Shapes[i], path)...)
		}
		return all
	}
	return one(map[string]any{
		"name": &b.Name, "motion": &b.Motion, "enabled": opposite{&b.Disabled}, "ccd": &b.CCD, "neverSleep": &b.NeverSleep,
		"mass": &b.Mass, "inertia": &b.Inertia, "inertiaRotation": &b.InertiaRotation, "centerOfMass": &b.CenterOfMass,
		"linearDamping": &b.LinearDamping, "angularDamping": &b.AngularDamping,
		"linearFactor": &b.LinearFactor, "angularFactor": &b.AngularFactor, "gravity": &b.Gravity,
		"sleepLinearSpeed": &b.SleepLinearSpeed, "sleepAngularSpeed": &b.SleepAngularSpeed,
	}, path)
}

func surfaceFields(s *world.Shape, path string) []any {
	return one(map[string]any{
		"group": &s.Group, "mask": &s.Mask, "layer": &s.Layer, "groupIndex": &s.GroupIndex, "sensor": &s.Sensor,
		"friction": &s.Friction, "rollingFriction": &s.RollingFriction, "spinningFriction": &s.SpinningFriction, "restitution": &s.Restitution,
	}, path)
}

func geometryFields(s *world.Shape, path string) []any {
	return one(map[string]any{
		"position": &s.Position, "rotation": &s.Rotation, "scale": &s.Scale, "margin": &s.Margin,
		"halfExtents": &s.HalfExtents, "radius": &s.Radius, "halfHeight": &s.HalfHeight, "normal": &s.Normal, "offset": &s.Offset,
	}, path)
}

func jointFields(j *world.JointDef, path string) []any {
	if axis, rest := item(path, "axes", &j.Axes); axis != nil {
		return axisFields(axis, rest)
	}
	return append(axisFields(&j.JointAxis, path), one(map[string]any{
		"name": &j.Name, "a": &j.A, "b": &j.B, "enabled": opposite{&j.Disabled},
		"collideConnected": &j.CollideConnected, "breakImpulse": &j.BreakImpulse,
		"frameA.position": &j.FrameA.Value.Position, "frameA.rotation": &j.FrameA.Value.Rotation,
		"frameB.position": &j.FrameB.Value.Position, "frameB.rotation": &j.FrameB.Value.Rotation,
	}, path)...)
}

func axisFields(a *world.JointAxis, path string) []any {
	return one(map[string]any{
		"limits": &a.Limits, "stiffness": &a.Stiffness, "damping": &a.Damping, "target": &a.Target,
		"motorSpeed": &a.MotorSpeed, "motorForce": &a.MotorForce,
	}, path)
}

func clothFields(c *world.ClothDef, path string) []any {
	return one(map[string]any{
		"name": &c.Name, "stiffness": &c.Stiffness, "damping": &c.Damping, "iterations": &c.Iterations,
		"friction": &c.Friction, "margin": &c.Margin, "group": &c.Group, "mask": &c.Mask,
	}, path)
}

func worldFields(s *world.Settings, dt *world.Opt[float64], path string) []any {
	return one(map[string]any{
		"gravity": &s.Gravity, "dt": dt, "subSteps": &s.SubSteps, "solverIterations": &s.SolverIterations, "filterRule": &s.FilterRule,
	}, path)
}
