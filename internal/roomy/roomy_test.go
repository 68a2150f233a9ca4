package roomy

import "testing"

func TestOnlyAMiddlingHeapGrowsToTheLeastSize(t *testing.T) {
	for live, want := range map[uint64]int{0: 900, 4 << 20: 900, 64 << 20: 300, 128 << 20: 100, 1 << 30: 100} {
		if got := percentFor(live); got != want {
			t.Errorf("a heap of %d bytes may grow by %d%%, want %d%%", live, got, want)
		}
	}
}
