package binding

import (
	"math/bits"

	"github.com/physbed/physbed/world"
)

// idTable finds this frame's bodies by address, several times faster than a map.
type idTable struct {
	slots []idSlot
	shift uint
	count int
}

type idSlot struct {
	address uint64
	id      world.ID
}

func (t *idTable) reset(expected int) {
	if width := bits.Len(uint(expected + expected/2 + 16)); len(t.slots) != 1<<width {
		t.slots, t.shift = make([]idSlot, 1<<width), uint(64-width)
	}
	clear(t.slots)
	t.count = 0
}

// slot is an address's own, or else an empty one.
func (t *idTable) slot(address uint64) *idSlot {
	for i := address * 0x9E3779B97F4A7C15 >> (t.shift & 63); ; i++ {
		if slot := &t.slots[i&uint64(len(t.slots)-1)]; slot.address == address || slot.address == 0 {
			return slot
		}
	}
}

func (t *idTable) add(address uint64, id world.ID) {
	if t.count*4 > len(t.slots)*3 {
		old := t.slots
		t.reset(len(old))
		for _, slot := range old {
			if slot.address != 0 {
				t.add(slot.address, slot.id)
			}
		}
	}
	*t.slot(address) = idSlot{address, id}
	t.count++
}

func (t *idTable) find(address uint64) (world.ID, bool) {
	if slot := t.slot(address); slot.address != 0 {
		return slot.id, true
	}
	return world.NoBody, false
}
