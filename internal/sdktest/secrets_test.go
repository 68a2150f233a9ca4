//go:build linux

package sdktest

import (
	"testing"

	"github.com/physbed/physbed/internal/frametest"
	"github.com/physbed/physbed/internal/testkit"
)

func TestWhatWasInAGamesMemoryBeforeItsWorldStaysOutOfItsStream(t *testing.T) {
	process := testkit.StartPlanted(t, zoo(t), anyPort)
	g := &game{process, t, process.Line()}
	viewer := g.watch()
	g.ask("step")
	frame := next(t, viewer)
	if len(frametest.RawObjects(frame)) < 100 {
		t.Fatal("the frame lacks raw fields")
	}
	for _, field := range frametest.FieldsFullOf(testkit.Planted, frame) {
		t.Errorf("the secret is in %s", field)
	}
}
