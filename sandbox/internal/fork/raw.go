package fork

import (
	"math"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// rawFields reads what only Bullet's own fields tell, and remembers where they are.
type rawFields map[rawField]prop.Field

type rawField struct {
	of   *prop.Type
	path string
}

// number returns fallback for an object that has no such field, as another engine's hasn't.
func (r rawFields) number(object prop.Object, path string, fallback float64) float64 {
	if !object.Captured() {
		return fallback
	}
	key := rawField{object.Type, path}
	field, ok := r[key]
	if !ok {
		field, _ = object.Type.Lookup(path) // one that is missing has no type
		r[key] = field
	}
	if field.Type == nil || field.Offset < 0 || field.Offset+field.Type.Size > len(object.Data) {
		return fallback
	}
	if x, ok := (prop.Object{Type: field.Type, Data: object.Data[field.Offset:][:field.Type.Size]}).Node(path, nil).AsFloat(); ok {
		return x
	}
	return fallback
}

func (r rawFields) length(object prop.Object, path string, fallback float64) float64 {
	if length := r.number(object, path, 0); length > 0 && length < largest {
		return length
	}
	return fallback
}

// tuning is a field of Bullet's that physbed's model lacks, so the sandbox has its usual value.
type tuning struct {
	path  string
	usual float64
	what  string
}

var (
	worldTunings = []tuning{
		{"m_solverInfo.m_erp", 0.2, "The solver's error reduction is"},
		{"m_solverInfo.m_erp2", 0.2, "The solver's error reduction is"},
		{"m_solverInfo.m_globalCfm", 0, "The solver's softness is"},
		{"m_solverInfo.m_splitImpulse", 1, "The solver's split impulse setting is"},
	}
	bodyTunings = []tuning{
		{"m_hasAnisotropicFriction", 0, "Its friction by direction is"},
		{"m_additionalDamping", 0, "Its additional damping is"},
		{"m_contactDamping", 0.1, "Its contact stiffness and damping are"},
	}
)

func noteTunings(source *world.Frame, notes *Notes) {
	fields := rawFields{}
	check := func(object prop.Object, tunings []tuning, label func() string) {
		for _, t := range tunings {
			if math.Abs(fields.number(object, t.path, t.usual)-t.usual) > 1e-6 {
				notes.add(t.what+" not carried over", label())
			}
		}
	}
	if int(fields.number(source.Raw, "m_actions.m_size", 0)) > len(source.Characters)+len(source.Vehicles) {
		notes.add("The game's own actions are not carried over", "")
	}
	check(source.Raw, worldTunings, func() string { return "" })
	for i := range source.Bodies {
		check(source.Bodies[i].Raw, bodyTunings, source.Bodies[i].Label)
	}
}
