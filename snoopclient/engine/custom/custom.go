// Package custom snoops a studio's own engine: a schema says where its fields
// lie, and a Starlark adapter says which objects are bodies, shapes, joints and
// casts. It may import kit, memory, schema, objectfile and world.
package custom

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/physbed/physbed/internal/textfile"
	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/snoopclient/schema"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

func init() { kit.Register(adapter{}) }

type adapter struct{}

func (adapter) Name() string      { return "custom" }
func (adapter) Markers() []string { return nil }

// Find takes the roots that a game publishes, or else looks for the schema's root by its vtable.
func (adapter) Find(ctx context.Context, target *kit.Target) ([]kit.World, error) {
	roots := target.Roots
	if target.Adapter == "" {
		roots = slices.DeleteFunc(slices.Clone(roots), func(root kit.Root) bool { return slices.Contains(kit.Names(), root.Engine) })
		if len(roots) == 0 {
			return nil, nil
		}
	}
	source, err := readAdapter(target.Adapter)
	if err != nil {
		return nil, err
	}
	types, err := schemaFor(target, roots)
	if err != nil {
		return nil, err
	}
	if len(roots) == 0 {
		if roots, err = scanForRoots(ctx, target, types); err != nil {
			return nil, err
		}
	}
	var worlds []kit.World
	var problems []error
	for _, root := range roots {
		found, err := newWorld(target, types, root, target.Adapter, source, liveClasses(target.Classes, types))
		if err == nil {
			worlds = append(worlds, found)
		}
		problems = append(problems, err)
	}
	return worlds, errors.Join(problems...)
}

func readAdapter(path string) ([]byte, error) {
	if path == "" {
		return nil, nil
	}
	const largest = 1 << 20
	source, err := textfile.ReadFile(path, largest)
	if err != nil {
		return nil, fmt.Errorf("--adapter: %w", err)
	}
	return append(source, '\n'), nil
}

// schemaFor reads --schema and checks it against the game. With none, it uses the game's debug info.
func schemaFor(target *kit.Target, roots []kit.Root) (*schema.Schema, error) {
	names := lo.Map(roots, func(root kit.Root, _ int) string { return root.Type })
	if target.Schema != "" && !schema.IsBinary(target.Schema) {
		types, err := schema.Load(target.Schema)
		if err != nil {
			return nil, fmt.Errorf("--schema: %w", err)
		}
		return types, checkCurrent(types, target)
	}
	if len(roots) == 0 {
		return nil, fmt.Errorf("%w: it publishes no physbed::Root, and no --schema names its root class", kit.ErrNoWorld)
	}
	paths := target.ProgramFiles()
	if target.Schema != "" {
		paths = []string{target.Schema}
	}
	types, err := reflectBinaries(paths, names)
	if err != nil {
		return nil, fmt.Errorf("it publishes a %s, but %w; give --schema with the file that `physbed reflect` writes, and --adapter", names[0], err)
	}
	return types, nil
}

func reflectBinaries(paths, roots []string) (*schema.Schema, error) {
	info, err := schema.ReadDWARF(paths...)
	if err != nil {
		return nil, err
	}
	return info.Reflect(roots, nil)
}

// checkCurrent trusts a matching fingerprint, and otherwise compares the schema
// with the game's debug info, where it has any.
func checkCurrent(types *schema.Schema, target *kit.Target) error {
	if target.Fingerprint == types.Fingerprint() {
		return nil
	}
	const remedy = "use the schema that this build of the game made, or run `physbed reflect` again with the game's own flags"
	actual, err := reflectBinaries(target.ProgramFiles(), types.Roots)
	if err != nil && target.Fingerprint != 0 {
		return fmt.Errorf("%s does not match the game, which was built with other class layouts (its fingerprint is %016x, and the schema's %016x); %s",
			target.Schema, target.Fingerprint, types.Fingerprint(), remedy)
	}
	if err != nil {
		return nil // there is nothing to compare with
	}
	differences := types.Differences(actual)
	if len(differences) == 0 {
		return nil
	}
	const shown = 4
	if len(differences) > shown {
		differences = append(differences[:shown], fmt.Sprintf("and %d more", len(differences)-shown))
	}
	return fmt.Errorf("%s does not match the game: %s; %s", target.Schema, strings.Join(differences, "; "), remedy)
}

func scanForRoots(ctx context.Context, target *kit.Target, types *schema.Schema) ([]kit.Root, error) {
	var roots []kit.Root
	for _, name := range types.Roots {
		if t, _ := types.Type(name); t.HasVtable {
			found, err := target.Instances(ctx, t.Name)
			if err != nil {
				return nil, err
			}
			for _, address := range found {
				roots = append(roots, kit.Root{Object: address, Engine: t.Name, Type: t.Name})
			}
		}
	}
	if len(roots) == 0 {
		return nil, fmt.Errorf("%w: it publishes no physbed::Root, and no %s was found by its vtable", kit.ErrNoWorld, strings.Join(types.Roots, " or "))
	}
	return roots, nil
}

// classOf says what class a vtable is of, and how far its pointer lies from the
// start of the whole object. The class is nil if it is unknown, or no pointedAs.
type classOf func(vtable uint64, pointedAs *prop.Type) (class *prop.Type, offset int)

func liveClasses(classes *kit.Classes, types *schema.Schema) classOf {
	return func(vtable uint64, pointedAs *prop.Type) (*prop.Type, int) {
		found := classes.Of(vtable)
		if found == nil {
			return nil, 0
		}
		// A game's own subclass is read as its nearest base that the schema has.
		for _, ancestor := range found.Lineage {
			if t, ok := types.Type(ancestor.Name); ok {
				if offset, is := t.BaseOffset(pointedAs.Name); is && found.Top == 0 {
					return t, offset
				} else if is && found.Top >= ancestor.Offset {
					return t, int(found.Top - ancestor.Offset)
				}
			}
		}
		return nil, 0
	}
}
