package replay

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/physbed/physbed/internal/frametest"
	"github.com/physbed/physbed/internal/wire"
	"github.com/physbed/physbed/world"
)

// fall makes frames of one falling body, small enough to damage at every byte.
func fall(count int) (frames []*world.Frame) {
	definition := &world.BodyDef{Name: "ball"}
	for i := range count {
		frame := world.NewFrame()
		frame.Index = int64(i)
		frame.Bodies = []world.Body{{ID: 1, Pose: world.At(world.Vec3{0, float64(-i * i), 0}), BodyDef: definition}}
		frames = append(frames, frame)
	}
	return frames
}

// entries lists a whole file's records, each with the offset of its end.
func entries(t testing.TB, data []byte) (all []entry, ends []int) {
	must(t, container{bytes.NewReader(data), int64(len(data))}.scan(fileHeaderSize, func(e entry) {
		all, ends = append(all, e), append(ends, int(e.offset))
	}))
	return all, append(ends[1:], len(data))
}

func TestAFileCutAtAnyByteKeepsEveryFinishedChunkAndSaysSo(t *testing.T) {
	frames := fall(12)
	for name, write := range fileKinds {
		data := write(t, frames, 4, world.Repro{Note: "look"})
		records, ends := entries(t, data)
		for size := range data {
			whole := 0
			for i, record := range records {
				if ends[i] <= size && record.kind == wire.Chunk {
					whole += 4
				} else if ends[i] <= size && record.kind == wire.Frame {
					whole++
				}
			}
			reader, err := NewReader(bytes.NewReader(data[:size]), int64(size))
			if whole == 0 && err != nil {
				continue
			}
			must(t, err)
			requireFrames(t, reader, frames[:whole])
			if want := fmt.Sprintf("its end is lost; %d frames recovered", whole); !strings.Contains(fmt.Sprint(reader.Info().Warnings), want) {
				t.Fatalf("a %s cut at %d warns %q", name, size, reader.Info().Warnings)
			}
		}
	}
}

func TestAnyFlippedByteLosesAtMostOneChunkAndSaysSo(t *testing.T) {
	frames := fall(12)
	for name, write := range fileKinds {
		data := write(t, frames, 4, world.Repro{Note: "look"})
		for at := range data {
			if name == "stream file" && at >= len(wire.Magic) && at < wire.GreetingSize {
				continue // a greeting has no checksum
			}
			damaged := bytes.Clone(data)
			damaged[at] ^= 1 << (at % 8)
			reader := read(t, damaged)
			if reader.Len() < 8 || len(reader.Info().Warnings) == 0 {
				t.Fatalf("a %s flipped at %d has %d frames and warns %q", name, at, reader.Len(), reader.Info().Warnings)
			}
			for position, next := 0, int64(0); position < reader.Len(); position++ {
				got, err := reader.Frame(position)
				must(t, err)
				want := frames[got.Index].Copy()
				want.Gap, next = got.Index != next || got.Gap && position%4 == 0, got.Index+1
				requireFrame(t, reader, position, want)
			}
		}
	}
}

func flipIn(t *testing.T, data []byte, kind wire.Kind, nth int) {
	records, ends := entries(t, data)
	for i, record := range records {
		if record.kind == kind {
			if nth--; nth < 0 {
				data[ends[i]-1] ^= 0xff
				return
			}
		}
	}
	t.Fatalf("there is no such %s record", kind)
}

func requireWarning(t *testing.T, reader *Reader, want string) {
	t.Helper()
	if warnings := fmt.Sprint(reader.Info().Warnings); !strings.Contains(warnings, want) {
		t.Errorf("the warnings are %s, want %q", warnings, want)
	}
}

func TestDamageIsCountedOnOpeningOrInALargeFileWhenReached(t *testing.T) {
	frames := fall(12)
	data := record(t, frames, 4, world.Repro{})
	flipIn(t, data, wire.Chunk, 1)
	requireWarning(t, read(t, data), "8 of 12 frames recovered")

	defer func(old int64) { verifyUpTo = old }(verifyUpTo)
	verifyUpTo = 0
	for _, data := range [][]byte{data, data[:len(data)-1]} { // by its index, and without
		reader := read(t, data)
		lost, err := reader.Frame(5)
		if must(t, err); len(lost.Bodies) > 0 || len(lost.Notes) != 1 {
			t.Errorf("the lost frame is %+v", lost.FrameData)
		}
		requireWarning(t, reader, "frames 4 to 7 fail their checksum")
		requireFrame(t, reader, 8, frames[8])
	}
}

