package bulletfile

import (
	"cmp"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/bulletconv"
	"github.com/physbed/physbed/world/prop"
)

const featherstoneLink = 64 // in m_internalType

// readMultibodies gives the links' colliders, which are bodies already, their masses and joints.
func (f *file) readMultibodies() {
	bases := f.baseColliders()
	f.each("MBDY", func(raw prop.Object, v view) {
		base := f.baseOf(raw.Address, v, bases)
		if base != nil {
			makeLink(base, f.text(v.get("m_baseName")), v.get("m_baseMass"), v.get("m_baseInertia"))
			base.LinearVelocity, base.AngularVelocity = v.get("m_baseLinearVelocity").vector(), v.get("m_baseAngularVelocity").vector()
		}
		links := f.items(v.get("m_links"), v.get("m_numLinks").integer())
		for _, link := range links {
			parent := base
			if i := link.get("m_parentIndex").integer(); i >= 0 && i < int64(len(links)) {
				parent = f.body(links[i].get("m_linkCollider"))
			}
			f.readLink(link, parent)
		}
	})
}

// baseColliders are the link colliders that no link points at. A multibody's own pointer to its base is never set.
func (f *file) baseColliders() []*world.Body {
	taken := map[*world.Body]bool{}
	f.each("MBDY", func(_ prop.Object, v view) {
		for _, link := range f.items(v.get("m_links"), v.get("m_numLinks").integer()) {
			taken[f.body(link.get("m_linkCollider"))] = true
		}
	})
	var bases []*world.Body
	for i := range f.frame.Bodies {
		body := &f.frame.Bodies[i]
		if !taken[body] && viewOf(body.Raw.Type, body.Raw.Data).get("m_internalType").integer()&featherstoneLink != 0 {
			bases = append(bases, body)
		}
	}
	return bases
}

// baseOf goes by the collider's pointer to its multibody, or before 2.88, by where it stands.
func (f *file) baseOf(address uint64, multibody view, bases []*world.Body) *world.Body {
	position := multibody.get("m_baseWorldPosition").maybeVector().Or(multibody.get("m_baseWorldTransform").pose().Position)
	for i, base := range bases {
		if base == nil || !f.spend(1) {
			continue
		}
		owner := viewOf(base.Raw.Type, base.Raw.Data).get("m_multiBody")
		if owner.unsigned() == address || !owner.exists() && base.Position.Sub(position).Len() < 1e-3 {
			bases[i] = nil
			return base
		}
	}
	return nil
}

func makeLink(body *world.Body, name string, mass, inertia view) {
	body.Name = cmp.Or(body.Name, name)
	body.Mass, body.Inertia, body.CenterOfMass = mass.maybe(), inertia.maybeVector(), world.Some(world.Vec3{})
	if flags := viewOf(body.Raw.Type, body.Raw.Data).get("m_collisionFlags").integer(); mass.number() != 0 {
		body.Motion = bulletconv.MotionOf(flags)
	}
}

func (f *file) readLink(link view, parent *world.Body) {
	body := f.body(link.get("m_linkCollider"))
	if body == nil {
		f.warnings.Add("a multibody's link has no collider, so it and its joints are left out")
		return
	}
	makeLink(body, f.text(link.get("m_linkName")), link.get("m_linkMass"), link.get("m_linkInertia"))
	def := bulletconv.Link{
		JointType:     int(link.get("m_jointType").integer()),
		ZeroRotation:  link.get("m_zeroRotParentToThis").quaternion(),
		ParentToPivot: link.get("m_parentComToThisPivotOffset", "m_parentComToThisComOffset").vector(),
		PivotToCenter: link.get("m_thisPivotToThisComOffset").vector(),
		AxisTop:       link.get("m_jointAxisTop").at(0).vector(),
		Bottom:        link.get("m_jointAxisBottom").at(0).vector(),
	}.Joint()
	def.Name, def.A, def.B = f.text(link.get("m_jointName")), world.NoBody, body.ID
	lower, upper := link.get("m_jointLowerLimit").number(), link.get("m_jointUpperLimit").number()
	if lower < upper && (def.Type == world.HingeJoint || def.Type == world.SliderJoint) {
		def.Limits = world.Some([2]float64{lower, upper})
	}
	if parent == nil { // its place is unknown, so the link is pinned where it stands
		def.FrameA.Value = body.Mul(def.FrameB.Value)
	} else {
		def.A = parent.ID
		body.AngularVelocity = parent.AngularVelocity
		body.LinearVelocity = parent.LinearVelocity.Add(parent.AngularVelocity.Cross(body.Position.Sub(parent.Position)))
	}
	for dof := range int(min(link.get("m_dofCount").integer(), 6)) {
		speed := link.get("m_jointVel").at(dof).number()
		along := func(axes string) world.Vec3 { return body.Rotation.Rotate(link.get(axes).at(dof).vector()).Mul(speed) }
		body.AngularVelocity = body.AngularVelocity.Add(along("m_jointAxisTop"))
		body.LinearVelocity = body.LinearVelocity.Add(along("m_jointAxisBottom"))
	}
	f.addJoint(def, prop.Object{Type: link.t, Data: link.data[:link.t.Size]})
}
