package snoopclient

import (
	"bytes"
	"time"

	"github.com/physbed/physbed/snoopclient/internal/published"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// steps is what a session knows of a game that publishes its world through the SDK.
type steps struct {
	root  *published.Root  // nil for a game that doesn't
	burst published.Moment // when the last burst began
	shown published.Moment // of the last frame
	since time.Time        // the counter has been that

	wasClean bool // the last frame
}

func stepsOf(roots []*published.Root, object uint64) steps {
	return steps{root: lo.FindOrElse(roots, nil, func(root *published.Root) bool { return root.Object == object })}
}

// counted reports whether the game marks its steps.
func (s *steps) counted() bool {
	s.burst = s.root.Now()
	return s.burst.Counter() != 0
}

// repeats reports whether the game is known to be at the step of the last frame.
func (s *session) repeats() bool {
	if s.steps.counted() {
		return s.steps.wasClean && s.steps.burst.Counter() == s.steps.shown.Counter()
	}
	return len(s.mark) > 0 && s.last.Consistency != world.Torn && bytes.Equal(s.mark, s.snapshot.Once(s.world.StepMark()))
}

// overlapped reports whether a step has run at any time since the burst began.
func (s *steps) overlapped() bool {
	return s.burst.Stepping() || s.root.Now().Counter() != s.burst.Counter()
}

// burstBetweenSteps is [session.burst] for a game that marks its steps. It waits
// for the end of a step that has not been shown, and tries again if the next one overlaps.
func (s *session) burstBetweenSteps(state stateOf, patience time.Duration) (world.Consistency, time.Time, error) {
	const poll, standstill = 500 * time.Microsecond, time.Second
	steps := &s.steps
	for deadline := time.Now().Add(patience); ; steps.burst = steps.root.Now() {
		before, impatient := state(), !time.Now().Before(deadline)
		stale := steps.burst.Counter() == steps.shown.Counter()
		if (steps.burst.Stepping() || stale) && !impatient && before != memory.Halted && before != memory.Ended {
			time.Sleep(poll)
			continue
		}
		steps.burst = steps.root.Now()
		began := time.Now()
		switch after, err := s.begin(state, before); {
		case after == memory.Ended:
			return "", began, memory.ErrGone
		case before == memory.Halted && after == memory.Halted && steps.root.Now() == steps.burst:
			return world.Stopped, began, err
		case !steps.overlapped():
			return world.Clean, began, err
		case steps.root.Now().Counter() == steps.shown.Counter() && time.Since(steps.since) > standstill:
			return world.Stopped, began, err // inside a step, as at an assertion's dialog
		case err != nil || impatient:
			return world.Torn, began, err
		}
	}
}

// addPublished gives a frame its step and its casts.
func (s *session) addPublished(frame *world.Frame) {
	steps := &s.steps
	if steps.root == nil {
		return
	}
	// What the burst missed was read later, and perhaps during a step.
	if frame.Consistency == world.Clean && s.snapshot.Cost().Late > 0 && steps.overlapped() {
		frame.Consistency = world.Torn
	}
	if steps.burst.Counter() != 0 {
		if frame.Step.Known { // the engine's own count includes sub-steps, so it is no measure of these
			frame.Time = world.Opt[float64]{}
		}
		frame.Step = world.Some(steps.burst.Steps())
		frame.Gap = frame.Consistency != world.Clean || !steps.wasClean || steps.burst.Steps() != steps.shown.Steps()+1
	}
	if steps.burst.Counter() != steps.shown.Counter() {
		steps.since = time.Now()
	}
	steps.shown, steps.wasClean = steps.burst, frame.Consistency == world.Clean

	casts, all := steps.root.Casts(steps.burst, func(address uint64) world.ID {
		if ref, ok := s.world.Ref(address); ok && (ref.Kind == world.KindBody || ref.Kind == world.KindCloth) {
			return ref.ID
		}
		return world.NoBody
	})
	frame.Casts = append(frame.Casts, casts...)
	if !all {
		frame.Notes = append(frame.Notes, "the game made more casts than it keeps for snooping; a stream has them all")
	}
}
