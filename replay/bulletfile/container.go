package bulletfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

const headerSize = 12

var errCut = errors.New("the file is cut short, and the description of its contents at the end is missing; save or copy it again")

// header is the first twelve bytes, such as BULLETf-v289.
type header struct {
	double      bool
	pointerSize int
	bigEndian   bool
	version     string // such as 2.89
}

func readHeader(data []byte) (header, error) {
	if !Matches(data) {
		return header{}, errors.New("it is not a .bullet file, which starts with BULLET")
	}
	if len(data) < headerSize {
		return header{}, errCut
	}
	h := header{double: data[6] == 'd', pointerSize: 4, bigEndian: data[8] == 'V', version: fmt.Sprintf("%c.%s", data[9], data[10:12])}
	if data[7] == '-' {
		h.pointerSize = 8
	}
	if data[6] != 'f' && !h.double || data[7] != '_' && data[7] != '-' || data[8]|0x20 != 'v' ||
		len(bytes.Trim(data[9:12], "0123456789")) > 0 {
		return header{}, fmt.Errorf("its header %q is damaged; save or copy it again", data[:headerSize])
	}
	return h, nil
}

func (h header) order() binary.ByteOrder {
	if h.bigEndian {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

func (h header) pointer(data []byte) uint64 {
	if h.pointerSize == 8 {
		return h.order().Uint64(data)
	}
	return uint64(h.order().Uint32(data))
}

// chunk is one object or array. Its Address is its offset in the file.
type chunk struct {
	prop.Object
	code      string
	key       uint64 // what pointers in the file call it
	structure int
	count     int
}

// splitChunks returns the chunks and the bytes from the SDNA on.
func splitChunks(h header, data []byte) ([]chunk, []byte, error) {
	var chunks []chunk
	order, size := h.order(), 16+h.pointerSize
	for at := headerSize; len(data)-at >= size; {
		rest := data[at:]
		code := string(rest[:4])
		if code == "SDNA" { // 2.76 gave it no chunk of its own
			return chunks, rest, nil
		}
		if code == "DNA1" {
			return chunks, rest[size:], nil
		}
		length := int(int32(order.Uint32(rest[4:])))
		if length < 0 {
			return nil, nil, fmt.Errorf("the chunk at byte %d has a length of %d: the file is damaged; save or copy it again", at, length)
		}
		if length > len(rest)-size {
			break
		}
		chunks = append(chunks, chunk{
			Object:    prop.Object{Address: uint64(at + size), Data: rest[size : size+length : size+length]},
			code:      code,
			key:       h.pointer(rest[8:]),
			structure: int(int32(order.Uint32(rest[size-8:]))),
			count:     int(int32(order.Uint32(rest[size-4:]))),
		})
		at += size + length
	}
	return nil, nil, errCut
}

// relocator makes chunks little-endian, and turns each pointer into its target's
// offset in the file, or null. The keys in a file can't serve as addresses: some are
// small counters, and many dangle.
type relocator struct {
	header
	targets map[uint64]uint64
	plain   map[*prop.Type]bool
}

func relocate(h header, chunks []chunk) {
	r := relocator{h, lo.Associate(chunks, func(c chunk) (uint64, uint64) { return c.key, c.Address }), map[*prop.Type]bool{}}
	delete(r.targets, 0)
	for _, c := range chunks {
		r.each(c.Type, c.Data)
	}
}

func (r relocator) each(t *prop.Type, data []byte) {
	if t.Size == 0 || r.unchanged(t) {
		return
	}
	for ; len(data) >= t.Size; data = data[t.Size:] {
		switch t.Kind {
		case prop.Struct:
			for _, field := range t.Fields {
				r.each(field.Type, data[field.Offset:field.Offset+field.Type.Size])
			}
		case prop.Array:
			r.each(t.Elem, data[:t.Size])
		case prop.Pointer:
			copy(data[:t.Size], binary.LittleEndian.AppendUint64(nil, r.targets[r.pointer(data)]))
		default:
			slices.Reverse(data[:t.Size])
		}
	}
}

func (r relocator) unchanged(t *prop.Type) bool {
	plain, known := r.plain[t]
	if known {
		return plain
	}
	switch t.Kind {
	case prop.Struct:
		plain = !slices.ContainsFunc(t.Fields, func(f prop.Field) bool { return !r.unchanged(f.Type) })
	case prop.Array:
		plain = r.unchanged(t.Elem)
	default:
		plain = t.Kind != prop.Pointer && !r.bigEndian
	}
	r.plain[t] = plain
	return plain
}
