//nolint:unconvert // the conversions stop products from being fused
package chunk

import "math"

// The arithmetic here is part of the file format: any change to an operation or
// to their order makes old files unreadable. It follows the order that Bullet
// computes in, which makes its predictions exact there and close elsewhere.
// Every product is converted explicitly, since Go may otherwise fuse it with an
// addition on some processors. Values are structs, since arrays don't stay in registers.

type float interface{ float32 | float64 }

type (
	vector[F float] struct{ x, y, z F }
	quat[F float]   struct{ x, y, z, w F }
	matrix[F float] struct{ x, y, z vector[F] } // by rows

	vec = vector[float64]
)

func sqrt[F float](v F) F { return F(math.Sqrt(float64(v))) }

func (a vector[F]) add(b vector[F]) vector[F] { return vector[F]{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vector[F]) sub(b vector[F]) vector[F] { return vector[F]{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vector[F]) times(s F) vector[F]       { return vector[F]{F(a.x * s), F(a.y * s), F(a.z * s)} }
func (a vector[F]) dot(b vector[F]) F         { return F(a.x*b.x) + F(a.y*b.y) + F(a.z*b.z) }
func (a vector[F]) unit() vector[F]           { return a.times(1 / sqrt(a.dot(a))) }
func (a vector[F]) wide() vec                 { return vec{float64(a.x), float64(a.y), float64(a.z)} }

func (a vector[F]) abs() vec {
	return vec{math.Abs(float64(a.x)), math.Abs(float64(a.y)), math.Abs(float64(a.z))}
}

func (a vector[F]) cross(b vector[F]) vector[F] {
	return vector[F]{F(a.y*b.z) - F(a.z*b.y), F(a.z*b.x) - F(a.x*b.z), F(a.x*b.y) - F(a.y*b.x)}
}

// without removes the part along a unit vector.
func (a vector[F]) without(axis vector[F]) vector[F] { return a.sub(axis.times(a.dot(axis))) }

func (q quat[F]) norm2() F { return F(q.x*q.x) + F(q.y*q.y) + F(q.z*q.z) + F(q.w*q.w) }

// sinCos is a Taylor series for angles within π/8. The library's may differ between systems.
func sinCos(x float64) (sin, cos float64) {
	square := float64(x * x)
	sin, cos = 1, 1
	for _, factors := range &seriesFactors {
		sin = 1 - float64(float64(square*factors[0])*sin)
		cos = 1 - float64(float64(square*factors[1])*cos)
	}
	return float64(sin * x), cos
}

var seriesFactors = [6][2]float64{
	{1. / 156, 1. / 132}, {1. / 110, 1. / 90}, {1. / 72, 1. / 56}, {1. / 42, 1. / 30}, {1. / 20, 1. / 12}, {1. / 6, 1. / 2},
}

// quatOf is a rotation matrix's quaternion, as an engine derives it.
func quatOf[F float](m *matrix[F]) quat[F] {
	switch trace := m.x.x + m.y.y + m.z.z; {
	case trace > 0:
		root := sqrt(trace + 1)
		s := 0.5 / root
		return quat[F]{F((m.z.y - m.y.z) * s), F((m.x.z - m.z.x) * s), F((m.y.x - m.x.y) * s), F(root * 0.5)}
	case m.x.x >= m.y.y && m.x.x >= m.z.z:
		root := sqrt(m.x.x - m.y.y - m.z.z + 1)
		s := 0.5 / root
		return quat[F]{F(root * 0.5), F((m.y.x + m.x.y) * s), F((m.z.x + m.x.z) * s), F((m.z.y - m.y.z) * s)}
	case m.y.y >= m.z.z:
		root := sqrt(m.y.y - m.z.z - m.x.x + 1)
		s := 0.5 / root
		return quat[F]{F((m.y.x + m.x.y) * s), F(root * 0.5), F((m.z.y + m.y.z) * s), F((m.x.z - m.z.x) * s)}
	}
	root := sqrt(m.z.z - m.x.x - m.y.y + 1)
	s := 0.5 / root
	return quat[F]{F((m.z.x + m.x.z) * s), F((m.z.y + m.y.z) * s), F(root * 0.5), F((m.y.x - m.x.y) * s)}
}

// wideQuatOf is the same quaternion, as physbed's adapters derive it.
func wideQuatOf(x, y, z vec) quat[float64] {
	switch trace := x.x + y.y + z.z; {
	case trace > 0:
		s := 0.5 / math.Sqrt(trace+1)
		return quat[float64]{(z.y - y.z) * s, (x.z - z.x) * s, (y.x - x.y) * s, 0.25 / s}
	case x.x >= y.y && x.x >= z.z:
		s := 0.5 / math.Sqrt(1+x.x-y.y-z.z)
		return quat[float64]{0.25 / s, (x.y + y.x) * s, (x.z + z.x) * s, (z.y - y.z) * s}
	case y.y >= z.z:
		s := 0.5 / math.Sqrt(1+y.y-x.x-z.z)
		return quat[float64]{(x.y + y.x) * s, 0.25 / s, (y.z + z.y) * s, (x.z - z.x) * s}
	}
	s := 0.5 / math.Sqrt(1+z.z-x.x-y.y)
	return quat[float64]{(x.z + z.x) * s, (y.z + z.y) * s, 0.25 / s, (y.x - x.y) * s}
}

func matrixOf[F float](q quat[F]) matrix[F] {
	s := 2 / q.norm2()
	xs, ys, zs := F(q.x*s), F(q.y*s), F(q.z*s)
	wx, wy, wz := F(q.w*xs), F(q.w*ys), F(q.w*zs)
	xx, xy, xz := F(q.x*xs), F(q.x*ys), F(q.x*zs)
	yy, yz, zz := F(q.y*ys), F(q.y*zs), F(q.z*zs)
	return matrix[F]{
		vector[F]{1 - (yy + zz), xy - wz, xz + wy},
		vector[F]{xy + wz, 1 - (xx + zz), yz - wx},
		vector[F]{xz - wy, yz + wx, 1 - (xx + yy)},
	}
}

// spin turns a quaternion by an angular velocity for a time, by the exponential map.
func spin[F float](q quat[F], velocity vector[F], dt, epsilon F) quat[F] {
	var speed F
	if square := velocity.dot(velocity); square > epsilon {
		speed = sqrt(square)
	}
	if F(speed*dt) > math.Pi/4 {
		speed = math.Pi / 4 / dt
	}
	sin, cos := sinCos(float64(F(F(0.5*speed) * dt)))
	scale := F(sin) / speed
	if speed < 0.001 {
		scale = F(0.5*dt) - F(F(F(F(F(dt*dt)*dt)*0.020833333333)*speed)*speed)
	}
	v, w := velocity.times(scale), F(cos)
	q = quat[F]{
		F(w*q.x) + F(v.x*q.w) + F(v.y*q.z) - F(v.z*q.y),
		F(w*q.y) + F(v.y*q.w) + F(v.z*q.x) - F(v.x*q.z),
		F(w*q.z) + F(v.z*q.w) + F(v.x*q.y) - F(v.y*q.x),
		F(w*q.w) - F(v.x*q.x) - F(v.y*q.y) - F(v.z*q.z),
	}
	shrink := 1 / sqrt(q.norm2())
	return quat[F]{F(q.x * shrink), F(q.y * shrink), F(q.z * shrink), F(q.w * shrink)}
}

// tensorRow is the row, for one row of a rotation, of a diagonal tensor turned by it.
func tensorRow[F float](m *matrix[F], row, diagonal vector[F]) vector[F] {
	scaled := vector[F]{F(row.x * diagonal.x), F(row.y * diagonal.y), F(row.z * diagonal.z)}
	return vector[F]{m.x.dot(scaled), m.y.dot(scaled), m.z.dot(scaled)}
}
