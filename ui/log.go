package ui

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/physbed/physbed/ui/internal/app"
	"github.com/physbed/physbed/workbench/session"
	"github.com/physbed/physbed/world"
)

// logList is the game's log lines and events. It scrolls with the timeline, and a click moves the timeline.
type logList struct {
	*table
	filter   *entry
	entries  []session.Entry
	version  logVersion
	position int
}

// logVersion tells when the entries need merging again.
type logVersion struct {
	session       *session.Session
	lines, events int
	newest        [2]int
	filter        string
}

func buildLog(w *window) (fyne.CanvasObject, func(app.Change)) {
	l := &logList{filter: w.newEntry("Filter"), position: -1}
	l.table = w.newTable([]column{{width: 70, align: fyne.TextAlignTrailing}, {width: 8}, {weight: 3}, {}}, func() int { return len(l.entries) }, l.rowAt)
	l.empty = func() string {
		if l.filter.Text != "" {
			return "No line matches the filter."
		}
		return "There are no log lines or events. A game sends them through the SDK, and each is tied to its frame."
	}
	l.filter.OnChanged = func(string) {
		l.position = -1
		l.update()
	}
	return arranged(func(area box) {
		area.takeRight(170).inset(6, 4).top(searchHeight - 8).place(l.filter)
		area.place(l.sketch)
	}, l.sketch, l.filter), func(app.Change) { l.update() }
}

func (l *logList) update() {
	state := l.window.app
	if state.Session() == nil {
		return
	}
	lines, events := state.Session().Survey.Entries()
	version := logVersion{session: state.Session(), lines: len(lines), events: len(events), filter: strings.ToLower(l.filter.Text)}
	for i, entries := range [][]session.Entry{lines, events} {
		if len(entries) > 0 {
			version.newest[i] = entries[len(entries)-1].Position
		}
	}
	if version != l.version {
		l.version, l.entries = version, slices.DeleteFunc(slices.Concat(lines, events), func(e session.Entry) bool {
			return version.filter != "" && !strings.Contains(strings.ToLower(l.textOf(e)), version.filter)
		})
		slices.SortStableFunc(l.entries, func(a, b session.Entry) int { return cmp.Compare(a.Position, b.Position) })
	}
	if l.position != state.Player.Position() {
		l.position = state.Player.Position()
		l.reveal(session.EntryAt(l.entries, l.position+1) - 1)
	}
	l.Refresh()
}

func (l *logList) textOf(e session.Entry) string {
	if frame := l.window.app.Frame(); e.Body != world.NoBody && frame != nil {
		return frame.Label(frame.RefOf(e.Body)) + ": " + e.Text
	}
	return e.Text
}

func (l *logList) rowAt(i int) row {
	e, state := l.entries[i], l.window.app
	text := cell{text: l.textOf(e)}
	if e.Position > l.position { // it hasn't happened yet
		text.style = dim
	}
	r := row{selected: e.Position == l.position, cells: []cell{{text: app.Thousands(e.Position), style: dim}, {}, text}}
	if e.Body != world.NoBody {
		r.cells[2].icon, r.cells[2].iconColor = iconDot, colorGood
		r.cells = append(r.cells, cell{text: callerText(e.Caller), style: dim})
	}
	r.tap = func() {
		if state.Player.Seek(e.Position); e.Body != world.NoBody && state.Frame() != nil {
			state.Selection.Select(state.Frame().RefOf(e.Body))
		}
	}
	r.menu = l.window.copyMenu(text.text)
	return r
}
