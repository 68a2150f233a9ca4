package world

import "slices"

// Contact is one point where two bodies touch. It holds no pointer, since contacts
// are most of a frame and the garbage collector can then pass them by.
type Contact struct {
	A        ID           `scene:"a"`
	B        ID           `scene:"b"`
	Position Vec3         `scene:"position"`        // in world space
	Normal   Vec3         `scene:"normal,omitzero"` // from B to A; zero when unknown
	Depth    Opt[float64] `scene:"depth"`           // positive is overlap
	Impulse  Opt[float64] `scene:"impulse"`
}

// KeepContacts replaces the contacts of a frame that is being made with those that are wanted.
func (f *FrameData) KeepContacts(wanted func(*Contact) bool) {
	all, extras := f.Contacts, f.ContactExtras
	f.Contacts, f.ContactExtras = slices.Clone(all[:0]), nil
	for i := range all {
		if wanted(&all[i]) {
			f.SetContactExtra(len(f.Contacts), extras[i])
			f.Contacts = append(f.Contacts, all[i])
		}
	}
}

// SetContactExtra gives unknown keys, if any, to a contact of a frame that is being made.
func (f *FrameData) SetContactExtra(position int, extra Extra) {
	if len(extra) == 0 {
		return
	}
	if f.ContactExtras == nil {
		f.ContactExtras = map[int]Extra{}
	}
	f.ContactExtras[position] = extra
}

// Pair is two bodies whose bounds overlap in the engine's broad phase.
type Pair struct{ A, B ID }

// Ordered puts the lower id first.
func (p Pair) Ordered() Pair { return Pair{min(p.A, p.B), max(p.A, p.B)} }

// Verdict is what a game's own filter was seen to say of two bodies. It may have changed its mind since.
type Verdict struct {
	A        ID    `wire:"1" scene:"a,required"`
	B        ID    `wire:"2" scene:"b,required"`
	Accepted bool  `wire:"3" scene:"accepted,always"`
	Frame    int64 `wire:"4" scene:"frame"` // the Index of the last frame that showed it
}

// Force is what the game's code applies to a body, in world space and without gravity.
// A snooped frame has the next step's, and any other those of the step that it ends.
type Force struct {
	Body   ID   `wire:"1" scene:"body,required"`
	Force  Vec3 `wire:"2" scene:"force"` // at the centre of mass
	Torque Vec3 `wire:"3" scene:"torque"`
}

// Caller is a place in the game's source.
type Caller struct {
	File string `wire:"1" scene:"file"`
	Line int    `wire:"2" scene:"line,omitzero"`
}

// Cast is a ray or, with a Shape, a sweep, in world space.
type Cast struct {
	Tag     string `wire:"1" scene:"tag"`
	From    Vec3   `wire:"2" scene:"from"`
	To      Vec3   `wire:"3" scene:"to"`
	Shape   *Shape `wire:"4" scene:"shape"` // its pose is relative to a point on the path
	Group   uint64 `wire:"5" scene:"group"`
	Mask    uint64 `wire:"6" scene:"mask"`
	Ignores []ID   `wire:"7" scene:"ignores"` // bodies that the game's callback passes over, such as the caster
	Hit     *Hit   `wire:"8" scene:"hit"`     // nil for a miss
	Pending bool   `wire:"9" scene:"pending"` // the cast had not returned, so there is no result yet
	// Overlaps makes this an overlap query at From, and lists the bodies that it found. It is nil for a ray or a sweep.
	Overlaps []ID   `wire:"12" scene:"overlaps"`
	Caller   Caller `wire:"+9" scene:""`
	Extra    Extra  `wire:"0"`
}

// Hit is where a cast stopped.
type Hit struct {
	Body     ID        `wire:"1" scene:"body"`
	Fraction float64   `wire:"2" scene:"fraction"`        // of the way from From to To
	Normal   Vec3      `wire:"3" scene:"normal,omitzero"` // zero when unknown
	Position Opt[Vec3] `wire:"4" scene:"position"`
	Extra    Extra     `wire:"0"`
}

// Event is something that the game's code did to a body.
type Event struct {
	Body   ID        `wire:"1" scene:"body"`
	Kind   string    `wire:"2" scene:"kind"` // "created", "teleported", "pushed", "filter changed", or the game's own
	Text   string    `wire:"3" scene:"text"`
	Vector Opt[Vec3] `wire:"6" scene:"vector"` // of a push: the impulse or force, in world space
	Caller Caller    `wire:"+3" scene:""`
	Extra  Extra     `wire:"0"`
}

// Timer is time spent in a frame. Slashes in its name nest it: "step/solve".
type Timer struct {
	Name         string  `wire:"1" scene:"name"`
	Milliseconds float64 `wire:"2" scene:"ms"`
	Extra        Extra   `wire:"0"`
}

// Counter is a figure that the game reports each frame, such as memory in use.
type Counter struct {
	Name  string  `wire:"1" scene:"name"`
	Value float64 `wire:"2" scene:"value"`
	Unit  string  `wire:"3" scene:"unit"` // "bytes" for memory
	Extra Extra   `wire:"0"`
}

// Line is a debug line in world space.
type Line struct {
	From  Vec3   `wire:"1" scene:"from"`
	To    Vec3   `wire:"2" scene:"to"`
	Color uint32 `wire:"3" scene:"color"` // 0xRRGGBB
	Extra Extra  `wire:"0"`
}

// Camera is a point of view in world space.
type Camera struct {
	Position Vec3    `wire:"1" scene:"position"`
	Target   Vec3    `wire:"2" scene:"target"`
	Up       Vec3    `wire:"3" scene:"up,omitzero"`   // zero is the world's up
	FovY     float64 `wire:"4" scene:"fovY,omitzero"` // radians; zero is the viewer's own
	// OrthoHeight is the height of a flat view, and zero for a perspective one.
	OrthoHeight float64 `wire:"5" scene:"orthoHeight,omitzero"`
	LeftHanded  bool    `wire:"6" scene:"leftHanded"` // its right is where a right-handed camera has its left
	Extra       Extra   `wire:"0"`
}
