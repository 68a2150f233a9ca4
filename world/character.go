package world

// Ground says what a character stands on.
type Ground string

// The states of a character. Empty is unknown.
const (
	OnGround      Ground = "onGround"
	OnSteepGround Ground = "onSteepGround" // it touches a slope that is too steep to stand on
	NotSupported  Ground = "notSupported"  // it touches something that doesn't hold it up
	InAir         Ground = "inAir"
)

// Character is a controller that moves a body by sweeping its shape, so the engine's rules for
// that body's motion don't describe it. The body has the shape, the pose and the real velocity.
type Character struct {
	Body  ID     `wire:"1" scene:"body,required"`
	Class string `wire:"2"` // the engine's own name for it

	Ground       Ground    `wire:"3"`
	GroundBody   Opt[ID]   `wire:"4"`
	GroundNormal Opt[Vec3] `wire:"5"`
	// WalkVelocity is what the game asks for, in world space.
	WalkVelocity Opt[Vec3]    `wire:"6"`
	StepHeight   Opt[float64] `wire:"7"`
	MaxSlope     Opt[float64] `wire:"8"` // radians
	// Touches lists the bodies that it met in the last step. It is nil when unknown.
	Touches []ID `wire:"9" scene:"touches"`

	Extra Extra `wire:"0"`
}

// Character returns the character that moves a body, or nil.
func (f *Frame) Character(body ID) *Character {
	return Find(f.Characters, func(c *Character) bool { return c.Body == body })
}
