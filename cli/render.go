package cli

import (
	"context"
	"fmt"
	"image"
	"image/png"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/physbed/physbed/internal/atomicfile"
	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/viewport/render"
	"github.com/physbed/physbed/workbench/export"
	"github.com/physbed/physbed/workbench/source"
	"github.com/physbed/physbed/world"
)

// HiddenWindow supplies a context, when it is set, on systems that can't draw without a window.
var HiddenWindow func() (render.Context, error)

func renderCommand(run *invocation) *cobra.Command {
	var frames frameFlags
	var picture pictureFlags
	var output string
	cmd := &cobra.Command{
		Use:   "render SOURCE -o FILE.png",
		Short: "Draw a frame as a PNG, with no display",
		Long: `Draw a frame as the window would show it. A file that was shared with a view
opens on that frame, camera and selection, unless flags say otherwise.`,
		Example: `  physbed render pid:4242 -o world.png
  physbed render crash.physrec --frame 412 --select ragdoll_hips -o hips.png
  physbed render level.bullet --color-by group --show contacts,joints --size 1920x1080 -o level.png`,
		Args: takes("SOURCE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if output == "" {
				return usageError(cmd, "missing -o FILE.png")
			}
			if extension := filepath.Ext(output); extension != "" && !strings.EqualFold(extension, ".png") {
				return usageError(cmd, fmt.Sprintf("render writes a PNG, not %s; for a GIF, use `physbed convert`", extension))
			}
			view, err := picture.view()
			if err != nil {
				return usageError(cmd, err.Error())
			}
			return run.withSource(cmd.Context(), args[0], func(from world.Source) error {
				if err := picture.aim(cmd.Context(), &view, from, frames.frame); err != nil {
					return err
				}
				return writePNG(view, output)
			})
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the PNG `FILE` to write")
	frames.addFrame(cmd)
	picture.add(cmd)
	run.sourceFlags(cmd)
	return cmd
}

func writePNG(view viewport.View, path string) error {
	renderer, err := render.New(HiddenWindow)
	if err != nil {
		return err
	}
	defer renderer.Close()
	picture, err := renderer.Draw(view, nil)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, func(out io.Writer) error { return png.Encode(out, picture) })
}

// pictureFlags say how a picture looks.
type pictureFlags struct {
	size       string
	selected   []string
	colorBy    string
	show, hide []string
	side       string
	light      bool
	leftHanded bool
	changed    func(flag string) bool
}

func (f *pictureFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.size, "size", "1280x720", "the picture's `WIDTHxHEIGHT` in pixels")
	flags.StringArrayVar(&f.selected, "select", nil, "outline and frame this `BODY`, by name or id; may be repeated")
	flags.StringVar(&f.colorBy, "color-by", "motion", "the colour `MODE`: "+listKeys(viewport.ColorModes()))
	flags.StringSliceVar(&f.show, "show", nil, "switch on these `OVERLAYS`: "+listKeys(viewport.Overlays()))
	flags.StringArrayVar(&f.hide, "hide", nil, "switch off these overlays, or hide the bodies that match this `EXPR`; may be repeated")
	flags.StringVar(&f.side, "view", "", "look from this `SIDE`, with no perspective: "+listKeys(viewport.Sides()))
	flags.BoolVar(&f.leftHanded, "left-handed", false, "show a left-handed world as its game does, and not mirrored")
	f.changed = flags.Changed
	flags.BoolVar(&f.light, "light", false, "use the light theme")
}

type keyed interface{ Key() string }

func keysOf[T keyed](choices []T) []string {
	return lo.Map(choices, func(choice T, _ int) string { return choice.Key() })
}

func listKeys[T keyed](choices []T) string { return strings.Join(keysOf(choices), ", ") }

func chooseByKey[T keyed](choices []T, key string) (choice T, err error) {
	if i := slices.IndexFunc(choices, func(choice T) bool { return choice.Key() == key }); i >= 0 {
		return choices[i], nil
	}
	return choice, fmt.Errorf("%q is not one of: %s", key, listKeys(choices))
}

