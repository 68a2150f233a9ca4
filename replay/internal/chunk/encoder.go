package chunk

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/physbed/physbed/internal/wire"
)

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

	gather   func(row []byte, i int) // while the rows are not in the table yet
	gathered []byte                  // room for two
}

// restart forgets the last chunk, but not what was learnt from it.
func (t *tableEncoder) restart() {
	t.classes, t.frame = nil, -1
	for class := range t.programs {
		t.programs[class].symbols = nil
	}
}

// overwrite makes room for matched rows that encode fetches as it goes. They take the
// place of the old ones where they can, since these tables are most of a writer's memory.
func (t *tableEncoder) overwrite(gather func(row []byte, i int)) {
	size := len(t.matches) * t.stride
	inPlace := size <= cap(t.old) && !roomy(t.old, size)
	for i, old := range t.matches {
		inPlace = inPlace && (old < 0 || old >= i)
	}
	if t.gather, t.gathered = gather, wire.Resize(t.gathered, 2*t.stride); inPlace {
		t.rows = t.old[:size]
	} else {
		t.rows = make([]byte, size, size+size/32)
	}
}

// current returns one of this frame's rows. It stays valid while the one before or after it is asked for.
func (t *tableEncoder) current(i int) []byte {
	if t.gather == nil {
		return t.row(i)
	}
	row := t.gathered[i%2*t.stride:][:t.stride]
	t.gather(row, i)
	return row
}

// before returns what a row is coded against, until encode has begun to store rows.
func (t *tableEncoder) before(i int) []byte {
	switch old := t.matches[i]; {
	case old >= 0:
		return t.oldRow(old)
	case i > 0:
		return t.current(i - 1)
	}
	return zeros[:t.stride]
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
func (t *tableEncoder) match(count int, keyOf func(i int) uint64) {
	t.keys, t.oldKeys, t.matches = slices.Grow(t.oldKeys[:0], count), t.keys[:len(t.old)/t.stride], t.matches[:0]
	clear(t.oldByKey)
	likely := 0
	for i := range count {
		key := keyOf(i)
		t.keys = append(t.keys, key)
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
		symbol := t.classify(i)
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
		switch class, old := symbol%classCount, t.matches[i]; {
		case class == classBusy && t.contacts != nil:
			t.contacts.encode(t.row(i), t.oldRow(old), &out.bits)
			values += contactWork
		case class != classUnchanged:
			row := t.current(i)
			t.start(t.scratch, i, old)
			t.programs[class].encode(t.scratch, row, done[class], &out.bits)
			done[class]++
			values += len(t.programs[class].steps)
			if t.gather != nil {
				copy(t.row(i), row)
			}
		case t.gather != nil && &t.row(i)[0] != &t.oldRow(old)[0]:
			copy(t.row(i), t.oldRow(old))
		}
	}
	if t.gather != nil {
		t.gather, t.old = nil, nil
	}
	return values + len(t.matches)*(1+t.stride/256)
}

// classify also tells the class's learner which columns differ.
func (t *tableEncoder) classify(i int) byte {
	row, before, class := t.current(i), t.before(i), byte(classBusy)
	switch {
	case t.matches[i] < 0:
		class = classFresh
	case bytes.Equal(row, before):
		return classUnchanged
	case t.contacts != nil:
		return classBusy
	case t.stride > 128 && fewDiffer(row, before):
		class = classQuiet
	}
	t.learners[class].note(row, before)
	t.members[class] = append(t.members[class], i)
	return class
}

func fewDiffer(row, before []byte) bool {
	count, old := 0, words(before)[:len(row)/8]
	for i, word := range words(row) {
		if different := word ^ old[i]; different != 0 {
			if count += int(min(uint32(different), 1) + min(uint32(different>>32), 1)); count > quietWords {
				return false
			}
		}
	}
	return true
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
