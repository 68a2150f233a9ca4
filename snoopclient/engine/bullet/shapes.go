package bullet

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/bulletconv"
	"github.com/physbed/physbed/world/geom"
	"github.com/samber/lo"
)

const minkowskiShape = 16

// stockShapes gives the class that each value of m_shapeType promises.
var stockShapes = map[int]string{
	bulletconv.BoxShape: "btBoxShape", bulletconv.Box2DShape: "btBox2dShape", bulletconv.SphereShape: "btSphereShape",
	bulletconv.CapsuleShape: "btCapsuleShape", bulletconv.CylinderShape: "btCylinderShape", bulletconv.ConeShape: "btConeShape",
	bulletconv.PlaneShape: "btStaticPlaneShape", bulletconv.EmptyShape: "btEmptyShape",
	bulletconv.TriangleShape: "btTriangleShape", bulletconv.TetrahedronShape: "btBU_Simplex1to4",
	bulletconv.HullShape: "btConvexHullShape", bulletconv.PointCloudShape: "btConvexPointCloudShape",
	bulletconv.ConvexMeshShape: "btConvexTriangleMeshShape", bulletconv.MultiSphereShape: "btMultiSphereShape",
	bulletconv.UniformScalingShape: "btUniformScalingShape", bulletconv.Convex2DShape: "btConvex2dShape", minkowskiShape: "btMinkowskiSumShape",
	bulletconv.MeshShape: "btTriangleMeshShape", bulletconv.MultiMaterialMeshShape: "btTriangleMeshShape",
	bulletconv.ScaledMeshShape: "btScaledBvhTriangleMeshShape", bulletconv.HeightfieldShape: "btHeightfieldTerrainShape",
	bulletconv.GImpactShape: "btGImpactMeshShape", bulletconv.CompoundShape: "btCompoundShape",
}

// shapeAt returns the flattened shape at an address. What can't be read is one unknown shape.
func (r *reader) shapeAt(address uint64) *kit.Shape {
	return r.Shape(address, func(s *kit.Shape) {
		delete(r.rescaled, address)
		class := r.ClassAt(address)
		shape := r.At(r.Type("btCollisionShape"), address)
		shapeType := shape.Int("m_shapeType")
		stock := stockShapes[shapeType]
		if class.IsA("btGImpactCompoundShape") {
			stock = "btGImpactCompoundShape"
		}
		known := stock != "" && r.Err() == nil && r.mayBe(address, stock)
		if known {
			var err error
			if shape, err = r.fitObject(stock, address, verifyShape); err == nil {
				r.convertShape(s, shape, shapeType)
			}
			r.Fail(err)
		}
		r.Own(shape.Object)
		if r.Err() != nil {
			r.Note("a shape is drawn as its bounds: %v", r.Err())
		}
		if !known || r.Err() != nil {
			standIn(s, shape, class, shapeType)
		}
	})
}

// verifyShape finds shapes that are four bytes out, as Bullet 2.89's are from later ones. It lets a game's own bad values pass.
func verifyShape(shape kit.Object) error {
	const floatLike = 1 << 28 // the bits of any usual size are more than this
	if !shape.Has("m_collisionMargin") || shape.Has("m_children") {
		return nil
	}
	if !ordinary(shape.Real("m_collisionMargin")) || shape.Has("m_userIndex2") && shape.Int("m_userIndex2") > floatLike && shape.Int("m_userIndex") == -1 {
		return errors.New("its m_collisionMargin is not where it should be")
	}
	if shape.Has("m_implicitShapeDimensions") && !shape.Has("m_userIndex2") && !ordinary(shape.Real("m_localScaling")) {
		return errors.New("its m_localScaling is not where it should be")
	}
	return nil
}

func standIn(s *kit.Shape, shape kit.Object, class *kit.Class, shapeType int) {
	name := "unreadable shape"
	if class != nil {
		name = class.Name
	} else if shape.Captured() {
		name = cmp.Or(bulletconv.ShapeTypeName(shapeType), name)
	}
	bounds := world.EmptyBounds()
	if shape.Captured() && shape.Has("m_localAabbMin") && (!shape.Has("m_isLocalAabbValid") || shape.Bool("m_isLocalAabbValid")) {
		bounds = world.Bounds{Min: shape.Vec3("m_localAabbMin"), Max: shape.Vec3("m_localAabbMax")}
	}
	s.Parts, s.Unbounded = []world.Shape{bulletconv.Unknown(name, bounds)}, bounds.Empty()
}

