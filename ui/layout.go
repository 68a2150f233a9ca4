package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
)

const (
	toolbarHeight  = 34
	timelineHeight = 34
	tabsHeight     = 26
	statusHeight   = 24
	gripSize       = 7
)

// arrangement is a layout that one function does.
type arrangement struct {
	arrange func(area box)
	least   fyne.Size
}

func (a arrangement) MinSize([]fyne.CanvasObject) fyne.Size { return a.least }

func (a arrangement) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	a.arrange(box{w: size.Width, h: size.Height})
}

// arranged makes a container whose function places its objects.
func arranged(arrange func(area box), objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(arrangement{arrange: arrange}, objects...)
}

// rearrange lays a container out again, without refreshing all that is in it.
func rearrange(c *fyne.Container) { c.Layout.Layout(c.Objects, c.Size()) }

func setVisible(object fyne.CanvasObject, visible bool) {
	switch {
	case visible && !object.Visible():
		object.Show()
	case !visible && object.Visible():
		object.Hide()
	}
}

func (w *window) arrangeRoot(area box) {
	if w.frame.Canvas().Content() == w.root && area.w > 800 {
		w.app.Settings.Layout.Width, w.app.Settings.Layout.Height = area.w, area.h
	}
	area.takeTop(toolbarHeight).place(w.toolbar)
	area.takeBottom(statusHeight).place(w.status)
	area.place(w.start.sketch)
	area.place(w.workspace)
}

func (w *window) arrangeWorkspace(area box) {
	layout := w.app.Settings.Layout
	within := func(size, least, most float32) float32 { return float32(int(max(least, min(size, most)))) }
	right := area.takeRight(within(layout.Inspector, 220, area.w*0.45))
	right.place(w.inspector.root)
	box{right.x - gripSize/2, right.y, gripSize, right.h}.place(w.grips[1])

	dockHeight := float32(tabsHeight)
	if w.dock.open() != nil {
		dockHeight += within(layout.PanelHeight, 80, area.h-timelineHeight-tabsHeight-120)
	}
	area.takeBottom(dockHeight).place(w.dock.root)
	area.takeBottom(timelineHeight).place(w.timeline.sketch)
	box{area.x, area.bottom() - gripSize/2, area.w, gripSize}.place(w.grips[2])

	area.takeLeft(within(layout.Outliner, 140, area.w*0.45)).place(w.outliner.root)
	box{area.x - gripSize/2 - 1, area.y, gripSize, area.h}.place(w.grips[0]) // its line must not lie over the picture
	area.place(w.picture)
	w.arrangeBanners(area)
}

// newGrip makes the line between two panels, which is dragged to a place on the canvas.
func (w *window) newGrip(cursor desktop.Cursor, moveTo func(at fyne.Position)) *sketch {
	return w.newSketch(func(p *pen) {
		line, ink := box{gripSize / 2, 0, 1, p.h}, colorRule
		if cursor == desktop.VResizeCursor {
			line = box{0, gripSize / 2, p.w, 1}
		}
		if p.hovering(p.box) {
			ink = colorAccent
		}
		p.fill(line, ink)
		p.spot(spot{box: p.box, cursor: cursor, drag: func(at fyne.Position) {
			moveTo(p.sketch.absolute(at.X, at.Y))
			rearrange(w.workspace)
		}})
	})
}
