package ui

import (
	"math"
	"time"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/physbed/physbed/world"
)

// flyKeys give a direction: right, up and forward.
var flyKeys = map[fyne.KeyName]world.Vec3{
	fyne.KeyD: {1, 0, 0}, fyne.KeyA: {-1, 0, 0}, fyne.KeyE: {0, 1, 0}, fyne.KeyQ: {0, -1, 0}, fyne.KeyW: {0, 0, 1}, fyne.KeyS: {0, 0, -1},
}

// hookMouse takes the native window while Fyne has its context current. Fyne
// can't lock the pointer, and loses a release outside the widget.
func (p *picture) hookMouse() {
	if p.native != nil {
		return
	}
	if p.native = glfw.GetCurrentContext(); p.native == nil {
		return
	}
	var moved glfw.CursorPosCallback
	moved = p.native.SetCursorPosCallback(func(native *glfw.Window, x, y float64) {
		if p.flying {
			p.look(x, y)
		} else {
			moved(native, x, y)
		}
	})
	var clicked glfw.MouseButtonCallback
	clicked = p.native.SetMouseButtonCallback(func(native *glfw.Window, button glfw.MouseButton, action glfw.Action, held glfw.ModifierKey) {
		clicked(native, button, action, held)
		if button == glfw.MouseButtonRight && action == glfw.Release {
			p.setFlying(false)
		}
	})
}

func (p *picture) setFlying(flying bool) {
	if flying == p.flying {
		return
	}
	p.flying, p.lockedAt = flying, world.Opt[[2]float64]{}
	if p.native != nil {
		p.native.SetInputMode(glfw.CursorMode, map[bool]int{true: glfw.CursorDisabled, false: glfw.CursorNormal}[flying])
		p.lockedAt.Value[0], p.lockedAt.Value[1] = p.native.GetCursorPos()
		p.lockedAt.Known = true
	}
}

func (p *picture) look(x, y float64) {
	if last, view := p.lockedAt, p.window.app.View(); last.Known && last.Value != [2]float64{x, y} {
		p.steer(view.Camera.Look(x-last.Value[0], y-last.Value[1], view.Size))
	}
	p.lockedAt = world.Some([2]float64{x, y})
}

func (p *picture) keyDown(event *fyne.KeyEvent) {
	if p.drives(event.Name) {
		p.drive(event.Name, true)
	}
	// Ctrl+S also sends S down, and is no flight.
	if _, flies := flyKeys[event.Name]; !flies || p.window.covered() || holdingCtrl() && !p.flying {
		return
	}

	if p.held[event.Name] = true; !p.moving {
		p.fly(time.Now().Add(-time.Second / 60))
	}
}

func (p *picture) keyUp(event *fyne.KeyEvent) {
	if delete(p.held, event.Name); p.driving[event.Name] > 0 {
		p.drive(event.Name, false)
	}
}

func (p *picture) flySpeed() float64 { return math.Pow(1.25, p.speedSteps) }

// fly moves the camera for as long as keys are held, since they don't repeat.
func (p *picture) fly(since time.Time) {
	if p.window.frame.Canvas().Focused() != nil { // a text box or menu would get the release
		clear(p.held)
	}
	if p.moving = len(p.held) > 0; !p.moving {
		return
	}
	var direction world.Vec3
	for key := range p.held {
		direction = direction.Add(flyKeys[key])
	}
	now, camera := time.Now(), p.window.app.Picture.Camera()
	step := 0.6 * camera.Distance * p.flySpeed() * min(now.Sub(since).Seconds(), 0.1)
	if modifiers()&fyne.KeyModifierShift != 0 {
		step *= 4
	}
	if holdingCtrl() {
		step /= 5
	}
	p.steer(camera.Fly(direction[0]*step, direction[1]*step, direction[2]*step))
	p.window.app.Scope.After(time.Second/90, func() { p.fly(now) })
}
