package bullet

import (
	"slices"

	"github.com/physbed/physbed/world/prop"
)

// junkFields are seldom or never set. With a game's own allocator they hold
// whatever the memory held before, which must not reach a file that is shared.
var junkFields = []string{
	"m_pad", "m_padding", "m_customDebugColorRGB",
	"m_jac", "m_jacAng", "m_jacLin", "m_jacLinear", "m_jacLinDiagABInv", // only the obsolete solver fills these
}

// hideJunk makes those fields, and a vector's fourth lane, count as padding.
func hideJunk(t *prop.Type) {
	for i := range t.Fields {
		switch field := &t.Fields[i]; {
		case slices.Contains(junkFields, field.Name):
			field.Type = &prop.Type{Name: "unread " + field.Type.Name, Kind: prop.Opaque, Size: field.Type.Size}
		case t.Name == "btVector3" && field.Type.Kind == prop.Array && field.Type.Len == 4:
			lane := field.Type.Elem
			field.Type = &prop.Type{Name: lane.Name + "[3]", Kind: prop.Array, Size: 3 * lane.Size, Elem: lane, Len: 3}
		}
	}
}
