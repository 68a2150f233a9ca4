package replay

import (
	"cmp"
	"slices"

	"github.com/physbed/physbed/internal/disjoint"
	"github.com/physbed/physbed/world"
)

// blindTouches visits moving items whose bounds touch, where contacts would not show it. It skips
// those that earlier visits have already linked, since a crowd in one place has millions of pairs.
func blindTouches(items []item, gap float64, visit func(a, b world.ID)) {
	if !slices.ContainsFunc(items, func(it item) bool { return it.blind && it.motion == world.Dynamic }) {
		return
	}
	items = world.Keep(items, func(it *item) bool { return it.motion == world.Dynamic && it.bounds.Finite() })
	slices.SortFunc(items, func(a, b item) int { return cmp.Compare(a.bounds.Max[0], b.bounds.Max[0]) })
	var groups, runs disjoint.Sets // a run is neighbours in the list that share a group
	groups.Reset(len(items))
	runs.Reset(len(items))
	for i := range int32(len(items)) {
		a := &items[i]
		reach := a.bounds.Grow(gap)
		for j := i - 1; j >= 0 && items[j].bounds.Max[0] >= reach.Min[0]; j-- {
			if b := &items[j]; groups.Root(i) == groups.Root(j) {
				if groups.Root(j+1) == groups.Root(j) {
					runs.Join(j+1, j)
				}
				j = runs.Root(j)
			} else if (a.blind || b.blind) && reach.Overlaps(b.bounds) {
				groups.Join(i, j)
				visit(a.id, b.id)
			}
		}
	}
}
