// Package sketch turns a view's overlays into strokes and labels on the screen.
// It needs no OpenGL, and may import world, geom, viewport and palette.
package sketch

import (
	"math"

	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/viewport/internal/palette"
	"github.com/physbed/physbed/world"
)

// Stroke is a line with round ends, laid out as the shader reads it.
type Stroke struct {
	From, To End
	Color    palette.Color
}

// End is one end of a stroke, in pixels.
type End struct{ X, Y, Depth, Radius float32 }

// pen draws in one colour and width into one list.
type pen struct {
	lens   *viewport.Lens
	into   *[]Stroke
	color  palette.Color
	radius float64
	ratio  float64
}

func (p pen) colored(color palette.Color) pen {
	p.color = color
	return p
}

// wide sets the width in logical pixels.
func (p pen) wide(width float64) pen {
	p.radius = width * p.ratio / 2
	return p
}

// NearShare is where the near plane lies, as a share of the camera's distance.
const NearShare = 0.002

// clip projects the part of a segment that is in the picture. It works in double
// precision, so that a line to 1e30 keeps its direction.
func (p pen) clip(a, b world.Vec3) (from, to End, reachesEnd, visible bool) {
	l := p.lens
	toView := func(point world.Vec3) world.Vec3 {
		r := l.Relative(point)
		return world.Vec3{r.Dot(l.Right), r.Dot(l.Upward), r.Dot(l.Forward)}
	}
	a, b = toView(a), toView(b)
	if !world.Finite(a) || !world.Finite(b) {
		return from, to, false, false
	}
	const border = 30
	halfX, halfY := float64(l.Size.X)/2, float64(l.Size.Y)/2
	inside := func(v world.Vec3) [5]float64 {
		depth := v[2]
		if l.Flat {
			depth = l.Distance
		}
		x, y := (halfX+border)/l.Focal*depth, (halfY+border)/l.Focal*depth
		return [5]float64{depth - l.Distance*NearShare, x - v[0], x + v[0], y - v[1], y + v[1]}
	}
	reachesEnd = true
	inA, inB := inside(a), inside(b)
	for side := range inA {
		switch {
		case inA[side] < 0 && inB[side] < 0:
			return from, to, false, false
		case inA[side] < 0:
			a = b.Add(a.Sub(b).Mul(inB[side] / (inB[side] - inA[side])))
			inA = inside(a)
		case inB[side] < 0:
			b, reachesEnd = a.Add(b.Sub(a).Mul(inA[side]/(inA[side]-inB[side]))), false
			inB = inside(b)
		}
	}
	project := func(v world.Vec3) End {
		scale := l.PixelsPerUnit(v[2])
		lifted := v[2] - 3*p.ratio/scale // so that a line on a surface shows
		return End{float32(halfX + v[0]*scale), float32(halfY - v[1]*scale), float32(lifted), float32(p.radius)}
	}
	return project(a), project(b), reachesEnd, true
}

func (p pen) add(from, to End) { *p.into = append(*p.into, Stroke{from, to, p.color}) }

func (p pen) line(a, b world.Vec3) {
	if from, to, _, ok := p.clip(a, b); ok {
		p.add(from, to)
	}
}

func (p pen) arrow(a, b world.Vec3) {
	from, to, reachesEnd, ok := p.clip(a, b)
	if !ok || a == b {
		return
	}
	length := float32(math.Hypot(float64(to.X-from.X), float64(to.Y-from.Y)))
	if head := min(float32(7*p.ratio+3*p.radius), length/2); reachesEnd && head > 2 {
		tip := to
		to.X, to.Y = to.X+(from.X-to.X)*head/length, to.Y+(from.Y-to.Y)*head/length
		back := to
		back.Radius, tip.Radius = 0.42*head, 0
		p.add(back, tip)
	}
	p.add(from, to)
}

// dot is a disc of that width, with a dark rim that sets it off from anything.
func (p pen) dot(at world.Vec3, width float64) {
	p.colored(palette.Fade(palette.Ink, 0.8)).wide(width+2).line(at, at)
	p.wide(width).line(at, at)
}

// glyph draws strokes around a point, each given as x, y, x, y in logical pixels.
func (p pen) glyph(at world.Vec3, strokes ...[4]float32) {
	center, _, _, ok := p.clip(at, at)
	if !ok {
		return
	}
	ratio := float32(p.ratio)
	for _, s := range strokes {
		from, to := center, center
		from.X, from.Y, to.X, to.Y = from.X+s[0]*ratio, from.Y+s[1]*ratio, to.X+s[2]*ratio, to.Y+s[3]*ratio
		p.add(from, to)
	}
}

func (p pen) box(pose world.Pose, bounds world.Bounds) {
	var corners [8]world.Vec3
	for i := range corners {
		corners[i] = pose.Apply(bounds.Corner(i))
	}
	for i, corner := range corners {
		for bit := 1; bit < 8; bit *= 2 {
			if i&bit == 0 {
				p.line(corner, corners[i|bit])
			}
		}
	}
}

// curve joins the points that a function gives from one angle to another.
func (p pen) curve(from, to float64, at func(angle float64) world.Vec3) {
	steps := max(1, min(math.Ceil(math.Abs(to-from)/(math.Pi/12)), 24))
	previous := at(from)
	for step := 1.0; step <= steps; step++ {
		next := at(from + (to-from)*step/steps)
		p.line(previous, next)
		previous = next
	}
}

// span is the length at a point that covers so many logical pixels.
func (p pen) span(at world.Vec3, pixels float64) float64 {
	return pixels * p.ratio / p.lens.PixelsPerUnit(p.lens.Relative(at).Dot(p.lens.Forward))
}
