package hud

import (
	"encoding/binary"
	"image"
	"math"

	"github.com/physbed/physbed/viewport/internal/palette"
)

// Emphasis is why an object is outlined. Where two meet, the higher wins.
type Emphasis uint8

// The kinds of emphasis.
const (
	Hovered Emphasis = 1 + iota
	Highlighted
	Selected
)

// Outlines draws around the regions of a mask, whose values are an [Emphasis] or
// zero. The mask is a whole number of times the picture's size; a finer one
// gives smoother lines. The work grows with the outlines' length, not their area.
func (c *Canvas) Outlines(mask *image.Gray) {
	fineness := mask.Rect.Dx() / c.picture.Rect.Dx()
	borders := findBorders(mask)
	if size := c.picture.Rect.Dx() * c.picture.Rect.Dy(); len(c.cover) != size {
		c.cover = make([]uint8, size)
	}
	c.stroke(borders[Hovered], fineness, 0.8, c.theme.Hovered)
	c.stroke(borders[Highlighted], fineness, 1.1, palette.Highlighted)
	c.stroke(borders[Selected], fineness, 2.1, palette.Fade(c.theme.Panel, 0.55))
	c.stroke(borders[Selected], fineness, 1.1, c.theme.Selected)
}

// findBorders lists the corners of the mask's pixels where its value changes.
func findBorders(mask *image.Gray) (borders [Selected + 1][]image.Point) {
	width := mask.Rect.Dx()
	for y := 1; y < mask.Rect.Dy(); y++ {
		above, row := mask.Pix[(y-1)*mask.Stride:][:width], mask.Pix[y*mask.Stride:][:width]
		for x := 1; x < width; x++ {
			for x+8 < width {
				if run := binary.LittleEndian.Uint64(row[x:]); run != binary.LittleEndian.Uint64(row[x-1:]) || run != binary.LittleEndian.Uint64(above[x:]) {
					break
				}
				x += 8
			}
			if row[x] != row[x-1] || row[x] != above[x] {
				emphasis := min(Emphasis(max(row[x], row[x-1], above[x])), Selected)
				borders[emphasis] = append(borders[emphasis], image.Pt(x, y))
			}
		}
	}
	return borders
}

// stroke stamps a round brush at each point, and then paints each pixel once.
func (c *Canvas) stroke(points []image.Point, fineness int, radius float64, color palette.Color) {
	if len(points) == 0 {
		return
	}
	type bristle struct {
		offset image.Point
		cover  uint8
	}
	brushes := make([][]bristle, fineness*fineness) // one for each place within a pixel
	reach := int(radius*c.ratio) + 2
	for place := range brushes {
		centerX, centerY := float64(place%fineness)/float64(fineness), float64(place/fineness)/float64(fineness)
		for y := -reach; y <= reach; y++ {
			for x := -reach; x <= reach; x++ {
				if cover := radius*c.ratio + 0.5 - math.Hypot(float64(x)+0.5-centerX, float64(y)+0.5-centerY); cover > 0.01 {
					brushes[place] = append(brushes[place], bristle{image.Pt(x, y), uint8(255 * min(cover, 1))})
				}
			}
		}
	}
	width := c.picture.Rect.Dx()
	var touched []int
	for _, point := range points {
		center := point.Div(fineness)
		for _, b := range brushes[point.X%fineness+point.Y%fineness*fineness] {
			if at := center.Add(b.offset); at.In(c.picture.Rect) {
				index := at.Y*width + at.X
				if c.cover[index] == 0 {
					touched = append(touched, index)
				}
				c.cover[index] = max(c.cover[index], b.cover)
			}
		}
	}
	for _, index := range touched {
		c.blend(index%width, index/width, color, c.cover[index])
		c.cover[index] = 0
	}
}
