package schema

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/samber/lo"
)

// Position is a line of a source file.
type Position struct {
	File string
	Line int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Note is one annotation, from a C++ source or from a side file.
type Note struct {
	Position
	Macro     string // without its PHYSBED_
	Arguments string

	// Target is a side file's "Class" or "Class::field". A template's name with no
	// arguments stands for every instance.
	Target string
	// A note in a source is for what is declared from FirstLine to LastLine under one of Names.
	FirstLine, LastLine int
	Names               []string
}

func (n Note) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: PHYSBED_%s: %w", n.Position, n.Macro, fmt.Errorf(format, args...))
}

// ForClass reports whether the macro annotates a class rather than a field.
func (n Note) ForClass() bool { return classMacros[n.Macro] != nil }

var (
	macroCall = regexp.MustCompile(`^PHYSBED_(\w+)\s*(?:\(((?:"(?:[^"\\]|\\.)*"|[^")])*)\))?\s*`)
	argument  = regexp.MustCompile(`(?:"(?:[^"\\]|\\.)*"|[^",])+`)
	lineBreak = regexp.MustCompile(`\r\n|\r|\n`)
)

// ParseSideFile reads annotations for headers that can't be edited. Each line is
// a class or a field and then its macros; one that starts with # or // is a comment.
func ParseSideFile(name, text string) ([]Note, error) {
	var notes []Note
	for i, line := range lineBreak.Split(text, -1) {
		at, line := Position{name, i + 1}, strings.TrimSpace(line)
		if line == "" || isComment(line) {
			continue
		}
		start := strings.Index(line, "PHYSBED_")
		if start <= 0 {
			return nil, fmt.Errorf(`%s: write a class or a field and then its macros, such as: Body::mass PHYSBED_UNIT("kg")`, at)
		}
		for rest := line[start:]; rest != "" && !isComment(rest); {
			call := macroCall.FindStringSubmatch(rest)
			if call == nil {
				return nil, fmt.Errorf("%s: %.40q is not a macro with balanced quotes and brackets", at, rest)
			}
			note := Note{Position: at, Macro: call[1], Arguments: call[2], Target: Normalize(strings.TrimSpace(line[:start]))}
			if !note.ForClass() && fieldMacros[note.Macro] == nil {
				return nil, note.errorf("there is no such macro; physbed_reflect.h lists them")
			}
			notes = append(notes, note)
			rest = rest[len(call[0]):]
		}
	}
	return notes, nil
}

func isComment(text string) bool {
	return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//")
}

func (n Note) arguments() []string {
	return lo.Map(argument.FindAllString(n.Arguments, -1), func(text string, _ int) string { return strings.TrimSpace(text) })
}

func (n Note) word() string { return strings.TrimSpace(n.Arguments) }

func (n Note) text() (string, error) {
	text, err := strconv.Unquote(n.word())
	if err != nil {
		return "", fmt.Errorf("it takes one text in double quotes, not (%s)", n.Arguments)
	}
	return text, nil
}
