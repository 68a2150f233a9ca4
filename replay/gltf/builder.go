package gltf

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
)

// Values of a buffer view's target.
const (
	vertexData = 34962
	indexData  = 34963
)

// builder adds nodes, meshes and data to a document.
type builder struct {
	doc   document
	bin   []byte
	known map[any]*int
}

// remember adds something only the first time that its key is seen.
func (b *builder) remember(key any, add func() *int) *int {
	if _, known := b.known[key]; !known {
		b.known[key] = add()
	}
	return b.known[key]
}

func (b *builder) addNode(parent int, name string, pose world.Pose) int {
	index := len(b.doc.Nodes)
	b.doc.Nodes = append(b.doc.Nodes, node{Name: name, Translation: pose.Position, Rotation: arrayOf(pose.Rotation)})
	siblings := &b.doc.Scenes[0].Nodes
	if parent != noNode {
		siblings = &b.doc.Nodes[parent].Children
	}
	*siblings = append(*siblings, index)
	return index
}

func (b *builder) addAccessor(a accessor, target int, data any) int {
	start := len(b.bin)
	b.bin, _ = binary.Append(b.bin, binary.LittleEndian, data) // a slice of numbers can't fail
	b.doc.BufferViews = append(b.doc.BufferViews, bufferView{ByteOffset: start, ByteLength: len(b.bin) - start, Target: target})
	a.BufferView = new(len(b.doc.BufferViews) - 1)
	b.doc.Accessors = append(b.doc.Accessors, a)
	return len(b.doc.Accessors) - 1
}

func (b *builder) addFloats(kind string, values []float32, target int) int {
	lanes := map[string]int{"SCALAR": 1, "VEC3": 3, "VEC4": 4}[kind]
	a := accessor{
		ComponentType: float, Type: kind, Count: len(values) / lanes,
		Min: slices.Repeat([]float64{math.Inf(1)}, lanes), Max: slices.Repeat([]float64{math.Inf(-1)}, lanes),
	}
	for i, v := range values {
		a.Min[i%lanes], a.Max[i%lanes] = min(a.Min[i%lanes], float64(v)), max(a.Max[i%lanes], float64(v))
	}
	return b.addAccessor(a, target, values)
}

func appendFloats(to []float32, values []float64) []float32 {
	for _, v := range values {
		to = append(to, float32(v))
	}
	return to
}

// scaled flattens vectors, with zeros for any that don't fit.
func scaled(vectors []world.Vec3, by float64) (lanes []float32) {
	for _, v := range vectors {
		if v = v.Mul(by); !fits(v) {
			v = world.Vec3{}
		}
		lanes = appendFloats(lanes, v[:])
	}
	return lanes
}

// look is a material.
type look struct {
	name  string
	color [4]float64
}

var (
	motionLooks = map[world.Motion]look{
		world.Dynamic: {"dynamic", [4]float64{0.8, 0.35, 0.03, 1}}, world.Kinematic: {"kinematic", [4]float64{0, 0.35, 0.17, 1}},
		world.Static: {"static", [4]float64{0.35, 0.37, 0.4, 1}},
	}
	sensorLook = look{"sensor", [4]float64{0.1, 0.45, 0.8, 0.3}}
	clothLook  = look{"cloth", [4]float64{0.6, 0.2, 0.4, 1}}
)

func lookOf(body *world.Body, shape *world.Shape) look {
	if shape.Sensor {
		return sensorLook
	}
	return motionLooks[body.Motion]
}

func (b *builder) addMesh(positions, normals []float32, triangles [][3]uint32, l look) *int {
	part := primitive{
		Attributes: map[string]int{"POSITION": b.addFloats("VEC3", positions, vertexData)},
		Indices:    new(b.addAccessor(accessor{ComponentType: unsignedInt, Type: "SCALAR", Count: 3 * len(triangles)}, indexData, triangles)),
	}
	if normals != nil {
		part.Attributes["NORMAL"] = b.addFloats("VEC3", normals, vertexData)
	}
	m := material{Name: l.name, DoubleSided: true}
	if m.PBR.Color = l.color; l.color[3] < 1 {
		m.AlphaMode = "BLEND"
	}
	part.Material = intern(b, &b.doc.Materials, m)
	b.doc.Meshes = append(b.doc.Meshes, mesh{Primitives: []primitive{part}})
	return new(len(b.doc.Meshes) - 1)
}

// shapeMesh is a shape's surface with no scale or margin, or nil if it has none.
func (b *builder) shapeMesh(shape *world.Shape, metres float64, l look) *int {
	type key struct {
		kind               world.ShapeType
		half               world.Vec3
		radius, halfHeight float64
		mesh               *world.Mesh
		look               look
	}
	return b.remember(key{shape.Type, shape.HalfExtents, shape.Radius, shape.HalfHeight, shape.Mesh, l}, func() *int {
		surface := surfaceOf(*shape, metres)
		if len(surface.Triangles) == 0 {
			return nil
		}
		var normals []float32 // with none, tools shade it flat
		if !slices.ContainsFunc(surface.Normals, func(n world.Vec3) bool { return !fits(n) || math.Abs(n.Len()-1) > 1e-4 }) {
			normals = scaled(surface.Normals, 1)
		}
		return b.addMesh(scaled(surface.Vertices, metres), normals, surface.Triangles, l)
	})
}

func surfaceOf(shape world.Shape, metres float64) geom.Surface {
	const segments, planeMetres = 24, 100
	switch shape.Type {
	case world.Plane:
		size := planeMetres / metres
		shape = planeShape(shapeSize{SizeX: &size, SizeZ: &size})
		fallthrough
	case world.TriangleMesh, world.Heightfield:
		return geom.Surface{Vertices: shape.Mesh.Vertices, Triangles: shape.Mesh.Triangles}
	case world.Hull:
		hull := geom.HullOf(shape.Mesh)
		return geom.Surface{Vertices: hull.Vertices, Triangles: hull.Triangles}
	default:
		shape.Scale, shape.Margin = unitScale, world.Opt[float64]{}
		return geom.Tessellate(&shape, segments)
	}
}
