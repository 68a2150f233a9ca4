package world

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/physbed/physbed/world/prop"
)

// Motion says what moves a body.
type Motion uint8

// The kinds of motion.
const (
	Dynamic   Motion = iota // the simulation
	Kinematic               // the game
	Static                  // nothing
)

var motionNames = []string{"dynamic", "kinematic", "static"}

func (m Motion) String() string { return motionNames[min(int(m), len(motionNames)-1)] }

// ParseMotion undoes [Motion.String].
func ParseMotion(name string) (Motion, bool) { return parseName[Motion](motionNames, name) }

func parseName[T ~uint8](names []string, name string) (T, bool) {
	i := slices.Index(names, name)
	return T(max(i, 0)), i >= 0
}

// Body is a rigid body in one frame: what changes at each step, beside a
// definition that seldom does.
type Body struct {
	ID ID `scene:"id,required"`
	// Pose is the body's origin in world space, in the engine's units.
	Pose
	// LinearVelocity is that of the centre of mass. Both velocities are in world space.
	LinearVelocity  Vec3
	AngularVelocity Vec3
	Asleep          bool
	Island          Opt[int32]
	// EngineBounds is the box that the engine's broad phase holds.
	EngineBounds Opt[Bounds] `scene:"bounds"`
	Properties   []Property  `scene:"properties"`
	Raw          prop.Object

	// BodyDef is never nil. Sources share it between frames while it stays the
	// same, so an equal pointer means an equal definition.
	*BodyDef `scene:""`
}

// BodyDef is the part of a body that seldom changes.
type BodyDef struct {
	Name  string `wire:"1"`
	Asset string `wire:"2"`
	Owner string `wire:"3"`
	// NameGuessed says that physbed picked the name out of the game's memory, so it may be private text.
	NameGuessed bool `wire:"24"`

	Motion     Motion `wire:"4"`
	Disabled   bool   `wire:"5"`
	CCD        bool   `wire:"6"`
	NeverSleep bool   `wire:"7"`
	// Compound says that the engine wraps the shapes in a compound, even if there is only one.
	Compound bool `wire:"22"`
	// MeetsNonDynamic lets a kinematic body or a sensor meet static and kinematic bodies, as Jolt's flag does.
	MeetsNonDynamic bool `wire:"23"`

	Mass            Opt[float64] `wire:"8"`
	Inertia         Opt[Vec3]    `wire:"9"`  // principal moments; zero locks an axis
	InertiaRotation Opt[Quat]    `wire:"10"` // the principal axes in the body's space; unknown is the identity
	CenterOfMass    Opt[Vec3]    `wire:"11"` // in the body's space

	LinearDamping  Opt[float64] `wire:"12"`
	AngularDamping Opt[float64] `wire:"13"`
	LinearFactor   Opt[Vec3]    `wire:"14"` // scales motion along each world axis; zero locks it
	AngularFactor  Opt[Vec3]    `wire:"15"`
	Gravity        Opt[Vec3]    `wire:"16"` // the body's own, where it differs from the world's
	// A body may fall asleep while it is slower than both of these.
	SleepLinearSpeed  Opt[float64] `wire:"17"`
	SleepAngularSpeed Opt[float64] `wire:"18"`

	// Shapes has compounds flattened. It is nil when unknown, and empty when there are none.
	Shapes  []Shape `wire:"20,known" scene:"shapes"`
	Ignores []ID    `wire:"21" scene:"ignores"`

	Extra Extra `wire:"0"`
}

// Property is a value that a game attached to an object.
type Property struct {
	Name  string     `wire:"1"`
	Value prop.Value `wire:"+1"`
	// Flags names the bits of an integer.
	Flags []prop.Enumerator `wire:"10"`
}

// Label is the body's name, or failing that one made from its id.
func (b *Body) Label() string { return labelOf(b.Name, "body", b.ID) }

func labelOf(name, kind string, id ID) string {
	if name != "" {
		return name
	}
	return kind + " " + strconv.FormatInt(int64(id), 10)
}

// Finite reports whether the pose and velocities have no NaN or infinity.
func (b *Body) Finite() bool {
	return b.Pose.Finite() && Finite(b.LinearVelocity) && Finite(b.AngularVelocity)
}

