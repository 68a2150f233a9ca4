package bullet

import (
	"cmp"
	"errors"
	"slices"

	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/bulletconv"
	"github.com/samber/lo"
)

const (
	multibodyClass = "btMultiBody"
	maxLinks       = 1024
)

// Bits of a link's m_flags.
const (
	ignoresParent    = 1
	ignoresAncestors = 2
)

// linkKey names a link of a multibody. The base is -1.
type linkKey struct {
	multibody uint64
	link      int
}

// multibodies is what the reader keeps of them.
type multibodies struct {
	defs   kit.Cache[uint64, []linkDef] // the base, then each link
	driven kit.Cache[drivenJoint, *world.JointDef]

	// These last for one frame.
	linked []uint64              // the multibodies that colliders belong to
	read   map[uint64]kit.Object // those that could be read
	bare   map[uint64]linkKey    // the links with no collider, by address
}

// linkDef is what a multibody knows of one of its bodies.
type linkDef struct {
	id                            world.ID
	name                          string
	fixed, neverSleep             bool
	mass                          float64
	inertia                       world.Vec3
	linearDamping, angularDamping float64
	ignores                       []world.ID
	joint                         *world.JointDef // to its parent
}

type drivenJoint struct {
	plain *world.JointDef
	drive world.JointAxis
}

func (r *reader) readMultibodies(w kit.Object) {
	m := &r.multibodies
	m.read, m.bare = map[uint64]kit.Object{}, map[uint64]linkKey{}
	list := items(w, "m_multiBodies")
	constraints := r.multibodyConstraints(w)
	drives := r.drivesOf(constraints)
	for _, address := range lo.Union(m.linked, lo.Times(list.Len, list.Pointer)) {
		r.readMultibody(address, drives)
	}
	r.readMultibodyJoints(constraints)
}

// verifyMultibody looks at the settings near its end, which Bullet 3.17 moved.
func verifyMultibody(multibody kit.Object) error {
	links, freedoms := items(multibody, "m_links"), 0
	for i := range min(links.Len, maxLinks) {
		freedoms += links.At(i).Int("m_dofCount")
	}
	for _, path := range []string{"m_fixedBase", "m_canSleep", "m_useGyroTerm", "m_hasSelfCollision", "m_useRK4"} {
		if uint(multibody.Int(path)) > 1 {
			return errors.New("its " + path + " is neither true nor false")
		}
	}
	switch limit := multibody.Real("m_maxCoordinateVelocity"); {
	case multibody.Int("m_dofCount") != freedoms:
		return errors.New("its m_dofCount is not the sum of its links'")
	case !ordinary(multibody.Real("m_linearDamping"), multibody.Real("m_angularDamping")) || limit < 1e-20:
		return errors.New("its damping and speed limit are not where they should be")
	}
	return nil
}

func (r *reader) readMultibody(address uint64, drives map[linkKey]world.JointAxis) {
	layout, err := r.fit(multibodyClass, func(l *kit.Layout) error {
		multibody := r.At(l.Type(multibodyClass), address)
		return cmp.Or(r.verifyArrays(multibody), verifyMultibody(multibody))
	})
	if err != nil {
		return
	}
	multibody := r.At(layout.Type(multibodyClass), address)
	links := items(multibody, "m_links")
	if links.Len > maxLinks {
		r.Note("the multibody at %#x has more links than the limit of %d", address, maxLinks)
		return
	}
	motions, ok := linkMotions(multibody, links)
	if !ok {
		r.Note("the multibody at %#x is unreadable", address)
		return
	}
	r.Own(multibody.Object)
	r.Own(links.Object)
	for i, motion := range motions {
		owner, collider := memberOf(multibody, links, i-1)
		body := r.BodyAt(collider)
		if body == nil {
			added, ok := r.AddBody(owner.Type, owner.Address, owner.Data, 0)
			if !ok {
				r.Note("the multibody at %#x shares its links with another", address)
				return
			}
			body, r.multibodies.bare[owner.Address] = added.Body, linkKey{address, i - 1}
			body.Pose = motion.Pose
		}
		body.LinearVelocity, body.AngularVelocity = motion.linear, motion.angular
	}
	r.multibodies.read[address] = multibody
	for i := range links.Len {
		key := linkKey{address, i}
		if def := r.linkDef(key); def != nil {
			r.addLinkJoint(links.At(i), key, def.id, drives[key])
		}
	}
}

