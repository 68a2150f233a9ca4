package snoopclient

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
)

func TestAGameAtABreakpointInItsSolverIsRead(t *testing.T) {
	game := startZoo(t, zooProgram(t, "bullet"))
	gdb := testkit.Start(t, testkit.Need(t, "gdb"), "-nx", "-q", "-readnever", "-p", strconv.Itoa(game.Pid()),
		"-ex", "break iterated", "-ex", `echo armed\n`, "-ex", "continue", "-ex", `echo halted\n`)
	hear := func(word string) {
		for gdb.Line() != word {
			continue
		}
	}
	hear("armed")
	game.do("debug")
	hear("halted")
	frame := nextFrame(t, game.attach(Options{}))
	requireSameWorld(t, frame, game.truth)
	requireSolverGuesses(t, frame, game.truth)
	if process, _ := memory.OpenProcess(game.Pid()); frame.Consistency != world.Stopped || process.State() != memory.Halted {
		t.Errorf("the frame is %s", frame.Consistency)
	}
}

// viewed is what TestViewer saw.
type viewed struct {
	Origin   string
	Labels   []string
	Friction []float64
	Door     [][2]world.Vec3 // the place and velocity of a hinge's second body
	Selected []world.Ref
}

// TestViewer stands for the window when gdb starts this test program as physbed.
func TestViewer(t *testing.T) {
	if flag.NArg() != 2 || flag.Arg(1) != "gdb:" {
		return
	}
	conn, err := net.FileConn(os.Stdin)
	if err != nil {
		t.Fatal(err)
	}
	source := Debug(conn, Options{})
	defer source.Close()
	var seen viewed
	for {
		frame, err := source.Next(t.Context())
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if door := frame.Body(frame.Joints[0].B); frame.SubStep.Known {
			seen.Labels, seen.Friction = append(seen.Labels, frame.SubStep.Value.Label), append(seen.Friction, frame.Bodies[1].Shapes[0].Friction.Value)
			seen.Door = append(seen.Door, [2]world.Vec3{door.Position, door.LinearVelocity})
		}
	}
	for seen.Origin = source.Info().Origin; len(source.Selections()) > 0; {
		seen.Selected = append(seen.Selected, <-source.Selections())
	}
	text, _ := json.Marshal(seen)
	if err := os.WriteFile(flag.Arg(0), text, 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestTheViewFollowsGdb(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for serve, origin := range map[string]string{"off": "under gdb", "on": "through gdb"} {
		t.Run(origin, func(t *testing.T) {
			folder := t.TempDir()
			script := fmt.Sprintf(`source %s/sdk/physbed_gdb.py
set physbed-program %s
set physbed-serve-memory %s
shell echo debug > input
break iterated
run < input > printed
physbed -test.run=^TestViewer$ seen
stepi
continue
continue
physbed select ball
physbed select *door
python
try: gdb.execute("physbed select &placed")
except gdb.error as error: print(error)
end
set var *(float*)((char*)crate + %d) = 0.875
delete
continue
`, testkit.Root(t), self, serve, frictionOffset(t))
			if err := os.WriteFile(filepath.Join(folder, "commands"), []byte(script), 0o600); err != nil {
				t.Fatal(err)
			}
			gdb := exec.CommandContext(t.Context(), testkit.Need(t, "gdb"), "-nx", "-batch", "-x", "commands", zooProgram(t, "bullet"))
			gdb.Dir = folder
			output, err := gdb.CombinedOutput() // waits for the viewer too, which shares the output
			var seen viewed
			text, _ := os.ReadFile(filepath.Join(folder, "seen"))
			if err := errors.Join(err, json.Unmarshal(text, &seen)); err != nil || !strings.Contains(string(output), "has no body, cloth or joint at") {
				t.Fatalf("%v\n%s", err, output)
			}
			printed, _ := os.ReadFile(filepath.Join(folder, "printed"))
			checkViewed(t, seen, strings.Split(string(printed), "\n"), origin)
		})
	}
}

func frictionOffset(t *testing.T) int {
	frame := nextFrame(t, startZoo(t, zooProgram(t, "bullet")).attach(Options{}))
	field, err := frame.Bodies[1].Raw.Type.Lookup("m_friction")
	if err != nil {
		t.Fatal(err)
	}
	return field.Offset
}

func checkViewed(t *testing.T, seen viewed, printed []string, origin string) {
	c := &comparison{t: t, of: "under gdb"}
	// Three iterations and an edit changed something; stepping one instruction and selecting did not.
	c.exact("friction at each sub-step", seen.Friction, []float64{0.5, 0.5, 0.5, 0.875})
	c.exact("the selections", seen.Selected, []world.Ref{world.BodyRef(3), {Kind: world.KindJoint, ID: 1}})
	c.exact("the origin "+seen.Origin, strings.HasSuffix(seen.Origin, origin), true)
	if t.Failed() {
		return
	}
	c.exact("the label "+seen.Labels[0], strings.HasPrefix(seen.Labels[0], "iterated at scene.h:"), true)
	for i, door := range seen.Door[:3] {
		want := parseTruth(t, printed[1+i])
		address := want.Constraints[0].B
		object := want.Objects[slices.IndexFunc(want.Objects, func(o trueObject) bool { return o.Address == address })]
		for _, body := range want.Solver {
			if body.Address == address {
				object.Linear = body.Linear
			}
		}
		c.near("the door's velocity", door[1], object.Linear, 1e-6)
		c.near("the door's place", door[0], object.Position.Add(object.Linear.Mul(want.Dt)), 1e-6)
		c.exact("moving in each iteration", door[0] != seen.Door[(i+1)%3][0], true)
	}
}
