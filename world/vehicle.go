package world

// Vehicle is a chassis on wheels that are casts, not bodies.
type Vehicle struct {
	Body   ID      `wire:"1" scene:"body,required"`
	Class  string  `wire:"2" scene:"class"` // the engine's own name for it
	Wheels []Wheel `wire:"3" scene:"wheels,always"`
	Extra  Extra   `wire:"0"`
}

// Wheel is one wheel of a vehicle, with its suspension.
type Wheel struct {
	Radius float64      `wire:"1"`
	Width  Opt[float64] `wire:"2"`
	// Position is where the suspension is attached, and Direction the way that it extends.
	// They and the Axle, which is that of the unsteered wheel, are in the chassis's space.
	Position  Vec3 `wire:"3"`
	Direction Vec3 `wire:"4"`
	Axle      Vec3 `wire:"5"`

	// Lengths are measured from Position to the wheel's centre.
	RestLength Opt[float64] `wire:"6"`
	MinLength  Opt[float64] `wire:"7"`
	MaxLength  Opt[float64] `wire:"8"`
	// Stiffness is a force for each unit of length, and each damping a force for each unit of speed.
	Stiffness          Opt[float64] `wire:"9"`
	CompressionDamping Opt[float64] `wire:"10"`
	RelaxationDamping  Opt[float64] `wire:"11"`
	MaxSuspensionForce Opt[float64] `wire:"12"`
	Friction           Opt[float64] `wire:"13"`
	RollInfluence      Opt[float64] `wire:"14"` // 1 applies side forces at the ground, and 0 at the centre of mass's height

	Length          Opt[float64] `wire:"15"`
	SuspensionForce Opt[float64] `wire:"16"`
	Steering        Opt[float64] `wire:"17"` // radians, about the opposite of Direction
	Rotation        Opt[float64] `wire:"18"` // radians, about the Axle
	EngineForce     Opt[float64] `wire:"19"`
	Brake           Opt[float64] `wire:"20"` // a force
	Slip            Opt[float64] `wire:"21"` // 0 grips, and 1 slides freely

	InContact       bool      `wire:"22"`
	GroundBody      Opt[ID]   `wire:"23"`
	ContactPosition Opt[Vec3] `wire:"24"` // in world space
	ContactNormal   Opt[Vec3] `wire:"25"`

	Extra Extra `wire:"0"`
}

// Vehicle returns the vehicle whose chassis is that body, or nil.
func (f *Frame) Vehicle(body ID) *Vehicle {
	return Find(f.Vehicles, func(v *Vehicle) bool { return v.Body == body })
}
