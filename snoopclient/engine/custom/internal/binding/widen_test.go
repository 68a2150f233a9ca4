package binding

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/physbed/physbed/world"
)

func TestContactsAreWidenedAlikeWithAndWithoutAssembly(t *testing.T) {
	random, at := rand.New(rand.NewPCG(1, 2)), &floatContact{size: 36, impulse: 0, normal: 4, depth: 16, position: 24}
	const unread = 5 // of an item's nine floats
	for trial := range 200 {
		count, items := trial%(contactPiece+1), []byte(nil)
		for range 9 * count {
			items = binary.LittleEndian.AppendUint32(items, math.Float32bits(float32(random.NormFloat64())))
		}
		exact := true
		if lane := trial % 19; count > 0 && lane < 9 {
			binary.LittleEndian.PutUint32(items[random.IntN(count)*at.size+4*lane:], 0x7f800001)
			exact = lane == unread
		}
		var ends [contactPiece]world.Pair
		for i := range ends {
			ends[i] = world.Pair{A: world.ID(i), B: world.ID(-trial)}
		}
		want, room := make([]contact, count+1), make([]uint64, 2+(count+1)*int(unsafe.Sizeof(contact{}))/8)
		got := unsafe.Slice((*contact)(unsafe.Pointer(&room[trial%2])), count+1) // half are not aligned for SSE
		if widen(got[:count], items, &ends, at) != exact || widenPortably(want[:count], items, &ends, at) != exact || exact && !slices.Equal(got, want) {
			t.Fatalf("in trial %d, which should be exact: %v\n%+v\nwant\n%+v", trial, exact, got, want)
		}
	}
}
