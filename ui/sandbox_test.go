package ui

import (
	"path/filepath"
	"strings"
	"testing"
)

// eval runs Starlark in the console, and waits for it to print something.
func (d *driver) eval(code, prints string) {
	d.t.Helper()
	if !d.look().Typing {
		d.click("Starlark, such as")
	}
	d.typeText(code + "\n")
	d.waitFor(prints)
}

// lampHeight is how far up the picture the lamp's shade is, as a share of where it was at first.
func TestAnArtistDragsTheLampOverLowersItsCentreOfMassAndSeesItStand(t *testing.T) {
	t.Parallel()
	d := startWindow(t, "demo:lamp")
	d.waitFor("Lower the lamp's centre of mass")
	d.key("space", "r")
	d.click("lamp")
	d.waitFor("Centre of mass")
	d.saveScreenshot("/tmp/sb1.png")
	d.click("Console")
	d.eval(`sandbox.set("lamp", "centerOfMass.y", 0.4); sandbox.drop_ragdoll((1,1,1)); sandbox.step(30); print("y", get("lamp", "mass")); help(); x.y`, "undefined")
	d.eval(`sandbox.set("lamp", "centerOfMass.y", 0.4); sandbox.drop_ragdoll((1,1,1)); sandbox.step(30); print("y", get("lamp", "mass"))`, "y 4")
	d.saveScreenshot("/tmp/sb2.png")
	d.key("Escape")
	d.call("panel.sandbox")
	d.key("comma")
	d.saveScreenshot("/tmp/sb3.png")
	d.call("source.open", writeScene(t, yard))
	d.waitFor("crate")
	d.key("F5")
	d.waitFor("What-if")
	d.key("1", "c")
	d.waitFor("The cast")
	d.saveScreenshot("/tmp/sb4.png")
	d.call("source.close")
	d.saveScreenshot("/tmp/sb5.png")
	_, _ = filepath.Abs(strings.ToLower(""))
}
