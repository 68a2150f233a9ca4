package ui

import (
	"fyne.io/fyne/v2"

	"github.com/physbed/physbed/internal/app"
	"github.com/physbed/physbed/internal/command"
	"github.com/physbed/physbed/world"
)

const searchHeight = 36

// outliner lists the frame's objects, or those that its search finds.
type outliner struct {
	window *window
	root   *fyne.Container
	search *entry
	helper *searchHelper
	list   *table
	closed map[world.Kind]bool
	shown  world.Ref // the selection that was last scrolled to
}

func newOutliner(w *window) *outliner {
	o := &outliner{window: w, search: w.newEntry("Search (Ctrl+F)"), closed: map[world.Kind]bool{world.KindJoint: true, world.KindCast: true}}
	o.list = w.newTable([]column{{}, {width: 56, align: fyne.TextAlignTrailing}}, func() int { return o.outline().Len() }, o.row)
	o.list.tree, o.list.empty = true, o.whyEmpty
	o.helper = newSearchHelper(w, o.search)
	o.search.OnChanged = func(query string) {
		o.list.top = 0
		w.app.Search(query)
		w.refreshSoon()
	}
	o.search.OnSubmitted = func(string) {
		w.app.GoToFound()
		w.frame.Canvas().Unfocus()
	}
	o.search.onKey = func(key fyne.KeyName) bool {
		by := map[fyne.KeyName]int{fyne.KeyDown: 1, fyne.KeyUp: -1}[key]
		if by != 0 {
			o.selectNext(by)
		}
		return by != 0 || key == fyne.KeyTab && o.helper.complete(0)
	}
	o.root = arranged(func(area box) {
		area.takeTop(searchHeight).inset(6, 4).place(o.search)
		area.takeTop(o.helper.height(area.w)).place(o.helper.sketch)
		area.place(o.list.sketch)
	}, o.search, o.helper.sketch, o.list.sketch)
	w.app.Commands.Add(command.Command{
		Name: "search.focus", Title: "Search", Menu: "View", Group: 40, Key: "Ctrl+F", Doc: "Finds objects by name, asset, owner or id, or by an expression such as mass > 100 && !asleep.",
		Unavailable: w.app.NeedsFrame, Run: command.Do(o.search.focus),
	}, command.Command{
		Name: "select.next", Title: "Select the next object", Key: "Down", Doc: "Moves down the list of objects.",
		Unavailable: w.app.NeedsFrame, Run: command.Do(func() { o.selectNext(1) }),
	}, command.Command{
		Name: "select.previous", Title: "Select the previous object", Key: "Up", Doc: "Moves up the list of objects.",
		Unavailable: w.app.NeedsFrame, Run: command.Do(func() { o.selectNext(-1) }),
	})
	return o
}

func (o *outliner) outline() app.Outline { return o.window.app.Outline(o.closed) }

func (o *outliner) refresh(change app.Change) {
	state := o.window.app
	if change.Has(app.SourceChanged) && !state.Session().Continues {
		o.search.SetText("")
		o.list.top = 0
	}
	if selected := state.Inspected(); selected != o.shown {
		o.shown = selected
		if selected.Kind == world.KindJoint {
			delete(o.closed, selected.Kind)
		}
		o.list.reveal(o.outline().RowOf(selected))
	}
	o.helper.refresh()
	rearrange(o.root)
	o.list.Refresh()
}

func (o *outliner) selectNext(by int) {
	state := o.window.app
	outline := o.outline()
	for i := outline.RowOf(state.Inspected()) + by; i >= 0 && i < outline.Len(); i += by {
		if _, ref := outline.Row(i); ref != (world.Ref{}) {
			state.Select(ref)
			return
		}
	}
}

func (o *outliner) whyEmpty() string {
	switch _, searching, err := o.window.app.Found(); {
	case err != nil:
		return "" // the search helper shows it
	case searching:
		return "Nothing in this frame matches.\n\nType a name, or an expression such as mass > 100 && !asleep."
	}
	return "There is no frame yet."
}

