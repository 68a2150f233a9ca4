package wire

import (
	"encoding/binary"

	"github.com/physbed/physbed/world"
)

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
	data, _ := binary.Append(nil, le, c) // it has a fixed size
	return data
}

// ParseCommand reports false for a command that a host must ignore.
func ParseCommand(data [CommandSize]byte) (c Command, ok bool) {
	_, err := binary.Decode(data[:], le, &c)
	return c, err == nil && c.Action >= Pause && c.Action <= LetGo && world.Finite(c.Point) && world.Finite(c.Target)
}
