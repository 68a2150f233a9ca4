package urdf

import (
	"strings"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

var jointTypes = map[string]world.JointType{
	"fixed": world.FixedJoint, "revolute": world.HingeJoint, "continuous": world.HingeJoint, "prismatic": world.SliderJoint,
	"spherical": world.BallJoint, "planar": world.GenericJoint, "floating": world.GenericJoint,
}

// branch is a child link and where it sits in its parent.
type branch struct {
	child  *world.Body
	origin world.Pose
}

func (r *robot) readJoints(joints []*element) {
	branches, jointOf := map[*world.Body][]branch{}, map[*world.Body]*element{}
	for i, joint := range joints {
		parent, child := r.linkOf(joint, "parent"), r.linkOf(joint, "child")
		if r.err != nil {
			return
		}
		if jointOf[child] != nil {
			r.fail(joint, "link %.60q is the child of two joints, but URDF must be a tree", child.Name)
		}
		origin := r.origin(joint)
		branches[parent], jointOf[child] = append(branches[parent], branch{child, origin}), joint
		def := r.joint(joint, origin)
		def.A, def.B = parent.ID, child.ID
		r.frame.Joints = append(r.frame.Joints, world.Joint{ID: world.ID(i + 1), JointDef: def})
	}
	if r.err == nil {
		r.readMimics(joints)
		r.placeLinks(branches, jointOf)
	}
}

func (r *robot) readMimics(joints []*element) {
	hasOneAxis := func(joint world.Joint) bool { return joint.Type == world.HingeJoint || joint.Type == world.SliderJoint }
	leaders := lo.FilterSliceToMap(r.frame.Joints, func(j world.Joint) (string, world.ID, bool) { return j.Name, j.ID, hasOneAxis(j) })
	for i, joint := range r.frame.Joints {
		mimic := joints[i].child("mimic")
		if mimic == nil || !hasOneAxis(joint) {
			continue
		}
		leader, known := leaders[mimic.attribute("joint")]
		if !known || leader == joint.ID {
			r.warnings.Add("line %d: joint %.60q moves freely: it mimics %.60q, which is no other revolute, continuous or prismatic joint",
				mimic.line, joint.Name, mimic.attribute("joint"))
			continue
		}
		joint.Mimic = world.Some(world.Mimic{Joint: leader, Multiplier: r.number(mimic, "multiplier").Or(1), Offset: r.number(mimic, "offset").Value})
	}
}

func (r *robot) linkOf(joint *element, role string) *world.Body {
	name := joint.child(role).attribute("link")
	if r.links[name] == nil {
		r.fail(joint, "its %s is %.60q, and no link has that name", role, name)
	}
	return r.links[name]
}

func (r *robot) joint(e *element, origin world.Pose) *world.JointDef {
	name := strings.ToLower(strings.TrimSpace(e.attribute("type")))
	kind, known := jointTypes[name]
	if !known {
		r.fail(e, "%.40q is no type of joint; use fixed, revolute, continuous, prismatic, spherical, planar or floating", name)
	}
	onAxis := world.Pose{Rotation: world.RotationFromX(r.vector(e.child("axis"), "xyz", world.Vec3{1, 0, 0}))}
	def := &world.JointDef{
		Name: e.attribute("name"), Type: kind, Class: name, Articulated: true,
		FrameA: world.Some(origin.Mul(onAxis)), FrameB: world.Some(onAxis),
	}
	switch limit := e.child("limit"); name {
	case "revolute", "prismatic":
		// Lower above upper is Bullet's way to say that there is no limit.
		if lower, upper := r.number(limit, "lower").Value, r.number(limit, "upper").Value; limit != nil && lower <= upper {
			def.Limits = world.Some([2]float64{lower, upper})
		}
	case "planar":
		def.Axes = []world.JointAxis{world.Locked, {}, {}, {}, world.Locked, world.Locked}
	case "floating":
		def.Axes = make([]world.JointAxis, 6)
	}
	if kind == world.HingeJoint || kind == world.SliderJoint {
		def.Damping = r.number(e.child("dynamics"), "damping")
		def.Friction = r.number(e.child("dynamics"), "friction")
	}
	return def
}

// placeLinks walks down from each root, and settles what a mass of zero means.
func (r *robot) placeLinks(branches map[*world.Body][]branch, jointOf map[*world.Body]*element) {
	var queue []*world.Body
	for i := range r.frame.Bodies {
		link := &r.frame.Bodies[i]
		massless := link.Mass == world.Some(0.0)
		switch {
		case jointOf[link] == nil:
			queue = append(queue, link)
			if massless || !link.Mass.Known && link.Name == "world" {
				link.Motion = world.Static
			}
		case massless: // URDF's default mass is zero, so this says no more than a link with no <inertial>.
			link.Mass, link.Inertia, link.InertiaRotation = world.Opt[float64]{}, world.Opt[world.Vec3]{}, world.Opt[world.Quat]{}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, branch := range branches[queue[0]] {
			branch.child.Pose = queue[0].Mul(branch.origin)
			queue = append(queue, branch.child)
			delete(jointOf, branch.child)
		}
	}
	for i := range r.frame.Bodies {
		if link := &r.frame.Bodies[i]; jointOf[link] != nil {
			r.fail(jointOf[link], "link %.60q is in a loop of joints, but URDF must be a tree", link.Name)
		}
	}
}
