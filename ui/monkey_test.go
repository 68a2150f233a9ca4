package ui

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/physbed/physbed/internal/testkit"
)

var (
	monkeyFor  = flag.Duration("monkey", 0, "how long random input goes on, such as 10m (default: a few hundred actions)")
	monkeySeed = flag.Uint64("seed", 1, "the seed of the random input")
)

var monkeyKeys = strings.Fields(`space comma period Home End f shift+f h shift+h i g n shift+n l b bracketleft bracketright
	Prior Next Up Down Left Right Return Return Escape Escape Escape Escape Tab BackSpace Delete F1 F5 w a s d q e r p c 0 1 2 3 9 minus
	ctrl+f ctrl+p ctrl+g ctrl+b ctrl+c ctrl+z ctrl+y ctrl+r ctrl+s ctrl+shift+s ctrl+a alt+Left alt+Right shift+space shift+period`)

// monkeyAvoids are the commands that would end the test, or reach beyond its own game and folder.
var monkeyAvoids = []string{"window.quit", "source.open", "file.open", "file.attach", "file.connect"}

func TestRandomClicksAndKeysNeitherCrashNorHangTheWindow(t *testing.T) {
	t.Parallel()
	game, d := testkit.StartDemoGame(t, testkit.DemoGame(t)), newDriver(t)
	d.env = append(d.env, confineVariable+"="+strings.Join(monkeyAvoids, ","))
	d.start(fmt.Sprint("pid:", game.Pid()))
	d.waitFor("LIVE")
	random, actions := rand.New(rand.NewPCG(*monkeySeed, 0)), 0
	for end := time.Now().Add(*monkeyFor); actions < 240 || time.Now().Before(end); {
		s := d.look() // fails if the window has died or hangs
		if strings.Contains(s.String(), "a fault in physbed") {
			t.Fatalf("after %d actions: %s", actions, s)
		}
		var batch []any
		for range 6 {
			batch, actions = append(batch, randomAction(random, s)...), actions+1
		}
		d.do(batch...)
	}
	t.Logf("%d actions", actions)
	d.until("the game again", func(s screen) bool {
		d.key("Escape")
		d.ask(question{Command: reopenCommand, Brief: true})
		return strings.Contains(s.String(), "Colour by")
	})
	drawn := d.look().Drawn
	d.until("more pictures", func(s screen) bool { return s.Drawn > drawn+2 })
}

// randomAction returns a chain of xdotool's commands. Most clicks are aimed at something.
func randomAction(random *rand.Rand, s screen) []any {
	anywhere := func() []any { return []any{"mousemove", random.IntN(1280), random.IntN(720)} }
	aim := anywhere()
	if targets := append(s.Texts, s.Buttons...); random.IntN(4) > 0 && len(targets) > 0 {
		at := targets[random.IntN(len(targets))].At
		aim = []any{"mousemove", max(int(at.X), 0), max(int(at.Y), 0)}
	}
	button := []int{1, 1, 1, 2, 3}[random.IntN(5)]
	switch roll := random.IntN(20); {
	case roll < 8:
		return append(aim, "click", "--delay", 5, button)
	case roll < 10:
		return append(aim, "click", "--repeat", 3, "--delay", 5, 4+random.IntN(2))
	case roll < 13:
		held := []string{"ctrl", "shift", "alt", "w"}[random.IntN(4)]
		drag := append(append([]any{"keydown", held}, aim...), "mousedown", button)
		return append(append(append(drag, anywhere()...), anywhere()...), "mouseup", button, "keyup", held)
	}
	return []any{"key", monkeyKeys[random.IntN(len(monkeyKeys))]}
}
