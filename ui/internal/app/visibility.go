package app

import (
	"maps"
	"slices"

	"github.com/physbed/physbed/analysis/query"
	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/workbench/command"
	"github.com/physbed/physbed/workbench/export"
	"github.com/physbed/physbed/workbench/work"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// Visibility is what is left out of the picture, with the ruler, and a way to undo both.
type Visibility struct {
	*core
	selection *Selection
	look
	undone, done []visibilityStep

	// These are the look in the frame on show. They are replaced, never written to.
	hidden, isolated map[world.Ref]bool
	worker           work.Latest
}

// look is a value: its slices are replaced, never written to.
type look struct {
	world.View
	ruler []world.Vec3
}

type visibilityStep struct {
	look
	selected []world.Ref
}

// reset hides what the source's sender had hidden.
func (v *Visibility) reset() {
	*v = Visibility{core: v.core, selection: v.selection, look: look{View: v.Repro().View}}
}

// Hidden reports whether an object is left out of the picture.
func (v *Visibility) Hidden(ref world.Ref) bool {
	return v.hidden[ref] || len(v.isolated) > 0 && !v.isolated[ref]
}

// Rules are the searches whose matches are hidden, and the one whose matches alone are shown.
func (v *Visibility) Rules() (hide []string, isolate string) { return v.Hide, v.Isolate }

func (v *Visibility) isolating() bool { return len(v.Isolated) > 0 || v.Isolate != "" }

func (v *Visibility) section() viewport.Section { return viewport.SectionOf(v.View) }

// update applies the rules to the frame on show.
func (v *Visibility) update() {
	frame, view, scope := v.Frame(), v.View, v.Player.Scope()
	if frame == nil {
		return
	}
	if len(view.Hide) == 0 && view.Isolate == "" && !v.worker.Busy() {
		if len(view.Hidden)+len(view.Isolated)+len(v.hidden)+len(v.isolated) > 0 {
			v.hidden, v.isolated = export.Visibility(frame, view)
		}
		return
	}
	v.worker.Run(scope, func() func() {
		hidden, isolated := export.Visibility(frame, view)
		return func() {
			if !maps.Equal(hidden, v.hidden) || !maps.Equal(isolated, v.isolated) {
				v.hidden, v.isolated = hidden, isolated
				v.changed(ViewChanged)
			}
		}
	})
}

// followFrame spares the work where no rule could give another answer.
func (v *Visibility) followFrame() {
	if len(v.Hide) > 0 || v.Isolate != "" || v.hidden == nil {
		v.update()
	}
}

// edit makes a change that can be undone.
func (v *Visibility) edit(change func()) {
	const maxSteps = 100
	v.done, v.undone = append(v.done[max(0, len(v.done)-maxSteps):], visibilityStep{v.look, v.selection.All()}), nil
	change()
	v.update()
	v.changed(SelectionChanged)
}

func (v *Visibility) revisit(from, to *[]visibilityStep) {
	*to = append(*to, visibilityStep{v.look, v.selection.All()})
	step := (*from)[len(*from)-1]
	v.look, *from = step.look, (*from)[:len(*from)-1]
	v.selection.Select(step.selected...)
	v.update()
	v.changed(SelectionChanged)
}

// SelectMany selects objects, with what is selected already if add is set, as a step that can be undone.
func (v *Visibility) SelectMany(refs []world.Ref, add bool) {
	if add {
		refs = append(lo.Without(v.selection.All(), refs...), refs...)
	}
	v.edit(func() { v.selection.Select(refs...) })
}

// Toggle hides objects, or shows them if they are all hidden.
func (v *Visibility) Toggle(refs []world.Ref) {
	others := lo.Without(v.View.Hidden, refs...)
	switch {
	case slices.ContainsFunc(refs, func(ref world.Ref) bool { return !v.Hidden(ref) }):
		v.edit(func() { v.View.Hidden = append(others, refs...) })
	case len(others) < len(v.View.Hidden):
		v.edit(func() { v.View.Hidden = others })
	case v.isolating() && !slices.ContainsFunc(refs, func(ref world.Ref) bool { return v.hidden[ref] }):
		v.edit(func() { v.Isolated = slices.Concat(v.Isolated, refs) })
	default:
		v.Say("A rule hides it. The rules are at the top of the list of objects.")
	}
}

// ToggleRule hides all that a search matches, now and later, or ends that.
func (v *Visibility) ToggleRule(search string) { v.edit(func() { v.Hide = toggled(v.Hide, search) }) }

// ToggleIsolateRule shows only what a search matches, now and later, or ends any isolation.
func (v *Visibility) ToggleIsolateRule(search string) {
	if v.isolating() {
		search = ""
	}
	v.edit(func() { v.Isolated, v.Isolate = nil, search })
}

func (v *Visibility) toggleIsolated() {
	var isolated []world.Ref
	for i := 0; i < len(v.selection.All()) && !v.isolating(); i++ {
		ref := v.selection.All()[i]
		isolated = append(isolated, ref)
		if joint := v.Frame().Joint(ref.ID); ref.Kind == world.KindJoint && joint != nil {
			isolated = append(isolated, world.BodyRef(joint.A), world.BodyRef(joint.B))
		}
	}
	v.edit(func() { v.Isolated, v.Isolate = isolated, "" })
}

func (v *Visibility) setSection(section viewport.Section) {
	v.edit(func() { v.SectionPoint, v.SectionNormal = section.Point, section.Normal })
}

func (v *Visibility) commands() []command.Command {
	search := []command.Param{{Name: "search", Doc: "A name, or an expression such as asleep"}}
	return []command.Command{{
		Name: "select.hide", Title: "Hide the selection", Menu: "View", Group: 30, Key: "H", Doc: "Hides what is selected, or shows it again.",
		Unavailable: v.selection.Needed, Run: command.Do(func() { v.Toggle(v.selection.All()) }),
	}, {
		Name: "select.isolate", Title: "Isolate the selection", Menu: "View", Group: 30, Key: "I", Doc: "Hides all but what is selected, or shows it again.",
		Checked: v.isolating, Run: command.Do(v.toggleIsolated),
		Unavailable: func() string { return command.Unless(v.isolating(), v.selection.Needed()) },
	}, {
		Name: "select.hide_where", Title: "Hide by a search…", Doc: "Hides all that a search matches, now and later, or ends that.", Params: search,
		Unavailable: v.Player.NeedsFrame, Run: func(args command.Args) error {
			_, err := query.NewFinder(args.Text(0))(v.Frame())
			if err == nil {
				v.ToggleRule(args.Text(0))
			}
			return err
		},
	}, {
		Name: "select.show_all", Title: "Show everything", Menu: "View", Group: 30, Key: "Shift+H", Doc: "Shows all that was hidden or cut away.",
		Run: command.Do(func() { v.edit(func() { v.View = world.View{} }) }),
	}, {
		Name: "view.undo", Title: "Undo hiding or selecting", Menu: "View", Group: 30, Key: "U", Doc: "Takes back the last change to what is hidden, cut, measured or selected in bulk.",
		Unavailable: func() string { return command.Unless(len(v.done) > 0, "there is nothing to undo") }, Run: command.Do(func() { v.revisit(&v.done, &v.undone) }),
	}, {
		Name: "view.redo", Title: "Redo hiding or selecting", Key: "Shift+U", Doc: "Makes that change again.",
		Unavailable: func() string { return command.Unless(len(v.undone) > 0, "there is nothing to redo") }, Run: command.Do(func() { v.revisit(&v.undone, &v.done) }),
	}}
}
