package ui

import (
	"sync"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"
)

const (
	// dozeAfter is how long nothing must have happened.
	dozeAfter = time.Second
	// dozeFor bounds the delay to what Fyne queues for itself.
	dozeFor = time.Second / 2
	// nap is a couple of turns of Fyne's loop.
	nap = 35 * time.Millisecond
)

// dozer saves an idle window's processor time. Fyne polls for input 60 times a
// second, so while nothing happens this holds its loop in a wait for events instead.
type dozer struct {
	mu     sync.Mutex
	dozing bool
	active time.Time
}

// wake ends a doze, and puts off the next. It may be called from any goroutine.
func (d *dozer) wake() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.active = time.Now(); d.dozing {
		glfw.PostEmptyEvent()
	}
}

// dozeWhenIdle goes on for as long as onMain runs what it is given.
func (d *dozer) dozeWhenIdle(onMain func(func()), mayDoze func() bool) {
	var again func(after time.Duration)
	again = func(after time.Duration) {
		time.AfterFunc(after, func() {
			onMain(func() {
				if mayDoze() && d.doze() {
					again(nap)
				} else {
					again(dozeAfter)
				}
			})
		})
	}
	again(dozeAfter)
}

// doze waits for an event, and reports whether none came.
func (d *dozer) doze() bool {
	d.mu.Lock()
	d.dozing = time.Since(d.active) >= dozeAfter
	dozing := d.dozing
	d.mu.Unlock()
	if !dozing {
		return false
	}
	began := time.Now()
	glfw.WaitEventsTimeout(dozeFor.Seconds())
	d.mu.Lock()
	defer d.mu.Unlock()
	d.dozing = false
	return time.Since(began) >= dozeFor
}
