// Package textfile reads text however an editor saved it. It imports nothing of physbed.
package textfile

import (
	"bufio"
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// NewReader drops a byte-order mark and turns UTF-16 and UTF-32 into UTF-8. It
// waits for the first four bytes.
func NewReader(in io.Reader) io.Reader {
	buffered := bufio.NewReader(in)
	head, _ := buffered.Peek(4) // an error comes back at the first read
	if bytes.HasPrefix(head, []byte("\xef\xbb\xbf")) {
		_, _ = buffered.Discard(3)
		return buffered
	}
	if wide := wideEncoding(string(head)); wide != nil {
		return wide.NewDecoder().Reader(buffered)
	}
	return buffered
}

// wideEncoding also works with no mark, since all our formats start with ASCII.
func wideEncoding(head string) encoding.Encoding {
	switch {
	case len(head) < 4:
		return nil
	case head[0] != 0 && head[2:] == "\x00\x00":
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case head[:2] == "\x00\x00" && head[3] != 0:
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	case head[:2] == "\xff\xfe" || head[0] != 0 && head[1] == 0 && head[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case head[:2] == "\xfe\xff" || head[0] == 0 && head[1] != 0 && head[2] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// Decode is [NewReader] for bytes in memory.
func Decode(data []byte) []byte {
	text, _ := io.ReadAll(NewReader(bytes.NewReader(data))) // the decoders replace what they can't read
	return text
}

// Repair reads text that is not valid UTF-8 as Windows-1252, and reports whether it did.
func Repair(text []byte) ([]byte, bool) {
	if utf8.Valid(text) {
		return text, false
	}
	repaired, err := charmap.Windows1252.NewDecoder().Bytes(text)
	if err != nil {
		return text, false
	}
	return repaired, true
}

// Start returns the first bytes of a file as UTF-8, without leading white space.
func Start(head []byte) []byte { return bytes.TrimLeft(Decode(head), " \t\r\n") }
