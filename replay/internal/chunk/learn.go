package chunk

import "slices"

const (
	sampleCount = 32
	// A program is searched for again each time the rows seen have doubled, up to this many.
	searchInterval = 500_000
)

// learner keeps one class's program fit for its rows.
type learner struct {
	changes []uint64 // the bits of a row that have differed since the last search
	covered []bool   // for each 4 bytes: the program codes them

	samples    [][]byte // scratch areas with a row and its old row
	nextSample int

	seen, sinceSearch int // rows
	patched           bool
}

func (l *learner) note(row, before []byte) {
	if l.changes == nil {
		l.changes, l.covered = make([]uint64, len(row)/8), make([]bool, len(row)/4)
	}
	now := words(row)
	old, changes := words(before)[:len(now)], l.changes[:len(now)]
	for i, word := range now {
		changes[i] |= word ^ old[i]
	}
}

// differs reports whether those 4 bytes of a row have differed since the last search.
func (l *learner) differs(word int) bool { return uint32(l.changes[word/2]>>(word%2*32)) != 0 }

func (l *learner) uncovered(word int) bool { return l.differs(word) && !l.covered[word] }

// revise makes the program cover this frame's rows, and reports whether it changed.
func (l *learner) revise(t *tableEncoder, class int) bool {
	members, p := t.members[class], &t.programs[class]
	l.sinceSearch += len(members)
	interval := min(l.seen, searchInterval)
	missing := false
	for word := range l.covered {
		missing = missing || l.uncovered(word)
	}
	if l.patched || missing {
		interval /= 4
	}
	due := l.sinceSearch >= interval
	if due || len(members) < sampleCount {
		l.sample(t, members)
	}
	switch {
	case due:
		p.steps = search(t, l.samples, l.columns(t, l.differs))
		clear(l.changes)
		l.seen, l.sinceSearch, l.patched = l.seen+l.sinceSearch, 0, false
	case missing:
		p.steps, l.patched = slices.Concat(l.columns(t, l.uncovered), p.steps), true
	default:
		return false
	}
	clear(l.covered)
	for _, s := range p.steps {
		if s.codes() {
			l.covered[s.out/4], l.covered[(s.out+s.width-1)/4] = true, true
		}
	}
	return true
}

// columns returns a step for each column with a marked word, which predicts no change.
func (l *learner) columns(t *tableEncoder, marked func(word int) bool) (steps []step) {
	for at := 0; at < t.stride; {
		width := 4
		if t.doubles[at/4] && at+8 <= t.stride {
			width = 8
		}
		if marked(at/4) || marked((at+width-1)/4) {
			steps = append(steps, step{op: opCopy, width: width, out: at, a: t.stride + at})
		}
		at += width
	}
	return steps
}

func (l *learner) sample(t *tableEncoder, members []int) {
	count := min(len(members), sampleCount)
	for n := range count {
		if len(l.samples) < sampleCount {
			l.samples = append(l.samples, make([]byte, scratchSize(t.stride)))
		}
		// Even steps would fall into step with a scene whose shapes take turns.
		from, to := n*len(members)/count, (n+1)*len(members)/count
		i, scratch := members[from+(n*n+n/2+l.sinceSearch)%(to-from)], l.samples[l.nextSample]
		copy(scratch[t.stride:], t.before(i))
		copy(scratch, t.current(i))
		l.nextSample = (l.nextSample + 1) % sampleCount
	}
}
