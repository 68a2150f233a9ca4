package app

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// CastOrder says what casts are sorted by.
type CastOrder int

// The orders, as the list's columns have them.
const (
	CastsByTag CastOrder = iota
	CastsByCount
	CastsByHits
	CastsByLength
	CastsByResult
	CastsByCaller
)

// CastSummary describes one cast, or all those of a tag.
type CastSummary struct {
	Index  int // of the cast in its frame, or of the tag's first
	Hits   int
	Length float64 // for a tag, the mean
	Result string
	Caller string // for a tag, the most frequent
}

// CastGroup is the casts of one tag.
type CastGroup struct {
	Tag string
	CastSummary
	Casts []CastSummary
}

// GroupCasts groups a frame's casts by tag, and sorts the groups and the casts in each.
func GroupCasts(frame *world.Frame, order CastOrder, descending bool) (groups []CastGroup) {
	if frame == nil {
		return nil
	}
	direction := 1
	if descending {
		direction = -1
	}
	tagOf := func(i int) string { return cmp.Or(frame.Casts[i].Tag, "untagged") }
	for _, alike := range lo.PartitionBy(lo.Range(len(frame.Casts)), tagOf) {
		group := CastGroup{Tag: tagOf(alike[0]), Casts: lo.Map(alike, func(i, _ int) CastSummary { return summarizeCast(frame, i) })}
		group.summarize()
		slices.SortStableFunc(group.Casts, func(a, b CastSummary) int { return direction * order.compare(a, b) })
		groups = append(groups, group)
	}
	slices.SortStableFunc(groups, func(a, b CastGroup) int {
		by := order.compare(a.CastSummary, b.CastSummary)
		if order == CastsByCount {
			by = len(a.Casts) - len(b.Casts)
		}
		return direction * cmp.Or(by, cmp.Compare(a.Tag, b.Tag))
	})
	return groups
}

func (order CastOrder) compare(a, b CastSummary) int {
	switch order {
	case CastsByHits:
		return a.Hits - b.Hits
	case CastsByLength:
		return cmp.Compare(a.Length, b.Length)
	case CastsByResult:
		return cmp.Compare(a.Result, b.Result)
	case CastsByCaller:
		return cmp.Compare(a.Caller, b.Caller)
	default:
		return 0
	}
}

func summarizeCast(frame *world.Frame, index int) CastSummary {
	cast := &frame.Casts[index]
	summary := CastSummary{Index: index, Length: cast.To.Sub(cast.From).Len(), Result: "missed"}
	if cast.Pending {
		summary.Result = "still running"
	} else if cast.Hit != nil {
		summary.Hits, summary.Result = 1, "hit "+frame.Label(frame.RefOf(cast.Hit.Body))
	}
	if cast.Caller.File != "" {
		summary.Caller = cast.Caller.File + ":" + strconv.Itoa(cast.Caller.Line)
	}
	return summary
}

func (g *CastGroup) summarize() {
	g.Index = g.Casts[0].Index
	callers := map[string]int{}
	for _, cast := range g.Casts {
		g.Hits, g.Length = g.Hits+cast.Hits, g.Length+cast.Length/float64(len(g.Casts))
		if callers[cast.Caller]++; callers[cast.Caller] > callers[g.Caller] {
			g.Caller = cast.Caller
		}
	}
	if len(callers) > 1 {
		g.Caller = fmt.Sprintf("%s, and %s", cmp.Or(g.Caller, "unknown"), Count(len(callers)-1, "other place", "other places"))
	}
	g.Result = fmt.Sprintf("%d%% hit", 100*g.Hits/len(g.Casts))
}

// StepCast pauses, and selects the next cast in a direction, going round at the ends.
func (s *Selection) StepCast(direction int) {
	count, next := len(s.Frame().Casts), min(direction, 0)
	if current := s.Inspected(); current.Kind == world.KindCast {
		next = int(current.ID) + direction
	}
	s.Player.Pause()
	s.Select(world.Ref{Kind: world.KindCast, ID: world.ID((next%count + count) % count)})
}