func TestBookmarksStayOnTheirFramesWhenChunksAreLost(t *testing.T) {
	repro := world.Repro{Position: 17, Bookmarks: []world.Bookmark{{Position: 1, Name: "a"}, {Position: 5, Name: "b"}, {Position: 10, Name: "c"}, {Position: 19, Name: "d"}}}
	for _, c := range []struct {
		chunks []int
		index  bool
		want   string // the frames' own numbers
	}{
		{[]int{1}, false, "17, 1 a, 8 b (its frame is lost), 10 c, 19 d"},
		{[]int{1}, true, "17, 1 a, 8 b (its frame is lost), 10 c, 19 d"},
		{[]int{0, 3}, false, "17, 4 a (its frame is lost), 5 b, 10 c, 19 d"},
		{[]int{4}, false, "15, 1 a, 5 b, 10 c, 15 d (its frame is lost)"},
	} {
		data := record(t, fall(20), 4, repro)
		records, _ := entries(t, data)
		if c.index {
			flipIn(t, data, wire.Index, 0)
		}
		for _, number := range c.chunks {
			data[records[number].offset+4] ^= 1 // in the header, which alone says how many frames the chunk had
		}
		reader := read(t, data)
		indexAt := func(position int) int64 {
			frame, err := reader.Frame(position)
			must(t, err)
			return frame.Index
		}
		got := fmt.Sprint(indexAt(reader.Info().Repro.Position))
		for _, bookmark := range reader.Info().Repro.Bookmarks {
			got += fmt.Sprint(", ", indexAt(bookmark.Position), " ", bookmark.Name)
		}
		if got != c.want {
			t.Errorf("without chunks %v: got %s, want %s", c.chunks, got, c.want)
		}
	}
}

func TestFramesOutliveTheirLostMeshesAndTypes(t *testing.T) {
	frames := frametest.Full().Frames(1)
	data := record(t, frames, 1, world.Repro{})
	flipIn(t, data, wire.Types, 0)
	flipIn(t, data, wire.Mesh, 0)
	reader := read(t, data)
	got, err := reader.Frame(0)
	must(t, err)
	if body := got.Bodies[0]; body.Raw.Captured() || body.Shapes[0].Mesh != nil || body.Name != frames[0].Bodies[0].Name {
		t.Errorf("the body is %+v", body)
	}
	requireWarning(t, reader, "mesh 1 is lost")
	requireWarning(t, reader, "some raw fields are lost")
}

func TestANewerMajorVersionGetsAClearMessageAndANewerMinorOneOpens(t *testing.T) {
	data := record(t, fall(1), 1, world.Repro{})
	change := func(at int) {
		data[at]++
		le.PutUint32(data[12:], crc32.ChecksumIEEE(data[:12]))
	}
	change(10)
	requireFrames(t, read(t, data), fall(1))
	change(8)
	_, err := NewReader(bytes.NewReader(data), int64(len(data)))
	if want := "the file is of version 2, and this physbed reads up to version 1; install a newer physbed"; fmt.Sprint(err) != want {
		t.Errorf("got %v", err)
	}
}

func TestUnknownRecordsOfAFileSurviveACopy(t *testing.T) {
	unknown := wire.Record{Kind: "THMB", Number: 2, Payload: []byte("a thumbnail")}
	var out bytes.Buffer
	writer := NewWriter(&out)
	writer.store(unknown)
	must(t, writer.Write(fall(1)[0]))
	must(t, writer.Close(world.Repro{}))
	path := filepath.Join(t.TempDir(), "copy.physrec")
	must(t, Save(t.Context(), path, read(t, out.Bytes()), nil))
	if copied, _ := os.ReadFile(path); !bytes.Contains(copied, unknown.Append(nil)) {
		t.Errorf("the copy is %q", copied)
	}
}

func FuzzReader(f *testing.F) {
	for _, write := range fileKinds {
		f.Add(write(f, fall(3), 2, world.Repro{Note: "n"}))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		// Checksums are mended, or no change would get past them.
		data = bytes.Clone(data)
		for at := fileHeaderSize; at+wire.HeaderSize <= len(data); {
			payload := data[at+wire.HeaderSize:]
			payload = payload[:min(len(payload), int(le.Uint32(data[at+8:])))]
			at += copy(data[at:], wire.Record{Kind: wire.Kind(data[at : at+4]), Number: le.Uint32(data[at+4:]), Payload: payload}.Append(nil))
		}
		reader, err := NewReader(bytes.NewReader(data), int64(len(data)))
		for position := 0; err == nil && position < min(reader.Len(), 8); position++ {
			_, _ = reader.Frame(position)
		}
	})
}
