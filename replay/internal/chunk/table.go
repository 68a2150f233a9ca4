package chunk

import (
	"bytes"
	"encoding/binary"

	"github.com/physbed/physbed/internal/wire"
)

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

// advance makes room for a frame's rows. Frames count from 1 in a chunk.
func (t *table) advance(frame, count int, next func() *stream) {
	if t.classes == nil {
		t.classes, t.jumps, t.scratch = next(), next(), make([]byte, scratchSize(t.stride))
	}
	if cap(t.old) > 4*count*t.stride+64<<10 {
		t.old = nil // or each of many tables could keep the most that it ever held
	}
	t.rows, t.old = wire.Resize(t.old, count*t.stride), t.rows
	if t.frame != frame-1 {
		t.old = t.old[:0]
	}
	t.frame = frame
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

// tableEncoder is a table with what only its writer needs.
type tableEncoder struct {
	table
	doubles  []bool // for each 4 bytes of a row: a float64 starts there
	bodySize int    // of the body that starts each row, or zero
	flags    wire.Flags
	learners [classCount]learner

	keys, oldKeys []uint64 // what tells the rows apart
	oldByKey      map[uint64]int
	matches       []int // each row's old row, or -1
	members       [classCount][]int
	differences   []int
}

// restart forgets the last chunk, but not what was learnt from it.
func (t *tableEncoder) restart() {
	t.classes, t.frame = nil, -1
	for class := range t.programs {
		t.programs[class].symbols = nil
	}
}

func (t *tableEncoder) advance(frame, count int, out *streams) {
	t.table.advance(frame, count, out.create)
	t.keys, t.oldKeys = t.oldKeys[:0], t.keys[:len(t.old)/t.stride]
	clear(t.oldByKey)
}

// find returns an old row with that key, trying the likely one first, or -1.
func (t *tableEncoder) find(key uint64, likely int) int {
	if likely < len(t.oldKeys) && t.oldKeys[likely] == key {
		return likely
	}
	if t.oldByKey == nil {
		t.oldByKey = map[uint64]int{}
	}
	if len(t.oldByKey) == 0 {
		for i, old := range t.oldKeys {
			t.oldByKey[old] = i
		}
	}
	if i, ok := t.oldByKey[key]; ok {
		return i
	}
	return -1
}

// match finds each row's old row by its key.
func (t *tableEncoder) match() {
	t.matches = t.matches[:0]
	likely := 0
	for _, key := range t.keys {
		old := t.find(key, likely)
		if t.matches = append(t.matches, old); old >= 0 {
			likely = old + 1
		}
	}
}

// encode codes the matched rows, and returns how many values that took.
func (t *tableEncoder) encode(control *stream, out *streams) (values int) {
	first, expected := len(t.classes.data), 0
	for class := range t.members {
		t.members[class] = t.members[class][:0]
	}
	for i, old := range t.matches {
		symbol := t.classify(i, old)
		if old >= 0 {
			if old != expected {
				symbol |= classJump
				t.jumps.data = binary.AppendVarint(t.jumps.data, int64(old-expected))
			}
			expected = old + 1
		}
		t.classes.data = append(t.classes.data, symbol)
	}
	t.writePrograms(control, out)
	for class := range t.programs {
		t.programs[class].reserve(len(t.members[class]))
	}
	var done [classCount]int
	for i, symbol := range t.classes.data[first:] {
		if class := symbol % classCount; class == classBusy && t.contacts != nil {
			t.contacts.encode(t.row(i), t.oldRow(t.matches[i]), &out.bits)
			values += contactWork
		} else if class != classUnchanged {
			t.start(t.scratch, i, t.matches[i])
			t.programs[class].encode(t.scratch, t.row(i), done[class], &out.bits)
			done[class]++
			values += len(t.programs[class].steps)
		}
	}
	return values + len(t.matches)*(1+t.stride/256)
}

// classify also tells the class's learner which columns differ.
func (t *tableEncoder) classify(i, old int) byte {
	row, before, class := t.row(i), zeros[:t.stride], byte(classFresh)
	if old >= 0 {
		if before, class = t.oldRow(old), classBusy; bytes.Equal(row, before) {
			return classUnchanged
		} else if t.contacts != nil {
			return classBusy
		}
	} else if i > 0 {
		before = t.row(i - 1)
	}
	differences := t.differences[:0]
	for at := 0; at+8 <= len(row) && at+8 <= len(before); at += 8 {
		if different := le.Uint64(row[at:]) ^ le.Uint64(before[at:]); different != 0 {
			if uint32(different) != 0 {
				differences = append(differences, at/4)
			}
			if different>>32 != 0 {
				differences = append(differences, at/4+1)
			}
		}
	}
	if class == classBusy && len(differences) <= quietWords && t.stride > 128 {
		class = classQuiet
	}
	t.learners[class].note(differences, t.stride)
	t.members[class], t.differences = append(t.members[class], i), differences
	return class
}

var zeros [maxStride]byte

// writePrograms brings the programs up to date, and sends those that the reader lacks.
func (t *tableEncoder) writePrograms(control *stream, out *streams) {
	changed := 0
	for class := classQuiet; class < classCount; class++ {
		p := &t.programs[class]
		if len(t.members[class]) > 0 && (t.learners[class].revise(t, class) || p.symbols == nil) {
			changed |= 1 << class
		}
	}
	control.put(changed)
	for class := classQuiet; class < classCount; class++ {
		if changed&(1<<class) != 0 {
			t.programs[class].write(control)
			t.programs[class].bind(out.create)
		}
	}
}
