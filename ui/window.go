package ui

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/physbed/physbed/internal/app"
	"github.com/physbed/physbed/internal/plain"
)

const (
	toolbarHeight  = 34
	timelineHeight = 34
	tabsHeight     = 26
	statusHeight   = 24
	gripSize       = 7
	// panelInterval paces the panels while frames go by. Nobody reads faster, and each new text costs a texture.
	panelInterval = 150 * time.Millisecond
)

// window holds the parts of the window together.
type window struct {
	loop  *mainLoop
	app   *app.App
	frame fyne.Window

	root      *fyne.Container
	workspace *fyne.Container
	start     *startPage
	toolbar   *sketch
	status    *sketch
	outliner  *outliner
	picture   *picture
	banners   *sketch
	inspector *inspector
	timeline  *timeline
	dock      *dock
	grips     [3]*sketch

	menu      *popUpMenu // nil unless one is open
	menuHints map[*fyne.MenuItem]string
	barMenus  []barMenu

	hint      string
	light     bool
	pending   app.Change
	scheduled bool
	refreshed time.Time
}

func newWindow(toolkit fyne.App, state *app.App, loop *mainLoop) *window {
	w := &window{loop: loop, app: state, light: state.Settings.Theme == "light"}
	toolkit.Settings().SetTheme(newTheme(w.light))
	w.frame = toolkit.NewWindow("physbed")
	w.build()
	for _, setup := range setups {
		setup(w)
	}
	w.listenForKeys()
	toolkit.Lifecycle().SetOnExitedForeground(w.picture.letGo)
	state.Watch(w.changed)
	w.frame.SetMaster()
	w.frame.SetPadded(false)
	w.frame.SetOnDropped(w.dropped)
	w.frame.SetContent(w.root)
	w.refreshSoon()
	w.frame.Resize(fyne.NewSize(state.Settings.Layout.Width, state.Settings.Layout.Height))
	return w
}

func (w *window) build() {
	w.toolbar, w.status, w.banners = w.newSketch(w.drawToolbar), w.newSketch(w.drawStatus), w.newSketch(w.drawBanners)
	w.start, w.outliner, w.inspector = newStartPage(w), newOutliner(w), newInspector(w)
	w.picture, w.timeline, w.dock = newPicture(w), newTimeline(w), newDock(w)
	layout := &w.app.Settings.Layout
	w.grips = [3]*sketch{
		w.newGrip(desktop.HResizeCursor, func(at fyne.Position) { layout.Outliner = at.X }),
		w.newGrip(desktop.HResizeCursor, func(at fyne.Position) { layout.Inspector = layout.Width - at.X }),
		w.newGrip(desktop.VResizeCursor, func(at fyne.Position) {
			layout.PanelHeight = layout.Height - statusHeight - at.Y - timelineHeight - tabsHeight
		}),
	}
	w.workspace = arranged(w.arrangeWorkspace, w.picture, w.banners, w.outliner.root, w.inspector.root,
		w.timeline.sketch, w.dock.root, w.grips[0], w.grips[1], w.grips[2])
	w.workspace.Hide()
	w.root = container.New(arrangement{w.arrangeRoot, fyne.NewSize(800, 480)}, w.start.sketch, w.workspace, w.toolbar, w.status)
}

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

// changed redraws the picture at once, and the rest at once only if the user did something.
func (w *window) changed(change app.Change) {
	if change.Has(app.SelectionChanged) {
		w.picture.giveWay()
	}
	if change.Has(app.FrameChanged | app.SelectionChanged | app.ViewChanged | app.CameraChanged) {
		w.picture.invalidate()
	}
	if w.pending |= change &^ app.CameraChanged; w.pending == 0 {
		return
	}
	switch {
	case change.Has(app.SourceChanged):
		w.refreshPending() // before the mouse can make a panel draw rows of the old source
	case change.Has(app.SelectionChanged):
		w.refreshSoon()
	case !w.scheduled:
		w.scheduled = true
		time.AfterFunc(w.panelInterval()-time.Since(w.refreshed), func() {
			w.app.Post(func() {
				w.scheduled = false
				w.refreshPending()
			})
		})
	}
}

// panelInterval is longer while frames go by and the picture is struggling to keep up.
func (w *window) panelInterval() time.Duration {
	switch {
	case w.app.Playing() && w.picture.struggling():
		return 4 * panelInterval
	case w.app.Playing() && w.picture.last.Draft:
		return 2 * panelInterval
	}
	return panelInterval
}

// refreshSoon refreshes the panels as soon as the current event has been handled.
func (w *window) refreshSoon() {
	w.pending |= app.StatusChanged
	w.app.Post(w.refreshPending)
}

func (w *window) refreshPending() {
	change := w.pending
	if change == 0 {
		return
	}
	w.pending, w.refreshed = 0, time.Now()
	if light := w.app.Settings.Theme == "light"; light != w.light {
		w.light, w.pending = light, app.ViewChanged
		fyne.CurrentApp().Settings().SetTheme(newTheme(light))
	}
	session := w.app.Session()
	setVisible(w.workspace, session != nil)
	setVisible(w.start.sketch, session == nil)
	w.retitle()
	if change.Has(app.SourceChanged) {
		w.hint = ""
	}
	w.toolbar.Refresh()
	w.status.Refresh()
	if w.start.refresh(); session == nil {
		return
	}
	w.outliner.refresh(change)
	w.inspector.refresh()
	w.timeline.refresh()
	w.dock.refresh(change)
	rearrange(w.workspace)
}

func (w *window) retitle() {
	title := "physbed"
	if session := w.app.Session(); session != nil {
		title = joined(" - ", plain.Line(session.Source.Info().Name, 100), title)
	}
	if title != w.frame.Title() {
		w.frame.SetTitle(title)
	}
}

// atRest reports whether Fyne has nothing of its own to animate, such as a text box's cursor.
func (w *window) atRest() bool { return !w.covered() && w.frame.Canvas().Focused() == nil }

// quit ends Fyne's loop with the window still open: Fyne 2.7 panics on a mouse event for one
// that it has begun to close. The loop may take one more turn, so the App is closed only after it.
func (w *window) quit() {
	w.stop()
	fyne.CurrentApp().Driver().Quit()
}

// stop ends all that would use the toolkit. It may be called twice.
func (w *window) stop() {
	w.loop.stop()
	w.picture.close()
}