// memberOf returns the object that describes a link or the base, and the address of its collider.
func memberOf(multibody kit.Object, links kit.List, link int) (owner kit.Object, collider uint64) {
	if link < 0 {
		return multibody, multibody.Pointer("m_baseCollider")
	}
	return links.At(link), links.At(link).Pointer("m_collider")
}

type linkMotion struct {
	world.Pose
	linear, angular world.Vec3
}

// linkMotions works out where the base and each link are and how they move, from the joints' own coordinates.
func linkMotions(multibody kit.Object, links kit.List) (motions []linkMotion, ok bool) {
	const baseSpeeds, maxFreedoms = 6, 6
	speeds := items(multibody, "m_realBuf")
	if speeds.Len < baseSpeeds {
		return nil, false
	}
	speed := func(i int) float64 { return speeds.At(i).Lane(0) }
	motions = append(make([]linkMotion, 0, 1+links.Len), linkMotion{
		Pose:    world.Pose{Position: multibody.Vec3("m_basePos"), Rotation: multibody.Quat("m_baseQuat").Conjugate()},
		angular: world.Vec3{speed(0), speed(1), speed(2)}, linear: world.Vec3{speed(3), speed(4), speed(5)},
	})
	for i := range links.Len {
		link := links.At(i)
		parentIndex := link.Int("m_parent") + 1
		if parentIndex < 0 || parentIndex > i {
			return nil, false
		}
		parent := motions[parentIndex]
		rotation := parent.Rotation.Mul(link.Quat("m_cachedRotParentToThis").Conjugate())
		arm := rotation.Rotate(link.Vec3("m_cachedRVector"))
		motion := linkMotion{world.Pose{Position: parent.Position.Add(arm), Rotation: rotation}, parent.linear.Add(parent.angular.Cross(arm)), parent.angular}
		for dof := range min(link.Int("m_dofCount"), maxFreedoms) {
			axis, rate := link.Member("m_axes").Index(dof), speed(baseSpeeds+link.Int("m_dofOffset")+dof)
			motion.angular = motion.angular.Add(rotation.Rotate(axis.Vec3("m_topVec")).Mul(rate))
			motion.linear = motion.linear.Add(rotation.Rotate(axis.Vec3("m_bottomVec")).Mul(rate))
		}
		motions = append(motions, motion)
	}
	return motions, true
}

// linkDef returns nil for a link that can't be read.
func (r *reader) linkDef(key linkKey) *linkDef {
	multibody, ok := r.multibodies.read[key.multibody]
	if !ok {
		return nil
	}
	defs, err := r.multibodies.defs.Get(r.Builder, key.multibody, func() []linkDef { return r.defineMultibody(multibody) })
	if err != nil || key.link < -1 || key.link+1 >= len(defs) {
		return nil
	}
	return &defs[key.link+1]
}

func (r *reader) defineLink(def *world.BodyDef, key linkKey) {
	link := r.linkDef(key)
	if link == nil {
		r.Fail(errors.New("its multibody can't be read"))
		return
	}
	def.Name, def.NeverSleep, def.Ignores = cmp.Or(link.name, def.Name), link.neverSleep, slices.Clone(link.ignores)
	if link.fixed && def.Motion == world.Dynamic {
		def.Motion = world.Static
	}
	def.Mass, def.Inertia, def.CenterOfMass = world.Some(link.mass), world.Some(link.inertia), world.Some(world.Vec3{})
	def.LinearDamping, def.AngularDamping = world.Some(link.linearDamping), world.Some(link.angularDamping)
}

