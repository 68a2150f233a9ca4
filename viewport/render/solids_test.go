package render

import (
	"bytes"
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/world"
)

// wedge is a right triangle with legs of 4 and 2, thickened along Z.
var wedge = &world.Mesh{
	Vertices:  []world.Vec3{{0, 0, 1}, {4, 0, 1}, {0, 2, 1}, {0, 0, -1}, {4, 0, -1}, {0, 2, -1}},
	Triangles: [][3]uint32{{0, 1, 2}},
}

func shapeOf(kind world.ShapeType, scale world.Vec3, margin float64) world.Shape {
	shape := world.NewShape(kind)
	shape.HalfExtents, shape.Radius, shape.HalfHeight, shape.Scale = world.Vec3{3, 2, 1}, 2, 3, scale
	if shape.Margin = world.Some(margin); kind == world.Hull || kind == world.TriangleMesh {
		shape.Mesh = wedge
	}
	return shape
}

func TestShapesCoverThePixelsThatTheirSizesGive(t *testing.T) {
	one, grownWedge := world.Vec3{1, 1, 1}, 4+(6+math.Sqrt(20))*0.5+math.Pi/4
	for name, c := range map[string]struct {
		shape                          world.Shape
		left, bottom, right, top, area float64
	}{
		"box, whose margin is inside": {shapeOf(world.Box, one, 0.5), -3, -2, 3, 2, 24},
		"sphere":                      {shapeOf(world.Sphere, one, 0), -2, -2, 2, 2, 4 * math.Pi},
		"squashed sphere":             {shapeOf(world.Sphere, world.Vec3{2, 1, 1}, 0), -4, -2, 4, 2, 8 * math.Pi},
		"capsule":                     {shapeOf(world.Capsule, one, 0), -2, -5, 2, 5, 24 + 4*math.Pi},
		"cylinder":                    {shapeOf(world.Cylinder, one, 0), -2, -3, 2, 3, 24},
		"cone":                        {shapeOf(world.Cone, one, 0), -2, -3, 2, 3, 12},
		"cone with a margin":          {shapeOf(world.Cone, one, 0.5), -2.5, -3.5, 2.5, 3.5, 12 + (4+2*math.Sqrt(40))*0.5 + math.Pi/4},
		"hull":                        {shapeOf(world.Hull, one, 0), 0, 0, 4, 2, 4},
		"mirrored hull":               {shapeOf(world.Hull, world.Vec3{-1, 2, 1}, 0), -4, 0, 0, 4, 8},
		"hull with a margin":          {shapeOf(world.Hull, one, 0.5), -0.5, -0.5, 4.5, 2.5, grownWedge},
		"mirrored hull with a margin": {shapeOf(world.Hull, world.Vec3{-1, 1, 1}, 0.5), -4.5, -0.5, 0.5, 2.5, grownWedge},
		"mesh from behind":            {shapeOf(world.TriangleMesh, world.Vec3{1, -1, -1}, 0), 0, -2, 4, 0, 4},
	} {
		t.Run(name, func(t *testing.T) {
			area, count := awakePixels(drawing(t, flatView(frameOf(bodyOf(0, world.Vec3{1, 2, 0}, c.shape)))))
			requireArea(t, area, c.left+1, c.bottom+2, c.right+1, c.top+2, 2)
			if got := float64(count) / unit / unit; math.Abs(got/c.area-1) > 0.05 {
				t.Errorf("covers %.2f square units, want %.2f", got, c.area)
			}
		})
	}
}

func TestAMirroredConePointsDown(t *testing.T) {
	for _, margin := range []float64{0, 0.2} {
		picture := drawing(t, flatView(frameOf(bodyOf(0, world.Vec3{}, shapeOf(world.Cone, world.Vec3{1, -1, 1}, margin)))))
		if !isAwake(pixelAt(picture, 1.5, 2.5)) || isAwake(pixelAt(picture, 1.5, -2.5)) {
			t.Errorf("with a margin of %g its base is not on top", margin)
		}
	}
}

func TestAMirroredHullIsLitLikeItsTwin(t *testing.T) {
	face := func(scale world.Vec3) *image.RGBA {
		return drawing(t, flatView(frameOf(bodyOf(0, world.Vec3{}, shapeOf(world.Hull, scale, 0)))))
	}
	if _, count := changedPixels(face(world.Vec3{1, 1, 1}), face(world.Vec3{1, 1, -1})); count > 0 {
		t.Errorf("%d pixels differ", count)
	}
}

func TestPosesComposeUnderPerspective(t *testing.T) {
	body := boxBody(0, world.Vec3{1, 0, 4}, world.Vec3{1, 0.5, 1})
	body.Rotation = mgl64.QuatRotate(math.Pi/2, world.Vec3{0, 0, 1})
	body.Shapes[0].Position = world.Vec3{0.5, 1, 0}
	area, _ := awakePixels(drawing(t, frontView(frameOf(body))))
	// The box is at (0, 0.5), stood on end, and its front is half as far off as the origin.
	requireArea(t, area, -1, -1, 1, 3, 1)
}

