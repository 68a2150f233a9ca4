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
	game, ours, _ := start(b, tumble.Game(b), "--bodies", "11000", "--steps", "1")
	bullet := testkit.StartDemoGame(b, testkit.DemoGame(b), "--bodies", "10000", "--frames", "1", "--wait")
	var games [2]world.Live
	for i, name := range []string{ours, "pid:" + strconv.Itoa(bullet.Pid())} {
		unpaced := []source.Options{options(b), {}}[i]
		unpaced.Rate = 1000
		opened, err := source.Open(b.Context(), name, unpaced)
		check(b, err)
		defer opened.Close()
		games[i] = opened.(world.Live)
	}
	b.Run("snoop-custom", func(b *testing.B) { compareSnoops(b, games, 15, func() {}) })
	b.Run("info/snoop-custom-stepping", func(b *testing.B) {
		// After 60 steps the bodies would sleep, and have no contacts.
		compareSnoops(b, games, 5, func() { game.Send(""); awaitBodies(game) })
	})
}

// compareSnoops takes the two games in batches, so that each pays for collecting its own garbage.
func compareSnoops(b *testing.B, games [2]world.Live, batches int, step func()) {
	const batch = 8
	var times [2][]float64
	var last [2]*world.Frame
	for range batches {
		for i, game := range games {
			total := 0.0
			for range batch {
				if i == 0 {
					step()
				}
				last[i] = next(b, game)
				total += last[i].Cost.Milliseconds * 10e6 / float64(last[i].Cost.Bytes)
			}
			times[i] = append(times[i], total/batch)
		}
	}
	for i, unit := range []string{"ours-ms", "baseline-ms"} {
		b.Logf("%s: %d bytes, %d bodies, %d contacts", last[i].Settings.Engine, last[i].Cost.Bytes, len(last[i].Bodies), len(last[i].Contacts))
		slices.Sort(times[i])
		b.ReportMetric(times[i][batches/2], unit)
	}
}
