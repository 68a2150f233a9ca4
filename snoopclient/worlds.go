package snoopclient

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/physbed/physbed/snoopclient/internal/names"
	"github.com/physbed/physbed/snoopclient/internal/published"
	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// worlds are those of one run of a game, of which one is shown.
type worlds struct {
	space   memory.Space
	state   stateOf
	options Options

	all      []*session
	shown    *session
	numbered int

	searches, surveys expense
}

// expense is when some costly work was last done, and how long it took.
type expense struct {
	ended time.Time
	took  time.Duration
}

func expenseSince(began time.Time) expense { return expense{time.Now(), time.Since(began)} }

// due reports whether doing the work again keeps it to one part in so many of the time, after a least pause.
func (e expense) due(parts int, pause time.Duration) bool {
	return time.Since(e.ended) >= max(pause, time.Duration(parts)*e.took)
}

// openWorlds finds a game's worlds, and shows the one that the options ask for.
func openWorlds(ctx context.Context, space memory.Space, state stateOf, options Options) (*worlds, error) {
	w := &worlds{space: space, state: state, options: options}
	found := w.search(ctx)
	if err := errors.Join(found.err, w.adopt(found)); len(w.all) == 0 {
		return nil, err
	}
	if options.World.Known {
		if w.shown = w.find(options.World.Value); w.shown == nil {
			return nil, fmt.Errorf("it has no world %d: %s", options.World.Value, w.describe())
		}
		return w, nil
	}
	w.shown = slices.MaxFunc(w.all, func(a, b *session) int { return a.bodies() - b.bodies() })
	w.settle(ctx)
	return w, nil
}

// searchResult is what one search of a game's memory found.
type searchResult struct {
	sessions []*session
	err      error
	expense
}

// search reads all of the game's heap. It changes nothing, so it may run beside the other methods.
func (w *worlds) search(ctx context.Context) searchResult {
	began := time.Now()
	sessions, err := findSessions(ctx, w.space, w.options)
	return searchResult{sessions, err, expenseSince(began)}
}

func findSessions(ctx context.Context, space memory.Space, options Options) ([]*session, error) {
	target, err := kit.NewTarget(space)
	if err != nil {
		return nil, err
	}
	target.Schema, target.Adapter = options.Schema, options.Adapter
	roots := published.Find(target)
	adapters, expected := kit.Adapters(target)
	var sessions []*session
	var problems []error
	for _, adapter := range adapters {
		found, err := adapter.Find(ctx, target)
		problems = append(problems, err)
		for _, one := range found {
			sessions = append(sessions, &session{world: one, snapshot: memory.NewSnapshot(space), steps: stepsOf(roots, one.Address()), names: names.New(one, target)})
		}
	}
	switch problem := errors.Join(problems...); {
	case len(sessions) > 0:
		return sessions, nil
	case target.CheckWidth() != nil:
		return nil, target.CheckWidth()
	case problem != nil:
		return nil, problem
	case expected && target.OtherEngine() != "":
		return nil, fmt.Errorf("%w; if it has loaded a level, %s", ErrNoWorld, target.OtherEngine())
	case expected:
		return nil, fmt.Errorf("%w; wait until the game has loaded a level", ErrNoWorld)
	case target.OtherEngine() != "":
		return nil, errors.New(target.OtherEngine())
	}
	return nil, fmt.Errorf("%w (%s); `physbed ps` lists the games that have one, and a game's own engine needs --schema and --adapter",
		ErrNoPhysics, strings.Join(kit.Names(), ", "))
}

// adopt takes the worlds that are new, and says why any of those can't be read.
func (w *worlds) adopt(found searchResult) (problem error) {
	w.searches = found.expense
	for _, s := range found.sessions {
		if slices.ContainsFunc(w.all, func(known *session) bool { return known.world.Address() == s.world.Address() }) {
			continue
		}
		// This first read also teaches the snapshot what its bursts must hold.
		s.naming = w.options.Naming
		switch _, err := s.read(w.state, 0); {
		case errors.Is(err, kit.ErrWorldGone):
			problem = fmt.Errorf("%w; the game has just destroyed one", ErrNoWorld)
		case err != nil:
			problem = err
		default:
			s.number = w.numbered
			w.numbered++
			w.all = append(w.all, s)
		}
	}
	return problem
}

