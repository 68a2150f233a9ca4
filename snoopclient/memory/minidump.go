package memory

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf16"
)

// MinidumpMagic starts a Windows minidump.
const MinidumpMagic = "MDMP\x93\xa7"

// These are the records of minidumpapiset.h, as far as they are read.
type (
	minidumpHeader struct {
		_                  [8]byte
		Streams, Directory uint32
		_                  [8]byte
		Kind               uint64
	}
	minidumpStream struct{ Type, Size, Offset uint32 }
	minidumpModule struct {
		Base  uint64
		Build peBuild
		Name  uint32
		_     [52]byte
		// CodeView locates the record that names its PDB.
		CodeView struct{ Size, Offset uint32 }
		_        [24]byte
	}
	minidumpRange struct {
		Start        uint64
		Size, Offset uint32
	}
	minidumpLargeRange struct{ Start, Size uint64 }
)

const (
	streamModules     = 4
	streamMemory      = 5
	streamException   = 6
	streamSystem      = 7
	streamLargeMemory = 9
	streamProcess     = 15

	kindFullMemory    = 0x2
	kindPrivateMemory = 0x200
)

var exceptionNames = map[uint32]string{
	0x40000015: "abort", 0x80000003: "a breakpoint", 0xc0000005: "an access violation", 0xc000001d: "an illegal instruction",
	0xc000008e: "a division by zero", 0xc0000090: "an invalid floating-point operation", 0xc0000094: "a division by zero",
	0xc00000fd: "a stack overflow", 0xc0000374: "a corrupt heap", 0xc0000409: "abort or a failed check", 0xe06d7363: "a C++ exception",
}

// minidump is the file, with the first stream of each type.
type minidump struct {
	io.ReaderAt
	size    uint64
	streams map[uint32]minidumpStream
}

func openMinidump(file io.ReaderAt, size int64, exe, beside string) (*Core, error) {
	d := minidump{file, uint64(size), map[uint32]minidumpStream{}}
	var header minidumpHeader
	if !ReadRecord(d, 0, &header) {
		return nil, errHeadersCut
	}
	const maxStreams, maxModules = 1 << 12, 1 << 12
	streams, ok := readList[minidumpStream](d, uint64(header.Directory), uint64(header.Streams), maxStreams)
	if !ok {
		return nil, errHeadersCut
	}
	for _, stream := range slices.Backward(streams) {
		d.streams[stream.Type] = stream
	}
	modules, ok := readCounted[minidumpModule](d, streamModules, maxModules)
	if !ok {
		return nil, errHeadersCut
	}
	// A 64-bit tool's dump of a 32-bit game says that it is 64-bit; the game's headers tell later.
	const x86, arm = 0, 5
	if processor := uint16(0); d.field(streamSystem, 0, &processor) && (processor == x86 || processor == arm) {
		return nil, errNot64Bit
	}

	c := &Core{Kind: "Minidump", Name: "a program", dump: file}
	if header.Kind&(kindFullMemory|kindPrivateMemory) == 0 {
		c.Warnings = append(c.Warnings, "the dump leaves out the heap; write one with MiniDumpWithFullMemory, as do Task Manager, "+
			"`procdump -ma` and Visual Studio's \"Minidump with Heap\"")
	}
	d.describe(c)
	if err := d.addMemory(c); err != nil {
		return nil, err
	}
	if err := c.attachModules(d, modules, exe, beside); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (d minidump) describe(c *Core) {
	const hasPid, pidAt, exceptionCodeAt = 1, 4, 8
	var process struct{ Has, Pid uint32 }
	if d.field(streamProcess, pidAt, &process) && process.Has&hasPid != 0 {
		c.Pid = int(process.Pid)
	}
	if code := uint32(0); d.field(streamException, exceptionCodeAt, &code) && code != 0 {
		c.Cause = cmp.Or(exceptionNames[code], fmt.Sprintf("exception %#x", code))
	}
}

// addMemory gives the core a segment for each range that the dump holds.
func (d minidump) addMemory(c *Core) error {
	const maxRanges = 1 << 20
	var needed uint64
	unclaimed := d.size // ranges that share their bytes would make a small file endless
	add := func(start, size, offset uint64) {
		there := min(size, d.size-min(offset, d.size), unclaimed)
		unclaimed, needed = unclaimed-there, max(needed, offset+size)
		if start+there > start {
			c.segments = append(c.segments, coreSegment{Mapping: Mapping{Start: start, End: start + there, Writable: true}, dumpOffset: offset, dumped: there})
		}
	}
	// The large ranges' bytes follow each other.
	if list := (struct{ Count, Offset uint64 }{}); d.field(streamLargeMemory, 0, &list) {
		ranges, ok := readList[minidumpLargeRange](d, uint64(d.streams[streamLargeMemory].Offset)+uint64(binary.Size(list)), list.Count, maxRanges)
		if !ok {
			return errHeadersCut
		}
		for _, r := range ranges {
			add(r.Start, r.Size, list.Offset)
			list.Offset += r.Size
		}
	}
	ranges, ok := readCounted[minidumpRange](d, streamMemory, maxRanges)
	if !ok {
		return errHeadersCut
	}
	for _, r := range ranges {
		add(r.Start, uint64(r.Size), uint64(r.Offset))
	}
	if needed > d.size {
		c.Warnings = append(c.Warnings, fmt.Sprintf("the dump is cut short, at %d of %d bytes; copy it again", d.size, needed))
	}
	c.segments = inOrder(c.segments)
	return nil
}

// field reads a part of a stream, if the dump has that stream.
func (d minidump) field(streamType, offset uint32, into any) bool {
	stream, ok := d.streams[streamType]
	return ok && int(offset)+binary.Size(into) <= int(stream.Size) && ReadRecord(d, uint64(stream.Offset)+uint64(offset), into)
}

// text reads a string of UTF-16, which is empty if it is damaged.
func (d minidump) text(offset uint32) string {
	const longestPath = 4096
	var size uint32
	ReadRecord(d, uint64(offset), &size)
	units, _ := readList[uint16](d, uint64(offset)+4, uint64(size/2), longestPath)
	return string(utf16.Decode(units))
}

// readCounted reads a stream that is a count and then the items. One that is absent has none.
func readCounted[T any](d minidump, streamType uint32, most uint64) ([]T, bool) {
	var count uint32
	stream, present := d.streams[streamType]
	if !present || !d.field(streamType, 0, &count) {
		return nil, !present
	}
	start := uint64(stream.Offset) + 4
	if uint64(stream.Size) == 8+uint64(count)*uint64(binary.Size(*new(T))) { // some writers pad the count
		start += 4
	}
	return readList[T](d, start, uint64(count), most)
}

func readList[T any](d minidump, offset, count, most uint64) ([]T, bool) {
	if count > most || count*uint64(binary.Size(*new(T))) > d.size {
		return nil, false
	}
	list := make([]T, count)
	if count > 0 && !ReadRecord(d, offset, list) {
		return nil, false
	}
	return list, true
}
