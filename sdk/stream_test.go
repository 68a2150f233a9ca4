package sdk_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/physbed/physbed/internal/frametest"
	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/internal/wire"
	"github.com/physbed/physbed/replay"
	"github.com/physbed/physbed/sdk"
	"github.com/physbed/physbed/snoopclient/stream"
	"github.com/physbed/physbed/world"
)

const anyPort = "tcp://127.0.0.1:0"

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openStream(t *testing.T, options sdk.Options) *sdk.Stream {
	t.Helper()
	s, err := sdk.Open(options)
	noError(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func watch(t *testing.T, s *sdk.Stream) *stream.Source {
	t.Helper()
	viewer, err := stream.Open(t.Context(), s.Address(), stream.Options{})
	noError(t, err)
	t.Cleanup(func() { viewer.Close() })
	noError(t, s.Wait(t.Context()))
	return viewer
}

func nextFrame(t *testing.T, viewer world.Live) *world.Frame {
	t.Helper()
	frame, err := viewer.Next(t.Context())
	noError(t, err)
	return frame
}

func overEachTransport(t *testing.T, test func(t *testing.T, address string)) {
	t.Run("tcp", func(t *testing.T) { test(t, anyPort) })
	t.Run("shm", func(t *testing.T) { test(t, fmt.Sprintf("shm:test-%d-%d", os.Getpid(), time.Now().UnixNano())) })
}

func sendAsIs(s *sdk.Stream, frame *world.Frame) {
	s.Frame(0, func(into *world.Frame) { into.FrameData = frame.FrameData })
}

func TestGoFramesArriveBitForBit(t *testing.T) {
	overEachTransport(t, func(t *testing.T, address string) {
		s := openStream(t, sdk.Options{Address: address, Name: "pinball"})
		viewer, frames := watch(t, s), frametest.Random(7).Frames(200)
		for _, frame := range frames {
			sendAsIs(s, frame)
		}
		for i, want := range frames {
			got := nextFrame(t, viewer)
			got.Events = got.Events[:len(want.Events)] // the viewer adds those for bodies that came and went
			if len(want.Events) == 0 {
				got.Events = want.Events
			}
			if d := frametest.Difference(want, got); d != "" {
				t.Fatalf("frame %d%s", i, d)
			}
		}
		noError(t, s.Close())
		if _, err := viewer.Next(t.Context()); !errors.Is(err, io.EOF) || viewer.Info().Name != "pinball" || viewer.Info().Warnings != nil {
			t.Errorf("at the end: %v, %+v", err, viewer.Info())
		}
	})
}

func TestAGoProgramsFileIsSeekable(t *testing.T) {
	s := openStream(t, sdk.Options{Address: filepath.Join(t.TempDir(), "run.stream")})
	frames := frametest.Random(3).Frames(130)
	for _, frame := range frames {
		sendAsIs(s, frame)
	}
	noError(t, s.Close())
	file, err := replay.Open(s.Address())
	noError(t, err)
	defer file.Close()
	for _, position := range []int{129, 0, 61} {
		got, err := file.Frame(position)
		noError(t, err)
		if d := frametest.Difference(frames[position], got); d != "" {
			t.Fatalf("frame %d%s", position, d)
		}
	}
}

func TestAViewerCanJoinLateLeaveAndComeBack(t *testing.T) {
	overEachTransport(t, func(t *testing.T, address string) {
		s := openStream(t, sdk.Options{Address: address})
		s.Log("unseen")
		s.Frame(0.5, func(*world.Frame) { t.Error("a frame was described with no viewer") })
		want := frametest.Full().Frames(1)[0]
		for range 2 {
			viewer := watch(t, s)
			sendAsIs(s, want)
			if d := frametest.Difference(want, nextFrame(t, viewer)); d != "" {
				t.Fatal("frame" + d)
			}
			viewer.Close()
			testkit.Eventually(t, "the game to see that its viewer left", func() bool {
				sendAsIs(s, want)
				return !s.Watched()
			})
		}
	})
}

func TestAStalledViewerCostsFramesAndIsToldOfTheGap(t *testing.T) {
	overEachTransport(t, func(t *testing.T, address string) {
		s := openStream(t, sdk.Options{Address: address})
		viewer, described := watch(t, s), true
		for step := 0; described; step++ {
			described = false
			s.Frame(1, func(f *world.Frame) { f.Log, described = []string{strings.Repeat(fmt.Sprint(step%10), 1<<10)}, true })
		}
		for last := int64(-1); ; {
			frame := nextFrame(t, viewer)
			if skipped := frame.Index != last+1; skipped != frame.Gap {
				t.Fatalf("frame %d follows %d, with gap %v", frame.Index, last, frame.Gap)
			} else if skipped {
				return
			}
			last = frame.Index
			s.Frame(1, func(*world.Frame) {})
		}
	})
}

func TestCloseGivesUpOnAViewerThatNeverReads(t *testing.T) {
	t.Parallel()
	s := openStream(t, sdk.Options{Address: anyPort})
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.Address(), "tcp://"))
	noError(t, err)
	defer conn.Close()
	noError(t, s.Wait(t.Context()))
	for i := range 20 {
		s.Frame(1, func(f *world.Frame) { f.Log = []string{strings.Repeat(fmt.Sprint(i%10), 1<<20)} })
	}
	noError(t, s.Close())
}

