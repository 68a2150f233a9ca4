package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"text/tabwriter"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/physbed/physbed/analysis/diff"
	"github.com/physbed/physbed/analysis/query"
	"github.com/physbed/physbed/analysis/why"
	"github.com/physbed/physbed/internal/plain"
	"github.com/physbed/physbed/workbench/source"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

type diffFlags struct {
	frameFlags
	diff.Options
	against    world.Opt[int]
	byPosition bool
	drift      bool
	ignore     searchFlag
	offset     string
}

func diffCommand(run *invocation) *cobra.Command {
	var flags diffFlags
	cmd := &cobra.Command{
		Use:   "diff SOURCE SOURCE",
		Short: "Find where two runs part",
		Long: `Find the first frame, body and field that differ. Frames are paired by the engine's
step where both give it, and bodies by id and else by name. The exit status is 1 if they differ.`,
		Example: `  physbed diff monday.physrec tuesday.physrec --tolerance 1e-4
  physbed diff run.physrec run.physrec --frame 10 --against 300
  physbed diff pid:4242 pid:4243 --for 20s --drift --offset auto --ignore 'name startsWith "Debris"'`,
		Args: takes("SOURCE", "the second SOURCE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case !(flags.Tolerance >= 0):
				return usageError(cmd, "--tolerance must be zero or more")
			case flags.against.Known && !flags.frame.Known:
				return usageError(cmd, "--against needs --frame")
			case args[0] == "-" && args[1] == "-":
				return usageError(cmd, "only one source can be standard input")
			}
			if flags.drift && !cmd.Flags().Changed("tolerance") {
				flags.Tolerance = -1
			}
			return run.withSource(cmd.Context(), args[0], func(first world.Source) error {
				return run.withSource(cmd.Context(), args[1], func(second world.Source) error {
					return run.diffSources(cmd.Context(), first, second, flags)
				})
			})
		},
	}
	run.sourceFlags(cmd)
	flags.addFrame(cmd)
	flags.addFrames(cmd)
	flags.addLimits(cmd)
	cmd.Flags().Var(optionalCount{&flags.against}, "against", "with --frame, the second source's frame to compare it with")
	cmd.Flags().Float64Var(&flags.Tolerance, "tolerance", 0, "how far two numbers may be apart")
	cmd.Flags().BoolVar(&flags.Raw, "raw", false, "compare the engine's raw fields too")
	cmd.Flags().BoolVar(&flags.byPosition, "by-position", false, "pair frames by their position, whatever their steps")
	cmd.Flags().BoolVar(&flags.drift, "drift", false, "list the bodies of both runs that part by over 1 cm, or --tolerance, the first to part first")
	flags.ignore.add(cmd, "ignore", "leave out the bodies that match this `EXPR`")
	cmd.Flags().StringVar(&flags.offset, "offset", "0", "pair each frame with the one `N` steps later in the second source; auto looks for the best N")
	return cmd
}

// pull reads a span of a source ahead. A live one must not wait for the other, which may be many steps behind.
func pull(ctx context.Context, from world.Source, flags frameFlags, ignore *query.Query) (run diff.Run, stop func()) {
	ahead := 2
	if from.Info().Endless {
		ahead = 2000
	}
	moments := make(chan diff.Moment, ahead)
	ctx, cancel := context.WithCancel(ctx)
	span, err := flags.boundedSpan(from)
	go func() {
		defer close(moments)
		if err != nil {
			return
		}
		err = source.Each(ctx, from, span, func(position int, frame *world.Frame) error {
			frame, err := query.Without(ctx, frame, ignore)
			if err == nil {
				moments <- diff.Moment{Position: position, Frame: frame}
			}
			return err
		})
	}()
	run = func() (diff.Moment, error) {
		if moment, ok := <-moments; ok {
			return moment, nil
		} else if err != nil {
			return moment, fmt.Errorf("%s: %w", from.Info().Name, err)
		}
		return diff.Moment{}, io.EOF
	}
	return run, func() {
		cancel()
		countRest(run)
	}
}

func countRest(run diff.Run) (count int) {
	for _, err := run(); err == nil; _, err = run() {
		count++
	}
	return count
}

