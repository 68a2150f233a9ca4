package world

import (
	"strconv"

	"github.com/physbed/physbed/world/prop"
)

// NoNames is the Name of a [Naming] that switches guessing off.
const NoNames = "none"

// Naming says where a body's user pointer leads to what its game knows of it. Each is
// a field's path, which needs debug info, or a path of offsets, as physbed guesses them.
type Naming struct {
	Name   string   `json:"name,omitempty"` // empty is a guess
	Owner  string   `json:"owner,omitempty"`
	Asset  string   `json:"asset,omitempty"`
	Pinned []string `json:"pinned,omitempty"` // fields that become properties
}

// NameCandidate is a path that may lead to bodies' names.
type NameCandidate struct{ Path, Sample string }

// GameObjects is a source that can follow its bodies' user pointers. Any goroutine may call it.
type GameObjects interface {
	SetNaming(Naming)
	// NameCandidates has the guess first.
	NameCandidates() []NameCandidate
	// GameObject presents a body's object as it is now. It needs debug info, and its first call may be slow.
	GameObject(body ID) (prop.Node, bool)
}

// DefaultName makes a name such as "capsule 12", for a body whose engine keeps none.
func DefaultName(shapes []Shape, id ID) string {
	kind := "compound"
	switch {
	case len(shapes) == 0:
		kind = "body"
	case len(shapes) == 1 && shapes[0].Type == UnknownShape && shapes[0].Class != "":
		kind = shapes[0].Class
	case len(shapes) == 1:
		kind = shapes[0].Type.String()
	}
	return kind + " " + strconv.FormatInt(int64(id), 10)
}
