package replay

import (
	"github.com/physbed/physbed/internal/wire"
	"github.com/physbed/physbed/world"
)

// cursor reads one run of frames forwards.
type cursor interface {
	Next(define func(wire.Record) error) error
	Flat() *wire.Flat
}

// backwardBudget is about how many bytes of frames are kept for playing backwards.
const backwardBudget = 48 << 20

// playhead finds frames in runs, and is quick when asked for neighbours.
type playhead struct {
	builder *wire.Builder

	run    any
	cursor cursor
	next   int // the frame of the run that the cursor would move to
	built  map[int]*world.Frame
	asked  int
}

// frame returns a frame of the run that has that name.
func (p *playhead) frame(run any, wanted int, open func() (cursor, error)) (*world.Frame, error) {
	backwards := p.run == run && wanted < p.asked && wanted >= p.asked-4
	if p.run != run {
		p.run, p.cursor, p.built = run, nil, nil
	}
	if p.asked = wanted; p.built[wanted] != nil {
		return p.built[wanted], nil
	}
	p.built = map[int]*world.Frame{}
	if p.cursor == nil || wanted < p.next {
		opened, err := open()
		if err != nil {
			return nil, err
		}
		p.cursor, p.next = opened, 0
		p.builder.Restart()
	}
	if err := p.advance(wanted, backwards); err != nil {
		p.cursor = nil
		return nil, err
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
		if backwards && p.next == 0 {
			from -= backwardBudget / builtSize(p.cursor.Flat())
		}
		if p.next < from {
			p.builder.Skip()
		} else if p.built[p.next], err = p.builder.Build(p.cursor.Flat()); err != nil {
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
