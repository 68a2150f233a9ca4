package kit

import (
	"bytes"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/samber/lo"
)

// Used names the engines whose markers are in a program or its libraries. It
// reads their files, and turns to fallback, which may be nil, for those that are gone.
func Used(mappings []memory.Mapping, fallback memory.Reader) []string {
	names := lo.FlatMap(constants(mappings), func(m memory.Mapping, _ int) []string { return usedIn(m, fallback).engines })
	slices.Sort(names)
	return slices.Compact(names)
}

// Holds reports whether a program or its libraries have one of an engine's markers.
func (t *Target) Holds(marker string) bool {
	return slices.ContainsFunc(constants(t.Mappings), func(m memory.Mapping) bool { return slices.Contains(usedIn(m, t.Space).markers, marker) })
}

// constants picks the mappings that can hold a module's strings.
func constants(mappings []memory.Mapping) []memory.Mapping {
	code := map[string]bool{}
	for _, m := range mappings {
		code[m.Path] = code[m.Path] || m.Executable
	}
	return slices.DeleteFunc(slices.Clone(mappings), func(m memory.Mapping) bool {
		// Older linkers put strings and code together, at the start of the file. MSVC keeps classes' names with the variables.
		return m.Path == "" || !code[m.Path] || m.Writable && !m.PE || m.Executable && m.Offset != 0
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

// signs are what a module's strings tell.
type signs struct {
	engines []string
	markers []string
	mingw   bool
}

func usedIn(m memory.Mapping, fallback memory.Reader) signs {
	stat, err := os.Stat(m.File)
	if err != nil || !stat.Mode().IsRegular() {
		if fallback == nil {
			return signs{}
		}
		return search(memory.From(fallback, 0), m.Start, m.End-m.Start, m.PE)
	}
	part := filePart{m.Path, stat.Size(), stat.ModTime(), m.Offset, m.End - m.Start}
	if found, ok := searched.Load(part); ok {
		return found.(signs)
	}
	file, err := os.Open(m.File)
	if err != nil {
		m.File = ""
		return usedIn(m, fallback)
	}
	defer file.Close()
	found := search(file, part.offset, part.length, m.PE)
	searched.Store(part, found)
	return found
}

func search(in io.ReaderAt, start, length uint64, pe bool) (found signs) {
	const piece, overlap = 256 << 10, 256
	buffer := make([]byte, min(piece+overlap, length))
	for at := uint64(0); at < length; at += piece {
		n, _ := in.ReadAt(buffer[:min(uint64(len(buffer)), length-at)], int64(start+at))
		if n == 0 {
			break
		}
		// The closing zero tells a C string from our own copy of the marker, in another physbed.
		holds := func(text string) bool { return bytes.Contains(buffer[:n], append([]byte(text), 0)) }
		marks := func(marker string) bool { return holds(marker) || pe && holds(marker+"@@") }
		for _, adapter := range adapters {
			for _, marker := range adapter.Markers() {
				if !slices.Contains(found.markers, marker) && marks(marker) {
					found.engines, found.markers = append(found.engines, adapter.Name()), append(found.markers, marker)
				}
			}
		}
		for _, other := range otherEngines {
			if marks(other.marker) {
				found.markers = append(found.markers, other.marker)
			}
		}
		found.mingw = found.mingw || pe && holds(mingwMarker)
	}
	return found
}
