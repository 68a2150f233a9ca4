// Package asset holds what the readers of artists' files share: opening the files
// that a file names, and standing in for those that are missing. It imports world.
package asset

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/physbed/physbed/internal/bounded"
	"github.com/physbed/physbed/world"
)

// MaxFileSize bounds an asset and each file that it names.
const MaxFileSize = 1 << 30

// MaxVertices bounds all the meshes of an asset together, since one can be instanced many times.
const MaxVertices = 3 * world.MaxTriangles

// ReadAll reads a stream up to the limit.
func ReadAll(in io.Reader) ([]byte, error) { return bounded.ReadAll(in, MaxFileSize) }

// IsRemote reports whether a name in a file is a URL or a network share, which is never opened.
func IsRemote(name string) bool {
	return strings.Contains(name, "://") || strings.HasPrefix(strings.ReplaceAll(name, `\`, "/"), "//")
}

// ErrRemote explains why a URL was not opened.
var ErrRemote = errors.New("physbed never fetches anything; put a copy beside the file and name that")

// Find looks for a file below a folder as Windows would, where the asset may have
// been made: with either slash, and in any letter case.
func Find(folder, name string) (string, bool) {
	path := folder
	for part := range strings.SplitSeq(strings.ReplaceAll(name, `\`, "/"), "/") {
		if _, err := os.Lstat(filepath.Join(path, part)); err != nil {
			entries, _ := os.ReadDir(path) // no folder, no entries
			i := slices.IndexFunc(entries, func(e os.DirEntry) bool { return strings.EqualFold(e.Name(), part) })
			if i < 0 {
				return "", false
			}
			part = entries[i].Name()
		}
		path = filepath.Join(path, part)
	}
	return path, true
}

// ReadFile refuses a device or a pipe, which might never end.
func ReadFile(path string) ([]byte, error) {
	stat, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, errors.Unwrap(err)
	case !stat.Mode().IsRegular():
		return nil, errors.New("it is not a plain file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	return ReadAll(file)
}

// Placeholder stands for a mesh that could not be read.
func Placeholder(name string) world.Shape {
	shape := world.NewShape(world.UnknownShape)
	shape.Class, shape.HalfExtents = "missing "+name, world.Vec3{0.05, 0.05, 0.05}
	return shape
}

// Warnings keeps the first few, each once.
type Warnings []string

// Add formats a warning.
func (w *Warnings) Add(format string, args ...any) {
	const most = 30
	if len(*w) >= most {
		return
	}
	if warning := fmt.Sprintf(format, args...); !slices.Contains(*w, warning) {
		*w = append(*w, warning)
	}
}
