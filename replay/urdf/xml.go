package urdf

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/physbed/physbed/internal/textfile"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// element is an XML element, with its name and its attributes' in lower case. A nil one has nothing.
type element struct {
	name       string
	line       int
	attributes map[string]string
	children   []*element
	text       []byte
}

func (e *element) content() string { return string(lo.FromPtr(e).text) }

func (e *element) attribute(name string) string { return lo.FromPtr(e).attributes[name] }

func (e *element) all(name string) []*element {
	return lo.Filter(lo.FromPtr(e).children, func(child *element, _ int) bool { return child.name == name })
}

func (e *element) child(name string) *element { return lo.FirstOrEmpty(e.all(name)) }

var (
	// Real files have "--" in comments and declare version 0.0. encoding/xml refuses both, so they are cut first.
	commentsAndVersion = regexp.MustCompile(`(?s)<!--.*?-->|(<\?xml)\s+version\s*=\s*["'][\d.]*["']`)

	errXacro = errors.New("it is a xacro file, whose macros must be expanded first; run `xacro FILE > robot.urdf` and open that")
)

func newDecoder(data []byte) *xml.Decoder {
	text := textfile.Transcode(data)
	decoder := xml.NewDecoder(bytes.NewReader(commentsAndVersion.ReplaceAllFunc(text, func(found []byte) []byte {
		// The lines keep their numbers.
		return append(commentsAndVersion.ReplaceAll(found, []byte("$1")), bytes.Repeat([]byte("\n"), bytes.Count(found, []byte("\n")))...)
	})))
	decoder.CharsetReader = charset.NewReaderLabel
	if !bytes.Equal(text, data) { // A byte-order mark outranks the declaration, and has been obeyed.
		decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil }
	}
	return decoder
}

// parseXML stops at the end of the root element, since some files have junk after it.
func parseXML(data []byte) (*element, error) {
	decoder := newDecoder(data)
	open := []*element{{}}
	for {
		token, err := decoder.Token()
		line, _ := decoder.InputPos()
		var syntax *xml.SyntaxError
		switch {
		case errors.Is(err, io.EOF) || errors.As(err, &syntax) && strings.Contains(syntax.Msg, "unexpected EOF"):
			return nil, fmt.Errorf("line %d: the text ends before its last closing tag; it may have been cut short, so save or copy it again", line)
		case err != nil && (syntax == nil || strings.Contains(syntax.Msg, "UTF-8")):
			return nil, fmt.Errorf("line %d: the text is not in the encoding that it declares, or that is unknown (%w); save the file as UTF-8", line, err)
		case err != nil:
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if strings.Contains(token.Name.Space, "xacro") {
				return nil, fmt.Errorf("line %d: %w", line, errXacro)
			}
			if len(open) > prop.MaxDepth {
				return nil, fmt.Errorf("line %d: elements nest more than %d deep, which is the limit", line, prop.MaxDepth)
			}
			e := &element{name: strings.ToLower(token.Name.Local), line: line, attributes: map[string]string{}}
			for _, attribute := range token.Attr {
				e.attributes[strings.ToLower(attribute.Name.Local)] = attribute.Value
			}
			parent := open[len(open)-1]
			parent.children, open = append(parent.children, e), append(open, e)
		case xml.CharData:
			e := open[len(open)-1]
			e.text = append(e.text, token...)
		case xml.EndElement:
			if open = open[:len(open)-1]; len(open) == 1 {
				return open[0].children[0], nil
			}
		}
	}
}
