package sandbox

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/physbed/physbed/world"
)

// Runner makes a simulation a live source. The simulation runs on the goroutine
// that calls Next; the other methods, but for Close, never wait for it.
type Runner struct {
	// engine is held while the simulation is in use, and guards the fields down to mu.
	engine  sync.Mutex
	start   func() *Sim
	sim     *Sim
	closed  bool
	last    *world.Frame // what Next last returned
	stepped time.Time    // when the last paced step was due

	mu     sync.Mutex
	info   world.Info
	jobs   []func(*Sim)
	paused bool
	owed   int // steps asked for while paused
	speed  float64
	wake   chan struct{}
}

// NewRunner runs the simulation that start makes, once the first frame is asked
// for. It goes as fast as it is read, until [Runner.SetSpeed] gives it a pace.
func NewRunner(info world.Info, start func() *Sim) *Runner {
	info.Endless = true
	return &Runner{start: start, info: info, wake: make(chan struct{}, 1)}
}

// Info has the simulation's notes as its warnings, and the list of changes in its Repro.
func (r *Runner) Info() world.Info {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.info
}

// Close waits for a step in progress, and frees the engine.
func (r *Runner) Close() error {
	r.engine.Lock()
	defer r.engine.Unlock()
	if r.sim != nil {
		r.sim.Close()
	}
	r.sim, r.closed = nil, true
	r.change(func() {})
	return nil
}

func (r *Runner) change(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// SetPaused stops or resumes stepping.
func (r *Runner) SetPaused(paused bool) { r.change(func() { r.paused = paused }) }

// StepOnce makes one more frame while it is paused.
func (r *Runner) StepOnce() { r.change(func() { r.owed++ }) }

// SetSpeed sets the pace; 1 is real time. Steps keep their length, so slow motion changes no result.
func (r *Runner) SetSpeed(speed float64) { r.change(func() { r.speed = speed }) }

// Delay holds the first frame for a while when there is a pace, so that a viewer sees the start. Call it before Next.
func (r *Runner) Delay(wait time.Duration) { r.stepped = time.Now().Add(wait) }

// Do queues a job to run between two steps. If it changes the frame, Next yields that.
func (r *Runner) Do(job func(*Sim)) { r.change(func() { r.jobs = append(r.jobs, job) }) }

// Next implements [world.Live].
func (r *Runner) Next(ctx context.Context) (*world.Frame, error) {
	for ctx.Err() == nil {
		frame, wait, err := r.advance()
		if frame != nil || err != nil {
			return frame, err
		}

		select {
		case <-ctx.Done():
		case <-r.wake:
		case <-time.After(wait):
		}
	}
	return nil, ctx.Err()
}

// advance returns a new frame, or how long to wait for one.
func (r *Runner) advance() (*world.Frame, time.Duration, error) {
	r.engine.Lock()
	defer r.engine.Unlock()
	if r.closed {
		return nil, 0, io.EOF
	}
	if r.sim == nil {
		r.sim = r.start()
	} else if !r.runJobs() {
		if wait := r.untilStep(); wait > 0 {
			return nil, wait, nil
		}
		r.sim.Step()
	}
	r.last = r.sim.Frame()
	notes, changes := r.sim.Notes(), r.sim.Changes()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.info.Warnings, r.info.Repro.Changes = notes, changes
	return r.last, 0, nil
}

// runJobs stops at the first job that changes the frame, and reports whether there was one.
func (r *Runner) runJobs() bool {
	for r.sim.Frame() == r.last {
		r.mu.Lock()
		if len(r.jobs) == 0 {
			r.mu.Unlock()
			return false
		}
		job := r.jobs[0]
		r.jobs = r.jobs[1:]
		r.mu.Unlock()
		job(r.sim)
	}
	return true
}

// untilStep returns zero when a step is due, and then counts it as made.
func (r *Runner) untilStep() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.owed > 0:
		r.owed--
		return 0
	case r.paused:
		return time.Hour
	case r.speed <= 0:
		return 0
	}
	now, due := time.Now(), r.stepped.Add(time.Duration(min(r.last.Dt.Value/r.speed, 3600)*float64(time.Second)))
	if due.After(now) {
		return due.Sub(now)
	}
	// A slow simulation falls behind, and doesn't race to catch up afterwards.
	const maxLag = 50 * time.Millisecond
	if r.stepped = due; now.Sub(due) > maxLag {
		r.stepped = now
	}
	return 0
}
