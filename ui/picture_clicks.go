package ui

import (
	"image"
	"slices"

	"fyne.io/fyne/v2"

	"github.com/physbed/physbed/sandbox"
	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/world"
)

// clickFurniture takes a click on the gizmo or the legend.
func (p *picture) clickFurniture(at pointer) bool {
	state := p.window.app
	if camera, hit := at.view.ClickGizmo(at.x, at.y); hit {
		p.steer(camera)
		return true
	}
	row, hit := p.legendAt(at)
	if hit && (at.shift || at.alt) {
		state.Visibility.ToggleIsolateRule(row.Search)
	} else if hit {
		state.Visibility.ToggleRule(row.Search)
	}
	return hit
}

func (p *picture) legendAt(at pointer) (viewport.LegendRow, bool) {
	if p.ready == nil {
		return viewport.LegendRow{}, false
	}
	return p.ready.LegendAt(image.Pt(int(at.x), int(at.y)))
}

// boxTool adds what is inside a dragged box to the selection.
func (w *window) boxTool(from pointer) *gesture {
	var area image.Rectangle
	return &gesture{
		selects: true,
		move: func(now pointer) {
			area = image.Rect(int(from.x), int(from.y), int(now.x), int(now.y))
			w.app.Picture.SetMarquee(area)
		},
		release: func(now pointer) {
			if w.app.Picture.SetMarquee(image.Rectangle{}); !area.Empty() && now.view.Frame != nil {
				w.app.Visibility.SelectMany(now.view.Within(area), true)
			}
		},
	}
}

// showContextMenu is for a click of the right button that was no flight.
func (p *picture) showContextMenu() {
	w, position := p.window, p.pressedAt
	if at := p.pointer(position); at.view.Frame != nil {
		p.pick(&p.clicker, at, func(hit viewport.Hit) {
			var items []*fyne.MenuItem
			if hit.Ref != (world.Ref{}) {
				items = append(w.objectMenu(hit.Ref), fyne.NewMenuItemSeparator())
			}
			for _, name := range []string{"camera.frame_all", "select.show_all", "view.section", "view.ruler", "view.undo"} {
				items = append(items, w.menuItem(w.app.Commands.Find(name)))
			}
			w.showMenu(items, fyne.CurrentApp().Driver().AbsolutePositionForObject(p).Add(position))
		})
	}
}

var drivingKeys = []fyne.KeyName{fyne.KeyUp, fyne.KeyDown, fyne.KeyLeft, fyne.KeyRight, fyne.KeyReturn}

// drives reports whether a key belongs to the selected character or vehicle.
func (p *picture) drives(key fyne.KeyName) bool {
	return slices.Contains(drivingKeys, key) && !p.window.covered() && modifiers() == 0 && p.window.app.WhatIf.Controlled() != world.NoBody
}

func (p *picture) drive(key fyne.KeyName, down bool) {

	if p.driving[key] = 0; down {
		p.driving[key] = 1
	}
	held := p.driving
	p.window.app.WhatIf.Control(sandbox.Controls{Forward: held[fyne.KeyUp] - held[fyne.KeyDown], Right: held[fyne.KeyRight] - held[fyne.KeyLeft], Jump: held[fyne.KeyReturn] > 0})
}
