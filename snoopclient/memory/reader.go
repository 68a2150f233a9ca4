// Package memory reads another program's memory: a live process, a crash dump or
// our own address space. It never writes to, stops or traces a process, and
// knows nothing of physics.
package memory

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
)

// ErrGone reports that the process has ended.
var ErrGone = errors.New("the process has ended")

// Range asks for len(Data) bytes at Address.
type Range struct {
	Address uint64
	Data    []byte
}

// Reader reads an address space.
type Reader interface {
	// Read fills every range, and shortens its Data to the bytes that could be
	// read. A bad address is no error: an error means that nothing can be read.
	Read(ranges []Range) error
}

// Space is an address space that also knows its own map.
type Space interface {
	Reader
	// Mappings lists the readable memory in order of address.
	Mappings() ([]Mapping, error)
}

// Mapping is a stretch of readable memory.
type Mapping struct {
	Start, End uint64
	Writable   bool
	Executable bool
	Shared     bool
	PE         bool // it is part of a Windows program or library
	Narrow     bool // and that is a 32-bit one
	// Path is the mapped file as the program knows it, and File is where we can
	// open it. Both are empty for the heap, and File for a file that is gone.
	Path, File string
	Offset     uint64 // of Start in the file
	// PDB is the one that a dump names for this module, if it was found.
	PDB string
}

// deleted ends the path of a mapped file that has been removed or replaced.
const deleted = " (deleted)"

// Fill reads one range, and reports whether all of it could be read.
func Fill(from Reader, address uint64, data []byte) bool {
	ranges := []Range{{address, data}}
	return from.Read(ranges) == nil && len(ranges[0].Data) == len(data)
}

// Word reads a pointer or another 64-bit value.
func Word(from Reader, address uint64) (uint64, bool) {
	var word [8]byte
	ok := Fill(from, address, word[:])
	return binary.LittleEndian.Uint64(word[:]), ok
}

// String reads text that ends in a zero within limit bytes.
func String(from Reader, address uint64, limit int) (string, bool) {
	data := make([]byte, limit)
	n, _ := From(from, address).ReadAt(data, 0) // the text may end before the memory does
	if text, _, ended := bytes.Cut(data[:n], []byte{0}); ended {
		return string(text), true
	}
	return "", false
}

// From presents what lies from an address on as a file.
func From(from Reader, address uint64) io.ReaderAt { return memoryFile{from, address} }

type memoryFile struct {
	from  Reader
	start uint64
}

func (f memoryFile) ReadAt(data []byte, offset int64) (int, error) {
	ranges := []Range{{f.start + uint64(offset), data}}
	if err := f.from.Read(ranges); err != nil {
		return 0, err
	}
	if n := len(ranges[0].Data); n < len(data) {
		return n, io.EOF
	}
	return len(data), nil
}

// ReadRecord reads a little-endian struct, or a slice of them.
func ReadRecord(from io.ReaderAt, offset uint64, into any) bool {
	return offset < math.MaxInt64/2 && binary.Read(io.NewSectionReader(from, int64(offset), math.MaxInt64/2), binary.LittleEndian, into) == nil
}
