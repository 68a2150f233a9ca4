package stream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/physbed/physbed/internal/plain"
	"github.com/physbed/physbed/internal/wait"
	"github.com/physbed/physbed/internal/wire"
	"github.com/physbed/physbed/world"
)

const (
	retryInterval = 200 * time.Millisecond
	quietAfter    = 2 * time.Second
	maxWorlds     = 16
)

// startGrace is how long Open waits for a game that was started a moment before.
var startGrace = 2 * time.Second

// Options say how a source behaves.
type Options struct {
	// Patient sources open at once, wait for a game that isn't there yet or has
	// gone, and say so in their status. Others fail, or end with their game.
	Patient bool
	// Wait is how long others wait for a game that isn't there yet. Zero is two seconds.
	Wait time.Duration
}

// Source is a game's stream, as a [world.Live].
type Source struct {
	address string
	dial    dialer
	patient bool
	frames  chan *world.Frame
	stop    context.CancelFunc
	stopped chan struct{}
	err     error // why frames was closed

	mutex    sync.Mutex
	info     world.Info
	status   string    // why there is no connection
	heard    time.Time // when the last frame came; zero while one waits to be taken
	commands chan wire.Command
}

// Open connects to "tcp://HOST:PORT" or "shm:NAME". ctx bounds only the connecting.
func Open(ctx context.Context, address string, options Options) (*Source, error) {
	address, dial, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	s := &Source{address: address, dial: dial, patient: options.Patient, frames: make(chan *world.Frame, 2), stopped: make(chan struct{})}
	s.status = s.waiting(errAbsent)
	var conn io.ReadWriteCloser
	if !s.patient {
		if conn, err = s.connectSoon(ctx, cmp.Or(options.Wait, startGrace)); err != nil {
			return nil, fmt.Errorf("connect to %s: %w", address, err)
		}
		s.status = ""
	}
	life, stop := context.WithCancel(context.Background())
	s.stop = stop
	go func() {
		defer close(s.stopped)
		defer close(s.frames)
		if s.patient {
			s.receiveForever(life)
		} else {
			s.receiveOnce(life, conn)
		}
	}()
	return s, nil
}

func (s *Source) connect(ctx context.Context) (io.ReadWriteCloser, error) {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, err := s.dial(limited)
	if err != nil && limited.Err() != nil {
		return nil, cmp.Or(ctx.Err(), errNoAnswer())
	}
	return conn, err
}

func (s *Source) connectSoon(ctx context.Context, limit time.Duration) (io.ReadWriteCloser, error) {
	for start := time.Now(); ; {
		conn, err := s.connect(ctx)
		if !errors.Is(err, errAbsent) {
			return conn, err
		}
		if time.Since(start) >= limit {
			return nil, fmt.Errorf("%w; start the game with physbed's SDK, or check the address", err)
		}
		if err := wait.For(ctx, retryInterval/4); err != nil {
			return nil, err
		}
	}
}

func (s *Source) waiting(why error) string {
	if errors.Is(why, errAbsent) {
		return "Waiting for a game to stream on " + s.address
	}
	return fmt.Sprintf("Waiting for %s: %v", s.address, why)
}

func (s *Source) receiveOnce(ctx context.Context, conn io.ReadWriteCloser) {
	err := s.receive(ctx, conn, false)
	if s.setStatus("The stream ended"); !errors.Is(err, io.EOF) && ctx.Err() == nil {
		s.err = fmt.Errorf("read %s: %w", s.address, err)
	}
}

func (s *Source) receiveForever(ctx context.Context) {
	for seen, pause := false, time.Duration(0); wait.For(ctx, pause) == nil; {
		conn, err := s.connect(ctx)
		if pause = retryInterval; err == nil {
			err, seen, pause = s.receive(ctx, conn, seen), true, 5*retryInterval
		}
		switch {
		case errors.Is(err, io.EOF):
			s.setStatus("The stream ended; waiting for the game to come back")
		case !seen || !errors.Is(err, errAbsent):
			s.setStatus(s.waiting(err))
		}
	}
}

func (s *Source) setStatus(status string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.status, s.commands, s.heard = status, nil, time.Now()
}

// receive reads one connection to its end, and closes it.
func (s *Source) receive(ctx context.Context, conn io.ReadWriteCloser, gap bool) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer conn.Close()
	context.AfterFunc(ctx, func() { conn.Close() })
	dog := newWatchdog(conn, !s.patient)
	defer dog.disarm()
	reader := NewReader(dog)
	reader.progress = dog.disarm

	s.setStatus("")
	if err := reader.start(); err != nil {
		return err
	}
	if reader.takesCommands {
		s.startCommands(ctx, conn)
	}
	last := map[int]*world.Frame{} // of each world
	for {
		frame, err := reader.Next()
		s.update(reader.Info(), time.Time{})
		if err != nil {
			return err
		}
		frame.Gap, gap = frame.Gap || gap, false
		if before := last[frame.Settings.World]; before != nil {
			frame.Events = append(frame.Events, world.Arrivals(before, frame)...)
		} else if len(last) == maxWorlds {
			clear(last)
		}
		last[frame.Settings.World] = frame
		select {
		case s.frames <- frame:
			s.update(reader.Info(), time.Now())
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *Source) update(info world.Info, heard time.Time) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.info, s.heard = info, heard
}

func (s *Source) startCommands(ctx context.Context, out io.Writer) {
	commands := make(chan wire.Command, 256)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.commands = commands
	go func() {
		for {
			select {
			case command := <-commands:
				_, _ = out.Write(command.Bytes()) // the reading side reports a host that has gone
			case <-ctx.Done():
				return
			}
		}
	}()
}

// TakesCommands reports whether the host that is connected asked for commands.
func (s *Source) TakesCommands() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.commands != nil
}

// Send queues a command for the host, and never waits.
func (s *Source) Send(command wire.Command) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.commands == nil {
		return errors.New("this stream takes no commands: only a host that asks for them does")
	}
	select {
	case s.commands <- command:
		return nil
	default:
		return errors.New("the host is not reading its commands")
	}
}

// Info implements [world.Source].
func (s *Source) Info() world.Info {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	info := s.info
	info.Warnings, info.Endless, info.Status = slices.Clone(info.Warnings), true, s.status
	if info.Name, info.Origin = plain.Line(info.Name, 80), "Streamed from "+s.address; info.Name == "" {
		info.Name = s.address
	} else {
		info.Origin = fmt.Sprintf("Streamed from %s (%s)", info.Name, s.address)
	}
	if info.Status == "" && !s.heard.IsZero() && time.Since(s.heard) > quietAfter {
		info.Status = "Connected, but no frames are coming: the game may be paused or at a breakpoint"
	}
	return info
}

// Next implements [world.Live].
func (s *Source) Next(ctx context.Context) (*world.Frame, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return wait.Next(ctx, s.frames, func() error { return cmp.Or(s.err, io.EOF) })
}

// Close implements [world.Source].
func (s *Source) Close() error {
	s.stop()
	<-s.stopped
	return nil
}
