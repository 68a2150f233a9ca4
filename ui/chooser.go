package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/physbed/physbed/workbench/command"
)

// showChooser opens a list that typing narrows. find gives the number of rows for a text, and a tap on one closes the dialog.
func (w *window) showChooser(title, placeholder, nothing string, size fyne.Size, columns []column, find func(text string) int, rowAt func(i int) row) {
	var popUp *widget.PopUp
	count, current, query := find(""), 0, w.newEntry(placeholder)
	list := w.newTable(columns, func() int { return count }, func(i int) row {
		r := rowAt(i)
		choose := r.tap
		r.selected, r.tap = i == current, func() { popUp.Hide(); choose() }
		return r
	})
	list.empty = func() string { return nothing }
	moveTo := func(i int) {
		current = max(0, min(i, count-1))
		list.reveal(current)
		list.Refresh()
	}
	query.OnChanged = func(text string) {
		count = find(text)
		moveTo(0)
	}
	query.OnSubmitted = func(string) {
		if count > 0 {
			list.row(current).tap()
		}
	}
	query.onKey = func(key fyne.KeyName) bool {
		moveTo(current + listKeys[key])
		return listKeys[key] != 0
	}
	popUp = w.showDialog(title, arranged(func(area box) {
		area.takeTop(searchHeight).inset(0, 4).place(query)
		area.place(list.sketch)
	}, query, list.sketch), size)
	query.focus()
}

func (w *window) showPalette() {
	var found []*command.Command
	find := func(text string) int { found = w.app.Commands.Search(text); return len(found) }
	columns := []column{{width: 250}, {}, {width: 100, align: fyne.TextAlignTrailing}}
	w.showChooser("Find a command", "Type a few letters, then press Enter", "No command matches.", fyne.NewSize(860, 460), columns, find, func(i int) row {
		c := found[i]
		title, detail := cell{text: c.FullTitle()}, c.Doc
		if why := c.WhyNot(); why != "" {
			title.style, detail = style{color: colorFaint}, why
		}
		if c.On() {
			title.text += " (on)"
		}
		return row{hint: c.Signature(), tap: func() { w.run(c) }, cells: []cell{title, {text: detail, style: dim}, {text: c.Key, style: style{color: colorLink}}}}
	})
}
