package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/samber/lo"

	"github.com/physbed/physbed/replay/internal/asset"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
	"github.com/physbed/physbed/world/rules"
)

const defaultFriction = 0.6

func (im *importer) libraries(omi bool) (shapes, bodies, joints library) {
	all := im.doc.Extensions
	if omi {
		return lo.FromPtrOr(all.OMIShapes, shapes), lo.FromPtrOr(all.OMIBodies, bodies), lo.FromPtrOr(all.OMIJoints, joints)
	}
	return lo.FromPtrOr(all.KHRShapes, shapes), lo.FromPtrOr(all.KHRBodies, bodies), lo.FromPtrOr(all.KHRBodies, joints)
}

func (im *importer) addCollider(index int, c *collider, trigger bool) {
	if c == nil || c.shapeless() || im.err != nil || im.places[index].matrix.Mat3() == (mgl64.Mat3{}) { // no scale at all switches it off
		return
	}
	n, body := &im.doc.Nodes[index], im.body(im.owner(index, trigger))
	_, omi := n.physics()
	shape, err := im.geometry(c, omi)
	if err != nil {
		im.warnings.Add("a placeholder stands for the collider of node %d %.60q: %v", index, n.Name, err)
		shape = asset.Placeholder("mesh")
	}
	im.place(&shape, compose(body.Inverse(), unitScale).Mul4(im.places[index].matrix))
	_, bodies, _ := im.libraries(omi)
	material := lo.FromPtrOr(item(bodies.Materials, c.PhysicsMaterial), physicsMaterial{})
	shape.Friction = world.Some(lo.FromPtrOr(material.DynamicFriction, lo.FromPtrOr(material.StaticFriction, defaultFriction)))
	shape.Restitution, shape.Sensor = world.Some(material.Restitution), trigger
	shape.Group, shape.Mask = im.filter(lo.FromPtrOr(item(bodies.Filters, c.CollisionFilter), collisionFilter{}))
	shape.FrictionCombine, shape.RestitutionCombine = combineOf(material.FrictionCombine), combineOf(material.RestitutionCombine)
	lo.FromPtrOr(n.Extras.value, nodeExtras{}).restoreShape(&shape)
	if n.Extensions.Instances != nil {
		im.warnings.Add("node %d %.60q has one collider, and not one for each instance of EXT_mesh_gpu_instancing", index, n.Name)
	}
	body.Shapes = append(body.Shapes, shape)
}

// combineOf is empty for a mode that is not known.
func combineOf(name string) world.Combine {
	return lo.FindOrElse(rules.Precedence, "", func(mode world.Combine) bool { return strings.EqualFold(name, string(mode)) })
}

func (im *importer) place(shape *world.Shape, matrix mgl64.Mat4) {
	pose, scale, sheared := decompose(matrix)
	switch {
	case shape.Mesh == nil:
		scale[0] = math.Abs(scale[0])
	case sheared && im.spend(len(shape.Mesh.Vertices)+len(shape.Mesh.Triangles)) == nil:
		baked := &world.Mesh{Name: shape.Mesh.Name}
		asset.AppendMesh(baked, shape.Mesh, matrix)
		shape.Mesh = baked
		return
	}
	shape.Pose, shape.Scale = pose.Mul(shape.Pose), scale
}

func (im *importer) geometry(c *collider, omi bool) (world.Shape, error) {
	if index := cmp.Or(c.Geometry.Shape, c.Shape); index != nil {
		shapes, _, _ := im.libraries(omi)
		source := item(shapes.Shapes, index)
		if source == nil {
			return world.Shape{}, fmt.Errorf("there is no shape %d", *index)
		}
		return once(im.primitives, source, func() (world.Shape, error) { return im.implicit(source, omi) })
	}
	shape := world.NewShape(world.TriangleMesh)
	if c.Geometry.ConvexHull {
		shape.Type = world.Hull
	}
	var err error
	if c.Geometry.Node == nil {
		shape.Mesh, err = im.mesh(c.Geometry.Mesh)
	} else {
		shape.Mesh, err = im.meshOfNode(*c.Geometry.Node)
	}
	return shape, err
}

