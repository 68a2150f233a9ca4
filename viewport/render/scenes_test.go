package render

import (
	"image"
	"image/color"
	"math"
	"sync"
	"testing"

	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/world"
)

func newRenderer(t testing.TB) *Renderer {
	t.Helper()
	r, err := New(nil)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

var shared = sync.OnceValues(func() (*Renderer, error) { return New(nil) })

func sharedRenderer(t testing.TB) *Renderer {
	t.Helper()
	r, err := shared()
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// inspect runs on the renderer's thread.
func inspect(r *Renderer, look func(*painter)) {
	done := make(chan struct{})
	r.jobs <- func(p *painter) { look(p); close(done) }
	<-done
}

func bodyOf(id world.ID, at world.Vec3, shapes ...world.Shape) world.Body {
	return world.Body{ID: id, Pose: world.At(at), BodyDef: &world.BodyDef{Shapes: shapes}}
}

func boxBody(id world.ID, at, half world.Vec3) world.Body {
	shape := world.NewShape(world.Box)
	shape.HalfExtents = half
	return bodyOf(id, at, shape)
}

func cube(id world.ID, at world.Vec3) world.Body { return boxBody(id, at, world.Vec3{1, 1, 1}) }

func frameOf(bodies ...world.Body) *world.Frame {
	frame := world.NewFrame()
	frame.Bodies = bodies
	return frame
}

// The test camera looks along -Z from 10 units off, with a right angle of view.
// At the origin's depth a unit is then 20 pixels, and the origin is at 200, 200.
const unit, middle = 20, 200

func frontView(frame *world.Frame) viewport.View {
	return viewport.View{Frame: frame, Size: image.Pt(2*middle, 2*middle), Camera: viewport.Camera{Distance: 10, FovY: math.Pi / 2}}
}

// flatView has that scale at every depth.
func flatView(frame *world.Frame) viewport.View {
	view := frontView(frame)
	view.Camera.Flat = true
	return view
}

func drawing(t *testing.T, view viewport.View) *image.RGBA {
	t.Helper()
	picture, err := sharedRenderer(t).Draw(view, nil)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func pixelAt(picture *image.RGBA, x, y float64) color.RGBA {
	return picture.RGBAAt(int(middle+x*unit), int(middle-y*unit))
}

// isAwake knows an awake body's orange in any light.
func isAwake(c color.RGBA) bool { return c.R > c.G && int(c.R) > int(c.B)+25 }

func differ(a, b color.RGBA) bool {
	gap := func(a, b uint8) int { return int(max(a, b) - min(a, b)) }
	return gap(a.R, b.R)+gap(a.G, b.G)+gap(a.B, b.B) > 24
}

// pixelsWhere encloses and counts the pixels that pass a test.
func pixelsWhere(picture *image.RGBA, test func(x, y int) bool) (area image.Rectangle, count int) {
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if test(x, y) {
				area, count = area.Union(image.Rect(x, y, x+1, y+1)), count+1
			}
		}
	}
	return area, count
}

func awakePixels(picture *image.RGBA) (image.Rectangle, int) {
	return pixelsWhere(picture, func(x, y int) bool { return isAwake(picture.RGBAAt(x, y)) })
}

func changedPixels(a, b *image.RGBA) (image.Rectangle, int) {
	return pixelsWhere(a, func(x, y int) bool { return differ(a.RGBAAt(x, y), b.RGBAAt(x, y)) })
}

// requireArea takes the edges in units from the origin, and a slack in pixels.
func requireArea(t *testing.T, got image.Rectangle, left, bottom, right, top, slack float64) {
	t.Helper()
	want := [4]float64{middle + left*unit, middle - top*unit, middle + right*unit, middle - bottom*unit}
	for i, edge := range [4]int{got.Min.X, got.Min.Y, got.Max.X, got.Max.Y} {
		if math.Abs(float64(edge)-want[i]) > slack {
			t.Fatalf("drawn over %v, want %v", got, want)
		}
	}
}
