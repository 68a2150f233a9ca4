package ui

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/physbed/physbed/internal/testkit"
)

// drop does what a file manager does when files are dragged onto the window.
func (d *driver) drop(paths ...string) {
	d.t.Helper()
	args := []any{strings.TrimSpace(string(d.run("xdotool", "search", "--onlyvisible", "--name", "physbed")))}
	for _, path := range paths {
		args = append(args, &url.URL{Scheme: "file", Path: path})
	}
	d.run(testkit.Compile(d.t, testkit.Build{Name: "drop", Sources: []string{"testdata/drop.cpp"}, Packages: []string{"x11"}}), args...)
}

func TestAFileIsDroppedAndAStreamIsConnectedTo(t *testing.T) {
	t.Parallel()
	odd := filepath.Join(t.TempDir(), "crème 100% #2?.json")
	if err := os.WriteFile(odd, []byte(slide()), 0o600); err != nil {
		t.Fatal(err)
	}
	d := startWindow(t, writeScene(t, `{"physbed": 1, "frames": [{"bodies": []}]}`))
	d.waitFor("This frame has no bodies")
	d.drop(odd, writeScene(t, ""))
	d.waitFor("floor crate tower")
	d.waitFor("the first of the 2 files")
	d.drop(writeScene(t, ""))
	d.waitFor("it is empty")
	d.waitFor("floor crate tower")

	game := testkit.StartDemoGame(t, testkit.DemoGameWithSDK(t), "--bodies", "20", "--stream", "tcp://127.0.0.1:0")
	address := strings.TrimPrefix(game.Line(), "tcp://")
	d.click("Connect")
	d.typeText("127.0.0.1:seven\n")
	d.waitFor("has no port")
	d.key("ctrl+k")
	d.waitFor("Address 127.0.0.1:seven") // to be put right
	d.typeText(address + "\n")
	d.waitFor("20 bodies")
	d.waitFor("LIVE")
	d.waitForNo("has no port")
}
