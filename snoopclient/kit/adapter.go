// Package kit is what an engine's adapter implements and works with: classes
// by vtable, fields by name, and stable ids. Each adapter is a package below it
// that registers itself. It may import memory, schema and world.
package kit

import (
	"context"
	"errors"
	"slices"

	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// ErrWorldGone reports that the game has destroyed a world, so another must be found.
var ErrWorldGone = errors.New("the game destroyed its physics world")

// ErrNoWorld reports a program that has an engine, but no world at present.
var ErrNoWorld = errors.New("no physics world was found in it")

// Adapter finds one engine's worlds.
type Adapter interface {
	// Name is the engine's, as a game publishes it: "bullet".
	Name() string
	// Markers are ends of C strings, of which a program with this engine holds at least one.
	// An adapter with none is asked about every target, and must decide quickly.
	Markers() []string
	// Find returns the worlds in a steady order. With none, an error says why a
	// world that is there can't be read.
	Find(ctx context.Context, target *Target) ([]World, error)
}

// World reads frames of one world, for one goroutine.
type World interface {
	// Address is that of the engine's world object.
	Address() uint64
	// Read decodes a snapshot that has begun. labels may be nil. What can't be
	// read becomes a note; the caller adds the index, consistency and cost.
	Read(from *memory.Snapshot, labels *Labels) (*world.Frame, error)
	// Ref names what was at an address in the last frame.
	Ref(address uint64) (world.Ref, bool)
	UserData
	// StepMark returns some bytes that every step changes. Their size is zero if there are none.
	StepMark() (address uint64, size int)
}

// Solver is a [World] that can show a game that has stopped inside its solver.
type Solver interface {
	// ReadSolver adds the solver's present guesses to the frame that was just
	// read, as properties. With move, it also puts the bodies where those would
	// take them. It reports false when the solver is not at work.
	ReadSolver(from *memory.Snapshot, frame *world.Frame, move bool) bool
}

// UserData leads from bodies to the game's own objects. A [Reader] may have its own way to.
type UserData interface {
	// UserData returns the user pointer of a body of one of its frames, or zero.
	UserData(body *world.Body) uint64
}

// Target is a program in which to look for worlds.
type Target struct {
	Space    memory.Space
	Mappings []memory.Mapping
	Classes  *Classes

	// Roots and Fingerprint are what the game publishes through the SDK.
	Roots       []Root
	Fingerprint uint64

	// Schema and Adapter are the files that the user named, if any.
	Schema  string
	Adapter string
}

// Root is a world that a game publishes.
type Root struct {
	Object uint64
	Engine string
	Type   string
}

// NewTarget takes the program's map as it is now.
func NewTarget(space memory.Space) (*Target, error) {
	mappings, err := space.Mappings()
	return &Target{Space: space, Mappings: mappings, Classes: NewClasses(space)}, err
}

// Labels name objects by address. They never change: new labels are a new pointer.
type Labels struct {
	ByAddress map[uint64]Label
}

func (l *Labels) of(address uint64) Label {
	if l == nil {
		return Label{}
	}
	return l.ByAddress[address]
}

// Label is what a game says of one object.
type Label struct {
	// ID replaces the adapter's own numbering. Give one to every object or to none.
	ID    world.Opt[world.ID]
	Name  string
	Asset string
	Owner string
}

var adapters []Adapter

// Register adds an adapter. Call it from init.
func Register(adapter Adapter) { adapters = append(adapters, adapter) }

// Adapters returns those worth asking about a target, and whether any of them
// has a reason to expect its engine there.
func Adapters(target *Target) (asked []Adapter, expected bool) {
	used := Used(target.Mappings, target.Space)
	for _, adapter := range adapters {
		published := slices.ContainsFunc(target.Roots, func(root Root) bool { return root.Engine == adapter.Name() })
		switch {
		case len(adapter.Markers()) == 0:
			asked = append(asked, adapter)
		case target.Adapter == "" && (published || slices.Contains(used, adapter.Name())):
			asked, expected = append(asked, adapter), true
		}
	}
	return asked, expected
}

// Names lists the engines that can be recognised by their markers.
func Names() []string {
	return lo.FilterMap(adapters, func(a Adapter, _ int) (string, bool) { return a.Name(), len(a.Markers()) > 0 })
}
