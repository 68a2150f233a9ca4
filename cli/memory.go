package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/physbed/physbed/analysis/usage"
	"github.com/physbed/physbed/internal/plain"
	"github.com/physbed/physbed/workbench/source"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

type memoryReport struct {
	Frame int         `json:"frame"`
	Types []usage.Row `json:"types"`
	Total usage.Row   `json:"total"`
	// Reported is what the game itself says that it uses.
	Reported []usage.Row `json:"reported,omitempty"`
	Since    *int        `json:"since,omitempty"`
	Growth   []usage.Row `json:"growth,omitzero"`
}

func memoryCommand(run *invocation) *cobra.Command {
	var picked frameFlags
	cmd := &cobra.Command{
		Use:   "memory SOURCE",
		Short: "Show the bytes and counts of an engine's objects, by type",
		Long: `Counts each of the engine's objects once, however many share it. Reserved adds
the spare room in containers. With --frames, --count or --for it also shows the
growth from the first of those frames to the last.`,
		Example: `  physbed memory name:mygame
  physbed memory name:mygame --for 30s
  physbed memory level.physrec --frames 100:900`,
		Args: takes("SOURCE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if picked == (frameFlags{}) {
				picked.frame.Known = true
			}
			return run.withSource(cmd.Context(), args[0], func(from world.Source) error {
				report, err := measure(cmd.Context(), from, picked)
				if err != nil {
					return err
				}
				if run.json {
					return run.printJSON(report)
				}
				return report.print(run)
			})
		},
	}
	run.sourceFlags(cmd)
	picked.addFrame(cmd)
	picked.addFrames(cmd)
	picked.addLimits(cmd)
	return cmd
}

func measure(ctx context.Context, from world.Source, picked frameFlags) (report memoryReport, err error) {
	span, err := picked.boundedSpan(from)
	if err != nil {
		return report, err
	}
	var first, last *world.Frame

	err = source.Each(ctx, from, span, func(position int, frame *world.Frame) error {
		if last, report.Frame = frame, position; first == nil {
			first = frame
		}
		return nil
	})
	if err != nil {
		return report, err
	}
	report.Types, report.Reported = append([]usage.Row{}, usage.Of(last)...), usage.Reported(last)
	if len(report.Types)+len(report.Reported) == 0 {
		return report, errors.New(usage.Unknown)
	}
	if report.Total = usage.Total(report.Types); report.Frame != span.From {
		report.Since, report.Growth = &span.From, append([]usage.Row{}, usage.Growth(usage.Of(first), report.Types)...)
	}
	return report, nil
}

func (r *memoryReport) print(run *invocation) error {
	out := tabwriter.NewWriter(run.stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	table := func(title string, rows []usage.Row, sign string) {
		fmt.Fprintf(out, "%s\ncount\tused\treserved\t  type\n", title)
		for _, row := range append(slices.Clip(rows), usage.Total(rows)) {
			fmt.Fprintf(out, "%"+sign+"d\t%"+sign+"d\t%"+sign+"d\t  %s\n", row.Count, row.Used, row.Reserved, plain.Line(prop.ShortName(row.Type), 200))
		}
	}
	if len(r.Types) > 0 {
		table(fmt.Sprintf("Bytes in frame %d", r.Frame), r.Types, "")
	}
	if len(r.Reported) > 0 {
		table("\nAs the game reports", r.Reported, "")
	}
	if r.Since != nil {
		table(fmt.Sprintf("\nGrowth since frame %d", *r.Since), r.Growth, "+")
	}
	return out.Flush()
}
