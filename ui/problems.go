package ui

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/physbed/physbed/internal/app"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/check"
	"github.com/physbed/physbed/world/why"
)

var severityBadges = map[check.Severity]badge{
	check.Error: {icon: iconError, color: colorError}, check.Warning: {icon: iconWarning, color: colorWarning}, check.Info: {icon: iconInfo, color: colorAccent},
}

func init() {
	panels = append(panels, panel{title: "Problems", order: 10, build: buildProblems, count: func(w *window) (string, fyne.ThemeColorName) {
		if all := w.app.Findings().Problems; len(all) > 0 {
			return app.Thousands(len(all)), severityBadges[all[0].Severity].color
		}
		return "", ""
	}})
	badges = append(badges, problemBadge)
	inspectorSections = slices.Insert(inspectorSections, 0, problemSection)
	timelineMarks = append(timelineMarks, func(w *window) (marks []mark) {
		for _, p := range slices.Backward(w.app.Findings().Problems) { // the worst are drawn on top
			marks = append(marks, mark{p.FirstFrame, severityBadges[p.Severity].color, p.Title})
		}
		return marks
	})
}

// problemsOf finds a cast's by its tag, since casts have no ids.
func problemsOf(w *window, object world.Ref) (found []*check.Problem) {
	findings := w.app.Findings()
	if object.Kind != world.KindCast {
		return findings.Of(object)
	}
	for i := range findings.Problems {
		if p := &findings.Problems[i]; p.Object == object && p.FirstFrame == w.app.Position() {
			found = append(found, p)
		}
	}
	return found
}

// problemBadge is faint for a problem of other frames than this one.
func problemBadge(w *window, object world.Ref) badge {
	all := problemsOf(w, object)
	if len(all) == 0 {
		return badge{}
	}
	now := slices.IndexFunc(all, func(p *check.Problem) bool { return w.app.Findings().Lasts(p, w.app.Position()) })
	p := all[max(now, 0)]
	mark := severityBadges[p.Severity]
	if mark.hint = p.Title + ", in " + p.When(); now < 0 {
		mark.color = colorFaint
	}
	return mark
}

func problemSection(w *window, object world.Ref) section {
	const shown = 3
	s, in, all := section{title: "Problems"}, w.inspector, slices.Clone(problemsOf(w, object))
	if chosen := slices.IndexFunc(all, func(p *check.Problem) bool { return w.app.Visiting(*p) }); chosen > 0 {
		all[0], all[chosen] = all[chosen], all[0]
	}
	for i, p := range all[:min(shown, len(all))] {
		mark, lasts := severityBadges[p.Severity], w.app.Findings().Lasts(p, w.app.Position())
		title := row{cells: []cell{{text: p.Title, style: bold, icon: mark.icon, iconColor: mark.color}}, hint: "In " + p.When() + ". Click to go there", tap: func() { w.app.Visit(*p) }}
		if !lasts {
			title.cells[0] = cell{text: p.Title + ", in " + p.When(), style: dim, icon: mark.icon, iconColor: colorFaint}
		}
		// One problem in full, and the rest by their titles, leaves room for the properties.
		own := p.Object == object || len(p.Bodies) > 2 || w.app.Visiting(*p)
		if s.rows = append(s.rows, title); i == 0 && lasts && own && len(w.app.Selection()) != 2 {
			s.rows = slices.Concat(s.rows, in.paragraph(cell{text: p.Message}), in.paragraph(cell{text: p.Hint, style: style{color: colorGood}}), in.fieldLink(p.Object, p.Field))
		}
	}
	if len(all) > shown {
		s.rows = append(s.rows, row{cells: []cell{{text: fmt.Sprintf("And %d more", len(all)-shown), style: style{color: colorLink}}}, tap: func() { w.showPanel("Problems") }})
	}
	return s
}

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
}

func buildProblems(w *window) (fyne.CanvasObject, func(app.Change)) {
	l := &problemList{toggled: map[string]bool{}}
	l.table = w.newTable([]column{{}, {width: 150, align: fyne.TextAlignTrailing}}, func() int { return len(l.lines) }, l.rowAt)
	l.tree, l.footer = true, w.newSketch(l.drawFooter)
	l.empty = func() string {
		if l.findings == nil || l.findings.Checked == 0 {
			return "Checking…"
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
	return (count <= few || count == len(l.findings.Problems)) != l.toggled[kind.Code]
}

func (l *problemList) regroup() {
	l.findings, l.lines = l.window.app.Findings(), l.lines[:0]
	for rest := l.findings.Problems; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].Kind == rest[0].Kind {
			count++
		}
		l.lines = append(l.lines, problemLine{&rest[0], count})
		for i := 0; i < count && l.isOpen(rest[0].Kind, count); i++ {
			l.lines = append(l.lines, problemLine{problem: &rest[i]})
		}
		rest = rest[count:]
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
		depth: 1, selected: w.app.Visiting(*p), hint: p.Hint, cells: []cell{{text: p.Message}, {text: p.When(), style: dim}},
		tap: func() { w.app.Visit(*p); w.inspector.list.top = 0; w.refreshSoon() },
		menu: func() []*fyne.MenuItem {
			return append([]*fyne.MenuItem{fyne.NewMenuItem("Copy", func() { w.copy(p.Message + " " + p.Hint) })}, w.kindMenu(p.Kind)...)
		},
	}
	if w.app.Session().Live() && p.LastFrame < l.findings.Newest {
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

func (w *window) kindMenu(kind *check.Kind) []*fyne.MenuItem {
	items := []*fyne.MenuItem{fyne.NewMenuItem("Mute this kind of problem", func() { w.app.Call("problems.mute", kind.Code) })}
	if kind.Measure == "" {
		return items
	}
	return append(items, fyne.NewMenuItem("Tune its threshold…", func() {
		tune := *w.app.Commands.Find("problems.threshold")
		tune.Doc = fmt.Sprintf("The threshold is %s, and is %v unless the project file sets it.", kind.Measure, kind.Threshold)
		threshold, set := w.app.Checks().Thresholds[kind.Code]
		if !set {
			threshold = kind.Threshold
		}
		w.askArguments(&tune, kind.Code, fmt.Sprint(threshold))
	}))
}

func (l *problemList) drawFooter(p *pen) {
	w := l.window
	if l.findings == nil || w.app.Session() == nil {
		return
	}
	p.fill(p.top(1), colorRule)
	rest, muted := p.inset(cellGap, 1), w.app.Checks().Mute
	progress := "Checked " + app.Thousands(l.findings.Checked) + " frames"
	if _, end := w.app.Session().Range(); l.findings.Checked < end {
		progress = "Checked " + app.Thousands(l.findings.Checked) + " of " + app.Thousands(end) + " frames"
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
	p.text(rest, progress, style{color: colorDim, size: 12})
}
