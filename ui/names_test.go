//go:build linux

package ui

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/physbed/physbed/internal/frametest"
	"github.com/physbed/physbed/replay"
)

func TestHostileNamesStayShortTextAllOverTheWindow(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "names.physrec")
	if err := replay.Save(t.Context(), path, frametest.NamedClip(frametest.HostileText+strings.Repeat("W", 1<<20)), nil); err != nil {
		t.Fatal(err)
	}
	d := startWindow(t, path)
	requireText := func(where string) {
		shown := d.until(where, func(s screen) bool { return s.Settled || s.Playing }).String()
		if harm := frametest.Harm(shown); harm != "" || len(shown) > 50_000 {
			t.Errorf("after %s the window shows %d bytes, with %q", where, len(shown), harm)
		}
	}
	d.waitFor(`=1+1\x1b[2J`)
	for _, name := range strings.Fields("panel.problems panel.table panel.casts panel.profiler panel.memory panel.log show.names colour.group cast.next share.dialog") {
		d.call(name)
		requireText(name)
	}
	d.key("Escape")
	d.waitForNo("Save as")
	d.call("sandbox.play")
	d.call("sandbox.set", "1", "mass", "2")
	d.call("select.body", "1")
	requireText("an edit in the sandbox")
}