func TestEachUpAxisStandsUpright(t *testing.T) {
	for _, up := range []world.Axis{world.AxisX, world.AxisY, world.AxisZ} {
		settings := world.Settings{Up: up}
		view := flatView(frameOf(cube(0, settings.UpVector().Mul(5))))
		view.Camera.Up = up
		area, _ := awakePixels(drawing(t, view))
		requireArea(t, area, -1, 4, 1, 6, 1)
	}
}

func TestAFarAwaySceneLooksAsItDoesAtTheOrigin(t *testing.T) {
	at := func(offset world.Vec3) *image.RGBA {
		baked := world.NewShape(world.TriangleMesh) // a level with its place in its vertices
		baked.Mesh = &world.Mesh{Triangles: wedge.Triangles}
		for _, vertex := range wedge.Vertices {
			baked.Mesh.Vertices = append(baked.Mesh.Vertices, vertex.Add(offset))
		}
		view := frontView(frameOf(cube(0, offset.Add(world.Vec3{-3.21, 0.4, 0})), bodyOf(1, world.Vec3{}, baked)))
		view.Camera.Target = offset
		return drawing(t, view)
	}
	if _, count := changedPixels(at(world.Vec3{}), at(world.Vec3{1e8 + 0.3, -2e7, 3e7})); count > 3 {
		t.Errorf("%d pixels differ", count)
	}
}

func TestTheFirstViewShowsTheBodiesBesideAHugeFloorAndStrays(t *testing.T) {
	floor := boxBody(0, world.Vec3{0, -2, 0}, world.Vec3{5000, 1, 5000})
	floor.Motion = world.Static
	frame := frameOf(floor, cube(1, world.Vec3{}), cube(2, world.Vec3{3, 0, 0}),
		cube(3, world.Vec3{1e30, 0, 0}), cube(4, world.Vec3{0, -9000, 0}), cube(5, world.Vec3{math.NaN(), 0, 0}))
	view := viewport.NewView(frame, image.Pt(400, 400))
	view.Overlays &^= viewport.Legend
	if area, count := awakePixels(drawing(t, view)); count < 8000 || !area.In(image.Rect(5, 5, 395, 395)) {
		t.Errorf("the cubes cover %d pixels, within %v", count, area)
	}
}

func TestAShadowFallsAwayFromTheSunAndFollowsItsCaster(t *testing.T) {
	plane := world.NewShape(world.Plane)
	plane.Normal = world.Vec3{0, 1, 0}
	floor := bodyOf(0, world.Vec3{}, plane)
	floor.Motion = world.Static
	for _, motion := range []world.Motion{world.Dynamic, world.Static} {
		for _, x := range []float64{0, 0.1, -2} {
			caster := boxBody(1, world.Vec3{x, 4, 0}, world.Vec3{0.5, 0.001, 0.5})
			caster.Motion = motion
			view := frontView(frameOf(floor, caster))
			view.Camera.Pitch = math.Pi / 2
			unshaded := drawing(t, view)
			view.Overlays = viewport.Shadows
			area, _ := changedPixels(unshaded, drawing(t, view))
			sun := lookOf(&view).sun()
			right, up := x-4*sun[0]/sun[1], 4*sun[2]/sun[1]
			requireArea(t, area, right-0.5, up-0.5, right+0.5, up+0.5, 1.6)
		}
	}
}

func TestEdgesPartTouchingBoxesAndAreSmooth(t *testing.T) {
	left, right := cube(0, world.Vec3{-1, 0, 0}), cube(0, world.Vec3{1, 0, 0})
	picture := drawing(t, flatView(frameOf(left, right)))
	if seam, face := pixelAt(picture, 0, 0), pixelAt(picture, 1, 0); float64(seam.R) > 0.8*float64(face.R) {
		t.Errorf("the seam is %v, and the face %v", seam, face)
	}
	picture = drawing(t, flatView(frameOf(bodyOf(0, world.Vec3{}, shapeOf(world.Sphere, world.Vec3{4, 4, 4}, 0)))))
	sky := drawing(t, flatView(nil))
	_, blended := pixelsWhere(picture, func(x, y int) bool {
		return differ(picture.RGBAAt(x, y), sky.RGBAAt(x, y)) && !isAwake(picture.RGBAAt(x, y))
	})
	if blended < 50 {
		t.Errorf("only %d pixels of the rim are blended with the sky", blended)
	}
}

