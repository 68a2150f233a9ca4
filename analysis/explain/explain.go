// Package explain finds why a body does what looks wrong.
//
// It looks for the symptom in a recording, and then for causes in four ways: by what the checks find on the
// body and around it, by the engine's rules and the account of its motion, by comparing it with its look-alikes,
// and by trying changes in the sandbox. A cause is proven only if the sandbox showed the symptom first.
package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/physbed/physbed/analysis/motion"
	"github.com/physbed/physbed/analysis/why"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// Confidence says what a cause rests on.
type Confidence string

// The degrees of confidence.
const (
	Proven   Confidence = "proven"   // a simulation showed the symptom, and this change cured it
	Observed Confidence = "observed" // the engine's state shows it
	Possible Confidence = "possible"
)

// Cause is one answer.
type Cause struct {
	Code       string     `json:"code"`
	Confidence Confidence `json:"confidence"`
	Bodies     []world.ID `json:"bodies"`
	Message    string     `json:"message"`
	Hint       string     `json:"hint"`
	Fix        []Edit     `json:"fix,omitempty"` // what cured it

	weight float64 // how likely it is to be the cause, from 0 to 1
	tries  []lever // the changes that would confirm it
}

// Result is what explains one symptom of one body.
type Result struct {
	Symptom string  `json:"symptom"`
	Seen    bool    `json:"seen"`
	Causes  []Cause `json:"causes"` // at most three, the best first

	// Sight says what was seen, and Frame where it starts. Trials start from Fork. Both are positions in the source.
	Sight string `json:"sight"`
	Frame int    `json:"frame"`
	Fork  int    `json:"-"`
	// Sandbox says whether a simulation showed the symptom, and how closely it followed the recording.
	Sandbox string `json:"sandbox,omitempty"`
	// Acting lists what acts on the body at Frame, the strongest first.
	Acting []string `json:"acting"`
}

const maxCauses = 3

// inquiry is one search for causes.
type inquiry struct {
	*track
	ctx      context.Context
	evidence *Evidence
	symptom  *Symptom
	sighting *sighting // nil if the symptom was not seen
	causes   []Cause
}

// Explain looks for a symptom and its causes. With no symptom it takes the first that it sees.
func Explain(ctx context.Context, evidence *Evidence, name string) (Result, error) {
	t := evidence.track()
	if len(t.samples) == 0 {
		return Result{}, fmt.Errorf("no frame has the body %d", evidence.id)
	}
	if name == "" {
		if seen := Seen(evidence); len(seen) > 0 {
			name = seen[0].Name
		}
	}
	symptom, err := FindSymptom(name)
	if err != nil {
		return Result{}, err
	}
	q := &inquiry{track: t, ctx: ctx, evidence: evidence, symptom: symptom, sighting: symptom.see(t)}
	q.addProblems()
	symptom.diagnose(q)
	result := Result{Symptom: symptom.Name, Seen: q.sighting != nil, Sight: "It was not seen to do that."}
	focus := len(t.samples) - 1
	if q.sighting != nil {
		q.compareLookAlikes()
		focus, result.Sight = q.sighting.at, q.sighting.text
		result.Fork, result.Sandbox = q.runTrials()
	} else if slices.ContainsFunc(q.causes, func(c Cause) bool { return c.Confidence == Observed }) {
		result.Seen, result.Sight = true, "The engine's state shows a fault that has this effect."
	} else if name == "" {
		result.Sight = "Nothing was seen to be wrong with it."
	} else {
		q.guess()
	}
	result.Frame, result.Acting, result.Causes = t.samples[focus].position, t.acting(focus), q.best()
	return result, ctx.Err()
}

