package geom

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/physbed/physbed/world"
)

// Solid is how a volume of even density is spread. The zero Solid is nothing.
type Solid struct {
	Volume   float64
	Centroid world.Vec3
	// spread is the mean of (p - Centroid)(p - Centroid)ᵀ, which any linear map carries exactly.
	spread mgl64.Mat3
}

// SolidOf joins the shapes that are not sensors, in their body's space. Where
// shapes overlap, the overlap counts twice, as it does in engines.
func SolidOf(shapes []world.Shape) Solid {
	var whole Solid
	for i := range shapes {
		if !shapes[i].Sensor {
			whole = whole.Join(ShapeSolid(&shapes[i]))
		}
	}
	return whole
}

// ShapeSolid measures a shape in its body's space, without any outer margin. A
// plane and a heightfield have no volume, and an open mesh has that of its hull.
func ShapeSolid(shape *world.Shape) Solid {
	own, frame := unitSolid(shape), frameOf(shape, world.At(world.Vec3{}))
	volume := own.Volume * math.Abs(frame.basis.Det())
	if !(volume > 0) {
		return Solid{}
	}
	return Solid{volume, frame.apply(own.Centroid), frame.basis.Mul3(own.spread).Mul3(frame.basis.Transpose())}
}

func unitSolid(shape *world.Shape) Solid {
	r, h := math.Abs(shape.Radius), math.Abs(shape.HalfHeight)
	ball, rod := 4*math.Pi*r*r*r/3, 2*math.Pi*r*r*h
	round := func(volume, centre, across, along float64) Solid {
		return Solid{volume, world.Vec3{0, centre, 0}, mgl64.Diag3(world.Vec3{across, along, across})}
	}
	switch shape.Type {
	case world.Sphere:
		return round(ball, 0, r*r/5, r*r/5)
	case world.Cylinder:
		return round(rod, 0, r*r/4, h*h/3)
	case world.Cone:
		return round(rod/3, -h/2, 3*r*r/20, 3*h*h/20)
	case world.Capsule:
		whole := rod + ball
		return round(whole, 0, (rod*r*r/4+ball*r*r/5)/whole, (rod*h*h/3+ball*(h*h+3*h*r/4+r*r/5))/whole)
	case world.Hull:
		return hullSolids.get(shape.Mesh, hullSolid)
	case world.TriangleMesh:
		return meshSolids.get(shape.Mesh, meshSolid)
	case world.Plane, world.Heightfield:
		return Solid{}
	default:
		e := shape.HalfExtents
		return Solid{Volume: math.Abs(8 * e[0] * e[1] * e[2]), spread: mgl64.Diag3(world.Scaled(e, e).Mul(1.0 / 3))}
	}
}

var hullSolids, meshSolids meshCache[Solid]

func hullSolid(mesh *world.Mesh) Solid {
	solid, _ := enclosed(hullMesh(mesh))
	return solid
}

func meshSolid(mesh *world.Mesh) Solid {
	if solid, closed := enclosed(mesh); closed {
		return solid
	}
	return hullSolid(mesh)
}

func hullMesh(mesh *world.Mesh) *world.Mesh {
	hull := HullOf(mesh)
	return &world.Mesh{Vertices: hull.Vertices, Triangles: hull.Triangles}
}

// enclosed sums the signed tetrahedra between each triangle and the mesh's middle.
func enclosed(mesh *world.Mesh) (solid Solid, closed bool) {
	middle := mesh.Bounds().Center()
	var volume, area float64
	var first, opening world.Vec3
	var second mgl64.Mat3
	for _, t := range mesh.Triangles {
		a, b, c := mesh.Vertices[t[0]].Sub(middle), mesh.Vertices[t[1]].Sub(middle), mesh.Vertices[t[2]].Sub(middle)
		part, sum := a.Dot(b.Cross(c))/6, a.Add(b).Add(c)
		volume += part
		first = first.Add(sum.Mul(part / 4))
		second = second.Add(outer(a).Add(outer(b)).Add(outer(c)).Add(outer(sum)).Mul(part / 20))
		face := b.Sub(a).Cross(c.Sub(a))
		opening, area = opening.Add(face), area+face.Len()
	}
	if !(math.Abs(volume) > 1e-9*area*math.Sqrt(area)) {
		return Solid{}, false
	}
	centroid := first.Mul(1 / volume)
	return Solid{math.Abs(volume), middle.Add(centroid), second.Mul(1 / volume).Sub(outer(centroid))}, opening.Len() < 1e-4*area
}

func outer(v world.Vec3) mgl64.Mat3 { return v.OuterProd3(v) }

// Join is both solids together.
func (s Solid) Join(other Solid) Solid {
	if s.Volume == 0 {
		return other
	}
	volume := s.Volume + other.Volume
	share, apart := other.Volume/volume, other.Centroid.Sub(s.Centroid)
	spread := s.spread.Mul(1 - share).Add(other.spread.Mul(share)).Add(outer(apart).Mul(share * (1 - share)))
	return Solid{volume, s.Centroid.Add(apart.Mul(share)), spread}
}

// Inertia is the tensor about a point, when the solid has that mass.
func (s Solid) Inertia(mass float64, about world.Vec3) mgl64.Mat3 {
	spread := s.spread.Add(outer(s.Centroid.Sub(about)))
	return mgl64.Ident3().Mul(spread.Trace()).Sub(spread).Mul(mass)
}

// PrincipalAxes splits a symmetric tensor into its moments and the rotation that
// takes their axes to the tensor's space. A diagonal tensor keeps its order.
func PrincipalAxes(tensor mgl64.Mat3) (moments world.Vec3, rotation world.Quat) {
	rotation = world.NoRotation()
	// Jacobi's method: each turn clears one product of inertia.
	for turn, clean := 0, 0; turn < 60 && clean < 3; turn++ {
		axes := rotation.Mat4().Mat3()
		local := axes.Transpose().Mul3(tensor).Mul3(axes)
		moments = local.Diag()
		k, p, q := turn%3, (turn+1)%3, (turn+2)%3
		if !(math.Abs(local.At(p, q)) > 1e-13*(math.Abs(moments[p])+math.Abs(moments[q]))) {
			clean++
			continue
		}
		var axis world.Vec3
		axis[k], clean = 1, 0
		rotation = rotation.Mul(mgl64.QuatRotate(math.Atan(2*local.At(p, q)/(moments[p]-moments[q]))/2, axis))
	}
	return moments, rotation
}
