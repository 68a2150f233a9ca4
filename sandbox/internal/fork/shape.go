package fork

import (
	"cmp"
	"math"
	"slices"

	"github.com/physbed/physbed/sandbox/internal/bullet"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
	"github.com/physbed/physbed/world/rules"
	"github.com/samber/lo"
)

const (
	// hullMargin is for a hull that names none. With none at all, Bullet's contacts are slow and rough.
	hullMargin = 0.001
	// flatDepth is how far, in metres, a 2D shape is drawn out to each side of its
	// plane. Were it thin, the shortest way out of an overlap would be sideways.
	flatDepth = 2.0
	smallest  = 1e-6
)

// shapeKey lets equal shapes share one of Bullet's.
type shapeKey struct {
	bullet.Shape
	mesh  *world.Mesh
	scale world.Vec3
}

type meshKey struct {
	mesh   *world.Mesh
	across world.Vec3 // how far its edges are drawn out, in a 2D world
}

// addShape returns Bullet's number for a shape, or none, and anything to note about it.
func (w *World) addShape(shape *world.Shape, dynamic bool) (number int64, note string) {
	scale := shape.Scale.Mul(w.space.meters)
	if why := w.brokenShape(shape, scale); why != "" {
		return bullet.None, "A shape is left out, since " + why
	}
	made := bullet.Shape{Margin: -1, Filter: w.shapeFilter(shape), Material: w.material(shape)}
	if shape.Margin.Known {
		made.Margin = clamp(shape.Margin.Value*w.space.meters, 0, largest)
	}
	switch shape.Type {
	case world.Plane:
		// A normal is scaled by the inverse.
		normal := world.Vec3{shape.Normal[0] / scale[0], shape.Normal[1] / scale[1], shape.Normal[2] / scale[2]}
		made.Kind, made.Size, made.Offset = bullet.Plane, normal.Normalize(), shape.Offset/normal.Len()
		return w.sharedPrimitive(made), ""
	case world.Hull:
		return w.addHull(made, shape, scale), ""
	case world.TriangleMesh, world.Heightfield:
		if dynamic {
			return w.addHull(made, shape, scale), "Its moving triangle mesh is taken as a convex hull"
		}
		if w.space.flat >= 0 && w.rules.OneSided(shape).Value {
			number, note = w.addMesh(made, shape, scale)
			return number, cmp.Or(note, "Its one-sided edges are taken as solid from both sides")
		}
		return w.addMesh(made, shape, scale)
	case world.UnknownShape:
		note = "Its shape is of a kind that physbed doesn't know, and is taken as a box"
	default:
	}
	return w.addPrimitive(made, shape, scale), note
}

func (w *World) brokenShape(shape *world.Shape, scale world.Vec3) string {
	meters := w.space.meters
	switch {
	case !modest(shape.Position.Mul(meters), scale) || !isRotation(shape.Rotation):
		return "its place in the body is NaN or extreme"
	case shape.Mesh != nil && (len(shape.Mesh.Vertices) == 0 || shape.Mesh.Bounds().Empty()):
		return "its hull or mesh is empty"
	case w.space.flat < 0 && min(math.Abs(scale[0]), math.Abs(scale[1]), math.Abs(scale[2])) < 1e-12:
		return "its scale is zero"
	case shape.Type == world.Plane:
		if !modest(shape.Normal, world.Vec3{shape.Offset * meters}) || shape.Normal.Len() < smallest || scale[0]*scale[1]*scale[2] == 0 {
			return "its plane has no direction or is far away"
		}
		return ""
	}
	bounds := shape.LocalBounds()
	if !modest(bounds.Min.Mul(meters), bounds.Max.Mul(meters), shape.HalfExtents.Mul(meters), world.Vec3{shape.Radius, shape.HalfHeight}.Mul(meters)) ||
		bounds.Size().Len()*meters < smallest {
		return "its size is zero, NaN or extreme"
	}
	return ""
}

func (w *World) material(shape *world.Shape) bullet.Material {
	const limit = 1000
	return bullet.Material{
		Friction: clamp(shape.Friction.Value, 0, limit), Restitution: clamp(shape.Restitution.Value, 0, limit),
		Rolling:      clamp(shape.RollingFriction.Value*w.space.meters, 0, limit),
		Spinning:     clamp(shape.SpinningFriction.Value*w.space.meters, 0, limit),
		FrictionMode: modeOf(shape.FrictionCombine), RestitutionMode: modeOf(shape.RestitutionCombine),
		OneSided: w.space.flat < 0 && w.rules.OneSided(shape).Value,
	}
}

func modeOf(mode world.Combine) bullet.Mode {
	if i := slices.Index(rules.Precedence, mode); i >= 0 {
		return bullet.Mode(i)
	}
	return bullet.WorldsMode
}

func (w *World) shared(key shapeKey, add func() int64) int64 {
	if _, ok := w.shapes[key]; !ok {
		w.shapes[key] = add()
	}
	return w.shapes[key]
}

func (w *World) sharedPrimitive(made bullet.Shape) int64 {
	return w.shared(shapeKey{Shape: made}, func() int64 { return w.engine.AddShape(made, nil, bullet.Mesh{}) })
}