func TestSensorsAreSeenThrough(t *testing.T) {
	sensor := boxBody(1, world.Vec3{0, 0, 3}, world.Vec3{3, 3, 1})
	sensor.Shapes[0].Sensor = true
	picture := drawing(t, flatView(frameOf(cube(0, world.Vec3{}), sensor)))
	if !isAwake(pixelAt(picture, 0, 0)) || !differ(pixelAt(picture, 0, 0), pixelAt(picture, 2, 0)) {
		t.Error("the sensor hides the cube")
	}
	area, _ := changedPixels(picture, drawing(t, flatView(nil)))
	requireArea(t, area, -3, -3, 3, 3, 1)
}

func TestAPlaneIsSeenThroughFromBeneath(t *testing.T) {
	plane := world.NewShape(world.Plane)
	plane.Normal, plane.Offset = world.Vec3{0, 0, -1}, -5
	floor := bodyOf(1, world.Vec3{}, plane)
	floor.Motion = world.Static
	picture := drawing(t, frontView(frameOf(cube(0, world.Vec3{}), floor)))
	if !isAwake(pixelAt(picture, 0, 0)) || !differ(pixelAt(picture, 0, -8), pixelAt(drawing(t, frontView(nil)), 0, -8)) {
		t.Error("want both the plane and the cube beyond it")
	}
}

func TestAFlatHullHasNoLineAcrossItsFace(t *testing.T) {
	square := world.NewShape(world.Hull)
	square.Mesh = &world.Mesh{Vertices: []world.Vec3{{-3, -3}, {3, -3}, {3, 3}, {-3, 3}}}
	picture := drawing(t, flatView(frameOf(bodyOf(0, world.Vec3{}, square))))
	if center, face := pixelAt(picture, 0, 0), pixelAt(picture, 1, 0); !isAwake(face) || differ(center, face) {
		t.Errorf("the centre is %v, and the face %v", center, face)
	}
}

func TestHidingAndIsolating(t *testing.T) {
	view := flatView(frameOf(cube(1, world.Vec3{-3, 0, 0}), cube(2, world.Vec3{3, 0, 0})))
	view.Hidden = map[world.Ref]bool{world.BodyRef(1): true}
	area, _ := awakePixels(drawing(t, view))
	requireArea(t, area, 2, -1, 4, 1, 1)
	view.Hidden, view.Isolated = nil, view.Hidden
	area, _ = awakePixels(drawing(t, view))
	requireArea(t, area, -4, -1, -2, 1, 1)
}

func TestEachColourModeTellsApartWhatItIsFor(t *testing.T) {
	changes := map[viewport.ColorMode]func(*world.Frame, *world.Body){
		viewport.ByMotion:   func(_ *world.Frame, b *world.Body) { b.Asleep = true },
		viewport.ByGroup:    func(_ *world.Frame, b *world.Body) { b.Shapes[0].Group = 4 },
		viewport.ByMass:     func(_ *world.Frame, b *world.Body) { b.Mass.Value = 50 },
		viewport.BySpeed:    func(_ *world.Frame, b *world.Body) { b.LinearVelocity[1] = 5 },
		viewport.ByContacts: func(f *world.Frame, b *world.Body) { f.Contacts = []world.Contact{{A: 9}, {A: 9}, {A: 9}} },
	}
	for changed, change := range changes {
		frame := frameOf(cube(0, world.Vec3{-3, 0, 0}), cube(13, world.Vec3{3, 0, 0}))
		frame.Bodies[0].Mass, frame.Bodies[1].Mass, frame.Contacts = world.Some(1.0), world.Some(1.0), []world.Contact{}
		change(frame, &frame.Bodies[0])
		for _, mode := range viewport.ColorModes() {
			view := flatView(frame)
			view.ColorBy = mode
			picture := drawing(t, view)
			if got := differ(pixelAt(picture, -3, 0), pixelAt(picture, 3, 0)); got != (mode == changed) {
				t.Errorf("bodies that differ in %q: told apart by %q is %v", changed, mode, got)
			}
		}
	}
}

func TestABigMeshIsDrawnCoarselyFromAfarAndOnlyWhereSeen(t *testing.T) {
	level := hills(400)
	level.Motion = world.Dynamic
	total, r := len(level.Shapes[0].Mesh.Triangles), sharedRenderer(t)
	for _, distance := range []float64{10, 1300} {
		view := flatView(frameOf(level))
		view.Camera.Pitch, view.Camera.Distance = math.Pi/2, distance
		area, count := awakePixels(drawing(t, view))
		side := min(260*middle/distance, 2*middle)
		requireArea(t, area, -side/2/unit, -side/2/unit, side/2/unit, side/2/unit, 2)
		inspect(r, func(p *painter) {
			if p.queue.drawn > total/3 || float64(count) < 0.9*side*side {
				t.Errorf("from %g: %d of %d triangles covered %d of %g pixels", distance, p.queue.drawn, total, count, side*side)
			}
		})
	}
}

