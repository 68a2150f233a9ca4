package geom

import (
	"math"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// Surface is a shape's skin. Triangles wind anticlockwise as seen from outside.
// Its slices may be a mesh's own, so don't change them.
type Surface struct {
	Vertices  []world.Vec3
	Normals   []world.Vec3 // one for each vertex; nil for a triangle mesh or a heightfield
	Triangles [][3]uint32
}

// Tessellate returns a shape's outer surface in its own space: scaled, with its
// outer margin, and not yet placed by its pose. A circle gets that many segments,
// rounded up to a multiple of four. A plane is endless, and gets no triangles.
func Tessellate(shape *world.Shape, segments int) Surface {
	quarter := max(1, (segments+3)/4)
	radius, height, margin := math.Abs(shape.Radius), math.Abs(shape.HalfHeight), shape.OuterMargin()
	if !(margin > 0) || math.IsInf(margin, 0) { //nolint:staticcheck // NaN compares false both ways
		margin = 0
	}
	var profile []profilePoint
	switch shape.Type {
	case world.Plane:
		return Surface{}
	case world.Hull:
		return hullSurface(HullOf(shape.Mesh), shape.Scale, margin)
	case world.TriangleMesh, world.Heightfield:
		return Surface{Vertices: shape.Mesh.Vertices, Triangles: shape.Mesh.Triangles}.scaled(shape.Scale)
	case world.Sphere:
		profile = arc(0, 0, radius, -math.Pi/2, math.Pi/2, 2*quarter)
	case world.Capsule:
		profile = append(arc(0, -height, radius, -math.Pi/2, 0, quarter), arc(0, height, radius, 0, math.Pi/2, quarter)...)
	case world.Cylinder:
		profile = []profilePoint{
			{0, -height, 0, -1}, {radius, -height, 0, -1}, {radius, -height, 1, 0},
			{radius, height, 1, 0}, {radius, height, 0, 1}, {0, height, 0, 1},
		}
	case world.Cone:
		slope := math.Atan2(radius, 2*height)
		profile = slices.Concat([]profilePoint{{0, -height, 0, -1}},
			arc(radius, -height, 0, -math.Pi/2, slope, quarter), arc(0, height, 0, slope, math.Pi/2, quarter))
	default:
		return boxSurface(shape.HalfExtents).scaled(shape.Scale)
	}
	surface := lathe(profile, 4*quarter).scaled(shape.Scale)
	for i, normal := range surface.Normals {
		surface.Vertices[i] = surface.Vertices[i].Add(normal.Mul(margin))
	}
	surface.Triangles = slices.DeleteFunc(surface.Triangles, func(t [3]uint32) bool {
		a, b, c := surface.Vertices[t[0]], surface.Vertices[t[1]], surface.Vertices[t[2]]
		return a == b || b == c || c == a
	})
	return surface
}

// profilePoint is a point of an outline that is turned about Y, with its normal.
type profilePoint struct{ radius, y, normalOut, normalUp float64 }

// exactSincos gives true zeros at right angles, so that poles close.
func exactSincos(angle float64) (sin, cos float64) {
	sin, cos = math.Sincos(angle)
	const grain = 1 << 48
	return math.Round(sin*grain) / grain, math.Round(cos*grain) / grain
}

func arc(centerRadius, centerY, radius, from, to float64, steps int) []profilePoint {
	points := make([]profilePoint, steps+1)
	for i := range points {
		up, out := exactSincos(from + (to-from)*float64(i)/float64(steps))
		points[i] = profilePoint{centerRadius + radius*out, centerY + radius*up, out, up}
	}
	return points
}

func lathe(profile []profilePoint, segments int) Surface {
	var s Surface
	for ring, p := range profile {
		for i := range segments {
			sin, cos := exactSincos(2 * math.Pi * float64(i) / float64(segments))
			s.Vertices = append(s.Vertices, world.Vec3{p.radius * sin, p.y, p.radius * cos})
			s.Normals = append(s.Normals, world.Vec3{p.normalOut * sin, p.normalUp, p.normalOut * cos})
			if ring > 0 {
				here, next, down := uint32(ring*segments+i), uint32(ring*segments+(i+1)%segments), uint32(segments)
				s.Triangles = append(s.Triangles, [3]uint32{here - down, next - down, next}, [3]uint32{here - down, next, here})
			}
		}
	}
	return s
}

func boxSurface(half world.Vec3) Surface {
	var s Surface
	half = world.Vec3{math.Abs(half[0]), math.Abs(half[1]), math.Abs(half[2])}
	for face := range uint32(6) {
		axis, sign := face/2, float64(face%2)*2-1
		var normal world.Vec3
		normal[axis] = sign
		for _, uv := range [4][2]float64{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}} {
			corner := normal
			corner[(axis+1)%3], corner[(axis+2)%3] = uv[0]*sign, uv[1]
			s.Vertices, s.Normals = append(s.Vertices, world.Scaled(corner, half)), append(s.Normals, normal)
		}
		first := 4 * face
		s.Triangles = append(s.Triangles, [3]uint32{first, first + 1, first + 2}, [3]uint32{first, first + 2, first + 3})
	}
	return s
}

