package broadcast

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/physbed/physbed/internal/wait"
	"github.com/physbed/physbed/internal/wire"
	"github.com/physbed/physbed/world"
)

// Limits on what waits for one viewer, on viewers, and on commands that wait for the host.
const (
	queueFrames = 4096
	queueBytes  = 64 << 20
	maxViewers  = 16
	maxCommands = 256
)

const (
	keyFrameInterval = 60              // in a file
	linger           = 2 * time.Second // how long Close waits for a viewer that takes nothing
)

// Hub hands each frame to every viewer. Each has a queue and a goroutine of its
// own, so none can hold up the others or the caller.
type Hub struct {
	name          string
	takesCommands bool

	watched atomic.Bool
	sent    atomic.Int64 // frames that reached a viewer
	running sync.WaitGroup

	mutex    sync.Mutex
	listener Listener
	viewers  []*viewer
	commands []wire.Command
	closed   bool
	err      error
}

type viewer struct {
	conn   io.WriteCloser
	isFile bool
	queue  chan *world.Frame
	weight atomic.Int64
	missed bool
}

func (v *viewer) full() bool { return len(v.queue) == cap(v.queue) || v.weight.Load() > queueBytes }

// NewHub makes a hub with no viewers.
func NewHub(name string, takesCommands bool) *Hub {
	return &Hub{name: name, takesCommands: takesCommands}
}

// Serve takes over a listener, and adds the viewers that come to it.
func (h *Hub) Serve(listener Listener) {
	h.listener = listener
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			if v := (&viewer{conn: conn}); h.add(v) && h.takesCommands {
				go h.readCommands(conn)
			}
		}
	}()
}

// Record takes over a file, and writes the stream to it.
func (h *Hub) Record(file io.WriteCloser) { h.add(&viewer{conn: file, isFile: true}) }

func (h *Hub) add(v *viewer) bool {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.closed || len(h.viewers) == maxViewers {
		v.conn.Close()
		return false
	}
	v.queue = make(chan *world.Frame, queueFrames)
	h.viewers = append(h.viewers, v)
	h.watched.Store(true)
	h.running.Go(func() { h.remove(v, errors.Join(h.feed(v), v.conn.Close())) })
	return true
}

func (h *Hub) remove(v *viewer, err error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.viewers = slices.DeleteFunc(h.viewers, func(other *viewer) bool { return other == v })
	h.watched.Store(len(h.viewers) > 0)
	if _, ours := errors.AsType[frameError](err); (ours || v.isFile) && h.err == nil {
		h.err = err
	}
}

func (h *Hub) feed(v *viewer) error {
	var flags uint32
	if h.takesCommands && !v.isFile {
		flags = wire.TakesCommands
	}
	out, err := greet(v.conn, h.name, flags)
	for count := 0; err == nil; count++ {
		frame, ok := <-v.queue
		if !ok {
			return out.done()
		}
		err = out.send(frame, v.isFile && count%keyFrameInterval == 0)
		v.weight.Add(-int64(frame.Size()))
		h.sent.Add(1)
	}
	return err
}

func (h *Hub) readCommands(in io.Reader) {
	var data [wire.CommandSize]byte
	for {
		_, err := io.ReadFull(in, data[:])
		h.mutex.Lock()
		if command, ok := wire.ParseCommand(data); err == nil && ok && len(h.commands) < maxCommands {
			h.commands = append(h.commands, command)
		} else if err != nil && len(h.commands) < 2*maxCommands {
			h.commands = append(h.commands, wire.Command{Action: wire.LetGo}, wire.Command{Action: wire.Resume})
		}
		h.mutex.Unlock()
		if err != nil {
			return
		}
	}
}

// Commands returns the commands that came since the last call.
func (h *Hub) Commands() []wire.Command {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	commands := h.commands
	h.commands = nil
	return commands
}

// Watched reports whether there is a viewer.
func (h *Hub) Watched() bool { return h.watched.Load() }

// Wants reports whether any viewer has room for a frame. If none has, they have all missed one.
func (h *Hub) Wants() bool {
	if !h.Watched() {
		return false
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if slices.ContainsFunc(h.viewers, func(v *viewer) bool { return !v.full() }) {
		return true
	}
	for _, v := range h.viewers {
		v.missed = true
	}
	return false
}

// Send queues a frame, and never waits. A viewer that is too far behind misses it, and is told of the gap.
func (h *Hub) Send(frame *world.Frame) {
	size := int64(frame.Size())
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for _, v := range h.viewers {
		if h.closed || v.full() {
			v.missed = true
			continue
		}
		queued := frame
		if v.missed {
			queued, v.missed = afterGap(frame), false
		}
		v.weight.Add(size)
		v.queue <- queued
	}
}

// Wait returns once there is a viewer, and with keepUp, once no viewer would miss a frame.
func (h *Hub) Wait(ctx context.Context, keepUp bool) error {
	for {
		h.mutex.Lock()
		ready, err := len(h.viewers) > 0 && !(keepUp && slices.ContainsFunc(h.viewers, (*viewer).full)), h.err
		h.mutex.Unlock()
		if ready || err != nil {
			return err
		}
		if err := wait.For(ctx, 10*time.Millisecond); err != nil {
			return err
		}
	}
}

// Close ends every stream, after sending what is queued to the viewers that keep
// reading. It reports a frame that could not be encoded, or a file that could not be written.
func (h *Hub) Close() error {
	h.mutex.Lock()
	viewers := slices.Clone(h.viewers)
	for _, v := range viewers {
		if !h.closed {
			close(v.queue)
		}
	}
	h.closed = true
	h.mutex.Unlock()

	ended := make(chan struct{})
	go func() {
		h.running.Wait()
		close(ended)
	}()
	h.cutOffWhenStalled(viewers, ended)
	if <-ended; h.listener != nil {
		h.listener.Close()
	}
	return h.err
}

func (h *Hub) cutOffWhenStalled(viewers []*viewer, ended <-chan struct{}) {
	for before := int64(-1); before != h.sent.Load(); {
		before = h.sent.Load()
		select {
		case <-ended:
			return
		case <-time.After(linger):
		}
	}
	for _, v := range viewers {
		if !v.isFile {
			v.conn.Close()
		}
	}
}
