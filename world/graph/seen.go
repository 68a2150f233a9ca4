package graph

import (
	"math/bits"
)

// Seen is a set of objects, each known by its address and size. [Seen.Reset] makes it ready.
// Neighbours of one size share an entry, which keeps the set small enough for the cache.
type Seen struct {
	pages []seenPage
	shift uint
	count int
}

// seenPage has a bit for each 16 bytes of a page.
type seenPage struct {
	key  uint64
	bits [4]uint64
}

// ByVtable stands for the size of an object that has one, so that a second pointer to it costs no read.
const ByVtable = -1

// Reset empties the set, which is likely to get as big as it was.
func (s *Seen) Reset() { s.resize(s.count) }

func (s *Seen) resize(expected int) {
	width := bits.Len(uint(2*expected + 64))
	if len(s.pages) != 1<<width {
		s.pages = make([]seenPage, 1<<width)
	}
	clear(s.pages)
	s.shift, s.count = uint(64-width), 0
}

// sizeKey scatters a size over a whole word, so that real objects never share a key.
func sizeKey(size int) uint64 { return uint64(size+2) * 0xD6E8FEB86659FD93 }

// Add reports whether the object is new.
func (s *Seen) Add(address uint64, size int) bool { return s.add(address, sizeKey(size)) }

func (s *Seen) add(address, sizeKey uint64) bool {
	key := (address&^0xff0 ^ sizeKey) * 0x9E3779B97F4A7C15
	page := &s.pages[key>>(s.shift&63)]
	if page.key != key {
		page = s.page(key)
	}
	word, bit := &page.bits[address>>10&3], uint64(1)<<(address>>4&63)
	isNew := *word&bit == 0
	*word |= bit
	return isNew
}

func (s *Seen) page(key uint64) *seenPage {
	if old := s.pages; s.count*4 > len(old)*3 {
		s.resize(s.count)
		for _, page := range old {
			if page.key != 0 {
				*s.page(page.key) = page
			}
		}
	}
	for i := key >> s.shift; ; i = (i + 1) & uint64(len(s.pages)-1) {
		switch page := &s.pages[i]; page.key {
		case key:
			return page
		case 0:
			page.key = key
			s.count++
			return page
		}
	}
}
