// Package sandbox forks a frame of any source into a simulation on Bullet that
// can be played with and edited. The source is never affected. Frames keep its
// units, axes, ids and names. The package may import snoopclient and world.
package sandbox

import (
	"slices"

	"github.com/physbed/physbed/sandbox/internal/fork"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/rules"
	"github.com/samber/lo"
)

// Game stands in for a game's own code, around each step. Any function may be nil.
type Game struct {
	// Steer returns bodies to change before a step: one with the id of a body
	// gives that its velocities, and one with id 0 is added.
	Steer func(*world.Frame) []world.Body
	// Tailor returns the cloths whose definitions change before a step.
	Tailor func(*world.Frame) []world.Cloth
	// Casts returns the casts to make after a step.
	Casts func(*world.Frame) []world.Cast
	// Future is what the source went on to do. The simulation is compared with it, and learns the game's filter from it.
	Future Future
	// Replay makes the simulation move, push, walk and drive what the game did in that future.
	Replay bool
}

// Sim is a running what-if, for one goroutine at a time. Close it to free the engine.
type Sim struct {
	engine  fork.World
	game    Game
	frame   *world.Frame
	start   *world.Frame // what Reset returns to
	assumed fork.Notes

	lastBody, lastJoint world.ID
	newcomers           map[world.ID]bool // bodies that the source never had
	controlled          map[world.ID]bool // by a player
	replay              replay
	hand                *hand
	probe               *probe
	jumped              bool // the next frame doesn't follow from the last by a step alone

	edits
}

// Fork starts a simulation from a frame. What is broken in it is left out or
// frozen, and [Sim.Notes] names it.
func Fork(frame *world.Frame) *Sim { return ForkGame(frame, Game{}) }

// ForkGame is like [Fork], with code that runs at each step.
func ForkGame(frame *world.Frame, game Game) *Sim {
	s := &Sim{game: game, newcomers: map[world.ID]bool{}, controlled: map[world.ID]bool{}, replay: replay{future: game.Future, forked: frame}}
	if game.Future != nil && rules.HasGameFilter(frame.Settings) {
		frame = withLaterVerdicts(frame, game.Future.samples())
	}
	s.start = fork.Complete(frame, &s.assumed)
	s.lastJoint = lo.Max(lo.Map(frame.Joints, func(j world.Joint, _ int) world.ID { return j.ID }))
	s.lastBody = max(lo.Max(lo.Map(frame.Bodies, func(b world.Body, _ int) world.ID { return b.ID })),
		lo.Max(lo.Map(frame.Cloths, func(c world.Cloth, _ int) world.ID { return c.ID })))
	s.show(s.engine.Load(s.start))
	s.frame.Log = s.Notes()
	return s
}

// Close frees the engine. Frames stay valid.
func (s *Sim) Close() { s.engine.Close() }

// Frame is the present state.
func (s *Sim) Frame() *world.Frame { return s.frame }

// Notes lists what was not carried over, or was assumed, left out or frozen.
func (s *Sim) Notes() []string {
	notes := append(s.engine.Notes(), s.assumed.Lines()...)
	if line := s.Fidelity().Describe(s.frame.Settings); line != "" {
		notes = append(notes, line)
	}
	return notes
}

// Fidelity says how closely it has followed its [Game]'s Future.
func (s *Sim) Fidelity() Fidelity { return s.replay.fidelity }

// Step advances by one time step, and returns the new frame.
func (s *Sim) Step() *world.Frame {
	var forces []world.Force
	var kicks []world.Event
	if s.game.Replay {
		d := newDraft(s.frame)
		forces = s.replay.steer(d, s.elapsed(), s.controlled)
		s.frame = d.done()
		s.engine.Steer(s.frame)
		kicks = s.kick()
	}
	s.steer()
	s.tailor()
	if s.hand != nil {
		s.engine.Hold(s.hand.body, s.hand.point, s.hand.target)
	}
	s.engine.Push(forces)
	s.engine.Step()
	frame := s.engine.Read()
	frame.Forces, frame.Events = append([]world.Force{}, forces...), kicks
	frame.Gap, s.jumped = s.jumped, false
	if s.probe != nil && frame.Time.Value > s.probe.until {
		s.probe = nil
	}
	s.show(frame)
	if s.game.Future != nil {
		s.replay.compare(frame, s.elapsed())
	}
	return frame
}

func (s *Sim) elapsed() float64 { return s.frame.Time.Value - s.start.Time.Value }

func (s *Sim) steer() {
	if s.game.Steer == nil {
		return
	}
	orders := s.game.Steer(s.frame)
	if len(orders) == 0 {
		return
	}
	d := newDraft(s.frame)
	for _, order := range orders {
		if order.ID == 0 {
			s.adopt(&order)
			d.Bodies = append(d.Bodies, order)
		} else if body := d.body(order.ID); body != nil {
			body.LinearVelocity, body.AngularVelocity = order.LinearVelocity, order.AngularVelocity
		}
	}
	s.frame = s.engine.Update(d.done())
}

func (s *Sim) tailor() {
	if s.game.Tailor == nil {
		return
	}
	for _, cloth := range s.game.Tailor(s.frame) {
		d := newDraft(s.frame)
		d.defineCloth(cloth.ID, cloth.ClothDef)
		s.frame = s.engine.Update(d.done())
	}
}

// adopt gives a new body its id, and whatever its definition lacks.
func (s *Sim) adopt(body *world.Body) {
	s.lastBody++
	body.ID, s.newcomers[s.lastBody] = s.lastBody, true
	body.BodyDef = fork.CompleteBody(body, s.frame.Settings, &fork.Notes{})
}

// show finishes a frame that the engine has just made.
func (s *Sim) show(frame *world.Frame) {
	frame.Casts, frame.Lines = nil, nil
	if s.game.Casts != nil {
		frame.Casts = s.game.Casts(frame)
	}
	if s.probe != nil {
		frame.Casts = append(frame.Casts, s.probe.cast)
	}
	s.engine.Cast(frame.Casts)
	if s.hand != nil {
		frame.Lines = s.hand.line(frame)
	}
	s.frame = frame
}

// Reset returns to the moment of the fork. Edited properties stay as they are,
// and so does all that was done before the first step.
func (s *Sim) Reset() { s.Rewind(s.start) }

// Rewind goes on from one of the simulation's earlier frames. Edits to
// properties hold at all times, while what was moved, thrown or added later is forgotten.
func (s *Sim) Rewind(frame *world.Frame) {
	s.hand, s.probe, s.jumped = nil, nil, false
	clear(s.controlled)
	s.done = slices.DeleteFunc(s.done, func(e *edit) bool { return !e.lasting && e.index > frame.Index })
	s.undone = slices.DeleteFunc(s.undone, func(e *edit) bool { return !e.lasting })
	d := newDraft(frame)
	for _, entry := range s.journal {
		entry.change(d)
	}
	s.show(s.engine.Load(d.done()))
	s.frame.Gap = true
}
