package scenejson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

func golden(t testing.TB) string { return goldens(t)[0] }

// goldens has a file for each version, with the keys that it added.
func goldens(t testing.TB) (texts []string) {
	t.Helper()
	for _, name := range []string{"version1.json", "version1.1.json"} {
		text, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	return texts
}

func read(t testing.TB, text string) *world.Clip {
	t.Helper()
	clip, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return clip
}

func write(t testing.TB, clip *world.Clip, lines bool) string {
	t.Helper()
	var out strings.Builder
	writer := NewWriter(&out, Options{Lines: lines, Repro: clip.About.Repro})
	for _, frame := range clip.Frames {
		if err := writer.Write(frame); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func oneFrame(keys string) string { return `{"physbed": 1, "frames": [{` + keys + `}]}` }

// missing returns the paths of what the first JSON value has and the second lacks.
func missing(path string, want, got any) (paths []string) {
	switch want := want.(type) {
	case map[string]any:
		got, _ := got.(map[string]any)
		for key, value := range want {
			paths = append(paths, missing(path+"."+key, value, got[key])...)
		}
	case []any:
		got, _ := got.([]any)
		if got == nil || len(got) != len(want) {
			return []string{path}
		}
		for i := range want {
			paths = append(paths, missing(fmt.Sprintf("%s[%d]", path, i), want[i], got[i])...)
		}
	default:
		if want != got {
			return []string{path}
		}
	}
	return paths
}

func TestEveryKeyOfTheGoldenFileSurvivesACopyThroughBothForms(t *testing.T) {
	for _, original := range goldens(t) {
		clip := read(t, original)
		if len(clip.About.Warnings) > 0 {
			t.Errorf("warnings: %q", clip.About.Warnings)
		}
		var want, got any
		for text, into := range map[string]*any{original: &want, write(t, read(t, write(t, clip, true)), false): &got} {
			if err := json.Unmarshal([]byte(text), into); err != nil {
				t.Fatal(err)
			}
		}
		if lost := missing("", want, got); len(lost) > 0 {
			t.Errorf("lost or changed: %q", lost)
		}
	}
}

func TestASettingThatIsTakenAwayStaysAwayInACopy(t *testing.T) {
	frames := read(t, write(t, read(t, goldens(t)[1]), true)).Frames
	if first, second := frames[0].Settings, frames[1].Settings; first.World != 2 || second.World != 0 || second.ExtraFilter {
		t.Errorf("%+v, then %+v", first, second)
	}
}

// A field that world gains stays zero here until the format and the golden file have it.
func TestTheGoldenFileSetsEveryFieldOfTheModel(t *testing.T) {
	set := map[string]bool{}
	var walk func(reflect.Value)
	walk = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Pointer:
			walk(v.Elem())
		case reflect.Slice:
			for i := range v.Len() {
				walk(v.Index(i))
			}
		case reflect.Struct:
			for field, value := range v.Fields() {
				if name := v.Type().Name() + "." + field.Name; field.IsExported() && strings.HasSuffix(v.Type().PkgPath(), "/world") &&
					field.Name != "Raw" && field.Name != "Owned" && field.Name != "Cost" {
					set[name] = set[name] || !value.IsZero()
					walk(value)
				}
			}
		default:
		}
	}
	for _, text := range goldens(t) {
		clip := read(t, text)
		walk(reflect.ValueOf(clip.Frames))
		walk(reflect.ValueOf(clip.About.Repro))
	}
	for name, ok := range set {
		if !ok {
			t.Errorf("nothing sets %s", name)
		}
	}
}

func TestAbsentKeysAreUnknownOrHaveTheirDefaults(t *testing.T) {
	frame := read(t, oneFrame(`"bodies": [{"id": 7}, {"id": 8, "mass": null, "shapes": [{"type": "sphere", "radius": 1}]}],
		"joints": [{"id": 1, "type": "ball", "a": 7}]`)).Frames[0]
	bare, shape := frame.Bodies[0], frame.Bodies[1].Shapes[0]
	if !reflect.DeepEqual(bare, world.Body{ID: 7, Pose: world.At(world.Vec3{}), BodyDef: &world.BodyDef{}}) {
		t.Errorf("body: %+v", bare)
	}
	if shape.Scale != (world.Vec3{1, 1, 1}) || shape.Group != 1 || shape.Mask != 4294967295 || shape.Friction.Known || frame.Bodies[1].Mass.Known {
		t.Errorf("shape: %+v", shape)
	}
	if frame.Contacts != nil || frame.Time.Known || frame.Joints[0].B != world.NoBody || frame.Joints[0].FrameA.Known {
		t.Errorf("frame: %+v", frame.FrameData)
	}
	if read(t, oneFrame(`"contacts": []`)).Frames[0].Contacts == nil {
		t.Error("an empty list of contacts became unknown")
	}
}

func TestNumbersKeepEveryBitAndNonFiniteOnesAreReadBareOrQuoted(t *testing.T) {
	clip := read(t, oneFrame(`"bodies": [{"id": 1, "position": [NaN, "Infinity", -Infinity], "x": [NaN],
		"rotation": [-0.0, 5e-324, 0.10000000149011612, 1.7976931348623157e308]}]`))
	text := write(t, clip, false)
	body := read(t, text).Frames[0].Bodies[0]
	if !math.IsNaN(body.Position[0]) || !math.IsInf(body.Position[1], 1) || !math.IsInf(body.Position[2], -1) || !json.Valid([]byte(text)) {
		t.Errorf("position %v from %s", body.Position, text)
	}
	if want := world.QuatOf(0, 5e-324, float64(float32(0.1)), math.MaxFloat64); body.Rotation != want || !math.Signbit(body.Rotation.V[0]) {
		t.Errorf("rotation %v, want %v", body.Rotation, want)
	}
}

func TestTheOrderOfKeysDoesNotMatter(t *testing.T) {
	frame := read(t, `{"frames": [{"bodies": [{"shapes": [{"mesh": "m", "type": "hull"}], "id": 1}], "meshes": {"m": {"vertices": [[1,2,3]]}}}],
		"physbed": 1, "world": {"filterBits": 16}}`).Frames[0]
	if shape := frame.Bodies[0].Shapes[0]; len(shape.Mesh.Vertices) != 1 || shape.Mask != 0xffff {
		t.Errorf("%+v", shape)
	}
}

func TestFramesShareADefinitionUntilItChanges(t *testing.T) {
	frames := read(t, `{"physbed": 1}
		{"bodies": [{"id": 1, "mass": 2, "position": [0,1,0]}]}
		{"bodies": [{"id": 1, "mass": 2, "position": [0,2,0]}]}
		{"bodies": [{"id": 1, "mass": 3, "position": [0,2,0]}]}`).Frames
	if frames[0].Bodies[0].BodyDef != frames[1].Bodies[0].BodyDef || frames[2].Bodies[0].Mass.Value != 3 || frames[2].Index != 2 {
		t.Errorf("%+v", frames)
	}
}

func TestTextOpensTheSameHoweverItWasSaved(t *testing.T) {
	clean := golden(t)
	encode := func(with interface{ String(string) (string, error) }) string {
		text, err := with.String(clean)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for name, text := range map[string]string{
		"byte-order mark": "\ufeff" + clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16LE":        encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()),
		"UTF-16BE":        encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder()),
	} {
		clip, err := Read(iotest.OneByteReader(strings.NewReader(text)))
		if err != nil || !Matches([]byte(text)) || write(t, clip, false) != write(t, read(t, clean), false) {
			t.Errorf("%s reads differently: %v", name, err)
		}
	}
	for name, text := range map[string]string{
		"UTF-16, unmarked": encode(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder()),
		"Windows-1252":     encode(charmap.Windows1252.NewEncoder()),
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), "save the file as UTF-8") {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestAMistakeNamesItsLineAndKey(t *testing.T) {
	for text, want := range map[string]string{
		oneFrame("\n\"bodies\": [\n{\"id\": 1, \"mass\": \"heavy\"}]"):                 "line 3, key frames[0].bodies[0].mass: expected a number",
		oneFrame(`"bodies": [{"id": 1, "position": [1, 2]}]`):                          "key frames[0].bodies[0].position: expected a list of 3 numbers, but it has 2",
		oneFrame(`"bodies": [{"id": 1}, {"name": "x"}]`):                               `key frames[0].bodies[1]: the key "id" is missing`,
		oneFrame(`"bodies": [{"id": 1}], "cloths": [{"id": 1}]`):                       "the id 1 is used twice",
		oneFrame(`"bodies": [{"id": 1.5}]`):                                            "bodies[0].id: expected a whole number",
		oneFrame(`"bodies": [{"id": 9007199254740992}]`):                               "bodies[0].id: expected a whole number",
		oneFrame(`"bodies": [{"id": 1, "mass": 1, "mass": 2}]`):                        "bodies[0].mass: the key is given twice",
		oneFrame(`"bodies": [{"id": 1, "shapes": [{"type": "cube"}]}]`):                `shapes[0].type: "cube" is not one of ["box"`,
		oneFrame(`"bodies": [{"id": 1, "shapes": [{"type": "hull", "mesh": "r"}]}]`):   `shapes[0].mesh: there is no mesh named "r"`,
		oneFrame(`"cloths": [{"id": 1, "points": [[0,0,0]], "triangles": [[0,0,1]]}]`): "cloths[0]: triangle 0 uses vertex 1",
		oneFrame(`"bodies": [{"id": 1},]`):                                             "there is a comma before ]",
		oneFrame(`"x": ` + strings.Repeat("[", 100_000)):                               "nest more than 64 deep",
		`{"physbed": 1, "meshes": {"m": {"vertices": [], "triangles": [[0,1,2]]}}}`:    "key meshes.m: triangle 0 uses vertex 2",
		`{"physbed": 1, "meshes": {"m": {"columns": 9, "rows": 9, "heights": [1]}}}`:   "a heightfield of 9 by 9",
		"{\"physbed\": 1}\n{}\n{\"time\": true}\n{}":                                   "line 3, key time: expected a number",
		`{"physbed": 2}`:  "install a newer physbed",
		`{"name": "npm"}`: "not a physbed scene",
		"// by hand\n{}":  "line 1: expected an object in { }, but found a comment",
		`[1, 2]`:          "expected an object",
		" \n":             "holds no text",
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s\n got %.200v\nwant %s", text, err, want)
		}
	}
}

func TestAMisspeltKeyOrAMissingSizeIsAWarning(t *testing.T) {
	clip := read(t, oneFrame(`"bodies": [{"id": 1, "shapes": [{"type": "box", "half_extents": [1,1,1]}]}]`))
	warnings := strings.Join(clip.About.Warnings, "\n")
	if !strings.Contains(warnings, `did you mean "halfExtents"`) || clip.Frames[0].Bodies[0].Shapes[0].Type != world.UnknownShape {
		t.Error(warnings)
	}
}

func TestACutDocumentIsRefusedAndCutLinesKeepTheirWholeFrames(t *testing.T) {
	document := strings.TrimSpace(golden(t))
	for length := 1; length < len(document); length += 7 {
		if _, err := Read(strings.NewReader(document[:length])); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("cut to %d bytes: %v", length, err)
		}
	}
	lines := strings.TrimSpace(write(t, read(t, document), true))
	for length := strings.LastIndex(lines, "\n") + 2; length < len(lines); length++ {
		if clip := read(t, lines[:length]); len(clip.Frames) != 1 || !strings.Contains(clip.About.Warnings[0], "line 3 was cut short") {
			t.Fatalf("cut to %d bytes: %d frames and %q", length, len(clip.Frames), clip.About.Warnings)
		}
	}
}

