package app

import (
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// Editor changes the values that the inspector shows. A path is as [prop.Node.Find] takes it.
type Editor interface {
	// CanEdit is asked of each row on show, so it must be quick.
	CanEdit(object world.Ref, path string) bool
	// Edit sets a value of the property's own form. Flags are given whole.
	Edit(object world.Ref, path string, value prop.Value) error
}
