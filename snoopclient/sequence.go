package snoopclient

import (
	"context"
	"time"

	"github.com/physbed/physbed/internal/wait"
	"github.com/physbed/physbed/world"
)

func sleepUntil(ctx context.Context, when time.Time) error { return wait.For(ctx, time.Until(when)) }

// sequence makes one series of the frames of a source's worlds.
type sequence struct {
	origin  time.Time
	count   int64
	last    *world.Frame // as its session gave it
	from    *session     // that gave it
	changes int          // that it had seen by then

	worlds   int             // that frames have come from
	settings *world.Settings // the last frame's, with its world's place among those
}

func newSequence() sequence { return sequence{origin: time.Now()} }

// next makes a session's last read the next frame.
func (q *sequence) next(s *session) *world.Frame {
	frame := s.last.Copy()
	frame.Index, frame.WallTime = q.count, world.Some(time.Since(q.origin).Seconds())
	if s.place == 0 {
		q.worlds++
		s.place = q.worlds
	}
	if s != q.from || s.changes != q.changes+1 { // not every read is yielded
		frame.Gap = true
	}
	// Each world numbers its own bodies, so the frames of a later one say that it is another.
	if s.place > 1 {
		if s != q.from || frame.Settings != q.last.Settings {
			q.settings = new(*frame.Settings)
			q.settings.World = s.place - 1
		}
		frame.Settings = q.settings
	}
	if s == q.from {
		frame.Events = append(frame.Events, world.Arrivals(q.last, frame)...)
	}
	s.verdicts.remember(frame)
	q.count++
	q.last, q.from, q.changes = s.last, s, s.changes
	return frame
}