// guess takes the user's word for a symptom that was not seen. What it finds is only possible.
func (q *inquiry) guess() {
	at := len(q.samples) - 1
	for at > 0 && len(q.samples[at].touches) == 0 {
		at--
	}
	support, found := q.support(&q.samples[at])
	if !found {
		at, support.Other = len(q.samples)-1, world.NoBody
		if near := q.nearest(q.last(), 0.05*q.meter); near != nil {
			support.Other = near.ID
		}
	}
	q.sighting = q.sight(at, 5, 5, support.Other, "")
	known := len(q.causes)
	if q.symptom.guessable {
		q.symptom.diagnose(q)
	}
	q.compareLookAlikes()
	for i := known; i < len(q.causes); i++ {
		q.causes[i].Confidence = Possible
	}
}

// Seen lists the symptoms that a body shows, the most telling first. A body at rest shows none.
func Seen(evidence *Evidence) (seen []*Symptom) {
	t := evidence.track()
	for _, symptom := range Symptoms {
		if len(t.samples) == 0 {
			break
		}
		q := &inquiry{track: t, ctx: context.Background(), evidence: evidence, symptom: symptom, sighting: symptom.see(t)}
		if q.sighting == nil || q.sighting.ordinary {
			q.addProblems()
			symptom.diagnose(q)
		}
		if q.sighting != nil && !q.sighting.ordinary || slices.ContainsFunc(q.causes, func(c Cause) bool { return c.Confidence == Observed && c.weight >= certain }) {
			seen = append(seen, symptom)
		}
	}
	return seen
}

// Weights that recur.
const (
	certain = 0.9 // the engine's manual says that this has that effect
	likely  = 0.7
	perhaps = 0.4
)

// suspect adds a cause. Numbers are rounded for reading, and bodies and joints are named and listed.
func (q *inquiry) suspect(code string, confidence Confidence, weight float64, format string, args ...any) *Cause {
	var named []world.ID
	for _, arg := range args {
		if body, ok := arg.(*world.Body); ok {
			named = append(named, body.ID)
		}
	}
	q.causes = append(q.causes, Cause{Code: code, Confidence: confidence, weight: weight, Bodies: lo.Uniq(append(named, q.id)), Message: why.Sentence(format, args...)})
	return &q.causes[len(q.causes)-1]
}

func (c *Cause) hint(format string, args ...any) *Cause {
	c.Hint = why.Sentence(format, args...)
	return c
}

func (c *Cause) try(levers ...lever) { c.tries = levers }

// best keeps the likeliest cause of each code.
func (q *inquiry) best() []Cause {
	rank := func(c Cause) float64 {
		return c.weight + map[Confidence]float64{Proven: 0.15, Possible: -0.5}[c.Confidence]
	}
	slices.SortStableFunc(q.causes, func(a, b Cause) int { return cmp.Compare(rank(b), rank(a)) })
	causes := []Cause{}
	for _, cause := range q.causes {
		// Beside a sure cause, weak ones only distract.
		weak := len(causes) > 0 && rank(causes[0]) >= certain && rank(cause) < rank(causes[0])-0.4
		if len(causes) < maxCauses && !weak && !slices.ContainsFunc(causes, func(c Cause) bool { return c.Code == cause.Code }) {
			causes = append(causes, cause)
		}
	}
	return causes
}

func (t *track) acting(at int) []string {
	account, err := motion.Of(t.samples[max(0, at-1)].Frame, t.samples[at].Frame, t.id)
	if err != nil {
		return []string{strings.ToUpper(err.Error()[:1]) + err.Error()[1:] + "."}
	}
	slices.SortStableFunc(account.Terms, func(a, b motion.Term) int { return cmp.Compare(b.Velocity.Len(), a.Velocity.Len()) })
	lines := []string{}
	for _, term := range account.Terms[:min(len(account.Terms), 6)] {
		if acceleration := term.Velocity.Mul(1 / account.Dt); acceleration.Len() > 0.01*t.meter {
			lines = append(lines, why.Sentence("%s: %s/s² %s", term.Label, t.length(acceleration.Len()), t.way(acceleration)))
		}
	}
	return lines
}
