package wire

import "github.com/physbed/physbed/world"

// CommandSize is the size of a command in bytes.
const CommandSize = 64

// Action is what a command asks of a host.
type Action uint32

// The actions.
const (
	Pause  Action = 1 + iota
	Resume        // undoes Pause
	Step          // take Count steps, and stay paused
	Grab          // pull the Point of Body towards Target
	LetGo         // undoes Grab
)

// Command goes from a viewer to a host that asked for commands.
type Command struct {
	Action Action
	Count  uint32
	Body   world.ID
	Point  world.Vec3 // in the body's space
	Target world.Vec3 // in world space
}

// Bytes is the command's form on the wire.
func (c Command) Bytes() []byte {
	data := le.AppendUint64(le.AppendUint32(le.AppendUint32(nil, uint32(c.Action)), c.Count), uint64(c.Body))
	data = append(data, make([]byte, CommandSize-len(data))...)
	putReals(data[16:], 8, c.Point[:])
	putReals(data[40:], 8, c.Target[:])
	return data
}

// ParseCommand reports false for a command that a host must ignore.
func ParseCommand(data [CommandSize]byte) (Command, bool) {
	c := Command{Action: Action(le.Uint32(data[:])), Count: le.Uint32(data[4:]), Body: world.ID(le.Uint64(data[8:]))}
	getReals(getReals(data[16:], 8, c.Point[:]), 8, c.Target[:])
	return c, c.Action >= Pause && c.Action <= LetGo && world.Finite(c.Point) && world.Finite(c.Target)
}
