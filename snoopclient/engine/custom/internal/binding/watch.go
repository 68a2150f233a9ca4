package binding

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/physbed/physbed/snoopclient/internal/digest"
)

// watch holds a digest of the bits that a definition was built from, so that
// frames can share it until one changes. The zero watch has changed.
type watch struct {
	pattern   *pattern
	addresses []uint64 // of the pattern's anchors, and then of its regions
	digest    uint64
	meshes    []watchedMesh
}

// pattern is the shape of a watch, which like objects share.
type pattern struct {
	anchors []*anchor
	regions []region
}

// region is the watched part of one object, in aligned words, which never lie across two pages.
type region struct {
	size  int
	words digest.Fields
	seed  uint64 // its own, so that a sum of digests tells when two regions swap
	// Many bodies share a shape or a material, which is then read once.
	address, digest uint64
	frame           uint32
}

const wordSize = 8

func (p *Program) changed(w *watch) bool {
	if w.pattern == nil {
		return true
	}
	for i, a := range w.pattern.anchors {
		if a.at() != w.addresses[i] {
			return true
		}
	}
	if now, ok := p.digestOf(w); !ok || now != w.digest {
		return true
	}
	for _, seen := range w.meshes {
		if p.refresh(seen.entry) != seen.mesh {
			return true
		}
	}
	return false
}

func (p *Program) digestOf(w *watch) (sum uint64, ok bool) {
	regions := w.pattern.regions
	for i, address := range w.addresses[len(w.pattern.anchors):][:len(regions)] {
		region := &regions[i]
		if region.address != address || region.frame != p.frames {
			data := p.block.Slice(address, region.size)
			if data == nil {
				if data = p.from.Keep(address, region.size); data == nil {
					return 0, false
				}
			}
			region.address, region.frame = address, p.frames
			region.digest = region.words.Add(region.seed, data)
		}
		sum += region.digest
	}
	return sum, true
}

// recorder notes what one definition reads.
type recorder struct {
	// given are the anchors that lead to the object. What matters is where they
	// are, and not how they were found, so an object may move within its list.
	given  []*anchor
	pinned []int // those of them that were used
	reads  []wordRead
	meshes []watchedMesh
	broken bool

	patterns map[string]*pattern
	key      []byte
}

type wordRead struct {
	address, bits uint64
	objectEnd     uint64
}

// pin reports whether an anchor is given.
func (r *recorder) pin(a *anchor) bool {
	i := slices.Index(r.given, a)
	if i >= 0 && !slices.Contains(r.pinned, i) {
		r.pinned = append(r.pinned, i)
	}
	return i >= 0
}

func (r *recorder) note(address uint64, size int, wanted, objectEnd uint64) {
	start, shift := address&^(wordSize-1), 8*(address%wordSize)
	for ; size > 0; size, start = size-wordSize, start+wordSize {
		part := wanted & (allBits >> (64 - 8*min(size, wordSize)))
		r.reads = append(r.reads, wordRead{start, part << shift, objectEnd})
		if rest := part >> (64 - shift); rest != 0 {
			r.reads = append(r.reads, wordRead{start + wordSize, rest, objectEnd})
		}
	}
}

// record builds something, and sets a watch on what that read.
func (p *Program) record(r *recorder, w *watch, build func()) {
	r.pinned, r.reads, r.meshes, r.broken = r.pinned[:0], r.reads[:0], nil, false
	for _, a := range r.given {
		a.at()
	}
	tick := p.tick
	p.recorder, p.tick = r, neverFresh
	build()
	p.recorder, p.tick = nil, tick
	*w = r.finish(w.addresses[:0])
	var ok bool
	if w.digest, ok = p.digestOf(w); !ok || r.broken {
		w.pattern = nil // so it is read again
	}
}

func (r *recorder) finish(addresses []uint64) watch {
	reads, key := r.merged(), r.key[:0]
	addresses = slices.Grow(addresses, 6)
	for _, i := range r.pinned {
		addresses, key = append(addresses, r.given[i].address), binary.AppendUvarint(key, uint64(i)+1)
	}
	for rest := reads; len(rest) > 0; {
		object := firstObject(rest)
		start := object[0].address
		addresses, key = append(addresses, start), binary.AppendUvarint(append(key, 0), uint64(len(object)))
		for _, read := range object {
			key = binary.LittleEndian.AppendUint64(binary.AppendUvarint(key, read.address-start), read.bits)
		}
		rest = rest[len(object):]
	}
	r.key = key
	return watch{pattern: r.patternOf(reads), addresses: addresses, meshes: r.meshes}
}

// merged sorts the reads, and leaves one for each word.
func (r *recorder) merged() []wordRead {
	slices.SortFunc(r.reads, func(a, b wordRead) int { return cmp.Compare(a.address, b.address) })
	merged := r.reads[:0]
	for _, read := range r.reads {
		if n := len(merged) - 1; n >= 0 && merged[n].address == read.address {
			merged[n].bits, merged[n].objectEnd = merged[n].bits|read.bits, max(merged[n].objectEnd, read.objectEnd)
		} else {
			merged = append(merged, read)
		}
	}
	return merged
}

func firstObject(reads []wordRead) []wordRead {
	count, end := 1, reads[0].objectEnd
	for ; count < len(reads) && reads[count].address < end; count++ {
		end = max(end, reads[count].objectEnd)
	}
	return reads[:count]
}

func extentOf(object []wordRead) int {
	return int(object[len(object)-1].address-object[0].address) + wordSize
}

func (r *recorder) patternOf(reads []wordRead) *pattern {
	if known := r.patterns[string(r.key)]; known != nil {
		return known
	}
	made := &pattern{}
	for _, i := range r.pinned {
		made.anchors = append(made.anchors, r.given[i])
	}
	for len(reads) > 0 {
		object := firstObject(reads)
		words := make([]digest.Word, len(object))
		for i, read := range object {
			words[i] = digest.Word{At: int(read.address - object[0].address), Mask: read.bits}
		}
		made.regions, reads = append(made.regions, region{size: extentOf(object), words: digest.Of(words), seed: uint64(len(made.regions))}), reads[len(object):]
	}
	const mostPatterns = 1024
	if r.patterns == nil || len(r.patterns) == mostPatterns {
		r.patterns = map[string]*pattern{}
	}
	r.patterns[string(r.key)] = made
	return made
}
