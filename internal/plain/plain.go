// Package plain turns untrusted text into something safe to show. It imports nothing of physbed.
package plain

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line makes text one printable line of at most limit characters. Control
// characters, direction overrides and invalid bytes are shown as escapes.
func Line(text string, limit int) string { return escape(text, limit, false) }

// Lines is like [Line], but keeps line breaks and tabs.
func Lines(text string, limit int) string { return escape(text, limit, true) }

// Controls reports whether a character acts on a terminal or on the text around it.
func Controls(r rune) bool {
	return (r < ' ' || r > '~') && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// JSON escapes the control characters that encoding/json leaves as they are. The value stays the same.
func JSON(text []byte) []byte {
	var out []byte
	for {
		at := bytes.IndexFunc(text, func(r rune) bool { return r > '~' && Controls(r) })
		if at < 0 && out == nil {
			return text
		} else if at < 0 {
			return append(out, text...)
		}
		r, size := utf8.DecodeRune(text[at:])
		out, text = fmt.Appendf(append(out, text[:at]...), `\u%04x`, r), text[at+size:]
	}
}

func escape(text string, limit int, multiline bool) string {
	var out strings.Builder
	for count := 0; text != ""; count++ {
		if count >= limit {
			out.WriteString("…")
			break
		}
		r, size := utf8.DecodeRuneInString(text)
		invalid := r == utf8.RuneError && size == 1
		switch {
		case multiline && (r == '\n' || r == '\t'):
			out.WriteRune(r)
		case invalid || Controls(r):
			quoted := strconv.QuoteToASCII(text[:size])
			out.WriteString(quoted[1 : len(quoted)-1])
		default:
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}
