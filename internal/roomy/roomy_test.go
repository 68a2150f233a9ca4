package roomy

import "testing"

func TestOnlyAMiddlingHeapGrowsToTheLeastSize(t *testing.T) {
	for live, want := range map[uint64]int{0: 900, 4 << 20: 900, 64 << 20: 300, 128 << 20: 100, 1 << 30: 100} {
		if got := percentFor(live, 0); got != want {
			t.Errorf("a heap of %d bytes may grow by %d%%, want %d%%", live, got, want)
		}
		used := max(live, 1<<20)
		room, wantRoom := uint64(percentFor(live+ballastSize, ballastSize))*(used+ballastSize)/100, uint64(want)*used/100
		if room > wantRoom || wantRoom-room > (used+ballastSize)/100 {
			t.Errorf("with ballast, a heap of %d bytes may grow by %d, want %d", live, room, wantRoom)
		}
	}
}
