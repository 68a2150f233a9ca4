package ui

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

func init() {
	propertyButtons = append(propertyButtons, func(w *window, object world.Ref, path string, node prop.Node) button {
		if editor := w.app.Editor; node.Form != prop.Link || node.ReadOnly || editor == nil || !editor.CanEdit(object, path) {
			return button{}
		}
		return button{icon: iconEdit, hint: "Pick another body…", tap: func() {
			w.pickBody(node.Title(), func(picked world.Ref) {
				w.inspector.apply(object, path, prop.Value{Form: prop.Link, Target: prop.Target{Kind: string(picked.Kind), ID: int64(picked.ID)}})
			})
		}}
	})
}

// pickBody lets the user choose a body, or the fixed world, from a list that typing narrows.
func (w *window) pickBody(title string, use func(world.Ref)) {
	var popUp *widget.PopUp
	var choices []world.Ref
	frame, filter := w.app.Frame(), w.newEntry("Type part of a name")
	choose := func(i int) {
		popUp.Hide()
		use(choices[i])
	}
	list := w.newTable([]column{{}}, func() int { return len(choices) }, func(i int) row {
		return row{cells: []cell{{text: frame.Label(choices[i])}}, tap: func() { choose(i) }}
	})
	list.empty = func() string { return "No body has that in its name." }
	filter.OnChanged = func(text string) {
		choices, text = nil, strings.ToLower(text)
		offer := func(ref world.Ref, label string) {
			if strings.Contains(strings.ToLower(label), text) {
				choices = append(choices, ref)
			}
		}
		offer(world.Ref{Kind: world.KindWorld}, "the world")
		for i := range frame.Bodies {
			offer(world.BodyRef(frame.Bodies[i].ID), frame.Bodies[i].Label())
		}
		list.Refresh()
	}
	filter.OnSubmitted = func(string) {
		if len(choices) > 0 {
			choose(0)
		}
	}
	filter.OnChanged("")
	popUp = w.showDialog(title, arranged(func(area box) {
		area.takeTop(searchHeight).inset(0, 2).place(filter)
		area.place(list.sketch)
	}, filter, list.sketch), fyne.NewSize(380, 420))
	filter.focus()
}
