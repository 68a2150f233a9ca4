package schema

import (
	"bytes"
	"debug/dwarf"
	"debug/elf"
	"debug/pe"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
)

// ErrNoDebugInfo says that a binary was stripped, or built without -g.
var ErrNoDebugInfo = errors.New("it has no DWARF debug info; build it with -g, and do not strip it")

// DebugInfo is an index of the types in some binaries' DWARF. It is not safe
// for concurrent use, and holds the debug sections in memory: drop it when done.
type DebugInfo struct {
	defined     map[string]definition
	declared    map[string]bool
	pointerSize int
}

type definition struct {
	unit   *unit
	offset dwarf.Offset
	alias  bool
	bases  []string
}

// ReadDWARF indexes ELF or PE objects, executables and libraries. A type that
// one of them only declares is taken from another that defines it. Files with
// no debug info are passed over; if all are, the error is [ErrNoDebugInfo].
func ReadDWARF(paths ...string) (*DebugInfo, error) {
	info := &DebugInfo{defined: map[string]definition{}, declared: map[string]bool{}}
	found := false
	for _, path := range paths {
		err := info.addFile(path)
		if err != nil && !errors.Is(err, ErrNoDebugInfo) {
			return nil, fmt.Errorf("read the debug info of %s: %w", path, err)
		}
		found = found || err == nil
	}
	if !found {
		return nil, ErrNoDebugInfo
	}
	return info, nil
}

// Defines reports whether the debug info has the named type's members.
func (d *DebugInfo) Defines(name string) bool {
	_, ok := d.defined[Normalize(name)]
	return ok
}

// Declares reports whether the debug info names the type, with or without its
// members. A game often only declares the classes of a library that it links.
func (d *DebugInfo) Declares(name string) bool { return d.Defines(name) || d.declared[Normalize(name)] }

// Names lists the classes, enums and typedefs that are defined, sorted.
func (d *DebugInfo) Names() []string { return slices.Sorted(maps.Keys(d.defined)) }

func (d *DebugInfo) addFile(path string) (err error) {
	defer recoverMalformed(&err)
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := sections(file)
	if err != nil {
		return err
	}
	return d.index(data, hasMicrosoftNames(file))
}

// hasMicrosoftNames tells MSVC's ABI from MinGW's, since only its mangled names start with a question mark.
func hasMicrosoftNames(file io.ReaderAt) bool {
	binary, err := pe.NewFile(file)
	if err != nil || binary.Section(".debug_str") == nil {
		return false
	}
	names, _ := binary.Section(".debug_str").Data()
	return bytes.Contains(names, []byte("\x00?"))
}

// recoverMalformed is needed because Go's debug packages may panic on damaged files.
func recoverMalformed(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the debug info is damaged: %v", cause)
	}
}

func sections(file io.ReaderAt) (*dwarf.Data, error) {
	var magic [4]byte
	_, _ = file.ReadAt(magic[:], 0) // a short file is refused below
	if bytes.Equal(magic[:], []byte(elf.ELFMAG)) {
		binary, err := elf.NewFile(file)
		switch {
		case err != nil:
			return nil, err
		case binary.Data != elf.ELFDATA2LSB:
			return nil, errors.New("big-endian programs are not supported")
		case binary.Section(".debug_info") == nil && binary.Section(".zdebug_info") == nil:
			return nil, ErrNoDebugInfo
		}
		return binary.DWARF()
	}
	binary, err := pe.NewFile(file)
	switch {
	case err != nil || binary.Machine == pe.IMAGE_FILE_MACHINE_UNKNOWN:
		return nil, errors.New("it is not an ELF or PE program, library or object file")
	case binary.Section(".debug_info") == nil:
		return nil, ErrNoDebugInfo
	}
	return binary.DWARF()
}
