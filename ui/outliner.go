package ui

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/physbed/physbed/ui/internal/app"
	"github.com/physbed/physbed/workbench/command"
	"github.com/physbed/physbed/world"
)

const searchHeight = 36

// outliner lists the frame's objects, or those that its search finds, below the rules that hide some.
type outliner struct {
	window *window
	root   *fyne.Container
	search *entry
	helper *searchHelper
	list   *table
	rules  []row
	rows   []app.OutlineRow
	shown  world.Ref // the selection that was last scrolled to
}

func newOutliner(w *window) *outliner {
	o := &outliner{window: w, search: w.newEntry("Search (Ctrl+F)")}
	o.list = w.newTable([]column{{}}, func() int { return len(o.rules) + len(o.rows) }, o.row)
	o.list.tree, o.list.empty = true, o.whyEmpty
	o.helper = newSearchHelper(w, o.search)
	o.search.OnChanged = func(query string) {
		o.list.top = 0
		w.app.Search.Set(query)
		w.refreshSoon()
	}
	o.search.OnSubmitted = func(string) {
		w.app.Search.SelectFirst()
		w.frame.Canvas().Unfocus()
	}
	o.search.onKey = func(key fyne.KeyName) bool {
		by := listKeys[key]
		if by != 0 {
			o.selectNext(by)
		}
		return by != 0 || key == fyne.KeyTab && o.helper.complete(0)
	}
	o.root = arranged(func(area box) {
		area.takeTop(searchHeight).inset(6, 4).place(o.search)
		area.takeTop(o.helper.height(area.w)).place(o.helper.sketch)
		area.place(o.list.sketch)
	}, o.search, o.helper.sketch, o.list.sketch)
	return o
}

func (o *outliner) commands() []command.Command {
	w := o.window
	return []command.Command{{
		Name: "search.focus", Title: "Search", Menu: "View", Group: 40, Key: "Ctrl+F", Doc: "Finds objects by name, asset, owner or id, or by an expression such as mass > 100 && !asleep.",
		Unavailable: w.app.Player.NeedsFrame, Run: command.Do(o.search.focus),
	}, {
		Name: "select.next", Title: "Select the next object", Key: "Down", Doc: "Moves down the list of objects.",
		Unavailable: w.app.Player.NeedsFrame, Run: command.Do(func() { o.selectNext(1) }),
	}, {
		Name: "select.previous", Title: "Select the previous object", Key: "Up", Doc: "Moves up the list of objects.",
		Unavailable: w.app.Player.NeedsFrame, Run: command.Do(func() { o.selectNext(-1) }),
	}}
}

func (o *outliner) refresh(change app.Change) {
	state := o.window.app
	if change.Has(app.SourceChanged) && !state.Search.Active() {
		o.search.SetText("")
		o.list.top = 0
	}
	selected := state.Selection.Inspected()
	reveal := selected != o.shown && state.Outline.Reveal(selected)
	if o.rules, o.rows = o.ruleRows(), state.Outline.Rows(); reveal {
		if o.shown = selected; o.rowOf(selected) >= 0 {
			o.list.reveal(len(o.rules) + o.rowOf(selected))
		}
	}
	o.helper.refresh()
	rearrange(o.root)
	o.list.Refresh()
}

func (o *outliner) rowOf(ref world.Ref) int {
	return slices.IndexFunc(o.rows, func(r app.OutlineRow) bool { return r.Ref == ref && r.OutlineHeading == nil })
}

func (o *outliner) selectNext(by int) {
	selection := o.window.app.Selection
	for i := o.rowOf(selection.Inspected()) + by; i >= 0 && i < len(o.rows); i += by {
		if o.rows[i].OutlineHeading == nil {
			selection.Select(o.rows[i].Ref)
			return
		}
	}
}

// selectRange selects from the inspected object to a row.
func (o *outliner) selectRange(to int) {
	from := o.rowOf(o.window.app.Selection.Inspected())
	if from < 0 {
		from = to
	}
	var refs []world.Ref
	for _, r := range o.rows[min(from, to) : max(from, to)+1] {
		if r.OutlineHeading == nil {
			refs = append(refs, r.Ref)
		} else if r.Group != nil && !r.Open {
			refs = slices.AppendSeq(refs, r.Group.All)
		}
	}
	o.window.app.Visibility.SelectMany(refs, holdingCtrl())
}

func (o *outliner) whyEmpty() string {
	switch search := o.window.app.Search; {
	case search.Mistake() != nil:
		return "" // the search helper shows it
	case search.Active():
		return "Nothing in this frame matches.\n\nType a name, or an expression such as mass > 100 && !asleep."
	}
	return "There is no frame yet."
}

