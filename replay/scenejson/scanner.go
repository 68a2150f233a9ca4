package scenejson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/physbed/physbed/world/prop"
)

// syntaxError is a mistake in the text, with its place.
type syntaxError struct {
	line    int
	key     string
	problem string
	cut     bool // the text ended early
}

func (e *syntaxError) Error() string {
	if e.key == "" {
		return fmt.Sprintf("line %d: %s", e.line, e.problem)
	}
	return fmt.Sprintf("line %d, key %s: %s", e.line, e.key, e.problem)
}

// step is one key, or with an empty key one index, on the way to a value.
type step struct {
	key   []byte
	index int
}

// scanner reads JSON, which encoding/json can't do here: it refuses a bare NaN,
// and knows neither lines nor paths. A mistake panics with a *syntaxError.
type scanner struct {
	data      []byte
	at        int
	firstLine int
	path      []step
}

func (s *scanner) fail(format string, args ...any) {
	line, key := s.place()
	panic(&syntaxError{line: line, key: key, problem: fmt.Sprintf(format, args...), cut: s.at >= len(s.data)})
}

func (s *scanner) place() (line int, key string) {
	before := s.data[:min(s.at, len(s.data))]
	breaks := bytes.Count(before, []byte("\n"))
	if breaks == 0 {
		breaks = bytes.Count(before, []byte("\r"))
	}
	for _, step := range s.path {
		if step.key == nil {
			key += "[" + strconv.Itoa(step.index) + "]"
		} else {
			key = prop.JoinPath(key, fmt.Sprintf("%.60s", step.key))
		}
	}
	return s.firstLine + breaks, key
}

// peek skips white space and returns the next byte, or zero at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.data); s.at++ {
		if c := s.data[s.at]; c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

func (s *scanner) unexpected(wanted string) {
	c := s.peek()
	switch {
	case s.at >= len(s.data):
		s.fail("the text ends where %s should be; it may have been cut short, so save or copy it again", wanted)
	case c == '/' || c == '#':
		s.fail("expected %s, but found a comment; JSON has none, so remove it", wanted)
	}
	found, _, _ := strings.Cut(string(s.data[s.at:min(s.at+20, len(s.data))]), "\n")
	s.fail("expected %s, but found `%s`", wanted, strings.TrimSpace(found))
}

func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

// word returns the number or literal that comes next, without passing it.
func (s *scanner) word() []byte {
	s.peek()
	end := s.at
	for ; end < len(s.data); end++ {
		c := s.data[end]
		if (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') && c != '-' && c != '+' && c != '.' {
			break
		}
	}
	if end == len(s.data) { // every value is inside an object, so this one was cut
		s.at = end
	}
	return s.data[s.at:end]
}

func (s *scanner) takeWord(word string) bool {
	if s.peek() != word[0] || string(s.word()) != word {
		return false
	}
	s.at += len(word)
	return true
}

func (s *scanner) boolean() bool {
	if s.takeWord("true") {
		return true
	}
	if !s.takeWord("false") {
		s.unexpected("true or false")
	}
	return false
}

func (s *scanner) text() []byte {
	if s.peek() != '"' {
		s.unexpected("text in double quotes")
	}
	start, plain := s.at, true
	for s.at++; s.at < len(s.data) && s.data[s.at] != '"'; s.at++ {
		switch c := s.data[s.at]; {
		case c == '\\':
			plain = false
			s.at++
		case c < ' ':
			s.fail("text has a line break or a control character; close the quotes, or escape it")
		}
	}
	if !s.take('"') {
		s.unexpected("a closing quote")
	}
	if plain {
		return s.data[start+1 : s.at-1]
	}
	var text string
	if err := json.Unmarshal(s.data[start:s.at], &text); err != nil {
		s.at = start
		s.fail(`text has a bad escape; write a backslash as \\`)
	}
	return []byte(text)
}

