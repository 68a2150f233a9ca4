package urdf

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/samber/lo"

	"github.com/physbed/physbed/replay/internal/asset"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// collada is a COLLADA document whose scene is being joined into one mesh.
type collada struct {
	byID   map[[2]string]*element // by element name and id, since exporters reuse ids across kinds
	meshes map[*element]*world.Mesh
	joined *world.Mesh
	budget int // nodes, vertices and triangles left; instancing lets a small file ask for very many
}

// parseCOLLADA applies the file's unit and its nodes' transforms. It ignores <up_axis>, as RViz,
// MoveIt, Gazebo and Bullet do: a robot's mesh is in its link's frame, whichever way is up.
func parseCOLLADA(data []byte) meshFile {
	root, err := parseXML(data)
	if err != nil {
		return meshFile{err: err}
	}
	if root.name != "collada" {
		return meshFile{err: fmt.Errorf("it is not COLLADA: it starts with <%.40s>", root.name)}
	}
	c := &collada{
		byID: map[[2]string]*element{}, meshes: map[*element]*world.Mesh{}, joined: &world.Mesh{},
		budget: min(1_000_000+4*len(data), asset.MaxVertices),
	}
	c.index(root)
	meters := 1.0
	if text := root.child("asset").child("unit").attribute("meter"); text != "" {
		if meters, err = strconv.ParseFloat(strings.TrimSpace(text), 64); err != nil || meters <= 0 {
			return meshFile{err: fmt.Errorf("its unit is %.40q, which is not a length in metres; write it as 0.01", text)}
		}
	}
	scene := c.find("visual_scene", root.child("scene").child("instance_visual_scene").attribute("url"))
	if scene == nil {
		scene = root.child("library_visual_scenes").child("visual_scene")
	}
	toMeters := mgl64.Scale3D(meters, meters, meters)
	if scene != nil {
		return meshFile{whole: c.joined, err: c.addNode(scene, toMeters, 0)}
	}
	for _, geometry := range root.child("library_geometries").all("geometry") {
		if err := c.addGeometry(geometry, toMeters); err != nil {
			return meshFile{err: err}
		}
	}
	return meshFile{whole: c.joined}
}

func (c *collada) index(e *element) {
	if id := e.attribute("id"); id != "" {
		c.byID[[2]string{e.name, id}] = e
	}
	for _, child := range e.children {
		c.index(child)
	}
}

func (c *collada) find(name, url string) *element {
	return c.byID[[2]string{name, strings.TrimPrefix(strings.TrimSpace(url), "#")}]
}

func (c *collada) spend(count int) error {
	if c.budget -= count; c.budget < 0 {
		return errors.New("it has more nodes, vertices and triangles than the limit for a file of its size")
	}
	return nil
}

func (c *collada) addNode(node *element, matrix mgl64.Mat4, depth int) error {
	if depth > prop.MaxDepth {
		return fmt.Errorf("its line %d: a node is an instance of itself", node.line)
	}
	if err := c.spend(1 + len(node.children)); err != nil {
		return err
	}
	for _, child := range node.children {
		transform, err := transformOf(child)
		if err != nil {
			return err
		}
		matrix = matrix.Mul4(transform)
	}
	for _, child := range node.children {
		if err := c.addChild(child, matrix, depth); err != nil {
			return err
		}
	}
	return nil
}

func (c *collada) addChild(child *element, matrix mgl64.Mat4, depth int) error {
	url := child.attribute("url")
	switch child.name {
	case "node":
		return c.addNode(child, matrix, depth+1)
	case "instance_node":
		if node := c.find("node", url); node != nil {
			return c.addNode(node, matrix, depth+1)
		}
	case "instance_geometry":
		if geometry := c.find("geometry", url); geometry != nil {
			return c.addGeometry(geometry, matrix)
		}
	case "instance_controller": // A skinned mesh is taken in its bind pose.
		skin := c.find("controller", url).child("skin")
		if geometry := c.find("geometry", skin.attribute("source")); geometry != nil {
			bind, err := transformOf(skin.child("bind_shape_matrix"))
			return errors.Join(err, c.addGeometry(geometry, matrix.Mul4(bind)))
		}
	default:
		return nil
	}
	return fmt.Errorf("its line %d: %.60q is not in the file", child.line, url)
}

var transformSizes = map[string]int{"matrix": 16, "bind_shape_matrix": 16, "translate": 3, "scale": 3, "rotate": 4, "lookat": 9, "skew": 7}

