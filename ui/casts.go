package ui

import (
	"fmt"

	"fyne.io/fyne/v2"

	"github.com/physbed/physbed/ui/internal/app"
	"github.com/physbed/physbed/workbench/command"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

func (w *window) castCount() int {
	if frame := w.app.Frame(); frame != nil {
		return len(frame.Casts)
	}
	return 0
}

func (w *window) castCommands() []command.Command {
	noCasts := func() string { return command.Unless(w.castCount() > 0, "this frame has no casts") }
	return []command.Command{{
		Name: "cast.next", Title: "Next cast", Menu: "Play", Group: 45, Key: "N", Doc: "Pauses, and selects the cast that the game made next.",
		Unavailable: noCasts, Run: command.Do(func() { w.showPanel("Casts"); w.app.Selection.StepCast(1) }),
	}, {
		Name: "cast.previous", Title: "Previous cast", Menu: "Play", Group: 45, Key: "Shift+N", Doc: "Pauses, and selects the cast that the game made before.",
		Unavailable: noCasts, Run: command.Do(func() { w.showPanel("Casts"); w.app.Selection.StepCast(-1) }),
	}}
}

// castList is the frame's casts, grouped by tag.
type castList struct {
	*table
	groups []app.CastGroup
	open   map[string]bool
	shown  world.Ref
}

func buildCasts(w *window) (fyne.CanvasObject, func(app.Change)) {
	c := &castList{open: map[string]bool{}}
	number := func(title string) column { return column{title: title, width: 76, align: fyne.TextAlignTrailing} }
	c.table = w.newTable([]column{
		app.CastsByTag: {title: "Tag"}, app.CastsByCount: number("Count"), app.CastsByHits: number("Hits"),
		app.CastsByLength: number("Length"), app.CastsByResult: {title: "Result"}, app.CastsByCaller: {title: "Called from", weight: 1.4},
	}, c.rows, c.rowAt)
	c.tree, c.sortBy, c.descending, c.sort = true, int(app.CastsByCount), true, c.regroup
	c.empty = func() string {
		return "This frame has no ray or shape casts. A game reports them through the SDK, with a tag and the line of code that made each."
	}
	return c.sketch, func(app.Change) { c.regroup() }
}

func (c *castList) regroup() {
	state := c.window.app
	c.groups = app.GroupCasts(state.Frame(), app.CastOrder(c.sortBy), c.descending)
	if selected := state.Selection.Inspected(); selected != c.shown {
		if c.shown = selected; selected.Kind == world.KindCast {
			c.revealCast(int(selected.ID))
		}
	}
	c.Refresh()
}

func (c *castList) revealCast(index int) {
	at := 0
	for _, group := range c.groups {
		for i, cast := range group.Casts {
			if cast.Index == index {
				c.open[group.Tag] = true
				c.reveal(at + 1 + i)
			}
		}
		at += c.rowsOf(group)
	}
}

func (c *castList) rowsOf(group app.CastGroup) int {
	if c.open[group.Tag] {
		return 1 + len(group.Casts)
	}
	return 1
}

func (c *castList) rows() int { return lo.SumBy(c.groups, c.rowsOf) }

func (c *castList) rowAt(i int) row {
	for _, group := range c.groups {
		switch {
		case i == 0:
			return row{open: c.open[group.Tag], toggle: func() { c.open[group.Tag] = !c.open[group.Tag] }, cells: []cell{
				{text: group.Tag, style: bold}, {text: app.Thousands(len(group.Casts))}, {text: app.Thousands(group.Hits)},
				{text: fmt.Sprintf("%.4g", group.Length), style: dim}, {text: group.Result, style: dim}, {text: group.Caller},
			}}
		case i < c.rowsOf(group):
			cast := group.Casts[i-1]
			r := c.window.objectRow(world.Ref{Kind: world.KindCast, ID: world.ID(cast.Index)})
			r.cells = append(r.cells, cell{}, cell{}, cell{text: fmt.Sprintf("%.4g", cast.Length)}, cell{text: cast.Result}, cell{text: cast.Caller, style: dim})
			return r
		}
		i -= c.rowsOf(group)
	}
	return row{}
}
