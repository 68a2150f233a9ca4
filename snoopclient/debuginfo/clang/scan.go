package clang

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/physbed/physbed/snoopclient/schema"
	"github.com/samber/lo"
)

// scanned is what a preprocessed source tells.
type scanned struct {
	notes []schema.Note
	files map[string]bool
}

const (
	annotationStart = `__attribute__((annotate("physbed:"`
	literal         = `"(?:[^"\\\n]|\\.)*"`
)

var (
	annotation    = regexp.MustCompile(`^` + regexp.QuoteMeta(annotationStart) + `\s*"(\w+)"\s*":"((?:\s*` + literal + `)+)\s*\)\)\)`)
	stringLiteral = regexp.MustCompile(literal)
	word          = regexp.MustCompile(`[\pL_$][\pL\w$]*`)
	// What has brackets without being a function.
	decoration = regexp.MustCompile(`\b(?:alignas|decltype|__attribute__|__declspec)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|<.*>|\[[^\]]*\]|\(\s*[\w:]*[*&].*`)
	accessKey  = regexp.MustCompile(`^(?s:.*)\b(?:public|private|protected)\s*:\s`)
	classKey   = regexp.MustCompile(`\b(?:struct|class|union)\b`)
)

// scan finds the annotations in a preprocessed source, which it overwrites.
func scan(text []byte, folder string) (scanned, error) {
	lines := readMarkers(text, folder)
	var found scanned
	var offsets []int
	for at := 0; ; at++ {
		skip := bytes.Index(text[at:], []byte(annotationStart))
		if skip < 0 {
			break
		}
		at += skip
		if match := annotation.FindSubmatch(text[at:]); match != nil {
			found.notes = append(found.notes, schema.Note{Position: lines.at(at), Macro: string(match[1]), Arguments: unquote(match[2])})
			offsets = append(offsets, at)
			blank(match[0])
		}
	}
	var mistakes []error
	for i, at := range offsets {
		note := &found.notes[i]
		if err := attach(note, text, at, lines); err != nil {
			mistakes = append(mistakes, fmt.Errorf("%s: PHYSBED_%s: %w", note.Position, note.Macro, err))
		}
	}
	found.notes = append(found.notes, wholeBitFields(text, lines)...)
	// A name such as <built-in> is no file.
	found.files = lo.FilterSliceToMap(lines.markers, func(m marker) (string, bool, bool) { return m.File, true, !strings.HasSuffix(m.File, ">") })
	return found, errors.Join(mistakes...)
}

var wholeWidth = regexp.MustCompile(`^:\s*(8|16|32|64)\s*[;,={]`)

// wholeBitFields notes the bit fields that may fill their types, since Clang's DWARF doesn't tell them from plain fields.
func wholeBitFields(text []byte, lines markers) (notes []schema.Note) {
	const near = 100
	for at := 1; at < len(text)-2; at++ {
		if text[at] != ':' || text[at-1] == ':' || text[at+1] == ':' {
			continue
		}
		width := wholeWidth.FindSubmatch(text[at:min(at+near, len(text))])
		if width == nil {
			continue
		}
		if before := word.FindAllString(string(text[max(0, at-near):at]), -1); before != nil {
			here := lines.at(at)
			notes = append(notes, schema.Note{
				Position: here, Macro: "BIT_FIELD", Arguments: string(width[1]), FirstLine: here.Line, LastLine: here.Line, Names: before[len(before)-1:],
			})
		}
	}
	return notes
}

func unquote(literals []byte) string {
	var text strings.Builder
	for _, quoted := range stringLiteral.FindAll(literals, -1) {
		part, _ := strconv.Unquote(string(quoted)) // the preprocessor escapes only quotes and backslashes
		text.WriteString(part)
	}
	return text.String()
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

// attach finds the declaration that a note stands in.
func attach(note *schema.Note, text []byte, at int, lines markers) error {
	start := bytes.LastIndexAny(text[:at], ";{}") + 1
	start += len(accessKey.Find(text[start:at]))
	end := at + max(0, bytes.IndexAny(text[at:], ";{}="))
	for start < at && bytes.ContainsAny(text[start:start+1], " \t\r\n") {
		start++
	}
	declaration := decoration.ReplaceAllString(string(text[start:end]), " ")
	note.FirstLine, note.LastLine = min(lines.at(start).Line, note.Line), lines.at(end).Line
	note.Names = word.FindAllString(string(text[start:end]), -1)
	key := classKey.FindAllStringIndex(declaration, -1)
	opensClass := key != nil && text[end] == '{' && !strings.Contains(declaration, "(")
	switch {
	case note.ForClass() && !opensClass:
		return errors.New("it belongs between `struct` or `class` and the name, in a class's definition")
	case note.ForClass():
		names := word.FindAllString(strings.Split(strings.ReplaceAll(declaration[key[len(key)-1][1]:], "::", " "), ":")[0], -1)
		note.Names = slices.DeleteFunc(names, func(name string) bool { return name == "final" })
	case strings.Contains(declaration, "(") || len(note.Names) == 0 || slices.ContainsFunc(note.Names, isNotAField):
		return errors.New("it belongs before a field that is not static")
	case opensClass && !slices.Contains(note.Names, "union") && len(note.Names) > 1:
		return errors.New("it belongs before a field, not a class")
	}
	return nil
}

func isNotAField(word string) bool {
	return word == "static" || word == "typedef" || word == "using" || word == "extern" || word == "friend"
}

// markers turns an offset in a preprocessed source into a place in the files that it came from.
type markers struct {
	text    []byte
	markers []marker
}

type marker struct {
	schema.Position
	offset int // of the line that it describes
}

// readMarkers also blanks each directive, so that none is taken for part of a declaration.
func readMarkers(text []byte, folder string) markers {
	m := markers{text: text}
	offset := 0
	for line := range bytes.Lines(text) {
		offset += len(line)
		if line[0] != '#' {
			continue
		}
		number, rest, _ := strings.Cut(strings.TrimPrefix(string(line), "# "), " ")
		quoted, _ := strconv.QuotedPrefix(rest)
		file, fileErr := strconv.Unquote(quoted)
		if first, err := strconv.Atoi(number); err == nil && fileErr == nil {
			m.markers = append(m.markers, marker{schema.Position{File: absolute(folder, file), Line: first}, offset})
		}
		blank(line)
	}
	return m
}

func (m markers) at(offset int) schema.Position {
	i := sort.Search(len(m.markers), func(i int) bool { return m.markers[i].offset > offset }) - 1
	if i < 0 {
		return schema.Position{}
	}
	position := m.markers[i].Position
	position.Line += bytes.Count(m.text[m.markers[i].offset:offset], []byte("\n"))
	return position
}
