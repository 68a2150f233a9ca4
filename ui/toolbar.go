package ui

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
