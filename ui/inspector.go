package ui

import (
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"github.com/physbed/physbed/ui/internal/app"
	"github.com/physbed/physbed/workbench/command"
	"github.com/physbed/physbed/world"
)

const headingHeight = 46

const welcome = "Click something in the picture, or in the list on the left, to see its properties here.\n\n" +
	"Drag to orbit and scroll to zoom. Hold the right button and use W A S D to fly. F frames what you selected."

// inspector shows the properties of the object that was selected last.
type inspector struct {
	window     *window
	root       *fyne.Container
	heading    *sketch
	filter     *entry
	list       *table
	inspection app.Inspection

	highlighted highlightedField
	object      world.Ref
	present     bool
	allGroups   uint64
	above       []row // of the sections
	lines       []app.Line
	left        map[string]float32 // the top row of each place that was browsed
}

func newInspector(w *window) *inspector {
	in := &inspector{window: w, inspection: app.NewInspection(), filter: w.newEntry("Find a field"), left: map[string]float32{}}
	in.heading = w.newSketch(in.drawHeading)
	in.list = w.newTable([]column{{weight: 0.46}, {weight: 0.54}}, func() int { return len(in.above) + len(in.lines) }, in.row)
	in.list.tree, in.list.empty = true, in.whyEmpty
	in.filter.OnChanged = func(text string) {
		in.inspection.Filter, in.list.top, in.above, in.lines = text, 0, nil, nil
		in.refresh()
	}
	in.root = arranged(func(area box) {
		resized := area.w != in.list.Size().Width
		area.takeTop(headingHeight).place(in.heading)
		if in.filter.Visible() {
			area.takeTop(searchHeight).inset(6, 4).place(in.filter)
		}
		area.place(in.list.sketch)
		if resized { // paragraphs wrap afresh
			w.refreshSoon()
		}
	}, in.heading, in.filter, in.list.sketch)
	return in
}

func (in *inspector) commands() []command.Command {
	return []command.Command{{
		Name: "inspector.copy", Title: "Copy the properties", Key: "Ctrl+C", Doc: "Copies what the inspector lists, as text.",
		Unavailable: in.window.app.Selection.Needed, Run: command.Do(func() { in.window.copy(in.asText()) }),
	}}
}

func (in *inspector) refresh() {
	state := in.window.app
	if within := state.Selection.Within(); within != in.inspection.Within {
		in.browse(within)
	}
	earlier, same := in.above, in.object == state.Selection.Inspected()
	in.inspection.Game = state.Names.Object()
	anchor, held := in.keyAt(int(in.list.top)), in.heldRow()
	in.object, in.present, in.above, in.lines = state.Selection.Inspected(), false, nil, nil
	if frame := state.Frame(); frame != nil {
		in.lines, in.present = in.inspection.Lines(frame, in.object, time.Now())
		in.allGroups = frame.Settings.AllGroups()
	}
	state.Player.IndexPointers = in.present && (in.inspection.Filter+in.inspection.Within != "" || in.inspection.IsOpen("#"+world.CategoryEngine, false))
	if in.object == (world.Ref{}) {
		in.above = append(in.paragraph(cell{text: welcome, style: dim}), in.window.worstProblems()...)
	} else if in.present && in.inspection.Filter+in.inspection.Within == "" {
		if in.addSections(); same && earlier != nil && in.editing(len(earlier)) {
			in.above = earlier
		}
	}
	// Rows come and go above the top one, as contacts do, and must not move it.
	for i := 0; in.list.top >= 1 && anchor != "" && i < in.list.count(); i++ {
		if in.keyAt(i) == anchor {
			in.list.top += float32(i - int(in.list.top))
			break
		}
	}
	in.scrollToHighlighted(held)
	setVisible(in.filter, in.object != world.Ref{})
	rearrange(in.root)
	in.heading.Refresh()
	in.list.Refresh()
}

// editing reports whether the user is at a value of a simulation, which rows that come and go above it must not move.
func (in *inspector) editing(rowsAbove int) bool {
	mouse := in.list.pen.mouse
	overValues := in.list.pen.hovering(in.list.pen.box) && int(in.list.top)+int(mouse.Y/rowHeight) >= rowsAbove
	return in.window.app.WhatIf.Simulating() && (overValues || in.window.covered())
}

// browse starts what a pointer leads to at its top, and returns to the row that was left.
func (in *inspector) browse(within string) {
	in.left[in.inspection.Within] = in.list.top
	in.inspection.Within, in.above, in.lines = within, nil, nil
	if in.inspection.Filter != "" {
		clear(in.left)
		in.filter.SetText("")
	}
	in.list.top = in.left[within]
}

func (in *inspector) keyAt(i int) string {
	switch {
	case i < 0 || i >= len(in.above)+len(in.lines):
		return ""
	case i < len(in.above):
		return in.above[i].key
	}
	return in.lines[i-len(in.above)].Key
}

// section is a heading above the inspected object's properties, and the rows below it. One with no
// rows is left out. A row has a label and a value, or one cell that spans both; see [inspector.paragraph].
type section struct {
	title  string
	rows   []row
	folded bool   // it starts closed
	toggle func() // if set, the section keeps its own state, in folded
}