func (o *outliner) ruleRows() (rows []row) {
	visibility := o.window.app.Visibility
	add := func(verb, search string, end func(string)) {
		rows = append(rows, row{
			cells: []cell{{text: verb + " " + search, style: style{color: colorWarning}}}, hint: "A rule, which holds for later bodies too. Click to end it",
			badges: []badge{{icon: iconCancel, color: colorDim}}, tap: func() { end(search) },
		})
	}
	hide, isolate := visibility.Rules()
	for _, search := range hide {
		add("Hiding", search, visibility.ToggleRule)
	}
	if isolate != "" {
		add("Only", isolate, visibility.ToggleIsolateRule)
	}
	return rows
}

func (o *outliner) row(i int) row {
	if i < len(o.rules) {
		return o.rules[i]
	}
	i -= len(o.rules)
	w, line := o.window, o.rows[i]
	if line.OutlineHeading != nil {
		return o.headingRow(line)
	}
	r := w.objectRow(line.Ref)
	if r.depth = line.Depth; line.Ref.Kind == world.KindWorld {
		r.cells[0].text, r.hint = "World", "Gravity, units and the engine's settings"
		return r
	}
	if name := r.cells[0].text; w.app.Outline.Grouping().Key == "name" && !w.app.Search.Active() && strings.Contains(name[:max(0, len(name)-1)], "/") {
		r.cells[0].text, r.hint = path.Base(name), name
	}
	r.buttons = []button{o.eye(w.app.Visibility.Hidden(line.Ref), func() []world.Ref { return []world.Ref{line.Ref} })}
	r.tap = func() {
		if modifiers()&fyne.KeyModifierShift != 0 && i < len(o.rows) {
			o.selectRange(i)
		} else {
			w.selectByClick(line.Ref)
		}
	}
	return r
}

func (o *outliner) eye(hidden bool, objects func() []world.Ref) button {
	b := button{icon: iconEye, hint: "Hide", tap: func() { o.window.app.Visibility.Toggle(objects()) }}
	if hidden {
		b.hint = "Show again"
	}
	return b
}

func (o *outliner) headingRow(line app.OutlineRow) row {
	w, state, look := o.window, o.window.app, bold
	r := row{depth: line.Depth, open: line.Open, toggle: func() { state.Outline.Toggle(line.OutlineHeading); w.refreshSoon() }}
	switch {
	case line.Group != nil:
		hidden, all := true, func() []world.Ref { return slices.Collect(line.Group.All) }
		for ref := range line.Group.All {
			if hidden = state.Visibility.Hidden(ref); !hidden {
				break
			}
		}
		if look = (style{}); hidden {
			look, r.badges = dim, []badge{hiddenBadge}
		}
		r.buttons = []button{o.eye(hidden, all)}
		r.doubleTap = func() { state.Visibility.SelectMany(all(), false); state.Picture.FrameSelection() }
		r.menu = func() []*fyne.MenuItem {
			return []*fyne.MenuItem{
				fyne.NewMenuItem("Select them all", func() { state.Visibility.SelectMany(all(), false) }),
				fyne.NewMenuItem("Hide or show them", func() { state.Visibility.Toggle(all()) }),
				fyne.NewMenuItem("Isolate them", func() { state.Visibility.SelectMany(all(), false); state.Call("select.isolate") }),
			}
		}
	case line.Key == string(world.KindBody):
		r.menu = o.groupingMenu
	}
	r.cells = []cell{{text: line.Title, draw: func(p *pen, at box) {
		if line.Key == string(world.KindBody) {
			by := button{label: "by " + state.Outline.Grouping().Key, drops: true, color: colorDim, hint: "How the bodies are grouped and named"}
			place := at.takeRight(by.width())
			by.tap = func() { w.showMenu(o.groupingMenu(), o.list.absolute(place.x, place.bottom())) }
			p.button(place, by)
		}
		count := app.Thousands(line.Count)
		at.takeLeft(p.text(box{at.x, at.y, at.w - dim.width(count) - 6, at.h}, line.Title, look) + 6)
		p.text(at, count, dim)
	}}}
	r.hint = line.Title
	return r
}

// groupingMenu also offers the other places where a snooped game may keep its names.
func (o *outliner) groupingMenu() []*fyne.MenuItem {
	state, items := o.window.app, o.window.menuItems("View/Group the list by")
	for i, candidate := range state.Names.Candidates() {
		if i == 0 {
			items = append(items, fyne.NewMenuItemSeparator())
		}
		chosen := state.Names.Naming().Name
		item := &fyne.MenuItem{Label: harmless(fmt.Sprintf("Names like %.30q", candidate.Sample)), Checked: chosen == candidate.Path || chosen == "" && i == 0}
		if item.Action = func() { state.Call("names.use", "name", candidate.Path) }; chosen == "" && i == 0 {
			item.Label += ", a guess"
		}
		items = append(items, item)
	}
	return items
}
