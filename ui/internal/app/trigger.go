package app

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/physbed/physbed/analysis/query"
	"github.com/physbed/physbed/workbench/command"
	"github.com/physbed/physbed/workbench/export"
	"github.com/physbed/physbed/workbench/project"
	"github.com/physbed/physbed/workbench/session"
	"github.com/physbed/physbed/workbench/work"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// Trigger watches for an expression to come true. It marks the timeline each time, and may pause and save.
type Trigger struct {
	*core
	picture *Picture
	project *Project
	saver   *Saver

	// Text is empty when nothing is watched for.
	Text           string
	Matches        int
	pauses, saves  bool
	saved, savedTo int
	job            *work.Scope
}

const (
	triggerBefore, triggerAfter = 10, 2 // seconds
	maxTriggerMarks             = 500
	maxTriggerFiles             = 20
)

func (t *Trigger) commands() []command.Command {
	const menu = "Tools/Watch"
	idle := func() string { return command.Unless(t.Text != "", "nothing is being watched for") }
	return []command.Command{{
		Name: "trigger.set", Title: "Watch for…", Menu: menu, Group: 20, Doc: "Marks the timeline each time that a body comes to match an expression.",
		Params:      []command.Param{{Name: "when", Doc: "Such as height < -10, or speed > 50"}},
		Unavailable: t.Player.NeedsFrame, Run: func(args command.Args) error { return t.set(args.Text(0)) },
	}, {
		Name: "trigger.pause", Title: "Pause on a match", Menu: menu, Group: 20, Doc: "Pauses on a match, and frames the body. Capture goes on.",
		Checked: func() bool { return t.pauses }, Run: command.Do(func() { t.pauses = !t.pauses }),
	}, {
		Name: "trigger.save", Title: "Save around a match", Menu: menu, Group: 20, Doc: "Saves from 10 seconds before a live match to 2 after, in the folder that was last used.",
		Checked: func() bool { return t.saves }, Run: command.Do(func() { t.saves = !t.saves }),
	}, {
		Name: "trigger.keep", Title: "Keep it as a check", Menu: menu, Group: 20, Doc: "Adds the expression to the project file, so that a match is a problem for everyone.",
		Unavailable: idle, Run: func(command.Args) error {
			return t.project.edit(func(file *project.Project) { file.Checks.Never = lo.Uniq(append(file.Checks.Never, t.Text)) })
		},
	}, {
		Name: "trigger.stop", Title: "Stop watching", Menu: menu, Group: 20, Doc: "Stops watching. The marks stay.", Unavailable: idle, Run: command.Do(t.stop),
	}}
}

func (t *Trigger) stop() {
	t.job.Cancel()
	t.Text, t.Matches, t.saved, t.savedTo, t.job = "", 0, 0, 0, nil
}

// set watches a live source from now on, and all of a file. It goes on beneath a what-if.
func (t *Trigger) set(text string) error {
	find, watched := query.NewFinder(text), t.Session()
	if _, err := find(t.Frame()); err != nil {
		return err
	}
	t.stop()
	frames := &session.Reader{Session: watched, Publish: func() {}}
	if watched.Capturing() {
		_, frames.Position = watched.Range()
	}
	t.Text, t.job = text, watched.Scope.Child()
	t.job.Go(func(job *work.Scope) error {
		frames.Job = job
		var before []world.Ref
		for moment, err := frames.Next(); err == nil; moment, err = frames.Next() {
			found, _ := find(moment.Frame) // a frame may lack the field
			if fresh := lo.Without(found, before...); len(fresh) > 0 {
				job.Post(func() { t.matched(watched, moment.Position, fresh) })
			}
			before = found
		}
		return nil
	})
	return nil
}

func (t *Trigger) matched(watched *session.Session, position int, bodies []world.Ref) {
	if t.Matches++; watched == t.Session() && t.Matches <= maxTriggerMarks {
		t.Player.Bookmark(position, t.Text)
		if t.pauses && (t.Matches == 1 || t.Player.Following()) {
			t.picture.goTo(position, bodies[0])
		}
	}
	if t.saves && watched.Live() && position >= t.savedTo && t.saved < maxTriggerFiles {
		t.save(watched, position, bodies)
	}
	t.changed(StatusChanged)
}

func (t *Trigger) save(watched *session.Session, position int, bodies []world.Ref) {
	frames := func(seconds float64) int { return int(seconds / watched.SecondsPerFrame()) }
	t.saved, t.savedTo = t.saved+1, position+frames(triggerAfter)
	path, text := filepath.Join(t.Settings.Folder, fmt.Sprintf("%s-%d%s", t.saver.SuggestedName(), t.saved, export.Recording.Extension)), t.Text
	watched.Scope.After(triggerAfter*time.Second, func() {
		share := Share{Frames: watched.Excerpt()}
		share.Format, share.From, share.To = export.Recording, max(share.Frames.First, position-frames(triggerBefore)), share.Frames.End
		share.Repro = world.Repro{Position: position, Selection: bodies, Bookmarks: []world.Bookmark{{Position: position, Name: text}}}
		t.saver.Save(share, nil, path)
	})
}
