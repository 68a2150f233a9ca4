package check

import (
	"maps"
	"slices"

	"github.com/physbed/physbed/analysis/why"
)

func init() {
	register(rule{
		Kind:  Kind{"capacity", Error, "Buffer full", 1, "the share of the capacity that is in use"},
		needs: []need{needLimits},
		frame: capacity,
	})
}

func capacity(s *scene) {
	if len(s.settings.Capacity) == 0 {
		return
	}
	f := s.frame
	counts := map[string]float64{
		"bodies": float64(len(f.Bodies)), "contacts": float64(len(f.Contacts)), "pairs": float64(len(f.Pairs)),
		"joints": float64(len(f.Joints)), "cloths": float64(len(f.Cloths)), "casts": float64(len(f.Casts)),
	}
	for _, counter := range f.Counters {
		counts[counter.Name] = max(counts[counter.Name], counter.Value)
	}
	for _, name := range slices.Sorted(maps.Keys(s.settings.Capacity)) {
		room := s.settings.Capacity[name]
		if room <= 0 || !(counts[name] >= s.limit*float64(room)) {
			continue
		}
		s.foundInWorld(name, "capacity").say("The engine has room for %d %v, and %v are in use. It drops any more, so things will fall through each other or fail to appear.", room, why.Name(name), counts[name]).
			hint("Raise that capacity where the world is created, or use fewer.")
	}
}