// transformOf is the identity for an element that is no transform.
func transformOf(e *element) (mgl64.Mat4, error) {
	if e == nil || transformSizes[e.name] == 0 {
		return mgl64.Ident4(), nil
	}
	v, err := floatsOf(e)
	switch {
	case err != nil:
		return mgl64.Mat4{}, err
	case len(v) != transformSizes[e.name]:
		return mgl64.Mat4{}, fmt.Errorf("its line %d: <%s> needs %d numbers", e.line, e.name, transformSizes[e.name])
	}
	switch e.name {
	case "translate":
		return mgl64.Translate3D(v[0], v[1], v[2]), nil
	case "scale":
		return mgl64.Scale3D(v[0], v[1], v[2]), nil
	case "rotate":
		if axis := world.Vec3(v); axis.Len() > 0 {
			return mgl64.HomogRotate3D(mgl64.DegToRad(v[3]), axis.Normalize()), nil
		}
		return mgl64.Ident4(), nil
	case "lookat":
		return mgl64.LookAtV(world.Vec3(v), world.Vec3(v[3:]), world.Vec3(v[6:])).Inv(), nil
	case "skew":
		return mgl64.Mat4{}, fmt.Errorf("its line %d: physbed doesn't read <skew>; export it with matrices", e.line)
	}
	return mgl64.Mat4(v).Transpose(), nil // COLLADA writes rows.
}

func floatsOf(e *element) (values []float64, err error) {
	for word := range strings.FieldsSeq(e.content()) {
		value, err := strconv.ParseFloat(word, 64)
		if err != nil {
			return nil, fmt.Errorf("its line %d: %.40q is not a number", e.line, word)
		}
		values = append(values, value)
	}
	return values, nil
}

func (c *collada) addGeometry(geometry *element, matrix mgl64.Mat4) error {
	mesh := c.meshes[geometry]
	if mesh == nil {
		var err error
		if mesh, err = c.readMesh(geometry.child("mesh")); err != nil {
			return err
		}
		c.meshes[geometry] = mesh
	}
	if err := c.spend(len(mesh.Vertices) + len(mesh.Triangles)); err != nil {
		return err
	}
	asset.AppendMesh(c.joined, mesh, matrix)
	return nil
}

// readMesh keeps only the vertices of faces, since a file's loose lines are no surface.
func (c *collada) readMesh(source *element) (*world.Mesh, error) {
	if source == nil {
		return &world.Mesh{}, nil
	}
	vertices, err := c.positions(source.child("vertices"))
	if err != nil {
		return nil, err
	}
	var corners []world.Vec3
	for _, primitive := range source.children {
		triangles, err := trianglesOf(primitive)
		if err != nil {
			return nil, err
		}
		for _, index := range triangles {
			if !(index >= 0 && index < float64(len(vertices))) {
				return nil, fmt.Errorf("its line %d: a face uses vertex %g, but there are %d", primitive.line, index, len(vertices))
			}
			corners = append(corners, vertices[int(index)])
		}
	}
	return weld(corners), nil
}

func (c *collada) positions(vertices *element) (points []world.Vec3, err error) {
	source := c.find("source", inputOf(vertices, "POSITION").attribute("source"))
	values, err := floatsOf(source.child("float_array"))
	accessor := source.child("technique_common").child("accessor")
	stride, offset := max(3, wholeAttribute(accessor, "stride")), wholeAttribute(accessor, "offset")
	for at := offset; at+3 <= len(values); at += stride {
		points = append(points, world.Vec3(values[at:]))
	}
	return points, err
}

func inputOf(e *element, semantic string) *element {
	return lo.FindOrElse(e.all("input"), nil, func(input *element) bool { return strings.EqualFold(input.attribute("semantic"), semantic) })
}

// wholeAttribute is zero for one that is absent.
func wholeAttribute(e *element, name string) int {
	n, _ := strconv.ParseUint(strings.TrimSpace(e.attribute(name)), 10, 24)
	return int(n)
}

// trianglesOf returns three vertex indices for each triangle of a primitive, and none for any other element.
func trianglesOf(primitive *element) (corners []float64, err error) {
	stride, offset := 1, wholeAttribute(inputOf(primitive, "VERTEX"), "offset")
	for _, input := range primitive.all("input") {
		stride = max(stride, wholeAttribute(input, "offset")+1)
	}
	sizes, err := floatsOf(primitive.child("vcount"))
	if err != nil {
		return nil, err
	}
	lists := primitive.all("p")
	for _, withHoles := range primitive.all("ph") {
		lists = append(lists, withHoles.child("p"))
	}
	for _, list := range lists {
		values, err := floatsOf(list)
		if err != nil {
			return nil, err
		}
		var indices []float64
		for at := offset; at < len(values); at += stride {
			indices = append(indices, values[at])
		}
		switch primitive.name {
		case "triangles":
			corners = append(corners, indices[:len(indices)/3*3]...)
		case "polygons", "trifans":
			corners = appendFan(corners, indices)
		case "tristrips":
			for i := 2; i < len(indices); i++ {
				corners = append(corners, indices[i-2+i%2], indices[i-1-i%2], indices[i])
			}
		case "polylist":
			for _, size := range sizes {
				if math.IsNaN(size) || size < 0 || size > float64(len(indices)) {
					return nil, fmt.Errorf("its line %d: <vcount> counts more corners than <p> has", primitive.line)
				}
				corners, indices = appendFan(corners, indices[:int(size)]), indices[int(size):]
			}
		}
	}
	return corners, nil
}

func appendFan(corners, polygon []float64) []float64 {
	for i := 2; i < len(polygon); i++ {
		corners = append(corners, polygon[0], polygon[i-1], polygon[i])
	}
	return corners
}
