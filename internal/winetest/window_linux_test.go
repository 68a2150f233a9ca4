package winetest

import (
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/physbed/physbed/internal/testkit"
)

// orange counts the pixels of awake bodies. No panel, grid or axis has their colour.
func orange(picture image.Image, within image.Rectangle) (count int) {
	for y := within.Min.Y; y < within.Max.Y; y++ {
		for x := within.Min.X; x < within.Max.X; x++ {
			if c := color.RGBAModel.Convert(picture.At(x, y)).(color.RGBA); int(c.R) > int(c.G)+20 && int(c.G) > int(c.B)+35 {
				count++
			}
		}
	}
	return count
}

// waitForWindow waits for a window of that title to show bodies, and returns it with a picture of the screen.
func waitForWindow(t *testing.T, title string) (id string, screen image.Image) {
	testkit.Eventually(t, "a window on "+title, func() bool {
		out, _ := exec.CommandContext(t.Context(), "xdotool", "search", "--onlyvisible", "--name", title+" - physbed").Output()
		id = strings.TrimSpace(string(out))
		return id != ""
	})
	middle := image.Rect(350, 150, 850, 450)
	testkit.Eventually(t, "bodies in the window", func() bool {
		screen = testkit.Screenshot(t, nil)
		return orange(screen, middle) > 1000
	})
	return id, screen
}

// quit closes the window as a user would, and requires that physbed ends well.
func quit(t *testing.T, window *testkit.Process, id string) {
	testkit.Output(t, "xdotool", "windowfocus", id, "mousemove", "600", "120", "sleep", "0.5", "key", "ctrl+q")
	if err := window.Wait(); err != nil {
		t.Errorf("physbed ended with %v", err)
	}
}

func TestTheWindowOpensARecordingAndRemembersIt(t *testing.T) {
	path := scratch(t, "lamp.physrec")
	physbed(t, "simulate", "demo:lamp", "--steps", "60", "-o", onDrive(path))
	window := testkit.Start(t, "wine", built(t, "physbed.exe"), onDrive(path))
	id, screen := waitForWindow(t, "lamp.physrec")
	out, err := os.Create(built(t, "window.png"))
	if err != nil || png.Encode(out, screen) != nil || out.Close() != nil {
		t.Fatal("the picture can't be saved", err)
	}
	quit(t, window, id)
	saved, _ := filepath.Glob(filepath.Join(os.Getenv("WINEPREFIX"), "drive_c/users/*/AppData/Roaming/physbed/settings.json"))
	if len(saved) != 1 {
		t.Fatalf("the settings are in %q", saved)
	}
	if settings, _ := os.ReadFile(saved[0]); !strings.Contains(string(settings), strings.ReplaceAll(onDrive(path), `\`, `\\`)) {
		t.Errorf("the settings don't have the file: %s", settings)
	}
}

func TestLaunchShowsAGameAndEndsIt(t *testing.T) {
	t.Chdir(built(t, ""))
	window := testkit.Start(t, "wine", "./physbed.exe", "launch", "--", "demogame")
	id, _ := waitForWindow(t, "demogame.exe")
	quit(t, window, id)
	if left := games(t); len(left) > 0 {
		t.Errorf("it left %+v", left)
	}
}

func TestRenderDrawsWithNoWindowShowing(t *testing.T) {
	path := scratch(t, "lamp.png")
	physbed(t, "render", "demo:lamp", "--size", "640x360", "-o", onDrive(path))
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	picture, err := png.Decode(file)
	if err != nil || picture.Bounds() != image.Rect(0, 0, 640, 360) || orange(picture, picture.Bounds()) < 1000 {
		t.Errorf("the picture shows no bodies (%v)", err)
	}
}
