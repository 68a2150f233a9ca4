package engine

import (
	"bytes"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/physbed/physbed/snoopclient/memory"
)

// Used names the engines whose markers are in a program or its libraries. It
// reads their files, and turns to fallback, which may be nil, for those that are gone.
func Used(mappings []memory.Mapping, fallback memory.Reader) []string {
	var names []string
	for _, mapping := range constants(mappings) {
		names = append(names, usedIn(mapping, fallback)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// constants picks the mappings that can hold a module's strings.
func constants(mappings []memory.Mapping) []memory.Mapping {
	code := map[string]bool{}
	for _, m := range mappings {
		code[m.Path] = code[m.Path] || m.Executable
	}
	return slices.DeleteFunc(slices.Clone(mappings), func(m memory.Mapping) bool {
		// Older linkers put strings and code together, at the start of the file.
		return m.Path == "" || !code[m.Path] || m.Writable || m.Executable && m.Offset != 0
	})
}

type filePart struct {
	path           string
	size           int64
	changed        time.Time
	offset, length uint64
}

// searched spares each process in a list the search of libraries that all of them use.
var searched sync.Map

func usedIn(m memory.Mapping, fallback memory.Reader) []string {
	stat, err := os.Stat(m.File)
	if err != nil || !stat.Mode().IsRegular() {
		if fallback == nil {
			return nil
		}
		return search(readerAt{fallback}, m.Start, m.End-m.Start)
	}
	part := filePart{m.Path, stat.Size(), stat.ModTime(), m.Offset, m.End - m.Start}
	if names, ok := searched.Load(part); ok {
		return names.([]string)
	}
	file, err := os.Open(m.File)
	if err != nil {
		m.File = ""
		return usedIn(m, fallback)
	}
	defer file.Close()
	names := search(file, part.offset, part.length)
	searched.Store(part, names)
	return names
}

func search(in io.ReaderAt, start, length uint64) []string {
	const piece, overlap = 256 << 10, 256
	var names []string
	buffer := make([]byte, min(piece+overlap, length))
	for at := uint64(0); at < length; at += piece {
		n, _ := in.ReadAt(buffer[:min(uint64(len(buffer)), length-at)], int64(start+at))
		if n == 0 {
			break
		}
		for _, adapter := range adapters {
			// The closing zero tells a C string from our own copy of the marker, in another physbed.
			found := func(marker string) bool { return bytes.Contains(buffer[:n], append([]byte(marker), 0)) }
			if !slices.Contains(names, adapter.Name()) && slices.ContainsFunc(adapter.Markers(), found) {
				names = append(names, adapter.Name())
			}
		}
	}
	return names
}

type readerAt struct{ memory.Reader }

func (r readerAt) ReadAt(data []byte, address int64) (int, error) {
	ranges := []memory.Range{{Address: uint64(address), Data: data}}
	if err := r.Read(ranges); err != nil {
		return 0, err
	}
	if n := len(ranges[0].Data); n < len(data) {
		return n, io.EOF
	}
	return len(data), nil
}
