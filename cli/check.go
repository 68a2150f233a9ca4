package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/physbed/physbed/analysis/check"
	"github.com/physbed/physbed/analysis/why"
	"github.com/physbed/physbed/internal/plain"
	"github.com/physbed/physbed/workbench/project"
	"github.com/physbed/physbed/workbench/source"
	"github.com/physbed/physbed/world"
)

// projectFlag is --project.
type projectFlag struct{ path string }

func (p *projectFlag) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&p.path, "project", "", "the project `FILE` (default: the nearest "+project.FileName+", from here up)")
}

func (p *projectFlag) load() (project.Project, error) {
	if p.path == "" {
		return project.Find(".")
	}
	return project.Load(p.path)
}

func checkCommand(run *invocation) *cobra.Command {
	var picked frameFlags
	var mute, never []string
	var junit string
	var list, all bool
	cmd := &cobra.Command{
		Use:   "check SOURCE",
		Short: "Find and explain problems",
		Long: `Find problems in all frames, or in one. The exit status is 1 if there is an error or a warning.
It is 2 if none was found, but there were no bodies, or the source broke off or ended early.`,
		Example: `  physbed check crash.physrec
  physbed check name:mygame --for 10s --mute top-heavy --json
  physbed check --for 1m --never 'speed > 100' --junit physics.xml --launch -- ./mygame`,
		Args: func(cmd *cobra.Command, args []string) error {
			if list {
				return takes()(cmd, args)
			}
			return takes("SOURCE")(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if list {
				return run.listChecks()
			}
			settings, err := run.project.load()
			if err != nil {
				return err
			}
			settings.Checks.Mute = append(settings.Checks.Mute, mute...)
			settings.Checks.Never = append(settings.Checks.Never, never...)
			if err := settings.Checks.Validate(); err != nil {
				return err
			}
			return run.withSource(cmd.Context(), args[0], func(from world.Source) error {
				result, err := checkSource(cmd.Context(), from, picked, settings)
				if err == nil {
					err = run.printProblems(result, all)
				}
				if err == nil && junit != "" {
					err = writeJUnit(junit, from.Info().Name, result)
				}
				switch {
				case err == nil && result.Failed():
					return errFound
				case err == nil && result.incomplete != "":
					return fmt.Errorf("this is no all-clear: %s", result.incomplete)
				}
				return err
			})
		},
	}
	run.sourceFlags(cmd)
	picked.addFrame(cmd)
	picked.addFrames(cmd)
	picked.addLimits(cmd)
	run.project.add(cmd)
	cmd.Flags().StringSliceVar(&mute, "mute", nil, "leave out the problems with these `CODES`")
	cmd.Flags().StringArrayVar(&never, "never", nil, "a body that matches this `EXPR` is an error; may be repeated")
	cmd.Flags().StringVar(&junit, "junit", "", "also write the result to this `FILE`, as JUnit XML")
	cmd.Flags().BoolVar(&list, "list", false, "list the checks and their thresholds")
	cmd.Flags().BoolVar(&all, "all", false, "print every problem, not just the first few of each kind")
	return cmd
}

// checkResult is a report on some frames.
type checkResult struct {
	check.Report
	frames     int
	incomplete string // why finding nothing would be no all-clear
}

// checkSource also reads the frames just before those that were picked, since some faults show only against them.
func checkSource(ctx context.Context, from world.Source, picked frameFlags, settings project.Project) (checkResult, error) {
	const lead = 90
	span, err := picked.boundedSpan(from)
	if err != nil {
		return checkResult{}, err
	}
	checker, name, wider := check.New(settings.Checks), settings.Namer(), span
	wider.From = max(0, span.From-lead)
	if stored, ok := from.(world.Seekable); ok && span.From > 0 && span.From >= stored.Len() {
		return checkResult{}, world.CheckPosition(span.From, stored.Len())
	}
	read, began := 0, time.Now()
	err = source.Each(ctx, from, wider, func(position int, frame *world.Frame) error {
		if read = position + 1; position == span.From {
			checker.Forget()
		}
		checker.Check(position, name(frame))
		return nil
	})
	if err == nil {
		err = world.CheckPosition(span.From, read)
	}
	result := checkResult{Report: checker.Report(), frames: read - span.From}
	result.incomplete = cmp.Or(result.Incomplete(from.Info()), picked.shortfall(from, read, time.Since(began)))
	if errors.Is(err, context.Canceled) && result.frames > 0 {
		result.incomplete, err = cmp.Or(result.incomplete, "it was interrupted"), nil
	}
	return result, err
}

type problemJSON struct {
	Code       string     `json:"code"`
	Severity   string     `json:"severity"`
	Bodies     []world.ID `json:"bodies"`
	Joint      *world.ID  `json:"joint,omitempty"`
	Field      string     `json:"field,omitempty"`
	FirstFrame int        `json:"firstFrame"`
	LastFrame  int        `json:"lastFrame"`
	Frames     int        `json:"frames"`
	Message    string     `json:"message"`
	Hint       string     `json:"hint"`
	Cause      *int       `json:"cause,omitempty"`
}

func (run *invocation) printProblems(result checkResult, all bool) error {
	if !run.json {
		_, err := fmt.Fprint(run.stdout, problemsText(result.Problems, all), summaryText(result))
		return err
	}
	problems := []problemJSON{}
	for _, p := range result.Problems {
		entry := problemJSON{p.Code, p.Severity.String(), append([]world.ID{}, p.Bodies...), nil, p.Field, p.FirstFrame, p.LastFrame, p.Frames, p.Message, p.Hint, nil}
		if p.Object.Kind == world.KindJoint {
			entry.Joint = &p.Object.ID
		}
		if p.Cause.Known {
			entry.Cause = &p.Cause.Value
		}
		problems = append(problems, entry)
	}
	return run.printJSON(map[string]any{
		"frames": result.frames, "problems": problems, "skipped": result.Skipped, "complete": result.incomplete == "", "notes": append([]string{}, result.Notes...),
	})
}

const longestProblem = 2000

// problemsText folds each problem that another set off under that one.
func problemsText(problems []check.Problem, all bool) string {
	const few = 5
	var out strings.Builder
	var roots []int
	effects := map[int][]check.Problem{}
	for i, p := range problems {
		if p.Cause.Known {
			effects[p.Cause.Value] = append(effects[p.Cause.Value], p)
		} else {
			roots = append(roots, i)
		}
	}
	for _, roots := range lo.PartitionBy(roots, func(i int) *check.Kind { return problems[i].Kind }) {
		kind, n := problems[roots[0]].Kind, len(roots)
		fmt.Fprintf(&out, "%s: %s [%s]\n", kind.Severity, kind.Title, kind.Code)
		for i, root := range roots {
			if i == few && !all {
				fmt.Fprintf(&out, "  and %d more, which --all prints\n", n-few)
				break
			}
			p := problems[root]
			fmt.Fprintf(&out, "  %s: %s\n", p.When(), plain.Line(p.Message, longestProblem))
			for j, effect := range effects[root] {
				if j == few && !all {
					fmt.Fprintf(&out, "    and %d more that follow from it\n", len(effects[root])-few)
					break
				}
				fmt.Fprintf(&out, "    Then, in %s: %s [%s]\n", effect.When(), plain.Line(effect.Message, longestProblem), effect.Code)
			}
			if last := i == n-1 || i == few-1 && !all; last || p.Hint != problems[roots[i+1]].Hint {
				fmt.Fprintf(&out, "    Fix: %s\n", plain.Line(p.Hint, longestProblem))
			}
		}
		out.WriteString("\n")

	}
	return out.String()
}

func summaryText(result checkResult) string {
	var out strings.Builder
	for _, group := range check.GroupSkips(result.Skipped) {
		fmt.Fprintf(&out, "Not fully checked: %s. %s\n", group.Code, group.Reason)
	}
	for _, note := range result.Notes {
		fmt.Fprintf(&out, "Not read: %s\n", plain.Line(note, longestProblem))
	}
	counts := lo.CountValuesBy(result.Problems, func(p check.Problem) check.Severity { return p.Severity })
	fmt.Fprintf(&out, "Checked %s: %s, %s, %s.\n", why.Count(result.frames, "frame"),
		why.Count(counts[check.Error], "error"), why.Count(counts[check.Warning], "warning"), why.Count(counts[check.Info], "note"))
	if result.incomplete != "" {
		fmt.Fprintf(&out, "Incomplete: %s.\n", plain.Line(result.incomplete, longestProblem))
	}
	return out.String()
}

func (run *invocation) listChecks() error {
	table, kinds := tabwriter.NewWriter(run.stdout, 0, 0, 2, ' ', 0), []map[string]any{}
	for _, kind := range check.Kinds() {
		entry, threshold := map[string]any{"code": kind.Code, "severity": kind.Severity.String(), "title": kind.Title}, ""
		if kind.Measure != "" {
			entry["threshold"], entry["measure"], threshold = kind.Threshold, kind.Measure, fmt.Sprintf("%v: %s", kind.Threshold, kind.Measure)
		}
		if kinds = append(kinds, entry); !run.json {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", kind.Code, kind.Severity, kind.Title, threshold)
		}
	}
	if run.json {
		return run.printJSON(map[string]any{"checks": kinds})
	}
	return table.Flush()
}
