package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTwoClicksLeadFromTheRagdollDemoToTheGuiltyMaskAndAThirdMendsEveryPart(t *testing.T) {
	t.Parallel()
	d := startWindow(t, "demo:ragdoll")
	d.click("Collides with nothing: bandit_pelvis")
	d.waitFor("to the mask of")
	d.click("Show its mask")
	shown := d.until("the mask and its bits", func(s screen) bool {
		return strings.Contains(s.String(), "Mask Triggers Level Props Characters Triggers")
	})
	if shown.Playing || shown.Position != 0 {
		t.Errorf("it shows frame %d, and playing is %v", shown.Position, shown.Playing)
	}
	d.click("Level")
	d.waitFor("Sandbox 11")
	d.key("ctrl+z")
	d.waitFor("Nothing yet")
	d.click("Problems")
	d.waitFor("can't collide with anything")
}

// throw is a ball that is thrown past a crate, and drifts sideways from frame 20 on.
func throw(drift float64) string {
	lines := []string{`{"physbed": 1, "world": {"groupNames": ["Default", "Floor"], "gravity": [0, -10, 0]}}`}
	for i := range 60 {
		time, z := float64(i)/50, drift*float64(max(0, i-19)*max(0, i-19))
		lines = append(lines, strings.ReplaceAll(fmt.Sprintf(`{"time": %v, "dt": 0.02, "bodies": [
{"id": 1, "name": "floor", "motion": "static", "position": [0, -0.5, 0], "shapes": [{"type": "box", "halfExtents": [4, 0.5, 4], "group": 2}]},
{"id": 2, "name": "crate", "position": [-2, 0.5, 2], "mass": 250, "neverSleep": true, "shapes": [{"type": "box", "halfExtents": [0.5, 0.5, 0.5]}]},
{"id": 3, "name": "=ball", "mass": 1, "position": [%v, %v, %v], "linearVelocity": [4, %v, 0], "shapes": [{"type": "sphere", "radius": 0.3, "mask": 1}]}],
"contacts": [{"a": 2, "b": 1}, {"a": 2, "b": 1}], "casts": [{"tag": "probe", "from": [3, 2, 3], "to": [3, -1, 3], "mask": 1}]}`,
			time, 4*time-2, 1+5*time-5*time*time, z, 5-10*time), "\n", ""))
	}
	return strings.Join(lines, "\n")
}

func TestTheInspectorSaysWhyForAPairACastAndAnIsland(t *testing.T) {
	t.Parallel()
	d := startWindow(t, writeScene(t, throw(0)))
	d.click("=ball")
	d.waitFor("Mass 1 kg")
	d.do("keydown", "ctrl")
	d.click("floor")
	d.waitFor("Do they collide?")
	d.do("keyup", "ctrl")
	d.waitFor(`"=ball" and "floor" don't collide.`)
	d.waitFor("leaves out Floor")
	d.waitFor("They are 0.7 m apart.")

	d.click("crate")
	d.click("Why is it awake?")
	d.waitFor(`"crate" is set never to sleep.`)
	d.call("cast.next")
	d.waitFor("1 body lay on its path")
	d.waitFor("The mask of the cast (Default) leaves out Floor")
}

func TestSearchCompletesPointsAtMistakesAndFindsTheFirstFrame(t *testing.T) {
	t.Parallel()
	d := startWindow(t, writeScene(t, throw(0)))
	d.click("Table")
	d.click("Contacts")
	d.waitFor("Contacts floor static 1")
	d.key("ctrl+f")
	d.typeText("mas > 100")
	d.waitFor(`no body has the field "mas"`)

	d.key("ctrl+a")
	d.typeText("mass < 9 && hei")
	d.waitFor("Tab height")
	d.key("Tab")
	d.waitForNo("Tab height")
	d.typeText(" > 2") // 1 + 5t - 5t² passes 2 at 0.276 s
	d.waitFor("Nothing in this frame")
	d.click("First frame")
	d.until("the first frame", func(s screen) bool { return s.Position == 14 })
	d.waitFor("Found 1")
	d.waitFor("Isolate")
}

func TestAClickPlotsANumberAndAnotherRunIsComparedAsAGhost(t *testing.T) {
	t.Parallel()
	d := startWindow(t, writeScene(t, throw(0)))
	d.click("=ball")
	d.click("6.40312 m/s") // 4 along and 5 up
	d.waitFor("=ball speed 6.4 m/s")
	d.waitFor("4 to 7.89 m/s")
	path := filepath.Join(t.TempDir(), "plots.csv")
	d.call("plot.save", path)
	d.waitFor("Saved")
	if text, _ := os.ReadFile(path); !strings.HasPrefix(string(text), "frame,time,'=ball speed (m/s)\n0,0,6.403124") || strings.Count(string(text), "\n") != 61 {
		t.Errorf("the CSV is %q", text)
	}

	d.call("compare.source", writeScene(t, throw(0.001)))
	d.waitFor("first differ in frame 20")
	d.click("Go there")
	d.until("that frame", func(s screen) bool { return s.Position == 20 })
	d.waitFor("Position -0.4 2.2 0     ghost -0.4 2.2 0.001")
	d.call("compare.tolerance", 0.05) // 0.001 n² passes it at n = 8
	d.waitFor("first differ in frame 27")
	d.call("play.last")
	d.waitFor("1.6 m")
}
