package testkit

import (
	"encoding/binary"
	"image"
	"image/color"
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
	// It is a header of 32-bit words, a colour table, then rows of pixels.
	// Those have 24 bits and not 32 when a window has its own colour map, as Wine's do.
	word := func(i int) int { return int(binary.BigEndian.Uint32(dump[4*i:])) }
	picture := image.NewRGBA(image.Rect(0, 0, word(4), word(5)))
	rows, pixelSize, rowSize, bigEndian := dump[word(0)+12*word(19):], word(11)/8, word(12), word(7) == 1
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			pixel := rows[y*rowSize+x*pixelSize:][:pixelSize]
			if bigEndian {
				slices.Reverse(pixel)
			}
			picture.SetRGBA(x, y, color.RGBA{pixel[2], pixel[1], pixel[0], 255})
		}
	}
	return picture
}
