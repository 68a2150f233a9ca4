package ui

import (
	"testing"

	"fyne.io/fyne/v2/test"
)

// Fyne's test driver runs what it is given at once, as the real one does after its loop has ended.
func TestNothingRunsOnceTheWindowHasClosed(t *testing.T) {
	test.NewTempApp(t)
	loop, ran := &mainLoop{started: true}, 0
	loop.post(func() { ran++ })
	loop.stop()
	loop.post(func() { ran++ })
	if ran != 1 {
		t.Errorf("%d functions ran, want only the one before the stop", ran)
	}
}
