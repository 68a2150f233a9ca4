package engine

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/physbed/physbed/world/prop"
)

// FieldSet is some of an object's fields, for telling quickly whether any has changed.
type FieldSet []fieldSpan

type fieldSpan struct{ from, to int }

// FieldSet finds fields that must exist, and joins those that lie side by side.
func (b *Binder) FieldSet(in *prop.Type, paths ...string) FieldSet {
	var spans, joined FieldSet
	for _, path := range paths {
		if at := b.Offset(in, path, 1); b.Err == nil {
			spans = append(spans, fieldSpan{at, at + b.Field(in, path).Type.Size})
		}
	}
	slices.SortFunc(spans, func(a, b fieldSpan) int { return cmp.Compare(a.from, b.from) })
	for _, span := range spans {
		if last := len(joined) - 1; last >= 0 && joined[last].to == span.from {
			joined[last].to = span.to
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}

// Append copies the fields out of an object's bytes.
func (set FieldSet) Append(to, object []byte) []byte {
	for _, span := range set {
		to = append(to, object[span.from:span.to]...)
	}
	return to
}

// Same reports whether the fields still hold what [FieldSet.Append] copied.
func (set FieldSet) Same(copied, object []byte) bool {
	for _, span := range set {
		size := span.to - span.from
		if len(copied) < size || !bytes.Equal(copied[:size], object[span.from:span.to]) {
			return false
		}
		copied = copied[size:]
	}
	return true
}
