package world

import "github.com/physbed/physbed/world/prop"

// JointType says what a joint leaves free.
type JointType uint8

// The types of joint.
const (
	FixedJoint    JointType = iota
	BallJoint               // any rotation
	HingeJoint              // rotation about the frames' X axis
	SliderJoint             // travel along it
	DistanceJoint           // Limits bound the distance between the anchors
	ConeJoint               // twist about X and swing about Y and Z, each within Axes
	GenericJoint            // Axes says; with none, physbed has no model of it and Class names it
)

var jointNames = []string{"fixed", "ball", "hinge", "slider", "distance", "cone", "generic"}

func (t JointType) String() string { return jointNames[min(int(t), len(jointNames)-1)] }

// Joint ties two bodies together.
type Joint struct {
	ID      ID           `wire:"1" scene:"id,required"`
	Impulse Opt[float64] `wire:"3"` // applied in the last step
	Raw     prop.Object

	// JointDef is never nil, and is shared like [BodyDef].
	*JointDef `scene:""`
}

// JointDef is the part of a joint that seldom changes.
//
// Angles and travel are those of frame B as seen from frame A, by the right-hand
// rule. A source converts from its engine's own sign.
type JointDef struct {
	Name  string    `wire:"1"`
	Type  JointType `wire:"2"`
	Class string    `wire:"3"` // the engine's own name for it, where Type doesn't say it all
	// A and B are bodies or [NoBody], the world.
	A ID `wire:"4"`
	B ID `wire:"5"`
	// Each frame is in its body's space, or for the world in world space.
	FrameA Opt[Pose] `wire:"6" scene:"frameA"`
	FrameB Opt[Pose] `wire:"7" scene:"frameB"`

	// JointAxis is the one free axis of a hinge, slider or distance joint.
	JointAxis `wire:"8" scene:""`
	// Axes has six entries or none: travel along X, Y and Z, then rotation about them.
	Axes []JointAxis `wire:"9" scene:"axes"`

	CollideConnected bool         `wire:"10"`
	Disabled         bool         `wire:"11"`
	BreakImpulse     Opt[float64] `wire:"12"`
	// Articulated marks a joint of a multibody, which can't be pulled apart.
	Articulated bool `wire:"13"`
	// Mimic is set on a hinge or slider that follows another.
	Mimic Opt[Mimic] `wire:"14" scene:"mimic"`

	Extra Extra `wire:"0"`
}

// JointAxis is one degree of freedom.
type JointAxis struct {
	// Limits is lower and upper, in radians or lengths. Equal ones lock the axis; with none it is free.
	Limits    Opt[[2]float64] `wire:"1"`
	Stiffness Opt[float64]    `wire:"2"`
	Damping   Opt[float64]    `wire:"3"`
	Target    Opt[float64]    `wire:"4"` // where a spring or servo rests
	// A motor drives the axis at MotorSpeed, with at most MotorForce, a force or a torque.
	MotorSpeed Opt[float64] `wire:"5"`
	MotorForce Opt[float64] `wire:"6"`
	// Friction is the force or torque that resists motion while no motor drives the axis.
	Friction Opt[float64] `wire:"7"`
	// With a LimitStiffness the limits are soft: a spring pushes back beyond them.
	LimitStiffness Opt[float64] `wire:"8"`
	LimitDamping   Opt[float64] `wire:"9"`
	// Acceleration says that stiffnesses and dampings are for each unit of mass or inertia.
	Acceleration bool `wire:"10"`
	// StableSpring says whether the engine keeps this spring from blowing up. Unknown leaves it to the engine's rules.
	StableSpring Opt[bool] `wire:"11"`
}

// Between is an axis that has limits and nothing else.
func Between(lower, upper float64) JointAxis {
	return JointAxis{Limits: Some([2]float64{lower, upper})}
}

// Locked is an axis that can't move.
var Locked = Between(0, 0)

// Mimic holds a joint's position at Multiplier times that of another joint, plus Offset.
type Mimic struct {
	Joint      ID      `wire:"1" scene:"joint,required"`
	Multiplier float64 `wire:"2" scene:"multiplier"`
	Offset     float64 `wire:"3" scene:"offset"`
}

// Label is the joint's name, or failing that one made from its type and id.
func (j *Joint) Label() string { return labelOf(j.Name, j.Type.String(), j.ID) }

// JointFrames returns a joint's two frames in world space. It reports false when
// a frame is unknown or a body is missing.
func (f *Frame) JointFrames(j *Joint) (a, b Pose, ok bool) {
	a, okA := f.place(j.A, j.FrameA)
	b, okB := f.place(j.B, j.FrameB)
	return a, b, okA && okB
}

func (f *Frame) place(id ID, frame Opt[Pose]) (Pose, bool) {
	local := frame.Or(At(Vec3{}))
	if body := f.Body(id); body != nil {
		return body.Mul(local), frame.Known
	}
	return local, frame.Known && id == NoBody
}
