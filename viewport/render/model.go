package render

import (
	"math"

	"github.com/physbed/physbed/viewport/internal/tessellate"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
	"github.com/samber/lo"
)

// details lists the segments in a circle, and the radius in pixels up to which they look round.
var details = [...]struct {
	segments int
	radius   float64
}{{4, 2.5}, {8, 8}, {12, 16}, {20, 40}, {32, 130}, {64, 0}}

// bigMeshTriangles is where a mesh stops having a line around each triangle.
const bigMeshTriangles = 40_000

// model is something that instances are copies of. Its geometry is built when first drawn.
type model struct {
	serial int
	pivot  world.Vec3 // geometry is about this point, to be precise far from the origin
	half   world.Vec3 // the extent about the pivot
	round  bool       // it has a level for each of details
	levels [len(details)]*geometry
	build  func(segments int) *geometry
	used   int // the last scene that had it
	isThin world.Opt[bool]
}

// at is the geometry for a radius in pixels.
func (m *model) at(radius float64) *geometry {
	level := 0
	for m.round && level < len(details)-1 && radius > details[level].radius {
		level++
	}
	if m.levels[level] == nil {
		m.levels[level] = m.build(details[level].segments)
	}
	return m.levels[level]
}

// modelKey has only the members that its kind of model depends on.
type modelKey struct {
	kind                       world.ShapeType
	mesh                       *world.Mesh
	scale                      world.Vec3
	radius, halfHeight, margin float64
	cloth                      *world.Cloth
}

// library keeps models, and frees those that are no longer seen.
type library struct {
	primitives [world.Plane + 1]*model
	models     map[modelKey]*model
	scene      int
	serial     int
}

func newLibrary() *library {
	l := &library{models: map[modelKey]*model{}, serial: int(world.Plane)}
	for kind := range world.Plane {
		l.primitives[kind] = &model{serial: int(kind), half: world.Vec3{1, 1, 1}, round: kind != world.Box, build: func(segments int) *geometry {
			return uploadMesh(tessellate.Primitive(kind, segments))
		}}
	}
	l.primitives[world.Plane] = &model{build: func(int) *geometry { return uploadMesh(tessellate.Plane()) }}
	return l
}

func (l *library) find(key modelKey, bounds func() world.Bounds, build func(pivot world.Vec3, segments int) *geometry) *model {
	m := l.models[key]
	if m == nil {
		l.serial++
		box := bounds()
		m = &model{serial: l.serial, round: key.kind == world.Cone}
		const precise = 1e7 // beyond this size, a stray vertex is deciding the centre
		if box.Size().Len() < precise {
			m.pivot = box.Center()
		}
		for axis := range 3 {
			m.half[axis] = max(box.Max[axis]-m.pivot[axis], m.pivot[axis]-box.Min[axis], 0)
		}
		m.build = func(segments int) *geometry { return build(m.pivot, segments) }
		l.models[key] = m
	}
	m.used = l.scene
	return m
}

// mesh is a hull without its margin, a triangle mesh or a heightfield.
func (l *library) mesh(shape *world.Shape) *model {
	kind, mesh := shape.Type, shape.Mesh
	key, big := modelKey{kind: kind, mesh: mesh}, kind != world.Hull && len(mesh.Triangles) > bigMeshTriangles
	if big {
		key.scale = aspectOf(shape.Scale)
	}
	return l.find(key, mesh.Bounds, func(pivot world.Vec3, _ int) *geometry {
		switch {
		case kind == world.Hull:
			hull := world.NewShape(kind)
			hull.Mesh = mesh
			return uploadMesh(tessellate.Convex(geom.Tessellate(&hull, 0), pivot))
		case big:
			return uploadBigMesh(tessellate.Big(mesh, pivot, key.scale))
		}
		return uploadMesh(tessellate.Sheet(mesh.Vertices, mesh.Triangles, pivot, false))
	})
}

// aspectOf is a scale's proportions, rounded up to powers of two so that copies mostly share them.
func aspectOf(scale world.Vec3) (aspect world.Vec3) {
	largest := max(math.Abs(scale[0]), math.Abs(scale[1]), math.Abs(scale[2]))
	for axis := range aspect {
		if aspect[axis] = 1; math.Abs(scale[axis])/largest < 1 {
			aspect[axis] = math.Exp2(math.Ceil(math.Log2(math.Abs(scale[axis]) / largest)))
		}
	}
	return aspect
}

// withMargin is a hull or a cone with its scale and margin built in, about the same pivot.
func (l *library) withMargin(shape *world.Shape, pivot world.Vec3) *model {
	key := modelKey{kind: shape.Type, mesh: shape.Mesh, scale: shape.Scale, margin: shape.OuterMargin()}
	if shape.Type == world.Cone {
		key.radius, key.halfHeight = shape.Radius, shape.HalfHeight
	}
	return l.find(key, shape.LocalBounds, func(_ world.Vec3, segments int) *geometry {
		m := tessellate.Convex(geom.Tessellate(shape, segments), world.Scaled(pivot, shape.Scale))
		if shape.Type == world.Cone {
			m.EdgeStrength[3] = 0 // it is round
		}
		return uploadMesh(m)
	})
}

func (l *library) cloth(cloth *world.Cloth) *model {
	return l.find(modelKey{cloth: cloth}, cloth.Bounds, func(pivot world.Vec3, _ int) *geometry {
		return uploadMesh(tessellate.Sheet(cloth.Points, cloth.Triangles, pivot, true))
	})
}

// sweep frees what the scene lacks, but keeps a little for a while, for scrubbing back.
func (l *library) sweep() {
	const keptScenes = 120
	spareBytes := 16 << 20
	for key, m := range l.models {
		if m.used == l.scene {
			continue
		}
		bytes := 1 << 10
		if key.mesh != nil {
			bytes += 24*len(key.mesh.Vertices) + 12*len(key.mesh.Triangles) // which the key keeps alive
		}
		for _, g := range lo.Compact(m.levels[:]) {
			bytes += g.bytes
		}
		if key.cloth == nil && l.scene-m.used < keptScenes && bytes <= spareBytes {
			spareBytes -= bytes
			continue
		}
		for _, g := range lo.Compact(m.levels[:]) {
			g.free()
		}
		delete(l.models, key)
	}
}