func (o *outliner) row(i int) row {
	group, ref := o.outline().Row(i)
	switch {
	case ref != world.Ref{}:
		return o.window.objectRow(ref)
	case group.Kind == world.KindWorld:
		r := o.window.objectRow(world.Ref{Kind: world.KindWorld})
		r.cells[0].text, r.hint = "World", "Gravity, units and the engine's settings"
		return r
	}
	r := row{open: group.Open, cells: []cell{{text: group.Title, style: bold}, {text: app.Thousands(group.Count), style: dim}}}
	if group.Count == 0 {
		r.cells[0].style = style{color: colorFaint}
	} else if group.Kind != "" {
		r.toggle = func() { o.closed[group.Kind] = group.Open }
	}
	return r
}

// objectRow shows an object by name, and selects it when it is clicked.
func (w *window) objectRow(ref world.Ref) row {
	state := w.app
	name := cell{text: w.label(ref)}
	name.icon, name.iconColor = objectIcon(state.Frame(), ref)
	r := row{
		badges:    w.badgesOf(ref),
		tap:       func() { w.selectByClick(ref) },
		doubleTap: func() { state.Select(ref); state.FrameSelection() },
		menu:      func() []*fyne.MenuItem { return w.objectMenu(ref) },
	}
	if state.Hidden(ref) && ref.Kind != world.KindWorld {
		name.style.color = colorFaint
		r.badges = append(r.badges, badge{iconHidden, colorFaint, "Hidden; Shift+H shows everything"})
	}
	for _, selected := range state.Selection() {
		r.selected = r.selected || selected == ref
	}
	r.cells = []cell{name}
	return r
}

func (w *window) label(ref world.Ref) string {
	if frame := w.app.Frame(); frame != nil {
		return frame.Label(ref)
	}
	return ""
}

func (w *window) selectByClick(ref world.Ref) {
	if holdingCtrl() {
		w.app.ToggleSelected(ref)
	} else {
		w.app.Select(ref)
	}
}

func (w *window) badgesOf(ref world.Ref) (marks []badge) {
	frame := w.app.Frame()
	if frame == nil {
		return nil
	}
	for _, get := range badges {
		if mark := get(w, ref); mark.icon != "" {
			marks = append(marks, mark)
		}
	}
	if body := frame.Body(ref.ID); len(marks) == 0 && ref.Kind == world.KindBody && body != nil && !body.Finite() {
		marks = []badge{{iconError, colorError, "Its position or speed is not a number. The picture marks where it was last seen"}}
	}
	return marks
}

func (w *window) objectMenu(ref world.Ref) []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, action := range objectActions {
		items = append(items, action(w, ref)...)
	}
	var own []*fyne.MenuItem
	for _, name := range []string{"camera.frame", "camera.follow", "select.hide", "select.isolate"} {
		c := w.app.Commands.Find(name)
		item := w.menuItem(c)
		w.menuHints[item] = c.Doc
		item.Disabled, item.Action = false, func() { w.app.Select(ref); w.run(c) }
		own = append(own, item)
	}
	return append(append(own, fyne.NewMenuItem("Copy the name", func() { w.copy(w.label(ref)) })), items...)
}

var shapeIcons = map[world.ShapeType]icon{
	world.Box: iconBox, world.Sphere: iconSphere, world.Capsule: iconCapsule, world.Cylinder: iconTube, world.Cone: iconCone, world.Plane: iconPlane,
	world.Hull: iconHull, world.TriangleMesh: iconGround, world.Heightfield: iconGround, world.UnknownShape: iconUnticked,
}

var kindIcons = map[world.Kind]icon{world.KindWorld: iconWorld, world.KindJoint: iconJoint, world.KindCloth: iconCloth, world.KindCast: iconCast, world.KindBody: iconUnticked}

// objectIcon shows a body's shape, in the colour that the picture gives its motion.
func objectIcon(frame *world.Frame, ref world.Ref) (icon, fyne.ThemeColorName) {
	if frame == nil || ref.Kind != world.KindBody || frame.Body(ref.ID) == nil {
		return kindIcons[ref.Kind], colorDim
	}
	body, shape := frame.Body(ref.ID), iconUnticked
	if len(body.Shapes) == 1 {
		shape = shapeIcons[body.Shapes[0].Type]
	} else if len(body.Shapes) > 1 {
		shape = iconParts
	}
	switch {
	case body.Motion == world.Static || body.Disabled:
		return shape, colorDim
	case body.Motion == world.Kinematic:
		return shape, colorGood
	case body.Asleep:
		return shape, colorAccent
	}
	return shape, colorAwake
}
