//go:build linux

package ui

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/physbed/physbed/internal/testkit"
)

var soakFor = flag.Duration("soak", 0, "how long to watch a live game while measuring memory, such as 1h")

func TestMemoryHoldsStillWhileALiveGameIsWatched(t *testing.T) {
	if *soakFor == 0 {
		t.Skip("it takes long; give -soak 1h -timeout 2h")
	}
	game := testkit.StartDemoGame(t, testkit.DemoGameWithSDK(t))
	d := startWindow(t, fmt.Sprint("pid:", game.Pid()))
	d.call("play.history", 16) // so that it is full early
	d.call("select.body", "wrecking ball")
	d.call("panel.profiler")
	const samples = 10
	var heap, resident [samples]float64
	for i := range samples {
		time.Sleep(*soakFor / samples)
		s := d.ask(question{Heap: true})
		heap[i], resident[i] = s.HeapMB, d.memoryMB("VmRSS")
		t.Logf("frame %d: %.0f MB of heap, %.0f MB resident", s.Position, heap[i], resident[i])
	}
	for name, used := range map[string][]float64{"heap": heap[:], "resident memory": resident[:]} {
		if early, late := median(used[3:6]), median(used[7:]); late > 1.1*early {
			t.Errorf("the %s grew from %.0f to %.0f MB", name, early, late)
		}
	}
}
