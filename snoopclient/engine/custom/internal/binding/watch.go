package binding

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/physbed/physbed/snoopclient/memory"
)

// watch holds the bits that a definition was built from, so that frames can
// share it until one changes. The zero watch has changed.
type watch struct {
	pattern *pattern
	// words has the address of each of the pattern's anchors, and then each region's address and cells.
	words  []uint64
	meshes []watchedMesh
}

// pattern is the shape of a watch, which like objects share.
type pattern struct {
	anchors []*anchor
	regions []region
}

// region is the watched part of one object.
type region struct {
	size  int
	cells []cell
}

// cell is some bits of an aligned word, which never lies across two pages.
type cell struct {
	offset int
	bits   uint64
}

const wordSize = 8

func (p *Program) changed(w *watch) bool {
	if w.pattern == nil {
		return true
	}
	words := w.words
	for _, a := range w.pattern.anchors {
		if a.at() != words[0] {
			return true
		}
		words = words[1:]
	}
	for i := range w.pattern.regions {
		region := &w.pattern.regions[i]
		if data := p.from.Keep(words[0], region.size); data == nil || differs(data, region.cells, words[1:]) {
			return true
		}
		words = words[1+len(region.cells):]
	}
	for _, seen := range w.meshes {
		if p.refresh(seen.entry) != seen.mesh {
			return true
		}
	}
	return false
}

func differs(data []byte, cells []cell, before []uint64) bool {
	var difference uint64
	before = before[:len(cells)]
	for i, c := range cells {
		difference |= (binary.LittleEndian.Uint64(data[c.offset:c.offset+wordSize]) ^ before[i]) & c.bits
	}
	return difference != 0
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

func (r *recorder) note(address uint64, size int, bits, objectEnd uint64) {
	start, shift := address&^(wordSize-1), 8*(address%wordSize)
	for ; size > 0; size, start = size-wordSize, start+wordSize {
		bits := bits & (allBits >> (64 - 8*min(size, wordSize)))
		r.reads = append(r.reads, wordRead{start, bits << shift, objectEnd})
		if rest := bits >> (64 - shift); rest != 0 {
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
	*w = r.finish(p.from, w.words[:0])
}

// finish gives the zero watch if something could not be read.
func (r *recorder) finish(from *memory.Snapshot, spare []uint64) watch {
	reads := r.merged()
	words, key := slices.Grow(spare, len(r.pinned)+len(reads)+4), r.key[:0]
	for _, i := range r.pinned {
		words, key = append(words, r.given[i].address), binary.AppendUvarint(key, uint64(i)+1)
	}
	for rest := reads; len(rest) > 0; {
		object := firstObject(rest)
		start := object[0].address
		data := from.Keep(start, extentOf(object))
		if data == nil || r.broken {
			return watch{meshes: r.meshes}
		}
		words, key = append(words, start), binary.AppendUvarint(append(key, 0), uint64(len(object)))
		for _, read := range object {
			words = append(words, binary.LittleEndian.Uint64(data[read.address-start:]))
			key = binary.LittleEndian.AppendUint64(binary.AppendUvarint(key, read.address-start), read.bits)
		}
		rest = rest[len(object):]
	}
	r.key = key
	return watch{r.patternOf(reads), words, r.meshes}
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
		cells := make([]cell, len(object))
		for i, read := range object {
			cells[i] = cell{int(read.address - object[0].address), read.bits}
		}
		made.regions, reads = append(made.regions, region{extentOf(object), cells}), reads[len(object):]
	}
	const mostPatterns = 1024
	if r.patterns == nil || len(r.patterns) == mostPatterns {
		r.patterns = map[string]*pattern{}
	}
	r.patterns[string(r.key)] = made
	return made
}
