package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/physbed/physbed/workbench/session"
)

const (
	menuRowHeight = 24
	menuRuleGap   = 9
	menuPadding   = 4
)

// popUpMenu is an open menu and any submenus. Unlike Fyne's own it explains the
// item under the mouse, gives way to the next menu of the toolbar, and its keys
// can be read in the light theme.
type popUpMenu struct {
	*sketch
	levels []menuLevel
	seen   fyne.Position // of the mouse, so that only its moving overrides the keys
	onBar  bool
	about  *session.Session // whose objects its items may name
}

type menuLevel struct {
	items   []*fyne.MenuItem
	at      fyne.Position
	current int // -1 for none
}

// barMenu is a menu's button on the toolbar.
type barMenu struct {
	box
	name string
}

// showMenu opens a menu at a position on the canvas.
func (w *window) showMenu(items []*fyne.MenuItem, at fyne.Position) {
	if w.menu != nil || len(items) == 0 {
		return
	}
	m := &popUpMenu{levels: []menuLevel{{items, at, -1}}, seen: nowhere, about: w.app.Session()}
	m.sketch, w.menu = w.newSketch(m.drawAll), m
	m.Resize(w.frame.Canvas().Size())
	w.frame.Canvas().Overlays().Add(m.sketch)
}

func (w *window) showBarMenu(bar barMenu) {
	if w.showMenu(w.menuItems(bar.name), fyne.NewPos(bar.x, bar.bottom())); w.menu != nil {
		w.menu.onBar = true
	}
}

func (m *popUpMenu) close() {
	if w := m.window; w.menu == m {
		w.menu = nil
		clear(w.menuHints)
		w.frame.Canvas().Overlays().Remove(m.sketch)
		w.toolbar.hover(nowhere)
	}
}

// closeStaleMenu leaves the toolbar's menus, whose items are commands that look for themselves.
func (w *window) closeStaleMenu() {
	if m := w.menu; m != nil && !m.onBar && m.about != w.app.Session() {
		m.close()
	}
}

func (m *popUpMenu) choose(item *fyne.MenuItem) {
	if item.Action != nil && !item.Disabled && m.window.menu == m {
		m.close()
		item.Action()
		m.window.refreshSoon()
	}
}

func (m *popUpMenu) drawAll(p *pen) {
	moved := p.mouse != m.seen
	m.seen = p.mouse
	p.spot(spot{box: p.box, tap: m.close, menu: func() []*fyne.MenuItem { m.close(); return nil }})
	for _, bar := range m.window.barMenus {
		if at := fyne.NewPos(bar.x, bar.bottom()); m.onBar && moved && p.hovering(bar.box) && at != m.levels[0].at {
			m.levels = []menuLevel{{m.window.menuItems(bar.name), at, -1}}
			m.window.toolbar.hover(p.mouse)
		}
	}
	for depth := 0; depth < len(m.levels); depth++ {
		m.drawLevel(p, depth, moved)
	}
}

func keyOf(item *fyne.MenuItem) string {
	if shortcut, ok := item.Shortcut.(fyne.KeyboardShortcut); ok {
		return string(shortcut.Key())
	}
	return ""
}

// frameOf fits a level on the screen.
func (l menuLevel) frameOf(screen box) box {
	frame := box{l.at.X, l.at.Y, 120, 2 * menuPadding}
	for _, item := range l.items {
		if frame.h += menuRowHeight; item.IsSeparator {
			frame.h += menuRuleGap - menuRowHeight
		}
		frame.w = min(max(frame.w, dim.width(harmless(item.Label))+dim.width(keyOf(item))+76), 520)
	}
	frame.x, frame.y = max(0, min(frame.x, screen.w-frame.w)), max(0, min(frame.y, screen.h-frame.h))
	return frame
}

func (m *popUpMenu) drawLevel(p *pen, depth int, moved bool) {
	frame := m.levels[depth].frameOf(p.box)
	p.rounded(frame, theme.ColorNameInputBorder, 6)
	p.rounded(frame.inset(1, 1), theme.ColorNameMenuBackground, 5)
	p.spot(spot{box: frame, tap: func() {}})
	rest := frame.inset(menuPadding, menuPadding)
	for i, item := range m.levels[depth].items {
		if item.IsSeparator {
			p.fill(rest.takeTop(menuRuleGap).inset(6, menuRuleGap/2), theme.ColorNameInputBorder)
			continue
		}
		line := rest.takeTop(menuRowHeight)
		if moved && p.hovering(line) {
			m.moveTo(depth, i)
			m.openSubmenu()
		}
		current := m.levels[depth].current == i
		if current && depth+1 < len(m.levels) {
			m.levels[depth+1].at = fyne.NewPos(frame.right()-2, line.y-menuPadding)
		}
		m.drawItem(p, line, item, current)
	}
}

func (m *popUpMenu) drawItem(p *pen, line box, item *fyne.MenuItem, current bool) {
	look, keyLook := style{}, style{color: colorDim, align: fyne.TextAlignTrailing}
	if item.Disabled {
		look.color, keyLook.color = colorFaint, colorFaint
	} else if current {
		p.rounded(line, colorSelected, 4)
	}
	p.spot(spot{box: line, hint: m.window.menuHints[item], tap: func() { m.choose(item) }})
	if tick := line.takeLeft(26); item.Checked {
		p.icon(tick, iconTick, colorAccent)
	}
	if item.ChildMenu != nil {
		p.icon(line.takeRight(20), iconClosed, colorDim)
	}
	line.takeRight(8)
	line.takeRight(p.text(line, keyOf(item), keyLook))
	p.text(line, item.Label, look)
}

func (m *popUpMenu) moveTo(depth, index int) {
	m.levels = m.levels[:depth+1]
	m.levels[depth].current = index
}

func (m *popUpMenu) openSubmenu() bool {
	level := m.levels[len(m.levels)-1]
	if level.current < 0 || level.items[level.current].ChildMenu == nil {
		return false
	}
	m.levels = append(m.levels, menuLevel{items: level.items[level.current].ChildMenu.Items, current: -1})
	return true
}

func (m *popUpMenu) typedKey(key fyne.KeyName) {
	depth := len(m.levels) - 1
	switch level := m.levels[depth]; key {
	case fyne.KeyEscape:
		m.close()
	case fyne.KeyUp, fyne.KeyDown:
		m.step(depth, listKeys[key])
	case fyne.KeyLeft:
		m.levels = m.levels[:max(depth, 1)]
	case fyne.KeyRight, fyne.KeyReturn, fyne.KeyEnter:
		if m.openSubmenu() {
			m.step(depth+1, 1)
		} else if key != fyne.KeyRight && level.current >= 0 {
			m.choose(level.items[level.current])
		}
	}
	m.Refresh()
}

// step moves to the next item that can be chosen, going round at the ends.
func (m *popUpMenu) step(depth, by int) {
	level := m.levels[depth]
	usable := func(item *fyne.MenuItem) bool { return !item.IsSeparator && !item.Disabled }
	if !slices.ContainsFunc(level.items, usable) {
		return
	}
	next := max(level.current, -max(by, 0))
	for first := true; first || !usable(level.items[next]); first = false {
		next = (next + by + len(level.items)) % len(level.items)
	}
	m.moveTo(depth, next)
}
