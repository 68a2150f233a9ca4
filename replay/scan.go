package replay

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/physbed/physbed/internal/wire"
)

// verifyUpTo is the size of file up to which every checksum is tested on opening.
// In a larger one, damage is found when its chunk is read.
var verifyUpTo int64 = 64 << 20

// entry places a record in a file. One with no kind stands for damage.
type entry struct {
	kind   wire.Kind
	number uint32
	offset int64
}

// container is a file of records.
type container struct {
	in   io.ReaderAt
	size int64
}

func (c container) record(offset int64) (wire.Record, error) {
	record, err := wire.ReadRecord(io.NewSectionReader(c.in, offset, c.size-offset), nil)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return record, err
}

// index visits the entries of a finished recording's index, or reports false.
func (c container) index(visit func(entry)) bool {
	const doneSize = wire.HeaderSize + 8
	done, err := c.record(max(0, c.size-doneSize))
	if err != nil || done.Kind != wire.Done || len(done.Payload) != 8 || le.Uint64(done.Payload) > uint64(c.size) {
		return false
	}
	index, err := c.record(int64(le.Uint64(done.Payload)))
	if err != nil || index.Kind != wire.Index {
		return false
	}
	last := int64(0)
	for rest := index.Payload; len(rest) >= indexEntrySize; rest = rest[indexEntrySize:] {
		if offset := int64(le.Uint64(rest[8:])); offset > last && offset < c.size {
			last = offset
			visit(entry{wire.Kind(rest[:4]), le.Uint32(rest[4:]), offset})
		}
	}
	visit(entry{wire.Done, done.Number, c.size - doneSize})
	return true
}

// scan visits every record from an offset on, and finds the next whole one after damage.
func (c container) scan(offset int64, visit func(entry)) error {
	verify, bufferSize := c.size <= verifyUpTo, 512
	if verify {
		bufferSize = 64 << 10
	}
	in := bufio.NewReaderSize(io.NewSectionReader(c.in, offset, c.size-offset), bufferSize)
	var buffer []byte
	for lost := false; ; {
		head, err := in.Peek(wire.HeaderSize)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		header, err := wire.Header{}, wire.ErrChecksum
		if !lost || head[0] >= 'A' && head[0] <= 'Z' {
			header, err = wire.ParseHeader(head)
		}
		if err != nil {
			if !lost {
				visit(entry{offset: offset})
			}
			_, _ = in.Discard(1) // it is in the buffer
			offset, lost = offset+1, true
			continue
		}
		found, size := entry{header.Kind, header.Number, offset}, wire.HeaderSize+header.Length
		if offset, lost = offset+int64(size), false; offset > c.size {
			return nil
		}
		switch {
		case verify:
			record, err := wire.ReadRecord(in, buffer)
			if buffer = record.Payload; errors.Is(err, wire.ErrChecksum) {
				found.kind = ""
			} else if err != nil {
				return fmt.Errorf("byte %d: %w", found.offset, err)
			}
		case size <= in.Buffered():
			_, _ = in.Discard(size) // they are in the buffer
		default:
			in.Reset(io.NewSectionReader(c.in, offset, c.size-offset))
		}
		visit(found)
	}
}
