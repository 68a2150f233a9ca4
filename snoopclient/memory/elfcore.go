package memory

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
)

// fatalSignals has Linux's numbers, whichever system opens the dump.
var fatalSignals = map[int]string{3: "SIGQUIT", 4: "SIGILL", 6: "SIGABRT", 7: "SIGBUS", 8: "SIGFPE", 11: "SIGSEGV"}

func openELFCore(dump io.ReaderAt, size int64, exe, beside string) (*Core, error) {
	header, programs, err := readELFHeaders(dump, size)
	switch {
	case err != nil:
		return nil, err
	case elf.Type(header.Type) != elf.ET_CORE:
		return nil, errors.New("it is a program or a library, not a core dump; to snoop it, run `physbed launch -- PROGRAM`")
	}
	c := &Core{Kind: "Core dump", dump: dump}
	var notes coreNotes
	var needed uint64
	unclaimed := uint64(size) // segments that share their bytes would make a small file endless
	for _, p := range programs {
		there := min(p.Filesz, uint64(size)-min(p.Off, uint64(size)), unclaimed)
		unclaimed -= there
		needed = max(needed, p.Off+p.Filesz)
		switch {
		case elf.ProgType(p.Type) == elf.PT_NOTE:
			notes.read(io.NewSectionReader(dump, int64(p.Off), int64(there)))
		case elf.ProgType(p.Type) == elf.PT_LOAD && p.Vaddr+p.Memsz > p.Vaddr && elf.ProgFlag(p.Flags)&elf.PF_R != 0:
			c.segments = append(c.segments, coreSegment{Mapping: mappingOf(p, p.Vaddr, p.Vaddr+p.Memsz), dumpOffset: p.Off, dumped: min(there, p.Memsz)})
		}
	}
	if needed > uint64(size) {
		c.Warnings = append(c.Warnings, fmt.Sprintf("the dump is cut short, at %d of %d bytes; raise `ulimit -c`, or copy it again", size, needed))
	}
	c.Pid, c.Cause, c.Name = notes.pid, fatalSignals[notes.signal], filepath.Base(cmp.Or(notes.executable(), "a program"))
	if err := c.attachFiles(notes, exe, beside); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func mappingOf(p elf.Prog64, start, end uint64) Mapping {
	flags := elf.ProgFlag(p.Flags)
	return Mapping{Start: start, End: end, Writable: flags&elf.PF_W != 0, Executable: flags&elf.PF_X != 0}
}

func readELFHeaders(file io.ReaderAt, size int64) (header elf.Header64, programs []elf.Prog64, err error) {

	switch {
	case !ReadRecord(file, 0, &header) || !bytes.HasPrefix(header.Ident[:], []byte(elf.ELFMAG)):
		return header, nil, errHeadersCut
	case elf.Class(header.Ident[elf.EI_CLASS]) != elf.ELFCLASS64 || elf.Data(header.Ident[elf.EI_DATA]) != elf.ELFDATA2LSB:
		return header, nil, errNot64Bit
	}
	count := int64(header.Phnum)
	// A count that doesn't fit in the header is in the first section's.
	if section := (elf.Section64{}); count == math.MaxUint16 && ReadRecord(file, header.Shoff, &section) {
		count = int64(section.Info)
	}
	const maxSegments = 1 << 20
	if count > maxSegments || count*int64(binary.Size(elf.Prog64{})) > size {
		return header, nil, errHeadersCut
	}
	if programs = make([]elf.Prog64, count); !ReadRecord(file, header.Phoff, programs) {
		return header, nil, errHeadersCut
	}
	return header, programs, nil
}

// attachFiles joins the dump's list of mapped files to its segments, and adds those that it left out.
func (c *Core) attachFiles(notes coreNotes, exe, beside string) error {
	byStart := map[uint64]int{}
	for i, segment := range c.segments {
		byStart[segment.Start] = i
	}
	modules, executable := map[string]*module{}, notes.executable()
	for _, mapped := range notes.files {
		i, dumped := byStart[mapped.Start]
		m, known := modules[mapped.Path]
		if !known {
			var head []byte
			if dumped && mapped.Offset == 0 {
				head = make([]byte, min(c.segments[i].dumped, pageSize))
				n, _ := c.dump.ReadAt(head, int64(c.segments[i].dumpOffset))
				head = head[:n]
			}
			var err error
			if m, err = c.findModule(mapped.Path, head, mapped.Path == executable, exe, beside); err != nil {
				return err
			}
			modules[mapped.Path] = m
		}
		if !dumped {
			i = len(c.segments)
			c.segments = append(c.segments, coreSegment{Mapping: m.permissions(mapped)})
		}
		segment := &c.segments[i]
		segment.Path, segment.Offset = mapped.Path, mapped.Offset
		if m != nil {
			segment.File, segment.file = m.Name(), m.File
		}
	}
	slices.SortFunc(c.segments, func(a, b coreSegment) int { return cmp.Compare(a.Start, b.Start) })
	var end uint64
	c.segments = slices.DeleteFunc(c.segments, func(s coreSegment) bool {
		overlaps := s.Start < end
		end = max(end, s.End)
		return overlaps
	})
	return nil
}

// module is an executable or a library that a dump refers to.
type module struct {
	*os.File
	programs []elf.Prog64
}

// findModule opens the same build of a file as was mapped, whose first page the dump may have as head.
func (c *Core) findModule(path string, head []byte, isExe bool, exe, beside string) (*module, error) {
	places := []string{path, filepath.Join(beside, filepath.Base(path))}
	switch isELF := bytes.HasPrefix(head, []byte(elf.ELFMAG)); {
	case isExe && exe != "":
		places = []string{exe}
	case len(head) > 0 && !isELF, len(c.files) >= maxFiles:
		return nil, nil
	}
	var problem error
	for _, place := range places {
		m, err := openModule(place, head)
		if err == nil {
			c.files = append(c.files, m.File)
			return m, nil
		}
		problem = cmp.Or(problem, err)
	}
	if isExe && exe != "" {
		return nil, fmt.Errorf("--exe %s %w", exe, problem)
	}
	if isExe || len(head) > 0 {
		c.warnOfModule(path, isExe, problem)
	}
	return nil, nil
}

func openModule(path string, head []byte) (*module, error) {
	file, size, err := openPlainFile(path)
	if err != nil {
		return nil, err
	}
	header, programs, err := readELFHeaders(file, size)
	page := make([]byte, len(head))
	n, _ := file.ReadAt(page, 0)
	// The page holds the build id. Stripping changes only the header before it.
	skip := min(binary.Size(header), n)
	if err != nil || !bytes.Equal(page[skip:n], head[skip:n]) {
		file.Close()
		return nil, errOtherBuild
	}
	return &module{file, programs}, nil
}

// permissions says what a mapping that the dump omits was for.
func (m *module) permissions(mapped Mapping) Mapping {
	if m != nil {
		for _, p := range m.programs {
			if elf.ProgType(p.Type) == elf.PT_LOAD && p.Off&^(pageSize-1) <= mapped.Offset && mapped.Offset < p.Off+p.Filesz {
				mapped.Executable = elf.ProgFlag(p.Flags)&elf.PF_X != 0
			}
		}
	}
	return mapped
}
