package kit

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"math"
	"slices"

	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/samber/lo"
)

const (
	wordSize = 8
	// regionGap is the widest gap between two watched words that are fetched together.
	regionGap = 256

	// smallBulk is the most geometry that is compared in every frame, as part of the burst.
	smallBulk = 4 << 10
	// Larger geometry is compared in pieces by turns: about bulkPerFrame bytes in a
	// frame, but all of it within maxBulkPeriod frames.
	bulkPiece     = 64 << 10
	bulkPerFrame  = 256 << 10
	maxBulkPeriod = 32
)

var bulkSeed = maphash.MakeSeed()

// recorder notes the bytes that definitions read.
type recorder struct {
	open  *definition // the innermost that is being made, or nil
	depth int
	reads []wordRead // of all those that are being made, the innermost last

	patterns map[string]*pattern
	scratch  []byte

	geometryBytes int    // that this frame has used so far
	bulkPeriod    uint32 // a power of two, so that no piece misses its turn when this changes
	nextTurn      uint32
}

// wordRead is some bits of an aligned word, which never lies across two pages.
type wordRead struct{ address, mask, bits uint64 }

// region is a stretch of memory with watched words in it, which is usually one object.
type region struct {
	address uint64
	*pattern
}

// pattern says which bits of a region are watched. Like objects share one.
type pattern struct {
	size  int
	words []maskedWord
}

type maskedWord struct {
	offset int
	mask   uint64
}

type geometryPiece struct {
	address uint64
	size    int
	hash    uint64
	turn    uint32
	small   bool
}

func (r *recorder) begin() {
	r.open, r.depth, r.reads = nil, 0, r.reads[:0]
	r.bulkPeriod = 1
	for r.bulkPeriod < maxBulkPeriod && int(r.bulkPeriod)*bulkPerFrame < r.geometryBytes {
		r.bulkPeriod *= 2
	}
	r.geometryBytes = 0
}

// Watch makes the definition that is being made depend on bytes that it has read by other means.
func (b *Builder) Watch(address uint64, data []byte) {
	if b.open == nil {
		return
	}
	for part := range slices.Chunk(data, wordSize) {
		b.watchBits(address, part, math.MaxUint64)
		address += wordSize
	}
}

// watchBits takes at most eight bytes.
func (b *Builder) watchBits(address uint64, data []byte, mask uint64) {
	if b == nil || b.open == nil {
		return
	}
	var word [wordSize]byte
	mask &= math.MaxUint64 >> (64 - 8*copy(word[:], data))
	bits := binary.LittleEndian.Uint64(word[:]) & mask
	start, shift := address&^(wordSize-1), 8*(address%wordSize)
	if mask<<shift != 0 {
		b.reads = append(b.reads, wordRead{start, mask << shift, bits << shift})
	}
	if rest := mask >> (64 - shift); rest != 0 {
		b.reads = append(b.reads, wordRead{start + wordSize, rest, bits >> (64 - shift)})
	}
}

// takeReads moves the reads from a position on into a definition.
func (r *recorder) takeReads(d *definition, first int) {
	reads := r.reads[first:]
	r.reads = r.reads[:first]
	slices.SortFunc(reads, func(a, b wordRead) int { return cmp.Compare(a.address, b.address) })
	merged := reads[:0]
	for _, read := range reads {
		if n := len(merged) - 1; n >= 0 && merged[n].address == read.address {
			merged[n].mask |= read.mask
			merged[n].bits |= read.bits
		} else {
			merged = append(merged, read)
		}
	}
	d.words = slices.Grow(d.words, len(merged))
	start := 0
	for i, read := range merged {
		d.words = append(d.words, read.bits)
		if i+1 == len(merged) || merged[i+1].address-read.address > regionGap {
			d.regions = append(d.regions, region{merged[start].address, r.patternOf(merged[start : i+1])})
			start = i + 1
		}
	}
}

func (r *recorder) patternOf(reads []wordRead) *pattern {
	const maxPatterns, maxSharedWords = 4096, 256
	start, key := reads[0].address, r.scratch[:0]
	if len(reads) <= maxSharedWords {
		for _, read := range reads {
			key = binary.LittleEndian.AppendUint64(binary.AppendUvarint(key, read.address-start), read.mask)
		}
		r.scratch = key
		if known := r.patterns[string(key)]; known != nil {
			return known
		}
	}
	words := lo.Map(reads, func(read wordRead, _ int) maskedWord { return maskedWord{int(read.address - start), read.mask} })
	made := &pattern{size: int(reads[len(reads)-1].address-start) + wordSize, words: words}
	if r.patterns == nil || len(r.patterns) >= maxPatterns {
		r.patterns = map[string]*pattern{}
	}
	if len(key) > 0 {
		r.patterns[string(key)] = made
	}
	return made
}

func (b *Builder) sameWords(d *definition) bool {
	before := d.words
	for _, region := range d.regions {
		data := b.From.Borrow(region.address, region.size)
		if data == nil || !sameBits(data, region.words, before) {
			return false
		}
		before = before[len(region.words):]
	}
	return true
}

func sameBits(data []byte, words []maskedWord, before []uint64) bool {
	var differences uint64
	before = before[:len(words)]
	for i, word := range words {
		differences |= binary.LittleEndian.Uint64(data[word.offset:word.offset+wordSize])&word.mask ^ before[i]
	}
	return differences == 0
}

// Bulk reads geometry for a definition, which an edit of any byte outdates within 32 frames.
// The bytes are the caller's own. If they can't be read, it calls [Builder.Fail] and returns nil.
func (b *Builder) Bulk(address uint64, size int) []byte {
	if size == 0 {
		return nil
	}
	var data []byte
	if size <= smallBulk {
		data = slices.Clone(b.From.Borrow(address, size))
	} else {
		data = b.From.Once(address, size)
	}
	if data == nil {
		b.Fail(fmt.Errorf("%d bytes at %#x can't be read", size, address))
	}
	if b.open == nil {
		return data
	}
	rare := b.open.details()
	for piece := range slices.Chunk(data, bulkPiece) {
		rare.geometry = append(rare.geometry, geometryPiece{address, len(piece), maphash.Bytes(bulkSeed, piece), b.nextTurn, size <= smallBulk})
		address += bulkPiece
		b.nextTurn++
	}
	return data
}

// sameGeometry compares the pieces whose turn it is, or all.
func (b *Builder) sameGeometry(pieces []geometryPiece, all bool) bool {
	for _, piece := range pieces {
		var data []byte
		switch {
		case piece.small:
			data = b.From.Borrow(piece.address, piece.size)
		case all || (b.frameNumber+piece.turn)%b.bulkPeriod == 0:
			b.scratch = slices.Grow(b.scratch[:0], piece.size)
			if memory.Fill(b.From.Reader(), piece.address, b.scratch[:piece.size]) {
				data = b.scratch[:piece.size]
			}
		default:
			continue
		}
		if maphash.Bytes(bulkSeed, data) != piece.hash {
			return false
		}
	}
	return true
}
