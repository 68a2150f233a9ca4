package binding

import (
	"testing"

	"github.com/physbed/physbed/world"
)

func TestBodiesOfAnySizeAreFoundInAFewProbes(t *testing.T) {
	const count = 2700
	for size := uint64(16); size <= 2048; size += 16 {
		var table idTable
		for i := range count {
			table.list(i, 0x55d0c0001230+uint64(i)*size, world.ID(i), nil)
		}
		table.index(count)
		var probes uint64
		for i, slot := range table.slots {
			if slot.address != 0 {
				probes += 1 + (uint64(i)-table.home(slot.address))%uint64(len(table.slots))
			}
		}
		if probes > 3*count {
			t.Errorf("a body of %d bytes takes %d probes", size, probes/count)
		}
	}
}
