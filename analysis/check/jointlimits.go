package check

import (
	"fmt"
	"math"

	"github.com/physbed/physbed/analysis/why"
	"github.com/physbed/physbed/world"
)

func init() {
	register(rule{
		Kind: Kind{"joint-limits", Warning, "Limits beyond a full turn", 1.5, "the largest limit, in turns"},
		joint: func(s *scene, j link) {
			if j.Type == world.HingeJoint {
				jointLimits(s, j, j.Limits.Value, -1)
			}
			for axis := 3; axis < len(j.Axes); axis++ {
				jointLimits(s, j, j.Axes[axis].Limits.Value, axis)
			}
		},
	})
}

func jointLimits(s *scene, j link, limits [2]float64, axis int) {
	const endless = 1e4 // from here on, a figure stands for no limit
	for _, limit := range limits {
		if size := math.Abs(limit); !(size > 1.001*s.limit*2*math.Pi && size < endless) || limits[0] > limits[1] {
			continue
		}
		s.foundAt(j.Joint, axisField(axis, "limits")).say("%v is limited from %v to %v radians, which reaches %v turns. It will swing as if it had no limit, or stop in the wrong place.",
			j, limits[0], limits[1], math.Abs(limit)/(2*math.Pi)).
			hint(fmt.Sprintf("If those are degrees, give %s and %s instead.", why.Number(limits[0]*math.Pi/180), why.Number(limits[1]*math.Pi/180)))
	}
}

// axisField is the path of a field of one of a joint's axes, or for -1, of its only one.
func axisField(axis int, name string) string {
	if axis < 0 {
		return name
	}
	return fmt.Sprintf("axes[%d].%s", axis, name)
}
