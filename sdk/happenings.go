package sdk

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/physbed/physbed/world"
)

// maxHappenings keeps a game that stops ending frames from filling its memory with casts.
const maxHappenings = 200_000

// happenings is what belongs to the frame that ends next.
type happenings struct {
	mutex sync.Mutex
	frame world.FrameData
	count int
}

func (h *happenings) take() world.FrameData {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	taken := h.frame
	if h.count > maxHappenings {
		taken.Notes = []string{fmt.Sprintf("%d casts, events and the like were left out, over the limit of %d", h.count-maxHappenings, maxHappenings)}
	}
	h.frame, h.count = world.FrameData{}, 0
	return taken
}

func (s *Stream) note(add func(*world.FrameData)) {
	if !s.Watched() {
		return
	}
	s.happenings.mutex.Lock()
	defer s.happenings.mutex.Unlock()
	if s.happenings.count++; s.happenings.count <= maxHappenings {
		add(&s.happenings.frame)
	}
}

// caller is the place in the game that called the method that calls this.
func (s *Stream) caller() world.Caller {
	if !s.Watched() {
		return world.Caller{}
	}
	_, file, line, _ := runtime.Caller(2)
	return world.Caller{File: file, Line: line}
}

// Cast adds a ray or shape cast, with the calling file and line unless it has a caller.
func (s *Stream) Cast(cast world.Cast) {
	if cast.Caller.File == "" {
		cast.Caller = s.caller()
	}
	s.note(func(f *world.FrameData) { f.Casts = append(f.Casts, cast) })
}

// Event says what the calling code did to a body: "created", "teleported",
// "pushed", "filter changed", or a kind of the game's own.
func (s *Stream) Event(body world.ID, kind, text string) {
	event := world.Event{Body: body, Kind: kind, Text: text, Caller: s.caller()}
	s.note(func(f *world.FrameData) { f.Events = append(f.Events, event) })
}

// Timer times until its result is called: defer stream.Timer("step/solve")().
// Slashes nest timers, and those of one name are summed.
func (s *Stream) Timer(name string) (stop func()) {
	if !s.Watched() {
		return func() {}
	}
	start := time.Now()
	return func() { s.AddTime(name, time.Since(start)) }
}

// AddTime adds time that the game measured itself.
func (s *Stream) AddTime(name string, spent time.Duration) {
	s.note(func(f *world.FrameData) {
		i := slices.IndexFunc(f.Timers, func(timer world.Timer) bool { return timer.Name == name })
		if i < 0 {
			i, f.Timers = len(f.Timers), append(f.Timers, world.Timer{Name: name})
		}
		f.Timers[i].Milliseconds += float64(spent) / float64(time.Millisecond)
	})
}

// Counter reports a figure. The unit "bytes" makes it a memory counter.
func (s *Stream) Counter(name string, value float64, unit string) {
	s.note(func(f *world.FrameData) {
		f.Counters = append(f.Counters, world.Counter{Name: name, Value: value, Unit: unit})
	})
}

// Log adds a line to the frame's log.
func (s *Stream) Log(text string) { s.note(func(f *world.FrameData) { f.Log = append(f.Log, text) }) }

// Line draws a debug line. Its colour is 0xRRGGBB.
func (s *Stream) Line(from, to world.Vec3, color uint32) {
	s.note(func(f *world.FrameData) { f.Lines = append(f.Lines, world.Line{From: from, To: to, Color: color}) })
}

// Camera reports the game's own point of view.
func (s *Stream) Camera(camera world.Camera) {
	s.note(func(f *world.FrameData) { f.Camera = new(camera) })
}
