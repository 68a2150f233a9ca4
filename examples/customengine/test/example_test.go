// Package test tests the Tumble example from end to end.
package test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/physbed/physbed/analysis/usage"
	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/internal/wire"
	"github.com/physbed/physbed/snoopclient/objectfile"
	"github.com/physbed/physbed/snoopclient/stream"
	"github.com/physbed/physbed/snoopclient/testgames/tumble"
	"github.com/physbed/physbed/workbench/source"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func options(t testing.TB) source.Options {
	return source.Options{Schema: tumble.Schema(t), Adapter: tumble.Adapter(t)}
}

func read(t testing.TB, name string, options source.Options) (*world.Frame, error) {
	opened, err := source.Open(t.Context(), name, options)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return source.One(t.Context(), opened, 0)
}

func mustRead(t testing.TB, name string, options source.Options) *world.Frame {
	t.Helper()
	frame, err := read(t, name, options)
	check(t, err)
	return frame
}

// printed is what the game says of a body.
type printed struct {
	id       world.ID
	position world.Vec3
	name     string
}

func parseBodies(lines []string) (bodies []printed) {
	for _, line := range lines {
		words := strings.SplitN(line, " ", 5)
		id, err := strconv.Atoi(words[0])
		if err != nil || len(words) < 5 || !strings.Contains(words[1], "0x") {
			continue // it is gdb's
		}
		b := printed{id: world.ID(id), name: words[4]}
		for i := range b.position {
			b.position[i], _ = strconv.ParseFloat(words[i+1], 64)
		}
		bodies = append(bodies, b)
	}
	return bodies
}

func awaitBodies(game *testkit.Process) []printed {
	var lines []string
	for line := game.Line(); line != "ready"; line = game.Line() {
		lines = append(lines, line)
	}
	return parseBodies(lines)
}

func start(t testing.TB, program string, args ...string) (game *testkit.Process, name string, bodies []printed) {
	game = testkit.Start(t, program, append(args, "--wait")...)
	return game, "pid:" + strconv.Itoa(game.Pid()), awaitBodies(game)
}

func wantBodies(t *testing.T, frame *world.Frame, want []printed) {
	t.Helper()
	if len(frame.Bodies) != len(want) || len(want) == 0 || len(frame.Notes) > 0 {
		t.Fatalf("%d bodies, and the game printed %d; notes: %q", len(frame.Bodies), len(want), frame.Notes)
	}
	for i, body := range frame.Bodies {
		if got := (printed{body.ID, body.Position, body.Name}); got != want[i] {
			t.Errorf("got %v, and the game printed %v", got, want[i])
		}
	}
}

func named(t *testing.T, frame *world.Frame, name string) *world.Body {
	t.Helper()
	ref, err := frame.FindBody(name)
	check(t, err)
	return frame.Body(ref.ID)
}

func wantFields(t *testing.T, frame *world.Frame, want map[string]string) {
	t.Helper()
	root := frame.Raw.Node("", frame)
	for path, text := range want {
		if node, ok := root.Find(path); !ok || !strings.HasPrefix(node.String(), text) {
			t.Errorf("%s is %q (found: %v), want %q", path, node, ok, text)
		}
	}
}

