package memory

import (
	"cmp"
	"slices"
)

// worthACore is the least burst whose decoding outlasts the waking of another core.
const worthACore = 128 << 10

func (s *Snapshot) twoCores() bool { return s.SpareCore && s.kept.size+s.lent.size >= worthACore }

// Beside runs two parts of a decode, at once if [Snapshot.SpareCore] allows.
// side must share nothing that main changes, and read only by Keep and Borrow of
// the snapshot that it is given. If it asks for something that the burst lacks,
// it gets nil, and is run again from the start when main has finished.
func (s *Snapshot) Beside(main func(), side func(from *Snapshot)) {
	if !s.twoCores() || s.replanning {
		main()
		side(s)
		return
	}
	view := &Snapshot{kept: s.kept.view(), lent: s.lent.view(), burstOnly: true}
	both(main, func() { side(view) })
	if view.lacked {
		side(s)
	}
}

func (p *plan) view() plan { return plan{spans: p.spans, blocks: p.blocks} }

func both(here, there func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		there()
	}()
	here()
	<-done
}

// inHalves reads half of a burst's bytes on each of two cores, which also halves the time in which a step can overlap it.
type inHalves struct {
	from Reader
	size int
}

func (h inHalves) Read(ranges []Range) error {
	middle, cut := 0, h.size/2
	for ; cut >= len(ranges[middle].Data); middle++ {
		cut -= len(ranges[middle].Data)
	}
	whole, second := ranges[middle], slices.Clone(ranges[middle:])
	ranges[middle].Data, second[0] = whole.Data[:cut], Range{whole.Address + uint64(cut), whole.Data[cut:]}
	var errFirst, errSecond error
	both(func() { errFirst = h.from.Read(ranges[:middle+1]) }, func() { errSecond = h.from.Read(second) })
	if len(ranges[middle].Data) == cut {
		ranges[middle].Data = whole.Data[:cut+len(second[0].Data)]
	}
	copy(ranges[middle+1:], second[1:])
	return cmp.Or(errFirst, errSecond)
}
