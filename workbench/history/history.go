// Package history keeps a live source's latest frames, each of them whole, within a budget.
package history

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/physbed/physbed/replay"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

const (
	// packFrames is how many frames are compressed together, where memory allows.
	packFrames = 60
	// keptFresh is how many of the newest frames stay uncompressed, for all that follows the live frame.
	keptFresh = 8
)

// History holds the newest frames as they came, and older ones compressed. Each kind has half
// of the budget. One goroutine adds to it, another runs [History.Compress], and any may read.
type History struct {
	mu     sync.Mutex
	budget int
	frames Snapshot
	sizes  []int // of the fresh frames
	packer *replay.Packer

	added, packed chan struct{}
}

// Snapshot is a run of frames by position, which later frames don't disturb.
type Snapshot struct {
	packs      []pack
	freshFirst int // the position of fresh[0]
	fresh      []*world.Frame
	arrivals   []time.Time // of every frame
}

type pack struct {
	*replay.Pack
	first int
}

// Range gives the positions at hand, from first up to but not including end.
func (s Snapshot) Range() (first, end int) {
	end = s.freshFirst + len(s.fresh)
	return end - len(s.arrivals), end
}

// Frame may have to decompress the frame.
func (s Snapshot) Frame(position int) (*world.Frame, error) {
	if first, end := s.Range(); position < first || position >= end {
		return nil, fmt.Errorf("frame %d is no longer in the history; Play > History size keeps more", position)
	}
	if position >= s.freshFirst {
		return s.fresh[position-s.freshFirst], nil
	}
	holder := s.packs[sort.Search(len(s.packs), func(i int) bool { return s.packs[i].first > position })-1]
	return holder.Frame(position - holder.first)
}

// Since finds the first frame that came within that long of the last.
func (s Snapshot) Since(long time.Duration) int {
	first, end := s.Range()
	return first + sort.Search(end-first, func(i int) bool { return s.Duration(first+i, end-1) <= long })
}

// Duration is the real time from one frame's arrival to another's.
func (s Snapshot) Duration(from, to int) time.Duration {
	first, _ := s.Range()
	return s.arrivals[to-first].Sub(s.arrivals[from-first])
}

// New makes a history that may take so many bytes of memory.
func New(budget int) *History {
	return &History{budget: budget, packer: replay.NewPacker(), added: make(chan struct{}, 1), packed: make(chan struct{}, 1)}
}

// SetBudget takes effect as more frames come.
func (h *History) SetBudget(bytes int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.budget = bytes
}

// Snapshot is cheap: the history only appends to the slices that it hands out, or replaces them.
func (h *History) Snapshot() Snapshot {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.frames
}

// Add keeps a frame and returns its position.
func (h *History) Add(frame *world.Frame, arrival time.Time) int {
	size := frame.Size()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.frames.fresh = append(h.frames.fresh, frame)
	h.frames.arrivals = append(h.frames.arrivals, arrival)
	h.sizes = append(h.sizes, size)
	signal(h.added)
	return h.frames.freshFirst + len(h.frames.fresh) - 1
}

func signal(to chan struct{}) {
	select {
	case to <- struct{}{}:
	default:
	}
}

// WaitForRoom waits while compression is behind. A source that is read less often
// yields fewer frames, as it does for a slow recorder, and marks the gaps itself.
func (h *History) WaitForRoom(ctx context.Context) {
	for h.crowded() && ctx.Err() == nil {
		select {
		case <-h.packed:
		case <-ctx.Done():
		}
	}
}

func (h *History) crowded() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.sizes) > 2 && lo.Sum(h.sizes) > h.budget/2
}

// Compress packs older frames as they come, and drops the oldest, until ctx ends.
func (h *History) Compress(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-h.added:
		}
		if err := h.shrink(); err != nil {
			return err
		}
	}
}

func (h *History) shrink() error {
	for batch := h.due(); len(batch) > 0; batch = h.due() {
		packed, err := h.packer.Pack(batch)
		if err != nil {
			return err
		}
		h.store(packed)
		signal(h.packed)
	}
	return nil
}

// due returns the frames to pack next. The newest is never among them.
func (h *History) due() []*world.Frame {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch count := len(h.sizes); {
	case count >= packFrames+keptFresh:
		return h.frames.fresh[:packFrames]
	case count > 2 && lo.Sum(h.sizes) > h.budget/4:
		return h.frames.fresh[:count-1-min(count/4, keptFresh)]
	}
	return nil
}

// store puts a pack in place of its frames, and drops the oldest packs until the rest fit.
func (h *History) store(packed *replay.Pack) {
	h.mu.Lock()
	defer h.mu.Unlock()
	f := &h.frames
	f.packs = append(f.packs, pack{packed, f.freshFirst})
	f.freshFirst += packed.Len()
	f.fresh = slices.Clone(f.fresh[packed.Len():])
	h.sizes = h.sizes[packed.Len():]

	const arrivalBytes = 24
	oldest, used := len(f.packs)-1, packed.Size()
	for ; oldest > 0; oldest-- {
		older := f.packs[oldest-1]
		if used += older.Size() + arrivalBytes*older.Len(); used > h.budget/2 {
			break
		}
	}
	if oldest > 0 {
		f.arrivals = f.arrivals[f.packs[oldest].first-f.packs[0].first:]
		f.packs = slices.Clone(f.packs[oldest:])
	}
}
