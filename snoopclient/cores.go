package snoopclient

import "github.com/physbed/physbed/snoopclient/memory"

const (
	plentyOfCores = 4
	// calmAfter is how many bursts must pass with no sign of a game running before it counts as paused.
	calmAfter = 300
)

// coreShare decides when a snoop may take a second core. On a small machine a
// game that sleeps between steps may wake at any moment, and want its own back.
type coreShare struct{ waryFor int }

// watching passes on a game's state, and notes when it runs.
func (c *coreShare) watching(state stateOf) stateOf {
	return func() memory.State {
		now := state()
		if now == memory.Running {
			c.waryFor = calmAfter
		}
		return now
	}
}

// spare is asked once for each burst.
func (c *coreShare) spare(game memory.State, cores int) bool {
	c.waryFor = max(c.waryFor-1, 0)
	return cores >= plentyOfCores || cores > 1 && (game == memory.Halted || c.waryFor == 0)
}
