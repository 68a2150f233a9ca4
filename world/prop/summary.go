package prop

import (
	"fmt"
	"regexp"
)

var summaryField = regexp.MustCompile(`\{[^{}]*\}`)

// A summary may quote those of its fields, and they theirs, only so far, since
// pointers can form a cycle.
const (
	maxSummaryDepth  = 2
	maxSummaryLength = 200
)

// CheckSummary reports the first {path} in a summary that names no field.
func (t *Type) CheckSummary(summary string) error {
	if len(summary) > maxSummaryLength {
		return fmt.Errorf("a summary is at most %d bytes long", maxSummaryLength)
	}
	for _, path := range summaryField.FindAllString(summary, -1) {
		if _, err := t.Lookup(path[1 : len(path)-1]); err != nil {
			return err
		}
	}
	return nil
}

// summary fills in the type's summary, or failing that its first base's.
func (d decoder) summary(t *Type, data []byte) string {
	source := t
	for source.Summary == "" && len(source.Bases) > 0 {
		source = source.Bases[0].Type
	}
	if d.quoting++; source.Summary == "" || d.quoting > maxSummaryDepth {
		return ""
	}
	return summaryField.ReplaceAllStringFunc(source.Summary, func(path string) string {
		field, err := t.Lookup(path[1 : len(path)-1])
		if err != nil {
			return path
		}
		return fmt.Sprintf("%.*s", maxSummaryLength, d.field(Node{Attrs: field.Attrs}, t, field, data))
	})
}
