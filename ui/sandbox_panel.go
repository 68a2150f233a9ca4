package ui

import (
	"fmt"
	"math"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/physbed/physbed/sandbox"
	"github.com/physbed/physbed/ui/internal/app"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

const (
	sandboxPanel = "Sandbox"
	slidersWidth = 300
	buttonRow    = 28
)

// worldSlider sets one of the world's properties, by way of a number that suits a slider.
type worldSlider struct {
	label, path, hint string
	least, most, step float64
	format            string
	get               func(*world.Frame) float64
	value             func(*world.Frame, float64) prop.Value
}

func wholeValue(_ *world.Frame, x float64) prop.Value { return prop.IntValue(int64(x)) }

var worldSliders = []worldSlider{{
	"Gravity", "gravity", "How hard things fall; select the world to set its direction", 0, 30, 0.1, "%.3g m/s²",
	func(f *world.Frame) float64 { return f.Settings.Gravity.Value.Len() * f.Settings.MetersPerUnit },
	func(f *world.Frame, x float64) prop.Value {
		down := f.Settings.Gravity.Value
		if down.Len() == 0 {
			down = world.Vec3{}.Sub(f.Settings.UpVector())
		}
		down = down.Normalize().Mul(x / f.Settings.MetersPerUnit)
		return prop.VectorValue(down[:]...)
	},
}, {
	"Time step", "dt", "How much time each frame covers", 10, 240, 5, "1/%.3g s",
	func(f *world.Frame) float64 { return 1 / f.Dt.Value },
	func(_ *world.Frame, x float64) prop.Value { return prop.NumberValue(1 / x) },
}, {
	"Sub-steps", "subSteps", "How many pieces each step is cut into; more are slower and more exact", 1, 20, 1, "%.0f",
	func(f *world.Frame) float64 { return float64(f.Settings.SubSteps.Value) }, wholeValue,
}, {
	"Iterations", "solverIterations", "How many times the solver goes over contacts and joints; more make them stiffer", 1, 200, 1, "%.0f",
	func(f *world.Frame) float64 { return float64(f.Settings.SolverIterations.Value) }, wholeValue,
}}

// sandboxView has the world's sliders and the toys beside the list of changes.
type sandboxView struct {
	window   *window
	controls *sketch
	heading  *sketch
	list     *table
	changes  []world.Change
}

func buildSandbox(w *window) (fyne.CanvasObject, func(app.Change)) {
	v := &sandboxView{window: w}
	v.controls, v.heading = w.newSketch(v.drawControls), w.newSketch(v.drawHeading)
	v.list = w.newTable([]column{{}}, func() int { return 2 * len(v.changes) }, v.rowAt)
	v.list.empty = func() string {
		return "Nothing yet. Select a body, and click any blue value in the inspector to change it.\nCtrl + drag throws, and Shift + click shoots."
	}
	content := arranged(func(area box) {
		if w.app.WhatIf.Simulating() {
			area.takeLeft(min(slidersWidth, area.w/2)).place(v.controls)
		}
		area.takeTop(buttonRow).place(v.heading)
		area.place(v.list.sketch)
	}, v.controls, v.heading, v.list.sketch)
	return content, func(app.Change) {
		v.changes = w.app.WhatIf.Changes()
		setVisible(v.controls, w.app.WhatIf.Simulating())
		rearrange(content)
		v.controls.Refresh()
		v.heading.Refresh()
		v.list.Refresh()
	}
}

func (v *sandboxView) drawControls(p *pen) {
	w, frame, area := v.window, v.window.app.Frame(), p.box
	if frame == nil {
		return
	}
	p.fill(area.takeRight(1), colorRule)
	toys := area.takeTop(buttonRow).inset(4, 0)
	for _, b := range []button{
		w.commandButton("sandbox.reset", "Reset", iconLoop), w.commandButton("sandbox.drop_box", "Box", iconBox),
		w.commandButton("sandbox.drop_ball", "Ball", iconSphere), w.commandButton("sandbox.drop_ragdoll", "Ragdoll", iconCapsule),
	} {
		if b.width() <= toys.w {
			p.button(toys.takeLeft(b.width()), b)
		}
	}
	height := max(16, min(area.h/float32(len(worldSliders)), 26))
	for _, slider := range worldSliders {
		v.drawSlider(p, area.takeTop(height).inset(10, 0), slider, frame)
	}
}

func (v *sandboxView) drawSlider(p *pen, line box, slider worldSlider, frame *world.Frame) {
	const knob = 12
	now := slider.get(frame)
	p.text(line.takeLeft(72), slider.label, dim)
	p.text(line.takeRight(68), fmt.Sprintf(slider.format, now), style{align: fyne.TextAlignTrailing})
	track, middle := line.inset(knob/2, 0), line.y+line.h/2
	filled := track.w * float32(max(0, min((now-slider.least)/(slider.most-slider.least), 1)))
	p.rounded(box{track.x, middle - 2, track.w, 4}, colorRule, 2)
	p.rounded(box{track.x, middle - 2, filled, 4}, colorAccent, 2)
	p.rounded(box{track.x + filled - knob/2, middle - knob/2, knob, knob}, colorAccent, knob/2)
	p.spot(spot{box: line, hint: slider.hint, cursor: desktop.PointerCursor, drag: func(at fyne.Position) {
		share := float64(max(0, min((at.X-track.x)/track.w, 1)))
		wanted := math.Round((slider.least+share*(slider.most-slider.least))/slider.step) * slider.step
		if state := v.window.app; wanted != now {
			now = wanted
			state.Report(state.WhatIf.Edit(world.Ref{Kind: world.KindWorld}, slider.path, slider.value(frame, wanted)))
		}
	}})
}

func (v *sandboxView) drawHeading(p *pen) {
	w, rest, title := v.window, p.inset(8, 0), "What the sender changed"
	buttons := []button{{icon: iconCopy, label: "Copy", hint: "Copies the list of changes", disabled: len(v.changes) == 0, tap: v.copyChanges}}
	if w.app.WhatIf.Simulating() {
		title = "What I changed"
		buttons = append(buttons, w.commandButton("sandbox.redo", "", iconRedo), w.commandButton("sandbox.undo", "", iconUndo))
	}
	if w.app.WhatIf.Forked() {
		buttons = append(buttons, w.commandButton("sandbox.ghost", "Ghost", ""))
	}
	for _, b := range buttons {
		p.button(rest.takeRight(b.width()), b)
	}
	p.text(rest, title, bold)
}

func (v *sandboxView) copyChanges() {
	lines := lo.Map(v.changes, func(change world.Change, _ int) string { return sandbox.DescribeChange(change) })
	v.window.copy(strings.Join(lines, "\n"))
}

// rowAt gives each change two rows, since the panel is narrow and values are long.
func (v *sandboxView) rowAt(i int) row {
	change := v.changes[i/2]
	r := row{hint: sandbox.DescribeChange(change), tap: func() { v.window.app.Selection.Select(change.Object) }}
	r.cells = []cell{{text: change.Name, draw: func(p *pen, at box) {
		if i%2 == 0 {
			at.takeLeft(p.text(at, change.Name+": "+change.Field, style{}) + cellGap)
			p.text(at, change.Asset, dim)
			return
		}
		at.takeLeft(indent)
		at.takeLeft(p.text(box{at.x, at.y, at.w / 2, at.h}, change.Old, dim) + 4)
		p.icon(at.takeLeft(iconSize+4), iconForward, colorDim)
		p.text(at.inset(4, 0), change.New, style{color: colorAccent})
	}}}
	return r
}
