package app

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/physbed/physbed/internal/frametest"
	"github.com/physbed/physbed/internal/plain"
	"github.com/physbed/physbed/internal/textfile"
	"github.com/physbed/physbed/workbench/source"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

func labels(lines []Line, keep func(Line) bool) (kept []string) {
	for _, line := range lines {
		if keep(line) {
			kept = append(kept, line.Label)
		}
	}
	return kept
}

func TestOnlyWhatChangedIsLitAndOnlyUntilALaterFrame(t *testing.T) {
	in := NewInspection()
	now, body, still := time.Now(), world.BodyRef(1), falling(1, 2)
	for _, step := range []struct {
		frame  *world.Frame
		object world.Ref
		later  time.Duration
		want   []string
	}{
		{falling(0, 2), body, 0, nil},
		{still, body, 0, []string{"Position"}},
		{still, body, time.Hour, []string{"Position"}},
		{falling(1, 2), body, time.Hour, nil},
		{falling(2, 2), world.BodyRef(0), 0, nil},
	} {
		now = now.Add(step.later)
		lines, _ := in.Lines(step.frame, step.object, now)
		if got := labels(lines, func(l Line) bool { return l.Changed }); !slices.Equal(got, step.want) {
			t.Errorf("frame %d of %v lights %v, want %v", step.frame.Index, step.object, got, step.want)
		}
	}
}

func TestABigListComesAPageAtATime(t *testing.T) {
	in := NewInspection()
	frame := falling(0, 1)
	frame.Bodies[0].BodyDef = &world.BodyDef{Shapes: slices.Repeat(crate.Shapes, 1234)}
	in.SetOpen("#"+world.CategoryShapes, true)
	for _, want := range []string{"0 to 49 of 1,234", "1,200 to 1,233 of 1,234", "1,150 to 1,199 of 1,234"} {
		lines, _ := in.Lines(frame, world.BodyRef(0), time.Now())
		pager := lines[slices.IndexFunc(lines, func(l Line) bool { return l.Kind == PageLine })]
		if pager.Label != want || len(lines) > 2*pageSize {
			t.Errorf("%d lines, with the page %q, want %q", len(lines), pager.Label, want)
		}
		in.TurnPage(pager, -1)
	}
}

func TestTheFilterEndsOnACycleOfPointersAndLinksToTheirOwner(t *testing.T) {
	link := &prop.Type{Name: "Link", Kind: prop.Struct, Size: 8}
	link.Fields = []prop.Field{{Name: "next", Type: &prop.Type{Kind: prop.Pointer, Size: 8, Elem: link}}}
	frame := falling(0, 2)
	frame.Bodies[0].Raw = prop.Object{Type: link, Address: 16, Data: []byte{32, 0, 0, 0, 0, 0, 0, 0}}
	frame.Bodies[1].Raw = prop.Object{Type: link, Address: 32, Data: []byte{16, 0, 0, 0, 0, 0, 0, 0}}
	in := NewInspection()
	in.Filter = "nothing"
	if lines, _ := in.Lines(frame, world.BodyRef(0), time.Now()); len(lines) > 0 {
		t.Errorf("found %v", lines)
	}
	in.Filter = "NEX"
	lines, _ := in.Lines(frame, world.BodyRef(0), time.Now())
	if len(lines) != 2 || lines[1].Path != "raw.next" || in.Owner(frame, lines[1].Node.Target.Address) != world.BodyRef(1) {
		t.Errorf("found %+v", lines)
	}
}

func TestTypedValuesAreReadAsPeopleWriteThem(t *testing.T) {
	number, vector := prop.NumberValue(0), prop.VectorValue(0, 0, 0)
	for _, c := range []struct {
		text       string
		like, want prop.Value
		ok         bool
	}{
		{" 0,5 ", number, prop.NumberValue(0.5), true},
		{"1, -2 3e1", vector, prop.VectorValue(1, -2, 30), true},
		{"1, 2", vector, vector, false},
		{"NaN", number, number, false},
		{"-1", prop.UintValue(0), prop.UintValue(0), false},
	} {
		if got, err := ParseValue(c.text, c.like); (err == nil) != c.ok || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%q gave %+v, %v", c.text, got, err)
		}
	}
}

func TestBasesAreListedFlatAndAPointerIsFollowedAsAPlaceOfItsOwn(t *testing.T) {
	number := &prop.Type{Name: "int", Kind: prop.Int, Size: 4}
	shape := &prop.Type{Name: "Shape", Kind: prop.Struct, Size: 4, Fields: []prop.Field{{Name: "sides", Type: number}}}
	thing := &prop.Type{Name: "Thing", Kind: prop.Struct, Size: 8, Fields: []prop.Field{{Name: "shape", Type: &prop.Type{Kind: prop.Pointer, Size: 8, Elem: shape}}}}
	body := &prop.Type{Name: "Body", Kind: prop.Struct, Size: 12, Bases: []prop.Base{{Type: thing}}, Fields: []prop.Field{{Name: "mass", Offset: 8, Type: number}}}
	frame := falling(0, 1)
	frame.Bodies[0].Raw = prop.Object{Type: body, Address: 16, Data: []byte{64, 0, 0, 0, 0, 0, 0, 0, 9, 0, 0, 0}}
	frame.Owned = []prop.Object{{Type: shape, Address: 64, Data: []byte{6, 0, 0, 0}}}
	in := NewInspection()
	in.SetOpen("#"+world.CategoryEngine, true)
	lines, _ := in.Lines(frame, world.BodyRef(0), time.Now())
	raw := labels(lines, func(l Line) bool { return l.Kind == ValueLine && strings.HasPrefix(l.Path, "raw") && l.Depth == 0 })
	if want := []string{"Thing", "shape", "Body", "mass"}; !slices.Equal(raw, want) {
		t.Errorf("the engine's fields are %q, want %q", raw, want)
	}
	in.Within = lines[len(lines)-3].Path
	lines, _ = in.Lines(frame, world.BodyRef(0), time.Now())
	if target, field := in.Reached(); len(lines) != 1 || lines[0].Path != "raw.Thing.shape.sides" || lines[0].Node.Int != 6 || target != "Shape at 0x40" || field != "shape" {
		t.Errorf("%s leads to %s, with %+v", field, target, lines)
	}
}

func FuzzTypedText(f *testing.F) {
	for _, seed := range []string{"1,5", "1; 2 3e4", "-7", "10:20", "true"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, like := range []prop.Value{prop.NumberValue(0), prop.VectorValue(0, 0, 0), {Form: prop.Unsigned}} {
			if got, _ := ParseValue(text, like); got.Form != like.Form || len(got.Floats) != len(like.Floats) {
				t.Errorf("%+v stands for %+v", got, like)
			}
		}
		if span, _ := source.ParseSpan(text); span.From < 0 || span.To.Known && span.To.Value <= span.From {
			t.Errorf("%+v is empty", span)
		}
		if shown := plain.Lines(string(textfile.Transcode([]byte(text))), 100); frametest.Harm(shown) != "" {
			t.Errorf("it is shown as %q", shown)
		}
	})
}
