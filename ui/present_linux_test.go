package ui

import (
	"image/color"
	"testing"

	"fyne.io/fyne/v2"
)

func TestDraftsGoPastTheToolkitAndNeverCoverAMenu(t *testing.T) {
	t.Parallel()
	d := newDriver(t)
	d.env = append(d.env, draftsVariable+"=1")
	d.start(writeScene(t, slide()))
	d.call("play.loop")
	d.call("play.toggle")
	colourAt := func(at fyne.Position) color.RGBA { return d.capture().RGBAAt(int(at.X), int(at.Y)) }
	direct := func(s screen) int { return s.Drawn - s.Uploads }
	before := d.until("pictures that Fyne did not paint", func(s screen) bool { return direct(s) > 5 })
	for range 5 {
		if tower := colourAt(d.findBody("tower")); tower.R < tower.B+40 {
			t.Fatalf("the tower is %v, want the orange of what is awake", tower)
		}
	}
	d.until("a repaint to take the latest picture", func(s screen) bool { return s.Uploads > before.Uploads+2 })

	d.click("Show")
	item := d.find("Wireframe").AddXY(70, 0)
	before = d.look()
	d.until("more pictures", func(s screen) bool { return s.Drawn > before.Drawn+3 })
	menu := palette["menuBackground"][0]
	for range 5 {
		if got := colourAt(item); uint32(got.R)<<16|uint32(got.G)<<8|uint32(got.B) != menu>>8 {
			t.Fatalf("the menu is %v, want %#x", got, menu)
		}
	}
}
