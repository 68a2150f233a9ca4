package cli

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/physbed/physbed/analysis/check"
	"github.com/physbed/physbed/internal/plain"
	"github.com/physbed/physbed/sandbox/demo"
	"github.com/physbed/physbed/snoopclient"
	"github.com/physbed/physbed/snoopclient/schema/gen"
	"github.com/physbed/physbed/viewport"
)

// addCompletions tells the shell what each SOURCE, and each flag with a few choices, can be.
func addCompletions(root *cobra.Command) {
	codes := lo.Map(check.Kinds(), func(kind check.Kind, _ int) string { return kind.Code })
	flags := map[string]cobra.CompletionFunc{
		"color-by": cobra.FixedCompletions(keysOf(viewport.ColorModes()), cobra.ShellCompDirectiveNoFileComp),
		"show":     completeList(keysOf(viewport.Overlays())),
		"hide":     completeList(keysOf(viewport.Overlays())),
		"mute":     completeList(codes),
		"template": cobra.FixedCompletions(gen.Names(), cobra.ShellCompDirectiveDefault),
	}
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		if sources := strings.Count(cmd.Use, "SOURCE"); sources > 0 {
			cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
				if len(args) >= sources {
					return nil, cobra.ShellCompDirectiveNoFileComp
				}
				return completeSource(cmd.Context(), typed)
			}
		}
		for name, complete := range flags {
			if cmd.Flags().Lookup(name) != nil {
				_ = cmd.RegisterFlagCompletionFunc(name, complete) // fails only for a flag that is not there
			}
		}
	}
}

// completeList completes the last of several choices with commas between them.
func completeList(choices []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		lists := lo.Map(choices, func(choice string, _ int) string { return typed[:strings.LastIndex(typed, ",")+1] + choice })
		return startingWith(typed, lists), cobra.ShellCompDirectiveNoFileComp
	}
}

// shellSafe is a process's name that no shell reads anything into. The others are offered by pid.
var shellSafe = regexp.MustCompile(`^[\w.+-]+$`)

func completeSource(ctx context.Context, typed string) ([]string, cobra.ShellCompDirective) {
	var sources []string
	switch scheme, _, whole := strings.Cut(typed, ":"); {
	case whole && scheme == "demo":
		for _, scene := range demo.All() {
			sources = append(sources, cobra.CompletionWithDesc("demo:"+scene.Name, scene.Title))
		}
	case whole && (scheme == "name" || scheme == "pid"):
		games, _ := snoopclient.Games(ctx, "")
		for _, game := range games {
			sources = append(sources, cobra.CompletionWithDesc(fmt.Sprint("pid:", game.Pid), plain.Line(game.Name, 40)))
			if shellSafe.MatchString(game.Name) && !slices.Contains(sources, "name:"+game.Name) {
				sources = append(sources, "name:"+game.Name)
			}
		}
	default:
		// A shell lists files only when it is offered nothing else, so they come first.
		schemes := startingWith(typed, []string{"demo:", "name:", "pid:", "shm:", "tcp://"})
		if typed == "" || len(schemes) == 0 || startsAFileName(typed) {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return schemes, cobra.ShellCompDirectiveNoSpace
	}
	return startingWith(typed, sources), cobra.ShellCompDirectiveNoFileComp
}

func startingWith(typed string, choices []string) []string {
	return slices.DeleteFunc(choices, func(choice string) bool { return !strings.HasPrefix(choice, typed) })
}

func startsAFileName(typed string) bool {
	files, _ := os.ReadDir(".")
	return slices.ContainsFunc(files, func(file os.DirEntry) bool { return strings.HasPrefix(file.Name(), typed) })
}
