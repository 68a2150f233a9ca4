//go:build !windows

package atomicfile

import "os"

// Open opens a file for reading, so that it can be replaced or removed meanwhile.
func Open(path string) (*os.File, error) { return os.Open(path) }

// Replace renames a file over another in the same folder.
func Replace(from, to string) error { return os.Rename(from, to) }
