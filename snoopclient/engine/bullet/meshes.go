package bullet

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/bulletconv"
	"github.com/samber/lo"
)

// Values of PHY_ScalarType.
const (
	floatData  = 0
	doubleData = 1
	intData    = 2
	shortData  = 3
	byteData   = 5
)

var dataSizes = map[int]int{floatData: 4, doubleData: 8, intData: 4, shortData: 2, byteData: 1}

// maxStride is far beyond any vertex format, and keeps a scribbled stride from overflowing.
const maxStride = 4096

const meshClass = "btTriangleIndexVertexArray"

func (r *reader) convertMesh(shape kit.Object) world.Shape {
	part := world.NewShape(world.TriangleMesh)
	part.Mesh, part.Scale = r.meshAt(shape.Pointer("m_meshInterface"))
	part.Margin = shape.OptReal("m_collisionMargin")
	if shape.Has("localScaling") { // GImpact scales by its own
		part.Class, part.Scale = "btGImpactMeshShape", shape.Vec3("localScaling")
	} else if r.Err() == nil {
		r.checkMeshBounds(shape, &part)
	}
	return part
}

// meshAt returns the triangles of a btStridingMeshInterface, which shapes may share, and its scaling.
func (r *reader) meshAt(address uint64) (*world.Mesh, world.Vec3) {
	if class := r.ClassAt(address); class.IsA("btStridingMeshInterface") && !class.IsA(meshClass) {
		r.Fail(fmt.Errorf("its triangles are behind %s, the game's own mesh interface", class.Name))
		return &world.Mesh{}, world.Vec3{}
	}
	object := r.At(r.Type(meshClass), address)
	mesh, err := r.meshes.Get(r.Builder, address, func() *world.Mesh {
		mesh, parts := &world.Mesh{}, items(object, "m_indexedMeshes")
		r.Own(parts.Object)
		for i := 0; i < parts.Len && r.Err() == nil; i++ {
			r.Fail(r.addTriangles(mesh, parts.At(i)))
		}
		return mesh
	})
	if err != nil {
		r.Fail(err)
		return &world.Mesh{}, world.Vec3{}
	}
	r.Own(object.Object)
	return mesh, object.Vec3("m_scaling")
}

// addTriangles reads a btIndexedMesh. Like Bullet, it trusts the indices over m_numVertices.
func (r *reader) addTriangles(mesh *world.Mesh, part kit.Object) error {
	count := part.Int("m_numTriangles")
	indexType, indexStride := part.Int("m_indexType"), part.Int("m_triangleIndexStride")
	vertexType, vertexStride := part.Int("m_vertexType"), part.Int("m_vertexStride")
	indexSize, real := dataSizes[indexType], kit.Precision(dataSizes[vertexType])
	switch {
	case count == 0:
		return nil
	case count < 0 || len(mesh.Triangles)+count > world.MaxTriangles:
		return fmt.Errorf("a mesh of %d triangles is over the limit of %d", len(mesh.Triangles)+count, world.MaxTriangles)
	case indexType < intData || indexSize == 0 || vertexType != floatData && vertexType != doubleData,
		indexStride <= 0 || indexStride > maxStride || vertexStride <= 0 || vertexStride > maxStride:
		return errors.New("its mesh has types or strides that Bullet can't read")
	}
	indices := r.Bulk(part.Pointer("m_triangleIndexBase"), (count-1)*indexStride+3*indexSize)
	if indices == nil {
		return nil
	}
	first, vertices := len(mesh.Vertices), 0
	for i := range count {
		var triangle [3]uint32
		for corner := range triangle {
			index := unsignedAt(indices[i*indexStride+corner*indexSize:], indexSize)
			triangle[corner], vertices = uint32(first)+index, max(vertices, int(index)+1)
		}
		mesh.Triangles = append(mesh.Triangles, triangle)
	}
	if first+vertices > 3*world.MaxTriangles {
		return fmt.Errorf("a mesh uses vertex %d, which is over the limit", vertices-1)
	}
	data := r.Bulk(part.Pointer("m_vertexBase"), (vertices-1)*vertexStride+3*int(real))
	for i := 0; i < vertices && data != nil; i++ {
		mesh.Vertices = append(mesh.Vertices, real.Vec3(data, i*vertexStride))
	}
	return nil
}

func unsignedAt(data []byte, size int) uint32 {
	switch size {
	case 1:
		return uint32(data[0])
	case 2:
		return uint32(binary.LittleEndian.Uint16(data))
	}
	return binary.LittleEndian.Uint32(data)
}

// usedVertices keeps the corners of triangles, which alone make up a convex mesh's hull.
func usedVertices(mesh *world.Mesh) *world.Mesh {
	used := make([]bool, len(mesh.Vertices))
	for _, triangle := range mesh.Triangles {
		used[triangle[0]], used[triangle[1]], used[triangle[2]] = true, true, true
	}
	return &world.Mesh{Vertices: lo.Filter(mesh.Vertices, func(_ world.Vec3, i int) bool { return used[i] })}
}

func (r *reader) convertHeightfield(shape kit.Object) world.Shape {
	grid := world.Grid{Columns: shape.Int("m_heightStickWidth"), Rows: shape.Int("m_heightStickLength")}
	switch {
	case shape.Bool("m_flipQuadEdges"):
		grid.Diagonal = world.DiagonalFlipped
	case shape.Bool("m_useDiamondSubdivision"):
		grid.Diagonal = world.DiagonalDiamond
	case shape.Bool("m_useZigzagSubdivision"):
		grid.Diagonal = world.DiagonalZigzag
	}
	dataType, up := shape.Int("m_heightDataType"), shape.Int("m_upAxis")
	size := dataSizes[dataType]
	if dataType == floatData && !shape.Has("m_heightfieldDataDouble") {
		size = int(r.real) // older builds mean btScalar by it
	}
	if grid.Columns < 2 || grid.Rows < 2 || 2*(grid.Columns-1)*(grid.Rows-1) > world.MaxTriangles || size == 0 || dataType == intData || up < 0 || up > 2 {
		r.Fail(fmt.Errorf("a heightfield of %d by %d is damaged, or over the limit of %d triangles", grid.Columns, grid.Rows, world.MaxTriangles))
		return world.Shape{}
	}
	data := r.Bulk(shape.Pointer("m_heightfieldDataUnknown"), grid.Columns*grid.Rows*size)
	heights, scale := make([]float64, len(data)/size), shape.Real("m_heightScale")
	for i := range heights {
		switch dataType {
		case byteData:
			heights[i] = r.round(float64(data[i]) * scale)
		case shortData:
			heights[i] = r.round(float64(int16(unsignedAt(data[2*i:], 2))) * scale)
		default:
			heights[i] = kit.Precision(size).Real(data, i*size)
		}
	}
	mesh, err := world.NewHeightfield(grid, heights)
	r.Fail(err)
	part := bulletconv.Heightfield(mesh, up, shape.Vec3("m_localOrigin")[up], shape.Vec3("m_localScaling"))
	part.Margin = shape.OptReal("m_collisionMargin")
	return part
}
