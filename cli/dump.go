package cli

import (
	"github.com/spf13/cobra"

	"github.com/physbed/physbed/analysis/query"
	"github.com/physbed/physbed/replay/scenejson"
	"github.com/physbed/physbed/workbench/source"
	"github.com/physbed/physbed/world"
)

func dumpCommand(run *invocation) *cobra.Command {
	var picked frameFlags
	var options scenejson.Options
	var where searchFlag
	cmd := &cobra.Command{
		Use:   "dump SOURCE",
		Short: "Print frames as scene JSON",
		Long:  "Print the first frame, or a live source's current one, as scene JSON. Every command reads what this writes.",
		Example: `  physbed dump name:mygame > world.json
  physbed dump crash.physrec --frames 400:420 --no-raw
  physbed dump level.bullet --where 'mass > 100 && !asleep'`,
		Args: takes("SOURCE"),
		RunE: func(cmd *cobra.Command, args []string) error {

			if picked.frames == "" {
				picked.frame.Known = true
			}
			return run.withSource(cmd.Context(), args[0], func(from world.Source) error {
				span, err := picked.boundedSpan(from)
				if err != nil {
					return err
				}
				var out *scenejson.Writer
				err = source.Each(cmd.Context(), from, span, func(_ int, frame *world.Frame) error {
					if where.query != nil {
						matches, err := where.match(cmd.Context(), frame)
						if err != nil {
							return err
						}
						frame = query.Filter(frame, matches)
					}
					if out == nil { // a pipe's note is known only now
						options.Repro = from.Info().Repro.Within(span.From, span.To)
						out = scenejson.NewWriter(run.stdout, options)
					}
					return out.Write(frame)
				})
				if err != nil {
					return err
				}
				return out.Close()
			})
		},
	}
	run.sourceFlags(cmd)
	picked.addFrame(cmd)
	picked.addFrames(cmd)
	where.add(cmd, "where", "only the bodies for which this `EXPR` holds, such as 'speed > 50'")
	cmd.Flags().BoolVar(&options.NoRaw, "no-raw", false, "leave out the engine's raw fields")
	cmd.Flags().BoolVar(&options.Lines, "lines", false, "write JSON lines: a header, then a frame to a line")
	return cmd
}
