package ui

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/physbed/physbed/internal/command"
)

// The menus share the toolbar's row, and are built as they open, so that their ticks are never stale.
var menuNames = []string{"File", "View", "Play", "Sandbox", "Tools", "Help"}

func (w *window) drawToolbar(p *pen) {
	p.fill(p.box, colorHeader)
	p.fill(box{0, p.h - 1, p.w, 1}, colorRule)
	rest := p.inset(4, 0)
	add := func(b button) {
		if rest.w >= b.width() {
			p.button(rest.takeLeft(b.width()), b)
		}
	}
	divide := func() { p.fill(rest.takeLeft(13).inset(6, 9), colorFaint) }
	menu := func(name, label string, drops bool) {
		b := button{label: label, drops: drops}
		bar := barMenu{box{rest.x, 0, b.width(), p.h}, name}
		b.tap, w.barMenus = func() { w.showBarMenu(bar) }, append(w.barMenus, bar)
		add(b)
	}
	w.barMenus = nil
	for _, name := range menuNames {
		menu(name, name, false)
	}
	divide()
	add(w.commandButton("file.open", "Open", iconFolder))
	add(w.commandButton("file.attach", "Attach", iconAttach))
	add(w.commandButton("file.connect", "Connect", iconConnect))
	divide()
	add(w.recordButton())
	add(w.commandButton("share.dialog", "Share", iconShare))
	divide()
	menu("View/Colour by", "Colour by", true)
	menu("View/Show", "Show", true)
	if len(toolbarButtons) > 0 {
		divide()
	}
	for _, extra := range toolbarButtons {
		add(w.commandButton(extra.command, extra.label, extra.icon))
	}
}

// commandButton makes a button that runs a command and explains it.
func (w *window) commandButton(name, label string, shape icon) button {
	c := w.app.Commands.Find(name)
	if c == nil {
		return button{icon: shape, label: label, disabled: true}
	}
	b := button{icon: shape, label: label, hint: c.Doc, on: c.On(), tap: func() { w.run(c) }}
	if c.Key != "" {
		b.hint += "  (" + c.Key + ")"
	}
	if why := c.WhyNot(); why != "" {
		b.disabled, b.hint = true, c.Title+": "+why
	}
	return b
}

// run runs a command for the user, who is first asked for any arguments
// that it needs, or for all of them if its title ends in dots.
func (w *window) run(c *command.Command) {
	needed := slices.ContainsFunc(c.Params, func(p command.Param) bool { return p.Default == nil })
	if len(c.Params) > 0 && (needed || strings.HasSuffix(c.Title, "…")) && c.WhyNot() == "" {
		w.askArguments(c)
		return
	}
	w.app.Call(c.Name)
	w.refreshSoon()
}

func (w *window) menuItems(menu string) (items []*fyne.MenuItem) {
	group, submenus := 0, map[string]bool{}
	for _, c := range w.app.Commands.All() {
		var item *fyne.MenuItem
		if submenu, within := strings.CutPrefix(c.Menu, menu+"/"); within && !submenus[submenu] {
			submenus[submenu] = true
			item = &fyne.MenuItem{Label: submenu, ChildMenu: fyne.NewMenu(submenu, w.menuItems(c.Menu)...)}
		} else if c.Menu == menu {
			item = w.menuItem(c)
		} else {
			continue
		}
		if len(items) > 0 && c.Group != group {
			items = append(items, fyne.NewMenuItemSeparator())
		}
		items, group = append(items, item), c.Group
	}
	return items
}

func (w *window) menuItem(c *command.Command) *fyne.MenuItem {
	item := &fyne.MenuItem{Label: c.Title, Checked: c.On(), Disabled: c.WhyNot() != "", Action: func() { w.run(c) }}
	if c.Key != "" {
		item.Shortcut = &desktop.CustomShortcut{KeyName: fyne.KeyName(c.Key)} // only to be shown
	}
	if w.menuHints == nil {
		w.menuHints = map[*fyne.MenuItem]string{}
	}
	w.menuHints[item] = cmp.Or(c.WhyNot(), c.Doc)
	return item
}
