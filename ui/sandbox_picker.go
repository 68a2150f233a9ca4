package ui

import (
	"strings"

	"fyne.io/fyne/v2"

	"github.com/physbed/physbed/ui/internal/app"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// pickButton changes which body a link leads to. It has no tap where that can't be done.
func (in *inspector) pickButton(line app.Line) button {
	if line.Node.Form != prop.Link || !in.editable(line) {
		return button{}
	}
	object := in.object
	return button{icon: iconEdit, hint: "Pick another body…", tap: func() {
		in.window.pickBody(line.Node.Title(), func(picked world.Ref) {
			in.apply(object, line.Path, prop.Value{Form: prop.Link, Target: prop.Target{Kind: string(picked.Kind), ID: int64(picked.ID)}})
		})
	}}
}

// pickBody lets the user choose a body, or the fixed world, from a list that typing narrows.
func (w *window) pickBody(title string, use func(world.Ref)) {
	var found []world.Ref
	frame := w.app.Frame()
	all := append([]world.Ref{{Kind: world.KindWorld}}, lo.Map(frame.Bodies, func(b world.Body, _ int) world.Ref { return world.BodyRef(b.ID) })...)
	find := func(text string) int {
		found = world.Keep(all, func(ref *world.Ref) bool {
			return strings.Contains(strings.ToLower(frame.Label(*ref)), strings.ToLower(text))
		})
		return len(found)
	}
	w.showChooser(title, "Type part of a name", "No body has that in its name.", fyne.NewSize(380, 420), []column{{}}, find, func(i int) row {
		return row{cells: []cell{{text: frame.Label(found[i])}}, tap: func() { use(found[i]) }}
	})
}