// meshOfNode joins the meshes of a node and all below it, in that node's space.
func (im *importer) meshOfNode(index int) (*world.Mesh, error) {
	top := item(im.doc.Nodes, &index)
	if top == nil {
		return nil, fmt.Errorf("there is no node %d", index)
	}
	if len(top.Children) == 0 && top.Mesh != nil {
		return im.mesh(top.Mesh)
	}
	return once(im.nodeMeshes, index, func() (*world.Mesh, error) {
		type visit struct {
			node   *node
			matrix mgl64.Mat4
		}
		joined := &world.Mesh{Name: top.Name}
		for queue := []visit{{top, mgl64.Ident4()}}; len(queue) > 0 && im.spend(1) == nil; queue = queue[1:] {
			at := queue[0]
			for _, child := range at.node.Children {
				queue = append(queue, visit{&im.doc.Nodes[child], at.matrix.Mul4(im.doc.Nodes[child].matrix())})
			}
			if at.node.Mesh == nil {
				continue
			}
			part, err := im.mesh(at.node.Mesh)
			if err != nil {
				return nil, err
			}
			if im.spend(len(part.Vertices)+len(part.Triangles)) == nil {
				asset.AppendMesh(joined, part, at.matrix)
			}
		}
		if len(joined.Vertices) == 0 {
			return nil, errors.New("the node that it names has no mesh")
		}
		return joined, joined.Validate()
	})
}

func (im *importer) implicit(source *implicitShape, omi bool) (shape world.Shape, err error) {
	flat := source.shapeSize
	if source.Extents != nil {
		flat.Size = new(source.Extents.Mul(2))
	}
	switch strings.ToLower(source.Type) {
	case "box":
		shape = world.NewShape(world.Box)
		shape.HalfExtents = lo.FromPtrOr(lo.FromPtrOr(source.Box, flat).Size, unitScale).Mul(0.5)
	case "sphere":
		shape = world.NewShape(world.Sphere)
		shape.Radius = lo.FromPtrOr(lo.FromPtrOr(source.Sphere, flat).Radius, 0.5)
	case "capsule":
		shape = roundShape(world.Capsule, lo.FromPtrOr(source.Capsule, flat), omi)
	case "cylinder":
		shape = roundShape(world.Cylinder, lo.FromPtrOr(source.Cylinder, flat), omi)
	case "plane":
		shape = planeShape(lo.FromPtrOr(source.Plane, flat))
	case "convex", "hull":
		shape = world.NewShape(world.Hull)
		shape.Mesh, err = im.mesh(lo.FromPtrOr(source.Convex, flat).Mesh)
	case "trimesh", "mesh":
		shape = world.NewShape(world.TriangleMesh)
		shape.Mesh, err = im.mesh(lo.FromPtrOr(source.Trimesh, flat).Mesh)
	default:
		err = fmt.Errorf("physbed knows no shape of type %.40q", source.Type)
	}
	return shape, err
}

// roundShape is a capsule or a cylinder, whose two ends may differ.
func roundShape(kind world.ShapeType, size shapeSize, omi bool) world.Shape {
	radius, height := 0.25, 0.5
	if omi {
		radius, height = lo.FromPtrOr(size.Radius, 0.5), 2
		if kind == world.Capsule && size.Radius == nil {
			height = 1
		}
	}
	top, bottom := lo.FromPtrOr(size.RadiusTop, radius), lo.FromPtrOr(size.RadiusBottom, radius)
	shape := world.NewShape(kind)
	shape.Radius, shape.HalfHeight = max(top, bottom), lo.FromPtrOr(size.Height, height)/2
	if omi && kind == world.Capsule && size.Radius != nil { // in that older form the height takes in the caps
		shape.HalfHeight = max(0, shape.HalfHeight-radius)
	}
	switch {
	case top == bottom:
	case kind == world.Cylinder && top == 0:
		shape.Type = world.Cone
	default:
		shape = geom.Tapered(kind, -shape.HalfHeight, bottom, shape.HalfHeight, top)
	}
	return shape
}

func planeShape(size shapeSize) world.Shape {
	shape := world.NewShape(world.Plane)
	if size.SizeX == nil && size.SizeZ == nil {
		shape.Normal = world.Vec3{0, 1, 0}
		return shape
	}
	const endless = 2000
	x, z := lo.FromPtrOr(size.SizeX, endless)/2, lo.FromPtrOr(size.SizeZ, endless)/2
	shape.Type, shape.Class = world.TriangleMesh, "finite plane"
	shape.Mesh = &world.Mesh{
		Vertices:  []world.Vec3{{-x, 0, -z}, {-x, 0, z}, {x, 0, z}, {x, 0, -z}},
		Triangles: [][3]uint32{{0, 1, 2}, {0, 2, 3}},
	}
	return shape
}