type ball struct {
	height float32
	name   string
	next   *ball
}

func TestCastsEventsAndTimersComeFromAnyGoroutineWithTheirCallers(t *testing.T) {
	s := openStream(t, sdk.Options{Address: anyPort})
	viewer := watch(t, s)
	var workers sync.WaitGroup
	_, _, line, _ := runtime.Caller(0)
	for range 8 {
		workers.Go(func() {
			s.Cast(world.Cast{Tag: "probe"})
			s.Event(1, "pushed", "")
			s.AddTime("step/solve", 250*time.Microsecond)
		})
	}
	workers.Wait()
	s.Timer("step")()
	s.Counter("heap", 4096, "bytes")
	s.Log("hello")
	s.Line(world.Vec3{}, world.Vec3{0, 1, 0}, 0xff0000)
	s.Camera(world.Camera{FovY: 1})
	first := &ball{height: 2.5, name: "secret", next: &ball{height: 7}}
	s.SubStep("iteration", func(*world.Frame) {})
	s.Frame(0.25, func(f *world.Frame) { f.Raw = sdk.Raw(first); f.Owned = append(f.Owned, sdk.Raw(first.next)) })

	if inside := nextFrame(t, viewer); inside.SubStep.Value.Label != "iteration" || len(inside.Casts) > 0 {
		t.Errorf("the sub-step is %+v", inside.FrameData)
	}
	f := nextFrame(t, viewer)
	got := fmt.Sprintln(f.Time.Value, len(f.Casts), filepath.Base(f.Casts[0].Caller.File), f.Casts[0].Caller.Line-line, f.Events[7].Caller.Line-line,
		f.Timers[0].Milliseconds, f.Timers[1].Name, f.Counters[0].Value, f.Log, f.Lines[0].To, f.Camera.FovY)
	if want := "0.25 8 stream_test.go 3 4 2 step 4096 [hello] [0 1 0] 1\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
	if height, _ := f.Raw.Node("raw", f).Find("next.height"); height.Float != 7 {
		t.Errorf("next.height is %+v", height.Value)
	}
}

func TestOnlyAHostThatAsksTakesCommandsAndResumesWhenItsViewerLeaves(t *testing.T) {
	overEachTransport(t, func(t *testing.T, address string) {
		game := openStream(t, sdk.Options{Address: address})
		viewer := watch(t, game)
		game.Frame(1, func(*world.Frame) {})
		if nextFrame(t, viewer); viewer.TakesCommands() || viewer.Send(wire.Command{Action: wire.Pause}) == nil {
			t.Error("a game takes commands")
		}
		noError(t, game.Close())

		host := openStream(t, sdk.Options{Address: address, TakesCommands: true})
		viewer = watch(t, host)
		testkit.Eventually(t, "the greeting", viewer.TakesCommands)
		grab := wire.Command{Action: wire.Grab, Body: 4, Point: world.Vec3{1, 2, 3}, Target: world.Vec3{4, 5, 6}}
		noError(t, errors.Join(viewer.Send(wire.Command{Action: 99}), viewer.Send(grab)))
		var got []sdk.Command
		collect := func(count int) func() bool {
			return func() bool {
				got = append(got, host.Commands()...)
				return len(got) >= count
			}
		}
		testkit.Eventually(t, "the grab", collect(1))
		viewer.Close()
		testkit.Eventually(t, "the letting go", collect(3))
		if d := frametest.Difference([]sdk.Command{grab, {Action: sdk.LetGo}, {Action: sdk.Resume}}, got); d != "" {
			t.Error("commands" + d)
		}
	})
}

func TestABodyWithNoDefinitionIsReportedAndCrashesNothing(t *testing.T) {
	s := openStream(t, sdk.Options{Address: filepath.Join(t.TempDir(), "run.stream")})
	s.Frame(1, func(f *world.Frame) { f.Bodies = []world.Body{{ID: 1}} })
	if err := s.Close(); err == nil || !strings.Contains(err.Error(), "has no *world.BodyDef") {
		t.Errorf("got %v", err)
	}
}
