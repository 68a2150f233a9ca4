package kit

import (
	"errors"
	"slices"

	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/samber/lo"
)

// otherEngine is one that can't be snooped, with a string that it always holds and what to do instead.
type otherEngine struct{ marker, advice string }

var otherEngines = []otherEngine{
	{"b2World_Step", "it uses Box2D 3, which physbed can't snoop; stream it with the SDK's physbed.h"},
	{"PxRigidDynamic", "it uses PhysX, which physbed can't snoop; let a debug, checked or profile build connect to `physbed pvd:5425`"},
	{"GodotPhysicsServer2D", "it is a Godot game with no 3D bodies on Jolt; choose Jolt Physics in its project settings, or use the add-on in sdk/godot with `physbed listen:7421`"},
	{"hknpWorld", "it uses Havok, which physbed can't snoop; stream it with the SDK's physbed.h"},
}

// CheckWidth refuses a 32-bit game that has an engine.
func (t *Target) CheckWidth() error {
	narrow := !slices.ContainsFunc(t.Mappings, func(m memory.Mapping) bool { return m.End > 1<<32 })
	for _, mapping := range constants(t.Mappings) {
		if len(usedIn(mapping, t.Space).engines) > 0 && (narrow || mapping.Narrow) {
			return errors.New("it is a 32-bit game, and physbed snoops only 64-bit ones; run its 64-bit build, or stream it with the SDK")
		}
	}
	return nil
}

// OtherEngine says what to do about an engine in the game that can't be snooped. It is empty if there is none.
func (t *Target) OtherEngine() string {
	other, _ := lo.Find(otherEngines, func(other otherEngine) bool { return t.Holds(other.marker) })
	return other.advice
}
