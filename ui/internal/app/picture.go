package app

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/workbench/command"
	"github.com/physbed/physbed/workbench/work"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// Picture is the camera, what it follows, and how the world is drawn.
type Picture struct {
	*core
	selection  *Selection
	visibility *Visibility

	camera     viewport.Camera
	size       image.Point
	aimed      bool         // the source has had something to point the camera at
	previous   *world.Frame // the frame that the camera last followed
	follows    followed
	hover      world.Ref
	hoverPoint world.Opt[world.Vec3]
	measuring  bool
	marquee    image.Rectangle
	sourceName string
	// colorBy and show are the sender's, which stand in for the user's settings while that file is open.
	colorBy string
	show    map[string]bool
	// framing is set until the frame that goTo went to is on show.
	framing bool

	lastSeen map[world.ID]world.Vec3
	marker   work.Latest
}

func newPicture(c *core, selection *Selection, visibility *Visibility) *Picture {
	size := image.Pt(720, 600)
	return &Picture{core: c, selection: selection, visibility: visibility, size: size, camera: viewport.FirstCamera(nil, size)}
}

func (p *Picture) reset() {
	p.aimed, p.framing, p.follows = false, false, followNothing
	p.previous, p.lastSeen, p.hover, p.measuring = nil, nil, world.Ref{}, false
	shared := p.Repro().View
	p.colorBy, p.show = shared.ColorBy, map[string]bool{}
	for _, overlay := range viewport.Overlays() {
		if shared.ColorBy != "" {
			p.show[overlay.Key()] = slices.Contains(shared.Overlays, overlay.Key())
		}
	}
	if p.Session() != nil {
		p.sourceName = p.Session().Source.Info().Name
	}
}

// shared is how the picture is set, as a file keeps it.
func (p *Picture) shared() world.View {
	view, overlays := p.visibility.View, p.view().Overlays
	view.ColorBy, view.Overlays = p.colorMode().Key(), nil
	for _, overlay := range viewport.Overlays() {
		if overlays.Has(overlay) {
			view.Overlays = append(view.Overlays, overlay.Key())
		}
	}
	return view
}

// view lacks what other features add; see [App.View].
func (p *Picture) view() viewport.View {
	view := viewport.View{
		Frame: p.Frame(), Camera: p.camera, Size: p.size, LightTheme: p.Settings.Theme == "light",
		Selection: p.selection.All(), Hover: p.hover, LastSeen: p.lastSeen,
		Hidden: p.visibility.hidden, Isolated: p.visibility.isolated, ColorBy: p.colorMode(),
		Section: p.visibility.section(), Arrows: p.guides(),
	}
	for _, overlay := range viewport.Overlays() {
		if p.showing(overlay.Key(), viewport.DefaultOverlays.Has(overlay)) {
			view.Overlays |= overlay
		}
	}
	return view
}

// SetSize gives the picture's size in pixels.
func (p *Picture) SetSize(size image.Point) {
	if size != p.size {
		p.size = size
		p.changed(CameraChanged)
	}
}

// SetHover tells what is under the cursor. The zero Hit is nothing.
func (p *Picture) SetHover(hit viewport.Hit) {
	if hit.Ref != p.hover || len(p.visibility.ruler) == 1 {
		p.hover, p.hoverPoint = hit.Ref, world.Opt[world.Vec3]{Value: hit.Point, Known: hit.Ref != world.Ref{}}
		p.changed(CameraChanged)
	}
}

func (p *Picture) colorMode() viewport.ColorMode {
	key := cmp.Or(p.colorBy, p.Settings.ColorBy)
	return lo.FindOrElse(viewport.ColorModes(), viewport.ByMotion, func(mode viewport.ColorMode) bool { return mode.Key() == key })
}

func (p *Picture) showing(key string, byDefault bool) bool {
	for _, choices := range []map[string]bool{p.show, p.Settings.Show} {
		if on, chosen := choices[key]; chosen {
			return on
		}
	}
	return byDefault
}

func (p *Picture) lookCommands() (commands []command.Command) {
	for _, mode := range viewport.ColorModes() {
		commands = append(commands, command.Command{
			Name: "colour." + mode.Key(), Title: mode.String(), Menu: "View/Colour by", Group: 20, Doc: "Colours bodies by " + strings.ToLower(mode.String()) + ".",
			Checked: func() bool { return p.colorMode() == mode },
			Run:     command.Do(func() { p.Settings.ColorBy, p.colorBy = mode.Key(), ""; p.changed(ViewChanged) }),
		})
	}
	show := func(key, title string, byDefault bool) command.Command {
		return command.Command{
			Name: "show." + key, Title: title, Menu: "View/Show", Group: 20, Doc: "Shows or hides: " + strings.ToLower(title) + ".",
			Checked: func() bool { return p.showing(key, byDefault) },
			Run: command.Do(func() {
				p.Settings.Show[key] = !p.showing(key, byDefault)
				delete(p.show, key)
				p.changed(ViewChanged)
			}),
		}
	}
	for _, overlay := range viewport.Overlays() {
		commands = append(commands, show(overlay.Key(), overlay.String(), viewport.DefaultOverlays.Has(overlay)))
	}
	return append(commands, show(trailsKey, "Trails of the selection", true), show(forcesKey, "Forces on the selection", false), command.Command{
		Name: "view.light", Title: "Light theme", Menu: "View", Group: 60, Doc: "Switches between the dark and light themes.",
		Checked: func() bool { return p.Settings.Theme == "light" },
		Run: command.Do(func() {
			p.Settings.Theme = map[bool]string{true: "dark", false: "light"}[p.Settings.Theme == "light"]
			p.changed(ViewChanged)
		}),
	})
}

// markLost finds where the bodies that are NaN now were last seen.
func (p *Picture) markLost() {
	shown, frame, position, known := p.Session(), p.Frame(), p.Player.Position(), p.lastSeen
	p.marker.Run(p.Player.Scope(), func() func() {
		// Marks that still fit are kept, so that they outlast the history that they were found in.
		lost := viewport.Lost(frame)
		if len(lost) == len(known) && !slices.ContainsFunc(lost, func(ref world.Ref) bool { _, marked := known[ref.ID]; return !marked }) {
			return nil
		}
		marks := viewport.LastSeen(frame, position, func(position int) *world.Frame {
			earlier, _ := shown.Frame(position) // nil says that it is gone
			return earlier
		})
		return func() {
			if len(marks)+len(p.lastSeen) > 0 {
				p.lastSeen = marks
				p.changed(CameraChanged)
			}
		}
	})
}
