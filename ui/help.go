package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/physbed/physbed/internal/version"
	"github.com/physbed/physbed/workbench/command"
)

func (w *window) helpCommands() []command.Command {
	return []command.Command{{
		Name: "help.controls", Title: "Controls", Menu: "Help", Key: "F1", Doc: "Lists the mouse's and the keyboard's controls.", Run: command.Do(w.showControls),
	}, {
		Name: "help.palette", Title: "Find a command…", Menu: "Help", Key: "Ctrl+P", Doc: "Finds any command by a few letters of its name.", Run: command.Do(w.showPalette),
	}, {
		Name: "help.about", Title: "About", Menu: "Help", Group: 10, Doc: "Shows the version, and what draws the picture.", Run: command.Do(w.showAbout),
	}}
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
			if c.Menu == menu || strings.HasPrefix(c.Menu, menu+"/") {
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

func (w *window) showAbout() {
	text := "physbed " + version.String() + " shows a game's physics world in 3D, from its memory, a stream or a file."
	if renderer := w.picture.ready; renderer != nil {
		text += "\n\nThe picture is drawn by " + renderer.Name() + "."
	}
	w.showText("About physbed", text)
}
