package ui

import (
	"sync"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"
)

const (
	// dozeAfter is how long nothing must have happened, which also lets Fyne's animations finish.
	dozeAfter = time.Second
	// dozeFor bounds the delay to what Fyne queues for itself.
	dozeFor = time.Second / 2
	// nap is a couple of turns of Fyne's loop.
	nap = 35 * time.Millisecond
)

// mainLoop is the way onto the main goroutine. Fyne polls for input 60 times a
// second, so while nothing happens this holds its loop in a wait for events instead.
type mainLoop struct {
	mu      sync.Mutex
	started bool
	dozing  bool
	active  time.Time
	stopped atomic.Bool
}

// stop drops all that is posted from now on. Once its loop has ended, Fyne would
// run it on the caller's goroutine, with GLFW gone.
func (l *mainLoop) stop() { l.stopped.Store(true) }

func (l *mainLoop) do(run func()) {
	if l.stopped.Load() { // Fyne may be closing its queue
		return
	}
	fyne.Do(func() {
		if !l.stopped.Load() {
			run()
		}
	})
}

// post queues a function. It may be called from any goroutine.
func (l *mainLoop) post(run func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.active = time.Now(); l.dozing {
		glfw.PostEmptyEvent()
	}
	if l.started {
		l.do(run)
	} else {
		go l.do(run) // Fyne would run it at once, in the middle of its caller
	}
}

// start is called as Fyne's loop starts. It dozes only while mayDoze reports true.
func (l *mainLoop) start(mayDoze func() bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.started = true
	var again func(after time.Duration)
	again = func(after time.Duration) {
		time.AfterFunc(after, func() {
			l.do(func() {
				if mayDoze() && l.doze() {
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
func (l *mainLoop) doze() bool {
	l.mu.Lock()
	l.dozing = time.Since(l.active) >= dozeAfter
	dozing := l.dozing
	l.mu.Unlock()
	if !dozing {
		return false
	}
	began := time.Now()
	glfw.WaitEventsTimeout(dozeFor.Seconds())
	l.mu.Lock()
	defer l.mu.Unlock()
	l.dozing = false
	return time.Since(began) >= dozeFor
}
