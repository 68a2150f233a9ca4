package cli

import (
	"context"
	"errors"
	"time"

	"github.com/physbed/physbed/replay"
	"github.com/physbed/physbed/world"
)

// trigger passes on only the frames around the first that matches an expression.
type trigger struct {
	searchFlag
	before, after time.Duration

	last   *world.Frame
	now    float64 // in the game's own time where frames have it
	packer *replay.Packer
	packs  []*replay.Pack // the recent frames, oldest first, and then loose
	loose  []*world.Frame
	times  []float64 // of each recent frame

	matches   []world.Ref // nil until the match
	matchTime float64
	position  int // of the match among the frames that were passed on
}

// errTriggerDone ends the reading once the frames after the match have come.
var errTriggerDone = errors.New("the trigger is done")

func (t *trigger) take(ctx context.Context, frame *world.Frame, write func(*world.Frame) error) error {
	if t.last != nil {
		t.now += world.SecondsBetween(t.last, frame, 1.0/60)
	}
	t.last = frame
	if t.matches == nil {
		matches, err := t.match(ctx, frame)
		if err != nil {
			return err
		}
		if len(matches) == 0 {
			return t.remember(frame)
		}
		t.matches, t.matchTime = matches, t.now
		if err := t.writeRecent(write); err != nil {
			return err
		}
	}
	if err := write(frame); err != nil {
		return err
	}
	if t.now-t.matchTime >= t.after.Seconds()-clockRounding {
		return errTriggerDone
	}
	return nil
}

// remember keeps recent frames compressed, since seconds of a big world take gigabytes.
func (t *trigger) remember(frame *world.Frame) error {
	const framesInAPack = 30
	t.loose, t.times = append(t.loose, frame), append(t.times, t.now)
	if len(t.loose) >= framesInAPack {
		pack, err := t.packer.Pack(t.loose)
		if err != nil {
			return err
		}
		t.packs, t.loose = append(t.packs, pack), append([]*world.Frame(nil), t.loose[pack.Len():]...)
	}
	for len(t.packs) > 0 && t.tooOld(t.times[t.packs[0].Len()-1]) {
		t.times, t.packs = t.times[t.packs[0].Len():], t.packs[1:]
	}
	return nil
}

func (t *trigger) tooOld(then float64) bool { return t.now-then > t.before.Seconds()+clockRounding }

func (t *trigger) writeRecent(write func(*world.Frame) error) error {
	type stored interface {
		Len() int
		Frame(position int) (*world.Frame, error)
	}
	var runs []stored
	for _, pack := range t.packs {
		runs = append(runs, pack)
	}
	for _, run := range append(runs, &world.Clip{Frames: t.loose}) {
		for i, then := range t.times[:run.Len()] {
			if t.tooOld(then) {
				continue
			}
			frame, err := run.Frame(i)
			if err == nil {
				err = write(frame)
			}
			if err != nil {
				return err
			}
			t.position++
		}
		t.times = t.times[run.Len():]
	}
	return nil
}

// repro makes the file open on the match, with the bodies that matched selected.
func (t *trigger) repro() world.Repro {
	return world.Repro{Position: t.position, Selection: t.matches, Bookmarks: []world.Bookmark{{Position: t.position, Name: t.text}}}
}

// clockRounding is how many seconds sums of steps may be out by.
const clockRounding = 1e-4