func TestAFrameIsYieldedBeforeTheNextArrives(t *testing.T) {
	in, out := io.Pipe()
	defer out.Close()
	go fmt.Fprint(out, "{\"physbed\": 1}\n{\"index\": 5}") //nolint:errcheck // a failure blocks the read below
	if frame, err := NewReader(in).Next(); err != nil || frame.Index != 5 {
		t.Fatal(frame, err)
	}
}

func TestRawFieldsKeepTheirPathsAndNames(t *testing.T) {
	integer := &prop.Type{Name: "int", Kind: prop.Int, Size: 4}
	base := &prop.Type{Name: "Base", Kind: prop.Struct, Size: 4, Fields: []prop.Field{
		{Name: "flags", Type: integer, Attrs: prop.Attrs{Flags: true, Names: []prop.Enumerator{{Name: "A", Value: 1}}}},
	}}
	frame := world.NewFrame()
	frame.Raw = prop.Object{Type: &prop.Type{Name: "World", Kind: prop.Struct, Size: 4, Bases: []prop.Base{{Type: base}}}, Data: []byte{5, 0, 0, 0}}
	root, _ := read(t, write(t, &world.Clip{Frames: []*world.Frame{frame}}, false)).Frames[0].Properties(world.Ref{Kind: world.KindWorld})
	if node, _ := root.Find("raw.flags"); node.Int != 5 || node.String() != "A | bit 2" {
		t.Errorf("%+v", node)
	}
}

