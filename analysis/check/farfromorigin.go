package check

import (
	"math"

	"github.com/physbed/physbed/world"
)

func init() {
	register(rule{
		Kind: Kind{"far-from-origin", Warning, "Too far from the origin", 0.001, "the spacing of floats, in metres"},
		body: func(s *scene, b body) {
			far := max(math.Abs(b.Position[0]), math.Abs(b.Position[1]), math.Abs(b.Position[2]))
			if far*0x1p-23 <= s.limit*s.meter || b.Motion == world.Static || b.Asleep || !b.dynamic && b.speed+b.spin == 0 {
				return
			}
			spacing := floatSpacing(s, far)
			if spacing <= s.limit*s.meter {
				return
			}
			s.foundOn(b, "position").say("%v is %v from the origin, where %d-bit positions move in steps of %v mm. It will jitter, and slow movement will stall.",
				b, s.length(b.Position.Len()), s.settings.FloatBits, 1000*spacing/s.meter).
				hint("Shift the world's origin to follow the player, or use the engine's double-precision build.")
		},
	})
}

// floatSpacing is the step between the engine's floats near a value.
func floatSpacing(s *scene, near float64) float64 {
	_, exponent := math.Frexp(near)
	if s.settings.FloatBits == 64 {
		return math.Ldexp(1, exponent-53)
	}
	return math.Ldexp(1, exponent-24)
}
