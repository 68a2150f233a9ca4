package prefab

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/physbed/physbed/world"
)

// Ragdoll adds a figure of 70 kg that stands on a pose and faces +Z, and returns its parts, pelvis first.
func (s *Scene) Ragdoll(name string, feet world.Pose) []*world.Body {
	up := world.Vec3{0, 1, 0}
	var parts []*world.Body
	part := func(label string, mass float64, at, along world.Vec3, shape world.Shape) *world.Body {
		body := s.Dynamic(name+"_"+label, world.Vec3{}, mass, shape)
		body.Pose = s.place(feet.Mul(world.Pose{Position: at, Rotation: mgl64.QuatBetweenVectors(up, along)}))
		body.Owner, body.Asset, body.AngularDamping = name, "characters/"+name+".ragdoll", world.Some(0.85)
		body.SleepLinearSpeed, body.SleepAngularSpeed = world.Some(0.4/s.Settings.MetersPerUnit), world.Some(2.0)
		parts = append(parts, body)
		return body
	}
	limb := func(label string, mass, radius float64, from, to world.Vec3) *world.Body {
		along := from.Sub(to)
		return part(label, mass, from.Add(to).Mul(0.5), along, Round(world.Capsule, radius, along.Len()/2-radius*0.6))
	}
	cone := func(label string, a, b *world.Body, at, axis world.Vec3, twist, swing float64) {
		joint := s.Join(name+"_"+label, world.ConeJoint, a, b, feet.Apply(at), feet.Rotation.Rotate(axis))
		joint.Axes = []world.JointAxis{world.Locked, world.Locked, world.Locked, world.Between(-twist, twist), world.Between(-swing, swing), world.Between(-swing, swing)}
	}
	hinge := func(label string, a, b *world.Body, at, axis world.Vec3) {
		s.Join(name+"_"+label, world.HingeJoint, a, b, feet.Apply(at), feet.Rotation.Rotate(axis)).Limits = world.Some([2]float64{0, 2.3})
	}

	pelvis := part("pelvis", 14, world.Vec3{0, 1.02, 0}, up, Box(0.15, 0.1, 0.09))
	chest := part("chest", 20, world.Vec3{0, 1.32, 0}, up, Box(0.17, 0.18, 0.1))
	head := part("head", 5, world.Vec3{0, 1.64, 0}, up, Sphere(0.115))
	cone("spine", pelvis, chest, world.Vec3{0, 1.13, 0}, up, 0.4, 0.5)
	cone("neck", chest, head, world.Vec3{0, 1.52, 0}, up, 0.7, 0.6)
	for _, side := range []struct {
		name string
		x    float64
	}{{"left", 1}, {"right", -1}} {
		x := side.x
		hip, knee, foot := world.Vec3{0.1 * x, 0.92, 0}, world.Vec3{0.12 * x, 0.49, 0}, world.Vec3{0.14 * x, 0.04, 0}
		thigh, shin := limb(side.name+"_thigh", 7, 0.075, hip, knee), limb(side.name+"_shin", 4, 0.06, knee, foot)
		cone(side.name+"_hip", pelvis, thigh, hip, knee.Sub(hip), 0.3, 1)
		hinge(side.name+"_knee", thigh, shin, knee, world.Vec3{1, 0, 0})
		shoulder, elbow, hand := world.Vec3{0.2 * x, 1.45, 0}, world.Vec3{0.44 * x, 1.27, 0}, world.Vec3{0.68 * x, 1.09, 0}
		arm, forearm := limb(side.name+"_arm", 2.5, 0.05, shoulder, elbow), limb(side.name+"_forearm", 2, 0.045, elbow, hand)
		cone(side.name+"_shoulder", chest, arm, shoulder, elbow.Sub(shoulder), 0.5, 1.4)
		hinge(side.name+"_elbow", arm, forearm, elbow, hand.Sub(elbow).Cross(world.Vec3{0, 0, 1}))
	}
	return parts
}
