package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/physbed/physbed/analysis/usage"
	"github.com/physbed/physbed/analysis/why"
	"github.com/physbed/physbed/replay"
	"github.com/physbed/physbed/workbench/export"
	"github.com/physbed/physbed/workbench/source"
	"github.com/physbed/physbed/world"
)

func recordCommand(run *invocation) *cobra.Command {
	var picked frameFlags
	var job recording
	var when trigger
	cmd := &cobra.Command{
		Use:   "record SOURCE -o FILE.physrec",
		Short: "Record a source until it ends or you press Ctrl+C",
		Long: `Record every frame, bit for bit. The file opens even if physbed is killed or the disk fills up.
An older file at that path is replaced only once the recording has ended well.

--when waits for a body to match a search expression, saves the seconds around that frame, and ends.
If none ever matches, nothing is saved.`,
		Example: `  physbed record name:mygame -o bug.physrec
  physbed record tcp://127.0.0.1:7420 -o bug.physrec --for 30s
  physbed record -o rare.physrec --when "speed > 100" --launch -- ./mygame --soak`,
		Args: takes("SOURCE"),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			job.span, err = picked.span()
			switch format, _ := export.ByExtension(job.path); {
			case err != nil:
				return err
			case job.path == "":
				return usageError(cmd, "missing -o FILE.physrec")
			case format != nil && format != export.Recording:
				return fmt.Errorf("record writes .physrec files; use `physbed convert` for %s", format.Extension)
			case when.before < 0 || when.after < 0:
				return usageError(cmd, "--before and --after can't be negative")
			case when.query != nil:
				job.trigger, when.packer = &when, replay.NewPacker()
			case cmd.Flags().Changed("before") || cmd.Flags().Changed("after"):
				return usageError(cmd, "--before and --after need --when EXPR")
			}
			return run.withSource(cmd.Context(), args[0], func(from world.Source) error {
				frames, err := run.record(cmd.Context(), from, job)
				if job.trigger != nil && errors.Is(err, replay.ErrNoFrames) {
					return run.reportNoMatch(from.Info())
				} else if err != nil {
					return err
				}
				return run.reportSaved(job.path, frames)
			})
		},
	}
	run.sourceFlags(cmd)
	picked.addLimits(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&job.path, "output", "o", "", "the `FILE` to write")
	flags.StringVar(&job.note, "note", "", "a `TEXT` to show whoever opens the file")
	when.add(cmd, "when", "save only the seconds around the first frame in which a body matches this `EXPR`")
	flags.DurationVar(&when.before, "before", 10*time.Second, "how much to keep before that frame, in the game's time")
	flags.DurationVar(&when.after, "after", 2*time.Second, "how much to keep after it")
	return cmd
}

// recording says what to record.
type recording struct {
	span    source.Span
	path    string
	note    string
	trigger *trigger // nil to keep every frame
}

// record writes a recording. Ctrl+C ends that of a live source, and is no error.
func (run *invocation) record(ctx context.Context, from world.Source, job recording) (frames int, err error) {
	defer run.finishing()()
	recorder, err := replay.NewRecorder(job.path)
	if err != nil {
		return 0, err
	}
	if !job.span.To.Known && job.trigger == nil {
		pace(from, 1) // or a simulation would fill the disk as fast as it can step
	}
	bar, start := run.progress("Recording"), time.Now()
	defer bar.clear()
	write := func(frame *world.Frame) error {
		frames++
		return recorder.Write(frame)
	}
	total, _ := job.span.Count(from)
	err = source.Each(ctx, from, job.span, func(position int, frame *world.Frame) error {
		count := position - job.span.From + 1
		fraction := float64(count) / float64(max(0, total))
		if job.span.For > 0 {
			fraction = min(1, float64(time.Since(start))/float64(job.span.For))
		}
		bar.show(fraction, fmt.Sprintf("%d frames, %s (Ctrl+C ends it)", count, usage.Bytes(int(recorder.Size()))))
		if job.trigger != nil {
			return job.trigger.take(ctx, frame, write)
		}
		return write(frame)
	})
	switch _, live := from.(world.Live); {
	case errors.Is(err, context.Canceled) && !live:
		recorder.Fail(errors.New("interrupted")) // half a copy must not replace a whole file
	case !errors.Is(err, context.Canceled) && !errors.Is(err, errTriggerDone):
		recorder.Fail(err)
	}
	repro := from.Info().Repro.Within(job.span.From, world.Some(job.span.From+frames))
	if job.trigger != nil {
		repro = job.trigger.repro()
	}
	repro.Note = cmp.Or(job.note, from.Info().Repro.Note)
	return frames, recorder.Close(repro)
}

func (run *invocation) reportNoMatch(info world.Info) error {
	switch {
	case info.Broken != "":
		return fmt.Errorf("%s before any body matched, so nothing was saved", info.Broken)
	case run.json:
		return run.printJSON(map[string]any{"file": nil, "frames": 0, "bytes": 0})
	}
	run.say("no body matched, so nothing was saved")
	return nil
}

func (run *invocation) reportSaved(path string, frames int) error {
	var size int64
	if stat, err := os.Stat(path); err == nil {
		size = stat.Size()
	}
	if run.json {
		return run.printJSON(map[string]any{"file": path, "frames": frames, "bytes": size})
	}
	run.say("wrote %s to %s (%s)", why.Count(frames, "frame"), path, usage.Bytes(int(size)))
	return nil
}