var nonFinite = map[string]float64{
	"NaN": math.NaN(), "Infinity": math.Inf(1), "-Infinity": math.Inf(-1),
	// As printf writes them.
	"nan": math.NaN(), "-nan": math.NaN(), "inf": math.Inf(1), "-inf": math.Inf(-1),
}

func (s *scanner) number() float64 {
	if s.peek() == '"' {
		start := s.at
		if v, ok := nonFinite[string(s.text())]; ok {
			return v
		}
		s.at = start
		s.unexpected("a number without quotes")
	}
	word := s.word()
	v, ok := nonFinite[string(word)]
	if !ok {
		var err error
		// Too large a number is an infinity, as in other readers.
		if v, err = strconv.ParseFloat(string(word), 64); err != nil && !math.IsInf(v, 0) {
			s.unexpected("a number")
		}
	}
	s.at += len(word)
	return v
}

func (s *scanner) integer(lowest, highest int64) int64 {
	s.peek()
	start, word := s.at, s.word()
	v, err := strconv.ParseInt(string(word), 10, 64)
	if err == nil {
		s.at += len(word)
	} else if f := s.number(); f == math.Trunc(f) && math.Abs(f) <= 1<<53 {
		v, err = int64(f), nil
	}
	if err != nil || v < lowest || v > highest {
		s.at = start
		s.unexpected(fmt.Sprintf("a whole number from %d to %d", lowest, highest))
	}
	return v
}

func (s *scanner) enter(open byte, wanted string) {
	if len(s.path) >= prop.MaxDepth {
		s.fail("values nest more than %d deep, which is the limit", prop.MaxDepth)
	}
	if !s.take(open) {
		s.unexpected(wanted)
	}
}

// more passes the comma before another item, or the bracket after the last.
func (s *scanner) more(count int, closing byte) bool {
	if s.take(closing) {
		return false
	}
	if count > 0 && !s.take(',') {
		s.unexpected("a comma or " + string(closing))
	}
	if count > 0 && s.peek() == closing {
		s.fail("there is a comma before %c; remove it", closing)
	}
	return true
}

func (s *scanner) object(member func(key []byte)) {
	s.enter('{', "an object in { }")
	for count := 0; s.more(count, '}'); count++ {
		key := s.text()
		s.path = append(s.path, step{key: key})
		if !s.take(':') {
			s.unexpected("a colon")
		}
		member(key)
		s.path = s.path[:len(s.path)-1]
	}
}

func (s *scanner) array(item func(i int)) {
	s.enter('[', "a list in [ ]")
	for i := 0; s.more(i, ']'); i++ {
		s.path = append(s.path, step{index: i})
		item(i)
		s.path = s.path[:len(s.path)-1]
	}
}

// skip passes any value.
func (s *scanner) skip() {
	switch s.peek() {
	case '{':
		s.object(func([]byte) { s.skip() })
	case '[':
		s.array(func(int) { s.skip() })
	case '"':
		s.text()
	default:
		word := s.word()
		if len(word) == 0 {
			s.unexpected("a value")
		}
		s.at += len(word)
	}
}

// copy appends any value to out as strict JSON on one line.
func (s *scanner) copy(out []byte) []byte {
	switch s.peek() {
	case '{':
		out = append(out, '{')
		s.object(func(key []byte) { out = s.copy(append(appendText(appendComma(out), string(key)), ':')) })
		return append(out, '}')
	case '[':
		out = append(out, '[')
		s.array(func(int) { out = s.copy(appendComma(out)) })
		return append(out, ']')
	case '"':
		return appendText(out, string(s.text()))
	}
	if word := s.word(); json.Valid(word) {
		s.at += len(word)
		return append(out, word...)
	}
	return appendNumber(out, s.number())
}

// catch turns the scanner's panic into an error.
func catch(scan func()) (err *syntaxError) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *syntaxError:
			err = cause
		default:
			panic(cause)
		}
	}()
	scan()
	return nil
}
