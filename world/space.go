package world

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Vec3 is a point or a direction.
type Vec3 = mgl64.Vec3

// Quat is a rotation. Its zero value is not the identity: use [NoRotation].
type Quat = mgl64.Quat

// NoRotation is the identity.
func NoRotation() Quat { return Quat{W: 1} }

// QuatOf builds a quaternion from the order that files use.
func QuatOf(x, y, z, w float64) Quat { return Quat{W: w, V: Vec3{x, y, z}} }

// QuatFromRows derives a rotation from a matrix's rows. A NaN stays a NaN, and
// a matrix that is no rotation gives a quaternion that is not of unit length.
func QuatFromRows(r0, r1, r2 Vec3) Quat {
	switch trace := r0[0] + r1[1] + r2[2]; {
	case trace > 0:
		s := 0.5 / math.Sqrt(trace+1)
		return QuatOf((r2[1]-r1[2])*s, (r0[2]-r2[0])*s, (r1[0]-r0[1])*s, 0.25/s)
	case r0[0] >= r1[1] && r0[0] >= r2[2]:
		s := 0.5 / math.Sqrt(1+r0[0]-r1[1]-r2[2])
		return QuatOf(0.25/s, (r0[1]+r1[0])*s, (r0[2]+r2[0])*s, (r2[1]-r1[2])*s)
	case r1[1] >= r2[2]:
		s := 0.5 / math.Sqrt(1+r1[1]-r0[0]-r2[2])
		return QuatOf((r0[1]+r1[0])*s, 0.25/s, (r1[2]+r2[1])*s, (r0[2]-r2[0])*s)
	default:
		s := 0.5 / math.Sqrt(1+r2[2]-r0[0]-r1[1])
		return QuatOf((r0[2]+r2[0])*s, (r1[2]+r2[1])*s, 0.25/s, (r1[0]-r0[1])*s)
	}
}

// Pose places one space in another.
type Pose struct {
	Position Vec3
	Rotation Quat
}

// At is a pose with no rotation.
func At(position Vec3) Pose { return Pose{position, NoRotation()} }

// Apply takes a point from the pose's own space to the space around it.
func (p Pose) Apply(point Vec3) Vec3 { return p.Position.Add(p.Rotation.Rotate(point)) }

// Mul places child, which is given in p's space, in the space around p.
func (p Pose) Mul(child Pose) Pose {
	return Pose{p.Apply(child.Position), p.Rotation.Mul(child.Rotation)}
}

// Inverse undoes a pose whose rotation has unit length.
func (p Pose) Inverse() Pose {
	back := p.Rotation.Conjugate()
	return Pose{back.Rotate(p.Position.Mul(-1)), back}
}

// Finite reports whether the pose has no NaN or infinity.
func (p Pose) Finite() bool {
	return Finite(p.Position) && Finite(p.Rotation.V) && Finite(Vec3{p.Rotation.W})
}

// Finite reports whether v has no NaN or infinity.
func Finite(v Vec3) bool { return v[0]*0+v[1]*0+v[2]*0 == 0 }

// Scaled multiplies two vectors lane by lane.
func Scaled(v, scale Vec3) Vec3 { return Vec3{v[0] * scale[0], v[1] * scale[1], v[2] * scale[2]} }

// Bounds is a box along the axes.
type Bounds struct {
	Min Vec3 `scene:"min,required"`
	Max Vec3 `scene:"max,required"`
}

// EmptyBounds holds nothing, and grows to whatever is added.
func EmptyBounds() Bounds {
	inf := math.Inf(1)
	return Bounds{Vec3{inf, inf, inf}, Vec3{-inf, -inf, -inf}}
}

// BoundsOf encloses the points that are finite.
func BoundsOf(points ...Vec3) Bounds {
	bounds := EmptyBounds()
	for _, point := range points {
		if Finite(point) {
			bounds = bounds.Add(point)
		}
	}
	return bounds
}

// BoundsAround is the box with that centre and those half extents.
func BoundsAround(center, half Vec3) Bounds { return Bounds{center.Sub(half), center.Add(half)} }

// Empty reports whether the box holds no point, as when it has a NaN.
func (b Bounds) Empty() bool {
	return !(b.Min[0] <= b.Max[0] && b.Min[1] <= b.Max[1] && b.Min[2] <= b.Max[2]) //nolint:staticcheck // NaN compares false both ways
}

