//go:build linux

package sdktest

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/snoopclient/stream"
	"github.com/physbed/physbed/world"
)

// checkCrowd checks a frame against the rule by which the engine's crowd order makes it.
func checkCrowd(t *testing.T, frame *world.Frame, kilobytes int) {
	t.Helper()
	n := frame.Index
	if log := fmt.Sprint("frame ", n, strings.Repeat(string(rune('a'+n%26)), kilobytes*1024)); len(frame.Bodies) != 10 || !slices.Equal(frame.Log, []string{log}) {
		t.Fatalf("frame %d has %d bodies and the log %.40q", n, len(frame.Bodies), frame.Log)
	}
	name := strconv.FormatInt(n/5, 10)
	for i, body := range frame.Bodies {
		if body.ID != world.ID(n/7)+world.ID(i) || body.Position != (world.Vec3{float64(n), float64(i), 0}) || body.Name != name ||
			i < 3 && body.Shapes[0].Mesh.Vertices[0][0] != float64(n/5) {
			t.Fatalf("body %d of frame %d is %+v with %+v", i, n, body, body.BodyDef)
		}
	}
}

// expectCrowd reads a run of frames, of which only the first may follow a gap.
func expectCrowd(t *testing.T, viewer world.Live, first, count int64, gap bool) {
	t.Helper()
	for n := first; n < first+count; n++ {
		frame := next(t, viewer)
		if checkCrowd(t, frame, 0); frame.Index != n || frame.Gap != (gap && n == first) {
			t.Fatalf("frame %d came for %d, with a gap: %v", frame.Index, n, frame.Gap)
		}
	}
}

func TestAViewerCanJoinLateLeaveAndComeBack(t *testing.T) {
	overEachLiveTransport(t, func(t *testing.T, address string) {
		g := start(t, engine(t), address)
		g.ask("crowd 12 0")
		viewer := g.watch()
		g.ask("crowd 200 0")
		expectCrowd(t, viewer, 12, 200, true)

		viewer.Close()
		var made string
		testkit.Eventually(t, "the game to notice", func() bool { made = g.ask("crowd 1 0"); return g.ask("viewers") == "0" })
		viewer = g.watch()
		g.ask("crowd 70 0")
		first, _ := strconv.ParseInt(made, 10, 64)
		// A frame that was still queued when the viewer came back is its first.
		frame := next(t, viewer)
		if checkCrowd(t, frame, 0); !frame.Gap {
			t.Error("the gap is not marked")
		}
		expectCrowd(t, viewer, frame.Index+1, first+69-frame.Index, false)

		g.quit()
		if _, err := viewer.Next(t.Context()); !errors.Is(err, io.EOF) {
			t.Errorf("the stream ended with %v", err)
		}
	})
}

func TestASecondViewerGetsAKeyFrameAndTheFirstLosesNothing(t *testing.T) {
	g := start(t, engine(t), anyPort)
	first := g.watch()
	g.ask("crowd 13 0")
	expectCrowd(t, first, 0, 13, false)
	second := open(t, g.address).(world.Live)
	g.waitForViewers(2)
	g.ask("crowd 80 0")
	expectCrowd(t, second, 13, 80, true)
	expectCrowd(t, first, 13, 80, false)
}

func TestAFileIsWholeWhenItsGameIsKilled(t *testing.T) {
	g := start(t, engine(t), t.TempDir()+"/stream")
	g.ask("crowd 200 0")
	testkit.Eventually(t, "the frames to be written", func() bool {
		written, _ := os.ReadFile(g.address)
		return strings.Count(string(written), "FRAM") == 200
	})
	g.Kill()
	file := open(t, g.address).(world.Seekable)
	for _, position := range []int{150, 3, 59, 198, 60, 0} {
		frame, err := file.Frame(position)
		if err != nil {
			t.Fatal(err)
		}
		if checkCrowd(t, frame, 0); frame.Index != int64(position) || frame.Gap {
			t.Errorf("frame %d is at %d, with a gap: %v", frame.Index, position, frame.Gap)
		}
	}
}

// readThroughGap reads frames of 200 kB until it has seen a gap, and checks that nothing else was lost.
func readThroughGap(t *testing.T, g *game, made int64, next func() *world.Frame) {
	t.Helper()
	for last, gap := int64(-1), false; !gap; {
		g.ask("crowd 1 200")
		frame := next()
		if checkCrowd(t, frame, 200); frame.Gap != (frame.Index != last+1) {
			t.Fatalf("frame %d follows %d, with a gap: %v", frame.Index, last, frame.Gap)
		}
		if last, gap = frame.Index, frame.Gap; last >= made && !gap {
			t.Fatal("no frame was dropped")
		}
	}
}

