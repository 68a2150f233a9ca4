package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/physbed/physbed/workbench/session"
	"github.com/physbed/physbed/world"
)

const shownEvents = 4

// recentEvents lists what the game did to a body before this frame, since an event lasts only one.
func (w *window) recentEvents(object world.Ref) section {
	s := section{title: "Earlier events"}
	if object.Kind != world.KindBody && object.Kind != world.KindCloth {
		return s
	}
	_, events := w.app.Session().Survey.Entries()
	for _, event := range slices.Backward(events[:session.EntryAt(events, w.app.Player.Position())]) {
		if event.Body != object.ID {
			continue
		}
		s.rows = append(s.rows, row{
			cells: []cell{{text: fmt.Sprintf("Frame %d: %s", event.Position, joined(" by ", event.Kind, callerText(event.Caller)))}},
			hint:  event.Text + " · Click to go to that frame", tap: func() { w.app.Player.Seek(event.Position) },
		})
		if len(s.rows) == shownEvents {
			break
		}
	}
	return s
}

func callerText(caller world.Caller) string {
	if caller.File == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", caller.File[strings.LastIndexAny(caller.File, `/\`)+1:], caller.Line)
}
