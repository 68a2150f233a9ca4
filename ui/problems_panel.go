package ui

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/physbed/physbed/analysis/check"
	"github.com/physbed/physbed/analysis/why"
	"github.com/physbed/physbed/ui/internal/app"
	"github.com/samber/lo"
)

// problemList is the findings, grouped by kind.
type problemList struct {
	*table
	footer   *sketch
	findings *app.Findings
	lines    []problemLine
	toggled  map[string]bool
}

// problemLine is one problem, or the heading of a kind that has count of them.
type problemLine struct {
	problem *check.Problem
	count   int
	follows bool // another set it off
}

func buildProblems(w *window) (fyne.CanvasObject, func(app.Change)) {
	l := &problemList{toggled: map[string]bool{}}
	l.table = w.newTable([]column{{}, {width: 150, align: fyne.TextAlignTrailing}}, func() int { return len(l.lines) }, l.rowAt)
	l.tree, l.footer = true, w.newSketch(l.drawFooter)
	l.empty = func() string {
		if l.findings == nil || l.findings.Checked == 0 {
			return "Checking…"
		}
		if reason := l.incomplete(); reason != "" {
			return "Nothing was found, but that is no all-clear: " + reason + "."
		} else if len(l.findings.Skipped) > 0 {
			return "No problems found by the checks that could run."
		}
		return "No problems found."
	}
	content := arranged(func(area box) {
		area.takeBottom(rowHeight + 3).place(l.footer)
		area.place(l.sketch)
	}, l.sketch, l.footer)
	return content, func(app.Change) { l.regroup() }
}

// A kind starts open unless it would push the others out of sight.
func (l *problemList) isOpen(kind *check.Kind, count int) bool {
	const few = 4
	return (count <= few || count == len(l.findings.Causes())) != l.toggled[kind.Code]
}

func (l *problemList) regroup() {
	l.findings, l.lines = l.window.app.Problems.Findings(), l.lines[:0]
	for _, alike := range lo.PartitionBy(l.findings.Causes(), func(p *check.Problem) *check.Kind { return p.Kind }) {
		if l.lines = append(l.lines, problemLine{problem: alike[0], count: len(alike)}); !l.isOpen(alike[0].Kind, len(alike)) {
			continue
		}
		for _, p := range alike {
			l.lines = append(l.lines, problemLine{problem: p})
			for _, consequence := range l.findings.Consequences(p) {
				if l.toggled[p.Message] {
					l.lines = append(l.lines, problemLine{problem: consequence, follows: true})
				}
			}
		}
	}
	l.Refresh()
	l.footer.Refresh()
}

func (l *problemList) rowAt(i int) row {
	w, p, count := l.window, l.lines[i].problem, l.lines[i].count
	if count > 0 {
		return l.heading(p.Kind, count)
	}
	r := row{
		depth: 1, selected: w.app.Problems.Visiting(*p), hint: p.Hint, cells: []cell{{text: p.Message}, {text: p.When(), style: dim}},
		tap: func() { w.visit(p) },
		menu: func() []*fyne.MenuItem {
			return append([]*fyne.MenuItem{fyne.NewMenuItem("Copy", func() { w.copy(p.Message + " " + p.Hint) })}, w.kindMenu(p.Kind)...)
		},
	}
	if count := len(l.findings.Consequences(p)); count > 0 {
		r.open, r.toggle = l.toggled[p.Message], func() { l.toggled[p.Message] = !l.toggled[p.Message]; l.regroup() }
		r.cells[1].text = fmt.Sprintf("%d more follow", count)
	} else if l.lines[i].follows {
		r.depth, r.cells[0].text = 2, p.Title+": "+p.Message
	}
	if w.app.Session().Live() && p.LastFrame < l.findings.Newest && !l.findings.Lasts(p, w.app.Player.Position()) {
		r.cells[0].style = dim // it is over
	}
	return r
}

