// Package digest tells whether an object's fields have changed, without a copy
// of them to compare. Of physbed it imports only engine and prop.
package digest

import (
	"encoding/binary"
	"math/bits"

	"github.com/physbed/physbed/snoopclient/engine"
	"github.com/physbed/physbed/world/prop"
)

const golden = 0x9e3779b97f4a7c15

// Mix adds a word to a digest. A change to any one word always changes the result.
func Mix(digest, word uint64) uint64 {
	digest = (digest ^ word) * golden
	return digest ^ digest>>29
}

// Fields is some of the fields of a class.
type Fields []word

// word is eight bytes of an object, with a mask of those that matter.
type word struct {
	at         int
	mask, salt uint64
}

// FieldsOf passes over the fields that this build lacks.
func FieldsOf(layout *engine.Layout, class *prop.Type, paths ...string) (fields Fields) {
	const largest = 1 << 20
	if class.Size < 8 || class.Size > largest {
		return nil
	}
	masks := make([]uint64, (class.Size+7)/8)
	start := func(index int) int { return min(8*index, class.Size-8) }
	for _, path := range paths {
		if field := layout.Field(class, path); field.Type != nil {
			size := field.Type.Size
			if field.Type.Lanes == 3 && size%16 == 0 {
				size -= size / 4 // the fourth lane is junk
			}
			for at := field.Offset; at < min(field.Offset+size, class.Size); at++ {
				masks[at/8] |= 0xff << ((at - start(at/8)) * 8)
			}
		}
	}
	for i, mask := range masks {
		if mask != 0 {
			fields = append(fields, word{start(i), mask, Mix(1, uint64(8*i))})
		}
	}
	return fields
}

// Required is like [FieldsOf], but a missing field fails the binder.
func Required(b *engine.Binder, class *prop.Type, paths ...string) Fields {
	for _, path := range paths {
		b.Offset(class, path, 1)
	}
	return FieldsOf(b.Layout, class, paths...)
}

// Add adds an object's fields to a digest.
func (f Fields) Add(digest uint64, object []byte) uint64 {
	// Unlike a chain of mixes, the terms of a sum don't wait for each other.
	for _, w := range f {
		high, low := bits.Mul64(binary.LittleEndian.Uint64(object[w.at:w.at+8])&w.mask^w.salt, golden)
		digest += high ^ low
	}
	return digest
}
