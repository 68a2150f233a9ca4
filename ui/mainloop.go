package ui

import (
	"sync/atomic"

	"fyne.io/fyne/v2"
)

// mainLoop is the way onto the main goroutine.
type mainLoop struct {
	dozer
	started, ended atomic.Bool
}

// start is called as Fyne's loop starts. It dozes only while mayDoze reports true.
func (l *mainLoop) start(mayDoze func() bool) {
	l.started.Store(true)
	l.dozeWhenIdle(l.do, mayDoze)
}

// end drops all that is posted from now on. Once its loop has ended, Fyne would
// run it on the caller's goroutine, with GLFW gone.
func (l *mainLoop) end() { l.ended.Store(true) }

// post queues a function. It may be called from any goroutine.
func (l *mainLoop) post(run func()) {
	if l.wake(); l.started.Load() {
		l.do(run)
	} else {
		go l.do(run) // Fyne would run it at once, in the middle of its caller
	}
}

func (l *mainLoop) do(run func()) {
	if l.ended.Load() { // Fyne may be closing its queue
		return
	}
	fyne.Do(func() {
		if !l.ended.Load() {
			run()
		}
	})
}
