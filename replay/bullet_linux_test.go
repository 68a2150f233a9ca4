package replay_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/physbed/physbed/internal/frametest"
	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/replay"
	"github.com/physbed/physbed/snoopclient"
	"github.com/physbed/physbed/world"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// pile is a real Bullet world that is stepped on demand and snooped.
type pile struct {
	t    testing.TB
	game *testkit.Process
	live world.Live

	serializedBytes int
}

// asleepAfter is enough steps for a pile to fall, and for what lies around it to sleep.
const asleepAfter = 200

func startPile(t testing.TB, bodies, awake, warmUp int, serializeTo ...string) *pile {
	program := testkit.Compile(t, testkit.Build{Name: "pile", Sources: []string{"testdata/pile.cpp"}, Packages: []string{"bullet"}})
	p := &pile{t: t, game: testkit.Start(t, program, append([]string{strconv.Itoa(bodies), strconv.Itoa(awake), strconv.Itoa(warmUp)}, serializeTo...)...)}
	p.game.Line()
	var err error
	p.live, err = snoopclient.Attach(t.Context(), p.game.Pid(), snoopclient.Options{Rate: 1000})
	check(t, err)
	t.Cleanup(func() { p.live.Close() })
	return p
}

func (p *pile) step() *world.Frame {
	p.game.Send("")
	size, _ := strconv.Atoi(p.game.Line()) // nothing is printed without the serializer
	p.serializedBytes += size
	frame, err := p.live.Next(p.t.Context())
	check(p.t, err)
	if len(frame.Contacts) == 0 || !frame.Bodies[0].Raw.Captured() {
		p.t.Fatal("the frame lacks contacts or raw fields")
	}
	return frame
}

func (p *pile) record(count int, each func(*world.Frame)) *replay.Reader {
	var out bytes.Buffer
	writer := replay.NewWriter(&out)
	for range count {
		frame := p.step()
		check(p.t, writer.Write(frame))
		each(frame)
	}
	check(p.t, writer.Close(world.Repro{}))
	reader, err := replay.NewReader(bytes.NewReader(out.Bytes()), int64(out.Len()))
	check(p.t, err)
	return reader
}

func TestABulletPileComesBackBitForBitAndFiveTimesSmallerThanItsSerializer(t *testing.T) {
	p := startPile(t, 100, 100, 90, filepath.Join(t.TempDir(), "frame.bullet"))
	var frames []*world.Frame
	reader := p.record(70, func(frame *world.Frame) { frames = append(frames, frame) })
	for position, want := range frames {
		got, err := reader.Frame(position)
		check(t, err)
		if d := frametest.Difference(want, got); d != "" {
			t.Fatalf("frame %d%s", position, d)
		}
	}
	size, err := replay.Size(t.Context(), reader, nil)
	check(t, err)
	// The serializer's own overhead, its table of types, is no achievement to beat.
	if bodiesAlone := int64(70 * 100 * 520); size*5 > min(bodiesAlone, int64(p.serializedBytes)) {
		t.Errorf("%d bytes, against the serializer's %d, of which %d are bodies", size, p.serializedBytes, bodiesAlone)
	}
}

type counter struct{ bytes int }

func (c *counter) Write(data []byte) (int, error) {
	c.bytes += len(data)
	return len(data), nil
}

func report(b *testing.B, row, unit string, figures ...float64) {
	b.Run(row, func(b *testing.B) {
		for i, figure := range figures {
			b.ReportMetric(figure, []string{"ours-", "baseline-"}[i]+unit)
		}
	})
}

func milliseconds(since time.Time) float64 { return float64(time.Since(since).Microseconds()) / 1000 }

func BenchmarkRowRecordAwake(b *testing.B)  { benchmarkSize(b, "record-awake", 1000) }
func BenchmarkRowRecordAsleep(b *testing.B) { benchmarkSize(b, "record-asleep", 100) }

func benchmarkSize(b *testing.B, row string, awake int) {
	const frames = 600
	serialized := filepath.Join(b.TempDir(), "frame.bullet")
	p := startPile(b, 1000, awake, asleepAfter, serialized)
	var squeezed counter
	squeezer, err := zstd.NewWriter(&squeezed)
	check(b, err)
	var out bytes.Buffer
	writer, writing := replay.NewWriter(&out), 0.0
	for range frames {
		frame, start := p.step(), time.Now()
		check(b, writer.Write(frame))
		writing += milliseconds(start)
		data, err := os.ReadFile(serialized)
		check(b, err)
		_, err = squeezer.Write(data)
		check(b, err)
	}
	check(b, writer.Close(world.Repro{}))
	check(b, squeezer.Close())
	reader, err := replay.NewReader(bytes.NewReader(out.Bytes()), int64(out.Len()))
	check(b, err)

	report(b, row, "bytes", float64(out.Len()), float64(p.serializedBytes))
	report(b, "info/"+row+"-against-zstd", "bytes", float64(out.Len()), float64(squeezed.bytes))
	report(b, "info/"+row+"-write-a-frame", "ms", writing/frames)
	times := seekTimes(b, reader, 60)
	report(b, "info/"+row+"-seek-95th-percentile", "ms", times[len(times)*95/100])
}

// seekTimes returns how long that many seeks to random frames took, sorted.
func seekTimes(b *testing.B, reader *replay.Reader, count int) (times []float64) {
	for range count {
		position, start := rand.IntN(reader.Len()), time.Now()
		_, err := reader.Frame(position)
		times = append(times, milliseconds(start))
		check(b, err)
	}
	slices.Sort(times)
	return times
}

func heapMB() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}

func BenchmarkRowSeek(b *testing.B) {
	short := startPile(b, 100, 10, asleepAfter).record(600, func(*world.Frame) {})
	var opening, memory, seeking [2]float64
	var readers [2]*replay.Reader
	for i, minutes := range []int{60, 1} {
		file, err := os.Create(filepath.Join(b.TempDir(), "long.physrec"))
		check(b, err)
		writer := replay.NewWriter(file)
		check(b, short.Repeat(writer, minutes*60*60))
		check(b, writer.Close(world.Repro{}))
		check(b, file.Close())

		before, start := heapMB(), time.Now()
		readers[i], err = replay.Open(file.Name())
		opening[i] = milliseconds(start)
		check(b, err)
		defer readers[i].Close()
		seekTimes(b, readers[i], 100)
		memory[i] = heapMB() - before
	}
	const rounds, seeks = 8, 40
	for range rounds {
		for i, reader := range readers {
			seeking[i] += seekTimes(b, reader, seeks)[seeks/2] / rounds
		}
	}
	report(b, "seek", "ms", seeking[:]...)
	report(b, "info/open-one-hour", "ms", opening[0])
	report(b, "info/memory-one-hour-against-one-minute", "MB", memory[:]...)
}

func BenchmarkRowScaleRecord(b *testing.B) {
	const frames = 8
	var times, memory [2]float64
	for i, bodies := range []int{100_000, 10_000} {
		p := startPile(b, bodies, bodies/10, 5)
		writer := replay.NewWriter(io.Discard)
		var taken []float64
		for range frames {
			frame := p.step()
			runtime.GC()
			start := time.Now()
			check(b, writer.Write(frame))
			taken = append(taken, milliseconds(start))
		}
		p.game.Kill()
		with := heapMB()
		check(b, writer.Close(world.Repro{}))
		slices.Sort(taken)
		times[i], memory[i] = taken[frames/2], with-heapMB()
	}
	report(b, "scale/record", "ms", times[:]...)
	report(b, "scale/record-memory", "MB", memory[:]...)
}
