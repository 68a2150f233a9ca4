package replay

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/physbed/physbed/internal/frametest"
	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/world"
)

// The test binary is also the recorder that tests kill, or give too little room.
func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "recorder" {
		room, _ := strconv.ParseUint(os.Args[3], 10, 64)
		fmt.Println(recordUntilFailure(os.Args[2], room))
		return
	}
	m.Run()
}

var endlessFrames = fall(1000)

func recordUntilFailure(path string, room uint64) error {
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: room}); err != nil {
		return err
	}
	recorder, err := NewRecorder(path)
	if err != nil {
		return err
	}
	for count := 0; err == nil; count++ {
		if err = recorder.Write(endlessFrames[count%len(endlessFrames)]); count == 3*chunkFrames {
			fmt.Println("three chunks are written")
		}
	}
	return recorder.Close(world.Repro{})
}

func startRecorder(t *testing.T, path string, room int) *testkit.Process {
	self, err := os.Executable()
	must(t, err)
	recorder := testkit.Start(t, self, "recorder", path, strconv.Itoa(room))
	recorder.Line()
	return recorder
}

// requireRecovered returns how many frames a recorder left.
func requireRecovered(t *testing.T, path string) int {
	t.Helper()
	reader, err := Open(path)
	must(t, err)
	defer reader.Close()
	if reader.Len() < 3*chunkFrames {
		t.Errorf("only %d frames", reader.Len())
	}
	for position := reader.Len() - 1; position >= 0; position -= 1 + reader.Len()/20 {
		requireFrame(t, reader, position, endlessFrames[position%len(endlessFrames)])
	}
	requireWarning(t, reader, fmt.Sprintf("its end is lost; %d frames recovered", reader.Len()))
	return reader.Len()
}

func withOldFile(t *testing.T) (path, partial string) {
	path = filepath.Join(t.TempDir(), "bug.physrec")
	must(t, os.WriteFile(path, []byte("precious"), 0o600))
	return path, strings.TrimSuffix(path, ".physrec") + ".partial.physrec"
}

func requireOldFile(t *testing.T, path string) {
	t.Helper()
	if data, _ := os.ReadFile(path); string(data) != "precious" {
		t.Errorf("the old file now holds %.20q", data)
	}
}

func TestARecorderKilledAtAnyMomentLeavesItsFinishedChunksAndTheOldFile(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 8 {
		path, left := withOldFile(t)
		if round%2 == 0 {
			path += ".new"
			left = path
		}
		recorder := startRecorder(t, path, 1<<30)
		time.Sleep(time.Duration(random.IntN(20_000)) * time.Microsecond)
		recorder.Kill()
		requireRecovered(t, left)
		requireOldFile(t, strings.TrimSuffix(path, ".new"))
	}
}

func TestAFullDiskKeepsTheOldFileAndSaysWhereTheFramesAre(t *testing.T) {
	path, partial := withOldFile(t)
	message := startRecorder(t, path, 10_000).Line()
	if want := fmt.Sprintf("write %s: file too large; the first %d frames are safe in %s", path, requireRecovered(t, partial), partial); message != want {
		t.Errorf("got  %s\nwant %s", message, want)
	}
	requireOldFile(t, path)

	recorder, err := NewRecorder("/dev/full")
	must(t, err)
	if err := errors.Join(recorder.Write(endlessFrames[0]), recorder.Close(world.Repro{})); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v", err)
	}
}

func TestAQuietSourcesFramesReachTheDiskAndAGoodEndReplacesTheOldFile(t *testing.T) {
	t.Parallel()
	path, partial := withOldFile(t)
	recorder, err := NewRecorder(path)
	must(t, err)
	frames := frametest.Full().Frames(1)
	must(t, recorder.Write(frames[0]))
	testkit.Eventually(t, "the frame to be written", func() bool {
		reader, err := Open(partial)
		return err == nil && reader.Close() == nil && reader.Len() == 1
	})
	requireOldFile(t, path)
	must(t, recorder.Close(world.Repro{}))
	reader, err := Open(path)
	must(t, err)
	defer reader.Close()
	requireFrames(t, reader, frames)
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestARecordingThatFailedOrIsEmptyReplacesNothing(t *testing.T) {
	for frames, want := range []string{"no frame came", "the game sent nonsense; the first 1 frames are safe in"} {
		path, partial := withOldFile(t)
		recorder, err := NewRecorder(path)
		must(t, err)
		if frames > 0 {
			must(t, recorder.Write(endlessFrames[0]))
			recorder.Fail(errors.New("the game sent nonsense"))
		}
		err = recorder.Close(world.Repro{})
		if _, absent := os.Stat(partial); !strings.HasPrefix(fmt.Sprint(err), want) || (absent == nil) != (frames > 0) {
			t.Errorf("got %v and %v", err, absent)
		}
		requireOldFile(t, path)
	}
}
