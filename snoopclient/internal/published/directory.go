// Package published reads what a game publishes for snooping through the SDK:
// its worlds, step counters, names and recent casts. docs/formats/published.md has the
// layout. It may import memory, engine and world.
package published

import (
	"bytes"
	"cmp"

	"github.com/physbed/physbed/internal/cast"
	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/samber/lo"
)

// Limits on what a game's memory may claim.
const (
	maxRoots     = 1024
	maxClasses   = 1 << 16
	longestClass = 1024
	maxDataBytes = 64 << 20 // searched in each module
)

var magic = []byte("physbed root v1\x00")

type directory struct {
	Magic                                         [16]byte
	Self, First, Classes, ClassCount, Fingerprint uint64
}

type class struct {
	Vtable, Name uint64
	OffsetToTop  int64
}

// Find fills in what a target publishes, and returns its roots.
func Find(target *kit.Target) []*Root {
	var roots []*Root
	for _, found := range directories(target) {
		target.Fingerprint = cmp.Or(found.Fingerprint, target.Fingerprint)
		for _, c := range readArray[class](target.Space, found.Classes, min(found.ClassCount, maxClasses)) {
			if name, ok := memory.String(target.Space, c.Name, longestClass); ok {
				target.Classes.Publish(c.Vtable, name, uint64(max(c.OffsetToTop, -c.OffsetToTop)))
			}
		}
		seen := map[uint64]bool{}
		for address := found.First; address != 0 && !seen[address] && len(roots) < maxRoots; {
			seen[address] = true
			block, ok := read[rootBlock](target.Space, address)
			if !ok {
				break
			}
			roots = append(roots, &Root{from: target.Space, address: address, Object: block.Object})
			target.Roots = append(target.Roots, kit.Root{Object: block.Object, Engine: text(block.Engine[:]), Type: text(block.Type[:])})
			address = block.Next
		}
	}
	return roots
}

// directories searches the writable data of the executable and its libraries, each of which may have one.
func directories(target *kit.Target) []directory {
	var found []directory
	buffer := make([]byte, 256<<10)
	for _, mapping := range target.Mappings {
		if !mapping.Writable || mapping.Shared || mapping.Path == "" {
			continue
		}
		end := mapping.Start + min(mapping.End-mapping.Start, maxDataBytes)
		for start := mapping.Start; start < end; start += uint64(len(buffer)) {
			piece := buffer[:min(uint64(len(buffer)), end-start)]
			if !memory.Fill(target.Space, start, piece) {
				break
			}
			// The magic is aligned to its own size, so it never spans two pieces.
			for at := 0; len(found) < maxRoots; at += len(magic) {
				next := bytes.Index(piece[at:], magic)
				if next < 0 {
					break
				}
				at += next
				if d, ok := read[directory](target.Space, start+uint64(at)); ok && d.Self == start+uint64(at) {
					found = append(found, d)
				}
			}
		}
	}
	return found
}

// readArray reads count values of a struct that has no pointers or padding. It returns nil when they can't all be read.
func readArray[T any](from memory.Reader, address, count uint64) []T {
	if count == 0 {
		return nil
	}
	values := make([]T, count)
	if !memory.Fill(from, address, cast.Slice[byte](values)) {
		return nil
	}
	return values
}

func read[T any](from memory.Reader, address uint64) (value T, ok bool) {
	return lo.First(readArray[T](from, address, 1))
}

func text(field []byte) string {
	content, _, _ := bytes.Cut(field, []byte{0})
	return string(content)
}
