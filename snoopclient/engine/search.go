package engine

import (
	"context"
	"fmt"
	"iter"

	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/snoopclient/schema"
)

// SelfPointing finds worlds that have no vtable: those that the game publishes
// or, failing those, each place where the field at one offset points at the
// field at another. Other objects can do that by chance, so check each one.
func (t *Target) SelfPointing(ctx context.Context, engine string, pointer, pointee int) ([]uint64, error) {
	var found []uint64
	for _, root := range t.Roots {
		if root.Engine == engine {
			found = append(found, root.Object)
		}
	}
	if len(found) > 0 {
		return found, nil
	}
	const most = 1 << 16
	err := memory.Scan(ctx, t.Space, func(address uint64, words []uint64) {
		for i, word := range words {
			if start := address + uint64(8*i-pointer); word == start+uint64(pointee) && len(found) < most {
				found = append(found, start)
			}
		}
	})
	return found, err
}

// NamedSchema is one guess at how a game's engine is laid out.
type NamedSchema struct {
	*schema.Schema
	Name string
}

// Schemas yields the file that the user named or else, in turn, the game's debug
// info if it defines the first root, and a built-in layout.
func (t *Target) Schemas(engine, builtIn string, roots []string) iter.Seq2[NamedSchema, error] {
	return func(yield func(NamedSchema, error) bool) {
		if t.Schema != "" {
			types, err := ReadSchema(t.Schema, roots)
			yield(NamedSchema{types, "the layout in " + t.Schema}, err)
			return
		}
		paths, _ := t.FilesWith(engine)
		if types, err := DebugSchema(paths, roots); err == nil {
			if _, defined := types.Type(roots[0]); defined && !yield(NamedSchema{types, "its debug info"}, nil) {
				return
			}
		}
		types, err := BuiltIn(builtIn)
		yield(NamedSchema{types, "the built-in layout " + builtIn}, err)
	}
}

// Mismatch explains that a game's memory doesn't fit a layout, and how to supply the right one.
func (s NamedSchema) Mismatch(engine string, cause error) error {
	return fmt.Errorf("its %[1]s doesn't fit %[2]s (%[3]w); compile physbed's assets/layouts/headers/%[1]s.cpp "+
		"with the game's own headers and flags, as that file says, and pass the result as --schema", engine, s.Name, cause)
}
