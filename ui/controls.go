package ui

import (
	"math"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/workbench/work"
	"github.com/physbed/physbed/world"
)

const (
	wheelNotch = 25
	// clickSlack is how far the mouse may move in a click, in the toolkit's units.
	clickSlack = 4
)

// mouseHelp is the part of the list of controls that is no command.
var mouseHelp = [][2]string{
	{"Right button + mouse", "Look around"},
	{"W A S D, Q E", "Fly, and go down or up. Shift is fast; with the right button, Ctrl is slow and the wheel sets the speed"},
	{"Left drag, or Alt + left drag", "Orbit"},
	{"Middle drag, or Alt + Shift + left drag", "Pan"},
	{"Wheel, or two fingers", "Zoom toward the cursor"},
	{"Click; Ctrl + click", "Select; add to the selection"},
	{"Shift + click, in the list", "Select a range"},
	{"Ctrl + drag", "Select all that is in a box"},
	{"Right click", "A menu for what is under the cursor"},
	{"Click the legend; Shift + click", "Hide all of that colour; show only that"},
	{"Click the axes", "Look along one"},
	{"Arrow keys; Enter", "In the sandbox: walk or drive what is selected; jump or brake"},
	{"Double click", "Frame what is under the cursor"},
	{"Ctrl + drag; Shift + click", "In the sandbox: grab and throw; shoot"},
	{"Ctrl + drag, while paused", "In the sandbox: move a body; a static one must be selected first"},
	{"Ctrl + Shift + drag", "In the sandbox: turn a body"},
}

// pointer is the mouse in the picture.
type pointer struct {
	view             viewport.View
	x, y             float64 // in pixels
	ctrl, shift, alt bool
}

// at is the point under the mouse at a depth in the picture.
func (p pointer) at(depth float64) world.Vec3 {
	lens := p.view.Camera.Lens(p.view.Size)
	return lens.Unproject(p.x, p.y, depth)
}

func (p pointer) depthOf(point world.Vec3) float64 {
	lens := p.view.Camera.Lens(p.view.Size)
	_, _, depth, _ := lens.Project(point)
	return depth
}

// gesture is what a tool does until the button comes up. Either function may be nil.
type gesture struct {
	move, release func(at pointer)
	// selects lets a press that never moved also count as a click.
	selects bool
}

// controls is the state of the mouse and keys in the picture.
type controls struct {
	native *glfw.Window

	button     desktop.MouseButton // the left or middle one, while it is down
	pressedAt  fyne.Position
	travelled  bool
	gesture    *gesture
	lastClick  time.Time
	lastAt     fyne.Position
	lastZoomAt fyne.Position

	flying     bool
	lockedAt   world.Opt[[2]float64]
	held       map[fyne.KeyName]bool
	driving    map[fyne.KeyName]float64
	flownFrom  time.Time
	speedSteps float64
	moving     bool // a step of flight is on its way

	steered          time.Time // when the user last moved the camera
	hoverer, clicker work.Latest
}

func (p *picture) steer(camera viewport.Camera) {
	p.steered = time.Now()
	p.window.app.Picture.SetCamera(camera)
}

func (p *picture) pointer(at fyne.Position) pointer {
	held := modifiers()
	return pointer{p.view(), float64(at.X) * p.ratio, float64(at.Y) * p.ratio, holdingCtrl(), held&fyne.KeyModifierShift != 0, held&fyne.KeyModifierAlt != 0}
}

// pick looks off the main goroutine, since the first ray through a big mesh builds its tree.
func (p *picture) pick(worker *work.Latest, at pointer, use func(viewport.Hit)) {
	worker.Run(p.window.app.Player.Scope(), func() func() {
		hit, _ := at.view.Pick(at.x, at.y)
		return func() { use(hit) }
	})
}

func (p *picture) MouseDown(event *desktop.MouseEvent) {
	p.window.frame.Canvas().Unfocus()
	p.endGesture(p.pressedAt) // in case the last release was lost
	if event.Button == desktop.MouseButtonSecondary {
		p.pressedAt, p.flownFrom = event.Position, time.Now()
		p.setFlying(true)
		return
	}
	p.button, p.pressedAt, p.travelled = event.Button, event.Position, false
	at := p.pointer(event.Position)
	if event.Button == desktop.MouseButtonTertiary {
		p.focusOn(at)
		return
	}
	if _, onLegend := p.legendAt(at); !at.alt && !onLegend && at.view.Frame != nil {
		p.gesture = p.window.startGesture(at)
	}
}

// startGesture offers a press of the left button to the tool that suits the source. It returns nil to orbit or select.
func (w *window) startGesture(at pointer) (tool *gesture) {
	if host := w.app.Session().Host(); host != nil {
		tool = hostTool(host, at)
	} else {
		tool = w.sandboxTool(at)
	}
	if tool == nil && at.ctrl {
		return w.boxTool(at)
	}
	return tool
}

