package world

import "github.com/physbed/physbed/world/prop"

// Axis names a direction.
type Axis string

// The axes that can point up.
const (
	AxisX Axis = "x"
	AxisY Axis = "y"
	AxisZ Axis = "z"
)

// FilterRule says how two shapes' groups and masks decide whether they collide.
type FilterRule string

// The filter rules.
const (
	FilterBoth   FilterRule = "both"   // each group must be in the other's mask
	FilterEither FilterRule = "either" // one suffices
	FilterSubset FilterRule = "subset" // all of each shape's groups must be in the other's mask
	FilterScan   FilterRule = "scan"   // only the mask of a body that would react counts, as in Godot 4
	FilterCustom FilterRule = "custom" // game code decides
)

// Settings describe the world as a whole.
type Settings struct {
	// World tells apart the worlds of one stream, which may follow each other or take turns.
	World         int       `wire:"17"`
	Engine        string    `wire:"1"`
	Up            Axis      `wire:"2"`
	MetersPerUnit float64   `wire:"3"`
	FloatBits     int       `wire:"4"`
	Dimensions    int       `wire:"5"`
	YDown         bool      `wire:"20"` // a 2D world has a screen's coordinates, whatever its gravity
	Gravity       Opt[Vec3] `wire:"6"`

	// CollisionOnly says that the program uses the engine only to find contacts, and moves the bodies itself.
	CollisionOnly bool `wire:"18"`

	FilterRule FilterRule `wire:"7"`
	// ExtraFilter says that the game's code may also refuse a pair that FilterRule accepts.
	ExtraFilter bool     `wire:"19"`
	FilterBits  int      `wire:"8"`
	GroupNames  []string `wire:"9" scene:"groupNames"` // by bit; an empty one has no name
	// LayerPairs lists the pairs of layers that collide, in either order. It is
	// nil where the engine has no such table.
	LayerPairs [][2]int `wire:"10" scene:"layerPairs"`
	LayerNames []string `wire:"11" scene:"layerNames"`

	MaxLinearSpeed   Opt[float64]   `wire:"12"`
	BounceThreshold  Opt[float64]   `wire:"13"`
	SolverIterations Opt[int]       `wire:"14"`
	SubSteps         Opt[int]       `wire:"15"`                  // engine steps in one frame
	Capacity         map[string]int `wire:"16" scene:"capacity"` // by what is counted: "bodies", "contacts", "pairs", "joints"

	Extra Extra `wire:"0"`
}

// DefaultSettings returns what a scene that says nothing has.
func DefaultSettings() *Settings {
	return &Settings{Up: AxisY, MetersPerUnit: 1, FloatBits: 32, Dimensions: 3, FilterRule: FilterBoth, FilterBits: 32}
}

// UpVector is the unit vector that points up.
func (s *Settings) UpVector() Vec3 {
	if s.Inverted() {
		return Vec3{}.Sub(s.Up.vector())
	}
	return s.Up.vector()
}

// Inverted reports whether this is a 2D world in a screen's coordinates, in which the
// up axis points down. It says so, or its gravity pulls mostly along that axis.
func (s *Settings) Inverted() bool {
	return s.Dimensions == 2 && (s.YDown || s.Gravity.Value.Dot(s.Up.vector()) > s.Gravity.Value.Len()/2)
}

func (a Axis) vector() Vec3 {
	switch a {
	case AxisX:
		return Vec3{1, 0, 0}
	case AxisZ:
		return Vec3{0, 0, 1}
	default:
		return Vec3{0, 1, 0}
	}
}

// AllGroups is the mask that accepts every group.
func (s *Settings) AllGroups() uint64 { return 1<<uint(s.FilterBits) - 1 }

// GroupFlags gives the named groups as flags.
func (s *Settings) GroupFlags() []prop.Enumerator {
	var flags []prop.Enumerator
	for bit, name := range s.GroupNames {
		if name != "" && bit < 64 {
			flags = append(flags, prop.Enumerator{Name: name, Value: 1 << bit})
		}
	}
	return flags
}

// LengthUnit names the unit of length.
func (s *Settings) LengthUnit() string {
	switch float32(s.MetersPerUnit) {
	case 1:
		return "m"
	case 0.01:
		return "cm"
	case 0.001:
		return "mm"
	case 0.0254:
		return "in"
	case 0.3048:
		return "ft"
	}
	return "units"
}

// UpFromGravity guesses the up axis for an engine that doesn't record one.
func UpFromGravity(gravity Vec3) Axis {
	x, y, z := gravity[0]*gravity[0], gravity[1]*gravity[1], gravity[2]*gravity[2]
	switch {
	case z > y && z >= x:
		return AxisZ
	case x > y && x > z:
		return AxisX
	}
	return AxisY
}
