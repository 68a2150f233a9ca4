package app

import (
	"errors"
	"io"
	"time"

	"github.com/physbed/physbed/world"
)

// thinBeyond is the interval between kept frames beyond which a snooped world
// counts as too big to keep every sample of.
const thinBeyond = 50 * time.Millisecond

// capture reads a live source into the history until it ends.
//
// Every frame of a stream is kept. Snooping only samples anyway, so of a big
// world it samples as often as the picture is drawn, and keeps as many of those
// frames as it can afford.
func (s *Session) capture(wake func()) error {
	live, ok := s.Source.(world.Live)
	if !ok {
		return errors.New("the source is neither seekable nor live")
	}
	var keepAt time.Time // until then, frames are only shown
	for {
		frame, err := live.Next(s.ctx)
		if errors.Is(err, io.EOF) {
			return io.EOF
		}
		if err != nil {
			return err
		}
		now, recording := time.Now(), s.record(frame)
		passing := now.Before(keepAt) && frame.Consistency != world.Stopped && len(frame.Events)+len(frame.Log) == 0
		position := s.history.add(frame, now, passing)
		s.newest.Add(1)
		if !passing {
			s.Survey.add(position, frame)
		}
		wake()
		if err := s.history.shrink(); err != nil {
			return err
		}
		first, _ := s.history.span()
		s.Survey.forget(first)
		if !passing {
			keepAt = now.Add(s.thinning(frame))
		}
		if !recording {
			s.restUntil(keepAt)
		}
	}
}

// thinning gives the time until the next frame that is kept, or zero when all are.
func (s *Session) thinning(frame *world.Frame) time.Duration {
	interval := s.history.affordableInterval()
	if _, simulated := s.Source.(Driven); simulated || frame.Cost.Milliseconds == 0 || interval < thinBeyond {
		interval = 0
	}
	s.keptEvery.Store(int64(interval))
	return interval
}

// restUntil waits for that time, or for the picture to want another frame.
func (s *Session) restUntil(when time.Time) {
	if wait := time.Until(when); wait > 0 {
		select {
		case <-s.wanted:
		case <-s.ctx.Done():
		case <-time.After(wait):
		}
	}
}

// FrameTaken says that the picture has begun to draw the frame, and so will soon want the next.
func (a *App) FrameTaken() {
	if a.session != nil && a.following {
		select {
		case a.session.wanted <- struct{}{}:
		default:
		}
	}
}