func (in *inspector) addSections() {
	w, object := in.window, in.object
	for _, s := range []section{
		w.diagnosisSection(object), w.problemSection(object), w.comparisonSection(object), w.recentEvents(object), w.forcesSection(object), w.whySection(object),
	} {
		if len(s.rows) == 0 || s.title == "" {
			in.above = append(in.above, s.rows...)
			continue
		}
		key := "section#" + s.title
		open := in.inspection.IsOpen(key, !s.folded)
		if s.toggle == nil {
			s.toggle = in.toggler(key, open)
		}
		in.above = append(in.above, row{key: key, heading: true, open: open, toggle: s.toggle, cells: []cell{{text: s.title, style: bold}}})
		if open {
			in.above = append(in.above, s.rows...)
		}
	}
}

func (in *inspector) toggler(key string, open bool) func() {
	return func() {
		in.inspection.SetOpen(key, !open)
		in.highlighted.held, in.above = false, nil
		in.refresh()
	}
}

// paragraph wraps a cell's text into rows for a section. Its icon goes on the first.
func (in *inspector) paragraph(first cell) (rows []row) {
	room := in.list.Size().Width - 2*cellGap - iconSize
	if first.icon != "" {
		room -= iconSize + 4
	}
	for i, line := range first.style.wrap(first.text, room) {
		c := first
		if c.text = line; i > 0 && c.icon != "" {
			c.icon, c.draw = "", func(p *pen, at box) {
				at.takeLeft(iconSize + 4)
				p.text(at, line, first.style)
			}
		}
		rows = append(rows, row{cells: []cell{c}, menu: in.window.copyMenu(first.text)})
	}
	return rows
}

func (in *inspector) row(i int) row {
	if i < len(in.above) {
		return in.above[i]
	}
	r := in.lineRow(in.lines[i-len(in.above)])
	r.selected = in.highlighted.object == in.object && r.key == in.highlighted.path
	return r
}

func (in *inspector) whyEmpty() string {
	switch {
	case !in.present:
		return "It is not in this frame. It stays selected, and shows again in a frame that has it."
	case in.inspection.Filter == "":
		return "The pointer leads to nothing in this frame."
	}
	return "No field has that in its name."
}

func (in *inspector) drawHeading(p *pen) {
	w, area := in.window, p.inset(8, 4)
	if in.object == (world.Ref{}) || w.app.Frame() == nil {
		p.text(area.inset(4, 0), "Nothing is selected", style{color: colorDim, size: 14, bold: true})
		return
	}
	tools := area.takeRight(3*24).inset(0, 6)
	for _, b := range []button{w.commandButton("select.back", "", iconBack), w.commandButton("select.forward", "", iconForward), w.commandButton("camera.frame", "", iconFrame)} {
		p.button(tools.takeLeft(24), b)
	}
	shape, tint := objectIcon(w.app.Frame(), in.object)
	p.icon(area.takeLeft(iconSize+4), shape, tint)
	area.takeLeft(4)
	title, marks, name := area.takeTop(21), w.badgesOf(in.object), w.label(in.object)
	if target, trail := in.inspection.Reached(); trail != "" {
		p.text(title, target, style{size: 14, bold: true})
		p.text(area, name+" › "+trail, style{color: colorLink, size: 12})
		p.spot(spot{box: area, hint: in.inspection.Within + " · Click to return to " + name, tap: func() { w.app.Selection.Browse("") }})
		return
	}
	p.spot(spot{box: title, hint: name, menu: func() []*fyne.MenuItem { return w.objectMenu(in.object) }})
	title.takeLeft(p.text(box{title.x, title.y, title.w - float32(len(marks))*(iconSize+4), title.h}, name, style{size: 14, bold: true}))
	for _, mark := range marks {
		at := title.takeLeft(iconSize + 6)
		p.icon(at, mark.icon, mark.color)
		p.spot(spot{box: at, hint: mark.hint})
	}
	p.text(area, in.summary(), style{color: colorDim, size: 12})
}

func (in *inspector) summary() string {
	frame, ref := in.window.app.Frame(), in.object
	what, more := string(ref.Kind), ""
	switch {
	case ref.Kind == world.KindWorld:
		return frame.Settings.Engine
	case ref.Kind == world.KindBody && frame.Body(ref.ID) != nil:
		body := frame.Body(ref.ID)
		if what = body.Motion.String() + " body"; body.Asleep && body.Motion == world.Dynamic {
			what += ", asleep"
		}
	case ref.Kind == world.KindJoint && frame.Joint(ref.ID) != nil:
		what = frame.Joint(ref.ID).Type.String() + " joint"
	}
	if others := len(in.window.app.Selection.All()) - 1; others > 0 {
		more = fmt.Sprintf("%d more selected", others)
	}
	return joined(" · ", what, fmt.Sprintf("id %d", ref.ID), more)
}

func (in *inspector) asText() string {
	lines := []string{in.window.label(in.object)}
	for _, line := range in.lines {
		if line.Kind == app.ValueLine || line.Kind == app.CategoryLine {
			lines = append(lines, strings.Repeat("  ", line.Depth)+joined(": ", line.Label, joined(" ", exactText(line.Node), line.Node.Unit)))
		}
	}
	return strings.Join(lines, "\n")
}
