package custom

import (
	"math/bits"
)

// seenSet is a set of objects, each known by its address and a key for its size. reset makes it
// ready. Neighbours of one size share an entry, which keeps the set small enough for the cache.
type seenSet struct {
	pages []seenPage
	shift uint
	count int
}

// seenPage has a bit for each 16 bytes of a page.
type seenPage struct {
	key  uint64
	bits [4]uint64
}

// byVtable is the key of an object that has one, so that a second pointer to it costs no read.
var byVtable = sizeKey(-1)

// sizeKey scatters a size over a whole word, so that real objects never share a key.
func sizeKey(size int) uint64 { return uint64(size+2) * 0xD6E8FEB86659FD93 }

// reset empties the set, which is likely to get as big as it was.
func (s *seenSet) reset() {
	width := bits.Len(uint(2*s.count + 64))
	if len(s.pages) != 1<<width {
		s.pages = make([]seenPage, 1<<width)
	}
	clear(s.pages)
	s.shift, s.count = uint(64-width), 0
}

// pageKey spreads pages that follow each other evenly, so that they seldom collide.
func pageKey(address, sizeKey uint64) uint64 {
	return (bits.RotateLeft64(address&^0xff0, -12) + sizeKey) * 0x9E3779B97F4A7C15
}

// add reports whether the object is new.
func (s *seenSet) add(address, sizeKey uint64) bool {
	key := pageKey(address, sizeKey)
	page := &s.pages[key>>(s.shift&63)]
	if page.key != key {
		page = s.page(key)
	}
	return page.add(address) != 0
}

// add returns 1 for an object that is new, and else 0.
func (p *seenPage) add(address uint64) uint64 {
	word, bit := &p.bits[address>>10&3], address>>4&63
	isNew := ^*word >> bit & 1
	*word |= 1 << bit
	return isNew
}

// addAll leaves only the addresses that were new.
func (s *seenSet) addAll(addresses []uint64, sizeKey uint64) []uint64 {
	var kept uint64
	for _, address := range addresses {
		key := pageKey(address, sizeKey)
		page := &s.pages[key>>(s.shift&63)]
		if page.key != key {
			page = s.page(key)
		}
		addresses[kept] = address
		kept += page.add(address)
	}
	return addresses[:kept]
}

func (s *seenSet) page(key uint64) *seenPage {
	for i := key >> (s.shift & 63); ; i = (i + 1) & uint64(len(s.pages)-1) {
		switch page := &s.pages[i]; {
		case page.key == key:
			return page
		case page.key != 0:
		case s.count*4 > len(s.pages)*3:
			s.grow()
			return s.page(key)
		default:
			page.key = key
			s.count++
			return page
		}
	}
}

func (s *seenSet) grow() {
	old := s.pages
	s.reset()
	for _, page := range old {
		if page.key != 0 {
			*s.page(page.key) = page
		}
	}
}
