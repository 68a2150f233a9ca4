package viewport

import (
	"image"
	"math"

	"github.com/physbed/physbed/world"
)

// Lens is a camera with a picture's size, ready to map between the world and pixels.
type Lens struct {
	Camera
	Size                   image.Point
	Right, Upward, Forward world.Vec3
	// Focal is the pixels that a unit of length covers at a depth of one.
	Focal float64

	// A side of the view is where x or y is slope times depth, and secant scales a distance from it.
	slope, secant [2]float64
}

// flatDepth is how far a flat view sees on each side of its eye, in Distances.
const flatDepth = 200

// Lens prepares the camera for a picture of that size.
func (c Camera) Lens(size image.Point) Lens {
	lens := Lens{Camera: c, Size: size, Focal: float64(size.Y) / (2 * math.Tan(c.FovY/2))}
	lens.Right, lens.Upward, lens.Forward = c.Axes()
	for axis, pixels := range [2]int{size.X, size.Y} {
		lens.slope[axis] = float64(pixels) / 2 / lens.Focal
		lens.secant[axis] = math.Hypot(1, lens.slope[axis])
	}
	return lens
}

// Sees reports whether a sphere may be in the picture. Its centre is [Lens.Relative].
func (l *Lens) Sees(center world.Vec3, radius float64) bool {
	depth := center.Dot(l.Forward)
	if l.Flat {
		depth = l.Distance
	}
	return depth > -radius &&
		math.Abs(center.Dot(l.Right)) <= l.slope[0]*depth+l.secant[0]*radius &&
		math.Abs(center.Dot(l.Upward)) <= l.slope[1]*depth+l.secant[1]*radius
}

// Relative is a point less the eye. It goes by way of the target, and so stays
// precise however far that is from the origin.
func (l *Lens) Relative(point world.Vec3) world.Vec3 {
	return point.Sub(l.Target).Add(l.Forward.Mul(l.Distance))
}

// PixelsPerUnit is the picture's scale at a depth.
func (l *Lens) PixelsPerUnit(depth float64) float64 {
	if l.Flat {
		depth = l.Distance
	}
	return l.Focal / depth
}

// FlatDepth is how far a flat view sees, both before and behind its eye.
func (l *Lens) FlatDepth() float64 { return l.Distance * flatDepth }

// Project finds a point's pixel, which may lie outside the picture, and its
// depth. It reports false for a point that is behind the eye or not finite.
func (l *Lens) Project(point world.Vec3) (x, y, depth float64, ok bool) {
	p := l.Relative(point)
	depth = p.Dot(l.Forward)
	scale := l.PixelsPerUnit(depth)
	x, y = float64(l.Size.X)/2+p.Dot(l.Right)*scale, float64(l.Size.Y)/2-p.Dot(l.Upward)*scale
	return x, y, depth, scale > 0 && world.Finite(world.Vec3{x, y, depth})
}

// Ray is the line of sight through a pixel. Its direction has unit length.
func (l *Lens) Ray(x, y float64) (origin, direction world.Vec3) {
	offset, direction := l.relativeRay(x, y)
	return l.Position().Add(offset), direction
}

func (l *Lens) relativeRay(x, y float64) (origin, direction world.Vec3) {
	across := l.Right.Mul((x - float64(l.Size.X)/2) / l.Focal).Add(l.Upward.Mul((float64(l.Size.Y)/2 - y) / l.Focal))
	if l.Flat {
		return across.Mul(l.Distance).Sub(l.Forward.Mul(l.FlatDepth())), l.Forward
	}
	return world.Vec3{}, l.Forward.Add(across).Normalize()
}

// Unproject is the point at a pixel and a depth. It undoes [Lens.Project].
func (l *Lens) Unproject(x, y, depth float64) world.Vec3 {
	origin, direction := l.relativeRay(x, y)
	along := (depth - origin.Dot(l.Forward)) / direction.Dot(l.Forward)
	return l.Position().Add(origin.Add(direction.Mul(along)))
}
