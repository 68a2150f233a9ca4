package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/physbed/physbed/internal/frametest"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

func encodeAll(t testing.TB, frames ...*world.Frame) (data []byte) {
	t.Helper()
	var encoder Encoder
	for _, frame := range frames {
		var err error
		if data, err = encoder.Append(data, frame, false); err != nil {
			t.Fatal(err)
		}
	}
	return data
}

func decodeAll(data []byte) (frames []*world.Frame, err error) {
	for decoder := NewDecoder(bytes.NewReader(data)); ; {
		frame, err := decoder.Next()
		if errors.Is(err, io.EOF) {
			return frames, nil
		} else if err != nil {
			return frames, err
		}
		frames = append(frames, frame)
	}
}

func split(data []byte) (records []Record) {
	for in := bytes.NewReader(data); ; {
		record, err := ReadRecord(in, nil)
		if err != nil {
			return records
		}
		records = append(records, record)
	}
}

func join(records ...Record) (data []byte) {
	for _, record := range records {
		data = record.Append(data)
	}
	return data
}

func fieldOf(tag byte, value ...byte) []byte {
	return append(binary.AppendUvarint([]byte{tag}, uint64(len(value))), value...)
}

func frameOf(flags Flags, sections ...[]byte) Record {
	record := Record{Kind: Frame, Number: uint32(flags)}
	for _, section := range append(sections, make([][]byte, sectionCount-len(sections))...) {
		record.Payload = AppendPatch(record.Payload, nil, section)
	}
	return record
}

// bodyRow is body 5 with definition 0, asleep at a height of 1.5 and not turned.
var bodyRow = slices.Concat([]byte{5, 16 + 6: 0xc0, 0x3f, 40 + 2: 0x80, 0x3f}, make([]byte, 48), []byte{1, 0, 0, 0})

func TestBytesWrittenByHandFromTheDocsDecode(t *testing.T) {
	sphere := slices.Concat(fieldOf(1, 2), fieldOf(6, 4, 0, 0, 0, 0x3f))
	frames, err := decodeAll(join(
		Record{Kind: Sync},
		Record{Kind: Body, Payload: slices.Concat(fieldOf(1, 'b', 'a', 'l', 'l'), fieldOf(20, sphere...))},
		frameOf(contactsKnown, fieldOf(1, 18), bodyRow),
	))
	if err != nil {
		t.Fatal(err)
	}
	want, shape := world.NewFrame(), world.NewShape(world.Sphere)
	shape.Radius, want.Index, want.Contacts = 0.5, 9, []world.Contact{}
	want.Bodies = []world.Body{{ID: 5, Pose: world.At(world.Vec3{0, 1.5, 0}), Asleep: true, BodyDef: &world.BodyDef{Name: "ball", Shapes: []world.Shape{shape}}}}
	if d := frametest.Difference(want, frames[0]); d != "" {
		t.Error("frame" + d)
	}
}

func TestUnknownRecordsAndFieldsAreWrittenBackAsTheyCame(t *testing.T) {
	original := join(
		Record{Kind: Sync},
		Record{Kind: Settings, Payload: fieldOf(200, 1)},
		Record{Kind: Body, Payload: slices.Concat(fieldOf(20, fieldOf(99, 'x')...), fieldOf(77, 1, 2), fieldOf(78))},
		Record{Kind: "WIND", Number: 3, Payload: []byte("gusty")},
		frameOf(0, fieldOf(60, 'n', 'e', 'w'), bodyRow),
	)
	frames, err := decodeAll(original)
	if err != nil {
		t.Fatal(err)
	}
	if copied := encodeAll(t, frames...); !bytes.Equal(copied, original) {
		t.Errorf("the copy is\n%q, not\n%q", copied, original)
	}
}

func TestKeysThatOnlyLookLikeUnknownRecordsStayKeys(t *testing.T) {
	frame := world.NewFrame()
	frame.Camera = &world.Camera{Extra: withBytes(nil, unknownFieldsKey, fieldOf(1, 4))}
	frame.Extra = WithUnknownRecords(nil, join(Record{Kind: Done}))
	frames, err := decodeAll(encodeAll(t, frame))
	if d := frametest.Difference([]*world.Frame{frame}, frames); err != nil || d != "" {
		t.Error(err, d)
	}
}

func TestDefinitionsMeshesAndTypesAreSentOnceAndComeBackShared(t *testing.T) {
	first := frametest.Full().Frames(1)[0]
	twin := frametest.Full().Frames(1)[0] // equal, with pointers of its own
	twin.Raw, twin.Owned, twin.Bodies, twin.Joints, twin.Cloths = first.Raw, first.Owned, first.Bodies, first.Joints, first.Cloths
	data := encodeAll(t, first, first, twin)
	if later := split(data[len(encodeAll(t, first)):]); len(later) != 2 || len(later[1].Payload) > 40 {
		t.Errorf("two frames with no change took %v", later)
	}
	frames, _ := decodeAll(data)
	if frames[0].Bodies[0].BodyDef != frames[2].Bodies[0].BodyDef || frames[0].Casts[0].Shape.Mesh != frames[2].Casts[0].Shape.Mesh {
		t.Error("a definition or a mesh was copied")
	}
}

