package bullet

import (
	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/bulletconv"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// A body gets one of the properties of this file only where two parts of Bullet's state disagree about it.

// markMotionState marks a static body that is not where its motion state is. Bullet reads that only once.
func (r *reader) markMotionState(body *world.Body) {
	const class, tolerance = "btDefaultMotionState", 1e-3
	address := kit.Pointer(body.Raw.Data, r.rigid.motionState)
	if address == 0 || r.Type(class) == nil {
		return
	}
	if actual := r.ClassAt(address); actual == nil || actual.Name != class {
		return
	}
	state := r.At(r.Type(class), address)
	position := state.Vec3("m_graphicsWorldTrans.m_origin")
	// A game may also move the body itself and leave its motion state behind, which is fine.
	stayed := state.Vec3("m_startWorldTrans.m_origin").Sub(body.Position).Len() < tolerance
	if state.Captured() && stayed && position.Sub(body.Position).Len() > tolerance && state.Vec3("m_centerOfMassOffset.m_origin") == (world.Vec3{}) {
		body.Properties = append(body.Properties, world.Property{Name: "motionStatePosition", Value: prop.VectorValue(position[0], position[1], position[2])})
	}
}

// markNotIntegrated marks the dynamic bodies that the world doesn't move, since they were static when they were added.
func (r *reader) markNotIntegrated(w kit.Object, dynamic int) {
	if !w.Has("m_nonStaticRigidBodies") || dynamic <= w.Int("m_nonStaticRigidBodies.m_size") {
		return
	}
	list := items(w, "m_nonStaticRigidBodies")
	moved := lo.Keyify(lo.Times(list.Len, list.Pointer))
	for i := range r.Frame.Bodies {
		body := &r.Frame.Bodies[i]
		flags := kit.Int32(body.Raw.Data, r.object.flags)
		if bulletconv.MotionOf(int64(flags)) == world.Dynamic && !lo.HasKey(moved, body.Raw.Address) && body.Raw.Type.IsA(r.rigid.Name) {
			body.Properties = append(body.Properties, world.Property{Name: "notIntegrated", Value: prop.BoolValue(true)})
		}
	}
}

// markUnlistedPairs counts the pairs that each ghost never hears of, in a world with no btGhostPairCallback.
func (r *reader) markUnlistedPairs(pairCache kit.Object) {
	if len(r.ghosts) == 0 || !pairCache.Has("m_ghostPairCallback") || pairCache.Pointer("m_ghostPairCallback") != 0 {
		return
	}
	counts := map[world.ID]int64{}
	for _, ghost := range r.ghosts {
		counts[r.BodyID(ghost)] = 0
	}
	for _, pair := range r.Frame.Pairs {
		for _, id := range [2]world.ID{pair.A, pair.B} {
			if count, isGhost := counts[id]; isGhost {
				counts[id] = count + 1
			}
		}
	}
	for _, ghost := range r.ghosts {
		if body := r.BodyAt(ghost); counts[body.ID] > 0 {
			body.Properties = append(body.Properties, world.Property{Name: "unlistedPairs", Value: prop.IntValue(counts[body.ID])})
		}
	}
}

// markSolidGhosts marks the ghosts that stop bodies and are no character's. Most are triggers that lack CF_NO_CONTACT_RESPONSE.
func (r *reader) markSolidGhosts() {
	for _, ghost := range r.ghosts {
		body := r.BodyAt(ghost)
		flags := kit.Int32(body.Raw.Data, r.object.flags)
		if flags&(bulletconv.NoContactResponse|bulletconv.CharacterObject) == 0 && r.Frame.Character(body.ID) == nil {
			body.Properties = append(body.Properties, world.Property{Name: "ghost", Value: prop.BoolValue(true)})
		}
	}
}

// checkMeshBounds remembers a mesh shape whose triangles have another size than when it built its tree.
// A mesh interface holds the scale, so scaling one shape does that to all others that share it.
func (r *reader) checkMeshBounds(shape kit.Object, part *world.Shape) {
	const tolerance = 0.1
	built, actual := shape.Vec3("m_localAabbMax").Sub(shape.Vec3("m_localAabbMin")), part.LocalBounds().Grow(part.Margin.Value).Size()
	premade := r.At(r.Type(meshClass), shape.Pointer("m_meshInterface")).Int("m_hasAabb") != 0
	if !premade && world.Finite(actual) && built.Sub(actual).Len() > tolerance*max(built.Len(), actual.Len()) {
		r.rescaled[shape.Address] = part.Scale
	}
}

func (r *reader) markRescaledMeshes() {
	for i := 0; i < len(r.Frame.Bodies) && len(r.rescaled) > 0; i++ {
		body := &r.Frame.Bodies[i]
		if len(body.Shapes) != 1 || body.Shapes[0].Type != world.TriangleMesh {
			continue
		}
		if scale, rescaled := r.rescaled[shapeOf(r.View(body.Raw))]; rescaled {
			body.Properties = append(body.Properties, world.Property{Name: "meshScale", Value: prop.VectorValue(scale[:]...)})
		}
	}
}
