package app

import (
	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/world"
)

// markLost finds where the bodies that are NaN now were last seen.
func (a *App) markLost() {
	session, frame, position, known := a.session, a.frame, a.position, a.picture.lastSeen
	a.picture.marker.Run(a, func() func() {
		if allMarked(frame, known) {
			return nil
		}
		marks := viewport.LastSeen(frame, position, func(position int) *world.Frame {
			earlier, _ := session.Frame(position) // nil says that it is gone
			return earlier
		})
		return func() {
			if session == a.session && len(marks)+len(a.picture.lastSeen) > 0 {
				a.picture.lastSeen = marks
				a.Changed(CameraChanged)
			}
		}
	})
}

// allMarked reports whether the marks are for just the bodies that are lost,
// so that they outlast the history that they were found in.
func allMarked(frame *world.Frame, marks map[world.ID]world.Vec3) bool {
	lost := 0
	for i := range frame.Bodies {
		if body := &frame.Bodies[i]; !body.Pose.Finite() {
			if _, marked := marks[body.ID]; !marked {
				return false
			}
			lost++
		}
	}
	return lost > 0 && lost == len(marks)
}