func (r *reader) convertShape(s *kit.Shape, shape kit.Object, shapeType int) {
	switch shapeType {
	case bulletconv.EmptyShape:
	case bulletconv.PlaneShape:
		plane := world.NewShape(world.Plane)
		plane.Normal, plane.Offset = shape.Vec3("m_planeNormal"), shape.Real("m_planeConstant")
		s.Parts = []world.Shape{plane}
	case bulletconv.CompoundShape:
		r.convertCompound(s, shape)
	case bulletconv.UniformScalingShape:
		factor := shape.Real("m_uniformScalingFactor")
		r.convertScaled(s, shape.Pointer("m_childConvexShape"), world.Vec3{factor, factor, factor}, factor)
	case bulletconv.Convex2DShape:
		r.convertScaled(s, shape.Pointer("m_childConvexShape"), world.Vec3{1, 1, 1}, 1)
	case bulletconv.ScaledMeshShape:
		r.convertScaled(s, shape.Pointer("m_bvhTriMeshShape"), shape.Vec3("m_localScaling"), 1)
	case bulletconv.MeshShape, bulletconv.MultiMaterialMeshShape, bulletconv.GImpactShape:
		if shape.Has("m_childShapes") {
			r.convertGImpactCompound(s, shape)
		} else {
			s.Parts = []world.Shape{r.convertMesh(shape)}
		}
	case bulletconv.HeightfieldShape:
		s.Parts = []world.Shape{r.convertHeightfield(shape)}
	case minkowskiShape:
		s.Parts = []world.Shape{r.convertMinkowski(shape)}
	default:
		s.Parts = []world.Shape{r.convertConvex(shape, shapeType)}
	}
}

func (r *reader) convertConvex(shape kit.Object, shapeType int) world.Shape {
	convex := bulletconv.Convex{
		Dimensions: shape.Vec3("m_implicitShapeDimensions"), Scaling: shape.Vec3("m_localScaling"),
		Margin: shape.Real("m_collisionMargin"), Single: r.real == 4,
	}
	if shape.Has("m_upAxis") {
		convex.UpAxis = shape.Int("m_upAxis")
	}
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
		convex.UpAxis = shape.Int("m_coneIndices[1]")
		return convex.Cone(shape.Real("m_radius"), shape.Real("m_height"))
	case bulletconv.MultiSphereShape:
		return r.convertMultiSphere(shape, convex)
	case bulletconv.HullShape:
		return convex.Hull(&world.Mesh{Vertices: r.pointsOf(items(shape, "m_unscaledPoints"))})
	case bulletconv.PointCloudShape:
		return convex.Hull(&world.Mesh{Vertices: r.pointsOf(shape.Items("m_unscaledPoints", "m_numPoints"))})
	case bulletconv.ConvexMeshShape:
		var mesh *world.Mesh
		mesh, convex.Scaling = r.meshAt(shape.Pointer("m_stridingMesh"))
		return convex.Hull(usedVertices(mesh))
	}
	// Triangles and simplices pay no heed to their scaling.
	path, count := "m_vertices1", 3
	if shapeType == bulletconv.TetrahedronShape {
		path, count = "m_vertices", min(shape.Int("m_numVertices"), 4)
	}
	mesh := &world.Mesh{}
	for i := range count {
		mesh.Vertices = append(mesh.Vertices, shape.Member(path).Index(i).AsVec3())
	}
	convex.Scaling = world.Vec3{1, 1, 1}
	return convex.Hull(mesh)
}

func (r *reader) pointsOf(vectors kit.List) []world.Vec3 {
	r.Own(vectors.Object)
	r.Watch(vectors.Address, vectors.Data)
	return lo.Times(len(vectors.Data)/r.vector, func(i int) world.Vec3 { return r.real.Vec3(vectors.Data, i*r.vector) })
}

