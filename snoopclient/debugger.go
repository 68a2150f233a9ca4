package snoopclient

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"github.com/physbed/physbed/internal/wait"
	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// Debugged is a game under gdb, whose end of the connection is sdk/physbed_gdb.py.
// Each stop that changed something is a frame, and gdb waits until it is taken.
type Debugged struct {
	shownInfo
	link       debuggerLink
	options    Options
	frames     chan *world.Frame
	selections chan world.Ref
	cancel     context.CancelFunc
	ended      error // set before frames is closed

	pid     int
	direct  *memory.Process // nil when only gdb may read the game
	worlds  *worlds
	yielded sequence
	last    *world.Frame // of a stop
	stops   int          // since the last frame of a running game
}

// debuggerEvent is one line from gdb.
type debuggerEvent struct {
	Event string `json:"event"` // "stop", "select", "run" or "exit"
	Pid   int    `json:"pid"`
	Name  string `json:"name"`
	Where string `json:"where"`
	Serve bool   `json:"serve"` // read through gdb even where that isn't needed
	// Address and Size are those of the object to select.
	Address uint64 `json:"address"`
	Size    uint64 `json:"size"`
}

// Debug takes over a connection to gdb.
func Debug(conn net.Conn, options Options) *Debugged {
	ctx, cancel := context.WithCancel(context.Background())
	d := &Debugged{
		link: debuggerLink{conn: conn, in: bufio.NewReader(conn)}, options: options, cancel: cancel, yielded: newSequence(),
		frames: make(chan *world.Frame, 64), selections: make(chan world.Ref, 16),
	}
	d.PickWorld(options.World)
	d.setInfo(world.Info{Name: "gdb", Origin: "Snooping under gdb", Status: "Waiting for the game to stop in gdb", Endless: true})
	go func() {
		defer close(d.frames)
		if d.ended = d.serve(ctx); errors.Is(d.ended, io.EOF) || ctx.Err() != nil {
			d.ended = io.EOF
			d.setStatus("gdb has ended")
		}
	}()
	return d
}

func (d *Debugged) serve(ctx context.Context) error {
	var nextSample time.Time // zero while the game doesn't run
	for {
		event, err := d.link.next(nextSample)
		switch {
		case errors.Is(err, os.ErrDeadlineExceeded):
			nextSample = d.sample(ctx)
		case err != nil:
			return err
		case event.Event == "run" && d.direct != nil:
			// Most of gdb's steps end sooner than this, and so add only their stops.
			nextSample = time.Now().Add(250 * time.Millisecond)
		case event.Event == "exit":
			nextSample, d.worlds = time.Time{}, nil
			d.setStatus("The game exited")
		case event.Event == "stop" || event.Event == "select":
			nextSample = time.Time{}
			problem := ""
			if err := d.stopped(ctx, event); err != nil {
				problem = err.Error()
			}
			if err := d.link.send(map[string]string{"done": problem}); err != nil {
				return err
			}
		}
	}
}

// sample follows a game that runs on, and says when to do so again.
func (d *Debugged) sample(ctx context.Context) time.Time {
	due := time.Now().Add(d.options.period())
	if d.worlds == nil || len(d.frames) > 0 {
		return due
	}
	s := d.worlds.shown
	frame, err := s.read(d.direct.State, d.options.period())
	if err == nil && s.changed && frame.Consistency != world.Stopped {
		d.stops = 0
		d.setStatus("")
		d.frames <- d.yielded.next(s)
	}
	if err == nil && !s.changed {
		d.follow(ctx)
	}
	return due.Add(d.options.backOff(s.intruded))
}

// follow looks for a world that has changed, since the one on show has not.
func (d *Debugged) follow(ctx context.Context) {
	if d.worlds.searchDue() {
		_ = d.worlds.adopt(d.worlds.search(ctx)) // the world on show stays, whatever is wrong with another
	}
	if d.worlds.follow(d.pickedWorld()) {
		d.last = nil
	}
	d.setWorlds(d.worlds.list())
}

func (d *Debugged) stopped(ctx context.Context, event debuggerEvent) error {
	frame, err := d.read(ctx, event)
	if errors.Is(err, kit.ErrWorldGone) {
		frame, err = d.read(ctx, event)
	}
	if err != nil {
		d.setStatus("Waiting: " + err.Error())
		return err
	}
	label := event.Where
	if d.worlds.shown.addSolver(frame, true) {
		label += ", as the solver has it so far"
	}
	d.setStatus("The game is stopped in " + event.Where)
	if !unchanged(d.last, frame) {
		frame.SubStep = world.Some(world.SubStep{Index: d.stops, Label: label})
		d.last, d.stops = frame, d.stops+1
		select {
		case d.frames <- d.yielded.next(d.worlds.shown):
		case <-ctx.Done():
		}
	}
	if event.Event == "select" {
		return d.selectAt(frame, event.Address, event.Size)
	}
	return nil
}

