package check

import (
	"github.com/physbed/physbed/world"
)

func init() {
	register(rule{
		Kind:  Kind{"slow-motion", Warning, "Slow motion", 0.2, "the share by which simulated time may fall behind"},
		needs: []need{needClocks},
		frame: slowMotion,
	})
}

// clock adds up the stretch of frames over which the simulation has been behind.
type clock struct{ simulated, wall, lastWall float64 }

func slowMotion(s *scene) {
	now, before, c := s.frame, s.previous, &s.clock
	if before == nil || !now.Time.Known || !now.WallTime.Known || !before.Time.Known || !before.WallTime.Known {
		*c = clock{}
		return
	}
	simulated, wall := now.Time.Value-before.Time.Value, now.WallTime.Value-before.WallTime.Value
	// One long wait among short ones is a breakpoint, a menu or a load.
	paused := !(simulated > 0) || now.Consistency == world.Stopped || wall > simulated+1 || wall > simulated+0.15 && wall > 5*c.lastWall
	*c = clock{c.simulated + simulated, c.wall + wall, wall}
	if paused || !(c.simulated < (1-s.limit)*c.wall) {
		*c = clock{lastWall: wall}
	}
	if c.wall < 1 {
		return
	}
	s.foundInWorld("", "time").say("The simulation advanced %v s in %v s of real time. Everything moves in slow motion, at %v%% of its speed.", c.simulated, c.wall, 100*c.simulated/c.wall).
		hint("Allow more sub-steps in a frame, pass the real elapsed time to the engine, or make the step cheaper.")
	// Keep just under a second, so that the problem ends when the slowness does.
	c.simulated, c.wall = c.simulated/c.wall*0.99, 0.99
}
