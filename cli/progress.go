package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
)

// progressBar is one line that is redrawn in place. It shows only on a terminal.
type progressBar struct {
	out   io.Writer
	label string

	mutex sync.Mutex
	drawn time.Time
	width int // of what is on the screen
}

func (run *invocation) progress(label string) *progressBar {
	bar := &progressBar{out: io.Discard, label: label}
	if file, ok := run.stderr.(*os.File); ok {
		if stat, err := file.Stat(); err == nil && stat.Mode()&os.ModeCharDevice != 0 {
			bar.out = file
		}
	}
	return bar
}

// frames shows how many frames are done. A total of zero is unknown.
func (b *progressBar) frames(done, total int) {
	b.show(float64(done)/float64(total), fmt.Sprintf("%d frames", done))
}

// show draws no bar for a fraction that is not from 0 to 1.
func (b *progressBar) show(fraction float64, detail string) {
	const cells, interval = 30, 100 * time.Millisecond
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if time.Since(b.drawn) < interval {
		return
	}
	line := b.label + " "
	if fraction >= 0 && fraction <= 1 {
		line += fmt.Sprintf("[%-*s] %3.0f%% ", cells, strings.Repeat("#", int(fraction*cells)), 100*fraction)
	}
	line += detail
	fmt.Fprintf(b.out, "\r%-*s", b.width, line)
	b.drawn, b.width = time.Now(), max(b.width, len(line))
}

// clear wipes the bar, so that a message can follow.
func (b *progressBar) clear() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.width > 0 {
		fmt.Fprintf(b.out, "\r%*s\r", b.width, "")
		b.width = 0
	}
}
