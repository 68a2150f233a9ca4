package schema

import (
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/physbed/physbed/world/prop"
)

// Fingerprint is a hash of the layouts of the program's own classes. Labels,
// units and the like do not change it.
func (s *Schema) Fingerprint() uint64 {
	hash := fnv.New64a()
	for _, t := range s.ownClasses() {
		fmt.Fprintln(hash, t.Name, t.Size, t.HasVtable)
		for _, base := range t.Bases {
			fmt.Fprintln(hash, base.Type.Name, base.Offset)
		}
		for _, field := range t.Fields {
			fmt.Fprintln(hash, field.Name, placeOf(field))
		}
	}
	return hash.Sum64()
}

func (s *Schema) ownClasses() []*prop.Type {
	return slices.DeleteFunc(s.Types(), func(t *prop.Type) bool {
		return t.Kind != prop.Struct && t.Kind != prop.Union || isStandard(t)
	})
}

func placeOf(field prop.Field) string {
	// Compilers disagree on whether one that fills its type is a bit field.
	if field.BitSize > 0 && (field.BitSize != 8*field.Type.Size || field.BitOffset > 0) {
		return fmt.Sprintf("%d bits at bit %d", field.BitSize, 8*field.Offset+field.BitOffset)
	}
	return fmt.Sprintf("%s of %d bytes at offset %d", field.Type.Kind, field.Type.Size, field.Offset)
}

// Differences says, a sentence for each, how the layouts of a program differ
// from the schema's. Classes that the program's schema lacks are passed over.
func (s *Schema) Differences(program *Schema) []string {
	var found []string
	for _, t := range s.ownClasses() {
		theirs, ok := program.Type(t.Name)
		if !ok {
			continue
		}
		for _, field := range theirs.Fields {
			if _, err := t.Lookup(field.Name); err != nil {
				found = append(found, fmt.Sprintf("the game has %s::%s, and the schema doesn't", t.Name, field.Name))
			}
		}
		for _, field := range t.Fields {
			other, err := theirs.Lookup(field.Name)
			switch {
			case field.Name == "" || field.Type.Kind == prop.Opaque:
			case err != nil:
				found = append(found, fmt.Sprintf("the schema has %s::%s, and the game doesn't", t.Name, field.Name))
			case other.Type.Kind != prop.Opaque && placeOf(field) != placeOf(other):
				found = append(found, fmt.Sprintf("%s::%s is %s in the schema, and %s in the game", t.Name, field.Name, placeOf(field), placeOf(other)))
			}
		}
		if t.Size != theirs.Size {
			found = append(found, fmt.Sprintf("%s has %d bytes in the schema, and %d in the game", t.Name, t.Size, theirs.Size))
		}
	}
	return found
}
