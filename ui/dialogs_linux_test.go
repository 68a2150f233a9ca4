package ui

import (
	"syscall"
	"testing"
)

// The driver fails a test whose window complains on standard error.
func TestAMessageMayCloseBeforeItsDoubleClickArrives(t *testing.T) {
	t.Parallel()
	d := startWindow(t, writeScene(t, slide()))
	d.waitFor("Colour by")
	for range 3 {
		d.call("help.about")
		dismiss := d.find("Close")
		d.moveTo(d.find("physics"))
		d.screenshot()
		// A stopped window gets all three clicks at once, as a busy one does.
		d.must(d.process.Process.Signal(syscall.SIGSTOP))
		d.do("click", "--repeat", 2, "--delay", 5, 1, "mousemove", int(dismiss.X), int(dismiss.Y), "click", 1)
		d.must(d.process.Process.Signal(syscall.SIGCONT))
		d.waitForNo("About physbed")
		d.screenshot()
	}
}