// searchDue is soon while the world on show is empty or has just come to a standstill, and otherwise seldom.
func (w *worlds) searchDue() bool {
	switch {
	case w.shown.bodies() == 0:
		return w.searches.due(10, shortestStandstill)
	case w.shown.still() && w.searches.due(10, max(shortestStandstill, time.Since(w.shown.changedAt)/4)):
		return true
	}
	return w.searches.due(200, 3*time.Second)
}

// settle watches for a moment, unless the world on show turns out to be stepped, and then shows the best.
func (w *worlds) settle(ctx context.Context) {
	const poll = 20 * time.Millisecond
	for deadline := time.Now().Add(shortestStandstill); len(w.all) > 1 && w.state() != memory.Halted; {
		if sleepUntil(ctx, time.Now().Add(poll)) != nil {
			return
		}
		if _, err := w.shown.read(w.state, 0); err != nil || w.shown.changed {
			return
		}
		if w.survey(); time.Now().After(deadline) {
			break
		}
	}
	w.showBest()
}

// survey reads the worlds that are not shown, and forgets those that are gone.
func (w *worlds) survey() {
	began := time.Now()
	w.all = slices.DeleteFunc(w.all, func(s *session) bool {
		if s == w.shown {
			return false
		}
		_, err := s.read(w.state, 0)
		return err != nil
	})
	w.surveys = expenseSince(began)
}

// follow shows the world that was picked, or else the best one, and reports whether that is another than before.
func (w *worlds) follow(picked world.Opt[int]) bool {
	before := w.shown
	if w.surveys.due(100, time.Second) || !before.changed && before.still() && w.surveys.due(10, 0) {
		w.survey()
	}
	if !picked.Known {
		w.showBest()
	} else if s := w.find(picked.Value); s != nil {
		w.shown = s
	}
	return w.shown != before
}

// showBest leaves a world that stands still for the fullest that is stepped. It leaves one that
// is stepped only for a much fuller one, such as a level behind a menu, so that it never wavers.
func (w *worlds) showBest() {
	for _, s := range w.all {
		switch shown := w.shown; {
		case s.bodies() == 0:
		case s.stepping() && (!shown.stepping() || s.bodies() > 2*shown.bodies()):
			w.shown = s
		case shown.bodies() == 0 && !shown.stepping():
			w.shown = s
		}
	}
}

func (w *worlds) find(number int) *session {
	return lo.FindOrElse(w.all, nil, func(s *session) bool { return s.number == number })
}

func (w *worlds) list() []world.WorldInfo {
	list := make([]world.WorldInfo, len(w.all))
	for i, s := range w.all {
		list[i] = world.WorldInfo{Number: s.number, Engine: s.last.Settings.Engine, Bodies: s.bodies(), Stepping: s.stepping(), Shown: s == w.shown}
	}
	return list
}

func (w *worlds) describe() string {
	parts := lo.Map(w.all, func(s *session, _ int) string { return fmt.Sprintf("world %d has %d bodies", s.number, s.bodies()) })
	return strings.Join(parts, ", ")
}

func (w *worlds) warnings() (warnings []string) {
	if len(w.all) > 1 && !w.options.World.Known {
		warnings = append(warnings, fmt.Sprintf("this is world %d, and --world picks another: %s", w.shown.number, w.describe()))
	}
	if problem := w.shown.names.Problem(); problem != "" {
		warnings = append(warnings, problem)
	}
	// The other candidates' text is not quoted, since a warning is saved with a recording.
	if candidates := w.shown.names.Candidates(); len(candidates) > 0 && w.options.Naming.Name == "" {
		others := lo.Map(candidates[1:min(len(candidates), 4)], func(c world.NameCandidate, _ int) string { return c.Path })
		warnings = append(warnings, fmt.Sprintf("names are guessed from the game's memory, at %s; --name-path takes %s",
			candidates[0].Path, strings.Join(append(others, "a field's name, or "+world.NoNames), ", ")))
	}
	return warnings
}
