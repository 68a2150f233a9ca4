package app

import (
	"cmp"
	"context"

	"github.com/physbed/physbed/analysis/explain"
	"github.com/physbed/physbed/sandbox"
	"github.com/physbed/physbed/workbench/command"
	"github.com/physbed/physbed/workbench/session"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// Diagnosis answers "What's wrong with it?" for one body.
type Diagnosis struct {
	*core
	selection *Selection
	picture   *Picture
	whatIf    *WhatIf

	body   world.Ref
	task   *Task
	answer *Answer
}

// Answer is a result, with what is needed to try its fixes.
type Answer struct {
	explain.Result
	// Symptoms lists them all, and the first Seen of them are those that the body shows.
	Symptoms []*explain.Symptom
	Seen     int

	of   *session.Session
	fork *world.Frame
}

func (d *Diagnosis) commands() []command.Command {
	return []command.Command{{
		Name: "problems.explain", Title: "What's wrong with it?", Menu: "Tools", Group: 10, Key: "F7",
		Doc:    "Looks for what the selected body does wrong around this frame, and tries fixes.",
		Params: []command.Param{{Name: "symptom", Doc: "Such as falls-through; with none, the first that is seen", Default: ""}},
		Unavailable: func() string {
			return cmp.Or(d.selection.Needed(), command.Unless(d.selection.Inspected().Kind == world.KindBody, "select a body first"))
		},
		Run: func(args command.Args) error { return d.ask(args.Text(0)) },
	}}
}

func (d *Diagnosis) reset() {
	d.Cancel()
	d.body, d.answer = world.Ref{}, nil
}

// Cancel stops the work on an answer.
func (d *Diagnosis) Cancel() {
	if d.task != nil {
		d.task.Cancel()
		d.task = nil
	}
}

// Of returns the answer for a body, or nil, and whether one is being worked out.
func (d *Diagnosis) Of(body world.Ref) (answer *Answer, working bool) {
	if body != d.body {
		return nil, false
	}
	return d.answer, d.task != nil
}

func (d *Diagnosis) ask(symptom string) error {
	if _, err := explain.FindSymptom(symptom); err != nil {
		return err
	}
	d.reset()
	d.body = d.selection.Inspected()
	frames, id, answer := d.Session().Excerpt(), d.body.ID, &Answer{of: d.Session()}
	from := max(frames.First, min(d.Player.Position()-explain.MaxFrames/2, frames.End-explain.MaxFrames))
	if d.whatIf.Simulating() {
		from = max(from, min(d.runStart, d.Player.Position()))
	}
	to := min(from+explain.MaxFrames, frames.End)
	var task *Task
	task = d.start(d.Player.Scope().Child(), "Looking for the cause", func(ctx context.Context, task *Task) (err error) {
		evidence := explain.Gather(id)
		for position := from; position < to; position++ {
			frame, err := frames.Frame(position)
			if err = cmp.Or(ctx.Err(), err); err != nil {
				return err
			}
			evidence.Add(position, frame)
			task.Progress(0.5 * float64(position-from) / float64(to-from))
		}
		seen := explain.Seen(evidence)
		answer.Symptoms, answer.Seen = lo.Union(seen, explain.Symptoms), len(seen)
		if answer.Result, err = explain.Explain(ctx, evidence, symptom); err == nil {
			answer.fork, err = frames.Frame(max(from, answer.Fork))
		}
		return err
	}, func(err error) {
		if d.task != task {
			return
		}
		if d.task = nil; err == nil {
			d.answer = answer
		}
		d.Report(err)
		d.changed(SelectionChanged)
	})
	d.task = task
	d.changed(SelectionChanged)
	return nil
}

// GoThere shows the frame in which the symptom starts.
func (d *Diagnosis) GoThere() {
	if d.answer.of == d.Session() {
		d.picture.goTo(d.answer.Frame, d.body)
	}
}

// Try plays a fix in the sandbox, beside the ghost of what happened.
func (d *Diagnosis) Try(cause explain.Cause) {
	answer, w := d.answer, d.whatIf
	apply := func(sim *sandbox.Sim) {
		if err := explain.Apply(sim, cause.Fix); err != nil {
			d.Scope.Report(err)
		}
	}
	start := func() {
		if body := answer.fork.Body(d.body.ID); body != nil {
			view := d.picture.view()
			view.Frame = answer.fork
			camera := view.Framing([]world.Ref{d.body})
			camera.Distance *= 3 // room to see both go
			d.picture.SetCamera(camera)
		}
		if w.Simulating() {
			w.runner().Do(func(sim *sandbox.Sim) { sim.Rewind(answer.fork); apply(sim) })
			d.Player.Rejoin(true)
			d.Player.GoToEnd()
			return
		}
		w.fork(answer.fork, answer.Fork, apply)
	}
	switch {
	case answer.of == d.Session():
		start()
	case w.Forked() && answer.of == w.sources.beneath.Session():
		w.sources.unlessWorkIsLost(false, func() { w.sources.leave(); start() })
	default:
		d.Say("That answer is of a run that has been closed. Ask again.")
	}
}