func TestAStreamOfEverNewMeshesDropsTheOldOnes(t *testing.T) {
	var frames []*world.Frame
	for i := range 40 {
		frame, shape := world.NewFrame(), world.NewShape(world.Hull)
		shape.Mesh = &world.Mesh{Name: strings.Repeat("m", 1<<19+i)}
		frame.Casts = []world.Cast{{Shape: &shape}}
		frames = append(frames, frame)
	}
	decoder := NewDecoder(bytes.NewReader(encodeAll(t, frames...)))
	for range frames {
		if _, err := decoder.Next(); err != nil {
			t.Fatal(err)
		}
	}
	if held := len(decoder.library.meshes); held > 10 {
		t.Errorf("the viewer holds %d meshes", held)
	}
}

func TestPaddingNeverLeavesTheProcess(t *testing.T) {
	char := &prop.Type{Kind: prop.Char, Size: 1}
	padded := &prop.Type{Kind: prop.Struct, Size: 20, Fields: []prop.Field{{Name: "a", Type: char}, {Name: "b", Type: char, Offset: 19}}}
	frame := world.NewFrame()
	frame.Raw = prop.Object{Type: padded, Data: []byte("<password: hunter2!>")}
	data := encodeAll(t, frame)
	if want := "<" + strings.Repeat("\x00", 18) + ">"; !bytes.HasSuffix(data, []byte(want)) || bytes.Contains(data, []byte("hunter")) {
		t.Errorf("the stream is %q", data)
	}
}

func TestAPatchTurnsAnyBytesIntoAnyOthers(t *testing.T) {
	section := rapid.SliceOfN(rapid.SampledFrom([]byte{0, 0, 0, 0, 0, 0, 0, 1}), 0, 100)
	rapid.Check(t, func(t *rapid.T) {
		old, next := section.Draw(t, "old"), section.Draw(t, "next")
		got, rest, err := ApplyPatch(bytes.Clone(old), AppendPatch(nil, old, next))
		if err != nil || len(rest) > 0 || !bytes.Equal(got, next) {
			t.Fatalf("got %v, %v, with %v left", got, err, rest)
		}
	})
}

func TestBadStreamsAreRefusedClearlyAndCheaply(t *testing.T) {
	claim := Record{Kind: Mesh, Payload: make([]byte, 64<<20)}.Append(nil)[:100]
	for want, data := range map[string][]byte{
		"unexpected EOF":                        claim,
		"a patch doesn't fit":                   join(Record{Kind: Frame, Payload: []byte{0xff, 0xff, 0xff, 0xff, 3, 0xff, 0xff, 0xff, 0xff, 3, 0}}),
		"far more objects than its size allows": join(Record{Kind: Body, Payload: bytes.Repeat(fieldOf(20), 1<<20)}),
		"record 1: it holds far more objects":   join(Record{Body, 0, bytes.Repeat(fieldOf(20), 150_000)}, Record{Body, 1, bytes.Repeat(fieldOf(20), 150_000)}),
		"which was never sent":                  join(frameOf(0, nil, bodyRow)),
		"not whole rows of 96 bytes":            join(frameOf(0, nil, bodyRow[1:])),
		"out of order":                          join(Record{Kind: Body, Payload: slices.Concat(fieldOf(2), fieldOf(1))}),
		"field 8 has a value of the wrong form": join(Record{Kind: Body, Payload: fieldOf(8, 4, 0)}),
		"numbered below":                        join(Record{Kind: Body, Number: 1 << 31}),
		"uses vertex 1":                         join(Record{Kind: Mesh, Payload: fieldOf(3, 0, 0, 2)}),
		"mesh 4 is used, but was not sent":      join(Record{Kind: Body, Payload: fieldOf(20, fieldOf(10, 8)...)}, frameOf(0)),
		"raw objects are larger than its data":  join(frameOf(0, nil, nil, nil, nil, Object{Size: 9}.append(nil))),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := decodeAll(data)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), want) || used > 16<<20 && !strings.HasPrefix(want, "record 1") {
			t.Errorf("got %v after allocating %d bytes, want %q", err, used, want)
		}
	}
}

func TestHostPortFillsInLoopbackAndTheUsualPort(t *testing.T) {
	for address, want := range map[string]string{
		"": "127.0.0.1:7420", ":9": "127.0.0.1:9", "9": "127.0.0.1:9", "devkit": "devkit:7420", "[::1]": "[::1]:7420", "0.0.0.0:1/": "0.0.0.0:1",
	} {
		if got := HostPort(address); got != want {
			t.Errorf("%q gives %q, want %q", address, got, want)
		}
	}
}

// The fuzzer changes one record of a sound stream, whose checksums are then made anew.
func FuzzDecoder(f *testing.F) {
	records := split(encodeAll(f, frametest.Random(4).Frames(3)...))
	for i, record := range records {
		f.Add(uint(i), record.Number, record.Payload)
	}
	f.Fuzz(func(t *testing.T, position uint, number uint32, payload []byte) {
		changed := slices.Clone(records)
		record := &changed[position%uint(len(changed))]
		record.Number, record.Payload = number%(1<<12), payload
		_, _ = DecodeRepro(payload)
		frames, _ := decodeAll(join(changed...))
		again, err := decodeAll(encodeAll(t, frames...))
		if d := frametest.Difference(frames, again); err != nil || d != "" {
			t.Fatal(err, d)
		}
	})
}
