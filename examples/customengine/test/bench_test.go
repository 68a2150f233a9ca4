package test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/physbed/physbed/internal/source"
	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/internal/testkit/tumble"
	"github.com/physbed/physbed/world"
)

// BenchmarkRowSchemaSnoop gives each adapter's time for 10 MB, from frames of about that size.
func BenchmarkRowSchemaSnoop(b *testing.B) {
	_, ours, _ := start(b, tumble.Game(b), "--bodies", "11000", "--steps", "1")
	bullet := testkit.StartDemoGame(b, testkit.DemoGame(b), "--bodies", "10000", "--frames", "1", "--wait")
	b.Run("snoop-custom", func(b *testing.B) {
		var games [2]world.Live
		for i, name := range []string{ours, "pid:" + strconv.Itoa(bullet.Pid())} {
			opened, err := source.Open(b.Context(), name, []source.Options{options(b), {}}[i])
			check(b, err)
			defer opened.Close()
			games[i] = opened.(world.Live)
		}
		const frames = 60
		var times [2][]float64
		var cost [2]world.ReadCost
		for range frames {
			for i, game := range games {
				cost[i] = next(b, game).Cost
				times[i] = append(times[i], cost[i].Milliseconds*10e6/float64(cost[i].Bytes))
			}
		}
		b.Logf("a frame of the example has %d bytes, and one of Bullet %d", cost[0].Bytes, cost[1].Bytes)
		for i, unit := range []string{"ours-ms", "baseline-ms"} {
			slices.Sort(times[i])
			b.ReportMetric(times[i][frames/2], unit)
		}
	})
}
