package ui

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// spot is a part of a sketch that answers the mouse. Of those that overlap, the
// last one drawn that has an action takes it.
type spot struct {
	box
	tap, doubleTap func()
	// drag is called on the press, and again for each move until the release.
	drag   func(at fyne.Position)
	menu   func() []*fyne.MenuItem
	hint   string // for the status line
	cursor desktop.Cursor
}

// sketch is a widget that one function draws afresh on each Refresh, with a
// [pen]. Only what differs from the last drawing reaches the canvas, so a
// refresh that changes nothing repaints nothing.
type sketch struct {
	widget.BaseWidget
	window *window
	draw   func(*pen)
	scroll func(rows float32)
	least  fyne.Size

	pen      pen
	pressed  spot
	hadFrame bool // at the press
	dragging func(fyne.Position)
	lastTap  time.Time
	lastBox  box
}

func (w *window) newSketch(draw func(*pen)) *sketch {
	s := &sketch{window: w, draw: draw}
	s.pen = pen{sketch: s, mouse: nowhere, icons: map[tintedIcon]*pool[*canvas.Image]{}}
	s.ExtendBaseWidget(s)
	return s
}

var nowhere = fyne.NewPos(-1e6, -1e6)

func (s *sketch) CreateRenderer() fyne.WidgetRenderer {
	s.redraw()
	return sketchRenderer{s}
}

func (s *sketch) redraw() {
	s.pen.begin(s.Size())
	if s.pen.w > 0 && s.pen.h > 0 {
		s.window.app.Scope.Guard(func() { s.draw(&s.pen) })
	}
	s.pen.end()
}

type sketchRenderer struct{ *sketch }

func (r sketchRenderer) Destroy()                     {}
func (r sketchRenderer) Layout(fyne.Size)             { r.redraw() }
func (r sketchRenderer) MinSize() fyne.Size           { return r.least }
func (r sketchRenderer) Objects() []fyne.CanvasObject { return r.pen.objects }
func (r sketchRenderer) Refresh()                     { r.redraw() }

// spotAt finds the topmost spot under a position that has what is wanted.
func (s *sketch) spotAt(at fyne.Position, has func(spot) bool) spot {
	for i := len(s.pen.spots) - 1; i >= 0; i-- {
		if found := s.pen.spots[i]; found.holds(at) && has(found) {
			return found
		}
	}
	return spot{}
}

// absolute turns a position in the sketch into one on the canvas.
func (s *sketch) absolute(x, y float32) fyne.Position {
	return fyne.CurrentApp().Driver().AbsolutePositionForObject(s).AddXY(x, y)
}

func (s *sketch) MouseDown(event *desktop.MouseEvent) {
	if s.pressed, s.dragging = (spot{}), nil; event.Button != desktop.MouseButtonPrimary {
		return
	}
	s.pressed = s.spotAt(event.Position, func(at spot) bool { return at.tap != nil || at.drag != nil })
	s.hadFrame = s.window.app.Frame() != nil
	if s.dragging = s.pressed.drag; s.dragging != nil {
		s.dragging(event.Position)
	}
}

// MouseUp does the tapping, since Fyne drops a tap that moves by two pixels and delays one that might be double.
func (s *sketch) MouseUp(event *desktop.MouseEvent) {
	pressed := s.pressed
	s.pressed, s.dragging = spot{}, nil
	if event.Button == desktop.MouseButtonSecondary {
		if menu := s.spotAt(event.Position, func(at spot) bool { return at.menu != nil }).menu; menu != nil {
			items, about := menu(), s.window.app.Session()
			s.window.app.Scope.Post(func() {
				if about == s.window.app.Session() {
					s.window.showMenu(items, event.AbsolutePosition)
				}
			})
		}
		return
	}
	if pressed.tap == nil || !pressed.holds(event.Position) {
		return
	}
	twice := pressed.box == s.lastBox && time.Since(s.lastTap) < fyne.CurrentApp().Driver().DoubleTapDelay()
	s.lastTap, s.lastBox = time.Now(), pressed.box
	if twice && pressed.doubleTap != nil {
		pressed.tap = pressed.doubleTap
	}
	// Later, since Fyne is about to take the focus from whatever the tap would give it to.
	s.window.app.Scope.Post(func() {
		if s.lostFrame() {
			return
		}
		pressed.tap()
		s.window.setHint("")
		s.window.refreshSoon()
	})
}

// lostFrame holds if the source has changed since the press, whose actions may need a frame.
func (s *sketch) lostFrame() bool { return s.hadFrame && s.window.app.Frame() == nil }

func (s *sketch) Dragged(event *fyne.DragEvent) {
	if s.dragging != nil && !s.lostFrame() {
		s.pen.mouse = event.AbsolutePosition.Subtract(s.absolute(0, 0))
		s.dragging(s.pen.mouse)
	}
}

func (s *sketch) DragEnd() { s.dragging = nil }

func (s *sketch) MouseIn(event *desktop.MouseEvent)    { s.hover(event.Position) }
func (s *sketch) MouseMoved(event *desktop.MouseEvent) { s.hover(event.Position) }
func (s *sketch) MouseOut()                            { s.hover(nowhere) }

func (s *sketch) hover(at fyne.Position) {
	s.pen.mouse = at
	s.redraw()
	s.window.setHint(s.spotAt(at, func(at spot) bool { return at.hint != "" }).hint)
}

func (s *sketch) Cursor() desktop.Cursor {
	if cursor := s.spotAt(s.pen.mouse, func(at spot) bool { return at.cursor != nil }).cursor; cursor != nil {
		return cursor
	}
	return desktop.DefaultCursor
}

// Scrolled also makes Fyne clip the sketch to its box.
func (s *sketch) Scrolled(event *fyne.ScrollEvent) {
	const rowsPerNotch = 3
	if s.scroll != nil {
		s.scroll(-rowsPerNotch * event.Scrolled.DY / wheelNotch)
		s.hover(s.pen.mouse) // another row is under it now
	}
}