// wantLevel holds a frame to what level.cpp builds.
func wantLevel(t *testing.T, frame *world.Frame) {
	t.Helper()
	link, hill, pool := named(t, frame, "link 2"), named(t, frame, "hill").Shapes[0], named(t, frame, "pool").Shapes[0]
	hinge := frame.Joints[2]
	for what, holds := range map[string]bool{
		"capsule":     link.Shapes[0].Type == world.Capsule && link.Shapes[0].Radius == float64(float32(0.08)) && link.Shapes[0].Mask == math.MaxUint32&^4,
		"mass":        link.Mass == world.Some(2500*0.25*0.25*0.25) && link.Motion == world.Dynamic,
		"heightfield": hill.Type == world.Heightfield && hill.Mesh.Grid.Rows == 17 && hill.Mesh.Vertices[17*8+8][1] == 1,
		"hull":        len(named(t, frame, "lamp").Shapes[0].Mesh.Vertices) == 6,
		"sensor":      pool.Sensor && named(t, frame, "paddle").Motion == world.Kinematic,
		"hinge":       len(frame.Joints) == 8 && hinge.Type == world.HingeJoint && hinge.B == link.ID && float32(hinge.Limits.Value[1]) == 1.2,
		"free hinge":  !frame.Joints[0].Limits.Known,
		"contact":     len(frame.Contacts) > 0 && frame.Body(frame.Contacts[0].A) != nil,
		"cast":        len(frame.Casts) == 1 && frame.Casts[0].Tag == "range finder" && frame.Casts[0].Hit != nil,
		"gravity":     float32(frame.Settings.Gravity.Value[1]) == -9.81,
	} {
		if !holds {
			t.Errorf("the %s is not as the level built it", what)
		}
	}
	wantFields(t, frame, map[string]string{
		"":                               "the yard at step 40",
		"materials[1].second.sound.clip": "sounds/stone_on_stone.wav",
		"materials[0]":                   "rubber: rubber",
		"shapes":                         "9 items",
		"bodies[3]":                      "tumble::Body: link 0, dynamic, 39.0625 kg",
		"bodies[3].id":                   "4",
		"bodies[3].options":              "NeverSleeps",
		"bodies[3].colliders[0].shape.halfHeight": "0.17",
		"bodies[3].colliders[0].material.name":    "stone",
		"bodies[3].colliders[0].filter.group":     "Chain",
		"bodies[1].colliders[0].shape.heights":    "289 items",
		"bodies[19].gameplay.loot.item":           "19",
		"joints[1].limits.upper":                  "1.2",
		"joints[1].motor":                         "none",
		"joints[0].b.name":                        "link 0",
		"actors[1].ammunition[2].name":            "ball 2",
		"actors[4].nearest._2":                    "2.",
		"broadPhase.proxies[0].tagged.name":       "floor",
		"statistics.events":                       "6 items",
		"events":                                  "the last ",
	})
}

func TestTheExampleReachesFortyClassesAndThreeHundredFields(t *testing.T) {
	classes, fields := 0, 0
	for _, class := range tumble.Types(t).Types() {
		if class.Kind == prop.Struct && tumble.Types(t).Header(class) != "" {
			classes, fields = classes+1, fields+len(class.Fields)
		}
	}
	if classes < 40 || fields < 300 || len(tumble.Types(t).Warnings) > 0 {
		t.Errorf("%d classes, %d fields, warnings %q", classes, fields, tumble.Types(t).Warnings)
	}
}

func sanitized(t *testing.T) string {
	return tumble.Sanitized(t, "round_trip", "test/testdata/round_trip.cpp")
}

func TestGeneratedCodeRoundTripsTheWorldUnderSanitizers(t *testing.T) {
	t.Parallel()
	if out := testkit.Output(t, sanitized(t)); strings.Count(out, "yes ") != 9 {
		t.Error(out)
	}
}

func TestAStrippedGameWithoutRTTIIsSnoopedFromItsSchema(t *testing.T) {
	t.Parallel()
	stripped := filepath.Join(t.TempDir(), "tumble")
	testkit.Output(t, "strip", "-o", stripped, tumble.Game(t))
	game, name, bodies := start(t, stripped, "--steps", "40")
	opened, err := source.Open(t.Context(), name, options(t))
	check(t, err)
	defer opened.Close()
	first, err := source.One(t.Context(), opened, 0)
	check(t, err)
	game.Send("")
	moved := awaitBodies(game)
	second, err := source.One(t.Context(), opened, 0)
	check(t, err)
	wantBodies(t, second, moved)
	wantBodies(t, first, bodies)
	wantLevel(t, first)
	for i := range first.Bodies {
		if first.Bodies[i].BodyDef != second.Bodies[i].BodyDef {
			t.Errorf("%s has a new definition, though none of it changed", first.Bodies[i].Name)
		}
	}
	if _, err := read(t, name, stale(t)); err == nil || !strings.Contains(err.Error(), "built with other class layouts") {
		t.Errorf("a stale schema gave %v", err)
	}
}

func stale(t *testing.T) source.Options {
	stale := options(t)
	text, err := os.ReadFile(stale.Schema)
	check(t, err)
	check(t, os.WriteFile(stale.Schema, []byte(strings.Replace(string(text), `"name":"timesWoken","offset":4`, `"name":"timesWoken","offset":8`, 1)), 0o600))
	return stale
}

func TestDebugInfoStandsInForASchemaAndExplainsAStaleOne(t *testing.T) {
	t.Parallel()
	_, name, _ := start(t, tumble.Game(t), "--steps", "1")
	wantFields(t, mustRead(t, name, source.Options{}), map[string]string{"bodies[3].name": "link 0"})
	const want = "tumble::Rest::timesWoken is uint of 4 bytes at offset 8 in the schema, and uint of 4 bytes at offset 4 in the game"
	if _, err := read(t, name, stale(t)); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("a stale schema gave %v", err)
	}
}

