package kit

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/physbed/physbed/assets/layouts"
	"github.com/physbed/physbed/snoopclient/schema"
)

// BuiltIn decodes a schema of assets/layouts, by its name without the extension.
func BuiltIn(name string) (*schema.Schema, error) {
	data, err := layouts.Read(name)
	if err != nil {
		return nil, err
	}
	return schema.Decode(data)
}

// ReadSchema reads what --schema names: a schema, or a binary with debug info,
// from which it takes whichever of the roots are defined.
func ReadSchema(path string, roots []string) (types *schema.Schema, err error) {
	if !schema.IsBinary(path) {
		if types, err = schema.Load(path); err != nil {
			return nil, fmt.Errorf("--schema %w", err)
		}
	} else if types, err = DebugSchema([]string{path}, roots); err != nil {
		return nil, fmt.Errorf("--schema %s: %w", path, err)
	}
	return types, nil
}

// DebugSchema takes whichever of the roots some binaries' debug info defines.
func DebugSchema(paths, roots []string) (*schema.Schema, error) {
	info, err := schema.ReadDWARF(paths...)
	if err != nil {
		return nil, err
	}
	return info.Extract(slices.DeleteFunc(slices.Clone(roots), func(root string) bool { return !info.Defines(root) })...)
}

// FilesWith lists the program's files that have an engine's markers, and their total size.
func (t *Target) FilesWith(engine string) (paths []string, size int64) {
	for _, mapping := range constants(t.Mappings) {
		path := cmp.Or(mapping.File, mapping.PDB) // a full dump needs no executable
		stat, err := os.Stat(path)
		if err == nil && !slices.Contains(paths, path) && slices.Contains(usedIn(mapping, t.Space).engines, engine) {
			paths, size = append(paths, path), size+stat.Size()
		}
	}
	return paths, size
}
