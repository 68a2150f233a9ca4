package export

import (
	"errors"
	"image"
	"image/png"
	"slices"

	"github.com/physbed/physbed/analysis/query"
	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/viewport/render"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

func writePNG(j *job) error {
	view, renderer, err := j.picture(image.Pt(1280, 720))
	if err != nil {
		return err
	}
	picture, err := renderer.Draw(view, nil)
	if err != nil {
		return err
	}
	return png.Encode(j.out, picture)
}

func writeGIF(j *job) error {
	view, renderer, err := j.picture(render.GIFSize)
	if err != nil {
		return err
	}
	scale := min(1, float64(render.GIFSize.X)/float64(max(view.Size.X, view.Size.Y)))
	view.Size = image.Pt(max(int(float64(view.Size.X)*scale), 1), max(int(float64(view.Size.Y)*scale), 1))
	view.PixelRatio, view.Trails, view.Ghost = 1, nil, nil
	return renderer.WriteGIF(j.out, view, j.each)
}

// picture returns the view of the first frame. The size is for a request that has no view.
func (j *job) picture(size image.Point) (view viewport.View, renderer *render.Renderer, err error) {
	if view = j.View; view.Frame == nil {
		view, err = defaultView(j.frames, size)
	} else {
		view.Frame, err = j.frames.Frame(0)
	}
	if err != nil {
		return view, nil, err
	}
	renderer, err = j.Renderer()
	return view, renderer, err
}

func defaultView(from world.Seekable, size image.Point) (viewport.View, error) {
	const samples = 8
	var frames []*world.Frame
	for i := range samples {
		frame, err := from.Frame(i * (from.Len() - 1) / (samples - 1))
		if err != nil {
			return viewport.View{}, err
		}
		frames = append(frames, frame)
	}
	view := viewport.NewView(frames[0], size)
	view.Camera = viewport.ClipCamera(frames, size)
	RestoreView(&view, from.Info().Repro)
	return view, nil
}

// RestoreView sets a view, which has its frame, as it was when a file was shared.
func RestoreView(view *viewport.View, repro world.Repro) {
	view.Selection = repro.Selection
	if repro.Camera != nil {
		if camera, ok := viewport.CameraFrom(*repro.Camera, view.Frame.Settings); ok {
			view.Camera = camera
		}
	}
	shared := repro.View
	view.Section = viewport.SectionOf(shared)
	view.Hidden, view.Isolated = Visibility(view.Frame, shared)
	for _, mode := range viewport.ColorModes() {
		if mode.Key() == shared.ColorBy {
			view.ColorBy, view.Overlays = mode, 0
		}
	}
	for _, overlay := range viewport.Overlays() {
		if shared.ColorBy != "" && slices.Contains(shared.Overlays, overlay.Key()) {
			view.Overlays |= overlay
		}
	}
}

// Visibility gives what a view hides and isolates in a frame. A search that the frame can't answer matches nothing.
func Visibility(frame *world.Frame, view world.View) (hidden, isolated map[world.Ref]bool) {
	hidden, _ = Matches(frame, view.Hidden, view.Hide...)
	if isolated, _ = Matches(frame, view.Isolated, view.Isolate); view.Isolate != "" {
		isolated[world.Ref{Kind: world.KindWorld}] = true // an empty set would show everything
	}
	return hidden, isolated
}

// Matches makes a set of some objects and of those that any of the searches find. Empty searches are passed over.
func Matches(frame *world.Frame, refs []world.Ref, searches ...string) (set map[world.Ref]bool, mistakes error) {
	for _, search := range searches {
		if search != "" {
			found, err := query.NewFinder(search)(frame)
			refs, mistakes = append(slices.Clip(refs), found...), errors.Join(mistakes, err)
		}
	}
	return lo.SliceToMap(refs, func(ref world.Ref) (world.Ref, bool) { return ref, true }), mistakes
}