func save(t *testing.T, frame *world.Frame) string {
	data, lost, err := objectfile.Encode(frame)
	if err != nil || lost > 0 {
		t.Fatal(lost, err)
	}
	path := filepath.Join(t.TempDir(), "world.physobj")
	check(t, os.WriteFile(path, data, 0o600))
	return path
}

func TestSavedAndSnoopedWorldsGoBothWaysAndAgreeWithTheAllocator(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "saved.physobj")
	_, name, bodies := start(t, tumble.Game(t), "--steps", "40", "--save", path)
	snooped := mustRead(t, name, options(t))
	written := save(t, snooped)
	for _, file := range []string{path, written} {
		frame := mustRead(t, file, source.Options{Adapter: tumble.Adapter(t)})
		wantBodies(t, frame, bodies)
		wantLevel(t, frame)
	}
	want := fmt.Sprintf("yes same \n%d\n", usage.Total(usage.Of(snooped)).Reserved)
	if got := testkit.Output(t, sanitized(t), written, "40"); got != want {
		t.Errorf("the engine says %q, want %q", got, want)
	}
}

// debug runs the game under gdb, and returns what they printed.
func debug(t *testing.T, commands []string, args ...string) []string {
	flags := []string{"-batch", "-nx", "-iex", "set debuginfod enabled off"}
	for _, command := range commands {
		flags = append(flags, "-ex", command)
	}
	out, err := exec.CommandContext(t.Context(), testkit.Need(t, "gdb"), append(append(flags, "--args", tumble.Game(t)), args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return strings.Split(string(out), "\n")
}

func TestACoreFromInsideTheSolverShowsWhatTheGamePrintedAndRunsOnInTheHost(t *testing.T) {
	t.Parallel()
	core := filepath.Join(t.TempDir(), "core")
	bodies := parseBodies(debug(t, []string{"run", "gcore " + core}, "--steps", "30", "--abort"))
	crashed := mustRead(t, core, options(t))
	wantBodies(t, crashed, bodies)
	wantFields(t, crashed, map[string]string{"solver.solving": "true", "solver.subStep": "2"})

	// The crashed step starts again, so the host's next frame is that of a game that never crashed.
	_, _, survived := start(t, tumble.Game(t), "--steps", "31")
	host := connect(t, save(t, crashed))
	next(t, host)
	if got, want := named(t, next(t, host), "link 5").Position, survived[8].position; got.Sub(want).Len() > 1e-3 {
		t.Errorf("the host has the last link at %v, and the game at %v", got, want)
	}
}

func TestTheChainMovesInsideTheSolversLoop(t *testing.T) {
	t.Parallel()
	cores := []string{filepath.Join(t.TempDir(), "first"), filepath.Join(t.TempDir(), "second")}
	debug(t, []string{"break tumble::HingeJoint::solve", "ignore 1 720", "run", "gcore " + cores[0], "continue", "gcore " + cores[1]}, "--steps", "30")
	before, after := mustRead(t, cores[0], options(t)), mustRead(t, cores[1], options(t))
	for name, moves := range map[string]bool{"link 0": true, "link 1": false} {
		if moved := named(t, before, name).Position != named(t, after, name).Position; moved != moves {
			t.Errorf("solving the first hinge moved %s: %v", name, moved)
		}
	}
}

func connect(t *testing.T, path string) *stream.Source {
	host := testkit.Start(t, "env", "PHYSBED_STREAM=tcp://127.0.0.1:0", tumble.Host(t), path)
	opened, err := stream.Open(t.Context(), host.Line(), stream.Options{})
	check(t, err)
	t.Cleanup(func() { opened.Close() })
	return opened
}

func next(t testing.TB, from world.Live) *world.Frame {
	t.Helper()
	frame, err := from.Next(t.Context())
	check(t, err)
	return frame
}

func TestTheHostStepsASavedWorldAsTheGameDoesAndCanBeGrabbed(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "saved.physobj")
	game, _, bodies := start(t, tumble.Game(t), "--steps", "20", "--save", path)
	host := connect(t, path)
	for range 3 {
		wantBodies(t, next(t, host), bodies)
		game.Send("")
		bodies = awaitBodies(game)
	}
	crate, target := bodies[len(bodies)-1], world.Vec3{2, 6, 2}
	check(t, host.Send(wire.Command{Action: wire.Grab, Body: crate.id, Target: target}))
	testkit.Eventually(t, "the crate to be lifted", func() bool { return next(t, host).Body(crate.id).Position.Sub(target).Len() < 0.1 })
}
