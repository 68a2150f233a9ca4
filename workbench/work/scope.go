// Package work runs slow jobs in the background for state that belongs to one
// goroutine, the owner, and carries their results back to it.
package work

import (
	"context"
	"errors"
	"fmt"
	"log"
	"runtime/debug"
	"time"

	"github.com/physbed/physbed/internal/wait"
)

// Scope is a lifetime for jobs. Cancelling it cancels them, and drops the results that
// the owner has not yet seen, so no result needs to check whether it is still wanted.
// Its methods may be called from any goroutine.
type Scope struct {
	context.Context
	cancel context.CancelFunc
	root   *Scope
	post   func(func())
	report func(error)
}

// New makes the outermost scope. post queues a function for the owner, in order and without
// waiting. report is given the errors and panics of jobs, on the owner's goroutine.
func New(post func(func()), report func(error)) *Scope {
	s := &Scope{post: post, report: report}
	s.Context, s.cancel = context.WithCancel(context.Background())
	s.root = s
	return s
}

// Child makes a scope that ends with this one at the latest.
func (s *Scope) Child() *Scope {
	child := *s
	child.Context, child.cancel = context.WithCancel(s.Context)
	return &child
}

// Detached makes a scope that outlasts this one, for work that must be finished, such as saving a file.
func (s *Scope) Detached() *Scope {
	detached := *s
	detached.Context = context.WithoutCancel(s.Context)
	return detached.Child()
}

// Cancel ends the scope, which may be nil.
func (s *Scope) Cancel() {
	if s != nil {
		s.cancel()
	}
}

// Go starts a job in a child scope, which it returns. The job hands over results with Post.
func (s *Scope) Go(run func(job *Scope) error) *Scope {
	job := s.Child()
	go func() {
		job.Report(Recovered(func() error { return run(job) }))
		job.Post(job.cancel)
	}()
	return job
}

// Post runs a function on the owner's goroutine, unless the scope has ended by then.
func (s *Scope) Post(run func()) {
	if s.Err() != nil {
		return
	}
	s.post(func() {
		if s.Err() == nil {
			s.Guard(run)
		}
	})
}

// After is Post with a delay.
func (s *Scope) After(wait time.Duration, run func()) { time.AfterFunc(wait, func() { s.Post(run) }) }

// Report tells the owner of an error, unless it is nil or a cancellation.
func (s *Scope) Report(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		s.Post(func() { s.report(err) })
	}
}

// Sleep waits, and reports whether the scope is still alive.
func (s *Scope) Sleep(duration time.Duration) bool { return wait.For(s, duration) == nil }

// Guard runs a function on the owner's goroutine, and reports a panic in it. A fault
// in one panel must not cost the user the history of a bug that is hard to repeat.
func (s *Scope) Guard(run func()) {
	if err := Recovered(func() error { run(); return nil }); err != nil {
		_ = Recovered(func() error { s.report(err); return nil }) // showing it may fail in the same way
	}
}

// Recovered turns a panic into an error, after logging where it was.
func Recovered(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("%v\n%s", cause, debug.Stack())
			err = fmt.Errorf("a fault in physbed, worth reporting: %v", cause)
		}
	}()
	return run()
}
