package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/physbed/physbed/internal/wait"
	"github.com/physbed/physbed/snoopclient/stream"
	"github.com/physbed/physbed/world"
)

// piped makes a stream.FrameReader a live source, by reading on a goroutine of its own.
type piped struct {
	name   string
	frames chan *world.Frame
	close  context.CancelFunc

	mutex sync.Mutex
	info  world.Info
	err   error // why frames was closed
}

func newPiped(name string, reader stream.FrameReader) *piped {
	ctx, cancel := context.WithCancel(context.Background())
	p := &piped{name: name, frames: make(chan *world.Frame), close: cancel}
	go p.pump(ctx, reader)
	return p
}

func (p *piped) pump(ctx context.Context, reader stream.FrameReader) {
	defer close(p.frames)
	for {
		frame, err := reader.Next()
		if err != nil && !errors.Is(err, io.EOF) {
			err = fmt.Errorf("read %s: %w", p.name, err)
		}
		p.mutex.Lock()
		p.info, p.err = reader.Info(), err
		p.mutex.Unlock()
		if err != nil {
			return
		}
		select {
		case p.frames <- frame:
		case <-ctx.Done():
			return
		}
	}
}

func (p *piped) Info() world.Info {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	info := p.info
	info.Name, info.Origin = p.name, "Read from "+p.name
	if p.err != nil {
		info.Status = "The input ended"
	}
	return info
}

func (p *piped) Next(ctx context.Context) (*world.Frame, error) {
	return wait.Next(ctx, p.frames, func() error { return cmp.Or(p.err, io.EOF) })
}

func (p *piped) Close() error {
	p.close()
	return nil
}
