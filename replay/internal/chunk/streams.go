package chunk

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/klauspost/compress/fse"
	"github.com/samber/lo"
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

func (s *stream) next() byte {
	if len(s.data) == 0 {
		s.spoilt = true
		return 0
	}
	b := s.data[0]
	s.data = s.data[1:]
	return b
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

// streams are those of one chunk, in the order in which both sides first ask for them.
type streams struct {
	list   []*stream
	opened int
	bits   bitStream
	spoilt bool

	created, spare []*stream // by a packer, in this chunk and the last
}

// create reuses the memory of the stream that came in its place in the last chunk, which is mostly of its kind.
func (s *streams) create() *stream {
	one := new(stream)
	if n := len(s.created); n < len(s.spare) {
		if old := s.spare[n].data; !roomy(old, len(old)) {
			one.data = old[:0]
		}
	}
	s.list, s.created = append(s.list, one), append(s.created, one)
	return one
}

func (s *streams) restart() {
	*s = streams{spare: s.created, bits: bitStream{data: s.bits.data[:0]}}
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
		if b >= 0x80 {
			return false
		}
	}
	return commonest < sample*15/16
}

// pack returns a chunk's payload, long enough to be allowed to unpack to that size.
func (s *streams) pack(unpacked int) []byte {
	var lengths stream
	var coded []byte
	plain := make([][]byte, 1, 1+len(s.list))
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
		plain = append(plain, one.data)
	}
	const lookAhead = 9 // of a reader of bits
	plain[0] = lengths.data
	squeezed := appendSqueezed(nil, slices.Concat(plain...))
	out := slices.Concat(squeezed, coded, s.bits.data, le.AppendUint64(nil, s.bits.pending), zeros[:lookAhead])
	return pad(out, max(unpacked, s.size()+len(lengths.data))-chunkFree)
}

func unpackStreams(payload []byte) (*streams, error) {
	room := chunkFree + allowance(len(payload))
	plain, rest, err := cutSqueezed(payload, room)
	if err != nil {
		return nil, err
	}
	joined, coded := stream{data: plain}, stream{data: rest}
	lengths := lo.Times(joined.get(min(len(plain), maxStreams)), func(int) int { return joined.get(2*room + 1) })
	s := new(streams)
	var scratch fse.Scratch
	for _, length := range lengths {
		one := new(stream)
		s.list = append(s.list, one)
		if length&1 == 0 {
			one.data = joined.take(length >> 1)
		} else {
			packed := coded.take(length >> 1)
			scratch.Out, scratch.DecompressLimit = make([]byte, 0, 3*len(packed)), room+1 // it seldom has to grow
			if one.data, err = fse.Decompress(packed, &scratch); err != nil {
				return nil, errDamaged
			}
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
