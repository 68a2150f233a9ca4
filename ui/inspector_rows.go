package ui

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/physbed/physbed/ui/internal/app"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// minValueWidth is the width that a value keeps, however long its name is.
const minValueWidth = 110

func (in *inspector) lineRow(line app.Line) row {
	r := row{key: line.Key, depth: line.Depth, open: line.Open}
	if line.Opens {
		r.toggle = in.toggler(line.Key, line.Open)
	}
	switch line.Kind {
	case app.CategoryLine:
		r.heading, r.cells = true, []cell{{text: line.Label, style: bold}}
		if summary := line.Node.String(); summary != "" {
			r.cells = append(r.cells, cell{text: summary, style: dim})
		}
	case app.PageLine:
		r.cells = []cell{{text: line.Label, draw: func(p *pen, at box) { in.drawPager(p, at, line) }}}
	case app.BitLine:
		in.fillBitRow(&r, line)
	case app.ValueLine:
		in.fillValueRow(&r, line)
	}
	return r
}

func (in *inspector) drawPager(p *pen, at box, line app.Line) {
	turn := func(by int) func() {
		return func() {
			pages := by
			if holdingCtrl() {
				pages *= 100
			}
			in.inspection.TurnPage(line, pages)
			in.refresh()
		}
	}
	p.button(at.takeLeft(22), button{icon: iconBack, hint: "The page before; with Ctrl, 100 pages", tap: turn(-1)})
	p.button(at.takeLeft(22), button{icon: iconForward, hint: "The next page; with Ctrl, 100 pages", tap: turn(1)})
	p.text(at.inset(4, 0), line.Label, dim)
}

func (in *inspector) fillBitRow(r *row, line app.Line) {
	tick := cell{text: line.Label, icon: iconUnticked, iconColor: colorFaint, style: dim}
	if line.Node.Int>>line.Bit&1 != 0 {
		tick.icon, tick.iconColor, tick.style = iconTicked, colorAccent, style{}
	}
	if line.Changed {
		tick.fill = colorChanged
	}
	r.cells, r.hint = []cell{tick}, fmt.Sprintf("Bit %d, worth %d", line.Bit, uint64(1)<<line.Bit)
	if in.editable(line) {
		flipped := line.Node.Value
		flipped.Int ^= 1 << line.Bit
		r.tap = func() { in.apply(in.object, line.Path, flipped) }
	}
	if app.IsCollisionFilter(line.Path) {
		rename := func() { in.window.askArguments(in.window.app.Commands.Find("groups.name"), strconv.Itoa(line.Bit)) }
		r.buttons = []button{{icon: iconEdit, hint: "Name this group", tap: rename}}
		r.menu = func() []*fyne.MenuItem { return []*fyne.MenuItem{fyne.NewMenuItem("Name this group…", rename)} }
	}
}

func (in *inspector) fillValueRow(r *row, line app.Line) {
	w, node := in.window, line.Node
	value := in.valueCell(line)
	r.cells = []cell{{text: line.Label, style: dim}, value}
	if node.Form == prop.Vector && node.Unit != "" { // its lanes leave no room for the unit
		r.cells[0].text += " (" + node.Unit + ")"
	}
	if node.Form != prop.Vector { // a long name may take the room that a short value leaves
		r.cells[0].yields = min(value.width(), minValueWidth) + cellGap
	}
	if node.Base || value.text == "" && value.icon == "" {
		r.cells = []cell{{text: line.Label, style: style{bold: node.Base, color: colorDim}}}
	}
	r.hint = joined(" · ", node.Doc, joined(" ", exactText(node), node.Unit), node.TypeName, line.Path)
	extra := w.gameFieldButtons(line)
	for _, b := range []button{w.plotButton(in.object, line), in.pickButton(line)} {
		if b.tap != nil && !strings.HasPrefix(line.Path, app.GameField) {
			extra = append(extra, b)
			if last := &r.cells[len(r.cells)-1]; last.tap == nil && r.toggle == nil { // a click on the value itself does it too
				last.tap = b.tap
			}
		}
	}
	if node.Form != prop.Group && node.Form != prop.List {
		extra = append(extra, button{icon: iconCopy, hint: "Copy the value", tap: func() { w.copy(exactText(node)) }})
	}
	r.buttons = extra
	r.menu = func() (items []*fyne.MenuItem) {
		for _, b := range slices.Backward(extra) {
			items = append(items, fyne.NewMenuItem(b.hint, b.tap))
		}
		return append(items, fyne.NewMenuItem("Copy the field's path", func() { w.copy(line.Path) }))
	}
}

func (in *inspector) valueCell(line app.Line) cell {
	node := line.Node
	c := cell{text: node.String()}
	switch node.Form {
	case prop.Boolean:
		c.text, c.icon, c.iconColor = "no", iconUnticked, colorFaint
		if node.Int != 0 {
			c.text, c.icon, c.iconColor = "yes", iconTicked, colorAccent
		}
	case prop.Number:
		c.text = joined(" ", c.text, node.Unit)
		if math.IsNaN(node.Float) {
			c.style.color = colorError
		}
	case prop.Unsigned:
		if node.Flags && app.IsCollisionFilter(line.Path) {
			c.text = groupsText(node, in.allGroups)
		}
	case prop.Link:
		if target := in.linkTarget(node.Target); target != (world.Ref{}) {
			c.text, c.style.color, c.tap = in.window.label(target), colorLink, func() { in.window.selectByClick(target) }
		} else if node.Len > 0 {
			c.style.color, c.tap = colorLink, func() { in.window.app.Selection.Browse(line.Path) }
		} else {
			c.style = dim
		}
	case prop.Group, prop.List, prop.Unreadable:
		c.style = dim
	default:
	}
	var drawnAt box
	clickedLane := func() int { return laneAt(drawnAt, node, in.list.pen.mouse.X) }
	if edit := in.editAction(line, clickedLane); edit != nil {
		c.tap, c.style.color = edit, colorLink
	} else if c.tap == nil && !line.Opens {
		c.tap = in.offerToTry(line)
	}
	if node.Form == prop.Vector {
		look := c.style
		c.draw = func(p *pen, at box) {
			drawnAt = at
			drawVector(p, at, node, look)
		}
	}
	if line.Changed {
		c.fill = colorChanged
	}
	return c
}

// groupsText names the groups in a mask or, where it has most, those that it lacks.
func groupsText(node prop.Node, all uint64) string {
	switch lacking := all &^ uint64(node.Int); {
	case lacking == 0:
		return "all groups"
	case bits.OnesCount64(lacking) <= bits.OnesCount64(all)/4:
		return "all but " + prop.FlagsText(lacking, node.Names)
	}
	return node.String()
}

// linkTarget finds the object that a link leads to, also when it is a raw pointer to one.
func (in *inspector) linkTarget(target prop.Target) world.Ref {
	if target.Kind != "" || target.Address == 0 {
		return world.Ref{Kind: world.Kind(target.Kind), ID: world.ID(target.ID)}
	}
	if frame := in.window.app.Frame(); frame != nil {
		return in.inspection.Owner(frame, target.Address)
	}
	return world.Ref{}
}

// copyMenu is that of a row whose text is all that there is to take.
func (w *window) copyMenu(text string) func() []*fyne.MenuItem {
	return func() []*fyne.MenuItem { return []*fyne.MenuItem{fyne.NewMenuItem("Copy", func() { w.copy(text) })} }
}

func (w *window) copy(text string) {
	fyne.CurrentApp().Clipboard().SetContent(text)
	first, _, _ := strings.Cut(text, "\n")
	w.app.Say("Copied %.80s", first)
}
