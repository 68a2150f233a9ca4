package digest

import "testing"

func TestEveryWatchedBitChangesTheDigestAndNoOtherDoes(t *testing.T) {
	t.Run("fastest", func(t *testing.T) { flipEveryBit(t, add) })
	t.Run("portable", func(t *testing.T) { flipEveryBit(t, addPortably) })
}

func TestAnObjectThatIsTooShortIsNotReadPast(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("it gave a digest")
		}
	}()
	fields := Of([]Word{{0, 1}, {24, 1}})
	fields.Add(0, make([]byte, 64)[:31])
}

func flipEveryBit(t *testing.T, add func(*Fields, uint64, []byte) uint64) {
	words := []Word{{0, 1<<64 - 1}, {8, 0xff00}, {24, 1 << 63}, {32, 1<<64 - 1}, {40, 0xffff_ffff}, {44, 0xff << 56}}
	for count := range len(words) + 1 {
		for _, fill := range []byte{0, 0xff, 0x3f} {
			object, watched := make([]byte, 56), map[int]bool{}
			for i := range object {
				object[i] = fill
			}
			for _, w := range words[:count] {
				for bit := range 64 {
					watched[8*w.At+bit] = watched[8*w.At+bit] || w.Mask>>bit&1 == 1
				}
			}
			fields := Of(words[:count])
			before := add(&fields, 0, object)
			if add(&fields, 1, object) == before {
				t.Errorf("with %d words, the digest so far makes no difference", count)
			}
			for bit := range 8 * len(object) {
				object[bit/8] ^= 1 << (bit % 8)
				if changed := add(&fields, 0, object) != before; changed != watched[bit] {
					t.Errorf("with %d words of %#x, bit %d changes the digest: %v", count, fill, bit, changed)
				}
				object[bit/8] ^= 1 << (bit % 8)
			}
		}
	}
}
