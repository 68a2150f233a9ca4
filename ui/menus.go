package ui

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/physbed/physbed/workbench/command"
)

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

	w.menuHints[item] = cmp.Or(c.WhyNot(), c.Doc)
	return item
}