// WorldCenterOfMass is the centre of mass in world space, or the origin when it is unknown.
func (b *Body) WorldCenterOfMass() Vec3 { return b.Apply(b.CenterOfMass.Value) }

// Bounds encloses the body's shapes in world space. It is empty with no shapes,
// and endless with a plane.
func (b *Body) Bounds() Bounds {
	bounds := EmptyBounds()
	for i := range b.Shapes {
		bounds = bounds.Union(b.Shapes[i].Bounds(b.Pose))
	}
	return bounds
}

// Cloth is a soft body: cloth, a rope or a volume.
type Cloth struct {
	ID         ID     `wire:"1" scene:"id,required"`
	Points     []Vec3 `wire:"3" scene:"points"`     // in world space
	Velocities []Vec3 `wire:"4" scene:"velocities"` // nil when unknown
	Asleep     bool   `wire:"5"`
	Raw        prop.Object

	// ClothDef is never nil, and is shared like [BodyDef].
	*ClothDef `scene:""`
}

// ClothDef is the part of a cloth that seldom changes. Its indices are within Points.
type ClothDef struct {
	Name        string        `wire:"1"`
	Asset       string        `wire:"2"`
	Owner       string        `wire:"3"`
	Triangles   [][3]uint32   `wire:"4" scene:"triangles"`
	Links       [][2]uint32   `wire:"5" scene:"links"`
	RestLengths []float64     `wire:"6" scene:"restLengths"` // of each link; nil when unknown
	Masses      []float64     `wire:"7" scene:"masses"`      // of each point; zero pins it; nil when unknown
	Anchors     []ClothAnchor `wire:"8" scene:"anchors"`
	Stiffness   Opt[float64]  `wire:"9"` // 0 to 1
	Damping     Opt[float64]  `wire:"10"`
	Friction    Opt[float64]  `wire:"11"`
	Margin      Opt[float64]  `wire:"12"`
	Iterations  Opt[int]      `wire:"13"`
	Group       Opt[uint64]   `wire:"14"`
	Mask        Opt[uint64]   `wire:"15"`
	Extra       Extra         `wire:"0"`
}

// ClothAnchor ties a cloth's point to a body.
type ClothAnchor struct {
	Point    uint32 `wire:"1" scene:"point,required"`
	Body     ID     `wire:"2" scene:"body"`
	Position Vec3   `wire:"3" scene:"position"` // in the body's space
}

// Label is the cloth's name, or failing that one made from its id.
func (c *Cloth) Label() string { return labelOf(c.Name, "cloth", c.ID) }

// Bounds encloses the points that are finite.
func (c *Cloth) Bounds() Bounds { return BoundsOf(c.Points...) }

// Validate checks that the cloth's lists agree in length and its indices are within its points.
func (c *Cloth) Validate() error {
	points := len(c.Points)
	for _, link := range c.Links {
		if highest := max(link[0], link[1]); int(highest) >= points {
			return fmt.Errorf("a link uses point %d, but there are only %d, counted from 0", highest, points)
		}
	}
	for _, anchor := range c.Anchors {
		if int(anchor.Point) >= points {
			return fmt.Errorf("an anchor uses point %d, but there are only %d, counted from 0", anchor.Point, points)
		}
	}
	switch {
	case c.Velocities != nil && len(c.Velocities) != points:
		return fmt.Errorf("there are %d velocities for %d points", len(c.Velocities), points)
	case c.Masses != nil && len(c.Masses) != points:
		return fmt.Errorf("there are %d masses for %d points", len(c.Masses), points)
	case c.RestLengths != nil && len(c.RestLengths) != len(c.Links):
		return fmt.Errorf("there are %d rest lengths for %d links", len(c.RestLengths), len(c.Links))
	}
	return ValidateTriangles(c.Triangles, points)
}

// Reciprocal turns an engine's inverse mass or moment into the plain one. Zero stands for immovable in both.
func Reciprocal(inverse float64) float64 {
	if inverse == 0 {
		return 0
	}
	return 1 / inverse
}

// InertiaOf is [Reciprocal] for each axis.
func InertiaOf(inverse Vec3) Vec3 {
	return Vec3{Reciprocal(inverse[0]), Reciprocal(inverse[1]), Reciprocal(inverse[2])}
}
