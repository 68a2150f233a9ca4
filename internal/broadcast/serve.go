package broadcast

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/physbed/physbed/internal/wait"
	"github.com/physbed/physbed/world"
)

// Playback says how a source is served.
type Playback struct {
	Speed float64 // 1 is real time, and 0 as fast as the viewer reads
	Loop  bool    // a seekable source starts again at its end
	Once  bool    // serving a seekable source ends with its first viewer
	Sent  func()  // called for each frame, from any goroutine
}

// Serve serves a source until it or ctx ends, and closes the listener. Each viewer
// of a seekable source gets all of it, from the start. A live one is read while it has viewers.
func Serve(ctx context.Context, listener Listener, from world.Source, playback Playback) error {
	if stored, ok := from.(world.Seekable); ok {
		return playback.serveStored(ctx, listener, stored)
	}
	hub := NewHub(from.Info().Name, false)
	hub.Serve(listener)
	return errors.Join(playback.relay(ctx, hub, from.(world.Live)), hub.Close())
}

func (p Playback) relay(ctx context.Context, hub *Hub, from world.Live) error {
	// A simulation, and input that has an end, can wait for its viewers. A game can't.
	clock, keepUp := pacer{speed: p.Speed}, !from.Info().Endless
	if simulation, ok := from.(interface{ SetSpeed(float64) }); ok {
		simulation.SetSpeed(p.Speed)
		clock.speed, keepUp = 0, true
	}
	for {
		if err := hub.Wait(ctx, keepUp); err != nil {
			return err
		}
		frame, err := from.Next(ctx)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && !frame.WallTime.Known && frame.Consistency == "" {
			err = clock.wait(ctx, frame)
		}
		if err != nil {
			return err
		}
		hub.Send(frame)
		p.Sent()
	}
}

func (p Playback) serveStored(ctx context.Context, listener Listener, from world.Seekable) error {
	var playing sync.WaitGroup
	defer playing.Wait()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer listener.Close()
	context.AfterFunc(ctx, func() { listener.Close() })
	seats := make(chan struct{}, maxViewers)
	for {
		seats <- struct{}{}
		conn, err := listener.Accept()
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err != nil {
			return err
		}
		if p.Once {
			return p.play(ctx, conn, from)
		}
		playing.Go(func() {
			if err := p.play(ctx, conn, from); err != nil {
				stop(err)
			}
			<-seats
		})
	}
}

// play serves one viewer. Its leaving is no error.
func (p Playback) play(ctx context.Context, conn io.WriteCloser, from world.Seekable) error {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	clock := pacer{speed: p.Speed}
	out, err := greet(conn, from.Info().Name, 0)
	for count := 0; err == nil && (count < from.Len() || p.Loop && count > 0); count++ {
		frame, readErr := from.Frame(count % from.Len())
		if readErr != nil {
			return readErr
		}
		if count > 0 && count%from.Len() == 0 {
			frame = afterGap(frame)
		}
		if err = clock.wait(ctx, frame); err == nil {
			err = out.send(frame, false)
			p.Sent()
		}
	}
	if err == nil {
		err = out.done()
	}
	if _, ours := errors.AsType[frameError](err); ours {
		return err
	}
	return nil
}

// pacer spaces frames out by their own time step.
type pacer struct {
	speed float64
	due   time.Time
}

func (p *pacer) wait(ctx context.Context, frame *world.Frame) error {
	if p.speed == 0 || frame.SubStep.Known {
		return ctx.Err()
	}
	const usualStep, catchUp = 1.0 / 60, 100 * time.Millisecond
	step := frame.Dt.Value
	if !(step > 0 && step <= 1) {
		step = usualStep
	}
	if time.Since(p.due) > catchUp {
		p.due = time.Now()
	}
	early := time.Until(p.due)
	p.due = p.due.Add(time.Duration(step / p.speed * float64(time.Second)))
	return wait.For(ctx, early)
}
