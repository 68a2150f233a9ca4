// Package layouts embeds the schemas of common engine builds. scripts/layouts
// generates them from the engines' headers. It imports nothing of physbed.
//
// Builds differ in few ways but their numbers, so ENGINE.layouts holds all of an engine's.
// Its first line names them. Then comes each distinct type once, as a schema's JSON with
// _ for every size, alignment, length and offset. Below it, each line that starts with = has
// a set of builds, as a bit mask in hexadecimal, and the numbers that those builds have.
package layouts

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
)

//go:embed *.layouts
var files embed.FS

const (
	blank     = `":_`
	typeStart = "\n  {"
	headStart = `{"physbedSchema"`
)

// FileOf names the file that holds a build, whose name starts with its engine's and a hyphen.
func FileOf(build string) string {
	engine, _, _ := strings.Cut(build, "-")
	return engine + ".layouts"
}

// Read returns a build's schema as JSON. Its error is [fs.ErrNotExist] for a build that is unknown.
func Read(build string) ([]byte, error) {
	file, err := files.ReadFile(FileOf(build))
	if err != nil {
		return nil, err
	}
	return Extract(file, build)
}

// Extract is [Read] for a file's content.
func Extract(file []byte, build string) ([]byte, error) {
	builds, entries := parse(string(file))
	bit := slices.Index(builds, build)
	if bit < 0 {
		return nil, fmt.Errorf("there is no layout %s: %w", build, fs.ErrNotExist)
	}
	var head string
	var types []string
	for _, e := range entries {
		switch {
		case e.builds.Bit(bit) == 0:
		case strings.HasPrefix(e.template, headStart):
			head = e.template
		default:
			types = append(types, e.filled())
		}
	}
	return []byte(head + strings.Join(types, ",") + "]}"), nil
}

// Update returns a file's content with one build added or replaced. schema is as package schema encodes it.
func Update(file []byte, build string, schema []byte) []byte {
	builds, entries := parse(string(file))
	if !slices.Contains(builds, build) {
		builds = append(builds, build)
	}
	bit := slices.Index(builds, build)
	templates := map[string]map[string]*big.Int{}
	add := func(template, numbers string, builds *big.Int) {
		if templates[template] == nil {
			templates[template] = map[string]*big.Int{}
		}
		if others := templates[template][numbers]; others != nil {
			builds.Or(builds, others)
		}
		templates[template][numbers] = builds
	}
	for _, e := range entries {
		if e.builds.SetBit(e.builds, bit, 0).Sign() != 0 {
			add(e.template, e.numbers, e.builds)
		}
	}
	number := regexp.MustCompile(`("(?:size|align|len|offset))":(\d+)`)
	for i, part := range strings.Split(strings.TrimSuffix(string(schema), "]}\n"), typeStart) {
		if i > 0 {
			part = "{" + strings.TrimSuffix(strings.ReplaceAll(part, "\n    ", ""), ",")
		}
		numbers := lo.Map(number.FindAllStringSubmatch(part, -1), func(match []string, _ int) string { return match[2] })
		add(number.ReplaceAllString(part, "${1}"+blank), strings.Join(numbers, " "), new(big.Int).SetBit(new(big.Int), bit, 1))
	}
	out := fmt.Appendln(nil, strings.Join(builds, " "))
	for _, template := range slices.Sorted(maps.Keys(templates)) {
		out = fmt.Appendln(out, template)
		for _, numbers := range slices.Sorted(maps.Keys(templates[template])) {
			out = fmt.Appendln(out, strings.TrimSpace(fmt.Sprintf("=%x %s", templates[template][numbers], numbers)))
		}
	}
	return out
}

// entry is one type as some builds have it.
type entry struct {
	template, numbers string
	builds            *big.Int
}

func parse(file string) (builds []string, entries []entry) {
	names, rest, _ := strings.Cut(file, "\n")
	var template string
	for line := range strings.Lines(rest) {
		line = strings.TrimSpace(line)
		variant, isVariant := strings.CutPrefix(line, "=")
		if !isVariant {
			template = line
			continue
		}
		mask, numbers, _ := strings.Cut(variant, " ")
		if builds, ok := new(big.Int).SetString(mask, 16); ok {
			entries = append(entries, entry{template, numbers, builds})
		}
	}
	return strings.Fields(names), entries
}

func (e entry) filled() string {
	var out strings.Builder
	rest := e.template
	for number := range strings.FieldsSeq(e.numbers) {
		before, after, _ := strings.Cut(rest, blank)
		out.WriteString(before + `":` + number)
		rest = after
	}
	return out.String() + rest
}
