package gltf

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/samber/lo"

	"github.com/physbed/physbed/world"
)

var unitScale = world.Vec3{1, 1, 1}

func quatOf(v *[4]float64) world.Quat {
	if v == nil {
		return world.NoRotation()
	}
	return world.QuatOf(v[0], v[1], v[2], v[3]).Normalize()
}

func arrayOf(q world.Quat) *[4]float64 {
	q = q.Scale(1 / q.Len())
	lane := func(v float64) float64 { return min(max(v, -1), 1) }
	return &[4]float64{lane(q.V[0]), lane(q.V[1]), lane(q.V[2]), lane(q.W)}
}

func compose(pose world.Pose, scale world.Vec3) mgl64.Mat4 {
	return mgl64.Translate3D(pose.Position.Elem()).Mul4(pose.Rotation.Mat4()).Mul4(mgl64.Scale3D(scale.Elem()))
}

func (n *node) matrix() mgl64.Mat4 {
	if n.Matrix != nil {
		return *n.Matrix
	}
	return compose(world.Pose{Position: n.Translation, Rotation: quatOf(n.Rotation)}, lo.FromPtrOr(n.Scale, unitScale))
}

// decompose splits a matrix, and reports whether it also has a shear, which the parts leave out.
func decompose(m mgl64.Mat4) (pose world.Pose, scale world.Vec3, sheared bool) {
	var axes [3]world.Vec3
	for i := range axes {
		if scale[i] = m.Col(i).Vec3().Len(); math.Abs(scale[i]-1) < 1e-6 { // files store float32
			scale[i] = 1
		}
		if i == 0 && m.Mat3().Det() < 0 {
			scale[i] = -scale[i]
		}
		axes[i] = m.Col(i).Vec3().Mul(1 / scale[i])
	}
	for i := range axes {
		if scale[i] == 0 {
			axes[i] = axes[(i+1)%3].Cross(axes[(i+2)%3])
		}
	}
	rows := mgl64.Mat3FromCols(axes[0], axes[1], axes[2])
	pose = world.At(m.Col(3).Vec3())
	if rotation := world.QuatFromRows(rows.Rows()); world.Finite(rotation.V) {
		pose.Rotation = rotation.Scale(1 / rotation.Len())
	}
	return pose, scale, math.Abs(axes[0].Dot(axes[1]))+math.Abs(axes[1].Dot(axes[2]))+math.Abs(axes[2].Dot(axes[0])) > 1e-3
}
