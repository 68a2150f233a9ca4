package geom

import (
	"math"

	"github.com/physbed/physbed/world"
)

// Tapered makes a hull that stands for a capsule or a cylinder whose ends differ. Each
// end is a height along Y and a radius.
func Tapered(kind world.ShapeType, bottom, bottomRadius, top, topRadius float64) world.Shape {
	const segments = 24
	rings := 0
	if kind == world.Capsule {
		rings = 4 // to each side of a cap's equator
	}
	shape := world.NewShape(world.Hull)
	shape.Class, shape.Mesh = "tapered "+kind.String(), &world.Mesh{}
	for _, end := range [][2]float64{{top, topRadius}, {bottom, bottomRadius}} {
		for ring := -rings; ring <= rings; ring++ {
			up, across := math.Sincos(math.Pi / 8 * float64(ring))
			for segment := range segments {
				z, x := math.Sincos(2 * math.Pi * float64(segment) / segments)
				shape.Mesh.Vertices = append(shape.Mesh.Vertices, world.Vec3{across * x, up, across * z}.Mul(end[1]).Add(world.Vec3{0, end[0], 0}))
			}
		}
	}
	return shape
}
