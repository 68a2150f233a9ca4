package ui

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/physbed/physbed/ui/internal/app"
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
	console   *entry // nil until its panel is opened
	grips     [3]*sketch

	menu      *popUpMenu // nil unless one is open
	menuHints map[*fyne.MenuItem]string
	barMenus  []barMenu

	hint      string
	dismissed dismissed
	comparing bool
	light     bool
	pending   app.Change
	scheduled bool
	refreshed time.Time
}

// dismissed says which banners of this source the user has closed.
type dismissed struct{ note, changes bool }

func newWindow(toolkit fyne.App, state *app.App, loop *mainLoop) *window {
	w := &window{loop: loop, app: state, light: state.Settings.Theme == "light", menuHints: map[*fyne.MenuItem]string{}}
	toolkit.Settings().SetTheme(newTheme(w.light))
	w.frame = toolkit.NewWindow("physbed")
	w.build()
	state.Commands.Add(slices.Concat(w.fileCommands(), w.helpCommands(), w.castCommands(), w.outliner.commands(), w.inspector.commands(), w.dock.commands())...)
	w.listenForKeys()
	toolkit.Lifecycle().SetOnExitedForeground(w.picture.letGo)
	state.OnChange, state.Confirm = w.changed, w.confirmLoss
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

// atRest is false under a dialog, which may have work of Fyne's own that would not wake it.
func (w *window) atRest() bool { return !w.covered() }

func (w *window) askToQuit() { w.app.Sources.AskToQuit(w.quit) }

// quit ends Fyne's loop with the window still open: Fyne 2.7 panics on a mouse event for one
// that it has begun to close. The loop may take one more turn, so the App is closed only after it.
func (w *window) quit() {
	w.stop()
	fyne.CurrentApp().Driver().Quit()
}

// stop ends all that would use the toolkit. It may be called twice.
func (w *window) stop() {
	w.loop.end()
	w.picture.close()
}
