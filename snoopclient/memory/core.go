package memory

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sort"

	"github.com/samber/lo"
)

// Core is the memory in a crash dump: an ELF core, from the kernel or from gcore,
// or a Windows minidump. Pages that it leaves out are read from the program's files.
type Core struct {
	Kind     string // "Core dump" or "Minidump"
	Name     string // of the executable
	Pid      int
	Cause    string // the signal or exception that ended the program, if one did
	Warnings []string

	dump     io.ReaderAt
	segments []coreSegment
	files    []*os.File
}

type coreSegment struct {
	Mapping
	dumpOffset, dumped uint64
	file               io.ReaderAt
}

var (
	errHeadersCut = errors.New("its headers are cut short or damaged; copy it again")
	errNot64Bit   = errors.New("it is of a 32-bit or big-endian program, and physbed reads only 64-bit little-endian ones")
	// These follow a file's name.
	errNotThere   = errors.New("is not there")
	errOtherBuild = errors.New("is not the build that was dumped")
)

// maxFiles stays under the usual limit on open files.
const maxFiles = 900

// OpenCore reads a dump's headers. exe names the executable where it has moved;
// files that are missing are also looked for in the folder beside.
func OpenCore(dump io.ReaderAt, size int64, exe, beside string) (*Core, error) {
	if magic := make([]byte, len(MinidumpMagic)); ReadRecord(dump, 0, magic) && string(magic) == MinidumpMagic {
		return openMinidump(dump, size, exe, beside)
	}
	return openELFCore(dump, size, exe, beside)
}

// openPlainFile takes no device or pipe, since a dump from elsewhere may name any path.
func openPlainFile(path string) (file *os.File, size int64, err error) {
	stat, err := os.Stat(path)
	if err != nil || !stat.Mode().IsRegular() {
		return nil, 0, errNotThere
	}
	if file, err = os.Open(path); err != nil {
		return nil, 0, errors.New("can't be opened")
	}
	return file, stat.Size(), nil
}

func (c *Core) warnOfModule(path string, isExe bool, problem error) {
	const maxWarnings = 8
	if isExe {
		c.Warnings = append(c.Warnings, fmt.Sprintf("its executable, %s, %v; give the right one with --exe", path, problem))
	} else if len(c.Warnings) < maxWarnings {
		c.Warnings = append(c.Warnings, fmt.Sprintf("the library %s %v; put the right one beside the dump", path, problem))
	}
}

// Read implements [Reader].
func (c *Core) Read(ranges []Range) error { return readInParts(ranges, c.readPart) }

// readInParts fills each range by parts, up to the first that can't be read.
func readInParts(ranges []Range, readPart func(address uint64, data []byte) int) error {
	for i, r := range ranges {
		done := 0
		for n := 1; n > 0 && done < len(r.Data); done += n {
			n = readPart(r.Address+uint64(done), r.Data[done:])
		}
		ranges[i].Data = r.Data[:done]
	}
	return nil
}

func (c *Core) readPart(address uint64, data []byte) int {
	i := sort.Search(len(c.segments), func(i int) bool { return c.segments[i].End > address })
	if i == len(c.segments) || c.segments[i].Start > address {
		return 0
	}
	s, n := &c.segments[i], 0
	switch within := address - s.Start; {
	case within < s.dumped:
		n, _ = c.dump.ReadAt(data[:min(uint64(len(data)), s.dumped-within)], int64(s.dumpOffset+within))
	case s.file != nil && !s.Writable: // the file can't say what the program wrote
		n, _ = s.file.ReadAt(data[:min(uint64(len(data)), s.End-address)], int64(s.Offset+within))
	}
	return n
}

// Mappings implements [Space].
func (c *Core) Mappings() ([]Mapping, error) {
	return lo.Map(c.segments, func(s coreSegment, _ int) Mapping { return s.Mapping }), nil
}

// Close closes the program's files, but not the dump.
func (c *Core) Close() error {
	return errors.Join(lo.Map(c.files, func(file *os.File, _ int) error { return file.Close() })...)
}
