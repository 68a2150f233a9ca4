package chunk

import "math"

// The arithmetic here is part of the file format: any change to an operation or
// to their order makes old files unreadable. It follows the order that Bullet
// computes in, which makes its predictions exact there and close elsewhere.
// Every product is converted explicitly, since Go may otherwise fuse it with an
// addition on some processors.

type float interface{ float32 | float64 }

func mul[F float](a, b F) F { return F(a * b) }

func sqrt[F float](v F) F { return F(math.Sqrt(float64(v))) }

func dot[F float](a, b [3]F) F { return mul(a[0], b[0]) + mul(a[1], b[1]) + mul(a[2], b[2]) }

func norm2[F float](q *[4]F) F { return dot([3]F(q[:]), [3]F(q[:])) + mul(q[3], q[3]) }

// sinCos is a Taylor series for angles within π/8. The library's may differ between systems.
func sinCos(x float64) (sin, cos float64) {
	square := mul(x, x)
	sin, cos = 1, 1
	for _, factors := range &seriesFactors {
		sin = 1 - mul(mul(square, factors[0]), sin)
		cos = 1 - mul(mul(square, factors[1]), cos)
	}
	return mul(sin, x), cos
}

var seriesFactors = [6][2]float64{
	{1. / 156, 1. / 132}, {1. / 110, 1. / 90}, {1. / 72, 1. / 56}, {1. / 42, 1. / 30}, {1. / 20, 1. / 12}, {1. / 6, 1. / 2},
}

// quatOf is a rotation matrix's quaternion, as an engine derives it.
func quatOf[F float](m *[3][3]F) (q [4]F) {
	if trace := m[0][0] + m[1][1] + m[2][2]; trace > 0 {
		root := sqrt(trace + 1)
		s := 0.5 / root
		return [4]F{mul(m[2][1]-m[1][2], s), mul(m[0][2]-m[2][0], s), mul(m[1][0]-m[0][1], s), mul(root, 0.5)}
	}
	i, j, k := largestDiagonal(m)
	root := sqrt(m[i][i] - m[j][j] - m[k][k] + 1)
	s := 0.5 / root
	q[i], q[j], q[k], q[3] = mul(root, 0.5), mul(m[j][i]+m[i][j], s), mul(m[k][i]+m[i][k], s), mul(m[k][j]-m[j][k], s)
	return q
}

func largestDiagonal[F float](m *[3][3]F) (i, j, k int) {
	switch {
	case m[0][0] >= m[1][1] && m[0][0] >= m[2][2]:
		return 0, 1, 2
	case m[1][1] >= m[2][2]:
		return 1, 2, 0
	}
	return 2, 0, 1
}

// wideQuatOf is the same quaternion, as physbed's adapters derive it.
func wideQuatOf(m *[3][3]float64) (q [4]float64) {
	if trace := m[0][0] + m[1][1] + m[2][2]; trace > 0 {
		s := 0.5 / sqrt(trace+1)
		return [4]float64{mul(m[2][1]-m[1][2], s), mul(m[0][2]-m[2][0], s), mul(m[1][0]-m[0][1], s), 0.25 / s}
	}
	i, j, k := largestDiagonal(m)
	low, high := min(j, k), max(j, k)
	s := 0.5 / sqrt(1+m[i][i]-m[low][low]-m[high][high])
	q[i], q[j], q[k], q[3] = 0.25/s, mul(m[j][i]+m[i][j], s), mul(m[k][i]+m[i][k], s), mul(m[k][j]-m[j][k], s)
	return q
}

func matrixOf[F float](q *[4]F) [3][3]F {
	s := 2 / norm2(q)
	xs, ys, zs := mul(q[0], s), mul(q[1], s), mul(q[2], s)
	wx, wy, wz := mul(q[3], xs), mul(q[3], ys), mul(q[3], zs)
	xx, xy, xz := mul(q[0], xs), mul(q[0], ys), mul(q[0], zs)
	yy, yz, zz := mul(q[1], ys), mul(q[1], zs), mul(q[2], zs)
	return [3][3]F{{1 - (yy + zz), xy - wz, xz + wy}, {xy + wz, 1 - (xx + zz), yz - wx}, {xz - wy, yz + wx, 1 - (xx + yy)}}
}

// spin turns a quaternion by an angular velocity for a time, by the exponential map.
func spin[F float](q *[4]F, velocity [3]F, dt, epsilon F) [4]F {
	var speed F
	if square := dot(velocity, velocity); square > epsilon {
		speed = sqrt(square)
	}
	if mul(speed, dt) > math.Pi/4 {
		speed = math.Pi / 4 / dt
	}
	sin, cos := sinCos(float64(mul(mul(0.5, speed), dt)))
	scale := F(sin) / speed
	if speed < 0.001 {
		scale = mul(0.5, dt) - mul(mul(mul(mul(mul(dt, dt), dt), 0.020833333333), speed), speed)
	}
	x, y, z, w := mul(velocity[0], scale), mul(velocity[1], scale), mul(velocity[2], scale), F(cos)
	turned := [4]F{
		mul(w, q[0]) + mul(x, q[3]) + mul(y, q[2]) - mul(z, q[1]),
		mul(w, q[1]) + mul(y, q[3]) + mul(z, q[0]) - mul(x, q[2]),
		mul(w, q[2]) + mul(z, q[3]) + mul(x, q[1]) - mul(y, q[0]),
		mul(w, q[3]) - mul(x, q[0]) - mul(y, q[1]) - mul(z, q[2]),
	}
	shrink := 1 / sqrt(norm2(&turned))
	return [4]F{mul(turned[0], shrink), mul(turned[1], shrink), mul(turned[2], shrink), mul(turned[3], shrink)}
}

// tensorOf is a diagonal tensor, turned by a rotation.
func tensorOf[F float](m *[3][3]F, diagonal [3]F) (tensor [3][3]F) {
	for i := range m {
		scaled := [3]F{mul(m[i][0], diagonal[0]), mul(m[i][1], diagonal[1]), mul(m[i][2], diagonal[2])}
		tensor[i] = [3]F{dot(m[0], scaled), dot(m[1], scaled), dot(m[2], scaled)}
	}
	return tensor
}
