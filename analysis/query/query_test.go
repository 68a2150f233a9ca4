package query

import (
	"encoding/binary"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/physbed/physbed/replay/scenejson"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

const scene = `{"physbed": 1, "frames": [{"bodies": [
 {"id": 1, "name": "floor", "motion": "static", "shapes": [{"type": "box", "halfExtents": [9, 1, 9], "friction": 0.9}]},
 {"id": 2, "name": "safe", "mass": 600, "position": [0, 2, 0], "inertia": [1, 2, 3], "team": "red", "shapes": [{"type": "box", "halfExtents": [1, 1, 1], "mask": 6}]},
 {"id": 3, "name": "ragdoll_head", "mass": 200, "asleep": true, "shapes": [{"type": "sphere", "radius": 0.2}]},
 {"id": 4, "name": "shot", "mass": 1, "linearVelocity": [30, 0, 50]}],
 "cloths": [{"id": 5, "name": "cape", "points": [[0, "NaN", 0]]}],
 "joints": [{"id": 1, "type": "ball", "a": 2, "b": 3, "impulse": 7}],
 "contacts": [{"a": 2, "b": 1, "depth": 0.5}, {"a": 2, "b": 3, "depth": 0}]}]}`

func sample(t testing.TB) *world.Frame {
	clip, err := scenejson.Read(strings.NewReader(scene))
	if err != nil {
		t.Fatal(err)
	}
	frame, number := clip.Frames[0], &prop.Type{Name: "float", Kind: prop.Float, Size: 4}
	frame.Bodies[3].Raw = prop.Object{
		Type: &prop.Type{Name: "Shell", Kind: prop.Struct, Size: 4, Fields: []prop.Field{{Name: "m_fuse", Type: number}}},
		Data: binary.LittleEndian.AppendUint32(nil, math.Float32bits(2.5)),
	}
	return frame
}

func run(t testing.TB, frame *world.Frame, text string) (ids []world.ID, err error) {
	q, err := Compile(text)
	if err != nil {
		return nil, err
	}
	refs, err := q.Match(t.Context(), frame)
	for _, ref := range refs {
		ids = append(ids, ref.ID)
	}
	return ids, errors.Join(err, q.Verify(frame))
}

func TestExpressionsPickBodiesByCommonAndRawFields(t *testing.T) {
	frame := sample(t)
	for text, want := range map[string][]world.ID{
		`mass > 100 && !asleep`:            {2},
		`speed > 50`:                       {4},
		`name contains "ragdoll"`:          {3},
		`mass < 1e9`:                       {2, 3, 4},
		`mass > 500 || motion == "static"`: {1, 2},
		`!known(mass)`:                     {1, 5},
		`isNaN(mass)`:                      nil,
		`!finite`:                          {5},
		`isNaN(position)`:                  nil,
		`position.y == 2 and position[1] == height`: {2},
		`inertia.z > 2`:                          {2},
		`contacts >= 2`:                          {2},
		`len(contacts) == 1`:                     {1, 3},
		`any(contacts, .depth > 0.1)`:            {1, 2},
		`any(shapes, .type == "sphere")`:         {3},
		`shapes[0].type == "box" && mask == 6`:   {2},
		`shapes[0].radius < 1 || friction > 0.5`: {1, 3},
		`shape == "sphere"`:                      {3},
		`bitand(mask, 1) == 0 && shapes > 0`:     {2},
		`team == "red"`:                          {2},
		`raw.m_fuse == 2.5`:                      {4},
		`m_fuse > 1 || id in [1]`:                {1, 4},
		`let limit = 150; mass > limit`:          {2, 3},
		`sleepLinearSpeed > 0`:                   nil,
	} {
		if got, err := run(t, frame, text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestNothingOfADroppedBodyIsLeftInTheFrame(t *testing.T) {
	frame := sample(t)
	frame.Characters = []world.Character{{Body: 2}, {Body: 3}}
	frame.Vehicles = []world.Vehicle{{Body: 2}, {Body: 3}}
	frame.Forces = []world.Force{{Body: 2}, {Body: 3}}
	frame.Verdicts = []world.Verdict{{A: 1, B: 2}, {A: 1, B: 3}}
	kept := Filter(frame, []world.Ref{world.BodyRef(1), world.BodyRef(2)})
	got := []any{kept.Characters, kept.Vehicles, kept.Forces, kept.Verdicts}
	want := []any{frame.Characters[:1], frame.Vehicles[:1], frame.Forces[:1], frame.Verdicts[:1]}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("kept %+v", got)
	}
}

func TestABigFrameIsMatchedWholeAndInOrder(t *testing.T) {
	frame, def := world.NewFrame(), &world.BodyDef{}
	var want []world.ID
	for id := range world.ID(50_001) {
		frame.Bodies, want = append(frame.Bodies, world.Body{ID: id, BodyDef: def}), append(want, id)
	}
	if got, err := run(t, frame, "!asleep"); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %d bodies of %d, or in another order; %v", len(got), len(want), err)
	}
}

func TestAMistakeIsPointedAt(t *testing.T) {
	frame := sample(t)
	for text, want := range map[string]string{
		`speed > 1 && mas > 100`: "did you mean mask or mass?\n  speed > 1 && mas > 100\n               ^^^",
		`raw.fuze > 1`:           "did you mean raw.m_fuse?\n  raw.fuze > 1\n  ^^^^^^^^",
		`mass = 3`:               "write == to compare\n  mass = 3\n       ^",
		`mass >`:                 "stops short\n  mass >\n        ^",
		`name > 3`:               "string and int)\n  name > 3\n       ^",
		`mass`:                   "not a yes or no",
		`team`:                   "not a yes or no",
		`heavy(mass)`:            "unknown name heavy",
		` `:                      "empty",
	} {
		if _, err := run(t, frame, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v\nwant %s", text, err, want)
		}
	}
}

func TestFieldNamesComplete(t *testing.T) {
	frame := sample(t)
	for text, want := range map[string][]string{
		"speed > 1 && !asl": {"speed > 1 && !asleep"},
		"raw.fu":            {"raw.m_fuse"},
		"shapes[0].rad":     {"shapes[0].radius"},
		"position.":         {"position.x", "position.y", "position.z"},
		`name == "asl`:      nil,
	} {
		if got := Complete(frame, text); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestNumbersAreReadByPath(t *testing.T) {
	frame := sample(t)
	for _, c := range []struct {
		ref   world.Ref
		path  string
		want  float64
		known bool
	}{
		{world.BodyRef(2), "position.y", 2, true}, {world.BodyRef(2), "contacts", 2, true}, {world.BodyRef(3), "asleep", 1, true},
		{world.BodyRef(4), "raw.m_fuse", 2.5, true}, {world.Ref{Kind: world.KindJoint, ID: 1}, "impulse", 7, true},
		{world.BodyRef(1), "mass", 0, false}, {world.BodyRef(9), "speed", 0, false}, {world.BodyRef(2), "name", 0, false},
	} {
		if got, known := Number(frame, c.ref, c.path); known != c.known || known && got != c.want {
			t.Errorf("%v %s: got %v, %v", c.ref, c.path, got, known)
		}
	}
}

func FuzzAnyTextIsAQueryOrAMistake(f *testing.F) {
	for _, seed := range []string{`mass > 100 && !asleep`, `any(shapes, .type == "é")`, `raw.m_fuse[1].x`, `let a = 1; a`} {
		f.Add(seed)
	}
	frame := sample(f)
	f.Fuzz(func(t *testing.T, text string) {
		Complete(frame, text)
		if _, err := run(t, frame, text); err != nil {
			if mistake, ok := errors.AsType[*Mistake](err); !ok || mistake.Error() == "" {
				t.Errorf("%v is no Mistake", err)
			}
		}
	})
}

func BenchmarkRowSearch(b *testing.B) {
	frame := world.NewFrame()
	for i := range 100_000 {
		frame.Bodies = append(frame.Bodies, world.Body{ID: world.ID(i), Asleep: i%2 == 0, BodyDef: &world.BodyDef{Mass: world.Some(float64(i % 200))}})
	}
	best := math.Inf(1)
	for range 5 {
		start := time.Now()
		if found, err := run(b, frame, "mass > 100 && !asleep"); err != nil || len(found) != 25_000 {
			b.Fatal(len(found), err)
		}
		best = min(best, time.Since(start).Seconds()*1000)
	}
	b.Run("info/search-100000-bodies-by-expression", func(b *testing.B) { b.ReportMetric(best, "ours-ms") })
}

func TestNoPropertyOfABodyIsTakenForARawField(t *testing.T) {
	frame := sample(t)
	frame.Events = []world.Event{{Body: 3}}
	body := frame.Body(3)
	knowAll(reflect.ValueOf(body).Elem())
	body.Asset, body.Owner, body.Ignores, body.Shapes[0].GroupIndex = "a", "b", []world.ID{1}, 1
	tree, _ := frame.Properties(world.BodyRef(3))
	for i := range tree.Len {
		if name := tree.Child(i).Name; !inTree(body, name) {
			t.Errorf("%s is missing from otherFields", name)
		}
	}
}

// knowAll makes every optional value in a body known.
func knowAll(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if v.Type() == reflect.TypeFor[*world.BodyDef]() {
			knowAll(v.Elem())
		}
	case reflect.Slice:
		for i := range v.Len() {
			knowAll(v.Index(i))
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if knowAll(value); field.Name == "Known" {
				value.SetBool(true)
			}
		}
	default:
	}
}
