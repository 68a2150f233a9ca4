package stream

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

// patience is how long a peer may take to start, or over a piece that it sends in crumbs.
var patience = 10 * time.Second

// crumb is a read smaller than anything whole that a stream holds.
const crumb = 16

// watchdog cuts off a peer that drips bytes. One that is merely silent is left
// alone once it has started, since that is what a game at a breakpoint is.
type watchdog struct {
	conn  io.ReadCloser
	timer *time.Timer
	armed bool
	text  bool // the stream is JSON lines
	begun bool
	fired atomic.Bool
}

func newWatchdog(conn io.ReadCloser, mustStart bool) *watchdog {
	w := &watchdog{conn: conn, armed: true}
	w.timer = time.AfterFunc(patience, func() {
		w.fired.Store(true)
		conn.Close()
	})
	if !mustStart {
		w.disarm()
	}
	return w
}

func (w *watchdog) disarm() {
	if w.armed {
		w.timer.Stop()
		w.armed = false
	}
}

func (w *watchdog) Read(data []byte) (int, error) {
	n, err := w.conn.Read(data)
	if n > 0 && !w.begun {
		w.begun, w.text = true, data[0] < 0x80
	}
	switch {
	case w.fired.Load() && w.begun:
		return 0, fmt.Errorf("it sends too slowly: under %d bytes at a time for %v; check the game and the network", crumb, patience)
	case w.fired.Load():
		return 0, errNoAnswer()
	case n >= crumb || n > 0 && w.text && data[n-1] == '\n':
		w.disarm()
	case n > 0 && !w.armed:
		w.timer.Reset(patience)
		w.armed = true
	}
	return n, err
}

func errNoAnswer() error {
	return fmt.Errorf("nothing came for %v; the game may be stopped, or it may not be a physbed stream", patience)
}
