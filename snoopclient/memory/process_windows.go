package memory

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"
)

// readRights let a handle look, and never write, suspend or debug.
const readRights = windows.PROCESS_VM_READ | windows.PROCESS_QUERY_INFORMATION | windows.SYNCHRONIZE

// Process is another process's memory.
type Process struct {
	ProcessInfo
	handle     *handle
	mainThread *handle // nil if it can't be opened
}

// handle closes itself once it is out of use.
type handle struct{ windows.Handle }

func keep(opened windows.Handle, err error) (*handle, error) {
	if err != nil {
		return nil, err
	}
	h := &handle{opened}
	runtime.AddCleanup(h, func(opened windows.Handle) { _ = windows.CloseHandle(opened) }, opened)
	return h, nil
}

// OpenProcess checks that a process exists and may be read.
func OpenProcess(pid int) (*Process, error) {
	all, err := listProcesses()
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(all, func(p listedProcess) bool { return p.Pid == pid })
	if i < 0 {
		return nil, errNoProcess(pid)
	}
	p := &Process{ProcessInfo: all[i].ProcessInfo}
	if err := p.open(); err != nil {
		return nil, err
	}
	p.mainThread, _ = keep(windows.OpenThread(windows.THREAD_QUERY_INFORMATION, false, all[i].mainThread))
	if command := p.commandLine(); len(command) > 0 {
		p.Command = command
	}
	return p, nil
}

func (p *Process) open() (err error) {
	p.handle, err = keep(windows.OpenProcess(readRights, false, uint32(p.Pid)))
	switch {
	case errors.Is(err, windows.ERROR_INVALID_PARAMETER):
		return errNoProcess(p.Pid)
	case err != nil:
		return p.explain(err)
	}
	defer runtime.KeepAlive(p)
	if narrow := false; windows.IsWow64Process(p.handle.Handle, &narrow) == nil && narrow {
		return fmt.Errorf("pid %d is a 32-bit program, and physbed snoops only 64-bit ones; run a 64-bit build of the game, or stream it with the SDK", p.Pid)
	}
	return nil
}

func (p *Process) explain(err error) error {
	switch {
	case p.handle != nil && p.ended():
		return ErrGone
	case errors.Is(err, windows.ERROR_ACCESS_DENIED):
		return fmt.Errorf("read pid %d: %w: it runs as an administrator or as another user, or is protected, as by anti-cheat; "+
			"run physbed as an administrator, start the game with `physbed launch -- game.exe args`, or stream it with the SDK", p.Pid, ErrDenied)
	}
	return fmt.Errorf("read pid %d: %w", p.Pid, err)
}

func (p *Process) ended() bool {
	defer runtime.KeepAlive(p)
	event, _ := windows.WaitForSingleObject(p.handle.Handle, 0)
	return event == windows.WAIT_OBJECT_0
}

// Exit says how a process that has ended did so.
func (p *Process) Exit() Exit {
	defer runtime.KeepAlive(p)
	const patience = 2000 // milliseconds; its memory goes before its exit code is final
	var code uint32
	if event, _ := windows.WaitForSingleObject(p.handle.Handle, patience); event != windows.WAIT_OBJECT_0 || windows.GetExitCodeProcess(p.handle.Handle, &code) != nil {
		return unknownExit
	}
	return exitOf(code)
}

// ExitOf says how a child of ours ended.
func ExitOf(state *os.ProcessState) Exit { return exitOf(uint32(state.ExitCode())) }

func exitOf(code uint32) Exit {
	switch status := windows.NTStatus(code); {
	case status == windows.STATUS_CONTROL_C_EXIT:
		return Exit{How: "exited on Ctrl+C"}
	case status >= windows.STATUS_GUARD_PAGE_VIOLATION && status < 0xF0000000: // the codes of exceptions
		return Exit{How: fmt.Sprintf("crashed with exception %#x", code), Failed: true}
	}
	return exitWithCode(int(int32(code)))
}

// commandLine follows the process's own pointers to the text that it was started with.
func (p *Process) commandLine() []string {
	defer runtime.KeepAlive(p)
	// This is PROCESS_BASIC_INFORMATION without Go pointers, as its addresses are another process's.
	var basic struct {
		_, environment uint64
		_              [4]uint64
	}
	if windows.NtQueryInformationProcess(p.handle.Handle, windows.ProcessBasicInformation, unsafe.Pointer(&basic), uint32(unsafe.Sizeof(basic)), nil) != nil {
		return nil
	}
	parameters, _ := Word(p, basic.environment+uint64(unsafe.Offsetof(windows.PEB{}.ProcessParameters)))
	var line struct {
		Bytes   uint16
		_       [6]byte
		Address uint64
	}
	if !ReadRecord(From(p, parameters), uint64(unsafe.Offsetof(windows.RTL_USER_PROCESS_PARAMETERS{}.CommandLine)), &line) {
		return nil
	}
	text := make([]uint16, line.Bytes/2)
	ReadRecord(From(p, line.Address), 0, text)
	words, _ := windows.DecomposeCommandLine(windows.UTF16ToString(text)) // with none, its name stands for it
	return words
}

// Read implements [Reader].
func (p *Process) Read(ranges []Range) error {
	defer runtime.KeepAlive(p)
	for i, r := range ranges {
		done, err := p.readPrefix(r)
		ranges[i].Data = r.Data[:done]
		badAddress := errors.Is(err, windows.ERROR_PARTIAL_COPY) || errors.Is(err, windows.ERROR_NOACCESS)
		if err != nil && (!badAddress || p.ended()) {
			return p.explain(err)
		}
	}
	return nil
}

// readPrefix reads up to the first bad page. A call that meets one may copy nothing, so it tries shorter ones.
func (p *Process) readPrefix(r Range) (done int, err error) {
	for size := len(r.Data); done < len(r.Data); {
		at := r.Address + uint64(done)
		size = min(size, len(r.Data)-done)
		err = windows.ReadProcessMemory(p.handle.Handle, uintptr(at), &r.Data[done], uintptr(size), nil)
		switch inPage := int(pageSize - at%pageSize); {
		case err == nil:
			done, size = done+size, max(2*size, pageSize)
		case size <= inPage:
			return done, err
		default:
			size = inPage
		}
	}
	return done, nil
}

var queryThread = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtQueryInformationThread")

// State says what the process is doing now. Debuggers suspend every thread at a stop.
func (p *Process) State() State {
	defer runtime.KeepAlive(p)
	const suspendCount, schedulerState = 35, 40 // classes of THREADINFOCLASS
	query := func(class uintptr, into unsafe.Pointer, size uintptr) bool {
		status, _, _ := queryThread.Call(uintptr(p.mainThread.Handle), class, uintptr(into), size, 0)
		return status == 0
	}
	const waiting, suspended = 5, 5 // of KTHREAD_STATE and KWAIT_REASON
	var count uint32
	var thread threadInformation
	switch {
	case p.ended():
		return Ended
	case p.mainThread == nil:
		return Waiting
	case query(suspendCount, unsafe.Pointer(&count), unsafe.Sizeof(count)) && count > 0:
		return Halted
	case !query(schedulerState, unsafe.Pointer(&thread), unsafe.Sizeof(thread)):
		return Waiting // where the system doesn't tell, no moment is better than now
	case thread.state != waiting:
		return Running
	case thread.waitReason == suspended:
		return Halted
	}
	return Waiting
}
