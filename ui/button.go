package ui

import "fyne.io/fyne/v2"

// button is a flat button with an icon, a label or both.
type button struct {
	icon     icon
	label    string
	color    fyne.ThemeColorName
	hint     string
	on       bool
	disabled bool
	drops    bool // it opens a menu
	tap      func()
}

func (b button) width() float32 {
	width := float32(8)
	if b.label != "" {
		width += style{}.width(b.label) + 8
	}
	if b.icon != "" {
		width += iconSize + 2
	}
	if b.drops {
		width += 12
	}
	return width
}

func (p *pen) button(at box, b button) {
	ink := b.color
	switch face := at.inset(1, min(3, (at.h-iconSize)/2-1)); {
	case b.disabled:
		ink, b.tap = colorFaint, func() {}
	case b.on:
		p.rounded(face, colorSelected, 4)
	case p.hovering(at):
		p.rounded(face, colorHover, 4)
	}
	p.spot(spot{box: at, tap: b.tap, hint: b.hint})
	if b.label == "" {
		p.icon(at, b.icon, ink)
		return
	}
	at.takeLeft(4)
	if b.icon != "" {
		p.icon(at.takeLeft(iconSize+2), b.icon, ink)
	}
	if b.drops {
		p.icon(at.takeRight(iconSize+2), iconOpen, colorDim)
	}
	p.text(box{at.x + 4, at.y, at.w, at.h}, b.label, style{color: ink})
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
