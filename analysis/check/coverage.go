package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/rules"
	"github.com/samber/lo"
)

// Skip is a check that could not run, or that saw only part.
type Skip struct {
	Code   string `json:"code"`
	Reason string `json:"reason"`
}

// need is something that a check must have of a frame to see all.
type need uint8

const (
	needShapes need = iota
	needMasses
	needMasks
	needBounds
	needCasts
	needCastMasks
	needClocks
	needContacts
	needForces
	needJointFrames
	needLimits
	needSteps
	needPaths
	needStepLength
	needTime
	needCount
)

func anyBody(test func(*world.Body) bool) func(*scene) bool {
	return func(s *scene) bool { return world.Find(s.frame.Bodies, test) != nil }
}

func hasGap(s *scene) bool { return s.previous != nil && s.elapsed == 0 && s.simulated > 0 }

var needs = [needCount]struct {
	reason string
	lacks  func(*scene) bool
	// structural needs are looked at again only when a body or a joint has changed.
	structural bool
}{
	needShapes: {"The shapes of some bodies are unknown.", anyBody(func(b *world.Body) bool {
		return b.Shapes == nil || slices.ContainsFunc(b.Shapes, func(shape world.Shape) bool { return shape.Type == world.UnknownShape })
	}), true},
	needMasses: {"The masses of some bodies are unknown.", anyBody(func(b *world.Body) bool { return b.Motion == world.Dynamic && !b.Mass.Known }), true},
	needMasks:  {"The game's own code decides what collides, so the masks tell nothing.", func(s *scene) bool { return s.settings.FilterRule == world.FilterCustom }, false},
	needBounds: {"The source doesn't give the engine's own bounds.", func(s *scene) bool { return len(s.frame.Bodies) > 0 && !s.frame.Bodies[0].EngineBounds.Known }, false},
	needCasts:  {"The source shows no casts.", func(s *scene) bool { return !s.coverage.sawCasts }, false},
	needCastMasks: {"The game's own code decides what casts hit.", func(s *scene) bool {
		return len(s.frame.Casts) > 0 && rules.ForCasts(s.settings).FilterRule == world.FilterCustom
	}, false},
	needClocks:   {"The source doesn't give both simulated and real time.", func(s *scene) bool { return !s.frame.Time.Known || !s.frame.WallTime.Known }, false},
	needContacts: {"The source doesn't give contacts.", func(s *scene) bool { return s.frame.Contacts == nil }, false},
	needForces:   {"The source doesn't give the forces that the game applies.", func(s *scene) bool { return s.frame.Forces == nil }, false},
	needJointFrames: {"Where some joints are attached is unknown.", func(s *scene) bool {
		return slices.ContainsFunc(s.frame.Joints, func(j world.Joint) bool { return !j.FrameA.Known || !j.FrameB.Known })
	}, true},
	needLimits:     {"The source doesn't give the engine's limits.", func(s *scene) bool { return !s.settings.MaxLinearSpeed.Known && s.settings.Capacity == nil }, false},
	needSteps:      {"It compares one step with the next, and steps are missing.", hasGap, false},
	needPaths:      {"Where steps are missing, it follows only bodies that went in a straight line.", hasGap, false},
	needStepLength: {"The length of a step is unknown.", func(s *scene) bool { return s.dt == 0 }, false},
	needTime:       {"Steps aren't counted, so time passes for it at only one step to a frame.", func(s *scene) bool { return hasGap(s) && !s.frame.Time.Known && !s.frame.Step.Known }, false},
}

// coverage is what the checks have been able to see.
type coverage struct {
	frames              int
	lacking             [needCount]int // frames
	lacked              [needCount]bool
	sawBodies, sawCasts bool
	notes               []string
}

func (s *scene) noteCoverage() {
	c := &s.coverage
	c.frames++
	c.sawBodies = c.sawBodies || len(s.frame.Bodies)+len(s.frame.Cloths) > 0
	if len(s.frame.Casts) > 0 && !c.sawCasts {
		c.sawCasts, c.lacking[needCasts] = true, 0
	}
	for i := range needs {
		if !needs[i].structural || s.changed {
			c.lacked[i] = needs[i].lacks(s)
		}
		if c.lacked[i] {
			c.lacking[i]++
		}
	}
	const maxNotes = 8
	for _, note := range s.frame.Notes {
		if len(c.notes) < maxNotes && !slices.Contains(c.notes, note) {
			c.notes = append(c.notes, note)
		}
	}
}

// giveUp notes that the running rule has stopped short.
func (s *scene) giveUp(reason string) {
	if r := s.running; !slices.Contains(r.gaveUp, reason) {
		r.gaveUp = append(r.gaveUp, reason)
	}
}

func (c *Checker) skipped() []Skip {
	skips, seen := lo.Map(c.muted, func(code string, _ int) Skip { return Skip{code, "It is muted."} }), &c.scene.coverage
	for _, r := range c.scene.active {
		reasons := slices.Clone(r.gaveUp)
		for _, n := range r.needs {
			switch count := seen.lacking[n]; {
			case n == needSteps && seen.frames == 1:
				reasons = append(reasons, "It compares one step with the next, and there is only one frame.")
			case count > 0 && count < seen.frames:
				reasons = append(reasons, fmt.Sprintf("%s That is so in %d of %d frames.", needs[n].reason, count, seen.frames))
			case count > 0:
				reasons = append(reasons, needs[n].reason)
			}
		}
		if r.truncated {
			reasons = append(reasons, fmt.Sprintf("It found more than %d problems, and left out the rest.", MaxPerKind))
		}
		if len(reasons) > 0 {
			skips = append(skips, Skip{r.Code, strings.Join(reasons, " ")})
		}
	}
	slices.SortFunc(skips, func(a, b Skip) int { return strings.Compare(a.Code, b.Code) })
	return skips
}

// GroupSkips joins the codes of the checks that share a reason, for people to read.
func GroupSkips(skips []Skip) (groups []Skip) {
	for _, skip := range skips {
		if i := slices.IndexFunc(groups, func(group Skip) bool { return group.Reason == skip.Reason }); i >= 0 {
			groups[i].Code += ", " + skip.Code
		} else {
			groups = append(groups, skip)
		}
	}
	return groups
}
