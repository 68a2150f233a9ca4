package snoopclient

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"testing"

	"github.com/physbed/physbed/internal/frametest"
	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/internal/wire"
	"github.com/physbed/physbed/replay"
	"github.com/physbed/physbed/replay/scenejson"
	"github.com/physbed/physbed/snoopclient/internal/enginetest"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

func TestWhatWasInAGamesMemoryBeforeItsWorldStaysOutOfFiles(t *testing.T) {
	for name, build := range map[string]func(*testing.T) testkit.Build{
		"bullet": func(*testing.T) testkit.Build {
			return testkit.Build{Sources: []string{"testdata/every_bullet.cpp"}, Packages: []string{"bullet"}}
		},
		"bullet-double": func(*testing.T) testkit.Build {
			return testkit.Build{Sources: []string{"testdata/every_bullet.cpp"}, Packages: []string{"bullet-float64"}}
		},
		"box2d": func(*testing.T) testkit.Build {
			return testkit.Build{Sources: []string{"testdata/every_box2d.cpp"}, Flags: []string{"-lbox2d"}}
		},
		"jolt": func(t *testing.T) testkit.Build {
			compile, link := enginetest.Jolt(t)
			return testkit.Build{Sources: []string{"testdata/every_jolt.cpp"}, Flags: slices.Concat(compile, link)}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			program := build(t)
			program.Name = "every-" + name
			game := testkit.StartPlanted(t, testkit.Compile(t, program))
			game.Line()
			s, _ := sessionOf(t, game.Pid())
			for _, when := range []string{"before the first step", "after it"} {
				requireNoSecret(t, when, readNow(t, s))
				game.Send("")
				game.Line()
			}
		})
	}
}

// plantedNumbers are how JSON spells a float, a double and an int of four or eight of the letter.
var plantedNumbers = regexp.MustCompile(`9\.?07636\d{2,}|2\.51947\d*e\+?93|1397969747|6004234345560363859`)

func requireNoSecret(t *testing.T, when string, frame *world.Frame) {
	secret := bytes.Repeat([]byte{testkit.Planted}, 3)
	if !slices.ContainsFunc(frametest.RawObjects(frame), func(o prop.Object) bool { return bytes.Contains(o.Data, secret) }) || len(frame.Notes) > 0 {
		t.Fatalf("%s: no secret was planted, or something was not read: %q", when, frame.Notes)
	}
	var recording, text bytes.Buffer
	recorder, printer := replay.NewWriter(&recording), scenejson.NewWriter(&text, scenejson.Options{})
	stream, err := new(wire.Encoder).Append(nil, frame, true)
	if err := errors.Join(err, recorder.Write(frame), recorder.Close(world.Repro{}), printer.Write(frame), printer.Close()); err != nil {
		t.Fatal(err)
	}
	reader, err := replay.NewReader(bytes.NewReader(recording.Bytes()), int64(recording.Len()))
	if err != nil {
		t.Fatal(err)
	}
	recorded, err := reader.Frame(0)
	if err != nil {
		t.Fatal(err)
	}
	for _, field := range frametest.FieldsFullOf(testkit.Planted, recorded) {
		t.Errorf("%s: the recording has the secret in %s", when, field)
	}
	// An address may by chance spell a shorter run.
	if at := bytes.Index(stream, append(secret, testkit.Planted)); at >= 0 {
		t.Errorf("%s: the stream has the secret at byte %d", when, at)
	}
	for _, at := range plantedNumbers.FindAllIndex(text.Bytes(), 5) {
		t.Errorf("%s: the JSON has the secret in %s", when, text.Bytes()[max(0, at[0]-60):at[1]])
	}
}
