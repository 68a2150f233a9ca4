package memory

import (
	"cmp"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Mappings implements [Space].
func (p *Process) Mappings() ([]Mapping, error) {
	defer runtime.KeepAlive(p)
	const (
		private, image = 0x20000, 0x1000000 // MEM_PRIVATE and MEM_IMAGE
		writable       = windows.PAGE_READWRITE | windows.PAGE_WRITECOPY | windows.PAGE_EXECUTE_READWRITE | windows.PAGE_EXECUTE_WRITECOPY
		executable     = windows.PAGE_EXECUTE_READ | windows.PAGE_EXECUTE_READWRITE | windows.PAGE_EXECUTE_WRITECOPY
		// A guard page grows a stack when it is touched, and memory that isn't cached is a device's.
		delicate = windows.PAGE_GUARD | windows.PAGE_NOCACHE | windows.PAGE_WRITECOMBINE
	)
	mappings := p.modules()
	var r windows.MemoryBasicInformation
	for at := uintptr(0); windows.VirtualQueryEx(p.handle.Handle, at, &r, unsafe.Sizeof(r)) == nil && r.BaseAddress+r.RegionSize > at; {
		at = r.BaseAddress + r.RegionSize
		if r.State == windows.MEM_COMMIT && r.Type != image && r.Protect&delicate == 0 && r.Protect&(windows.PAGE_READONLY|writable|executable) != 0 {
			mappings = append(mappings, Mapping{
				Start: uint64(r.BaseAddress), End: uint64(at),
				Writable: r.Protect&writable != 0, Executable: r.Protect&executable != 0, Shared: r.Type != private,
			})
		}
	}
	if p.ended() {
		return nil, ErrGone
	}
	slices.SortFunc(mappings, func(a, b Mapping) int { return cmp.Compare(a.Start, b.Start) })
	return mappings, nil
}

// modules lists the sections of the program and its libraries. One that is only starting has none yet.
func (p *Process) modules() (mappings []Mapping) {
	defer runtime.KeepAlive(p)
	const entry = uint32(unsafe.Sizeof(windows.Handle(0)))
	bases, needed := make([]windows.Handle, 4096), uint32(0)
	if windows.EnumProcessModulesEx(p.handle.Handle, &bases[0], uint32(len(bases))*entry, &needed, windows.LIST_MODULES_64BIT) != nil {
		return nil
	}
	name := make([]uint16, windows.MAX_LONG_PATH)
	for _, base := range bases[:min(len(bases), int(needed/entry))] {
		headers, ok := readPEHeaders(From(p, uint64(base)))
		if !ok || windows.GetModuleFileNameEx(p.handle.Handle, base, &name[0], uint32(len(name))) != nil {
			continue
		}
		// Windows's own libraries hold no physics, and are most of what there would be to search.
		if path := windows.UTF16ToString(name); !systemPath.MatchString(path) {
			mappings = append(mappings, headers.mappings(uint64(base), path, fileOf(path, headers.build))...)
		}
	}
	return mappings
}

// fileOf is empty for a module whose file has been replaced by another build.
func fileOf(path string, build peBuild) string {
	file, err := openPE(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	if file.build != build {
		return ""
	}
	return path
}

// MappingsOf lists the parts of a process's modules. Of a process that can't be
// read, it lists those of the executable's file, as if that were loaded at zero.
func MappingsOf(pid int) ([]Mapping, error) {
	if p := (&Process{ProcessInfo: ProcessInfo{Pid: pid}}); p.open() == nil {
		return p.modules(), nil
	}
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return nil, err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	name, length := make([]uint16, windows.MAX_LONG_PATH), uint32(windows.MAX_LONG_PATH)
	if err := windows.QueryFullProcessImageName(process, 0, &name[0], &length); err != nil {
		return nil, err
	}
	path := windows.UTF16ToString(name)
	file, err := openPE(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.mappings(0, path, path), nil
}
