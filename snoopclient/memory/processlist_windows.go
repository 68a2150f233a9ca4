package memory

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// threadInformation is SYSTEM_THREAD_INFORMATION.
type threadInformation struct {
	_                 [6]uint64 // times, the start address and the process
	id                uint64
	_                 [3]uint32 // priorities and context switches
	state, waitReason uint32
}

type listedProcess struct {
	ProcessInfo
	session, mainThread uint32
}

// Processes lists the processes on the user's desktop, oldest first. It opens
// none of them, so a Command is only the name.
func Processes() ([]ProcessInfo, error) {
	all, err := listProcesses()
	own := slices.IndexFunc(all, func(p listedProcess) bool { return p.Pid == os.Getpid() })
	var list []ProcessInfo
	for _, p := range all {
		// Services are in a session of their own, and are not ours to look into.
		if own >= 0 && p.session == all[own].session {
			list = append(list, p.ProcessInfo)
		}
	}
	return list, err
}

// IsNamed reports whether that is the name of its executable, in any case and with or without ".exe".
func (p ProcessInfo) IsNamed(name string) bool {
	return strings.EqualFold(p.Name, name) || strings.EqualFold(p.Name, name+".exe")
}

func listProcesses() ([]listedProcess, error) {
	var buffer []uint64
	var err error = windows.STATUS_INFO_LENGTH_MISMATCH
	for needed := uint32(256 << 10); errors.Is(err, windows.STATUS_INFO_LENGTH_MISMATCH); {
		buffer = make([]uint64, needed/4) // twice as much, as more may start meanwhile
		err = windows.NtQuerySystemInformation(windows.SystemProcessInformation, unsafe.Pointer(&buffer[0]), uint32(8*len(buffer)), &needed)
	}
	if err != nil {
		return nil, fmt.Errorf("list the processes: %w", err)
	}
	var list []listedProcess
	for at := unsafe.Pointer(&buffer[0]); ; {
		p := (*windows.SYSTEM_PROCESS_INFORMATION)(at)
		if p.NumberOfThreads > 0 && p.ImageName.Length > 0 { // or it has ended, or is the idle process
			name, first := p.ImageName.String(), (*threadInformation)(unsafe.Add(at, unsafe.Sizeof(*p)))
			info := ProcessInfo{Pid: int(p.UniqueProcessID), Parent: int(p.InheritedFromUniqueProcessID), Name: name, Command: []string{name}}
			list = append(list, listedProcess{info, p.SessionID, uint32(first.id)})
		}
		if p.NextEntryOffset == 0 {
			return list, nil
		}
		at = unsafe.Add(at, p.NextEntryOffset)
	}
}
