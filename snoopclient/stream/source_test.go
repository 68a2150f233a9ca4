package stream

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/physbed/physbed/internal/frametest"
	"github.com/physbed/physbed/internal/ring"
	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/internal/wire"
	"github.com/physbed/physbed/world"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// game listens on loopback, and plays one script for each viewer in turn.
func game(t *testing.T, scripts ...func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for _, script := range scripts {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			script(conn)
			conn.Close()
		}
	}()
	return "tcp://" + listener.Addr().String()
}

func sends[T string | []byte](data T) func(net.Conn) {
	return func(conn net.Conn) { _, _ = conn.Write([]byte(data)) }
}

func encoded(t testing.TB, frames []*world.Frame) []byte {
	var encoder wire.Encoder
	data := wire.AppendGreeting(nil, 0)
	for _, frame := range frames {
		var err error
		data, err = encoder.Append(data, frame, false)
		must(t, err)
	}
	return data
}

func open(t *testing.T, address string, options Options) *Source {
	t.Helper()
	source, err := Open(t.Context(), address, options)
	must(t, err)
	t.Cleanup(func() { source.Close() })
	return source
}

func drain(t *testing.T, source *Source) (count int, err error) {
	for ; err == nil; count++ {
		_, err = source.Next(t.Context())
	}
	return count - 1, err
}

func requireError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

const twoLines = `{"physbed":1}` + "\n" + `{"bodies":[{"id":7}]}` + "\n" + `{"bodies":[{"id":8}]}` + "\n"

func TestJSONLinesWorkOverTCP(t *testing.T) {
	source := open(t, game(t, sends(twoLines)), Options{})
	frame, err := source.Next(t.Context())
	must(t, err)
	if count, err := drain(t, source); frame.Bodies[0].ID != 7 || count != 1 || !errors.Is(err, io.EOF) || source.Info().Warnings != nil {
		t.Errorf("body %d, then %d frames, %v, %v", frame.Bodies[0].ID, count, err, source.Info().Warnings)
	}
}

func TestAStreamThatBreaksOffKeepsItsWholeFramesAndWarns(t *testing.T) {
	data := encoded(t, frametest.Random(1).Frames(5))
	source := open(t, game(t, sends(data[:len(data)-3])), Options{})
	if count, err := drain(t, source); count != 4 || !errors.Is(err, io.EOF) || !strings.Contains(fmt.Sprint(source.Info().Warnings), "broke off after 4 frames") {
		t.Errorf("%d frames, %v, %v", count, err, source.Info().Warnings)
	}
}

func TestWhatIsNoSoundStreamGetsAClearError(t *testing.T) {
	flipped := encoded(t, frametest.Random(1).Frames(2))
	flipped[len(flipped)-1] ^= 1
	for want, data := range map[string]string{
		"after 1 frames: checksum mismatch":       string(flipped),
		"neither a physbed stream nor JSON lines": "HTTP/1.1 400 Bad Request\r\n",
		"of version 2, and this physbed reads":    wire.Magic + "\x02\x00\x00\x00\x00\x00\x00\x00",
		"ended before sending anything":           "",
	} {
		_, err := drain(t, open(t, game(t, sends(data)), Options{}))
		requireError(t, err, want)
	}
	for address, want := range map[string]string{"tcp://127.0.0.1:99999": "no port from 1 to 65535", "shm:a/b": "no name for shared memory"} {
		_, err := Open(t.Context(), address, Options{Patient: true})
		requireError(t, err, want)
	}
}

func set[T any](t *testing.T, variable *T, value T) {
	old := *variable
	*variable = value
	t.Cleanup(func() { *variable = old })
}

func TestAPeerThatIsSilentOrDripsBytesIsCutOff(t *testing.T) {
	set(t, &patience, 300*time.Millisecond)
	stalls := func(data string) func(net.Conn) {
		return func(conn net.Conn) {
			sends(data)(conn)
			_, _ = io.Copy(io.Discard, conn) // until the viewer hangs up
		}
	}
	drips := func(first, then string) func(net.Conn) {
		return func(conn net.Conn) {
			for _, err := io.WriteString(conn, first); err == nil; _, err = io.WriteString(conn, then) {
				time.Sleep(100 * time.Millisecond)
			}
		}
	}
	endless := wire.Record{Kind: wire.Mesh, Payload: make([]byte, 1<<20)}.Append(wire.AppendGreeting(nil, 0))[:100]
	for _, script := range []func(net.Conn){stalls(""), stalls("\x89"), drips(string(endless), "\n"), drips(twoLines+`{"log":["`, "a")} {
		// On a busy machine the limit may pass before the first bytes, or the connection, come.
		source, err := Open(t.Context(), game(t, script), Options{})
		if err == nil {
			_, err = drain(t, source)
			source.Close()
		}
		requireError(t, err, "for 300ms")
	}
}

func TestAPatientSourceWaitsOutAGameThatRestarts(t *testing.T) {
	t.Parallel()
	restarted := make(chan struct{})
	source := open(t, game(t, sends(twoLines), func(conn net.Conn) {
		<-restarted
		sends(encoded(t, []*world.Frame{world.NewFrame(), world.NewFrame()}))(conn)
	}), Options{Patient: true})
	for i, gap := range []bool{false, false, true, false} {
		if i == 2 {
			testkit.Eventually(t, "a status", func() bool { return source.Info().Status != "" })
			close(restarted)
		}
		frame, err := source.Next(t.Context())
		if must(t, err); frame.Gap != gap {
			t.Errorf("frame %d has gap %v", i, frame.Gap)
		}
	}
}

func TestSharedMemoryTakesOneViewerAndNoticesItsHostGo(t *testing.T) {
	set(t, &startGrace, 0)
	name := fmt.Sprintf("test-%d-lone", os.Getpid())
	_, err := Open(t.Context(), "shm:"+name, Options{})
	requireError(t, err, "no game is streaming there; start the game")
	source := open(t, "shm:"+name, Options{Patient: true})
	if status := source.Info().Status; status != "Waiting for a game to stream on shm:"+name {
		t.Errorf("status %q", status)
	}

	host, err := ring.Listen(name, 4096) // far smaller than a frame
	must(t, err)
	defer host.Close()
	_, err = ring.Listen(name, 4096)
	requireError(t, err, "another game is already streaming")
	conn, err := host.Accept()
	must(t, err)
	_, err = Open(t.Context(), "shm:"+name, Options{})
	requireError(t, err, "another viewer is attached")

	want := frametest.Full().Frames(1)
	_, err = conn.Write(encoded(t, want))
	must(t, errors.Join(err, host.Close()))
	got, err := source.Next(t.Context())
	must(t, err)
	if d := frametest.Difference(want[0], got); d != "" {
		t.Error("frame" + d)
	}
	testkit.Eventually(t, "the end", func() bool { return strings.HasPrefix(source.Info().Status, "The stream ended") })
}

func FuzzReader(f *testing.F) {
	f.Add([]byte(twoLines))
	f.Add(encoded(f, []*world.Frame{world.NewFrame()}))
	f.Fuzz(func(_ *testing.T, data []byte) {
		reader := NewReader(bytes.NewReader(data))
		for _, err := reader.Next(); err == nil; _, err = reader.Next() {
			reader.Info()
		}
	})
}
