package app

import (
	"fmt"
	"sort"
	"sync"
	"time"
	"unsafe"

	"github.com/physbed/physbed/world"
)

// history keeps a live source's latest frames within a memory budget. One
// goroutine adds to it, and any may read.
type history struct {
	mu       sync.Mutex
	budget   int
	first    int         // the position of the oldest frame
	arrivals []time.Time // of every frame from first on
	fresh    []sizedFrame
	bytes    int
}

type sizedFrame struct {
	*world.Frame
	bytes int
}

func newHistory(budget int) *history { return &history{budget: budget} }

func (h *history) setBudget(bytes int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.budget = bytes
}

func (h *history) span() (first, end int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.first, h.first + len(h.arrivals)
}

// add keeps a frame and returns its position. Call shrink afterwards.
func (h *history) add(frame *world.Frame, now time.Time) int {
	size := frameBytes(frame)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.fresh = append(h.fresh, sizedFrame{frame, size})
	h.arrivals = append(h.arrivals, now)
	h.bytes += size
	return h.first + len(h.arrivals) - 1
}

// shrink drops the oldest frames until the rest fit. The newest always stays.
func (h *history) shrink() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	for h.bytes > h.budget && len(h.fresh) > 1 {
		h.bytes -= h.fresh[0].bytes
		h.fresh[0] = sizedFrame{}
		h.fresh, h.arrivals = h.fresh[1:], h.arrivals[1:]
		h.first++
	}
	return nil
}

func (h *history) frame(position int) (*world.Frame, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if position < h.first || position >= h.first+len(h.arrivals) {
		return nil, fmt.Errorf("frame %d is no longer in memory; Play > History size keeps more", position)
	}
	return h.fresh[position-h.first].Frame, nil
}

// positionBefore finds the first frame that came within that long of the last.
func (h *history) positionBefore(long time.Duration) int {
	h.mu.Lock()
	defer h.mu.Unlock()
	n := len(h.arrivals)
	return h.first + sort.Search(n, func(i int) bool { return h.arrivals[n-1].Sub(h.arrivals[i]) <= long })
}

func (h *history) secondsPerFrame() float64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	if n := len(h.arrivals); n > 1 {
		return h.arrivals[n-1].Sub(h.arrivals[0]).Seconds() / float64(n-1)
	}
	return 0
}

// frameBytes estimates what a frame holds of its own, leaving out the
// definitions and meshes that frames share.
func frameBytes(f *world.Frame) int {
	size := int(unsafe.Sizeof(*f)) + len(f.Raw.Data) + sliceBytes(f.Bodies) + sliceBytes(f.Joints) + sliceBytes(f.Cloths) +
		sliceBytes(f.Contacts) + sliceBytes(f.Pairs) + sliceBytes(f.Casts) + sliceBytes(f.Events) +
		sliceBytes(f.Timers) + sliceBytes(f.Counters) + sliceBytes(f.Lines) + sliceBytes(f.Owned)
	for i := range f.Bodies {
		size += len(f.Bodies[i].Raw.Data) + sliceBytes(f.Bodies[i].Properties)
	}
	for i := range f.Joints {
		size += len(f.Joints[i].Raw.Data)
	}
	for i := range f.Cloths {
		size += len(f.Cloths[i].Raw.Data) + sliceBytes(f.Cloths[i].Points) + sliceBytes(f.Cloths[i].Velocities)
	}
	for i := range f.Owned {
		size += len(f.Owned[i].Data)
	}
	for _, line := range f.Log {
		size += len(line)
	}
	return size
}

func sliceBytes[T any](items []T) int {
	var item T
	return cap(items) * int(unsafe.Sizeof(item))
}
