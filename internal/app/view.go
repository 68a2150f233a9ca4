package app

import (
	"image"
	"slices"
	"strings"

	"github.com/physbed/physbed/internal/command"
	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/world"
)

// maxHighlighted keeps a search that finds everything from slowing the picture.
const maxHighlighted = 2000

// picture is the camera and what it follows.
type picture struct {
	camera   viewport.Camera
	size     image.Point
	framed   *Session // the session that the camera was first aimed for
	seen     *world.Frame
	follow   follow
	hover    world.Ref
	lastSeen map[world.ID]world.Vec3
	marker   Latest
}

type follow uint8

const (
	followNothing follow = iota
	followSelection
	followGame
)

// View describes the picture to draw now.
func (a *App) View() viewport.View {
	view := viewport.View{
		Frame: a.frame, Camera: a.picture.camera, Size: a.picture.size,
		ColorBy: a.colorMode(), Overlays: a.overlays(), LightTheme: a.Settings.Theme == "light",
		Selection: a.selected, Hover: a.picture.hover, Hidden: a.hidden, Isolated: a.isolated,
		Trails: a.trails.paths, LastSeen: a.picture.lastSeen,
	}
	if found := a.search.found; len(found) <= maxHighlighted {
		view.Highlighted = found
	}
	return view
}

// Camera is where the picture is seen from.
func (a *App) Camera() viewport.Camera { return a.picture.camera }

// SetCamera moves the camera, and stops following the game's.
func (a *App) SetCamera(camera viewport.Camera) {
	if a.picture.follow == followGame {
		a.picture.follow = followNothing
	}
	a.picture.camera = camera
	a.Changed(CameraChanged)
}

// SetPictureSize gives the picture's size in pixels.
func (a *App) SetPictureSize(size image.Point) {
	if size != a.picture.size {
		a.picture.size = size
		a.Changed(CameraChanged)
	}
}

// SetHover names the object under the cursor, or with the zero Ref nothing.
func (a *App) SetHover(ref world.Ref) {
	if ref != a.picture.hover {
		a.picture.hover = ref
		a.Changed(CameraChanged)
	}
}

// FrameSelection fits the selection in the picture, or with none everything.
func (a *App) FrameSelection() {
	view := a.View()
	a.SetCamera(view.Framing(a.selected))
}

func (a *App) colorMode() viewport.ColorMode {
	for _, mode := range viewport.ColorModes() {
		if mode.Key() == a.Settings.ColorBy {
			return mode
		}
	}
	return viewport.ByMotion
}

func (a *App) overlays() (on viewport.Overlay) {
	for _, overlay := range viewport.Overlays() {
		if a.showing(overlay.Key(), viewport.DefaultOverlays.Has(overlay)) {
			on |= overlay
		}
	}
	return on
}

func (a *App) showing(key string, atFirst bool) bool {
	if on, chosen := a.Settings.Show[key]; chosen {
		return on
	}
	return atFirst
}

// aim keeps the camera on what it follows, and points it when a source first has something to see.
func (a *App) aim() {
	p, frame := &a.picture, a.frame
	if frame == nil {
		p.seen, p.lastSeen, p.hover, p.follow = nil, nil, world.Ref{}, followNothing
		return
	}
	if p.framed != a.session && !a.session.Continues {
		a.aimFirst()
	}
	switch {
	case p.follow == followSelection:
		p.camera = p.camera.Follow(p.seen, frame, a.selected)
	case p.follow == followGame && frame.Camera != nil:
		if camera, ok := viewport.CameraFrom(*frame.Camera, frame.Settings); ok {
			p.camera = camera
		}
	}
	p.seen = frame
	a.markLost()
}

func (a *App) aimFirst() {
	p, frame := &a.picture, a.frame
	p.camera = viewport.FirstCamera(frame, p.size)
	if len(frame.Bodies)+len(frame.Cloths) > 0 {
		p.framed = a.session
	}
	if stored := a.session.Source.Info().Repro.Camera; stored != nil {
		if camera, ok := viewport.CameraFrom(*stored, frame.Settings); ok {
			p.camera, p.framed = camera, a.session
		}
	}
}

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

