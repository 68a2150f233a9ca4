package memory

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"io"
	"strings"

	"github.com/samber/lo"
)

// coreNotes is what a dump says about its process.
type coreNotes struct {
	pid, signal int
	headers     uint64 // where the executable's program headers were
	files       []Mapping
	bytesRead   int64
}

const (
	noteAuxiliary = 6          // NT_AUXV
	noteFiles     = 0x46494c45 // NT_FILE
	maxNoteBytes  = 256 << 20
)

// read takes what it can from a segment of notes, and stops at any damage.
func (n *coreNotes) read(segment io.Reader) {
	data, _ := io.ReadAll(io.LimitReader(segment, maxNoteBytes-n.bytesRead))
	n.bytesRead += int64(len(data))
	le := binary.LittleEndian
	padded := func(size uint32) uint64 { return (uint64(size) + 3) &^ 3 }
	for len(data) >= 12 {
		start, size := 12+padded(le.Uint32(data)), le.Uint32(data[4:])
		if start+uint64(size) > uint64(len(data)) {
			return
		}
		if bytes.HasPrefix(data[12:start], []byte("CORE")) {
			n.add(le.Uint32(data[8:]), data[start:][:size])
		}
		data = data[min(start+padded(size), uint64(len(data))):]
	}
}

func (n *coreNotes) add(kind uint32, note []byte) {
	le := binary.LittleEndian
	// These are places in the kernel's elf_prstatus and elf_prpsinfo.
	const currentSignal, processID = 12, 24
	switch {
	case kind == uint32(elf.NT_PRSTATUS) && len(note) >= currentSignal+2 && n.signal == 0:
		n.signal = int(le.Uint16(note[currentSignal:]))
	case kind == uint32(elf.NT_PRPSINFO) && len(note) >= processID+4:
		n.pid = int(le.Uint32(note[processID:]))
	case kind == noteAuxiliary:
		const programHeaders = 3 // AT_PHDR
		for ; len(note) >= 16; note = note[16:] {
			if le.Uint64(note) == programHeaders {
				n.headers = le.Uint64(note[8:])
			}
		}
	case kind == noteFiles && len(note) >= 16:
		const entrySize = 24
		count, unit, entries := le.Uint64(note), le.Uint64(note[8:]), note[16:]
		if count > uint64(len(entries)/entrySize) {
			return
		}
		n.files = nil
		paths := string(entries[count*entrySize:])
		for ; count > 0; count, entries = count-1, entries[entrySize:] {
			var path string
			path, paths, _ = strings.Cut(paths, "\x00")
			m := Mapping{Start: le.Uint64(entries), End: le.Uint64(entries[8:]), Offset: le.Uint64(entries[16:]) * unit, Path: strings.TrimSuffix(path, deleted)}
			if m.Start < m.End && m.Path != "" {
				n.files = append(n.files, m)
			}
		}
	}
}

// executable is the path of the program itself, or empty.
func (n *coreNotes) executable() string {
	file, _ := lo.Find(n.files, func(m Mapping) bool { return m.Start <= n.headers && n.headers < m.End })
	return file.Path
}
