package prop

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestObjectsComeBackInOrderWhereverTheirBytesLie(t *testing.T) {
	random, memory := rand.New(rand.NewPCG(1, 2)), make([]byte, 300)
	types := make([]Type, 2*mostEntryTypes)
	for _, list := range []Objects{{}, ObjectsWithin(nil, 0), ObjectsWithin(memory[100:200], 4)} {
		var want []Object
		for range 1000 {
			o := Object{Type: &types[random.IntN(len(types))], Address: random.Uint64()}
			if start := random.IntN(300); start < 280 {
				o.Data = memory[start:][:random.IntN(20)]
			}
			list.Add(o)
			want = append(want, o)
		}
		same := func(a, b Object) bool {
			return a.Type == b.Type && a.Address == b.Address && len(a.Data) == len(b.Data) && (a.Data == nil) == (b.Data == nil) &&
				(len(a.Data) == 0 || &a.Data[0] == &b.Data[0])
		}
		if got := slices.Collect(list.All()); list.Len() != len(want) || !slices.EqualFunc(got, want, same) {
			t.Errorf("within %d bytes, %d objects differ from those that were added", len(list.buffer), list.Len())
		}
		if packed := list.Len() - len(list.others); (packed > 100) != (list.buffer != nil) {
			t.Errorf("within %d bytes, %d objects have no pointers", len(list.buffer), packed)
		}
	}
}