func TestHostileNamesStayText(t *testing.T) {
	frame := world.NewFrame()
	frame.Bodies = []world.Body{{BodyDef: &world.BodyDef{Name: "\"\\\x1b[2J\u009b\u202e\xff", Extra: world.Extra{{Key: "x", JSON: []byte(`1}]`)}}}}}
	text := write(t, &world.Clip{Frames: []*world.Frame{frame}}, true)
	if name := read(t, text).Frames[0].Bodies[0].Name; name != "\"\\\x1b[2J\u009b\u202e\ufffd" || strings.ContainsAny(text, "\x1b\u009b\u202e") {
		t.Errorf("%q in %q", name, text)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(golden(f)))
	f.Fuzz(func(t *testing.T, data []byte) {
		clip, err := Read(bytes.NewReader(data))
		if err != nil {
			return
		}
		if text := write(t, clip, false); !json.Valid([]byte(text)) || len(read(t, text).Frames) != len(clip.Frames) {
			t.Fatalf("a copy is broken: %s", text)
		}
	})
}

func TestAClothThatIsAnchoredToTheWorldSurvivesACopy(t *testing.T) {
	clip := read(t, oneFrame(`"cloths": [{"id": 1, "points": [[0, 0, 0]], "anchors": [{"point": 0, "body": null}]}]`))
	if anchor := read(t, write(t, clip, false)).Frames[0].Cloths[0].Anchors[0]; anchor.Body != world.NoBody {
		t.Errorf("it is anchored to body %d", anchor.Body)
	}
}
