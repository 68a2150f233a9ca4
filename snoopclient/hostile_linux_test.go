package snoopclient

import (
	"errors"
	"flag"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/snoopclient/engine"
	"github.com/physbed/physbed/snoopclient/internal/enginetest"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
)

var chaosSnoops = flag.Int("snoops", 1500, "how many times TestChaos snoops")

func sessionOf(t testing.TB, pid int) (*session, *memory.Process) {
	t.Helper()
	process, err := memory.OpenProcess(pid)
	if err != nil {
		t.Fatal(err)
	}
	s, err := openSession(t.Context(), process, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return s, process
}

func FuzzBulletMemory(f *testing.F) {
	s, process := sessionOf(f, startZoo(f, zooProgram(f, "bullet")).Pid())
	enginetest.Fuzz(f, process, engine.Root{Object: s.world.Address(), Engine: "bullet"})
}

func TestChaosGivesSoundFramesAndCallsOnlyWholeStepsClean(t *testing.T) {
	game := testkit.Start(t, testkit.Compile(t, testkit.Build{Name: "chaos", Sources: []string{"testdata/chaos.cpp"}, Packages: []string{"bullet"}}))
	sentinels := map[uint64]bool{}
	for _, text := range strings.Fields(game.Line()) {
		address, _ := strconv.ParseUint(text, 10, 64)
		sentinels[address] = true
	}
	s, process := sessionOf(t, game.Pid())
	game.Send("go")
	counts := map[string]int{}
	for snoops := 0; snoops < *chaosSnoops || counts["clean"] == 0 || counts["with notes"] == 0; snoops++ {
		frame, err := s.read(process.State, 0)
		if errors.Is(err, engine.ErrWorldGone) {
			continue
		} else if err != nil || snoops > 1000**chaosSnoops {
			t.Fatalf("after %d snoops (%v): %v", snoops, counts, err)
		}
		enginetest.CheckFrame(t, frame)
		counts[string(frame.Consistency)]++
		counts["with notes"] += min(1, len(frame.Notes))
		for _, body := range frame.Bodies {
			if frame.Consistency == world.Clean && sentinels[body.Raw.Address] && body.Position[0] != float64(frame.Step.Value) {
				t.Fatalf("a clean frame of step %d has a body from step %v", frame.Step.Value, body.Position[0])
			}
		}
	}
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	if t.Log(counts, stats.HeapAlloc>>20, "MB held"); stats.HeapAlloc > 256<<20 {
		t.Errorf("snooping holds %d MB", stats.HeapAlloc>>20)
	}
	runtime.KeepAlive(s)
}
