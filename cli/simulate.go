package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/physbed/physbed/internal/plain"
	"github.com/physbed/physbed/internal/textfile"
	"github.com/physbed/physbed/replay"
	"github.com/physbed/physbed/sandbox"
	"github.com/physbed/physbed/sandbox/demo"
	"github.com/physbed/physbed/workbench/export"
	"github.com/physbed/physbed/workbench/play"
	"github.com/physbed/physbed/workbench/script"
	"github.com/physbed/physbed/workbench/source"
	"github.com/physbed/physbed/world"
)

// simulation is the flags of one simulate command.
type simulation struct {
	conversion
	steps         world.Opt[int]
	scriptPath    string
	scriptText    string
	replay, floor bool
}

func simulateCommand(run *invocation) *cobra.Command {
	s := &simulation{conversion: conversion{run: run}}
	s.cmd = &cobra.Command{
		Use:   "simulate SOURCE --steps N -o FILE",
		Short: "Fork a frame into the sandbox, and save what happens",
		Long: `Simulate a frame on Bullet, and save it with N more, in the source's own units, axes, ids and names.
What could not be carried over is listed. The same input gives the same bytes.
A --script, in Starlark, runs on the first frame; the steps that it takes count towards N.`,
		Example: `  physbed simulate demo:lamp --steps 600 -o lamp.physrec
  physbed simulate crash.physrec --frame 400 --steps 120 --script fix.star -o fixed.physrec`,
		Args: takes("SOURCE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			format, err := export.ByExtension(s.path)
			switch {
			case !s.steps.Known:
				return usageError(cmd, "missing --steps N")
			case s.path == "":
				return usageError(cmd, "missing -o FILE")
			case err != nil:
				return err
			}
			return s.simulate(cmd.Context(), args[0], format)
		},
	}
	run.sourceFlags(s.cmd)
	s.picked.addFrame(s.cmd)
	flags := s.cmd.Flags()
	flags.Var(optionalCount{&s.steps}, "steps", "how many steps to take")
	flags.StringVarP(&s.path, "output", "o", "", "the `FILE` to write, in the format that its extension names")
	flags.StringVar(&s.scriptPath, "script", "", "a Starlark `FILE` that plays with the world or edits it")
	flags.BoolVar(&s.replay, "replay", false, "move, push, walk and drive what the game did in the frames that follow")
	flags.BoolVar(&s.floor, "floor", false, "put a floor under everything, as the window does for a lone model")
	return s.cmd
}

func (s *simulation) simulate(ctx context.Context, name string, format *export.Format) error {
	if s.scriptPath != "" {
		text, err := textfile.ReadFile(s.scriptPath, script.MaxBytes)
		if err != nil {
			return err
		}
		s.scriptText = string(text)
	}
	if name, isDemo := strings.CutPrefix(name, "demo:"); isDemo {
		scene, err := demo.Find(name)
		if err != nil {
			return err
		}
		// A demo itself runs up to the frame, so that it keeps its behaviour.
		sim := scene.Start()
		for position := s.picked.frame.Value; position > 0 && ctx.Err() == nil; position-- {
			sim.Step()
		}
		return s.finish(ctx, sim, format)
	}
	return s.run.withSource(ctx, name, func(from world.Source) error {
		frame, err := source.One(ctx, from, s.picked.frame.Value)
		if err != nil {
			return err
		}
		var game sandbox.Game
		if stored, ok := from.(world.Seekable); ok {
			game.Future, game.Replay = sandbox.FutureOf(stored, s.picked.frame.Value), s.replay
		} else if s.replay {
			return errors.New("--replay needs a recording; make one with `physbed record`")
		}
		return s.finish(ctx, sandbox.ForkGame(frame, game), format)
	})
}

func (s *simulation) finish(ctx context.Context, sim *sandbox.Sim, format *export.Format) error {
	defer sim.Close()
	if s.floor {
		if _, err := sim.AddFloor(); err != nil {
			return err
		}
	}
	// The list of changes is known only at the end, and most formats want it first.
	return s.saveSpooled(ctx, format, func(path string) error {
		out, err := replay.NewRecorder(path)
		if err != nil {
			return err
		}
		err = s.play(ctx, sim, out.Write)
		for _, note := range sim.Notes() {
			s.run.say("note: %s", note)
		}
		return cmp.Or(err, out.Close(world.Repro{Changes: sim.Changes()}))
	})
}

func (s *simulation) play(ctx context.Context, sim *sandbox.Sim, write func(*world.Frame) error) error {
	bar, written := s.run.progress("Simulating"), 0
	defer bar.clear()
	printLine := func(line string) {
		bar.clear()
		fmt.Fprintln(s.run.stdout, plain.Lines(line, 10_000))
	}
	batch := &play.Batch{Context: ctx, Sim: sim, Steps: s.steps.Value, Say: printLine, Write: func(frame *world.Frame) error {
		written++
		bar.frames(written, s.steps.Value+1)
		return write(replay.WithoutRaw(frame)) // raw fields hold addresses, which differ from run to run
	}}
	err := script.NewSession(batch, printLine).Run(ctx, s.scriptPath, s.scriptText)
	if errors.Is(err, play.ErrNoStepsLeft) {
		return fmt.Errorf("%w; the script takes more than --steps %d, so raise that", err, s.steps.Value)
	}
	if err != nil {
		return err
	}
	return batch.Finish()
}

// pace holds a demo to a multiple of real time. Otherwise it runs as fast as it is read.
func pace(from world.Source, speed float64) {
	if runner, ok := from.(*sandbox.Runner); ok {
		runner.SetSpeed(speed)
	}
}
