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
		opened, err := source.Open(b.Context(), name, []source.Options{options(b), {}}[i])
		check(b, err)
		defer opened.Close()
		games[i] = opened.(world.Live)
	}
	b.Run("snoop-custom", func(b *testing.B) { compareSnoops(b, games, 100, func() {}) })
	b.Run("info/snoop-custom-stepping", func(b *testing.B) {
		// After 60 steps the bodies would sleep, and have no contacts.
		compareSnoops(b, games, 30, func() { game.Send(""); awaitBodies(game) })
	})
}

func compareSnoops(b *testing.B, games [2]world.Live, frames int, before func()) {
	var times [2][]float64
	var last [2]*world.Frame
	for range frames {
		before()
		for i, game := range games {
			last[i] = next(b, game)
			times[i] = append(times[i], last[i].Cost.Milliseconds*10e6/float64(last[i].Cost.Bytes))
		}
	}
	for i, unit := range []string{"ours-ms", "baseline-ms"} {
		b.Logf("%s: %d bytes, %d bodies, %d contacts", last[i].Settings.Engine, last[i].Cost.Bytes, len(last[i].Bodies), len(last[i].Contacts))
		slices.Sort(times[i])
		b.ReportMetric(times[i][frames/2], unit)
	}
}
