package fork

import (
	"fmt"
	"slices"
	"strings"

	"github.com/physbed/physbed/internal/plain"
)

// Notes lists what was left out, frozen or assumed, with one line for each reason.
type Notes struct{ reasons []reason }

type reason struct {
	text  string
	names []string
	more  int
}

const namesInNote = 8

func (n *Notes) add(text, name string) {
	i := slices.IndexFunc(n.reasons, func(r reason) bool { return r.text == text })
	if i < 0 {
		i, n.reasons = len(n.reasons), append(n.reasons, reason{text: text})
	}
	switch r := &n.reasons[i]; {
	case name == "" || slices.Contains(r.names, name):
	case len(r.names) < namesInNote:
		r.names = append(r.names, name)
	default:
		r.more++
	}
}

// Lines gives the notes as text that is safe to show.
func (n *Notes) Lines() []string {
	var lines []string
	for _, r := range n.reasons {
		line, separator := []string{r.text}, ": "
		for _, name := range r.names {
			line, separator = append(line, separator, plain.Line(name, 60)), ", "
		}
		if r.more > 0 {
			line = append(line, fmt.Sprintf(" and %d more", r.more))
		}
		lines = append(lines, strings.Join(line, ""))
	}
	return lines
}
