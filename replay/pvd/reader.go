// Package pvd reads what PhysX sends to its visual debugger, over TCP or into a .pxd2 file.
//
// The stream describes its own classes, and then sets properties of their instances. It is little-endian, with no padding.
package pvd

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/physbed/physbed/world"
)

const (
	magic, version = 837150850, 1
	headerSize     = 28
	groupHeader    = 24
	maxGroupSize   = 1 << 30

	// maxHeldBodies bounds a file that is read whole, over all its frames.
	maxHeldBodies = 4_000_000
)

var le = binary.LittleEndian

// Matches reports whether a file's first bytes are those of such a stream.
func Matches(head []byte) bool { return len(head) >= 4 && le.Uint32(head) == magic }

// Reader yields a frame for each step of each scene.
type Reader struct {
	in     *bufio.Reader
	model  *model
	group  bytes.Buffer
	events cursor
	left   uint32 // events of the group
	frames int
	ended  bool
	info   world.Info
}

// NewReader reads nothing until [Reader.Next] is called.
func NewReader(in io.Reader) *Reader { return &Reader{in: bufio.NewReaderSize(in, 64<<10)} }

// Info has the warnings so far.
func (r *Reader) Info() world.Info {
	info := r.info
	if info.Name = "PhysX"; r.model != nil {
		info.Warnings = slices.Concat([]string(r.model.warnings), info.Warnings)
	}
	return info
}

// Next returns the next frame, or io.EOF. PhysX sends a step's poses after it has ended
// the step, so a frame is whole only when the next one begins, or the stream ends.
func (r *Reader) Next() (*world.Frame, error) {
	if r.model == nil {
		if err := r.readHeader(); err != nil {
			return nil, err
		}
	}
	for len(r.model.ready) == 0 {
		if r.ended {
			return nil, io.EOF
		}
		if err := r.advance(); err != nil {
			return nil, fmt.Errorf("after %d frames of PhysX: %w", r.frames, err)
		}
	}
	frame := r.model.ready[0]
	r.model.ready = r.model.ready[1:]
	frame.Index = int64(r.frames)
	r.frames++
	return frame, nil
}

func (r *Reader) readHeader() error {
	header := make([]byte, headerSize)
	if _, err := io.ReadFull(r.in, header); err != nil || !Matches(header) {
		return errors.New("this is not what PhysX sends to its visual debugger; a game with physbed's SDK uses tcp:// or listen:")
	}
	if got := le.Uint32(header[4:]); got != version {
		return fmt.Errorf("this is version %d of PhysX's debugger protocol, and physbed reads version %d", got, version)
	}
	r.model = newModel(4 << (header[24] & 1))
	return nil
}

func (r *Reader) advance() error {
	if r.left > 0 {
		r.left--
		if r.model.apply(&r.events); r.events.err != nil {
			return r.events.err
		}
		return r.model.err
	}
	header := make([]byte, groupHeader)
	_, err := io.ReadFull(r.in, header)
	if size := le.Uint32(header); err == nil && size > maxGroupSize {
		return fmt.Errorf("a group of %d bytes is over the limit of %d", size, maxGroupSize)
	} else if err == nil {
		r.group.Reset()
		if _, err = io.CopyN(&r.group, r.in, int64(size)); err != nil {
			err = io.ErrUnexpectedEOF
		}
	}
	if err == nil {
		r.events, r.left = cursor{data: r.group.Bytes()}, le.Uint32(header[4:])
		return nil
	}
	r.ended = true
	if errors.Is(err, io.EOF) && !r.model.inStep {
		r.model.finishStep()
	} else {
		r.info.Broken = "the stream broke off"
		r.info.Warnings = []string{fmt.Sprintf("the stream broke off after %d frames; the game may have crashed or been killed", r.frames)}
	}
	return r.model.err
}

// Read reads a whole file. What follows damage is left out, with a warning.
func Read(in io.Reader) (*world.Clip, error) {
	reader, clip, bodies := NewReader(in), &world.Clip{}, 0
	for {
		frame, err := reader.Next()
		if err == nil {
			if bodies += len(frame.Bodies) + len(frame.Contacts); bodies > maxHeldBodies {
				return nil, errors.New("it is too long to hold in memory; pipe it through `physbed convert - -o FILE.physrec`")
			}
			clip.Frames = append(clip.Frames, frame)
			continue
		}
		switch clip.About = reader.Info(); {
		case len(clip.Frames) == 0 && errors.Is(err, io.EOF):
			return nil, errors.New("it has no step of a scene; connect with PxPvdInstrumentationFlag::eDEBUG, and simulate at least once")
		case len(clip.Frames) == 0:
			return nil, err
		case !errors.Is(err, io.EOF):
			clip.About.Broken, clip.About.Warnings = "the file is damaged", append(clip.About.Warnings, err.Error())
		}
		return clip, nil
	}
}

// cursor reads a group's events. Past their end it gives zeros, and keeps the error.
type cursor struct {
	data []byte
	err  error
}

func (c *cursor) take(size int) []byte {
	if size > len(c.data) {
		c.data, c.err = nil, errors.New("an event runs past the end of its group")
		return make([]byte, min(size, 64))
	}
	taken := c.data[:size]
	c.data = c.data[size:]
	return taken
}

func (c *cursor) u8() byte     { return c.take(1)[0] }
func (c *cursor) u32() uint32  { return le.Uint32(c.take(4)) }
func (c *cursor) u64() uint64  { return le.Uint64(c.take(8)) }
func (c *cursor) blob() []byte { return c.take(int(c.u32())) }
func (c *cursor) text() string { return string(bytes.TrimSuffix(c.blob(), []byte{0})) }
