package app

import (
	"cmp"
	"slices"

	"github.com/physbed/physbed/workbench/command"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// Selection is what the user has picked, with a way back and forward.
type Selection struct {
	*core
	choice
	back, forward []choice
}

// choice is one stop on that way. Its slice is replaced, never written to, so other goroutines may hold it.
type choice struct {
	selected []world.Ref // the last is the one that is inspected
	within   string      // the path of a pointer that was followed from it
}

// reset selects what the source's sender did.
func (s *Selection) reset() {
	*s = Selection{core: s.core, choice: choice{selected: s.Repro().Selection}}
}

// All is what is selected, in the order that it was picked.
func (s *Selection) All() []world.Ref { return s.selected }

// Inspected is the object picked last, or the zero Ref.
func (s *Selection) Inspected() world.Ref {
	if len(s.selected) == 0 {
		return world.Ref{}
	}
	return s.selected[len(s.selected)-1]
}

// Select replaces the selection.
func (s *Selection) Select(refs ...world.Ref) { s.choose(choice{selected: slices.Clone(refs)}) }

// Browse follows a pointer of the inspected object, by its path. With "" it returns to the object.
func (s *Selection) Browse(path string) { s.choose(choice{s.selected, path}) }

// Within is the path that was given to [Selection.Browse].
func (s *Selection) Within() string { return s.within }

func (s *Selection) choose(next choice) {
	const maxVisited = 100
	if slices.Equal(next.selected, s.selected) && next.within == s.within {
		return
	}
	if len(s.selected) > 0 {
		s.back = append(s.back[max(0, len(s.back)-maxVisited):], s.choice)
	}
	s.choice, s.forward = next, nil
	s.changed(SelectionChanged)
}

// Toggle adds an object to the selection, or takes it out.
func (s *Selection) Toggle(ref world.Ref) { s.Select(toggled(s.selected, ref)...) }

func (s *Selection) revisit(from, to *[]choice) {
	if len(s.selected) > 0 {
		*to = append(*to, s.choice)
	}
	last := len(*from) - 1
	s.choice, *from = (*from)[last], (*from)[:last]
	s.changed(SelectionChanged)
}

// Needed is a [command.Command.Unavailable] for commands that work on the selection.
func (s *Selection) Needed() string {
	return cmp.Or(s.Player.NeedsFrame(), command.Unless(len(s.selected) > 0, "nothing is selected; click a body first"))
}

func (s *Selection) commands() []command.Command {
	return []command.Command{{
		Name: "select.none", Title: "Select nothing", Menu: "View", Group: 40, Key: "Escape", Doc: "Clears the selection.", Run: command.Do(func() { s.Select() }),
	}, {
		Name: "select.back", Title: "Back", Menu: "View", Group: 40, Key: "Alt+Left", Doc: "Returns to the selection before.",
		Unavailable: func() string { return command.Unless(len(s.back) > 0, "nothing was selected before") },
		Run:         command.Do(func() { s.revisit(&s.back, &s.forward) }),
	}, {
		Name: "select.forward", Title: "Forward", Menu: "View", Group: 40, Key: "Alt+Right", Doc: "Undoes going back.",
		Unavailable: func() string { return command.Unless(len(s.forward) > 0, "this is the latest selection") },
		Run:         command.Do(func() { s.revisit(&s.forward, &s.back) }),
	}, {
		Name: "select.body", Title: "Select a body by name…", Doc: "Selects the body or cloth with a name or id.",
		Params: []command.Param{{Name: "body", Doc: "Its name or id"}}, Unavailable: s.Player.NeedsFrame,
		Run: func(args command.Args) error {
			ref, err := s.Frame().FindBody(args.Text(0))
			if err == nil {
				s.Select(ref)
			}
			return err
		},
	}}
}

// toggled returns a copy of a list without an item, or with it if the list lacks it.
func toggled[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return lo.Without(list, item)
	}
	return append(slices.Clip(list), item)
}
