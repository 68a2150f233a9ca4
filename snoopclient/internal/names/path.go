package names

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/samber/lo"
)

// maxText is the longest name, in characters.
const maxText = 120

// bytesAt returns exactly the bytes at an address, or nil.
type bytesAt func(address uint64, size int) []byte

func (read bytesAt) word(address uint64) uint64 {
	if data := read(address, 8); data != nil {
		return binary.LittleEndian.Uint64(data)
	}
	return 0
}

// path leads from a user pointer to text, with no types: "0x28/0x10/utf32" follows the
// pointers at two offsets, and "+0x10/text" is text within the object itself.
type path struct {
	hops   []uint64
	offset uint64
	form   string
}

// forms are ways to keep text. The first two are the std::string of Microsoft and of libc++, which hold a short one in place.
var forms = []string{"msvc", "libc++", "text", "utf16", "utf32"}

func (p path) String() string {
	steps := lo.Map(p.hops, func(hop uint64, _ int) string { return fmt.Sprintf("%#x", hop) })
	if p.offset != 0 {
		steps = append(steps, fmt.Sprintf("+%#x", p.offset))
	}
	return strings.Join(append(steps, p.form), "/")
}

// parsePath reports false for anything else, such as the name of a field.
func parsePath(text string) (p path, ok bool) {
	steps := strings.Split(text, "/")
	p.form = steps[len(steps)-1]
	for i, step := range steps[:len(steps)-1] {
		digits, inPlace := strings.CutPrefix(step, "+")
		offset, err := strconv.ParseUint(digits, 0, 24)
		if err != nil || inPlace && i != len(steps)-2 {
			return p, false
		} else if inPlace {
			p.offset = offset
		} else {
			p.hops = append(p.hops, offset)
		}
	}
	return p, slices.Contains(forms, p.form)
}

func (p path) read(read bytesAt, address uint64) string {
	for _, hop := range p.hops {
		address = read.word(address + hop)
	}
	return textAt(read, address+p.offset, p.form)
}

// textAt is empty for anything but printable text.
func textAt(read bytesAt, address uint64, form string) string {
	switch form {
	case "msvc":
		const inPlace = 15
		size, capacity := read.word(address+16), read.word(address+24)
		if capacity > inPlace {
			address = read.word(address)
		}
		return ofSize(textAt(read, address, "text"), size, capacity >= inPlace && size <= capacity)
	case "libc++":
		head := read.word(address)
		if head&1 == 0 {
			return ofSize(textAt(read, address+1, "text"), head&0xff/2, true)
		}
		return ofSize(textAt(read, read.word(address+16), "text"), read.word(address+8), read.word(address+8) < head)
	}
	width := map[string]int{"text": 1, "utf16": 2, "utf32": 4}[form]
	var text []byte
	var units []uint16
	for i := range maxText + 1 {
		unit := read(address+uint64(i*width), width)
		switch {
		case unit == nil || i == maxText:
			return ""
		case len(bytes.Trim(unit, "\x00")) == 0:
			return printable(string(text) + string(utf16.Decode(units)))
		case unit[0] < ' ' && width == 1:
			return ""
		case width == 1:
			text = append(text, unit[0])
		case width == 2:
			units = append(units, binary.LittleEndian.Uint16(unit))
		default:
			text = utf8.AppendRune(text, rune(binary.LittleEndian.Uint32(unit)))
		}
	}
	return ""
}

func ofSize(text string, size uint64, sound bool) string {
	if !sound || uint64(len(text)) != size {
		return ""
	}
	return text
}

func printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r == utf8.RuneError || !unicode.IsPrint(r) }) {
		return ""
	}
	return text
}
