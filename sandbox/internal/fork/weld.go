package fork

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/physbed/physbed/internal/disjoint"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
)

// A multibody's links that fixed joints hold together are one of Bullet's bodies. Robots have many such
// links with little or no mass, which ordinary joints could not hold.

// weld is a rigid group of links.
type weld struct {
	links []int       // positions in the frame
	body  *world.Body // all of them as one, in the first one's space
	// heft and moment are its own, or those of the neighbour that a massless one is measured against.
	heft, moment float64
}

// findWelds gives each link of a multibody its group, by its position in the frame.
func (w *World) findWelds(frame *world.Frame) map[int]*weld {
	var groups disjoint.Sets
	groups.Reset(len(frame.Bodies))
	usable := func(i int) bool { return i >= 0 && !frame.Bodies[i].Disabled && w.brokenState(&frame.Bodies[i]) == "" }
	var links []int
	for i := range frame.Joints {
		joint := &frame.Joints[i]
		a, b := frame.BodyIndex(joint.A), frame.BodyIndex(joint.B)
		if !joint.Articulated || joint.Disabled {
			continue
		}
		links = append(links, a, b)
		if joint.Type == world.FixedJoint && usable(a) && usable(b) {
			groups.Join(int32(a), int32(b))
		}
	}
	slices.Sort(links)
	welds, byRoot := map[int]*weld{}, map[int32]*weld{}
	var all []*weld
	for _, link := range slices.Compact(links) {
		if !usable(link) {
			continue
		}
		group := byRoot[groups.Root(int32(link))]
		if group == nil {
			group = &weld{}
			byRoot[groups.Root(int32(link))], all = group, append(all, group)
		}
		group.links, welds[link] = append(group.links, link), group
	}
	for _, group := range all {
		group.merge(frame)
	}
	for _, group := range all {
		w.steady(group, frame, welds)
	}
	return welds
}

func (g *weld) merge(frame *world.Frame) {
	whole := frame.Bodies[g.links[0]]
	def := *whole.BodyDef
	whole.BodyDef, g.body = &def, &whole
	if len(g.links) == 1 {
		return
	}
	def.Shapes = []world.Shape{}
	var mass float64
	var moment world.Vec3
	var tensor mgl64.Mat3
	for _, i := range g.links {
		link := &frame.Bodies[i]
		within := unit(whole.Pose).Inverse().Mul(unit(link.Pose))
		for _, shape := range link.Shapes {
			shape.Pose = within.Mul(shape.Pose)
			def.Shapes = append(def.Shapes, shape)
		}
		def.Motion = max(def.Motion, link.Motion)
		if own := link.Mass.Value; own > 0 && own < heaviest && modest(link.Inertia.Value, link.CenterOfMass.Value) {
			center, axes := within.Apply(link.CenterOfMass.Value), within.Rotation.Mul(link.InertiaRotation.Or(world.NoRotation())).Mat4().Mat3()
			mass, moment = mass+own, moment.Add(center.Mul(own))
			tensor = tensor.Add(axes.Mul3(mgl64.Diag3(link.Inertia.Value)).Mul3(axes.Transpose())).Add(pointInertia(own, center))
		}
	}
	def.Mass = world.Some(mass)
	if mass > 0 {
		center := moment.Mul(1 / mass)
		whole.LinearVelocity = whole.LinearVelocity.Add(whole.AngularVelocity.Cross(whole.Rotation.Rotate(center.Sub(def.CenterOfMass.Value))))
		moments, axes := geom.PrincipalAxes(tensor.Sub(pointInertia(mass, center)))
		def.CenterOfMass, def.Inertia, def.InertiaRotation = world.Some(center), world.Some(moments), world.Some(axes)
	}
}

func pointInertia(mass float64, at world.Vec3) mgl64.Mat3 {
	return mgl64.Ident3().Mul(at.LenSqr()).Sub(at.OuterProd3(at)).Mul(mass)
}

// steady raises a mass or a moment that is too small beside its neighbours' for ordinary joints to hold.
func (w *World) steady(g *weld, frame *world.Frame, welds map[int]*weld) {
	const negligible, massShare, momentShare, minReach = 1e-4, 0.05, 0.02, 0.01
	def := g.body.BodyDef
	if def.Motion != world.Dynamic {
		return
	}
	var neighbourMass, neighbourMoment float64
	reach := minReach / w.space.meters
	for _, i := range g.links {
		for _, at := range frame.JointsOf(frame.Bodies[i].ID) {
			joint := &frame.Joints[at]
			other := welds[frame.BodyIndex(joint.A+joint.B-frame.Bodies[i].ID)]
			if anchor, _, ok := frame.JointFrames(joint); ok && other != g {
				reach = max(reach, anchor.Position.Sub(g.body.Apply(def.CenterOfMass.Value)).Len())
			}
			if other != nil && other != g && other.body.Motion == world.Dynamic {
				neighbourMass, neighbourMoment = max(neighbourMass, other.heft, other.body.Mass.Value), max(neighbourMoment, other.moment, other.body.Inertia.Value.Len())
			}
		}
	}
	g.heft, g.moment = def.Mass.Value, def.Inertia.Value.Len()
	minMoment := 0.0
	if !(def.Mass.Value > negligible*neighbourMass) {
		g.heft, g.moment = cmp.Or(neighbourMass, 1), neighbourMoment
		def.Mass, minMoment = world.Some(massShare*g.heft), massShare*g.moment
		w.notes.add("A moving link with no mass is given 5% of its neighbour's", g.body.Label())
	}
	minMoment = max(minMoment, momentShare*def.Mass.Value*reach*reach)
	for i, moment := range def.Inertia.Value {
		if !(moment >= minMoment) {
			def.Inertia.Value[i] = minMoment
			w.notes.add("A link's inertia is raised, so that its joints hold", g.body.Label())
		}
	}
}

// addLink places a link in its group's body, which the first link adds.
func (w *World) addLink(position int, g *weld) placed {
	place := leftOut
	if position == g.links[0] {
		place = w.addBody(g.body)
	} else {
		place = w.bodies[g.links[0]]
		place.offset, place.follows = unit(w.frame.Bodies[position].Pose).Inverse().Mul(unit(g.body.Pose)).Mul(place.offset), true
	}
	place.converts, place.welded = place.converts || len(g.links) > 1, len(g.links) > 1
	return place
}

// linkAt finds which link of a group a contact is on.
func (w *World) linkAt(frame *world.Frame, id world.ID, point world.Vec3) world.ID {
	group := w.welds[frame.BodyIndex(id)]
	if group == nil {
		return id
	}
	nearest := math.Inf(1)
	for _, i := range group.links {
		if gap := frame.Bodies[i].Bounds().Gap(world.BoundsOf(point)); gap < nearest {
			id, nearest = frame.Bodies[i].ID, gap
		}
	}
	return id
}
