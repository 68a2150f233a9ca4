package ui

import (
	"fmt"
	"image/gif"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/replay"
)

// slide is 100 frames of a crate that slides along X, past a far tower. Frame 40
// is slow and has a flurry of casts, 60 has an event, 70 follows a gap, and from 90 the crate is NaN.
func slide() string {
	lines := []string{`{"physbed": 1}`}
	for i := range 100 {
		x, milliseconds, extra := fmt.Sprint(float64(i)/25), 1.5, ""
		casts := `{"tag": "footstep", "from": [0, 3, 0], "to": [0, -1, 0], "file": "src/player.cpp", "line": 12, "hit": {"body": 1, "fraction": 0.75}}`
		switch {
		case i == 40:
			milliseconds = 25
			casts += strings.Repeat(`, {"tag": "sight", "from": [0, 2, 0], "to": [3, 2, 1], "file": "src/ai.cpp", "line": 77}`, 30)
		case i == 20:
			extra = `, "log": ["door opened"]`
		case i == 60:
			extra = `, "events": [{"body": 2, "kind": "pushed", "file": "src/blast.cpp", "line": 5}]`
		case i == 70:
			extra = `, "gap": true`
		case i >= 90:
			x = `"NaN"`
		}
		lines = append(lines, fmt.Sprintf(`{"index": %d, "time": %g, "bodies": [`+
			`{"id": 1, "name": "floor", "motion": "static", "position": [2, -0.5, 0], "shapes": [{"type": "box", "halfExtents": [5, 0.5, 4]}]},`+
			`{"id": 2, "name": "crate", "position": [%s, 0.5, 0], "shapes": [{"type": "box", "halfExtents": [0.5, 0.5, 0.5]}]},`+
			`{"id": 3, "name": "tower", "position": [0, 1, -12], "shapes": [{"type": "box", "halfExtents": [1, 1, 1]}]}],`+
			`"camera": {"position": [%d, 5, 9], "target": [0, 0, 0]}, "timers": [{"name": "step", "ms": %g}, {"name": "step/solve/joints", "ms": 0.25}], "casts": [%s]%s}`,
			i, float64(i)/60, x, i, milliseconds, casts, extra))
	}
	return strings.Join(lines, "\n")
}

func (d *driver) waitForFrame(position int) {
	d.t.Helper()
	d.until(fmt.Sprint("frame ", position), func(s screen) bool { return s.Position == position && !s.Playing })
}

func TestTheTimelineAndItsPanelsLeadToTheFrameThatMatters(t *testing.T) {
	t.Parallel()
	d := startWindow(t, writeScene(t, slide()))
	d.waitFor("0 / 99")
	d.key("period", "period", "period", "comma")
	d.waitForFrame(2)
	d.drag(1, d.find("Drag to scrub").AddXY(-100, 0), d.find("0 / 99"[1:]))
	d.waitForFrame(99)
	d.key("shift+space")
	d.waitForFrame(0)
	d.click("A gap")
	d.waitForFrame(70)

	d.click("Profiler")
	d.clickAt(fyne.NewPos(12, d.find("1.5 ms").Y))
	d.waitFor("25 ms solve/joints 0.250 ms")
	d.waitFor("highest 25 ms")
	middle, left := d.find("Click a spike"), d.find("Highest").X+40
	d.until("the spike under the mouse", func(s screen) bool {
		if left += 8; strings.Contains(s.String(), "25 ms in frame 40") {
			return true
		}
		d.do("mousemove", int(max(left, middle.X-80)), int(middle.Y))
		left = max(left, middle.X-80)
		return false
	})
	d.do("click", 1)
	d.waitForFrame(40)

	d.key("n")
	d.waitFor("sight 30 0 3.162 0% hit src/ai.cpp:77 footstep 1 1")
	d.waitFor("hit floor src/player.cpp:12")
	d.click("Tag")
	d.waitFor("src/player.cpp:12 sight 30")

	d.click("Log")
	d.click("door opened")
	d.waitForFrame(20)
	d.click("crate: pushed")
	d.waitForFrame(60)
	d.key("period")
	d.waitFor("Frame 60: pushed by blast.cpp:5")

	d.key("g", "period")
	d.until("the game's camera", func(s screen) bool { return math.Abs(s.Camera.Position()[0]-62) < 1e-6 })
}

