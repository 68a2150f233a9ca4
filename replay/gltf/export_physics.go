package gltf

import (
	"encoding/json"
	"math"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/rules"
	"github.com/samber/lo"
)

func (w *Writer) motionOf(body *world.Body) *motion {
	m := &motion{IsKinematic: body.Motion == world.Kinematic}
	back := body.Rotation.Normalize().Conjugate()
	if fits(body.LinearVelocity) && fits(body.AngularVelocity) {
		m.LinearVelocity, m.AngularVelocity = back.Rotate(body.LinearVelocity).Mul(w.metres), back.Rotate(body.AngularVelocity)
	}
	switch mass := body.Mass.Value; {
	case math.IsInf(mass, 1):
		m.Mass = new(0.0) // glTF's word for infinite
	case mass > 0:
		m.Mass = &mass
	case body.Mass.Known && !m.IsKinematic:
		w.warnings.Add("the mass of %.60q is left out: glTF has no way to say %v", body.Label(), mass)
	}
	if center := body.CenterOfMass; center.Known && fits(center.Value) {
		m.CenterOfMass = new(center.Value.Mul(w.metres))
	}
	if inertia := body.Inertia.Value; body.Inertia.Known && fits(inertia) && min(inertia[0], inertia[1], inertia[2]) >= 0 {
		m.InertiaDiagonal = new(inertia.Mul(w.metres * w.metres))
		if axes := body.InertiaRotation; axes.Known && poseFits(world.Pose{Rotation: axes.Value}) {
			m.InertiaOrientation = arrayOf(axes.Value)
		}
	}
	if common := w.first.Settings.Gravity.Value; body.Gravity.Known {
		m.GravityFactor = finite(body.Gravity.Value.Dot(common) / common.Dot(common))
	}
	return m
}

// intern returns an item's position in one of the document's lists, adding it if it is new.
func intern[T any](b *builder, list *[]T, item T) *int {
	text, _ := json.Marshal(item) // all its numbers are finite
	type key struct {
		list *[]T
		text string
	}
	return b.remember(key{list, string(text)}, func() *int {
		*list = append(*list, item)
		return new(len(*list) - 1)
	})
}

func (w *Writer) listExtensions() {
	w.doc.ExtensionsUsed = []string{"KHR_physics_rigid_bodies"}
	if len(w.doc.Extensions.KHRShapes.Shapes) == 0 {
		w.doc.Extensions.KHRShapes = nil
	} else {
		w.doc.ExtensionsUsed = append(w.doc.ExtensionsUsed, "KHR_implicit_shapes")
	}
}

func (w *Writer) addCollider(index int, shape *world.Shape) {
	n, lists, c := &w.doc.Nodes[index], w.doc.Extensions.KHRBodies, &collider{}
	implicit, isImplicit := implicitOf(shape, w.metres)
	switch {
	case isImplicit:
		c.Geometry.Shape = intern(&w.builder, &w.doc.Extensions.KHRShapes.Shapes, implicit)
	case shape.Mesh != nil && n.Mesh != nil:
		c.Geometry = geometry{Node: &index, ConvexHull: shape.Type == world.Hull}
	default:
		w.warnings.Add("%.60q has no collider: its shape is unknown or has no size", n.Name)
		return
	}
	c.CollisionFilter = intern(&w.builder, &lists.Filters, filterOf(shape.Group, shape.Mask, w.doc.Scenes[0].Extras.value.Systems))
	n.Extras.value = w.shapeExtras(shape)
	if shape.Sensor {
		n.Extensions.KHR = &physics{Trigger: c}
		return
	}
	if shape.Friction.Known || shape.Restitution.Known {
		friction := finite(max(0, shape.Friction.Or(defaultFriction)))
		c.PhysicsMaterial = intern(&w.builder, &lists.Materials, physicsMaterial{
			StaticFriction: friction, DynamicFriction: friction, Restitution: lo.FromPtrOr(finite(max(0, shape.Restitution.Value)), 0),
			FrictionCombine: combineName(shape.FrictionCombine, w.engine().Friction), RestitutionCombine: combineName(shape.RestitutionCombine, w.engine().Restitution),
		})
	}
	n.Extensions.KHR = &physics{Collider: c}
}

func (w *Writer) engine() *rules.Engine { return rules.Of(w.first.Settings) }

// combineName is the nearest mode that glTF has. An engine's average is left unsaid, since a stated one outranks all others.
func combineName(own, engine world.Combine) string {
	if own == "" && engine != world.CombineAverage {
		own = engine
	}
	if own == world.CombineGeometricMean {
		return ""
	}
	return string(own)
}

// implicitOf reports false for a shape that glTF would call degenerate.
func implicitOf(shape *world.Shape, metres float64) (implicitShape, bool) {
	radius, height, size := shape.Radius*metres, 2*shape.HalfHeight*metres, shape.HalfExtents.Mul(2*metres)
	round := &shapeSize{Height: &height, RadiusTop: &radius, RadiusBottom: &radius}
	switch kind := shape.Type; {
	case kind == world.Box:
		return implicitShape{Type: "box", Box: &shapeSize{Size: &size}}, min(size[0], size[1], size[2]) > 0
	case kind == world.Plane:
		return implicitShape{Type: "plane", Plane: &shapeSize{}}, true
	case kind == world.Sphere || kind == world.Capsule && height == 0:
		return implicitShape{Type: "sphere", Sphere: &shapeSize{Radius: &radius}}, radius > 0
	case kind == world.Capsule:
		return implicitShape{Type: "capsule", Capsule: round}, radius > 0 && height > 0
	case kind == world.Cone:
		round.RadiusTop = new(0.0)
		fallthrough
	case kind == world.Cylinder:
		return implicitShape{Type: "cylinder", Cylinder: round}, radius > 0 && height > 0
	}
	return implicitShape{}, false
}
