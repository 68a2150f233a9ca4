// Package objectfile reads and writes .physobj files: an engine's own objects, as
// the generated serializer saves them. It may import memory, schema and world.
package objectfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/snoopclient/schema"
	"github.com/physbed/physbed/world/prop"
)

const (
	magic          = "\x89PBOBJS\n"
	version        = 1
	checksumEnd    = 16
	heapStart      = 0x10000
	blockAlignment = 16
)

type header struct {
	Magic                                              [8]byte
	Version, Checksum                                  uint32
	Root, LayoutSize, SchemaSize, BlockCount, HeapSize uint64
}

// blockKind says how a block was allocated. Of two at one place, the first kind wins.
type blockKind uint32

const (
	itemsBlock blockKind = iota
	nodeBlock
	arrayBlock
	objectBlock
	textBlock
)

type row struct {
	Address, Count uint64
	Type           uint32
	Kind           blockKind
}

// Matches reports whether a file starts as a .physobj does.
func Matches(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// File is a decoded .physobj. Its heap can be read as a game's memory is.
type File struct {
	Schema   *schema.Schema
	Heap     memory.Image
	Root     uint64
	RootType *prop.Type

	types []*prop.Type
}

// Class returns the class of objects that have this in place of a vtable pointer, or nil.
func (f *File) Class(vtable uint64) *prop.Type {
	if vtable-1 >= uint64(len(f.types)) {
		return nil
	}
	return f.types[vtable-1]
}

// Decode checks a file. The result keeps its bytes.
func Decode(data []byte) (*File, error) {
	var h header
	start, err := binary.Decode(data, binary.LittleEndian, &h)
	rowsAt := uint64(start) + h.LayoutSize + h.SchemaSize
	heapAt := rowsAt + h.BlockCount*uint64(binary.Size(row{}))
	switch size := uint64(len(data)); {
	case !Matches(data):
		return nil, errors.New("it is not a .physobj file")
	case err == nil && h.Version != version:
		return nil, fmt.Errorf("it has version %d, and this physbed reads version %d; update physbed", h.Version, version)
	case err != nil || max(h.LayoutSize, h.SchemaSize, h.BlockCount, h.HeapSize) > size || heapAt+h.HeapSize != size:
		return nil, errors.New("it is cut short, or its header is damaged; save or copy it again")
	case h.Checksum != crc32.ChecksumIEEE(data[checksumEnd:]):
		return nil, errors.New("it is damaged: its checksum is wrong; save or copy it again")
	}
	f := &File{Root: h.Root}
	if f.Schema, err = schema.Decode(data[rowsAt-h.SchemaSize : rowsAt]); err != nil {
		return nil, err
	}
	f.types = f.Schema.Types()
	f.Heap = memory.Image{{Mapping: memory.Mapping{Start: heapStart, End: heapStart + h.HeapSize}, Data: data[heapAt:]}}
	rows := make([]row, h.BlockCount)
	_, _ = binary.Decode(data[rowsAt:heapAt], binary.LittleEndian, rows) // the size was checked
	for _, r := range slices.Backward(rows) {
		if r.Address <= h.Root {
			f.Root, f.RootType = r.Address, f.Class(uint64(r.Type)+1)
			break
		}
	}
	if f.RootType == nil || f.RootType.Kind != prop.Struct {
		return nil, errors.New("it has no root object")
	}
	return f, nil
}