func (r *reader) convertMultiSphere(shape kit.Object, convex bulletconv.Convex) world.Shape {
	const maxSpheres = 4096 // each becomes a hundred points
	sizes := items(shape, "m_radiArray")
	if sizes.Len > maxSpheres {
		r.Fail(fmt.Errorf("%d spheres are over the limit of %d", sizes.Len, maxSpheres))
		return world.Shape{}
	}
	r.Own(sizes.Object)
	radii := lo.Times(sizes.Len, func(i int) float64 { return sizes.At(i).Lane(0) })
	return convex.MultiSphere(r.pointsOf(items(shape, "m_localPositionArray")), radii)
}

func (r *reader) convertCompound(s *kit.Shape, shape kit.Object) {
	children := items(shape, "m_children")
	r.Own(children.Object)
	for i := 0; i < children.Len && r.Err() == nil; i++ {
		entry := children.At(i)
		child := r.shapeAt(entry.Pointer("m_childShape"))
		if !child.Unbounded || len(child.Parts) != 1 || entry.Pointer("m_node") == 0 {
			s.Add(r.Builder, child, transformOf(entry.Member("m_transform")))
			continue
		}
		// The compound's tree has the child's bounds, in the compound's space.
		volume := entry.Follow("m_node").Member("volume")
		bounds := world.Bounds{Min: volume.Vec3("mi"), Max: volume.Vec3("mx")}
		s.Append(r.Builder, []world.Shape{bulletconv.Unknown(child.Parts[0].Class, bounds)}, world.At(world.Vec3{}))
	}
}

func (r *reader) convertGImpactCompound(s *kit.Shape, shape kit.Object) {
	children, transforms := items(shape, "m_childShapes"), items(shape, "m_childTransforms")
	r.Own(children.Object)
	r.Own(transforms.Object)
	for i := 0; i < children.Len && r.Err() == nil; i++ {
		pose := world.At(world.Vec3{})
		if i < transforms.Len {
			pose = transformOf(transforms.At(i))
		}
		s.Add(r.Builder, r.shapeAt(children.Pointer(i)), pose)
	}
}

// convertScaled wraps a convex shape or a mesh, whose own pose is at most a turn to another axis.
func (r *reader) convertScaled(s *kit.Shape, address uint64, scale world.Vec3, marginScale float64) {
	child := r.shapeAt(address)
	parts := s.Add(r.Builder, child, world.At(world.Vec3{}))
	for i := range parts {
		part := &parts[i]
		part.Position, part.Scale = world.Scaled(part.Position, scale), world.Scaled(part.Scale, scale)
		part.Margin.Value *= marginScale
	}
	s.Unbounded = child.Unbounded && len(parts) == 1
}

// convertMinkowski samples the shape, which despite its name is a difference.
func (r *reader) convertMinkowski(shape kit.Object) world.Shape {
	var surfaces [2][]world.Vec3
	for i, side := range []string{"A", "B"} {
		parts := r.shapeAt(shape.Pointer("m_shape" + side)).Parts
		if len(parts) != 1 || parts[0].Type > world.Hull || parts[0].Type == world.Plane {
			r.Fail(fmt.Errorf("side %s of a btMinkowskiSumShape is no convex shape", side))
			return world.Shape{}
		}
		const segments = 24
		pose := transformOf(shape.Member("m_trans" + side)).Mul(parts[0].Pose)
		for _, vertex := range geom.Tessellate(&parts[0], segments).Vertices {
			surfaces[i] = append(surfaces[i], pose.Apply(vertex))
		}
	}
	hull := world.NewShape(world.Hull)
	hull.Class, hull.Mesh = "btMinkowskiSumShape", &world.Mesh{}
	const rings, segments = 12, 24
	for i := range (rings + 1) * segments {
		across, y := math.Sincos(math.Pi * float64(i/segments) / rings)
		z, x := math.Sincos(2 * math.Pi * float64(i%segments) / segments)
		direction := world.Vec3{across * x, y, across * z}
		hull.Mesh.Vertices = append(hull.Mesh.Vertices, furthest(surfaces[0], direction).Sub(furthest(surfaces[1], direction.Mul(-1))))
	}
	return hull
}

func furthest(points []world.Vec3, direction world.Vec3) world.Vec3 {
	return lo.MaxBy(points, func(a, b world.Vec3) bool { return a.Dot(direction) > b.Dot(direction) })
}