func TestMeshesNoLongerSeenAreFreed(t *testing.T) {
	r := sharedRenderer(t)
	for range 300 {
		shape := world.NewShape(world.TriangleMesh)
		shape.Mesh = &world.Mesh{Vertices: wedge.Vertices, Triangles: wedge.Triangles}
		view := flatView(frameOf(bodyOf(0, world.Vec3{}, shape)))
		view.Size = image.Pt(40, 40)
		view.Frame.Cloths = []world.Cloth{{Points: wedge.Vertices, ClothDef: &world.ClothDef{Triangles: wedge.Triangles}}}
		drawing(t, view)
	}
	inspect(r, func(p *painter) {
		live := 0
		for name := range uint32(5000) {
			if gl.IsVertexArray(name) {
				live++
			}
		}
		if len(p.models.models) > 130 || live > 200 {
			t.Errorf("%d models and %d vertex arrays are kept", len(p.models.models), live)
		}
	})
}

func TestHostileNumbersNeverSpoilThePicture(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	numbers := []float64{0, 1, -1, 0.5, 1e-40, 1e30, -1e300, math.NaN(), math.Inf(1), math.Inf(-1)}
	number := func() float64 { return numbers[random.IntN(1+random.IntN(len(numbers)))] }
	vector := func() world.Vec3 { return world.Vec3{number(), number(), number()} }
	pose := func() world.Pose {
		return world.Pose{Position: vector(), Rotation: world.Quat{W: number(), V: vector()}}
	}
	for range 150 {
		shape := world.NewShape(world.ShapeType(random.IntN(int(world.UnknownShape) + 1)))
		shape.Scale, shape.HalfExtents, shape.Normal = vector(), vector(), vector()
		shape.Radius, shape.HalfHeight, shape.Offset, shape.Margin = number(), number(), number(), world.Some(number())
		shape.Mesh = &world.Mesh{Vertices: []world.Vec3{vector(), vector(), vector(), vector()}, Triangles: wedge.Triangles}
		body := bodyOf(1, world.Vec3{}, shape)
		body.Pose, body.LinearVelocity, body.AngularVelocity = pose(), vector(), vector()
		body.Name, body.Mass, body.Inertia = "\x1b[2J\xff"+strings.Repeat("n", 1<<20), world.Some(number()), world.Some(vector())
		frame := frameOf(body)
		limits := world.JointAxis{Limits: world.Some([2]float64{number(), number()})}
		frame.Joints = []world.Joint{{JointDef: &world.JointDef{
			Type: world.JointType(random.IntN(7)), A: 1, B: world.NoBody, FrameA: world.Some(pose()), FrameB: world.Some(pose()),
			JointAxis: limits, Axes: []world.JointAxis{limits, limits, limits, limits, limits, limits},
		}}}
		frame.Casts = []world.Cast{{From: vector(), To: vector(), Shape: &shape, Hit: &world.Hit{Fraction: number(), Normal: vector()}}}
		frame.Cloths = []world.Cloth{{ID: 2, Points: shape.Mesh.Vertices, ClothDef: &world.ClothDef{Triangles: wedge.Triangles}}}
		frame.Contacts = []world.Contact{{A: 1, Position: vector(), Normal: vector()}}
		view := viewport.NewView(frame, image.Pt(64, 48))
		view.Overlays, view.ColorBy = viewport.Overlay(random.Uint32()), viewport.ColorMode(random.IntN(5))
		if view.Selection = []world.Ref{world.BodyRef(1)}; random.IntN(2) == 0 {
			view.Camera = view.Framing(view.Selection)
		}
		if !world.Finite(view.Camera.Position()) {
			t.Fatalf("the camera is lost: %+v", view.Camera)
		}
		view.Pick(32, 24)
		picture := drawing(t, view)
		if _, count := pixelsWhere(picture, func(x, y int) bool { return picture.RGBAAt(x, y).A != 255 }); count > 0 {
			t.Fatalf("%d pixels are not opaque", count)
		}
	}
}

func TestDrawingReusesAPictureAndRefusesBadSizes(t *testing.T) {
	r, view := newRenderer(t), flatView(frameOf(cube(0, world.Vec3{})))
	first := drawing(t, view)
	spare := image.NewRGBA(first.Rect)
	if again, err := r.Draw(view, spare); err != nil || again != spare || !bytes.Equal(again.Pix, first.Pix) {
		t.Errorf("a second renderer did not draw the same picture in place: %v", err)
	}
	view.Size.X = MaxSide + 1
	if _, err := r.Draw(view, nil); err == nil || !strings.Contains(err.Error(), "8192") {
		t.Errorf("got %v", err)
	}
	r.Close()
	r.Close()
	if _, err := r.Draw(flatView(nil), nil); err == nil {
		t.Error("a closed renderer drew")
	}
}
