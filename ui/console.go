package ui

import (
	"strings"

	"fyne.io/fyne/v2"

	"github.com/physbed/physbed/ui/internal/app"
)

// consoleView is a line to type Starlark in, below what has been printed.
type consoleView struct {
	*table
	input    *entry
	lines    []app.ConsoleLine
	typed    []string
	recalled int // the place in typed that Up and Down have reached
}

func buildConsole(w *window) (fyne.CanvasObject, func(app.Change)) {
	c := &consoleView{input: w.newEntry(`Starlark, such as sandbox.set("lamp", "mass", 8)`)}
	c.table = w.newTable([]column{{}}, func() int { return len(c.lines) }, c.rowAt)
	c.empty = func() string {
		return `Commands can be called here by name. help() lists the sandbox's, and get("lamp", "position") reads a value.`
	}
	c.input.OnSubmitted, c.input.onKey, w.console = c.submit, c.recall, c.input
	content := arranged(func(area box) {
		area.takeBottom(searchHeight).inset(6, 3).place(c.input)
		area.place(c.sketch)
	}, c.sketch, c.input)
	return content, func(app.Change) {
		lines := w.app.Console.Lines()
		if len(lines) > 0 && (len(c.lines) == 0 || &lines[len(lines)-1] != &c.lines[len(c.lines)-1]) {
			c.top = float32(len(lines))
		}
		c.lines = lines
		c.Refresh()
	}
}

func (c *consoleView) submit(text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	c.typed = append(c.typed, text)
	c.recalled = len(c.typed)
	c.input.SetText("")
	c.window.app.Console.Run("console", text)
}

func (c *consoleView) recall(key fyne.KeyName) bool {
	by, moves := listKeys[key]
	if moves {
		text := ""
		if c.recalled = max(0, min(c.recalled+by, len(c.typed))); c.recalled < len(c.typed) {
			text = c.typed[c.recalled]
		}
		c.input.SetText(text)
		c.input.Entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEnd})
	}
	return moves
}

func (c *consoleView) rowAt(i int) row {
	line := c.lines[i]
	text := cell{text: line.Text}
	switch {
	case line.Typed:
		text.style, text.icon, text.iconColor = dim, iconClosed, colorAccent
	case line.IsError:
		text.style.color = colorError
	}
	return row{cells: []cell{text}, menu: c.window.copyMenu(line.Text)}
}
