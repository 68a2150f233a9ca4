package ui

import (
	"strings"

	"fyne.io/fyne/v2"

	"github.com/physbed/physbed/ui/internal/app"
	"github.com/physbed/physbed/workbench/command"
	"github.com/samber/lo"
)

// dock holds the tabs below the timeline, and the panel of the one that is open.
type dock struct {
	window *window
	root   *fyne.Container
	strip  *sketch
	tabs   []*tab
}

// tab is one panel.
type tab struct {
	title string
	// build is called when the tab is first opened. Its refresh is called while
	// the tab is open, a few times a second at most, with all that changed since.
	build func(w *window) (content fyne.CanvasObject, refresh func(app.Change))
	// count, if set, gives a figure to show beside the title, and its colour.
	count func() (int, fyne.ThemeColorName)
	// hidden, if set, takes the tab away while it reports true.
	hidden func() bool

	content fyne.CanvasObject // nil until it is first opened
	refresh func(app.Change)
}

func (w *window) tabs() []*tab {
	whatIf := w.app.WhatIf
	return []*tab{
		{title: "Problems", build: buildProblems, count: w.problemCount},
		{
			title: sandboxPanel, build: buildSandbox,
			count:  func() (int, fyne.ThemeColorName) { return len(whatIf.Changes()), colorAccent },
			hidden: func() bool { return !whatIf.Simulating() && len(whatIf.Changes()) == 0 },
		},
		{title: "Plots", build: buildPlots, count: func() (int, fyne.ThemeColorName) { return len(w.app.Plots.All()), colorDim }},
		{title: "Table", build: buildBodyTable},
		{title: "Casts", build: buildCasts, count: func() (int, fyne.ThemeColorName) { return w.castCount(), colorDim }},
		{title: "Profiler", build: buildProfiler},
		{title: "Memory", build: buildMemory},
		{title: "Log", build: buildLog},
		{title: "Console", build: buildConsole},
	}
}

func newDock(w *window) *dock {
	d := &dock{window: w, tabs: w.tabs()}
	d.strip = w.newSketch(d.drawTabs)
	d.root = arranged(func(area box) {
		area.takeTop(tabsHeight).place(d.strip)
		if open := d.open(); open != nil && open.content != nil {
			area.place(open.content)
		}
	}, d.strip)
	return d
}

func (d *dock) commands() (all []command.Command) {
	for _, t := range d.tabs {
		all = append(all, command.Command{
			Name: "panel." + strings.ToLower(t.title), Title: t.title, Menu: "View/Panels", Group: 20,
			Doc: "Opens the " + t.title + " panel, or folds it away.", Unavailable: d.window.app.Player.NeedsFrame,
			Checked: func() bool { return d.open() == t }, Run: command.Do(func() { d.toggle(t) }),
		})
	}
	return all
}

func (t *tab) offered() bool { return t.hidden == nil || !t.hidden() }

func (d *dock) open() *tab {
	return lo.FindOrElse(d.tabs, nil, func(t *tab) bool { return t.title == d.window.app.Settings.Layout.Panel && t.offered() })
}

// showPanel opens the tab with that title. With "" it folds them away.
func (w *window) showPanel(title string) {
	w.app.Settings.Layout.Panel = title
	w.refreshSoon()
}

func (d *dock) toggle(t *tab) {
	if d.open() == t {
		d.window.showPanel("")
	} else {
		d.window.showPanel(t.title)
		d.window.app.Scope.Post(func() {
			if t.title == "Console" && d.window.console != nil {
				d.window.console.focus()
			}
		})
	}
}

func (d *dock) refresh(change app.Change) {
	open := d.open()
	if open != nil && (open.content == nil || !open.content.Visible()) {
		change = app.Everything
	}
	if open != nil && open.content == nil {
		open.content, open.refresh = open.build(d.window)
		d.root.Add(open.content)
	}
	for _, t := range d.tabs {
		if t.content != nil {
			setVisible(t.content, t == open)
		}
	}
	if open != nil {
		rearrange(d.root)
		open.refresh(change)
	}
	d.strip.Refresh()
}

func (d *dock) drawTabs(p *pen) {
	if d.window.app.Session() == nil {
		return
	}
	p.fill(p.box, colorHeader)
	rest := p.inset(4, 0)
	if d.open() != nil {
		p.button(rest.takeRight(26), button{icon: iconOpen, hint: "Fold the panel away", tap: func() { d.window.showPanel("") }})
	}
	for _, t := range d.tabs {
		if t.offered() {
			d.drawTab(p, &rest, t)
		}
	}
}

func (d *dock) drawTab(p *pen, rest *box, t *tab) {
	look, count, countLook := dim, "", bold
	if t.count != nil {
		if n, color := t.count(); n > 0 {
			count, countLook.color = app.Thousands(n), color
		}
	}
	width := look.width(t.title) + 22
	if count != "" {
		width += countLook.width(count) + 6
	}
	at := rest.takeLeft(width)
	if t == d.open() {
		look = style{}
		p.fill(box{at.x + 4, at.bottom() - 2, at.w - 8, 2}, colorAccent)
	} else if p.hovering(at) {
		p.fill(at, colorHover)
	}
	p.spot(spot{box: at, tap: func() { d.toggle(t) }})
	at.takeLeft(11)
	at.takeLeft(p.text(at, t.title, look) + 6)
	p.text(at, count, countLook)
}