// view has no frame yet.
func (f *pictureFlags) view() (viewport.View, error) {
	width, height, _ := strings.Cut(strings.ToLower(f.size), "x")
	x, widthErr := strconv.Atoi(width)
	y, heightErr := strconv.Atoi(height)
	view := viewport.View{Size: image.Pt(x, y), Overlays: viewport.DefaultOverlays, LightTheme: f.light}
	if widthErr != nil || heightErr != nil {
		return view, fmt.Errorf("%q is no size; write WIDTHxHEIGHT, such as 1280x720", f.size)
	}
	view.PixelRatio = max(1, float64(min(x, y))/1080)
	if err := render.CheckSize(view.Size); err != nil {
		return view, err
	}
	if _, err := chooseByKey(viewport.Sides(), f.side); err != nil && f.side != "" {
		return view, err
	}
	_, err := f.style(&view)
	return view, err
}

// style sets the colours and the overlays that flags name, and returns the searches among what is hidden.
func (f *pictureFlags) style(view *viewport.View) (searches []string, err error) {
	shown, err := overlaysNamed(f.show)
	if err != nil {
		return nil, err
	}
	view.Overlays |= shown
	for _, text := range f.hide {
		if hidden, err := overlaysNamed(strings.Split(text, ",")); err == nil {
			view.Overlays &^= hidden
		} else {
			searches = append(searches, text)
		}
	}
	if f.changed("color-by") {
		view.ColorBy, err = chooseByKey(viewport.ColorModes(), f.colorBy)
	}
	return searches, err
}

func overlaysNamed(keys []string) (all viewport.Overlay, err error) {
	for _, key := range keys {
		overlay, err := chooseByKey(viewport.Overlays(), key)
		if err != nil {
			return 0, err
		}
		all |= overlay
	}
	return all, nil
}

// aim gives a view its frame, selection and camera.
func (f *pictureFlags) aim(ctx context.Context, view *viewport.View, from world.Source, chosen world.Opt[int]) error {
	repro, position := from.Info().Repro, chosen.Value
	stored, seekable := from.(world.Seekable)
	if !chosen.Known && seekable && repro.Position > 0 && repro.Position < stored.Len() {
		position = repro.Position
	}
	frame, err := source.One(ctx, from, position)
	if err != nil {
		return err
	}
	view.Frame, view.Camera = frame, viewport.FirstCamera(frame, view.Size)
	if seekable {
		view.LastSeen = viewport.LastSeen(frame, position, func(position int) *world.Frame {
			earlier, _ := stored.Frame(position) // one that is damaged only costs a mark
			return earlier
		})
	}
	if len(view.LastSeen) > 0 {
		view.Camera = view.Framing(nil)
	}
	export.RestoreView(view, repro)
	return f.override(ctx, view, repro.Camera != nil)
}

// override applies the flags over what a file was shared with.
func (f *pictureFlags) override(ctx context.Context, view *viewport.View, keepCamera bool) error {
	searches, err := f.style(view)
	if err != nil {
		return err
	}
	if view.Hidden, err = export.Matches(view.Frame, slices.Collect(maps.Keys(view.Hidden)), searches...); err != nil {
		return fmt.Errorf("--hide takes a search, or some of %s: %w", listKeys(viewport.Overlays()), err)
	}
	if len(f.selected) > 0 {
		view.Selection = nil
	}
	for _, name := range f.selected {
		ref, err := view.Frame.FindBody(name)
		if err != nil {
			return err
		}
		view.Selection = append(view.Selection, ref)
	}
	if f.leftHanded && !view.Camera.LeftHanded {
		view.Camera = view.Camera.Mirror()
	}
	if side, err := chooseByKey(viewport.Sides(), f.side); err == nil {
		view.Camera = view.Camera.From(side)
	}
	if len(f.selected) > 0 || f.side != "" || len(searches) > 0 && !keepCamera {
		view.Camera = view.Framing(view.Selection)
	}
	return nil
}