func (run *invocation) diffSources(ctx context.Context, first, second world.Source, flags diffFlags) (err error) {
	other := flags.frameFlags
	if flags.against.Known {
		other.frame = flags.against
	}
	runA, stopA := pull(ctx, first, flags.frameFlags, flags.ignore.query)
	defer stopA()
	runB, stopB := pull(ctx, second, other, flags.ignore.query)
	defer stopB()
	byPosition := flags.byPosition || flags.frame.Known
	offset, err := strconv.Atoi(flags.offset)
	if flags.offset == "auto" {
		offset, runA, runB = diff.FindOffset(runA, runB, byPosition)
	} else if err != nil {
		return fmt.Errorf("--offset takes a whole number or auto, and not %q", flags.offset)
	}
	runA, runB = diff.Shift(runA, runB, offset, byPosition)

	comparer, drifts := diff.Comparer{Options: flags.Options}, diff.Drifts{Tolerance: flags.Tolerance}
	var found *diff.Difference
	var lastA, lastB diff.Moment
	sawBodies := false
	aligned, err := diff.Align(runA, runB, byPosition, func(a, b diff.Moment) bool {
		lastA, lastB, sawBodies = a, b, sawBodies || len(a.Bodies)+len(a.Cloths) > 0
		if flags.drift {
			drifts.Add(a.Position, a.Frame, b.Frame)
		} else {
			found = comparer.First(a.Frame, b.Frame)
		}
		return found == nil
	})
	// Where frames are samples, or reading stopped by the clock, the two needn't end together.
	live := flags.duration > 0 || first.Info().Endless || second.Info().Endless
	loose := live || flags.drift || offset != 0 || aligned.Skipped > aligned.Leading || aligned.Sampled && lastA.Frame != nil && lastA.Step.Known
	result := map[string]any{"same": true, "compared": aligned.Compared, "skipped": aligned.Skipped, "offset": offset}
	switch {
	case err != nil:
		return err
	case aligned.Compared == 0:
		return errors.New("the two sources have no step in common; --by-position pairs their frames in order instead, and --offset shifts them")
	case found != nil:
		return run.printDifference(found, lastA, lastB)
	case len(drifts.List()) > 0:
		return run.printDrift(drifts.List(), lastA.Settings, result)
	case aligned.Longer != 0 && !loose:
		exists := func(run int) prop.Node { return prop.Node{Value: prop.BoolValue(aligned.Longer == run)} }
		return run.printDifference(&diff.Difference{Label: "this frame", Field: "exists", A: exists(1), B: exists(2)}, aligned.Rest, aligned.Rest)
	}
	unpaired := aligned.Skipped
	if !live && aligned.Longer != 0 {
		unpaired += 1 + countRest(runA) + countRest(runB)
	}
	switch broken := cmp.Or(first.Info().Broken, second.Info().Broken); {
	case broken != "":
		return fmt.Errorf("they agree in %s, but %s", why.Count(aligned.Compared, "frame"), broken)
	case !sawBodies:
		return errors.New("neither source has any bodies, so there is nothing to compare")
	case !live && unpaired > 2*aligned.Compared:
		return fmt.Errorf("they agree in the %s that both have, but %d more are in only one; --frames compares a part", why.Count(aligned.Compared, "frame"), unpaired)
	case run.json:
		if flags.drift {
			result["drift"] = []diff.Drift{}
		}
		return run.printJSON(result)
	}
	text := "The same in " + why.Count(aligned.Compared, "frame")
	if offset != 0 {
		text += fmt.Sprintf(", at an offset of %d", offset)
	}
	if aligned.Skipped > 0 || aligned.Longer != 0 {
		text += "; frames that only one source has were passed over"
	}
	_, err = fmt.Fprintln(run.stdout, text+".")
	return err
}

func (run *invocation) printDrift(drifts []diff.Drift, settings *world.Settings, result map[string]any) error {
	if result["same"], result["drift"] = false, drifts; run.json {
		return cmp.Or(run.printJSON(result), errFound)
	}
	const few, longest = 20, 80
	table := tabwriter.NewWriter(run.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FROM FRAME\tBODY\tID\tAT MOST")
	for _, drift := range drifts[:min(few, len(drifts))] {
		fmt.Fprintf(table, "%d\t%s\t%d\t%s\n", drift.FirstFrame, plain.Line(drift.Name, longest), drift.Body, why.Length(settings, drift.Distance))
	}
	fmt.Fprintf(table, "%s parted in %d frames, at an offset of %d.\n", why.Count(len(drifts), "body"), result["compared"], result["offset"])
	return cmp.Or(table.Flush(), errFound)
}

func (run *invocation) printDifference(found *diff.Difference, a, b diff.Moment) error {
	result := map[string]any{
		"same": false, "frame": a.Position, "frameB": b.Position, "step": orNull(a.Step),
		"body": nil, "name": found.Label, "field": found.Field, "a": jsonValue(found.A), "b": jsonValue(found.B),
	}
	switch kind := found.Object.Kind; kind {
	case world.KindBody, world.KindCloth:
		result["body"] = found.Object.ID
	case world.KindJoint, world.KindCast:
		result[string(kind)] = found.Object.ID
	default:
	}
	var err error
	if run.json {
		err = run.printJSON(result)
	} else {
		const longest = 600
		_, err = fmt.Fprintf(run.stdout, "%s\n  first:  %s\n  second: %s\n", plain.Line(differenceTitle(found, a, b), longest),
			plain.Line(fmt.Sprint(result["a"]), longest), plain.Line(fmt.Sprint(result["b"]), longest))
	}
	return cmp.Or(err, errFound)
}

func differenceTitle(found *diff.Difference, a, b diff.Moment) string {
	where := fmt.Sprintf("frame %d", a.Position)
	if b.Position != a.Position {
		where += fmt.Sprintf(" (frame %d of the second)", b.Position)
	}
	if found.Object.Kind == "" {
		return "They differ in " + where + ", which only one of them has."
	}
	return fmt.Sprintf("They first differ in %s: %s.", where, found)
}

// jsonValue writes a property as scene JSON would.
func jsonValue(node prop.Node) any {
	switch node.Form {
	case prop.Boolean:
		return node.Int != 0
	case prop.Integer:
		if node.Names != nil && !node.Flags {
			return node.String()
		}
		return node.Int
	case prop.Unsigned:
		return uint64(node.Int)
	case prop.Number:
		if math.IsNaN(node.Float) || math.IsInf(node.Float, 0) {
			return node.String()
		}
		return node.Float
	case prop.Vector:
		return lo.Map(node.Floats, func(v float64, _ int) any { return jsonValue(prop.Node{Value: prop.NumberValue(v)}) })
	default:
		return node.String()
	}
}
