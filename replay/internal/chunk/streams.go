package chunk

import (
	"encoding/binary"
	"errors"
	"math/bits"

	"github.com/klauspost/compress/fse"
)

var le = binary.LittleEndian

var errDamaged = errors.New("its content makes no sense")

// stream is bytes of one kind, kept together through a chunk so that they
// compress well. A packer appends to it, and an unpacker takes from its front.
type stream struct {
	data   []byte
	spoilt bool // more was taken than it held, or something out of range
}

func (s *stream) put(v int) { s.data = binary.AppendUvarint(s.data, uint64(v)) }

func (s *stream) uint64() uint64 {
	v, n := binary.Uvarint(s.data)
	if n <= 0 {
		s.spoilt = true
		return 0
	}
	s.data = s.data[n:]
	return v
}

// get undoes put, for a number from 0 to most.
func (s *stream) get(most int) int {
	v := s.uint64()
	if most < 0 || v > uint64(most) {
		s.spoilt = true
		return 0
	}
	return int(v)
}

func (s *stream) take(count int) []byte {
	if count > len(s.data) {
		s.spoilt = true
		return nil
	}
	taken := s.data[:count:count]
	s.data = s.data[count:]
	return taken
}

// bitStream holds the low bits of residuals, which no coder would shrink.
type bitStream struct {
	data    []byte
	pending uint64 // when writing
	at      int    // bits pending, or bits read
}

// put adds count bits, of which v has no more.
func (b *bitStream) put(v uint64, count int) {
	b.pending |= v << (b.at & 63)
	if b.at += count; b.at >= 64 {
		b.data = le.AppendUint64(b.data, b.pending)
		b.at -= 64
		b.pending = v >> (count - b.at)
	}
}

// get reads zeros past the end.
func (b *bitStream) get(count int) uint64 {
	index, shift := b.at>>3, b.at&7
	b.at += count
	var window [9]byte
	if index+len(window) <= len(b.data) {
		window = [9]byte(b.data[index:])
	} else if index < len(b.data) {
		copy(window[:], b.data[index:])
	}
	return (le.Uint64(window[:])>>shift | uint64(window[8])<<(64-shift)) & (1<<count - 1)
}

// streams are those of one chunk, in the order in which both sides first ask for them.
type streams struct {
	list   []*stream
	opened int
	bits   bitStream
	spoilt bool
}

func (s *streams) create() *stream {
	s.list = append(s.list, new(stream))
	return s.list[len(s.list)-1]
}

func (s *streams) open() *stream {
	if s.opened == len(s.list) {
		s.spoilt = true
		return new(stream)
	}
	s.opened++
	return s.list[s.opened-1]
}

func (s *streams) size() (size int) {
	for _, stream := range s.list {
		size += len(stream.data)
	}
	return size
}

// noisy reports whether bytes look like a column's varied symbols, in which zstd
// would only find chance matches, and an entropy coder alone does better.
func noisy(data []byte) bool {
	const sample = 512
	if len(data) < 2*sample {
		return false
	}
	var counts [256]int
	commonest := 0
	for i := range sample {
		b := data[i*(len(data)-1)/(sample-1)]
		counts[b]++
		commonest = max(commonest, counts[b])
		if b > symbolSame {
			return false
		}
	}
	return commonest < sample*15/16
}

// pack returns a chunk's payload, long enough to be allowed to unpack to that size.
func (s *streams) pack(unpacked int) []byte {
	var lengths, joined stream
	var coded []byte
	var scratch fse.Scratch
	lengths.put(len(s.list))
	for _, one := range s.list {
		if noisy(one.data) {
			if out, err := fse.Compress(one.data, &scratch); err == nil {
				lengths.put(len(out)<<1 | 1)
				coded = append(coded, out...)
				continue
			}
		}
		lengths.put(len(one.data) << 1)
		joined.data = append(joined.data, one.data...)
	}
	out := appendSqueezed(nil, append(lengths.data, joined.data...))
	out = le.AppendUint64(append(append(out, coded...), s.bits.data...), s.bits.pending)
	return pad(out, max(unpacked, s.size()+len(lengths.data)))
}

func unpackStreams(payload []byte) (*streams, error) {
	room := allowance(len(payload))
	plain, rest, err := cutSqueezed(payload, room)
	if err != nil {
		return nil, err
	}
	joined, coded := stream{data: plain}, stream{data: rest}
	lengths := make([]int, joined.get(min(len(plain), maxStreams)))
	for i := range lengths {
		lengths[i] = joined.get(2*room + 1)
	}
	s := new(streams)
	for _, length := range lengths {
		one := s.create()
		if length&1 == 0 {
			one.data = joined.take(length >> 1)
		} else if one.data, err = fse.Decompress(coded.take(length>>1), &fse.Scratch{DecompressLimit: room + 1}); err != nil {
			return nil, errDamaged
		}
		if room -= len(one.data); room < 0 {
			return nil, errBomb
		}
	}
	if joined.spoilt || coded.spoilt {
		return nil, errDamaged
	}
	s.bits.data = coded.data
	return s, nil
}

// A value's symbol is the bit length of its zigzagged residual, or one of these.
const (
	symbolZero = 65 // the value is zero
	symbolSame = 66 // the value is what it was
)

// residual returns the symbol for a value of that width in bytes, and its zigzagged residual.
func residual(value, predicted, old uint64, width int) (symbol byte, zigzag uint64) {
	switch value {
	case predicted:
		return 0, 0
	case old:
		return symbolSame, 0
	case 0:
		return symbolZero, 0
	}
	difference := int64(value - predicted)
	if width == 4 {
		difference = int64(int32(difference))
	}
	zigzag = uint64(difference<<1 ^ difference>>63)
	return byte(bits.Len64(zigzag)), zigzag
}