func (r *reader) defineMultibody(multibody kit.Object) []linkDef {
	links := items(multibody, "m_links")
	ids, parents := make([]world.ID, 1+links.Len), make([]int, 1+links.Len)
	for i := range ids {
		owner, collider := memberOf(multibody, links, i-1)
		if ids[i] = r.BodyID(collider); ids[i] == world.NoBody {
			ids[i] = r.BodyID(owner.Address)
		}
	}
	shared := linkDef{
		neverSleep:    !multibody.Bool("m_canSleep"),
		linearDamping: multibody.Real("m_linearDamping"), angularDamping: multibody.Real("m_angularDamping"),
	}
	base := shared
	base.id, base.name, base.fixed = ids[0], r.nameIn(multibody, "m_baseName"), multibody.Bool("m_fixedBase")
	base.mass, base.inertia = multibody.Real("m_baseMass"), multibody.Vec3("m_baseInertia")
	defs := []linkDef{base}
	selfCollision := multibody.Bool("m_hasSelfCollision")
	for i := 1; i < len(ids); i++ {
		link, def := links.At(i-1), shared
		parent, flags := min(max(link.Int("m_parent")+1, 0), i-1), link.Int("m_flags")
		parents[i] = parent
		def.id, def.name, def.mass, def.inertia = ids[i], r.nameIn(link, "m_linkName"), link.Real("m_mass"), link.Vec3("m_inertiaLocal")
		def.joint = bulletconv.Link{
			JointType: link.Int("m_jointType"), ZeroRotation: link.Quat("m_zeroRotParentToThis"),
			ParentToPivot: link.Vec3("m_eVector"), PivotToCenter: link.Vec3("m_dVector"),
			AxisTop: link.Vec3("m_axes[0].m_topVec"), Bottom: link.Vec3("m_axes[0].m_bottomVec"),
		}.Joint()
		def.joint.Name, def.joint.A, def.joint.B = r.nameIn(link, "m_jointName"), ids[parent], ids[i]
		def.joint.CollideConnected = selfCollision && flags&(ignoresParent|ignoresAncestors) == 0
		switch {
		case !selfCollision: // one side's word is enough, and the joint speaks for the parent
			def.ignores = slices.Concat(ids[:parent], ids[parent+1:i])
		case flags&ignoresAncestors != 0:
			for above := parent; above > 0; above = parents[above] {
				def.ignores = append(def.ignores, ids[parents[above]])
			}
		}
		defs = append(defs, def)
	}
	return defs
}

// nameIn reads a C string that a field points at.
func (r *reader) nameIn(object kit.Object, path string) string {
	if !object.Has(path) || object.Pointer(path) == 0 {
		return ""
	}
	return r.Text(object.Pointer(path))
}

// addLinkJoint keeps a joint's drive apart from the rest of it, so that a motor's new target redefines no more than its joint.
func (r *reader) addLinkJoint(link kit.Object, key linkKey, child world.ID, drive world.JointAxis) {
	joint := r.AddJoint(link.Object, uint64(child), func() *world.JointDef {
		if def := r.linkDef(key); def != nil {
			plain := *def.joint
			return &plain
		}
		return nil
	})
	if joint == nil || drive == (world.JointAxis{}) || drive != drive { //nolint:staticcheck // a drive with a NaN is no key
		return
	}
	plain := joint.JointDef
	joint.JointDef, _ = r.multibodies.driven.Get(r.Builder, drivenJoint{plain, drive}, func() *world.JointDef {
		def := *plain
		def.JointAxis = drive
		return &def
	})
}

// OtherRef names the base of the multibody at an address.
func (r *reader) OtherRef(address uint64) (world.Ref, bool) {
	multibody, ok := r.multibodies.read[address]
	if !ok {
		return world.Ref{}, false
	}
	id := r.BodyID(multibody.Pointer("m_baseCollider"))
	return world.BodyRef(id), id != world.NoBody
}
