package names

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

const (
	sampleSize = 24
	maxHops    = 2 // between objects; one more pointer may lead to the characters
	maxVisits  = 4000
)

// node is where one path leads from each sampled body. An address of zero is a dead end.
type node struct {
	hops      []uint64
	addresses []uint64
}

type candidate struct {
	path
	texts   []string
	unalike int
}

// guess lists the paths that give a word-like text for nine bodies in ten, the likeliest first.
// avoid reports the addresses that are the engine's, and not the game's.
func guess(read bytesAt, pointers []uint64, avoid func(uint64) bool) []world.NameCandidate {
	var found []candidate
	level, visits := []node{{addresses: pointers}}, 0
	for depth := 0; depth <= maxHops && len(found) == 0; depth++ {
		var next []node
		for _, at := range level {
			if visits++; visits > maxVisits {
				break
			}
			for offset, size := uint64(0), objectSize(read, at.addresses); offset < size; offset += 4 {
				if c, ok := try(read, at, offset); ok {
					found = append(found, c)
				} else if child, ok := at.follow(read, offset, avoid); ok {
					if c, ok := try(read, child, 0); ok {
						found = append(found, c)
					} else {
						next = append(next, child)
					}
				}
			}
		}
		level = next
	}
	return rank(found)
}

func enough(count, of int) bool { return 10*count >= 9*of }

// objectSize stops at the end of a malloc chunk, so that the neighbour's text isn't taken.
func objectSize(read bytesAt, addresses []uint64) uint64 {
	const minChunk, maxChunk, usual = 32, 4096, 1024
	var sizes []uint64
	for _, address := range addresses {
		if size := read.word(address-8) &^ 7; size >= minChunk && size <= maxChunk && size%16 == 0 {
			sizes = append(sizes, size-8)
		}
	}
	if !enough(len(sizes), len(addresses)) {
		return usual
	}
	slices.Sort(sizes)
	return sizes[len(sizes)/10]
}

func (n node) follow(read bytesAt, offset uint64, avoid func(uint64) bool) (node, bool) {
	if offset%8 != 0 {
		return node{}, false
	}
	child, good := node{append(slices.Clip(n.hops), offset), make([]uint64, len(n.addresses))}, 0
	for i, address := range n.addresses {
		if target := read.word(address + offset); !avoid(target) && read(target, 1) != nil {
			child.addresses[i] = target
			good++
		} else if !enough(good+len(n.addresses)-1-i, len(n.addresses)) {
			return child, false
		}
	}
	return child, distinct(child.addresses) > 1
}

func distinct[T comparable](values []T) int { return len(lo.Uniq(lo.Compact(values))) }

func try(read bytesAt, at node, offset uint64) (candidate, bool) {
	for _, form := range forms {
		c, bad := candidate{path: path{at.hops, offset, form}}, 0
		for _, address := range at.addresses {
			text := textAt(read, address+offset, form)
			// Almost any bytes are letters in UTF-16, and a pointer's may be in any form. The middle of a text is no text of its own.
			if !wordLike(text) || form == "utf16" && len(text) > 2*utf8.RuneCountInString(text) || form != "msvc" && read(read.word(address+offset), 1) != nil ||
				offset > 0 && strings.HasSuffix(textAt(read, address+offset-4, form), text) {
				text, bad = "", bad+1
			}
			if c.texts = append(c.texts, text); !enough(len(at.addresses)-bad, len(at.addresses)) {
				break
			}
		}
		if c.unalike = distinct(c.texts); enough(len(at.addresses)-bad, len(at.addresses)) && c.unalike > 1 {
			return c, true
		}
	}
	return candidate{}, false
}

// wordLike accepts what people call things, and refuses sentences, addresses, keys and tokens.
func wordLike(text string) bool {
	const maxWords, minRun = 4, 3.75
	letters, changes, last := 0, 0, 0
	for _, r := range text {
		kind := slices.IndexFunc([]func(rune) bool{unicode.IsLower, unicode.IsUpper, unicode.IsDigit, unicode.IsLetter}, func(is func(rune) bool) bool { return is(r) })
		if kind < 0 && !strings.ContainsRune(" _-./:#()[]@", r) || r == '@' && text[0] != '@' { // Godot starts a name of its own with that
			return false
		}
		if unicode.IsLetter(r) {
			letters++
		}
		if kind >= 0 && last >= 0 && kind != last && !(last == 1 && kind == 0) { //nolint:staticcheck // a capital that starts a word is no change
			changes++
		}
		last = kind
	}
	return letters >= 2 && len(strings.Fields(text)) <= maxWords && (len(text) < 12 || float64(changes) < float64(len(text))/minRun)
}

// rank puts first the earliest field that tells bodies apart nearly as well as any. A secret is
// as distinct as can be, but seldom comes before the name. Files' paths are assets, so they come last.
func rank(found []candidate) []world.NameCandidate {
	most := 0
	isFile := func(c candidate) bool {
		return slices.ContainsFunc(c.texts, func(t string) bool { return strings.Contains(t, "/") && strings.Contains(t, ".") })
	}
	for _, c := range found {
		if !isFile(c) {
			most = max(most, c.unalike)
		}
	}
	tier := func(c candidate) int {
		switch {
		case isFile(c):
			return 2
		case 3*c.unalike < most:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return tier(a) - tier(b) })
	// A short std::string is found both by its pointer and in place.
	found = lo.UniqBy(found, func(c candidate) string { return strings.Join(c.texts, "\x00") })
	return lo.Map(found, func(c candidate, _ int) world.NameCandidate {
		return world.NameCandidate{Path: c.String(), Sample: slices.Max(c.texts)}
	})
}
