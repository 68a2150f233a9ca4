package snoopclient

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/physbed/physbed/internal/testkit"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
)

// crossBuilt finds a file that internal/winetest has made of testdata/windows.
func crossBuilt(t *testing.T, name string) string {
	folder := os.Getenv("PHYSBED_FIXTURES")
	if folder == "" {
		t.Skip("scripts/wine builds the games for this test")
	}
	return filepath.Join(folder, name)
}

func eachZoo(t *testing.T, test func(t *testing.T, game *zoo)) {
	for _, name := range []string{"zoo-mingw.exe", "zoo-msvc.exe"} {
		t.Run(name, func(t *testing.T) { test(t, startZoo(t, crossBuilt(t, name))) })
	}
}

func TestWindowsSnoopIsWhatTheGamePrints(t *testing.T) {
	eachZoo(t, func(t *testing.T, game *zoo) {
		source := game.attach(Options{})
		requireSameWorld(t, nextFrame(t, source), game.truth)
		game.do("step 20")
		requireSameWorld(t, nextFrame(t, source), game.truth)
		game.Kill()
		if _, err := source.Next(t.Context()); !errors.Is(err, io.EOF) {
			t.Errorf("the game's end gave %v", err)
		}
		_, err := Attach(t.Context(), game.Pid(), Options{})
		requireError(t, err, "no process has pid")
	})
}

func TestWindowsGamesAreListedAndFoundByName(t *testing.T) {
	game := startZoo(t, crossBuilt(t, "zoo-msvc.exe"), "two words")
	games, err := Games(t.Context(), "ZOO")
	want := Game{Pid: game.Pid(), Name: "zoo-msvc.exe", Engines: []string{"bullet"}, Command: []string{game.Path, "two words"}}
	if err != nil || fmt.Sprintf("%#v", games) != fmt.Sprintf("%#v", []Game{want}) {
		t.Errorf("the games are %+v (%v), want %+v", games, err, want)
	}
	source, err := AttachNamed(t.Context(), "Zoo-MSVC", Options{})
	if err != nil {
		t.Fatal(err)
	}
	requireSameWorld(t, nextFrame(t, source), game.truth)
}

func openForTest(t *testing.T, pid int, rights uint32) windows.Handle {
	handle, err := windows.OpenProcess(rights, false, uint32(pid))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = windows.CloseHandle(handle) })
	return handle
}

func TestWindowsSuspendedGameIsStopped(t *testing.T) {
	game := startZoo(t, crossBuilt(t, "zoo-mingw.exe"))
	source := game.attach(Options{})
	if got := nextFrame(t, source).Consistency; got != world.Unsynchronised {
		t.Errorf("a running game is %s", got)
	}
	suspend := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtSuspendProcess")
	if status, _, _ := suspend.Call(uintptr(openForTest(t, game.Pid(), windows.PROCESS_SUSPEND_RESUME))); status != 0 {
		t.Fatalf("suspending gave %#x", status)
	}
	if got := nextFrame(t, source).Consistency; got != world.Stopped {
		t.Errorf("a suspended game is %s", got)
	}
}

func TestWindowsProtectedGameIsListedAndExplained(t *testing.T) {
	game := startZoo(t, crossBuilt(t, "zoo-mingw.exe"))
	// Everyone may end it, wait for it and ask its name, as with a game that runs as an administrator.
	descriptor, err := windows.SecurityDescriptorFromString("D:(A;;0x101001;;;WD)")
	if err == nil {
		err = windows.SetKernelObjectSecurity(openForTest(t, game.Pid(), windows.WRITE_DAC), windows.DACL_SECURITY_INFORMATION, descriptor)
	}
	if err != nil {
		t.Fatal(err)
	}
	_, err = Attach(t.Context(), game.Pid(), Options{})
	requireError(t, err, "permission denied", "as an administrator", "physbed launch")
	if games, _ := Games(t.Context(), "zoo"); len(games) != 1 || games[0].Problem != err.Error() {
		t.Errorf("the games are %+v", games)
	}
}

func TestWindowsReadStopsAtTheFirstBadPage(t *testing.T) {
	const page, readable = 4096, 5
	const farFromAll = 0x3456_0000_0000
	start, err := windows.VirtualAlloc(farFromAll, readable*page, windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE)
	if err != nil {
		t.Fatal(err)
	}
	*(*byte)(unsafe.Add(nil, start+readable*page-1)) = 7
	process, err := memory.OpenProcess(os.Getpid())
	if err != nil {
		t.Fatal(err)
	}
	ranges := []memory.Range{{Address: 8, Data: make([]byte, 8)}, {Address: uint64(start) + 10, Data: make([]byte, 12*page)}, {Address: 1 << 63, Data: make([]byte, 8)}}
	if err := process.Read(ranges); err != nil || len(ranges[0].Data)+len(ranges[2].Data) != 0 || len(ranges[1].Data) != readable*page-10 || slices.Max(ranges[1].Data) != 7 {
		t.Errorf("read %d, %d and %d bytes, with the error %v", len(ranges[0].Data), len(ranges[1].Data), len(ranges[2].Data), err)
	}
}

func TestWindowsOwnEngineIsReadThroughMicrosoftsLayout(t *testing.T) {
	game := testkit.Start(t, crossBuilt(t, "studio.exe"))
	game.Line()
	source, err := Attach(t.Context(), game.Pid(), Options{Schema: crossBuilt(t, "studio.schema.json"), Adapter: "testdata/windows/engine.star"})
	if err != nil {
		t.Fatal(err)
	}
	requireStudioWorld(t, nextFrame(t, source), 0)
	game.Send("")
	game.Line()
	requireStudioWorld(t, nextFrame(t, source), 1)
}

// crash makes the game write a minidump of that MINIDUMP_TYPE.
func (z *zoo) crash(kind int) string {
	dump := filepath.Join(z.t.TempDir(), "a crash.dmp")
	z.do(fmt.Sprint("crash ", kind, " ", dump))
	_ = z.Wait() // it fails
	return dump
}

func TestWindowsCrashLeavesTheWorldInAMinidump(t *testing.T) {
	eachZoo(t, func(t *testing.T, game *zoo) {
		const withFullMemory = 2
		clip, err := OpenCore(t.Context(), game.crash(withFullMemory), Options{})
		if err != nil {
			t.Fatal(err)
		}
		requireSameWorld(t, clip.Frames[0], game.truth)
		want := fmt.Sprintf("Minidump of %s (pid %d), ended by an access violation", filepath.Base(game.Path), game.Pid())
		if !strings.EqualFold(clip.About.Origin, want) || clip.About.Warnings != nil {
			t.Errorf("the dump says %+v, want %q", clip.About, want)
		}
	})
}

func TestWindowsMinidumpWithoutTheHeapIsExplained(t *testing.T) {
	_, err := OpenCore(t.Context(), startZoo(t, crossBuilt(t, "zoo-msvc.exe")).crash(0), Options{})
	requireError(t, err, "leaves out the heap", "MiniDumpWithFullMemory")
}
