package jolt

import (
	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

func (r *reader) readCloth(body kit.Object, id uint32) {
	soft := r.Type("JPH::SoftBodyMotionProperties")
	if soft == nil {
		r.Note("a soft body is left out, since the layout has none")
		return
	}
	motion := r.At(soft, body.Pointer("mMotionProperties"))
	vertices := items(motion.Member("mVertices"))
	cloth := r.AddCloth(body.Object, uint64(id), func() *world.ClothDef { return r.defineCloth(body, r.At(soft, body.Pointer("mMotionProperties"))) })
	if cloth == nil {
		return
	}
	cloth.Asleep = int32(motion.Int("mIndexInActiveBodies")) == invalidIndex
	pose := r.body.centerOf(body.Data)
	for i := range len(cloth.Masses) {
		cloth.Points = append(cloth.Points, pose.Apply(vertices.At(i).Vec3("mPosition")))
		cloth.Velocities = append(cloth.Velocities, pose.Rotation.Rotate(vertices.At(i).Vec3("mVelocity")))
	}
	r.Own(motion.Object)
}

func (r *reader) defineCloth(body, motion kit.Object) *world.ClothDef {
	def := &world.ClothDef{Friction: body.OptReal("mFriction"), Margin: motion.OptReal("mVertexRadius"), Iterations: world.Some(max(0, motion.Int("mNumIterations")))}
	vertices, shared := items(motion.Member("mVertices")), motion.Follow("mSettings.mPtr")
	def.Masses = lo.Times(vertices.Len, func(i int) float64 { return world.Reciprocal(vertices.At(i).Real("mInvMass")) })
	corner := func(item kit.Object, i int) uint32 { return uint32(item.Member("mVertex").Index(i).AsInt()) }
	for _, face := range r.geometry(shared.Member("mFaces")) {
		def.Triangles = append(def.Triangles, [3]uint32{corner(face, 0), corner(face, 1), corner(face, 2)})
	}
	for _, edge := range r.geometry(shared.Member("mEdgeConstraints")) {
		def.Links, def.RestLengths = append(def.Links, [2]uint32{corner(edge, 0), corner(edge, 1)}), append(def.RestLengths, edge.Real("mRestLength"))
	}
	if r.Fail((&world.Cloth{Points: make([]world.Vec3, vertices.Len), ClothDef: def}).Validate()); r.Err() != nil || vertices.Len == 0 {
		return nil
	}
	return def
}
