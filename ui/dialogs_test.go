package ui

import (
	"strings"
	"testing"
)

func TestEscapeClosesAMessageWhoseTextWasClickedAndCopyTakesItsText(t *testing.T) {
	t.Parallel()
	note := strings.Repeat("the lamp swings too far ", 40) + "again"
	d := startWindow(t, writeScene(t, `{"physbed":1,"frames":[{"bodies":[{"id":1}]}],"note":"`+note+`"}`))
	d.click("Read all")
	d.click("Copy")
	d.waitForClipboard(note)
	d.clickAt(d.find("Copied").SubtractXY(200, 80))
	d.key("Escape")
	d.waitForNo("Close")
}

func TestAContextMenuClosesWithItsSource(t *testing.T) {
	t.Parallel()
	d := startWindow(t, writeScene(t, slide()))
	d.moveTo(d.find("crate"))
	d.do("click", 3)
	d.waitFor("Isolate")
	d.call("source.close")
	d.waitForNo("Isolate")
}

func TestABannersButtonsStayPutWhileTheReasonComesAndGoes(t *testing.T) {
	t.Parallel()
	d := startWindow(t, writeScene(t, `{"physbed":1,"frames":[{"bodies":[]},{"bodies":[{"id":1}]}],"note":"the lamp swings too far"}`))
	d.waitFor("This frame has no bodies")
	before := d.find("Hide the note")
	d.key("End")
	d.waitForNo("This frame has no bodies")
	if after := d.find("Hide the note"); after != before {
		t.Errorf("the button moved from %v to %v", before, after)
	}
}
