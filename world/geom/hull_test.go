package geom

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/physbed/physbed/world"
)

func enclosedVolume(vertices []world.Vec3, triangles [][3]uint32) float64 {
	sum := 0.0
	for _, t := range triangles {
		sum += vertices[t[0]].Dot(vertices[t[1]].Cross(vertices[t[2]])) / 6
	}
	return sum
}

func latticeCube(steps int) []world.Vec3 {
	var points []world.Vec3
	for i := range steps * steps * steps {
		at := func(n int) float64 { return 2*float64(n%steps)/float64(steps-1) - 1 }
		points = append(points, world.Vec3{at(i), at(i / steps), at(i / steps / steps)})
	}
	return points
}

func TestHullIsClosedAndHoldsEveryPoint(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		points := make([]world.Vec3, 8+random.IntN(60))
		for i := range points {
			points[i] = world.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
			if round%2 == 0 { // repeats, and many points on one plane or line
				points[i] = world.Vec3{float64(random.IntN(3)), float64(random.IntN(3)), float64(random.IntN(3))}
			}
		}
		hull := ConvexHull(points)
		edges := map[[2]uint32]int{}
		for _, triangle := range hull.Triangles {
			normal := Surface{Vertices: hull.Vertices}.faceNormal(triangle)
			for _, point := range points {
				if out := point.Sub(hull.Vertices[triangle[0]]).Dot(normal); out > 1e-4 {
					t.Fatalf("round %d: %v is %g outside", round, point, out)
				}
			}
			for i := range 3 {
				edges[[2]uint32{triangle[i], triangle[(i+1)%3]}]++
			}
		}
		for edge, count := range edges {
			if count != edges[[2]uint32{edge[1], edge[0]}] {
				t.Fatalf("round %d: edge %v is open", round, edge)
			}
		}
		if len(edges) == 0 {
			t.Fatalf("round %d: no triangles", round)
		}
	}
}

func TestHullOfDegeneratePoints(t *testing.T) {
	nan := world.Vec3{math.NaN(), 0, math.Inf(1)}
	for name, c := range map[string]struct {
		points              []world.Vec3
		vertices, triangles int
	}{
		"none":    {nil, 0, 0},
		"NaN":     {[]world.Vec3{nan}, 0, 0},
		"point":   {[]world.Vec3{{1, 2, 3}, nan, {1, 2, 3}}, 1, 0},
		"segment": {[]world.Vec3{{0.1, 0.2, 0.3}, {0, 0, 0}, {1, 2, 3}, {0.7, 1.4, 2.1}}, 2, 0},
		"square":  {[]world.Vec3{{0, 0, 5}, {1, 0, 5}, {0.5, 0.5, 5}, {1, 1, 5}, {0, 1, 5}}, 4, 4},
		"huge":    {[]world.Vec3{{-1e308, 0, 0}, {1e308, 0, 0}, {0, 1e308, 0}, {0, 0, 1e308}}, 4, 4},
	} {
		if hull := ConvexHull(c.points); len(hull.Vertices) != c.vertices || len(hull.Triangles) != c.triangles {
			t.Errorf("%s: got %v, want %d vertices and %d triangles", name, hull, c.vertices, c.triangles)
		}
	}
}

func TestSurfacesEncloseTheirShapesVolume(t *testing.T) {
	const r, h, m = 0.5, 0.75, 0.1
	cube := &world.Mesh{Vertices: latticeCube(4)}
	for _, c := range []struct {
		kind         world.ShapeType
		margin, want float64
	}{
		{world.Box, m, 8 * 1 * 2 * 3},
		{world.Sphere, m, 4.0 / 3 * math.Pi * r * r * r},
		{world.Capsule, m, 4.0/3*math.Pi*r*r*r + math.Pi*r*r*2*h},
		{world.Cylinder, m, math.Pi * r * r * 2 * h},
		{world.Cone, 0, math.Pi * r * r * 2 * h / 3},
		{world.Hull, 0, 8},
		{world.Hull, m, 8 + 24*m + 6*math.Pi*m*m + 4.0/3*math.Pi*m*m*m},
	} {
		for _, scale := range []world.Vec3{{1, 1, 1}, {-1, 1, 1}, {1, -1, -1}} {
			shape := world.NewShape(c.kind)
			shape.HalfExtents, shape.Radius, shape.HalfHeight = world.Vec3{1, 2, 3}, r, h
			shape.Mesh, shape.Margin, shape.Scale = cube, world.Some(c.margin), scale
			surface := Tessellate(&shape, 64)
			if got := enclosedVolume(surface.Vertices, surface.Triangles); math.Abs(got/c.want-1) > 0.01 {
				t.Errorf("%v with margin %g and scale %v: volume %g, want %g", c.kind, c.margin, scale, got, c.want)
			}
			for _, triangle := range surface.Triangles {
				if surface.faceNormal(triangle).Dot(surface.Normals[triangle[0]]) < 0.5 {
					t.Fatalf("%v with scale %v: a normal points away from its face", c.kind, scale)
				}
			}
		}
	}
}

func TestAConesMarginLiesOutsideIt(t *testing.T) {
	cone := world.NewShape(world.Cone)
	cone.Radius, cone.HalfHeight, cone.Margin, cone.Scale = 1, 2, world.Some(0.25), world.Vec3{1, 3, 1}
	box := (&world.Mesh{Vertices: Tessellate(&cone, 64).Vertices}).Bounds()
	if want := (world.Vec3{1.25, 6.25, 1.25}); box.Max.Sub(want).Len() > 0.01 || box.Min.Add(want).Len() > 0.01 {
		t.Errorf("bounds %v, want ±%v", box, want)
	}
}

func TestTreeFindsTheTrianglesInABox(t *testing.T) {
	heights := make([]float64, 50*50)
	heights[7] = math.NaN()
	mesh, _ := world.NewHeightfield(world.Grid{Columns: 50, Rows: 50}, heights)
	region := world.BoundsAround(world.Vec3{3, 0, -4}, world.Vec3{2, 1, 2})
	var visited []int
	TreeOf(mesh).Near(region, func(triangle int) bool { visited = append(visited, triangle); return true })
	for i, triangle := range mesh.Triangles {
		if corner := mesh.Vertices[triangle[0]]; region.Overlaps(world.Bounds{Min: corner, Max: corner}) && !slices.Contains(visited, i) {
			t.Errorf("triangle %d was missed", i)
		}
	}
	if len(visited) > len(mesh.Triangles)/8 {
		t.Errorf("visited %d of %d triangles", len(visited), len(mesh.Triangles))
	}
	TreeOf(&world.Mesh{}).Near(region, func(int) bool { t.Error("an empty mesh has a triangle"); return true })
}