func TestAGameThatOutrunsItsStreamDropsFramesAndMarksTheGap(t *testing.T) {
	g := start(t, engine(t), anyPort, "small-backlog")
	viewer := g.watch()
	g.ask("crowd 200 200")
	readThroughGap(t, g, 200, func() *world.Frame { return next(t, viewer) })
}

func TestAStalledViewerSeesAGapAndHoldsUpNeitherTheGameNorAnother(t *testing.T) {
	overEachLiveTransport(t, func(t *testing.T, address string) {
		g := start(t, engine(t), address, "small-backlog")
		stalled := g.watch()
		healthy := open(t, g.ask("open "+anyPort)).(world.Live)
		g.waitForViewers(2)
		const frames = 120 // more than the system's buffers and the viewer's own queue hold
		for n := range int64(frames) {
			g.ask("crowd 1 200")
			if frame := next(t, healthy); frame.Index != n || frame.Gap {
				t.Fatalf("frame %d came for %d", frame.Index, n)
			}
		}
		healthy.Close()
		readThroughGap(t, g, frames, func() *world.Frame { return next(t, stalled) })
		g.ask("crowd 100 200")
		g.quit() // with its viewer stalled again
	})
}

// TestMain lets a test start this program as a viewer, to kill it.
func TestMain(m *testing.M) {
	if address := os.Getenv("SDKTEST_VIEWER"); address != "" {
		viewForever(address)
	}
	os.Exit(m.Run())
}

func TestAKilledViewerLeavesTheGameRunningAndOpenToTheNext(t *testing.T) {
	overEachLiveTransport(t, func(t *testing.T, address string) {
		g := start(t, engine(t), address)
		victim := exec.CommandContext(t.Context(), os.Args[0])
		victim.Env = append(os.Environ(), "SDKTEST_VIEWER="+g.address)
		if err := victim.Start(); err != nil {
			t.Fatal(err)
		}
		g.waitForViewers(1)
		if err := victim.Process.Signal(syscall.SIGSTOP); err != nil {
			t.Fatal(err)
		}
		g.ask("crowd 100 0")
		_ = victim.Process.Kill()
		_ = victim.Wait() // it was killed
		testkit.Eventually(t, "the game to notice", func() bool { g.ask("crowd 1 0"); return g.ask("viewers") == "0" })
		viewer := g.watch()
		g.ask("crowd 1 0")
		checkCrowd(t, next(t, viewer), 0)
		g.quit()
	})
}

func dial(t testing.TB, address string) net.Conn {
	t.Helper()
	connection, err := net.Dial("tcp", strings.TrimPrefix(address, "tcp://"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { connection.Close() })
	return connection
}

type wireCommand struct {
	Kind, Count   uint32
	Body          int64
	Point, Target world.Vec3
}

func sendCommands(t *testing.T, to io.Writer) {
	t.Helper()
	commands := []wireCommand{
		{Kind: 1}, {Kind: 3, Count: 4}, {Kind: 99}, {Kind: 4, Body: 7, Target: world.Vec3{0, math.NaN(), 1}}, {Kind: 4, Body: 7, Target: world.Vec3{0, 0, 2.5}},
	}
	if err := binary.Write(to, binary.LittleEndian, commands); err != nil {
		t.Fatal(err)
	}
}

func TestAHostGetsTheCommandsThatMakeSenseAndIsLetGoWhenItsViewerLeaves(t *testing.T) {
	g := start(t, engine(t), anyPort, "host")
	connection, got := dial(t, g.address), ""
	sendCommands(t, connection)
	testkit.Eventually(t, "three commands", func() bool { got += g.ask("commands"); return strings.Count(got, ";") >= 3 })
	connection.Close()
	testkit.Eventually(t, "two more", func() bool { got += g.ask("commands"); return strings.Count(got, ";") >= 5 })
	if want := "1 0 0 0;3 4 0 0;4 0 7 2.5;5 0 0 0;2 0 0 0;"; got != want {
		t.Errorf("the host got %q, want %q", got, want)
	}
}

func TestAGameTakesNoCommands(t *testing.T) {
	g := start(t, engine(t), anyPort)
	connection := dial(t, g.address)
	sendCommands(t, connection)
	g.waitForViewers(1)
	frames := stream.NewReader(connection)
	for range 3 {
		g.ask("crowd 1 0")
		if _, err := frames.Next(); err != nil {
			t.Fatal(err)
		}
	}
	if got := g.ask("commands"); got != "" {
		t.Errorf("the game got %q", got)
	}
}

func viewForever(address string) {
	viewer, err := stream.Open(context.Background(), address, stream.Options{})
	for err == nil {
		_, err = viewer.Next(context.Background())
	}
	os.Exit(1)
}
