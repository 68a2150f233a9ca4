package session

import (
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/physbed/physbed/internal/plain"
	"github.com/physbed/physbed/world"
)

// A survey's size is bounded, however long its source is.
const (
	maxSamples = 4096 // in a series
	maxSeries  = 256
	maxEntries = 20_000 // log lines, and as many events
	maxLogLine = 500
)

// Series is one figure over time. Where there are too many frames to keep, a
// sample is the highest of its neighbours, so that no spike is lost.
type Series struct {
	Name    string
	Unit    string
	Samples []Sample
	stride  int
}

// Sample is a figure in one frame.
type Sample struct {
	Position int
	Value    float64
}

func (s *Series) add(sample Sample) {
	if last := len(s.Samples) - 1; last >= 0 && s.Samples[last].Position/s.stride == sample.Position/s.stride {
		if sample.Value > s.Samples[last].Value {
			s.Samples[last] = sample
		}
		return
	}
	s.Samples = append(s.Samples, sample)
	if len(s.Samples) > maxSamples {
		old := s.Samples
		s.Samples, s.stride = nil, 2*s.stride
		for _, sample := range old {
			s.add(sample)
		}
	}
}

// Entry is a log line or an event, with the frame that it came in.
type Entry struct {
	Position int
	Text     string
	Kind     string   // of an event, which its text starts with
	Body     world.ID // [world.NoBody] for a log line
	Caller   world.Caller
}

// Survey is what the timeline, profiler and log show of all of a session's
// frames. It is filled in the background, and may be read from any goroutine.
type Survey struct {
	mu          sync.Mutex
	series      []*Series
	byName      map[[2]string]*Series
	gaps        Series
	eventCounts Series
	log, events []Entry

	seconds, timed float64 // the length of those frames whose length is known, and their count
	last           *world.FrameData
}

// Series returns the timers, counts and counters, in the order that they first came.
func (s *Survey) Series() []Series {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := make([]Series, len(s.series))
	for i, series := range s.series {
		all[i] = *series
		all[i].Samples = slices.Clone(series.Samples)
	}
	return all
}

// Marks returns the frames that follow a gap, and those with events.
func (s *Survey) Marks() (gaps, events []Sample) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.gaps.Samples), slices.Clone(s.eventCounts.Samples)
}

// Entries returns the log and the events in order, which must not be written to.
func (s *Survey) Entries() (log, events []Entry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log, s.events
}

// eachFigure visits a frame's timers, counts and counters.
func eachFigure(frame *world.Frame, visit func(name, unit string, value float64)) {
	for _, timer := range frame.Timers {
		visit(timer.Name, "ms", timer.Milliseconds)
	}
	awake, islands := countActivity(frame)
	visit("awake bodies", "", float64(awake))
	if islands > 0 {
		visit("islands", "", float64(islands))
	}
	if frame.Pairs != nil {
		visit("pairs", "", float64(len(frame.Pairs)))
	}
	if frame.Contacts != nil {
		visit("contacts", "", float64(len(frame.Contacts)))
	}
	visit("casts", "", float64(len(frame.Casts)))
	for _, counter := range frame.Counters {
		visit(counter.Name, counter.Unit, counter.Value)
	}
	if frame.Cost.Milliseconds > 0 {
		visit("physbed's own read", "ms", frame.Cost.Milliseconds)
	}
}

// Figures gives each series' exact value in a frame, which may be nil, by name.
func Figures(frame *world.Frame) map[string]float64 {
	figures := map[string]float64{}
	if frame != nil {
		eachFigure(frame, func(name, _ string, value float64) { figures[name] = value })
	}
	return figures
}

func (s *Survey) add(position int, frame *world.Frame) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byName == nil {
		s.byName, s.gaps.stride, s.eventCounts.stride = map[[2]string]*Series{}, 1, 1
	}
	eachFigure(frame, func(name, unit string, value float64) { s.note(name, unit, Sample{position, value}) })
	// Snooping may miss a step before any frame, which is not worth a mark.
	if frame.Gap && position > 0 && frame.Consistency == "" {
		s.gaps.add(Sample{position, 1})
	}
	s.addEntries(position, frame)
	s.addLength(frame)
}

func (s *Survey) note(name, unit string, sample Sample) {
	if math.IsNaN(sample.Value) || math.IsInf(sample.Value, 0) {
		return
	}
	series := s.byName[[2]string{name, unit}]
	if series == nil {
		if len(s.series) == maxSeries {
			return
		}
		series = &Series{Name: name, Unit: unit, stride: 1}
		s.byName[[2]string{name, unit}], s.series = series, append(s.series, series)
	}
	series.add(sample)
}

func countActivity(frame *world.Frame) (awake, islands int) {
	seen := map[int32]struct{}{}
	for i := range frame.Bodies {
		body := &frame.Bodies[i]
		if body.Motion != world.Dynamic {
			continue
		}
		if !body.Asleep && !body.Disabled {
			awake++
		}
		if body.Island.Known && body.Island.Value >= 0 {
			seen[body.Island.Value] = struct{}{}
		}
	}
	return awake, len(seen)
}

func (s *Survey) addEntries(position int, frame *world.Frame) {
	for _, line := range frame.Log {
		s.log = append(s.log, Entry{Position: position, Text: plain.Line(line, maxLogLine), Body: world.NoBody})
	}
	for _, event := range frame.Events {
		text := event.Kind
		if event.Text != "" {
			text += ": " + event.Text
		}
		s.events = append(s.events, Entry{position, plain.Line(text, maxLogLine), event.Kind, event.Body, event.Caller})
	}
	if len(frame.Events) > 0 {
		s.eventCounts.add(Sample{position, float64(len(frame.Events))})
	}
	s.log, s.events = s.log[max(0, len(s.log)-maxEntries):], s.events[max(0, len(s.events)-maxEntries):]
}

// addLength measures the time since the last frame by the best clock that both have.
func (s *Survey) addLength(frame *world.Frame) {
	last := s.last
	s.last = &world.FrameData{Time: frame.Time, WallTime: frame.WallTime}
	length := math.NaN()
	switch {
	case last != nil && last.Time.Known && frame.Time.Known:
		length = frame.Time.Value - last.Time.Value
	case last != nil && last.WallTime.Known && frame.WallTime.Known:
		length = frame.WallTime.Value - last.WallTime.Value
	case !frame.Gap && frame.Dt.Known:
		length = frame.Dt.Value
	}
	const longest = 2 // beyond it, the game was paused
	if length >= 0 && length <= longest {
		s.seconds, s.timed = s.seconds+length, s.timed+1
	}
}

func (s *Survey) secondsPerFrame() float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.seconds / max(s.timed, 1)
}

// forget drops what lies before a position.
func (s *Survey) forget(first int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, series := range append([]*Series{&s.gaps, &s.eventCounts}, s.series...) {
		for len(series.Samples) > 0 && series.Samples[0].Position < first {
			series.Samples = series.Samples[1:]
		}
	}
	s.log, s.events = s.log[EntryAt(s.log, first):], s.events[EntryAt(s.events, first):]
}

// EntryAt finds the first entry at or after a position.
func EntryAt(entries []Entry, position int) int {
	return sort.Search(len(entries), func(i int) bool { return entries[i].Position >= position })
}