func (d *Debugged) read(ctx context.Context, event debuggerEvent) (*world.Frame, error) {
	if d.worlds == nil || d.worlds.shown.bodies() == 0 || event.Pid != d.pid {
		if err := d.attach(ctx, event); err != nil {
			return nil, err
		}
	}
	s := d.worlds.shown
	frame, err := s.read(alwaysHalted, 0)
	if err == nil && !s.changed {
		if d.follow(ctx); d.worlds.shown != s {
			frame, err = d.worlds.shown.read(alwaysHalted, 0)
		}
	}
	if err != nil {
		d.worlds = nil
	}
	return frame, err
}

func (d *Debugged) attach(ctx context.Context, event debuggerEvent) (err error) {
	var space memory.Space = servedMemory{&d.link, event.Pid}
	d.pid, d.direct, d.last = event.Pid, nil, nil
	origin := fmt.Sprintf("Snooped from %s (pid %d) through gdb", event.Name, event.Pid)
	if !event.Serve {
		if process, err := memory.OpenProcess(event.Pid); err == nil {
			space, d.direct = process, process
			origin = fmt.Sprintf("Snooped from %s (pid %d) under gdb", event.Name, event.Pid)
		}
	}
	if d.worlds, err = openWorlds(ctx, space, alwaysHalted, d.options); err != nil {
		return fmt.Errorf("snoop %s: %w", event.Name, err)
	}
	d.setInfo(world.Info{Name: event.Name, Origin: origin, Endless: true, Warnings: d.worlds.warnings()})
	return nil
}

// selectAt selects the object at an address, or a body within it or around it.
func (d *Debugged) selectAt(frame *world.Frame, address, size uint64) error {
	ref, ok := d.worlds.shown.world.Ref(address)
	for i := 0; !ok && i < len(frame.Bodies); i++ {
		raw := frame.Bodies[i].Raw
		ref, ok = world.BodyRef(frame.Bodies[i].ID), raw.Address-address < size || address-raw.Address < uint64(len(raw.Data))
	}
	if !ok {
		return fmt.Errorf("the world has no body, cloth or joint at %#x", address)
	}
	select {
	case d.selections <- ref:
	default: // nobody is listening
	}
	return nil
}

// Selections yields what `physbed select` names in gdb.
func (d *Debugged) Selections() <-chan world.Ref { return d.selections }

// Next implements [world.Live].
func (d *Debugged) Next(ctx context.Context) (*world.Frame, error) {
	return wait.Next(ctx, d.frames, func() error { return d.ended })
}

// Close implements [world.Source].
func (d *Debugged) Close() error {
	d.cancel()
	return d.link.conn.Close()
}

// debuggerLink carries lines of JSON both ways, and memory from gdb.
type debuggerLink struct {
	conn net.Conn
	in   *bufio.Reader
}

// next waits for an event until a deadline, or with a zero one for ever.
func (l *debuggerLink) next(deadline time.Time) (event debuggerEvent, err error) {
	_ = l.conn.SetReadDeadline(deadline) // a closed connection fails the read too
	_, err = l.in.Peek(1)
	_ = l.conn.SetReadDeadline(time.Time{})
	if err != nil {
		return event, err
	}
	line, err := l.in.ReadSlice('\n')
	if err != nil {
		return event, err
	}
	return event, json.Unmarshal(line, &event)
}

func (l *debuggerLink) send(message any) error { return json.NewEncoder(l.conn).Encode(message) }

// servedMemory reads through gdb, which may as the game's tracer where we may not.
type servedMemory struct {
	link *debuggerLink
	pid  int
}

// Mappings needs less permission than memory does.
func (m servedMemory) Mappings() ([]memory.Mapping, error) { return memory.MappingsOf(m.pid) }

func (m servedMemory) Read(ranges []memory.Range) error {
	wanted := lo.Map(ranges, func(r memory.Range, _ int) [2]uint64 { return [2]uint64{r.Address, uint64(len(r.Data))} })
	if err := m.link.send(map[string]any{"read": wanted}); err != nil {
		return err
	}
	for i, r := range ranges {
		var size uint64
		if err := binary.Read(m.link.in, binary.LittleEndian, &size); err != nil {
			return err
		}
		if size > uint64(len(r.Data)) {
			return errors.New("gdb sent more memory than was asked for")
		}
		ranges[i].Data = r.Data[:size]
		if _, err := io.ReadFull(m.link.in, ranges[i].Data); err != nil {
			return err
		}
	}
	return nil
}
