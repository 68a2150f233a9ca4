package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// Open opens a file for reading, so that it can be replaced or removed meanwhile.
func Open(path string) (*os.File, error) {
	const shared = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	var handle windows.Handle
	name, err := windows.UTF16PtrFromString(path)
	if err == nil {
		handle, err = windows.CreateFile(name, windows.GENERIC_READ, shared, nil, windows.OPEN_EXISTING, windows.FILE_ATTRIBUTE_NORMAL, 0)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(handle), path), nil
}

// Replace renames a file over another in the same folder.
func Replace(from, to string) error {
	// A virus scanner holds a new file for a moment.
	for range 20 {
		err := os.Rename(from, to)
		if !errors.Is(err, windows.ERROR_ACCESS_DENIED) && !errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
			return err
		}
		// Windows renames nothing over an open file, but lets one that Open opened move aside.
		if aside := beside(to); os.Rename(to, aside) == nil {
			if os.Rename(from, to) == nil {
				_ = os.Remove(aside) // the new file is in place either way
				return nil
			}
			if err := os.Rename(aside, to); err != nil {
				return err
			}
		}
		time.Sleep(50 * time.Millisecond)
	}
	return &fs.PathError{Op: "replace", Path: to, Err: errors.New("another program has it open, or it is protected; close it there, or choose another name")}
}
