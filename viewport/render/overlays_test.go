package render

import (
	"bytes"
	"image"
	"image/draw"
	"image/gif"
	"math"
	"slices"
	"testing"

	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/world"
)

func TestOverlaysLandWhereTheirValuesSay(t *testing.T) {
	body := cube(1, world.Vec3{})
	body.LinearVelocity, body.CenterOfMass = world.Vec3{16, 0, 0}, world.Some(world.Vec3{0, 0.5, 0})
	// A box of 12 kg that is 6 by 4 by 2.
	body.Mass, body.Inertia = world.Some(12.0), world.Some(world.Vec3{16 + 4, 36 + 4, 36 + 16})
	body.EngineBounds = world.Some(world.BoundsAround(world.Vec3{1, 0, 0}, world.Vec3{3, 2, 2}))
	frame := frameOf(body)
	frame.Contacts = []world.Contact{{A: 1, Position: world.Vec3{5, 5, 0}}}
	frame.Lines = []world.Line{{From: world.Vec3{-5, 3, 0}, To: world.Vec3{1e30, 3, 0}, Color: 0xffffff}}
	frame.Casts = []world.Cast{{From: world.Vec3{-6, 4, 0}, To: world.Vec3{-6, -4, 0}, Hit: &world.Hit{Fraction: 0.5}}}
	anchor := world.Some(world.At(world.Vec3{4, -4, 0}))
	frame.Joints = []world.Joint{{JointDef: &world.JointDef{
		Type: world.SliderJoint, A: 1, B: world.NoBody, FrameA: anchor, FrameB: anchor,
		JointAxis: world.JointAxis{Limits: world.Some([2]float64{-3, 2})},
	}}}
	bare := drawing(t, flatView(frame))
	for overlay, want := range map[viewport.Overlay][5]float64{
		viewport.Bounds:       {-2, -2, 4, 2, 2},
		viewport.CenterOfMass: {0, 0.5, 0, 0.5, 6},
		viewport.InertiaBox:   {-3, -1.5, 3, 2.5, 2},
		viewport.Velocities:   {0, 0.5, 4, 0.5, 5},
		viewport.Contacts:     {5, 5, 5, 5, 4},
		viewport.DebugLines:   {-5, 3, 10, 3, 2},
		viewport.Casts:        {-6, -4, -6, 4, 4},
		viewport.Joints:       {1, -4, 6, -2.85, 4},
		viewport.Wireframe:    {-1, -1, 1, 1, 1},
		viewport.Names:        {-1.3, 1.6, 1.3, 2.6, 4},
	} {
		t.Run(overlay.Key(), func(t *testing.T) {
			view := flatView(frame)
			view.Overlays = overlay
			area, _ := changedPixels(bare, drawing(t, view))
			requireArea(t, area, want[0], want[1], want[2], want[3], want[4])
		})
	}
}

func TestOutlinesShowThroughAWall(t *testing.T) {
	frame := frameOf(cube(1, world.Vec3{2, 0, 0}), boxBody(2, world.Vec3{0, 0, 3}, world.Vec3{8, 8, 0.1}))
	for _, draft := range []bool{false, true} {
		view := flatView(frame)
		view.Draft = draft
		bare := drawing(t, view)
		view.Highlighted = []world.Ref{world.BodyRef(1)}
		highlighted := drawing(t, view)
		area, _ := changedPixels(bare, highlighted)
		requireArea(t, area, 1, -1, 3, 1, 2)
		if differ(pixelAt(bare, 2, 0), pixelAt(highlighted, 2, 0)) {
			t.Error("the outline is filled")
		}
		view.Selection = view.Highlighted
		if c := pixelAt(drawing(t, view), 3, 0); min(c.R, c.G, c.B) < 220 {
			t.Errorf("the selection's outline is %v, want white", c)
		}
	}
}

