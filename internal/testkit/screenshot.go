package testkit

import (
	"encoding/binary"
	"image"
	"os/exec"
	"slices"
	"testing"
)

// Screenshot captures the X display that an environment names; nil is our own.
func Screenshot(t testing.TB, env []string) *image.RGBA {
	t.Helper()
	xwd := exec.Command(Need(t, "xwd"), "-root", "-silent")
	xwd.Env = env
	dump, err := xwd.Output()
	if err != nil {
		t.Fatalf("xwd: %v", err)
	}
	// It is a header of 32-bit words, a colour table, then rows of blue, green, red and padding.
	word := func(i int) int { return int(binary.BigEndian.Uint32(dump[4*i:])) }
	picture := image.NewRGBA(image.Rect(0, 0, word(4), word(5)))
	copy(picture.Pix, dump[word(0)+12*word(19):])
	for pixel := range slices.Chunk(picture.Pix, 4) {
		pixel[0], pixel[2], pixel[3] = pixel[2], pixel[0], 255
	}
	return picture
}