// scaled keeps the outside out, also when the scale mirrors.
func (s Surface) scaled(scale world.Vec3) Surface {
	if scale == (world.Vec3{1, 1, 1}) {
		return s
	}
	out := Surface{Vertices: lo.Map(s.Vertices, func(v world.Vec3, _ int) world.Vec3 { return world.Scaled(v, scale) }), Triangles: s.Triangles}
	cofactors := world.Vec3{scale[1] * scale[2], scale[0] * scale[2], scale[0] * scale[1]}
	if scale[0]*scale[1]*scale[2] < 0 {
		cofactors = cofactors.Mul(-1)
		out.Triangles = lo.Map(s.Triangles, func(t [3]uint32, _ int) [3]uint32 { return [3]uint32{t[0], t[2], t[1]} })
	}
	for _, normal := range s.Normals {
		out.Normals = append(out.Normals, world.UnitOr(world.Scaled(normal, cofactors), normal))
	}
	return out
}

func (s Surface) faceNormal(t [3]uint32) world.Vec3 {
	a := s.Vertices[t[0]]
	return world.UnitOr(s.Vertices[t[1]].Sub(a).Cross(s.Vertices[t[2]].Sub(a)), world.Vec3{0, 1, 0})
}

func hullSurface(hull *Hull, scale world.Vec3, margin float64) Surface {
	core := Surface{Vertices: hull.Vertices, Triangles: hull.Triangles}.scaled(scale)
	if margin > 0 && len(core.Vertices) > 0 {
		return core.rounded(margin)
	}
	var s Surface
	for _, t := range core.Triangles {
		first, normal := uint32(len(s.Vertices)), core.faceNormal(t)
		s.Vertices = append(s.Vertices, core.Vertices[t[0]], core.Vertices[t[1]], core.Vertices[t[2]])
		s.Normals = append(s.Normals, normal, normal, normal)
		s.Triangles = append(s.Triangles, [3]uint32{first, first + 1, first + 2})
	}
	return s
}

// rounded grows a convex surface by a margin: its faces move out, and its edges
// and corners get bevels that lie on the true, round surface.
func (s Surface) rounded(margin float64) Surface {
	var points, normals []world.Vec3
	push := func(normal world.Vec3, corners ...uint32) {
		for _, corner := range corners {
			points, normals = append(points, s.Vertices[corner].Add(normal.Mul(margin))), append(normals, normal)
		}
	}
	normalBeside := map[[2]uint32]world.Vec3{}
	for _, t := range s.Triangles {
		normal := s.faceNormal(t)
		push(normal, t[:]...)
		for i, from := range t {
			to := t[(i+1)%3]
			normalBeside[[2]uint32{from, to}] = normal
			const sharp = 0.6 // the cosine between faces whose edge needs a ridge
			if other, ok := normalBeside[[2]uint32{to, from}]; ok && other.Dot(normal) < sharp {
				outward := s.Vertices[to].Sub(s.Vertices[from]).Cross(normal.Sub(other))
				push(world.UnitOr(outward, normal), from, to)
			}
		}
	}
	directions := lathe(arc(0, 0, 1, -math.Pi/2, math.Pi/2, 4), 8).Normals
	for _, direction := range directions {
		_, farthest := lo.MaxIndexBy(s.Vertices, func(a, b world.Vec3) bool { return a.Dot(direction) > b.Dot(direction) })
		push(direction, uint32(farthest))
	}
	corners, triangles := hullIndices(points)
	return Surface{Vertices: gather(points, corners), Normals: gather(normals, corners), Triangles: triangles}
}
