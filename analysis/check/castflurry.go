package check

import (
	"fmt"

	"github.com/physbed/physbed/analysis/why"
	"github.com/physbed/physbed/world"
)

func init() {
	register(rule{
		Kind:  Kind{"cast-flurry", Warning, "Flurry of casts", 500, "the casts of one tag in a frame"},
		needs: []need{needCasts},
		frame: castFlurry,
	})
}

// castStats is how many casts a tag makes, in the frames in which it makes any.
type castStats struct {
	mean         float64
	frames       int
	count, first int // in this frame
}

func castFlurry(s *scene) {
	const maxTags = 4096
	if s.castStats == nil || len(s.castStats) > maxTags {
		s.castStats = map[string]*castStats{}
	}
	var tags []*castStats
	for i := range s.frame.Casts {
		tag := s.frame.Casts[i].Tag
		stats := s.castStats[tag]
		if stats == nil {
			stats = &castStats{}
			s.castStats[tag] = stats
		}
		if stats.count++; stats.count == 1 {
			stats.first, tags = i, append(tags, stats)
		}
	}
	for _, stats := range tags {
		// A sample that spans several steps holds the casts of them all.
		count := float64(stats.count) / max(1, s.passed/s.step()-0.5)
		const settled, times, few, memory = 3, 10, 20, 120
		if count > s.limit || stats.frames >= settled && count >= times*stats.mean && count >= few {
			reportFlurry(s, stats)
		}
		stats.frames = min(stats.frames+1, memory)
		stats.mean, stats.count = stats.mean+(count-stats.mean)/float64(stats.frames), 0
	}
}

func reportFlurry(s *scene, stats *castStats) {

	usually := ""
	if stats.frames > 0 {
		usually = fmt.Sprintf(", against a usual %s", why.Number(stats.mean))
	}
	s.foundByCast(stats.first, world.NoBody, "tag").say("%v was made %d times in one frame%v. The game will hitch.", castName(&s.frame.Casts[stats.first]), stats.count, usually).
		hint("Spread the casts over several frames, reuse their results, or look for a loop that doesn't end when it should.")
}
