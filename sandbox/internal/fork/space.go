package fork

import (
	"math"

	"github.com/physbed/physbed/sandbox/internal/bullet"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// largest bounds lengths and speeds, in metres. Bullet squares them in 32 bits.
const largest = 1e8

// space converts between a source's units and the metres that Bullet is tuned for.
type space struct {
	meters float64    // in a unit
	origin world.Vec3 // where Bullet's origin lies, in the source's units
	single bool       // the source holds 32-bit floats
	flat   int        // the axis that a 2D world lacks, or -1
}

func spaceOf(frame *world.Frame) space {
	settings := frame.Settings
	s := space{meters: settings.MetersPerUnit, single: settings.FloatBits != 64, flat: FlatAxis(settings)}
	if s.single {
		return s
	}
	// A double-precision engine is at ease far from the origin, where our floats are not.
	for i := range frame.Bodies {
		if body := &frame.Bodies[i]; body.Motion == world.Dynamic && body.Finite() {
			if body.Position.Len()*s.meters > 500 {
				s.origin = body.Position
			}
			break
		}
	}
	return s
}

// FlatAxis is the axis that a 2D world lacks, or -1.
func FlatAxis(settings *world.Settings) int {
	switch {
	case settings.Dimensions != 2:
		return -1
	case settings.Up == world.AxisZ:
		return 1
	}
	return 2
}

func (s space) converts() bool { return s.meters != 1 || s.origin != world.Vec3{} }

func (s space) pointIn(p world.Vec3) world.Vec3 { return p.Sub(s.origin).Mul(s.meters) }

func (s space) poseIn(p world.Pose) bullet.Pose {
	return bullet.Pose{Position: s.pointIn(p.Position), Rotation: p.Rotation.Normalize()}
}

// localIn converts a pose that is relative to a body.
func (s space) localIn(p world.Pose) bullet.Pose {
	return bullet.Pose{Position: p.Position.Mul(s.meters), Rotation: p.Rotation.Normalize()}
}

func (s space) pointOut(p world.Vec3) world.Vec3 { return s.round(p.Mul(1 / s.meters).Add(s.origin)) }

func (s space) vectorOut(v world.Vec3) world.Vec3 { return s.round(v.Mul(1 / s.meters)) }

func (s space) lengthOut(x float64) float64 { return s.roundOne(x / s.meters) }

func (s space) round(v world.Vec3) world.Vec3 {
	return world.Vec3{s.roundOne(v[0]), s.roundOne(v[1]), s.roundOne(v[2])}
}

func (s space) roundOne(x float64) float64 {
	if s.single {
		return float64(float32(x))
	}
	return x
}

// modest reports whether vectors, in metres, are finite and small enough to simulate.
func modest(vectors ...world.Vec3) bool {
	return lo.EveryBy(vectors, func(v world.Vec3) bool { return math.Abs(v[0])+math.Abs(v[1])+math.Abs(v[2]) < largest })
}

func isRotation(q world.Quat) bool {
	length := q.Len()
	return length > 1e-6 && length < 1e6
}

// clamp keeps a number within bounds, and makes a NaN the lower one.
func clamp(x, lower, upper float64) float64 {
	if !(x > lower) {
		return lower
	}
	return min(x, upper)
}

func unit(p world.Pose) world.Pose {
	return world.Pose{Position: p.Position, Rotation: p.Rotation.Normalize()}
}
