// Package check finds the faults that users of physics engines run into, and
// explains them. Each kind of fault is one file that registers a rule. A rule
// that lacks what it needs finds nothing, and the report says that it was skipped.
package check

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/physbed/physbed/analysis/query"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// Severity says how bad a problem is. A higher one is worse.
type Severity uint8

// The severities.
const (
	Info Severity = iota + 1
	Warning
	Error
)

func (s Severity) String() string {
	return [...]string{"none", "info", "warning", "error"}[min(s, Error)]
}

// Kind describes one kind of problem.
type Kind struct {
	Code     string
	Severity Severity
	Title    string
	// Threshold is the default of the one figure that can be tuned, and Measure
	// says what it measures. A kind with nothing to tune has no Measure.
	Threshold float64
	Measure   string
}

// Kinds lists every kind, by code.
func Kinds() []Kind {
	kinds := lo.Map(registry, func(r *rule, _ int) Kind { return r.Kind })
	slices.SortFunc(kinds, func(a, b Kind) int { return strings.Compare(a.Code, b.Code) })
	return kinds
}

// Problem is one fault, however many frames it lasts or comes back in.
type Problem struct {
	*Kind
	// Object is what to look at, and Field the path of its property that is to blame, if one is.
	Object world.Ref
	Field  string
	Bodies []world.ID // the bodies and cloths that it concerns
	// FirstFrame and LastFrame are positions in the source, and Frames counts those that had it.
	FirstFrame, LastFrame, Frames int
	// Message gives the numbers in the first frame and what will be seen; Hint says what to change.
	Message, Hint string
	// Cause is the position in the report's Problems of the one that set this off.
	Cause world.Opt[int]
}

// When says which frames had the problem, such as "frames 12 to 340".
func (p *Problem) When() string {
	switch p.Frames {
	case 1:
		return fmt.Sprintf("frame %d", p.FirstFrame)
	case p.LastFrame - p.FirstFrame + 1:
		return fmt.Sprintf("frames %d to %d", p.FirstFrame, p.LastFrame)
	}
	return fmt.Sprintf("%d of frames %d to %d", p.Frames, p.FirstFrame, p.LastFrame)
}

// Config tunes the checks. The zero Config runs them all, with their default thresholds.
type Config struct {
	Mute       []string           `json:"mute,omitempty"`
	Thresholds map[string]float64 `json:"thresholds,omitempty"`
	// Never holds search expressions. A body that matches one is a problem with the code "rule".
	Never []string `json:"never,omitempty"`
}

// Validate refuses codes that don't exist and thresholds that make no sense.
func (c Config) Validate() error {
	for _, code := range slices.Concat(c.Mute, slices.Sorted(maps.Keys(c.Thresholds))) {
		at := slices.IndexFunc(registry, func(r *rule) bool { return r.Code == code })
		threshold, tuned := c.Thresholds[code]
		switch {
		case at < 0:
			return fmt.Errorf("there is no check %.60q; `physbed check --list` names them", code)
		case tuned && registry[at].Measure == "":
			return fmt.Errorf("the check %s has no threshold; it can only be muted", code)
		case tuned && (!(threshold > 0) || math.IsInf(threshold, 0)):
			return fmt.Errorf("the threshold of %s (%s) must be above zero", code, registry[at].Measure)
		}
	}
	for _, text := range c.Never {
		if _, err := query.Compile(text); err != nil {
			return fmt.Errorf("in a rule: %w", err)
		}
	}
	return nil
}

// MaxPerKind is how many problems of one kind are kept. It bounds a [Checker]'s memory.
const MaxPerKind = 1000

// Report is what has been found so far.
type Report struct {
	// Problems are worst first, then by kind and by first frame.
	Problems []Problem
	// Truncated lists the codes that had more than [MaxPerKind] problems.
	Truncated []string
	// Skipped lists the checks that are muted, could not run or saw only part, by code.
	Skipped []Skip
	// Notes say what the source could not read, which no check has seen.
	Notes []string

	sawBodies bool
	badRule   string
}

// Incomplete says why finding nothing in a source would not be an all-clear. It is empty when it would be.
func (r Report) Incomplete(source world.Info) string {
	switch {
	case source.Broken != "":
		return source.Broken
	case !r.sawBodies:
		return "there are no bodies"
	}
	return r.badRule
}

// Failed reports whether there is an error or a warning.
func (r Report) Failed() bool { return len(r.Problems) > 0 && r.Problems[0].Severity > Info }

// Checker checks a source's frames one after another, in memory that doesn't
// grow with their number. It is for one goroutine.
type Checker struct {
	scene scene
	muted []string
	// others check the further worlds of a game, whose frames take turns with the first one's.
	others map[int]*Checker
	config Config
	world  world.Opt[int]
	turns  int // the frames of other worlds since this one's last
}

// New makes a checker.
func New(config Config) *Checker {
	c := &Checker{config: config, others: map[int]*Checker{}}
	c.scene.userRules = lo.Map(config.Never, compileRule)
	for _, r := range registry {
		if slices.Contains(config.Mute, r.Code) {
			c.muted = append(c.muted, r.Code)
		} else {
			c.scene.addRule(&activeRule{rule: r, limit: cmp.Or(config.Thresholds[r.Code], r.Threshold), problems: map[subject]*Problem{}})
		}
	}
	return c
}

// Check takes the frame at a position. Positions must rise, and may skip.
func (c *Checker) Check(position int, frame *world.Frame) {
	const maxWorlds = 16
	number := frame.Settings.World
	if !c.world.Known {
		c.world = world.Some(number)
	}
	if c.others[number] == nil && number != c.world.Value && len(c.others) < maxWorlds {
		c.others[number] = New(c.config)
	}
	checker := cmp.Or(c.others[number], c)
	checker.scene.check(position, checker.turns, frame)
	c.turns++
	for _, other := range c.others {
		other.turns++
	}
	checker.turns = 0
}

// Forget drops the problems found so far. What was learnt of how bodies move is
// kept, so earlier frames can be the context for the next.
func (c *Checker) Forget() {
	for _, r := range c.scene.active {
		*r = activeRule{rule: r.rule, limit: r.limit, problems: map[subject]*Problem{}}
	}
	c.scene.coverage = coverage{}
	c.scene.stale = true
	for _, other := range c.others {
		other.Forget()
	}
}

// Report returns a copy of what has been found.
func (c *Checker) Report() Report {
	report := Report{Skipped: c.skipped(), Notes: slices.Clone(c.scene.coverage.notes), sawBodies: c.scene.coverage.sawBodies, badRule: c.scene.badRule()}
	for _, r := range c.scene.active {
		report.Problems = append(report.Problems, lo.FromSlicePtr(r.order)...)
		if r.truncated {
			report.Truncated = append(report.Truncated, r.Code)
		}
	}
	for _, number := range slices.Sorted(maps.Keys(c.others)) {
		report.add(c.others[number].Report())
	}
	slices.SortStableFunc(report.Problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), strings.Compare(a.Code, b.Code))
	})
	linkCauses(report.Problems)
	return report
}

// add takes in the report of another world.
func (r *Report) add(other Report) {
	for _, problem := range other.Problems {
		problem.Cause = world.Opt[int]{}
		r.Problems = append(r.Problems, problem)
	}
	r.Skipped = lo.UniqBy(append(r.Skipped, other.Skipped...), func(skip Skip) string { return skip.Code })
	r.Truncated = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Truncated, other.Truncated))))
	r.Notes = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Notes, other.Notes))))
	r.sawBodies = r.sawBodies || other.sawBodies
}
