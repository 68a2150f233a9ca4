package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/physbed/physbed/internal/command"
	"github.com/physbed/physbed/internal/version"
)

func init() {
	setups = append(setups, func(w *window) {
		w.app.Commands.Add(command.Command{
			Name: "help.controls", Title: "Controls", Menu: "Help", Key: "F1", Doc: "Lists the mouse's and the keyboard's controls.", Run: command.Do(w.showControls),
		}, command.Command{
			Name: "help.palette", Title: "Find a command…", Menu: "Help", Key: "Ctrl+P", Doc: "Finds any command by a few letters of its name.", Run: command.Do(w.showPalette),
		}, command.Command{
			Name: "help.about", Title: "About", Menu: "Help", Group: 10, Doc: "Shows the version, and what draws the picture.", Run: command.Do(w.showAbout),
		})
	})
}

func (w *window) showControls() {
	heading := func(title string) row { return row{heading: true, cells: []cell{{text: title, style: bold}}} }
	control := func(input, action, detail string) row {
		return row{cells: []cell{{text: input, style: style{color: colorLink}}, {text: action}, {text: detail, style: dim}}}
	}
	rows := []row{heading("In the picture")}
	for _, help := range mouseHelp {
		r := control(help[0], help[1], "")
		r.cells = r.cells[:2]
		rows = append(rows, r)
	}
	keyed := slices.DeleteFunc(w.app.Commands.All(), func(c *command.Command) bool { return c.Key == "" })
	for _, menu := range []string{"View", "Play", "Sandbox", "File", "Tools", "Help", ""} {
		before := len(rows)
		for _, c := range keyed {
			if c.Menu == menu || menu != "" && len(c.Menu) > len(menu) && c.Menu[:len(menu)+1] == menu+"/" {
				rows = append(rows, control(c.Key, c.FullTitle(), c.Doc))
			}
		}
		if len(rows) > before {
			rows = slices.Insert(rows, before, heading(joined("", menu, map[string]string{"": "Elsewhere"}[menu])))
		}
	}
	list := w.newTable([]column{{width: 250}, {width: 215}, {}}, func() int { return len(rows) }, func(i int) row { return rows[i] })
	w.showDialog("Controls", list.sketch, fyne.NewSize(1020, 660))
}

func (w *window) showPalette() {
	var popUp *widget.PopUp
	found, current, query := w.app.Commands.Search(""), 0, w.newEntry("Type a few letters, then press Enter")
	choose := func(c *command.Command) {
		popUp.Hide()
		w.run(c)
	}
	list := w.newTable([]column{{width: 250}, {}, {width: 100, align: fyne.TextAlignTrailing}}, func() int { return len(found) }, func(i int) row {
		c := found[i]
		title, detail := cell{text: c.FullTitle()}, c.Doc
		if why := c.WhyNot(); why != "" {
			title.style, detail = style{color: colorFaint}, why
		}
		if c.On() {
			title.text += " (on)"
		}
		return row{selected: i == current, hint: c.Signature(), tap: func() { choose(c) }, cells: []cell{title, {text: detail, style: dim}, {text: c.Key, style: style{color: colorLink}}}}
	})
	list.empty = func() string { return "No command matches." }
	moveTo := func(i int) {
		current = max(0, min(i, len(found)-1))
		list.reveal(current)
		list.Refresh()
	}
	query.OnChanged = func(text string) {
		found = w.app.Commands.Search(text)
		moveTo(0)
	}
	query.OnSubmitted = func(string) {
		if current < len(found) {
			choose(found[current])
		}
	}
	query.onKey = func(key fyne.KeyName) bool {
		by := map[fyne.KeyName]int{fyne.KeyDown: 1, fyne.KeyUp: -1}[key]
		moveTo(current + by)
		return by != 0
	}
	content := arranged(func(area box) {
		area.takeTop(searchHeight).inset(0, 4).place(query)
		area.place(list.sketch)
	}, query, list.sketch)
	popUp = w.showDialog("Find a command", content, fyne.NewSize(860, 460))
	query.focus()
}

func (w *window) showAbout() {
	text := "physbed " + version.String() + " shows a game's physics world in 3D, from its memory, a stream or a file."
	if renderer := w.picture.ready; renderer != nil {
		text += "\n\nThe picture is drawn by " + renderer.Name() + "."
	}
	w.showText("About physbed", text)
}
