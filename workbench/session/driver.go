package session

import (
	"github.com/physbed/physbed/internal/wire"
	"github.com/physbed/physbed/workbench/work"
	"github.com/physbed/physbed/world"
)

// Driver controls a live source that runs only while it is watched, as a simulation
// does. The player pauses and steps it, instead of letting it run ahead.
type Driver interface {
	SetPaused(paused bool)
	// StepOnce makes one more frame while it is paused.
	StepOnce()
	// SetSpeed scales its pace; 1 is real time.
	SetSpeed(speed float64)
}

// Driver is nil unless the source is a simulation or a connected [Host].
func (s *Session) Driver() Driver {
	if host := s.Host(); host != nil {
		return host
	}
	driver, _ := s.Source.(Driver)
	return driver
}

// Host drives a stream whose sender asked for commands. A game never does.
// It belongs to the owner's goroutine.
type Host struct {
	source commandTaker
	scope  *work.Scope
	paused bool
}

type commandTaker interface {
	TakesCommands() bool
	Send(wire.Command) error
}

func newHost(scope *work.Scope, source world.Source) *Host {
	streamed, _ := source.(commandTaker)
	return &Host{source: streamed, scope: scope}
}

// Host is nil unless such a sender is connected.
func (s *Session) Host() *Host {
	if s.host.connected() {
		return s.host
	}
	return nil
}

func (h *Host) connected() bool { return h.source != nil && h.source.TakesCommands() }

// checkConnection follows a host that resumes by itself when its viewer leaves.
func (h *Host) checkConnection() { h.paused = h.paused && h.connected() }

func (h *Host) send(command wire.Command) { h.scope.Report(h.source.Send(command)) }

// SetPaused implements [Driver].
func (h *Host) SetPaused(paused bool) {
	switch {
	case paused && !h.paused:
		h.send(wire.Command{Action: wire.Pause})
	case !paused && h.paused:
		h.send(wire.Command{Action: wire.Resume})
	}
	h.paused = paused
}

// StepOnce implements [Driver].
func (h *Host) StepOnce() {
	h.paused = true
	h.send(wire.Command{Action: wire.Step, Count: 1})
}

// SetSpeed does nothing: a host keeps its own pace.
func (*Host) SetSpeed(float64) {}

// Pull pulls a point, in a body's space, towards a target until [Host.LetGo].
func (h *Host) Pull(body world.ID, point, target world.Vec3) {
	h.send(wire.Command{Action: wire.Grab, Body: body, Point: point, Target: target})
}

// LetGo ends a pull.
func (h *Host) LetGo() { h.send(wire.Command{Action: wire.LetGo}) }