// Finite reports whether the box is neither empty nor endless.
func (b Bounds) Finite() bool { return Finite(b.Min) && Finite(b.Max) }

// Center is the middle of the box.
func (b Bounds) Center() Vec3 { return b.Min.Add(b.Max).Mul(0.5) }

// Size is the box's full extent.
func (b Bounds) Size() Vec3 { return b.Max.Sub(b.Min) }

// Add grows the box to hold a point. It passes over NaN.
func (b Bounds) Add(point Vec3) Bounds { return b.Union(Bounds{point, point}) }

// Union grows the box to hold another. It passes over NaN.
func (b Bounds) Union(other Bounds) Bounds {
	for i := range 3 {
		if other.Min[i] < b.Min[i] {
			b.Min[i] = other.Min[i]
		}
		if other.Max[i] > b.Max[i] {
			b.Max[i] = other.Max[i]
		}
	}
	return b
}

// Grow moves every face outwards.
func (b Bounds) Grow(by float64) Bounds {
	return Bounds{b.Min.Sub(Vec3{by, by, by}), b.Max.Add(Vec3{by, by, by})}
}

// Overlaps reports whether two boxes touch.
func (b Bounds) Overlaps(other Bounds) bool {
	return b.Min[0] <= other.Max[0] && b.Max[0] >= other.Min[0] &&
		b.Min[1] <= other.Max[1] && b.Max[1] >= other.Min[1] &&
		b.Min[2] <= other.Max[2] && b.Max[2] >= other.Min[2]
}

// Gap is the distance between two boxes.
func (b Bounds) Gap(other Bounds) float64 {
	var apart Vec3
	for i := range apart {
		apart[i] = max(0, b.Min[i]-other.Max[i], other.Min[i]-b.Max[i])
	}
	return apart.Len()
}

// Moved encloses the box after it is placed by a pose. An endless box stays endless.
func (b Bounds) Moved(pose Pose) Bounds {
	if !b.Finite() {
		return b
	}
	m, half := pose.Rotation.Mat4(), b.Size().Mul(0.5)
	var extent Vec3
	for i := range 3 {
		extent[i] = math.Abs(m[i])*half[0] + math.Abs(m[4+i])*half[1] + math.Abs(m[8+i])*half[2]
	}
	return BoundsAround(pose.Apply(b.Center()), extent)
}

// RotationFromX is the shortest turn that takes the X axis to a direction, or none for a zero one.
func RotationFromX(direction Vec3) Quat {
	length := direction.Len()
	if length == 0 {
		return NoRotation()
	}
	halfway := QuatOf(0, 0-direction[2], direction[1], length+direction[0])
	if halfway.Len() < 1e-9*length {
		return QuatOf(0, 0, 1, 0)
	}
	return halfway.Scale(1 / halfway.Len())
}

// Corner is one of the box's eight corners: each of index's three bits picks Max on its axis.
func (b Bounds) Corner(index int) Vec3 {
	corner := b.Min
	for axis := range 3 {
		if index>>axis&1 != 0 {
			corner[axis] = b.Max[axis]
		}
	}
	return corner
}

// TurnBetween is the axis of the shortest turn from one rotation to another, as long as its angle.
func TurnBetween(from, to Quat) Vec3 {
	turn := to.Mul(from.Conjugate())
	sine := turn.V.Len()
	if sine < 1e-12 {
		return Vec3{}
	}
	return turn.V.Mul(math.Copysign(2*math.Atan2(sine, math.Abs(turn.W))/sine, turn.W))
}

// NearestAxis is the unit vector along an axis, either way, that is nearest to a direction.
func NearestAxis(v Vec3) (axis Vec3) {
	best := 0
	for i := range v {
		if math.Abs(v[i]) > math.Abs(v[best]) {
			best = i
		}
	}
	axis[best] = math.Copysign(1, v[best])
	return axis
}

// UnitOr is v at length 1, or the fallback if v has no direction.
func UnitOr(v, fallback Vec3) Vec3 {
	if unit := v.Mul(1 / v.Len()); Finite(unit) {
		return unit
	}
	return fallback
}
