package geom

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/physbed/physbed/world"
)

func randomVector(r *rand.Rand) world.Vec3 {
	return world.Vec3{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()}
}

func randomPose(r *rand.Rand) world.Pose {
	return world.Pose{Position: randomVector(r), Rotation: world.Quat{W: r.NormFloat64(), V: randomVector(r)}.Normalize()}
}

// sampleShape is 1 across and 2 high, but for the sphere, which is 1 all round.
func sampleShape(kind world.ShapeType) *world.Shape {
	s := world.NewShape(kind)
	s.HalfExtents, s.Radius, s.HalfHeight, s.Normal, s.Offset = world.Vec3{0.5, 1, 0.5}, 0.5, 1, world.Vec3{0, 1, 0}, 1
	switch kind {
	case world.Capsule:
		s.HalfHeight = 0.5
	case world.Hull, world.TriangleMesh:
		s.Mesh = &world.Mesh{Triangles: [][3]uint32{{0, 1, 3}, {0, 3, 2}, {4, 6, 7}, {4, 7, 5}, {0, 4, 5}, {0, 5, 1}, {2, 3, 7}, {2, 7, 6}, {0, 2, 6}, {0, 6, 4}, {1, 5, 7}, {1, 7, 3}}}
		for i := range 8 {
			s.Mesh.Vertices = append(s.Mesh.Vertices, world.Vec3{float64(i>>2) - 0.5, float64(i&2) - 1, float64(i&1) - 0.5})
		}
	case world.Heightfield:
		s.Mesh, _ = world.NewHeightfield(world.Grid{Columns: 3, Rows: 3}, []float64{1, 1, 1, 1, 1, 1, 1, 1, 1})
	default:
	}
	return &s
}

func topOf(kind world.ShapeType) float64 {
	if kind == world.Sphere {
		return 0.5
	}
	return 1
}

func TestDistancesAndCastsBetweenEveryTwoTypesInAnyPose(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	flip := mgl64.QuatRotate(math.Pi, world.Vec3{1, 0, 0})
	for below := world.Box; below <= world.UnknownShape; below++ {
		for above := world.Box; above <= world.UnknownShape; above++ {
			for range 20 {
				// The two stand top to top, a known gap apart.
				base, want := randomPose(r), 0.01+r.Float64()
				a, b, down := sampleShape(above), sampleShape(below), base.Rotation.Rotate(world.Vec3{0, -2, 0})
				over := base.Mul(world.Pose{Position: world.Vec3{0, topOf(below) + want + topOf(above), 0}, Rotation: flip})
				if got := Distance(a, over, b, base, math.Inf(1)); math.Abs(got-want) > 1e-5 {
					t.Fatalf("%v over %v: distance %v, want %v", above, below, got, want)
				}
				if impact, hit := Sweep(a, over, down, b, base); above != world.Plane && (!hit || math.Abs(impact.Fraction-want/2) > 1e-4) {
					t.Fatalf("%v onto %v: %v %v, want fraction %v", above, below, impact, hit, want/2)
				}
				if _, hit := Sweep(a, over, down.Mul(-1), b, base); hit {
					t.Fatalf("%v hits %v while leaving it", above, below)
				}
				over.Position = over.Position.Add(down.Mul(want/2 + 0.05))
				if got := Distance(a, over, b, base, 1); got > 1e-9 && !(IsSurface(a) && IsSurface(b)) {
					t.Fatalf("%v sunk into %v: distance %v", above, below, got)
				}
			}
		}
	}
}

// inside says from the definition of each shape whether it holds a point of its own space.
func inside(kind world.ShapeType, p world.Vec3) bool {
	across := math.Hypot(p[0], p[2])
	switch kind {
	case world.Sphere:
		return p.Len() <= 0.5
	case world.Capsule:
		return math.Hypot(across, max(0, math.Abs(p[1])-0.5)) <= 0.5
	case world.Cylinder:
		return across <= 0.5 && math.Abs(p[1]) <= 1
	case world.Cone:
		return p[1] >= -1 && across <= (1-p[1])/4
	default:
		return math.Abs(p[0]) <= 0.5 && math.Abs(p[1]) <= 1 && math.Abs(p[2]) <= 0.5
	}
}

var solidTypes = []world.ShapeType{world.Box, world.Sphere, world.Capsule, world.Cylinder, world.Cone, world.Hull, world.TriangleMesh}