func TestASharedFileOpensOnItsNoteViewAndSelection(t *testing.T) {
	t.Parallel()
	d, folder := startWindow(t, writeScene(t, slide())), t.TempDir()
	d.call("play.go_to", 30)
	d.call("play.loop_from")
	d.call("play.go_to", 49)
	d.call("play.loop_to")
	d.call("play.go_to", 35)
	d.waitForFrame(35)
	d.call("select.body", "crate")
	d.call("camera.frame")
	sent := d.look().Camera
	measured := func() string {
		t.Helper()
		_, size, _ := strings.Cut(d.waitFor("fits in an email").String(), "Size ")
		size, _, _ = strings.Cut(size, ",")
		return size
	}
	save := func(name string) string {
		t.Helper()
		size := measured()
		d.click(filepath.Ext(name))
		d.key("ctrl+a")
		d.typeText(filepath.Join(folder, name) + "\n")
		d.waitFor("(" + size + ")")
		return filepath.Join(folder, name)
	}

	d.click("Share")
	d.typeText("It slides for ever")
	d.waitFor("20 frames, 0.3 seconds")
	whole := measured()
	d.click("Only what comes within")
	d.until("another size", func(screen) bool { return measured() != whole })
	repro := save("bug.physrec")
	for format, name := range map[string]string{"Picture": "bug.png", "Animation": "bug.gif", "3D model": "bug.glb"} {
		d.call("share.dialog")
		d.click(format)
		d.waitFor(filepath.Ext(name))
		checkShared(t, save(name))
	}
	d.quit()

	d.start(repro)
	d.waitFor("It slides for ever")
	d.waitFor("5 / 19")
	s := d.waitFor("crate dynamic body · id 2")
	if s.Camera.Position().Sub(sent.Position()).Len() > 1e-6 || s.Camera.Target != sent.Target || strings.Contains(s.String(), "tower") {
		t.Errorf("the camera is %+v, not %+v, or the far tower was kept: %s", s.Camera, sent, s)
	}
}

func checkShared(t *testing.T, path string) {
	t.Helper()
	data, err := os.ReadFile(path)
	switch in := strings.NewReader(string(data)); filepath.Ext(path) {
	case ".png":
		_, err = png.Decode(in)
	case ".gif":
		var film *gif.GIF
		if film, err = gif.DecodeAll(in); err == nil && len(film.Image) < 5 {
			t.Errorf("a third of a second has %d pictures", len(film.Image))
		}
	default:
		if !strings.HasPrefix(string(data), "glTF") || !strings.Contains(string(data), "animations") {
			t.Errorf("%s is no glTF animation", path)
		}
	}
	if err != nil {
		t.Error(err)
	}
}

func TestARecordingSurvivesTheWindowBeingKilledOrClosed(t *testing.T) {
	t.Parallel()
	game, d := testkit.StartDemoGame(t, testkit.DemoGame(t)), newDriver(t)
	for _, killed := range []bool{false, true} {
		path := filepath.Join(t.TempDir(), "run.physrec")
		frames := func() int {
			reader, err := replay.Open(path)
			if err != nil {
				return 0
			}
			defer reader.Close()
			return reader.Len()
		}
		d.start(fmt.Sprint("pid:", game.Pid()), "--rate", "10")
		d.waitFor("LIVE")
		d.click("Record")
		d.typeText(path + "\n")
		d.waitFor("Stop ")
		testkit.Eventually(t, "the first chunk", func() bool { return frames() > 0 })
		written := frames()
		if killed {
			d.must(d.process.Process.Kill())
			<-d.exited
			d.process = nil
		}
		if d.quit(); frames() < written {
			t.Errorf("killed: %v; %d frames are left of %d", killed, frames(), written)
		}
	}
}
