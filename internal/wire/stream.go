package wire

import (
	"errors"
	"fmt"
	"io"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// Encoder writes the records of one stream, after its greeting.
type Encoder struct {
	flattener *Flattener
	out       []byte
	payload   []byte
	data      []byte // room for the next data section
	last      [sectionCount][]byte
}

// Append adds a frame's records to dst. The first frame is a key frame, and others may be.
func (e *Encoder) Append(dst []byte, frame *world.Frame, key bool) ([]byte, error) {
	if e.flattener == nil {
		e.flattener, key = NewFlattener(func(record Record) { e.out = record.Append(e.out) }), true
	}
	e.out, key = dst, key || e.flattener.Stale()
	flat, err := e.flattener.Flatten(frame, key)
	if err != nil {
		return dst, err
	}
	sections := flat.Sections
	sections[Data] = e.data[:0]
	for _, raw := range flat.Raws {
		sections[Data] = raw.Append(sections[Data])
	}
	flat.Release()
	e.payload = e.payload[:0]
	for i, section := range sections {
		if key {
			e.last[i] = e.last[i][:0]
		}
		if e.payload = AppendPatch(e.payload, e.last[i], section); i == Data {
			e.last[i], e.data = section, e.last[i]
		} else {
			e.last[i] = append(e.last[i][:0], section...)
		}
	}
	return Record{Frame, uint32(flat.Flags), e.payload}.Append(e.out), checkPayloadSize(len(e.payload))
}

// Patch applies a record of a stream to the flat frame before it.
func (f *Flat) Patch(record Record) (err error) {
	switch record.Kind {
	case Sync:
		for i := range f.Sections {
			f.Sections[i] = f.Sections[i][:0]
		}
	case Frame:
		f.Flags = Flags(record.Number)
		for i, rest := 0, record.Payload; i < sectionCount && err == nil; i++ {
			f.Sections[i], rest, err = ApplyPatch(f.Sections[i], rest)
		}
	default:
	}
	return err
}

// TypeTable collects the types of a stream or a recording.
type TypeTable struct{ table prop.Table }

// Add takes in a record of types.
func (t *TypeTable) Add(record Record) error {
	if int(record.Number) != len(t.table.Types) {
		return fmt.Errorf("types from position %d follow only %d types", record.Number, len(t.table.Types))
	}
	return t.table.Decode(record.Payload)
}

// Type returns the type at a position, or nil.
func (t *TypeTable) Type(number uint32) *prop.Type {
	if int(number) >= len(t.table.Types) {
		return nil
	}
	return t.table.Types[number]
}

// ErrDone says that a stream ended on purpose. One that just stops ends with io.EOF.
var ErrDone = errors.New("the stream is done")

// Decoder reads the records of one stream, after its greeting.
type Decoder struct {
	Host string // the game's name, once it has been read
	// OnRecord, if set, is called after each whole record.
	OnRecord func()

	in      io.Reader
	buffer  []byte
	library liveLibrary
	builder *Builder
	flat    Flat
}

// NewDecoder makes a decoder that reads no further than the frame that it returns.
func NewDecoder(in io.Reader) *Decoder {
	d := &Decoder{in: in, library: liveLibrary{meshes: map[uint32]*world.Mesh{}}}
	d.builder = NewBuilder(&d.library, new(Definitions))
	return d
}

// Next reads a frame.
func (d *Decoder) Next() (*world.Frame, error) {
	for {
		record, err := ReadRecord(d.in, d.buffer)
		if err != nil {
			return nil, err
		}
		if d.buffer = record.Payload; d.OnRecord != nil {
			d.OnRecord()
		}
		if err := d.take(record); err != nil {
			return nil, err
		}
		if record.Kind == Frame {
			frame, err := d.builder.Build(&d.flat)
			if err = errors.Join(err, d.library.missing); err != nil {
				return nil, err
			}
			return frame, nil
		}
	}
}

func (d *Decoder) take(record Record) (err error) {
	switch record.Kind {
	case Done:
		return ErrDone
	case Host:
		d.Host = string(record.Payload)
	case Types:
		err = d.library.types.Add(record)
	case Mesh:
		if d.library.meshes[record.Number], err = DecodeMesh(record.Payload); err != nil {
			err = fmt.Errorf("mesh %d: %w", record.Number, err)
		}
	case Drop:
		delete(d.library.meshes, record.Number)
	default:
		err = errors.Join(d.flat.Patch(record), d.builder.Define(record))
	}
	return err
}

// liveLibrary holds what a stream has sent. Nothing in a stream is ever lost
// unnoticed, so what is missing is the host's mistake.
type liveLibrary struct {
	types   TypeTable
	meshes  map[uint32]*world.Mesh
	missing error
}

func (l *liveLibrary) Mesh(number uint32) *world.Mesh {
	mesh := l.meshes[number]
	if mesh == nil {
		l.missing = fmt.Errorf("mesh %d is used, but was not sent", number)
	}
	return mesh
}

func (l *liveLibrary) Type(number uint32) *prop.Type {
	t := l.types.Type(number)
	if t == nil {
		l.missing = fmt.Errorf("type %d is used, but was not sent", number)
	}
	return t
}
