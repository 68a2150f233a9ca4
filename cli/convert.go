package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/physbed/physbed/internal/atomicfile"
	"github.com/physbed/physbed/replay"
	"github.com/physbed/physbed/viewport/render"
	"github.com/physbed/physbed/workbench/export"
	"github.com/physbed/physbed/workbench/source"
	"github.com/physbed/physbed/world"
)

// conversion is the flags of one convert command.
type conversion struct {
	run     *invocation
	cmd     *cobra.Command
	picked  frameFlags
	path    string
	near    []string
	radius  float64
	note    string
	noRaw   bool
	keepLog bool

	noGuessedNames bool
}

const defaultRadiusMeters = 2

func convertCommand(run *invocation) *cobra.Command {
	c := &conversion{run: run}
	c.cmd = &cobra.Command{
		Use:   "convert SOURCE -o FILE",
		Short: "Save a source, or a cut of it, in another format",
		Long: "Save frames in the format that FILE's extension names: " + export.Extensions() + `
--near keeps only the bodies that come within --radius of BODY, with all that they touch or are
jointed to, and crops big static meshes. Such a cut, like any .html, is for someone else, so it has no
absolute paths, and no log unless --keep-log. Of a source with no end it takes 600 frames, unless told otherwise.`,
		Example: `  physbed convert long.physrec -o bug.physrec --frames 400:520 --near ragdoll_head --note "It falls through here"
  physbed convert level.bullet -o level.json`,
		Args: takes("SOURCE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			format, err := export.ByExtension(c.path)
			switch {
			case c.path == "":
				return usageError(cmd, "missing -o FILE")
			case err != nil:
				return err
			case cmd.Flags().Changed("radius") && len(c.near) == 0:
				return usageError(cmd, "--radius needs --near BODY")
			}
			return run.withSource(cmd.Context(), args[0], func(from world.Source) error { return c.convert(cmd.Context(), from, format) })
		},
	}
	run.sourceFlags(c.cmd)
	c.picked.addFrame(c.cmd)
	c.picked.addFrames(c.cmd)
	c.picked.addLimits(c.cmd)
	flags := c.cmd.Flags()
	flags.StringVarP(&c.path, "output", "o", "", "the `FILE` to write")
	flags.StringArrayVar(&c.near, "near", nil, "keep only what is near this `BODY`, a name or an id; may be repeated")
	flags.Float64Var(&c.radius, "radius", 0, "how near, in the source's units (default: 2 metres)")
	flags.StringVar(&c.note, "note", "", "a `TEXT` to show whoever opens the file")
	flags.BoolVar(&c.noRaw, "no-raw", false, "leave out the engine's raw fields")
	flags.BoolVar(&c.keepLog, "keep-log", false, "keep the game's log in a cut made with --near, or in a web page")
	flags.BoolVar(&c.noGuessedNames, "no-guessed-names", false, "leave out the names that physbed guessed from the game's memory")
	return c.cmd
}

func (c *conversion) convert(ctx context.Context, from world.Source, format *export.Format) error {
	span, err := c.picked.boundedSpan(from)
	if err != nil {
		return err
	}
	if format.OneFrame {
		span.To = world.Some(span.From + 1)
	}
	if stored, ok := from.(world.Seekable); ok {
		return c.save(ctx, stored, span, format)
	}
	// Cutting and most formats read their frames more than once, so a live source is recorded first.
	return c.saveSpooled(ctx, format, func(path string) error {
		_, err := c.run.record(ctx, from, recording{span: span, path: path})
		return err
	})
}

// saveSpooled saves what is first recorded to a temporary file.
func (c *conversion) saveSpooled(ctx context.Context, format *export.Format, record func(path string) error) error {
	dir, remove, err := atomicfile.Scratch()
	if err != nil {
		return err
	}
	defer remove()
	spool := filepath.Join(dir, "frames.physrec")
	if err := record(spool); err != nil {
		if partial, ok := errors.AsType[*replay.PartialError](err); ok {
			return partial.Err // the frames that it speaks of are about to go
		}
		return err
	}
	stored, err := replay.Open(spool)
	if err != nil {
		return err
	}
	defer stored.Close()
	if ctx.Err() != nil {
		ctx = context.WithoutCancel(ctx) // that Ctrl+C only ended the recording
	}
	return c.save(ctx, stored, source.Span{}, format)
}

func (c *conversion) save(ctx context.Context, from world.Seekable, span source.Span, format *export.Format) error {
	cut, err := c.cut(ctx, from, span)
	if err != nil {
		return err
	}
	var renderer *render.Renderer
	request := export.Request{Format: format, Cut: cut}
	if format == export.Page {
		settings, err := c.run.project.load()
		if err != nil {
			return err
		}
		request.Checks, request.ForOthers = settings.Checks, true
	}
	request.Renderer = func() (*render.Renderer, error) { return renderer, nil }
	if format.Picture {
		if renderer, err = render.New(HiddenWindow); err != nil {
			return err
		}
		defer renderer.Close()
	}
	bar := c.run.progress("Writing")
	var result export.Result
	err = atomicfile.Write(c.path, func(out io.Writer) (err error) {
		result, err = request.Write(ctx, out, from, func(fraction float64) { bar.show(fraction, "") })
		return err
	})
	bar.clear()
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		c.run.say("warning: %s", warning)
	}
	return c.run.reportSaved(c.path, result.Frames)
}

func (c *conversion) cut(ctx context.Context, from world.Seekable, span source.Span) (replay.Cut, error) {
	cut := replay.Cut{From: span.From, To: span.To.Or(from.Len()), Radius: c.radius, NoRaw: c.noRaw, Repro: from.Info().Repro}
	cut.ForOthers, cut.KeepLog, cut.NoGuessedNames = len(c.near) > 0, c.keepLog, c.noGuessedNames
	if c.cmd.Flags().Changed("note") {
		cut.Repro.Note = c.note
	}
	for _, name := range c.near {
		ref, frame, position, err := findInSpan(ctx, from, span, name)
		if err != nil {
			return cut, err
		}
		cut.Near, cut.Repro.Position = append(cut.Near, ref), max(cut.Repro.Position, position)
		if !c.cmd.Flags().Changed("radius") {
			cut.Radius = defaultRadiusMeters / frame.Settings.MetersPerUnit
		}
	}
	if len(cut.Repro.Selection) == 0 {
		cut.Repro.Selection = cut.Near
	}
	return cut, nil
}

// findInSpan finds a body in the first frame that has it, since it may be created later.
func findInSpan(ctx context.Context, from world.Seekable, span source.Span, name string) (ref world.Ref, in *world.Frame, at int, err error) {
	var missing error
	err = source.Each(ctx, from, span, func(position int, frame *world.Frame) error {
		if ref, missing = frame.FindBody(name); missing == nil {
			in, at = frame, position
			return io.EOF
		}
		return nil
	})
	if in == nil {
		return ref, nil, 0, cmp.Or(err, missing)
	}
	return ref, in, at, nil
}
