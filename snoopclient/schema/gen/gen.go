// Package gen runs text templates over a schema, to write C++ and other files.
// It may import schema, graph, prop and the templates.
package gen

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/physbed/physbed/assets/templates"
	"github.com/physbed/physbed/snoopclient/schema"
	"github.com/samber/lo"
)

// Names lists the built-in templates.
func Names() []string {
	names, _ := fs.Glob(templates.Files, "*.tmpl") // the pattern is well formed
	return lo.Map(names, func(name string, _ int) string { return strings.TrimSuffix(name, ".tmpl") })
}

// BuiltIn returns the text of a built-in template.
func BuiltIn(name string) (string, bool) {
	text, err := fs.ReadFile(templates.Files, name+".tmpl")
	return string(text), err == nil
}

// Run executes a template, which may use the parts of the built-in ones. Headers,
// if any are given, are included in place of those that define the schema's classes.
func Run(s *schema.Schema, name, text string, headers []string) ([]byte, error) {
	parsed, err := template.New(name).Funcs(functions).ParseFS(templates.Files, "parts/*.tmpl")
	if err == nil {
		parsed, err = parsed.Parse(text)
	}
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if err := parsed.Execute(&out, newModel(s, headers)); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

var functions = template.FuncMap{
	"quote":      quote,
	"identifier": identifier,
	"include":    include,
	"lines":      lines,
	"unsigned":   func(v int64) uint64 { return uint64(v) },
	"xml": func(text string) (string, error) {
		var out strings.Builder
		err := xml.EscapeText(&out, []byte(text))
		return out.String(), err
	},
}

// quote writes any bytes as a C++ string literal.
func quote(text string) string {
	var out strings.Builder
	for _, c := range []byte(text) {
		switch {
		case c == '"' || c == '\\' || c == '?': // two question marks would start a trigraph
			out.Write([]byte{'\\', c})
		case c == '\n':
			out.WriteString(`\n`)
		case c < ' ' || c > '~':
			fmt.Fprintf(&out, `\%03o`, c)
		default:
			out.WriteByte(c)
		}
	}
	return `"` + out.String() + `"`
}

var cxxIdentifier = regexp.MustCompile(`^[\pL_$][\pL\w$]*$`)

func identifier(name string) (string, error) {
	if !cxxIdentifier.MatchString(name) {
		return "", fmt.Errorf("%.60q is not a C++ identifier", name)
	}
	return name, nil
}

func include(path string) (string, error) {
	if strings.ContainsFunc(path, func(r rune) bool { return r == '"' || r < ' ' }) {
		return "", fmt.Errorf("%.200q can't be named in an #include", path)
	}
	return `"` + strings.ReplaceAll(path, `\`, "/") + `"`, nil
}

// lines keeps each line's end, and cuts those too long for one of MSVC's literals.
func lines(text string) []string {
	const longest = 4000
	var pieces []string
	for line := range strings.Lines(text) {
		for piece := range slices.Chunk([]byte(line), longest) {
			pieces = append(pieces, string(piece))
		}
	}
	return pieces
}
