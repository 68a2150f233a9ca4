package app

import (
	"fmt"
	"slices"
	"sort"
	"sync"
	"time"
	"unsafe"

	"github.com/physbed/physbed/replay"
	"github.com/physbed/physbed/world"
)

const (
	// packFrames is how many frames are compressed together, where memory allows.
	packFrames = 60
	// keptFresh is how many of the newest frames stay uncompressed, for all that follows the live frame.
	keptFresh = 8
)

// history keeps a live source's latest frames within a memory budget: the
// newest as they came, and older ones compressed. One goroutine adds to it, and
// any may read.
type history struct {
	mu     sync.Mutex
	budget int
	held
	arrivals   []time.Time // of every frame held
	freshBytes int
	packBytes  int
	// passing says that the newest frame is only on show, and gives its place to the next.
	passing bool

	packer   *replay.Packer
	packCost time.Duration // for each frame of the last pack
}

// held is a run of frames by position. Its slices are only appended to and cut from the front.
type held struct {
	packs      []heldPack
	freshFirst int // the position of fresh[0]
	fresh      []*world.Frame
}

type heldPack struct {
	*replay.Pack
	first int
}

func (h *held) span() (first, end int) {
	if first = h.freshFirst; len(h.packs) > 0 {
		first = h.packs[0].first
	}
	return first, h.freshFirst + len(h.fresh)
}

// find returns a function that gets a frame, which may be slow.
func (h *held) find(position int) func() (*world.Frame, error) {
	if first, end := h.span(); position < first || position >= end {
		return func() (*world.Frame, error) {
			return nil, fmt.Errorf("frame %d is not in memory; Play > History size keeps more", position)
		}
	}
	if position >= h.freshFirst {
		frame := h.fresh[position-h.freshFirst]
		return func() (*world.Frame, error) { return frame, nil }
	}
	pack := h.packs[sort.Search(len(h.packs), func(i int) bool { return h.packs[i].first > position })-1]
	return func() (*world.Frame, error) { return pack.Frame(position - pack.first) }
}

func newHistory(budget int) *history { return &history{budget: budget, packer: replay.NewPacker()} }

func (h *history) setBudget(bytes int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.budget = bytes
}

func (h *history) span() (first, end int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.held.span()
}

func (h *history) frame(position int) (*world.Frame, error) {
	h.mu.Lock()
	get := h.find(position)
	h.mu.Unlock()
	return get()
}

// snapshot holds on to the frames that are here now, whatever comes later.
func (h *history) snapshot() *held {
	h.mu.Lock()
	defer h.mu.Unlock()
	return &held{slices.Clone(h.packs), h.freshFirst, slices.Clone(h.fresh)}
}

// add keeps a frame and returns its position. Call shrink afterwards.
func (h *history) add(frame *world.Frame, now time.Time, passing bool) int {
	size := frameBytes(frame)
	h.mu.Lock()
	defer h.mu.Unlock()
	if last := len(h.fresh) - 1; h.passing {
		h.freshBytes -= frameBytes(h.fresh[last])
		h.fresh, h.arrivals = h.fresh[:last], h.arrivals[:len(h.arrivals)-1]
		frame = frame.Copy()
		frame.Gap = true
	}
	h.fresh, h.arrivals, h.passing = append(h.fresh, frame), append(h.arrivals, now), passing
	h.freshBytes += size
	return h.freshFirst + len(h.fresh) - 1
}

// pin keeps a frame that was on show at a position, if it was passing.
func (h *history) pin(position int, frame *world.Frame) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if i := position - h.freshFirst; i >= 0 && i < len(h.fresh) && h.fresh[i].Index != frame.Index {
		h.freshBytes += frameBytes(frame) - frameBytes(h.fresh[i])
		h.fresh[i] = frame
		if i+1 < len(h.fresh) {
			h.fresh[i+1] = h.fresh[i+1].Copy()
			h.fresh[i+1].Gap = true
		}
	}
	h.passing = h.passing && position < h.freshFirst+len(h.fresh)-1
}

// shrink compresses older frames, and drops the oldest until the rest fit. The newest always stays.
func (h *history) shrink() error {
	for batch := h.duePacking(); len(batch) > 0; batch = h.duePacking() {
		began := time.Now()
		pack, err := h.packer.Pack(batch)
		if err != nil {
			return err
		}
		h.packCost = time.Since(began) / time.Duration(pack.Len())
		h.replaceWith(pack)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	const arrivalBytes = int(unsafe.Sizeof(time.Time{}))
	for len(h.packs) > 0 && h.freshBytes+h.packBytes+arrivalBytes*len(h.arrivals) > h.budget {
		h.packBytes -= h.packs[0].Size()
		h.arrivals = h.arrivals[h.packs[0].Len():]
		h.packs[0] = heldPack{}
		h.packs = h.packs[1:]
	}
	return nil
}

func (h *history) duePacking() []*world.Frame {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch count := len(h.fresh); {
	case count >= packFrames+keptFresh:
		return slices.Clone(h.fresh[:packFrames])
	case h.freshBytes > h.budget/4:
		return slices.Clone(h.fresh[:count-1-min(count/4, keptFresh)])
	}
	return nil
}

func (h *history) replaceWith(pack *replay.Pack) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, frame := range h.fresh[:pack.Len()] {
		h.freshBytes -= frameBytes(frame)
	}
	h.packs, h.packBytes = append(h.packs, heldPack{pack, h.freshFirst}), h.packBytes+pack.Size()
	h.fresh, h.freshFirst = slices.Delete(h.fresh, 0, pack.Len()), h.freshFirst+pack.Len()
}

// affordableInterval is how often frames can be kept so that keeping them takes
// a small share of one core, and the budget lasts for the seconds that users save.
// Only the goroutine that adds may call it.
func (h *history) affordableInterval() time.Duration {
	const shareOfCore = 8
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.packs) == 0 {
		return 0
	}
	last := h.packs[len(h.packs)-1]
	fits := max(1, h.budget*3/4/max(last.Size()/last.Len(), 1))
	return max(shareOfCore*h.packCost, min(savedSeconds*time.Second/time.Duration(fits), 2*time.Second))
}

// positionBefore finds the first frame that came within that long of the last.
func (h *history) positionBefore(long time.Duration) int {
	h.mu.Lock()
	defer h.mu.Unlock()
	first, _ := h.held.span()
	n := len(h.arrivals)
	return first + sort.Search(n, func(i int) bool { return h.arrivals[n-1].Sub(h.arrivals[i]) <= long })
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
