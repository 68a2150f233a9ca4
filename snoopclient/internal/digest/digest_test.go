package digest

import "testing"

func TestEveryWatchedBitChangesTheDigestAndNoOtherDoes(t *testing.T) {
	words := []Word{{0, 1<<64 - 1}, {8, 0xff00}, {24, 1 << 63}, {32, 1<<64 - 1}, {40, 0xffff_ffff}}
	for count := range len(words) + 1 {
		for _, fill := range []byte{0, 0xff, 0x3f} {
			object, watched := make([]byte, 48), map[int]bool{}
			for i := range object {
				object[i] = fill
			}
			for _, w := range words[:count] {
				for bit := range 64 {
					watched[8*w.At+bit] = w.Mask>>bit&1 == 1
				}
			}
			fields := Of(words[:count])
			before := fields.Add(0, object)
			for bit := range 8 * len(object) {
				object[bit/8] ^= 1 << (bit % 8)
				if changed := fields.Add(0, object) != before; changed != watched[bit] {
					t.Errorf("with %d words of %#x, bit %d changes the digest: %v", count, fill, bit, changed)
				}
				object[bit/8] ^= 1 << (bit % 8)
			}
		}
	}
}
