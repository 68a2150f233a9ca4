package ui

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/physbed/physbed/internal/plain"
)

// style is how a text looks. The zero style is plain.
type style struct {
	color fyne.ThemeColorName
	size  float32
	bold  bool
	align fyne.TextAlign
}

var (
	dim  = style{color: colorDim}
	bold = style{bold: true}
)

type glyph struct {
	character rune
	size      float32
	bold      bool
}

// glyphSizes lets texts be measured without shaping them, which is slow, and which Fyne would cache for each.
var glyphSizes = map[glyph]fyne.Size{}

func (s style) measure(character rune) fyne.Size {
	key := glyph{character, cmp.Or(s.size, textSize), s.bold}
	size, known := glyphSizes[key]
	if !known {
		size = fyne.MeasureText(string(character), key.size, fyne.TextStyle{Bold: s.bold})
		glyphSizes[key] = size
	}
	return size
}

func (s style) width(text string) (width float32) {
	for _, character := range text {
		width += s.measure(character).Width
	}
	return width
}

// fit cuts a text that is too wide, and returns it with its width.
func (s style) fit(text string, room float32) (string, float32) {
	if width := s.width(text); width <= room+0.5 {
		return text, width
	}
	if cut := s.prefix(text, room-s.width("…")); cut > 0 {
		text = text[:cut] + "…"
		return text, s.width(text)
	}
	return "", 0
}

// prefix counts the bytes of a text that fit in a width.
func (s style) prefix(text string, room float32) int {
	for i, character := range text {
		if room -= s.measure(character).Width; room < 0 {
			return i
		}
	}
	return len(text)
}

// wrap breaks a text into lines, between words where it can.
func (s style) wrap(text string, room float32) (lines []string) {
	const longest = 4000
	for rest := range strings.SplitSeq(strings.ReplaceAll(plain.Lines(text, longest), "\t", " "), "\n") {
		for {
			cut := s.prefix(rest, max(room, 40))
			if cut == len(rest) || cut == 0 {
				lines = append(lines, rest)
				break
			}
			if space := strings.LastIndexByte(rest[:cut+1], ' '); space > 0 {
				cut = space
			}
			lines, rest = append(lines, rest[:cut]), strings.TrimLeft(rest[cut:], " ")
		}
	}
	return lines
}
