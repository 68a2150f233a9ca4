package scenejson

import (
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"
	"weak"

	"github.com/physbed/physbed/internal/plain"
	"github.com/physbed/physbed/world"
)

// encoder gathers the text of one frame or header.
type encoder struct {
	out     []byte
	options Options
	frame   *world.Frame
	// meshKeys is weak, so that a long live source's old meshes are freed.
	meshKeys map[weak.Pointer[world.Mesh]]string
	usedKeys map[string]bool
}

func (e *encoder) put(text string) { e.out = append(e.out, text...) }

func (e *encoder) key(name string) {
	e.out = append(appendText(appendComma(e.out), name), ':')
}

// lineBreak starts a line after a comma, unless all must stay on one.
func (e *encoder) lineBreak(indent string) {
	e.out = appendComma(e.out)
	if !e.options.Lines {
		e.put("\n" + indent)
	}
}

// appendComma adds a comma unless out ends where an item may start.
func appendComma(out []byte) []byte {
	if len(out) == 0 {
		return out
	}
	switch out[len(out)-1] {
	case '{', '[', ',', ' ', '\n':
		return out
	}
	return append(out, ',')
}

// appendNumber writes the fewest digits that read back as the same float64.
func appendNumber(out []byte, v float64) []byte {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return append(out, `"NaN"`...)
	case math.IsInf(v, 1):
		return append(out, `"Infinity"`...)
	case math.IsInf(v, -1):
		return append(out, `"-Infinity"`...)
	case v == 0 && math.Signbit(v):
		return append(out, "-0.0"...) // some readers take -0 for an integer, and lose its sign
	case v != 0 && (size < 1e-6 || size >= 1e15):
		return strconv.AppendFloat(out, v, 'e', -1, 64)
	}
	return strconv.AppendFloat(out, v, 'f', -1, 64)
}

// appendText also escapes what JSON allows but a terminal would act on.
func appendText(out []byte, text string) []byte {
	out = append(out, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r >= ' ' && r <= '~':
			out = append(out, byte(r))
		case plain.Controls(r):
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return append(out, '"')
}
