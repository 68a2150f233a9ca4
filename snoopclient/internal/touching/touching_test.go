package touching

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/physbed/physbed/world"
)

func TestRememberedIdsAgreeWithLookingEachUp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	ids, members := [6]world.ID{world.NoBody, 1, 2, 3, 4, 5}, uint64(0)
	var list List
	for frame := range 2000 {
		if random.IntN(4) == 0 {
			ids[random.IntN(len(ids))] = []world.ID{world.NoBody, 0, world.ID(frame)}[random.IntN(3)]
			members++
		}
		var contacts []world.Contact
		var pairs []world.Pair
		for range 1 + random.IntN(2) { // a decode may be started again
			list.Begin()
			contacts, pairs = nil, nil
			for place := range random.IntN(5) {
				a, b := place, 4+random.IntN(8)/7
				added, real := list.Add(uint64(a), uint64(b), random.IntN(3)), ids[a] != world.NoBody && ids[b] != world.NoBody
				for i := range added {
					if added[i].Depth = world.Some(random.Float64()); real {
						contacts = append(contacts, world.Contact{A: ids[a], B: ids[b], Depth: added[i].Depth})
					}
				}
				if real {
					pairs = append(pairs, world.Pair{A: ids[a], B: ids[b]})
				}
			}
		}
		got := list.Finish(members, func(key uint64) world.ID { return ids[key] })
		if got == nil || !slices.Equal(got, contacts) || !slices.Equal(list.Pairs(), pairs) {
			t.Fatalf("frame %d has %v and %v, want %v and %v", frame, got, list.Pairs(), contacts, pairs)
		}
	}
}