func TestWhatHasNoSolidIsStillDrawn(t *testing.T) {
	ball := world.NewShape(world.Sphere)
	ball.Radius = 1
	segment := world.NewShape(world.Hull)
	segment.Mesh = &world.Mesh{Vertices: []world.Vec3{{1, 1, 0}, {5, 3, 0}}}
	for name, c := range map[string]struct {
		change func(*viewport.View)
		want   [5]float64
	}{
		"ghost":     {func(v *viewport.View) { v.Ghost = frameOf(cube(1, world.Vec3{3, 0, 0})) }, [5]float64{2, -1, 4, 1, 1}},
		"trail":     {func(v *viewport.View) { v.Trails = [][]world.Vec3{{{1, 1}, {2, 5}, {6, 2}}} }, [5]float64{1, 1, 6, 5, 2}},
		"shapeless": {func(v *viewport.View) { v.Frame = frameOf(bodyOf(1, world.Vec3{2, 3, 0})) }, [5]float64{2, 3, 2, 3, 7}},
		"segment":   {func(v *viewport.View) { v.Frame = frameOf(bodyOf(1, world.Vec3{}, segment)) }, [5]float64{1, 1, 5, 3, 2}},
		"speck": {func(v *viewport.View) {
			v.Frame = frameOf(boxBody(1, world.Vec3{2, 3, 0}, world.Vec3{1e-4, 1e-4, 1e-4}))
		}, [5]float64{2, 3, 2, 3, 2}},
		"swept shape": {func(v *viewport.View) {
			v.Overlays, v.Frame.Casts = viewport.Casts, []world.Cast{{To: world.Vec3{5, 0, 0}, Shape: &ball}}
		}, [5]float64{-1, -1, 6, 1, 2}},
		"cloth": {func(v *viewport.View) {
			v.Frame.Cloths = []world.Cloth{{Points: wedge.Vertices, ClothDef: &world.ClothDef{Triangles: wedge.Triangles}}}
		}, [5]float64{0, 0, 4, 2, 2}},
		"rope": {func(v *viewport.View) {
			v.Frame.Cloths = []world.Cloth{{Points: wedge.Vertices, ClothDef: &world.ClothDef{Links: [][2]uint32{{1, 2}}}}}
		}, [5]float64{0, 0, 4, 2, 2}},
	} {
		t.Run(name, func(t *testing.T) {
			view := flatView(frameOf())
			c.change(&view)
			area, _ := changedPixels(drawing(t, view), drawing(t, flatView(nil)))
			requireArea(t, area, c.want[0], c.want[1], c.want[2], c.want[3], c.want[4])
		})
	}
}

func TestANaNBodyIsMarkedWhereItWasLastSeen(t *testing.T) {
	view := flatView(frameOf(cube(1, world.Vec3{math.NaN(), 0, 0}), cube(2, world.Vec3{-5, 0, 0})))
	view.LastSeen = map[world.ID]world.Vec3{1: {4, -3, 0}}
	drawn := drawing(t, view)
	if c := pixelAt(drawn, 4.3, -3); c.R < 200 || c.G > 90 || !isAwake(pixelAt(drawn, -5, 0)) {
		t.Errorf("the mark is %v, and the healthy cube %v", c, pixelAt(drawn, -5, 0))
	}
}

func TestTheGridsScaleIsInTheWorldsUnit(t *testing.T) {
	for _, c := range []struct {
		distance, metersPerUnit float64
		want                    string
	}{{10, 1, "Grid: 1 m"}, {1, 1, "Grid: 10 cm"}, {1000, 0.01, "Grid: 1 m"}, {5000, 1, "Grid: 1 km"}, {100, 0.3048, "Grid: 10 ft"}} {
		if got := gridScale(viewport.Camera{Distance: c.distance}, &world.Settings{MetersPerUnit: c.metersPerUnit}); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
	view := flatView(nil)
	view.Overlays, view.Camera.Target = viewport.Grid, world.Vec3{1e6 + 0.025, 500.5, 0}
	drawn := drawing(t, view)
	for x := -3.0; x < 3; x++ { // a line at each whole unit
		if line, cell := pixelAt(drawn, x-0.025, 0), pixelAt(drawn, x+0.5, 0); !differ(line, cell) {
			t.Errorf("no line at %g", x)
		}
	}
}

func TestAGIFPlaysTheRangeInRealTime(t *testing.T) {
	var out bytes.Buffer
	view := flatView(nil)
	if err := sharedRenderer(t).WriteGIF(&out, view, func(add func(*world.Frame) error) error {
		for step := range 14 { // at 60 Hz, a unit every three steps
			view.Frame = frameOf(cube(1, world.Vec3{float64(step) / 3, 0, 0}))
			view.Frame.Time = world.Some(float64(step) / 60)
			if err := add(view.Frame); err != nil {
				return err
			}
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	decoded, err := gif.DecodeAll(&out)
	if err != nil {
		t.Fatal(err)
	}
	if want := []int{5, 5, 5, 5, 2, 100}; !slices.Equal(decoded.Delay, want) || decoded.LoopCount != 0 {
		t.Fatalf("delays %v and loop count %d, want %v for ever", decoded.Delay, decoded.LoopCount, want)
	}
	screen := image.NewRGBA(image.Rectangle{Max: view.Size})
	for i, x := range []float64{0, 1, 2, 3, 4, 13.0 / 3} {
		draw.Draw(screen, screen.Rect, decoded.Image[i], image.Point{}, draw.Over)
		area, _ := awakePixels(screen)
		requireArea(t, area, x-1, -1, x+1, 1, 1)
	}
	if _, count := changedPixels(screen, drawing(t, view)); count > 0 {
		t.Errorf("%d pixels of the last picture are off colour", count)
	}
}
