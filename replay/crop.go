package replay

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// Scenery up to these sizes is kept whole: it costs little, and helps the reader get their bearings.
const (
	smallMesh     = 512 // triangles
	smallCompound = 64  // shapes
	smallRaw      = 16 << 10
)

type cropKey struct {
	definition *world.BodyDef
	pose       world.Pose
}

// crop returns a static body's definition with only the geometry in the region.
func (f *filter) crop(body *world.Body) *world.BodyDef {
	big := func(s world.Shape) bool {
		return s.Type != world.Hull && s.Mesh != nil && len(s.Mesh.Triangles) > smallMesh
	}
	if !body.Pose.Finite() || len(body.Shapes) <= smallCompound && !slices.ContainsFunc(body.Shapes, big) {
		return body.BodyDef
	}
	key := cropKey{body.BodyDef, body.Pose}
	if cropped, ok := f.cropped[key]; ok {
		return cropped
	}
	cropped := *body.BodyDef
	cropped.Shapes = []world.Shape{}
	for _, shape := range body.Shapes {
		if len(body.Shapes) > smallCompound && !f.overlaps(shape.Bounds(body.Pose)) {
			continue
		}
		if big(shape) {
			if mesh := f.cropMesh(&shape, body.Mul(shape.Pose)); mesh != shape.Mesh {
				shape.Type, shape.Mesh = world.TriangleMesh, mesh
			}
		}
		if shape.Type != world.TriangleMesh || len(shape.Mesh.Triangles) > 0 {
			cropped.Shapes = append(cropped.Shapes, shape)
		}
	}
	const remembered = 4096
	if len(f.cropped) >= remembered+len(f.ids) {
		clear(f.cropped)
	}
	f.cropped[key] = &cropped
	return &cropped
}

func (f *filter) cropMesh(shape *world.Shape, pose world.Pose) *world.Mesh {
	whole := shape.Mesh
	placed := lo.Map(whole.Vertices, func(v world.Vec3, _ int) world.Vec3 { return pose.Apply(world.Scaled(v, shape.Scale)) })
	mesh := &world.Mesh{Name: whole.Name, Extra: whole.Extra}
	renumbered := map[uint32]uint32{}
	for _, triangle := range whole.Triangles {
		if !f.overlaps(world.EmptyBounds().Add(placed[triangle[0]]).Add(placed[triangle[1]]).Add(placed[triangle[2]])) {
			continue
		}
		for corner, old := range triangle {
			if _, ok := renumbered[old]; !ok {
				renumbered[old], mesh.Vertices = uint32(len(mesh.Vertices)), append(mesh.Vertices, whole.Vertices[old])
			}
			triangle[corner] = renumbered[old]
		}
		mesh.Triangles = append(mesh.Triangles, triangle)
	}
	if len(mesh.Triangles) == len(whole.Triangles) {
		return whole
	}
	return mesh
}

// reachable returns the owned objects that a frame's bodies, joints and cloths
// lead to. Any eight bytes that hold an object's address count as a pointer.
func reachable(frame *world.Frame, cropped map[world.ID]bool) []prop.Object {
	owned := frame.Owned
	if len(owned) == 0 {
		return owned
	}
	byAddress := lo.Range(len(owned))
	slices.SortFunc(byAddress, func(a, b int) int { return cmp.Compare(owned[a].Address, owned[b].Address) })
	reached := map[*prop.Object]bool{}
	var follow func(from *prop.Object, largest, depth int)
	follow = func(from *prop.Object, largest, depth int) {
		for data := from.Data; len(data) >= 8 && depth < prop.MaxDepth; data = data[8:] {
			address := le.Uint64(data)
			after := sort.Search(len(owned), func(i int) bool { return owned[byAddress[i]].Address > address })
			if after == 0 || address == 0 {
				continue
			}
			// A link to the same type is a list of everything, as of a broad phase's proxies.
			to := &owned[byAddress[after-1]]
			if address-to.Address < uint64(len(to.Data)) && !reached[to] && to.Type != from.Type && len(to.Data) <= largest {
				reached[to] = true
				follow(to, largest, depth+1)
			}
		}
	}
	frame.EachRaw(func(owner world.Ref, raw *prop.Object) {
		largest := math.MaxInt
		if owner.Kind == world.KindBody && cropped[owner.ID] {
			largest = smallRaw // or the whole mesh would come along
		}
		follow(raw, largest, 0)
	})
	return world.Keep(owned, func(o *prop.Object) bool { return reached[o] })
}
