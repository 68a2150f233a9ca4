package chunk

import "github.com/physbed/physbed/internal/wire"

// A row's class says how it is coded. All but the first have a program.
const (
	classUnchanged = iota
	classQuiet     // a few words differ from its row in the last frame
	classBusy      // many do
	classFresh     // it has no such row, and follows the one above it
	classCount

	classJump  = 4 // a flag: its old row is not the one after the last old row used
	quietWords = 3

	contactWork = 20 // a contact takes as long to decode as this many values
)

// table holds rows of one size, and codes them against those of the last frame.
type table struct {
	stride    int
	rows, old []byte
	frame     int // the last in which it had rows
	scratch   []byte

	classes, jumps *stream
	programs       [classCount]program
	contacts       *contactModel // in a table of contacts, this codes the busy rows
}

func (t *table) row(i int) []byte    { return t.rows[i*t.stride:][:t.stride] }
func (t *table) oldRow(i int) []byte { return t.old[i*t.stride:][:t.stride] }
func (t *table) count() int          { return len(t.rows) / t.stride }

// begin makes the rows the old ones, and returns the room that those took. Frames count from 1 in a chunk.
func (t *table) begin(frame int, next func() *stream) (spare []byte) {
	if t.classes == nil {
		t.classes, t.jumps, t.scratch = next(), next(), make([]byte, scratchSize(t.stride))
	}
	if spare, t.old = t.old, t.rows; t.frame != frame-1 {
		t.old = t.old[:0]
	}
	t.frame = frame
	return spare
}

// roomy reports whether a buffer is too large to keep, or each of many tables could keep the most that it ever held.
func roomy(buffer []byte, needed int) bool { return cap(buffer) > 4*needed+64<<10 }

// advance makes room for a frame's rows.
func (t *table) advance(frame, count int, next func() *stream) {
	spare := t.begin(frame, next)
	if roomy(spare, count*t.stride) {
		spare = nil
	}
	t.rows = wire.Resize(spare, count*t.stride)
}

// start fills the scratch area for row i, which follows an old row, or if that is -1, the row above.
func (t *table) start(scratch []byte, i, old int) {
	switch {
	case old >= 0:
		copy(scratch, t.oldRow(old))
	case i > 0:
		copy(scratch, t.row(i-1))
	default:
		clear(scratch[:t.stride])
	}
	copy(scratch[t.stride:], scratch[:t.stride])
}

func (t *table) decode(control *stream, in *streams) bool {
	changed := control.get(1<<classCount - 1)
	for class := classQuiet; class < classCount; class++ {
		if changed&(1<<class) != 0 {
			t.programs[class].read(control, t.stride)
			t.programs[class].bind(in.open)
		}
	}
	classes := t.classes.take(t.count())
	if control.spoilt || t.classes.spoilt {
		return false
	}
	var counts, done [classCount]int
	for _, symbol := range classes {
		counts[symbol%classCount]++
	}
	for class := classQuiet; class < classCount; class++ {
		if !t.programs[class].fetch(counts[class]) {
			return false
		}
	}
	expected, oldCount := 0, len(t.old)/t.stride
	for i, symbol := range classes {
		class, old := symbol%classCount, -1
		if class != classFresh {
			if old = expected; symbol&classJump != 0 {
				jump := t.jumps.uint64()
				old += int(jump>>1 ^ -(jump & 1))
			}
			if expected = old + 1; old < 0 || old >= oldCount {
				return false
			}
		}
		if class == classUnchanged || class == classBusy && t.contacts != nil {
			if copy(t.row(i), t.oldRow(old)); class == classBusy && !t.contacts.decode(t.row(i), &in.bits) {
				return false
			}
			continue
		}
		t.start(t.scratch, i, old)
		t.programs[class].decode(t.scratch, done[class], &in.bits)
		done[class]++
		copy(t.row(i), t.scratch)
	}
	return !t.jumps.spoilt
}
