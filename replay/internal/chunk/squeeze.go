package chunk

import (
	"encoding/binary"
	"errors"
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/physbed/physbed/internal/wire"
)

// A payload may unpack to maxRatio times its own size. Writers pad what shrinks
// further, so a small file can never ask for much memory. A chunk gets a free
// amount on top, since only a few are unpacked at a time.
const (
	maxRatio  = 64
	chunkFree = 16 << 20
)

var errBomb = fmt.Errorf("it unpacks to over %d times its size, which physbed never writes", maxRatio)

func allowance(size int) int { return min(maxRatio*size, 2*wire.MaxPayload) }

func pad(payload []byte, unpacked int) []byte {
	return append(payload, make([]byte, max(0, unpacked/maxRatio+1-len(payload)))...)
}

// Neither constructor can fail with these options.
var (
	zstdWriter = sync.OnceValue(func() *zstd.Encoder {
		writer, _ := zstd.NewWriter(nil, zstd.WithEncoderCRC(false), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(4<<20), zstd.WithLowerEncoderMem(true))
		return writer
	})
	zstdReader = sync.OnceValue(func() *zstd.Decoder {
		reader, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(2))
		return reader
	})
)

func appendSqueezed(dst, plain []byte) []byte {
	packed := zstdWriter().EncodeAll(plain, nil)
	dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(len(plain))), uint64(len(packed)))
	return append(dst, packed...)
}

func cutSqueezed(data []byte, room int) (plain, rest []byte, err error) {
	in := stream{data: data}
	size := in.uint64()
	packed := in.take(in.get(len(data)))
	if in.spoilt {
		return nil, nil, errDamaged
	}
	if size > uint64(room) {
		return nil, nil, errBomb
	}
	plain, err = zstdReader().DecodeAll(packed, make([]byte, 0, size))
	switch {
	case errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return nil, nil, errors.New("it unpacks to more than it says")
	case err != nil || len(plain) != int(size):
		return nil, nil, errDamaged
	}
	return plain, in.data, nil
}

// Squeeze compresses a payload that is stored outside chunks, such as a mesh.
func Squeeze(plain []byte) []byte { return pad(appendSqueezed(nil, plain), len(plain)) }

// Unsqueeze undoes [Squeeze].
func Unsqueeze(payload []byte) ([]byte, error) {
	plain, _, err := cutSqueezed(payload, allowance(len(payload)))
	return plain, err
}