func (a *App) toggleFollow(what follow) {
	if a.picture.follow == what {
		a.picture.follow = followNothing
		return
	}
	if what == followSelection {
		a.FrameSelection()
	}
	a.picture.follow = what
	a.aim()
	a.Changed(ViewChanged)
}

func init() {
	extensions = append(extensions, func(a *App) {
		a.picture.size = image.Pt(720, 600)
		a.picture.camera = viewport.FirstCamera(nil, a.picture.size)
		a.Watch(func(change Change) {
			if change.Has(FrameChanged) {
				a.aim()
			}
		})
		a.Commands.Add(a.cameraCommands()...)
		a.Commands.Add(a.lookCommands()...)
	})
}

func (a *App) cameraCommands() []command.Command {
	return []command.Command{{
		Name: "camera.frame", Title: "Frame the selection", Menu: "View", Group: 10, Key: "F", Doc: "Fits the selection in the picture, or with none everything.",
		Unavailable: a.NeedsFrame, Run: command.Do(a.FrameSelection),
	}, {
		Name: "camera.frame_all", Title: "Frame everything", Menu: "View", Group: 10, Doc: "Fits all the interesting bodies in the picture.",
		Unavailable: a.NeedsFrame, Run: command.Do(func() { view := a.View(); a.SetCamera(view.Framing(nil)) }),
	}, {
		Name: "camera.follow", Title: "Follow the selection", Menu: "View", Group: 10, Key: "Shift+F", Doc: "Moves the camera along with what is selected.",
		Unavailable: func() string { return unless(a.picture.follow == followSelection, a.NeedsSelection()) },
		Checked:     func() bool { return a.picture.follow == followSelection }, Run: command.Do(func() { a.toggleFollow(followSelection) }),
	}, {
		Name: "camera.follow_game", Title: "Follow the game's camera", Menu: "View", Group: 10, Key: "G", Doc: "Shows what the player sees, until you move the camera.",
		Unavailable: func() string {
			return unless(a.frame != nil && a.frame.Camera != nil, "this frame has no camera; a game sends its own through the SDK")
		},
		Checked: func() bool { return a.picture.follow == followGame }, Run: command.Do(func() { a.toggleFollow(followGame) }),
	}}
}

func (a *App) lookCommands() (commands []command.Command) {
	for _, mode := range viewport.ColorModes() {
		commands = append(commands, command.Command{
			Name: "colour." + mode.Key(), Title: mode.String(), Menu: "View/Colour by", Group: 20, Doc: "Colours bodies by " + strings.ToLower(mode.String()) + ".",
			Checked: func() bool { return a.colorMode() == mode },
			Run:     command.Do(func() { a.Settings.ColorBy = mode.Key(); a.Changed(ViewChanged) }),
		})
	}
	show := func(key, title string, atFirst bool) command.Command {
		return command.Command{
			Name: "show." + key, Title: title, Menu: "View/Show", Group: 20, Doc: "Shows or hides: " + strings.ToLower(title) + ".",
			Checked: func() bool { return a.showing(key, atFirst) },
			Run:     command.Do(func() { a.Settings.Show[key] = !a.showing(key, atFirst); a.Changed(ViewChanged) }),
		}
	}
	for _, overlay := range viewport.Overlays() {
		commands = append(commands, show(overlay.Key(), overlay.String(), viewport.DefaultOverlays.Has(overlay)))
	}
	return slices.Concat(commands, []command.Command{show(trailsKey, "Trails of the selection", true), {
		Name: "view.light", Title: "Light theme", Menu: "View", Group: 60, Doc: "Switches between the dark and light themes.",
		Checked: func() bool { return a.Settings.Theme == "light" },
		Run: command.Do(func() {
			a.Settings.Theme = map[bool]string{true: "dark", false: "light"}[a.Settings.Theme == "light"]
			a.Changed(ViewChanged)
		}),
	}})
}
