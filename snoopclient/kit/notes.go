package kit

import (
	"fmt"

	"github.com/physbed/physbed/world"
)

// Notes collects what could not be read in a frame, without a flood: of each
// kind it keeps the first, and counts the rest.
type Notes struct {
	kinds []noteKind
}

type noteKind struct {
	format, first string
	more          int
}

// Add adds a note. Those with the same format are of one kind.
func (n *Notes) Add(format string, args ...any) {
	if kind := n.find(format); kind != nil {
		kind.more++
	} else {
		n.kinds = append(n.kinds, noteKind{format: format, first: fmt.Sprintf(format, args...)})
	}
}

// addAll adds the notes of another list, which keeps them.
func (n *Notes) addAll(other *Notes) {
	for _, kind := range other.kinds {
		if own := n.find(kind.format); own != nil {
			own.more += 1 + kind.more
		} else {
			n.kinds = append(n.kinds, kind)
		}
	}
}

// find returns the note of that kind, or nil.
func (n *Notes) find(format string) *noteKind {
	return world.Find(n.kinds, func(kind *noteKind) bool { return kind.format == format })
}

// Take returns the notes and forgets them.
func (n *Notes) Take() []string {
	var notes []string
	for _, kind := range n.kinds {
		if kind.more > 0 {
			kind.first += fmt.Sprintf(" (and %d more like it)", kind.more)
		}
		notes = append(notes, kind.first)
	}
	n.kinds = n.kinds[:0]
	return notes
}