func TestRaysStopWhereMarchingEntersAScaledShape(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, kind := range solidTypes {
		for range 200 {
			shape, body := sampleShape(kind), randomPose(r)
			shape.Scale = world.Vec3{0.5 + r.Float64(), 0.5 + r.Float64(), -0.5 - r.Float64()}
			from := unit(randomVector(r)).Mul(2)
			travel, want := randomVector(r).Mul(0.3).Sub(from).Mul(2), math.Inf(1)
			for f := 0.0; f <= 1 && want > 1; f += 1e-4 {
				if inside(kind, from.Add(travel.Mul(f))) {
					want = f
				}
			}
			place := func(p world.Vec3) world.Vec3 { return body.Apply(world.Scaled(p, shape.Scale)) }
			impact, hit := Ray(place(from), place(from.Add(travel)), shape, body)
			if hit != (want <= 1) || hit && math.Abs(impact.Fraction-want) > 2e-4 {
				t.Fatalf("%v: %v %v, want %v", kind, impact, hit, want)
			}
		}
	}
}

func TestMassPropertiesMatchASumOverCells(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, kind := range solidTypes {
		shape, about := sampleShape(kind), randomVector(r).Mul(0.2)
		shape.Pose, shape.Scale = randomPose(r), world.Vec3{2, 1, -1.5}
		shape.Position = shape.Position.Mul(0.1)
		const n = 60
		var cells float64
		var centroid world.Vec3
		var inertia mgl64.Mat3
		for i := range n * n * n {
			p := world.Vec3{(float64(i%n)+0.5)/n - 0.5, 2*(float64(i/n%n)+0.5)/n - 1, (float64(i/n/n)+0.5)/n - 0.5}
			if inside(kind, p) {
				p = shape.Apply(world.Scaled(p, shape.Scale))
				arm := p.Sub(about)
				cells, centroid, inertia = cells+1, centroid.Add(p), inertia.Add(mgl64.Ident3().Mul(arm.LenSqr()).Sub(outer(arm)))
			}
		}
		solid := ShapeSolid(shape)
		if want := cells * 6 / (n * n * n); math.Abs(solid.Volume/want-1) > 0.01 || solid.Centroid.Sub(centroid.Mul(1/cells)).Len() > 0.005 {
			t.Errorf("%v: %v at %v, want %v at %v", kind, solid.Volume, solid.Centroid, want, centroid.Mul(1/cells))
		}
		for i, got := range solid.Inertia(1, about) {
			if math.Abs(got-inertia[i]/cells) > 0.005 {
				t.Errorf("%v: inertia[%d] is %v, want %v", kind, i, got, inertia[i]/cells)
			}
		}
	}
}

func TestPrincipalAxesRebuildTheTensorOfTwoJoinedBoxes(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 100 {
		// End to end, the two make a box of 1 by 4 by 1.
		pose, shapes := randomPose(r), []world.Shape{*sampleShape(world.Box), *sampleShape(world.Box)}
		shapes[0].Pose, shapes[1].Pose = pose.Mul(world.At(world.Vec3{0, 1, 0})), pose.Mul(world.At(world.Vec3{0, -1, 0}))
		solid := SolidOf(shapes)
		moments, rotation := PrincipalAxes(solid.Inertia(12, solid.Centroid))
		axes, own := rotation.Mat4().Mat3(), pose.Rotation.Mat4().Mat3()
		want := own.Mul3(mgl64.Diag3(world.Vec3{17, 2, 17})).Mul3(own.Transpose())
		for i, got := range axes.Mul3(mgl64.Diag3(moments)).Mul3(axes.Transpose()) {
			if math.Abs(got-want[i]) > 1e-9 {
				t.Fatalf("moments %v about %v don't give %v", moments, rotation, want)
			}
		}
	}
}

func TestBroadPhaseFindsEveryOverlapDespiteOutliers(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	boxes := []world.Bounds{world.EmptyBounds(), sampleShape(world.Plane).LocalBounds(), world.BoundsAround(world.Vec3{1e300, 0, 0}, world.Vec3{1, 1, 1})}
	for range 2000 {
		boxes = append(boxes, world.BoundsAround(randomVector(r).Mul(5), world.Vec3{r.Float64(), r.Float64(), r.Float64()}))
	}
	tree := NewTree(len(boxes), func(i int) world.Bounds { return boxes[i] })
	for _, box := range boxes[3:200] {
		near, along, travel := map[int]bool{}, map[int]bool{}, randomVector(r)
		tree.Near(box, func(i int) bool { near[i] = true; return true })
		tree.Along(box, travel, func(i int) { along[i] = true })
		moved := world.Bounds{Min: box.Min.Add(travel), Max: box.Max.Add(travel)}
		for i, other := range boxes {
			if other.Overlaps(box) && !near[i] || other.Overlaps(moved) && !along[i] {
				t.Fatalf("box %d was missed", i)
			}
		}
		if len(near) > len(boxes)/5 {
			t.Fatalf("%d of %d boxes were visited", len(near), len(boxes))
		}
	}
}
