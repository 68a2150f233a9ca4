package replay

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/physbed/physbed/internal/atomicfile"
	"github.com/physbed/physbed/world"
)

// Recorder writes a live source to a file that opens even if the process is
// killed, lacking at most its last second. Its methods may be called from any goroutine.
//
// If a file is already at the path, the recording grows beside it, in
// NAME.partial.physrec, and replaces it only on a successful Close.
type Recorder struct {
	path    string
	file    *os.File
	regular bool

	mutex   sync.Mutex
	writer  *Writer
	timer   *time.Timer
	closed  bool
	failure error
}

// NewRecorder creates the recording's file.
func NewRecorder(path string) (*Recorder, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	r := &Recorder{path: path}
	if err := r.create(); err != nil {
		return nil, fmt.Errorf("write %s: %w", path, cause(err))
	}
	r.writer = NewWriter(r.file)
	r.timer = time.AfterFunc(time.Second, r.flush)
	return r, nil
}

func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func (r *Recorder) create() (err error) {
	old, statErr := os.Stat(r.path)
	if r.regular = statErr != nil || old.Mode().IsRegular(); !r.regular {
		r.file, err = os.OpenFile(r.path, os.O_WRONLY, 0)
		return err
	}
	mode, extension := fs.FileMode(0o666), filepath.Ext(r.path)
	if statErr == nil {
		mode = old.Mode().Perm()
	}
	// An earlier partial file may be all that is left of another recording.
	for attempt, name := 1, r.path; ; attempt++ {
		if r.file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); !errors.Is(err, fs.ErrExist) {
			return err
		}
		if name = strings.TrimSuffix(r.path, extension) + ".partial"; attempt > 1 {
			name += strconv.Itoa(attempt)
		}
		name += extension
	}
}

func (r *Recorder) flush() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !r.closed {
		_ = r.writer.Flush() // the next Write or Close reports it
	}
}

// Write adds a frame. After an error, call Close, which says what was kept.
func (r *Recorder) Write(frame *world.Frame) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.closed {
		return fs.ErrClosed
	}
	if r.writer.packer.Frames() == 0 {
		r.timer.Reset(time.Second)
	}
	r.failure = cmp.Or(r.failure, r.writer.Write(frame))
	return r.failure
}

// Fail says that the source failed. Close then keeps what was recorded, but
// doesn't let it replace an older file.
func (r *Recorder) Fail(err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.failure = cmp.Or(r.failure, err)
}

// Size is how many bytes have been written so far.
func (r *Recorder) Size() int64 {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.writer.Size()
}

// Close finishes the recording. One with no frames leaves no file, and is an error.
func (r *Recorder) Close(repro world.Repro) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.closed {
		return fs.ErrClosed
	}
	r.closed = true
	r.timer.Stop()
	err := r.writer.Close(repro)
	if err == nil && r.regular {
		err = r.file.Sync()
	}
	if closeErr := r.file.Close(); err == nil {
		err = closeErr
	}
	if err == nil && r.failure == nil && r.writer.frames > 0 && r.file.Name() != r.path {
		err = atomicfile.Replace(r.file.Name(), r.path)
	}
	if err != nil {
		err = fmt.Errorf("write %s: %w", r.path, cause(err))
	} else if err = r.failure; err == nil && r.writer.frames == 0 {
		err = errors.New("no frame came, so nothing was saved")
	}
	switch {
	case err == nil:
		return nil
	case r.regular && r.writer.frames > 0:
		return &PartialError{err, r.writer.frames, r.file.Name()}
	case r.regular:
		_ = os.Remove(r.file.Name()) // it is ours, and holds nothing
	}
	return err
}

// PartialError is the failure of a recording whose first frames were kept.
type PartialError struct {
	Err    error
	Frames int
	Path   string
}

func (e *PartialError) Error() string {
	return fmt.Sprintf("%v; the first %d frames are safe in %s", e.Err, e.Frames, e.Path)
}

func (e *PartialError) Unwrap() error { return e.Err }
