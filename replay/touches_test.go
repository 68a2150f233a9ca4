package replay

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/physbed/physbed/internal/disjoint"
	"github.com/physbed/physbed/world"
)

func TestTheTouchesVisitedLinkWhatAllTouchesWould(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := make([]item, rapid.IntRange(1, 60).Draw(t, "count"))
		for i := range items {
			at := world.Vec3{rapid.Float64Range(0, 9).Draw(t, "x"), rapid.Float64Range(0, 9).Draw(t, "y")}
			half := rapid.Float64Range(0.1, 1).Draw(t, "half")
			items[i] = item{world.ID(i), world.BoundsAround(at, world.Vec3{half, half, half}), world.Dynamic, rapid.Bool().Draw(t, "blind")}
		}
		var got, want disjoint.Sets
		got.Reset(len(items))
		want.Reset(len(items))
		blindTouches(items, 0, func(a, b world.ID) {
			if !got.Join(int32(a), int32(b)) {
				t.Fatalf("%d and %d were already linked", a, b)
			}
		})
		for _, a := range items {
			for _, b := range items {
				if a.blind && a.bounds.Overlaps(b.bounds) {
					want.Join(int32(a.id), int32(b.id))
				}
			}
		}
		for i := range int32(len(items)) {
			if got.Root(i) != want.Root(i) {
				t.Fatalf("%d is linked to %d, and should be to %d", i, got.Root(i), want.Root(i))
			}
		}
	})
}
