package bulletfile

import (
	"cmp"
	"fmt"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/bulletconv"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// shapesOf flattens the shape that a pointer points at.
func (f *file) shapesOf(pointer view) []world.Shape {
	if !f.follow(pointer).exists() {
		f.warnings.Add("a body's shape is not in the file")
		return nil
	}
	// Counting first keeps a small file of compounds within compounds from filling the memory.
	if f.shapes += f.size(pointer, 0); f.shapes > world.MaxShapes {
		f.fail("its bodies have more than %d shapes in all, which is the limit", world.MaxShapes)
	}
	return f.flatten([]world.Shape{}, pointer, world.At(world.Vec3{}), 0)
}

func (f *file) children(shape view) []view {
	if shape.get("m_shapeType").integer() != bulletconv.CompoundShape {
		return nil
	}
	return f.items(shape.get("m_childShapePtr"), shape.get("m_numChildShapes").integer())
}

func (f *file) tooDeep(depth int) bool {
	if depth > prop.MaxDepth {
		f.fail("a compound shape holds itself, or nests more than %d deep, which is the limit", prop.MaxDepth)
	}
	return f.err != nil
}

func (f *file) size(pointer view, depth int) int {
	size, known := f.sizes[pointer.unsigned()]
	if known || f.tooDeep(depth) {
		return size
	}
	size = 1
	for _, child := range f.children(f.follow(pointer)) {
		size = min(size+f.size(child.get("m_childShape"), depth+1), world.MaxShapes+1)
	}
	f.sizes[pointer.unsigned()] = size
	return size
}

func (f *file) flatten(shapes []world.Shape, pointer view, pose world.Pose, depth int) []world.Shape {
	shape := f.follow(pointer)
	if !shape.exists() || f.tooDeep(depth) {
		return shapes
	}
	switch shape.get("m_shapeType").integer() {
	case bulletconv.EmptyShape:
	case bulletconv.CompoundShape:
		for _, child := range f.children(shape) {
			shapes = f.flatten(shapes, child.get("m_childShape"), pose.Mul(child.get("m_transform").pose()), depth+1)
		}
	default:
		leaf, known := f.leaves[pointer.unsigned()]
		if !known {
			leaf = f.leaf(shape)
			f.leaves[pointer.unsigned()] = leaf
		}
		leaf.Pose = pose.Mul(leaf.Pose)
		shapes = append(shapes, leaf)
	}
	return shapes
}

func (f *file) leaf(shape view) world.Shape {
	convex, shapeType := f.convex(shape), int(shape.get("m_shapeType").integer())
	switch shapeType {
	case bulletconv.BoxShape, bulletconv.Box2DShape:
		return convex.Box()
	case bulletconv.SphereShape:
		return convex.Sphere()
	case bulletconv.CapsuleShape:
		return convex.Capsule()
	case bulletconv.CylinderShape:
		return convex.Cylinder()
	case bulletconv.ConeShape:
		if shape.get("m_upIndex").exists() { // older files don't hold a cone's size
			return convex.Cone(convex.ConeSize())
		}
	case bulletconv.HullShape:
		points := f.vectors(shape.get("m_numUnscaledPoints"), shape.get("m_unscaledPointsFloatPtr"), shape.get("m_unscaledPointsDoublePtr"))
		return convex.Hull(&world.Mesh{Vertices: points})
	case bulletconv.MultiSphereShape:
		return f.multiSphere(shape, convex)
	case bulletconv.PlaneShape:
		plane := world.NewShape(world.Plane)
		plane.Normal, plane.Offset = shape.get("m_planeNormal").vector(), shape.get("m_planeConstant").number()
		return plane
	case bulletconv.MeshShape, bulletconv.ScaledMeshShape, bulletconv.GImpactShape, bulletconv.MultiMaterialMeshShape:
		if shape.get("m_meshInterface").exists() {
			return f.meshShape(shape, convex, shapeType)
		}
	}
	class := cmp.Or(bulletconv.ShapeTypeName(shapeType), fmt.Sprintf("shape type %d", shapeType))
	f.warnings.Add("Bullet doesn't save the geometry of a %s, so it has no size here", class)
	return bulletconv.Unknown(class, world.EmptyBounds())
}

// vectors reads whichever of the arrays is there.
func (f *file) vectors(count view, pointers ...view) []world.Vec3 {
	for _, pointer := range pointers {
		if items := f.items(pointer, count.integer()); items != nil {
			return lo.Map(items, func(item view, _ int) world.Vec3 { return item.vector() })
		}
	}
	return nil
}

func (f *file) multiSphere(shape view, convex bulletconv.Convex) world.Shape {
	const pointsOnSphere = 128
	var centers []world.Vec3
	var radii []float64
	for _, sphere := range f.items(shape.get("m_localPositionArrayPtr"), shape.get("m_localPositionArraySize").integer()) {
		if f.spend(pointsOnSphere) {
			centers, radii = append(centers, sphere.get("m_pos").vector()), append(radii, sphere.get("m_radius").number())
		}
	}
	return convex.MultiSphere(centers, radii)
}

func (f *file) meshShape(shape view, convex bulletconv.Convex, shapeType int) world.Shape {
	parts := shape.get("m_meshInterface")
	result := world.NewShape(world.TriangleMesh)
	result.Mesh, result.Margin = &world.Mesh{}, world.Some(convex.Margin)
	result.Scale = world.Scaled(parts.get("m_scaling").vector(), convex.Scaling)
	if shapeType == bulletconv.GImpactShape {
		result.Class, result.Scale = "btGImpactMeshShape", convex.Scaling
	}
	for _, part := range f.items(parts.get("m_meshPartsPtr"), parts.get("m_numMeshParts").integer()) {
		f.addPart(result.Mesh, part)
	}
	if err := result.Mesh.Validate(); err != nil {
		f.fail("a mesh: %w", err)
	}
	return result
}

func (f *file) addPart(mesh *world.Mesh, part view) {
	vertices := f.vectors(part.get("m_numVertices"), part.get("m_vertices3f"), part.get("m_vertices3d"))
	indices, base := f.indices(part), uint32(len(mesh.Vertices))
	for ; len(indices) >= 3; indices = indices[3:] {
		if int(max(indices[0], indices[1], indices[2])) >= len(vertices) {
			f.warnings.Add("a mesh has triangles whose vertices are not in the file; they are left out")
			continue
		}
		mesh.Triangles = append(mesh.Triangles, [3]uint32{base + indices[0], base + indices[1], base + indices[2]})
	}
	mesh.Vertices = append(mesh.Vertices, vertices...)
}

func (f *file) indices(part view) (indices []uint32) {
	triangles := part.get("m_numTriangles").integer()
	for _, name := range []string{"m_indices32", "m_3indices16", "m_indices16", "m_3indices8"} {
		for _, item := range f.items(part.get(name), 3*triangles) {
			// By position, since 2.76 misnames the field.
			if value := item.first(); !value.at(0).exists() {
				indices = append(indices, uint32(value.unsigned()))
			} else {
				indices = append(indices, uint32(value.at(0).unsigned()), uint32(value.at(1).unsigned()), uint32(value.at(2).unsigned()))
			}
		}
		if indices != nil {
			return indices[:min(int64(len(indices)), 3*triangles)]
		}
	}
	return nil
}
