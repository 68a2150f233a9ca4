package broadcast

import (
	"bytes"
	"testing"

	"github.com/physbed/physbed/internal/wire"
	"github.com/physbed/physbed/world"
)

func FuzzCommands(f *testing.F) {
	f.Add(append(wire.Command{Action: wire.Grab, Body: 3, Target: world.Vec3{1, 2, 3}}.Bytes(), wire.Command{Action: wire.Pause}.Bytes()...), uint8(200))
	f.Fuzz(func(t *testing.T, data []byte, times uint8) {
		hub := NewHub("game", true)
		hub.readCommands(bytes.NewReader(bytes.Repeat(data, int(times))))
		commands := hub.Commands()
		if len(commands) > maxCommands+2 || commands[len(commands)-1].Action != wire.Resume {
			t.Fatalf("a viewer that left gave %d commands, the last being %+v", len(commands), commands[len(commands)-1])
		}
		for _, c := range commands {
			if c.Action < wire.Pause || c.Action > wire.LetGo || !world.Finite(c.Point) || !world.Finite(c.Target) {
				t.Fatalf("the game was given %+v", c)
			}
		}
	})
}