func (l *problemList) heading(kind *check.Kind, count int) row {
	w, mark, total := l.window, severityBadges[kind.Severity], app.Thousands(count)
	if slices.Contains(l.findings.Truncated, kind.Code) {
		total = "over " + total
	}
	r := row{
		open: l.isOpen(kind, count), hint: kind.Severity.String() + " · " + kind.Code, menu: func() []*fyne.MenuItem { return w.kindMenu(kind) },
		cells:  []cell{{text: kind.Title, style: bold, icon: mark.icon, iconColor: mark.color}, {text: total, style: dim}},
		toggle: func() { l.toggled[kind.Code] = !l.toggled[kind.Code]; l.regroup() },
	}
	for _, item := range r.menu() {
		r.buttons = append(r.buttons, button{label: strings.Fields(item.Label)[0], color: colorLink, hint: item.Label, tap: item.Action})
	}
	return r
}

func (l *problemList) drawFooter(p *pen) {
	w := l.window
	if l.findings == nil || w.app.Session() == nil {
		return
	}
	p.fill(p.top(1), colorRule)
	rest, muted := p.inset(cellGap, 1), w.app.Project.Checks().Mute
	progress := "Checked " + app.Thousands(l.findings.Checked) + " frames"
	if _, end := w.app.Session().Range(); l.findings.From+l.findings.Checked < end {
		progress = "Checked " + app.Thousands(l.findings.Checked) + " of " + app.Thousands(end-l.findings.From) + " frames"
	} else if end == 1 {
		progress = "Checked the one frame"
	}
	if len(muted) > 0 {
		unmute := button{label: why.Count(len(muted), "check") + " muted", drops: true, hint: "Unmute a check"}
		at := rest.takeRight(unmute.width())
		unmute.tap = func() {
			var items []*fyne.MenuItem
			for _, code := range muted {
				items = append(items, fyne.NewMenuItem("Unmute "+code, func() { w.app.Call("problems.mute", code) }))
			}
			w.showMenu(items, l.footer.absolute(at.x, at.y))
		}
		p.button(at, unmute)
	}
	if l.findings.From > 0 {
		progress += " since the last change"
	}
	if gaps := l.unchecked(); len(gaps) > 0 {
		show := button{label: "Not fully checked", icon: iconInfo, color: colorLink, hint: "Lists the checks that could not run or saw only part, and why", tap: func() {
			w.showText("Not fully checked", strings.Join(gaps, "\n\n"))
		}}
		p.button(rest.takeRight(show.width()), show)
	}
	p.text(rest, progress, style{color: colorDim, size: 12})
}

func (l *problemList) incomplete() string {
	if shown := l.window.app.Session(); shown != nil && l.findings.Checked > 0 {
		return l.findings.Incomplete(shown.Source.Info())
	}
	return ""
}

func (l *problemList) unchecked() (gaps []string) {
	if reason := l.incomplete(); reason != "" {
		gaps = append(gaps, "The run is incomplete: "+reason+".")
	}
	for _, skip := range check.GroupSkips(l.findings.Skipped) {
		gaps = append(gaps, skip.Code+": "+skip.Reason)
	}
	return append(gaps, l.findings.Notes...)
}

func (w *window) kindMenu(kind *check.Kind) []*fyne.MenuItem {
	items := []*fyne.MenuItem{fyne.NewMenuItem("Mute this kind of problem", func() { w.app.Call("problems.mute", kind.Code) })}
	if kind.Measure == "" {
		return items
	}
	return append(items, fyne.NewMenuItem("Tune its threshold…", func() {
		tune := *w.app.Commands.Find("problems.threshold")
		tune.Doc = fmt.Sprintf("The threshold is %s, and is %v unless the project file sets it.", kind.Measure, kind.Threshold)
		threshold, set := w.app.Project.Checks().Thresholds[kind.Code]
		if !set {
			threshold = kind.Threshold
		}
		w.askArguments(&tune, kind.Code, fmt.Sprint(threshold))
	}))
}
