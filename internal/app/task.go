package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"
)

// Notice is a message for the user about what just happened.
type Notice struct {
	Text    string
	IsError bool
	serial  int
}

// Notice returns the message on show. It goes away after a while.
func (a *App) Notice() Notice { return a.notice }

// Say shows a message.
func (a *App) Say(format string, args ...any) {
	a.announce(Notice{Text: fmt.Sprintf(format, args...)}, 8*time.Second)
}

// Report shows an error, if there is one and it is not a cancellation.
func (a *App) Report(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		a.announce(Notice{Text: err.Error(), IsError: true}, 20*time.Second)
	}
}

// Dismiss takes the notice away.
func (a *App) Dismiss() {
	a.notice = Notice{serial: a.notice.serial}
	a.Changed(StatusChanged)
}

func (a *App) announce(notice Notice, lasts time.Duration) {
	notice.serial = a.notice.serial + 1
	a.notice = notice
	a.Changed(StatusChanged)
	a.after(lasts, func() {
		if a.notice == notice {
			a.Dismiss()
		}
	})
}

func (a *App) after(wait time.Duration, run func()) { time.AfterFunc(wait, func() { a.Post(run) }) }

// Task is slow work that the status line shows and the user can cancel.
type Task struct {
	Title string
	// Cancel asks the work to stop.
	Cancel context.CancelFunc

	app     *App
	percent atomic.Int32
}

// Progress may be called from the work, as often as it likes.
func (t *Task) Progress(done, total int) {
	percent := int32(100 * int64(done) / int64(max(total, 1)))
	if t.percent.Swap(percent) != percent {
		t.app.Post(func() { t.app.Changed(StatusChanged) })
	}
}

func (t *Task) String() string {
	if percent := t.percent.Load(); percent > 0 {
		return fmt.Sprintf("%s… %d%%", t.Title, percent)
	}
	return t.Title + "…"
}

// Start runs work on another goroutine. Then done, which may be nil, is given
// its error on the App's own; with no done, the error is reported.
func (a *App) Start(title string, work func(context.Context, *Task) error, done func(error)) *Task {
	ctx, cancel := context.WithCancel(a.ctx)
	task := &Task{Title: title, Cancel: cancel, app: a}
	if done == nil {
		done = a.Report
	}
	a.tasks = append(a.tasks, task)
	a.Changed(StatusChanged)
	a.workers.Go(func() {
		defer cancel()
		err := recovered(func() error { return work(ctx, task) })
		a.Post(func() {
			a.endTask(task)
			done(err)
		})
	})
	return task
}

func (a *App) endTask(task *Task) {
	a.tasks = slices.DeleteFunc(a.tasks, func(t *Task) bool { return t == task })
	a.Changed(StatusChanged)
}

// Tasks returns the work in progress, oldest first.
func (a *App) Tasks() []*Task { return a.tasks }

// Latest runs jobs off the App's goroutine, one at a time, and skips those that
// a newer one has overtaken. It suits work that follows the frame or the typing.
// Its zero value is ready.
type Latest struct {
	busy bool
	next func() func()
}

// Run queues a job. The function that the job returns, if any, is run on the App's goroutine.
func (l *Latest) Run(a *App, job func() (deliver func())) {
	if l.busy {
		l.next = job
		return
	}
	l.busy = true
	go func() {
		var deliver func()
		err := recovered(func() error { deliver = job(); return nil })
		a.Post(func() {
			a.Report(err)
			if deliver != nil {
				deliver()
			}
			next := l.next
			if l.busy, l.next = false, nil; next != nil {
				l.Run(a, next)
			}
		})
	}()
}
