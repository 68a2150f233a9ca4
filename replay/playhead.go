package replay

import (
	"slices"
	"sync"

	"github.com/physbed/physbed/internal/wire"
	"github.com/physbed/physbed/world"
)

// cursor reads one run of frames forwards.
type cursor interface {
	Next(define func(wire.Record) error) error
	Flat() *wire.Flat
}

// run is frames that can only be read in order, from a key frame.
type run struct {
	first   int // the position of its first frame in the source
	frames  int
	library wire.Library
	open    func() (cursor, error)
}

const (
	maxPlayheads   = 4
	playheadBudget = 128 << 20 // for the frames of all but the latest playhead; each holds about three
	backwardBudget = 48 << 20  // for frames that are kept to play backwards
	neighbourly    = 4         // a position within this many of the last is the same reader's
)

// playheads finds frames in runs. A player, a plot and a check may each be
// reading in order from a place of its own, so each gets a playhead, and none waits for another.
type playheads struct {
	known wire.Definitions
	mutex sync.Mutex
	idle  []*playhead // the latest first
}

func (p *playheads) frame(in run, position int) (*world.Frame, error) {
	head := p.take(in, position)
	defer p.release(head)
	return head.frame(in, position)
}

func (p *playheads) take(in run, position int) *playhead {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	i := slices.IndexFunc(p.idle, func(h *playhead) bool {
		return h.built[position] != nil || h.first == in.first && h.next <= position
	})
	if i < 0 {
		i = slices.IndexFunc(p.idle, func(h *playhead) bool { return max(h.asked-position, position-h.asked) <= neighbourly })
	}
	if i < 0 {
		head := &playhead{first: -1, asked: position}
		head.builder = wire.NewBuilder(head, &p.known)
		return head
	}
	head := p.idle[i]
	p.idle = slices.Delete(p.idle, i, i+1)
	return head
}

func (p *playheads) release(head *playhead) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	keep, size := 0, 0
	for ; keep < min(len(p.idle), maxPlayheads-1); keep++ {
		if size += p.idle[keep].frameSize; size > playheadBudget/3 {
			break
		}
	}
	p.idle = slices.Concat([]*playhead{head}, p.idle[:keep])
}

// playhead is a place in one run. Its positions are the source's.
type playhead struct {
	wire.Library // the run's
	builder      *wire.Builder

	first     int
	cursor    cursor
	next      int // the frame that the cursor would move to
	built     map[int]*world.Frame
	asked     int
	frameSize int
}

func (p *playhead) frame(in run, wanted int) (*world.Frame, error) {
	backwards := wanted < p.asked
	if p.asked = wanted; p.built[wanted] != nil {
		return p.built[wanted], nil
	}
	p.built = map[int]*world.Frame{}
	if p.first != in.first || wanted < p.next {
		opened, err := in.open()
		if err != nil {
			return nil, err
		}
		p.Library, p.first, p.cursor, p.next = in.library, in.first, opened, in.first
		p.builder.Restart()
	}
	if err := p.advance(wanted, backwards); err != nil {
		p.first, p.cursor, p.built = -1, nil, nil
		return nil, err
	}
	if p.next == in.first+in.frames { // a cursor holds two copies of a frame, and has no more to give
		p.first, p.cursor = -1, nil
	}
	return p.built[wanted], nil
}

// advance builds the wanted frame. A run can only be decoded forwards, so to
// play backwards it also keeps those just before it.
func (p *playhead) advance(wanted int, backwards bool) (err error) {
	for from := wanted; p.next <= wanted; p.next++ {
		if err := p.cursor.Next(p.builder.Define); err != nil {
			return err
		}
		if backwards && p.next == p.first {
			from -= backwardBudget / builtSize(p.cursor.Flat())
		}
		if p.next < from {
			p.builder.Skip()
			continue
		}
		flat := p.cursor.Flat()
		p.frameSize = builtSize(flat)
		if p.built[p.next], err = p.builder.Build(flat); err != nil {
			return err
		}
	}
	return nil
}

func builtSize(flat *wire.Flat) int {
	size := 1 << 10
	for _, section := range flat.Sections {
		size += 2 * len(section)
	}
	return size
}