// focusOn puts the camera's target at the depth of what is under the cursor, so that panning holds it and zooming nears it.
func (p *picture) focusOn(at pointer) {
	p.pick(&p.clicker, at, func(hit viewport.Hit) {
		if state := p.window.app; hit.Ref != (world.Ref{}) {
			state.Picture.SetCamera(state.Picture.Camera().FocusAt(hit.Point))
		}
	})
}

func (p *picture) Dragged(event *fyne.DragEvent) {
	moved := event.Position.Subtract(p.pressedAt)
	if p.travelled = p.travelled || math.Hypot(float64(moved.X), float64(moved.Y)) > clickSlack; !p.travelled {
		return
	}
	at, dx, dy := p.pointer(event.Position), float64(event.Dragged.DX), float64(event.Dragged.DY)
	p.lastAt = event.Position
	switch camera := at.view.Camera; {
	case p.gesture != nil:
		if p.gesture.move != nil {
			p.gesture.move(at)
		}
	case p.button == desktop.MouseButtonTertiary || at.shift || camera.Fixed():
		p.steer(camera.Pan(dx*p.ratio, dy*p.ratio, at.view.Size))
	default:
		p.steer(camera.Orbit(dx, dy, at.view.Size))
	}
}

func (p *picture) DragEnd() { p.endGesture(p.lastAt) }

func (p *picture) MouseUp(event *desktop.MouseEvent) {
	if event.Button == desktop.MouseButtonSecondary {
		if p.setFlying(false); p.steered.Before(p.flownFrom) && time.Since(p.flownFrom) < time.Second {
			p.showContextMenu()
		}
		return
	}
	clicked := p.button == desktop.MouseButtonPrimary && !p.travelled && (p.gesture == nil || p.gesture.selects)
	p.endGesture(event.Position)
	if clicked {
		p.click(event.Position)
	}
}

func (p *picture) endGesture(at fyne.Position) {
	ended := p.gesture
	if p.gesture, p.button = nil, 0; ended != nil && ended.release != nil {
		ended.release(p.pointer(at))
	}
}

func (p *picture) click(position fyne.Position) {
	state, at := p.window.app, p.pointer(position)
	twice := time.Since(p.lastClick) < fyne.CurrentApp().Driver().DoubleTapDelay() && position == p.lastAt
	p.lastClick, p.lastAt = time.Now(), position
	if at.view.Frame == nil || p.clickFurniture(at) {
		return
	}
	p.pick(&p.clicker, at, func(hit viewport.Hit) {
		switch nothing := hit.Ref == (world.Ref{}); {
		case state.Picture.Measuring() && !nothing:
			state.Picture.Measure(hit.Point)
		case nothing && !at.ctrl:
			state.Selection.Select()
		case nothing:
		case at.ctrl:
			state.Selection.Toggle(hit.Ref)
		default:
			if state.Selection.Select(hit.Ref); twice {
				state.Picture.FrameSelection()
			}
		}
	})
}

func (p *picture) MouseIn(event *desktop.MouseEvent) { p.MouseMoved(event) }

func (p *picture) MouseMoved(event *desktop.MouseEvent) {
	at := p.pointer(event.Position)
	p.window.app.WhatIf.Pointer = world.Some([2]float64{at.x, at.y})
	p.pick(&p.hoverer, at, p.window.app.Picture.SetHover)
	hint := ""
	if row, onLegend := p.legendAt(at); onLegend {
		hint = row.Text + ": click to hide them, or Shift + click to show only them"
	}
	p.window.setHint(hint)
}

func (p *picture) MouseOut() {
	p.window.app.WhatIf.Pointer.Known = false
	p.hoverer.Run(p.window.app.Scope, func() func() { return func() { p.window.app.Picture.SetHover(viewport.Hit{}) } })
}

func (p *picture) Scrolled(event *fyne.ScrollEvent) {
	at, notches := p.pointer(event.Position), float64(event.Scrolled.DY)/wheelNotch
	if at.shift { // Fyne has turned it sideways
		notches += float64(event.Scrolled.DX) / wheelNotch
	}
	if p.flying {
		p.speedSteps = max(-20, min(p.speedSteps+notches, 20))
		p.window.app.Say("Flying speed: %.2gx", p.flySpeed())
		return
	}
	p.steer(at.view.Camera.Zoom(max(-5, min(notches, 5)), at.x, at.y, at.view.Size))
	if event.Position != p.lastZoomAt {
		p.lastZoomAt = event.Position
		p.focusOn(p.pointer(event.Position))
	}
}

// letGo forgets the keys and buttons that were down, as when the window loses the focus.
func (p *picture) letGo() {
	clear(p.held)
	for key, down := range p.driving {
		if down > 0 {
			p.drive(key, false)
		}
	}
	p.setFlying(false)
	p.endGesture(p.lastAt)
}
