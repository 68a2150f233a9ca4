package unzeroed

import (
	"reflect"
	"testing"

	"github.com/physbed/physbed/world"
)

// The garbage collector would not see a pointer in memory that was made as bytes.
func TestAContactHoldsNoPointer(t *testing.T) {
	var check func(reflect.Type)
	check = func(part reflect.Type) {
		switch kind := part.Kind(); {
		case kind == reflect.Struct:
			for field := range part.Fields() {
				check(field.Type)
			}
		case kind == reflect.Array:
			check(part.Elem())
		case kind > reflect.Float64:
			t.Errorf("a contact holds a %v", part)
		}
	}
	check(reflect.TypeFor[world.Contact]())
}