// across is the direction, in a shape's space, that a 2D world lacks. It is zero in 3D.
func (w *World) across(shape *world.Shape) world.Vec3 {
	var axis world.Vec3
	if w.space.flat >= 0 {
		axis[w.space.flat] = 1
	}
	return shape.Rotation.Normalize().Conjugate().Rotate(axis)
}

func (w *World) addPrimitive(made bullet.Shape, shape *world.Shape, scale world.Vec3) int64 {
	half := world.Vec3{shape.Radius, shape.HalfHeight, shape.Radius}
	even := func(a, b float64) bool { return math.Abs(a-b) <= 1e-5*math.Abs(a) }
	exact := even(scale[0], scale[2])
	switch shape.Type {
	case world.Sphere:
		made.Kind, made.Margin, exact = bullet.Sphere, -1, exact && even(scale[0], scale[1])
	case world.Capsule:
		made.Kind, made.Margin, exact = bullet.Capsule, -1, exact && even(scale[0], scale[1])
	case world.Cylinder:
		made.Kind = bullet.Cylinder
	case world.Cone:
		made.Kind, made.Margin, exact = bullet.Cone, max(made.Margin, hullMargin), exact && scale[1] > 0
	default:
		made.Kind, half, exact = bullet.Box, shape.HalfExtents, true
	}
	if !exact { // Bullet's round shapes can't be scaled unevenly.
		round := world.Shape{Type: shape.Type, Radius: shape.Radius, HalfHeight: shape.HalfHeight, Scale: scale}
		made.Kind, made.Margin = bullet.Hull, hullMargin
		return w.engine.AddShape(made, geom.ConvexHull(geom.Tessellate(&round, 24).Vertices).Vertices, bullet.Mesh{})
	}
	across := w.across(shape)
	for i := range 3 {
		made.Size[i] = max(math.Abs(half[i]*scale[i]), smallest)
		if math.Abs(across[i]) > 0.99 && (made.Kind == bullet.Box || made.Kind == bullet.Cylinder && i == 1) {
			made.Size[i] = max(made.Size[i], flatDepth)
		}
	}
	if made.Kind != bullet.Cone {
		made.Margin = min(made.Margin, made.Size[0], made.Size[1], made.Size[2])
	}
	return w.sharedPrimitive(made)
}

func (w *World) addHull(made bullet.Shape, shape *world.Shape, scale world.Vec3) int64 {
	made.Kind, made.Size = bullet.Hull, w.across(shape).Mul(flatDepth)
	if made.Margin < 0 {
		made.Margin = hullMargin
	}
	return w.shared(shapeKey{made, shape.Mesh, scale}, func() int64 {
		var points []world.Vec3
		for _, vertex := range shape.Mesh.Vertices {
			switch point := world.Scaled(vertex, scale); {
			case !modest(point):
			case w.space.flat < 0:
				points = append(points, point)
			default:
				points = append(points, point.Sub(made.Size), point.Add(made.Size))
			}
		}
		return w.engine.AddShape(made, points, bullet.Mesh{})
	})
}

func (w *World) addMesh(made bullet.Shape, shape *world.Shape, scale world.Vec3) (int64, string) {
	key := meshKey{mesh: shape.Mesh}
	for i, share := range w.across(shape) {
		if math.Abs(scale[i]) < 1e-12 {
			scale[i] = 1
		}
		key.across[i] = share * flatDepth / scale[i]
	}
	mesh, ok := w.meshes[key]
	if !ok {
		vertices := shape.Mesh.Vertices
		triangles := lo.Filter(shape.Mesh.Triangles, func(t [3]uint32, _ int) bool { return modest(vertices[t[0]], vertices[t[1]], vertices[t[2]]) })
		if key.across != (world.Vec3{}) {
			vertices, triangles = walls(vertices, triangles, key.across)
		}
		if len(triangles) == 0 {
			return bullet.None, "A shape is left out, since its hull or mesh is empty"
		}

		mesh = bullet.NewMesh(vertices, triangles)
		w.meshes[key] = mesh
	}
	made.Kind, made.Size, made.Margin = bullet.Concave, scale, -1
	return w.shared(shapeKey{Shape: made, mesh: shape.Mesh}, func() int64 { return w.engine.AddShape(made, nil, mesh) }), ""
}

// walls draws each edge of a 2D mesh out into a quad.
func walls(vertices []world.Vec3, triangles [][3]uint32, across world.Vec3) ([]world.Vec3, [][3]uint32) {
	doubled := make([]world.Vec3, 0, 2*len(vertices))
	for _, vertex := range vertices {
		vertex = vertex.Sub(across.Mul(vertex.Dot(across) / across.Dot(across)))
		doubled = append(doubled, vertex.Sub(across.Mul(2)), vertex.Add(across.Mul(2)))
	}
	var quads [][3]uint32
	for _, edge := range edgesOf(triangles) {
		if a, b := 2*edge[0], 2*edge[1]; doubled[a] != doubled[b] {
			quads = append(quads, [3]uint32{a, b, b + 1}, [3]uint32{a, b + 1, a + 1})
		}
	}
	return doubled, quads
}
