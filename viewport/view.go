// Package viewport describes a picture of a frame: the camera, what is shown,
// and what lies under the cursor. It needs no OpenGL; package render draws it.
// Of physbed it imports only world and the packages below it.
//
// Positions on the screen are in pixels, from the top left corner.
package viewport

import (
	"image"
	"math/bits"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// View is everything that decides a picture. Its maps and slices must not change
// while it is being drawn or picked.
type View struct {
	Frame  *world.Frame // nil draws only the sky and the grid
	Camera Camera
	Size   image.Point
	// PixelRatio enlarges text and lines on a dense screen. Zero is 1.
	PixelRatio float64

	ColorBy    ColorMode
	Overlays   Overlay
	LightTheme bool
	// Draft trades smooth edges for speed where OpenGL is in software. Set it
	// while the camera or the world moves.
	Draft bool

	Selection   []world.Ref
	Hover       world.Ref
	Highlighted []world.Ref // outlined in another colour, such as a search's results
	Hidden      map[world.Ref]bool
	Isolated    map[world.Ref]bool // when it has any, no other body or cloth is shown

	Section Section

	// Ghost is another frame, whose moving bodies are drawn as faint copies.
	Ghost *world.Frame
	// Trails are paths in world space, each from its oldest point.
	Trails [][]world.Vec3
	Arrows []Arrow
	// LastSeen places the marks of what has turned to NaN. See [LastSeen].
	LastSeen map[world.ID]world.Vec3
}

// Arrow is drawn over all else, with its text.
type Arrow struct {
	From, To world.Vec3
	Color    uint32 // 0xRRGGBB
	Text     string
	Ruler    bool // it has a dot at each end, and no head
}

// NewView is the first view of a frame, which may be nil.
func NewView(frame *world.Frame, size image.Point) View {
	return View{Frame: frame, Camera: FirstCamera(frame, size), Size: size, Overlays: DefaultOverlays}
}

// Shows reports whether an object is neither hidden nor left out by isolation.
func (v *View) Shows(ref world.Ref) bool {
	if len(v.Hidden) > 0 && v.Hidden[ref] {
		return false
	}
	return len(v.Isolated) == 0 || v.Isolated[ref] || ref.Kind == world.KindJoint || ref.Kind == world.KindCast
}

// Drawn returns a test like Shows for joints or for casts, which also need their
// overlay, or to be selected or highlighted.
func (v *View) Drawn(kind world.Kind) func(world.Ref) bool {
	if kind == world.KindJoint && v.Overlays.Has(Joints) || kind == world.KindCast && v.Overlays.Has(Casts) {
		return v.Shows
	}
	chosen := map[world.Ref]bool{}
	for _, ref := range slices.Concat(v.Selection, v.Highlighted) {
		if ref.Kind == kind {
			chosen[ref] = v.Shows(ref)
		}
	}
	return func(ref world.Ref) bool { return chosen[ref] }
}

// MaxDetailedCasts is how many casts a frame may have before only those that are picked out are
// drawn in full. The rest are then thin lines, since their arrows and shapes would merge.
const MaxDetailedCasts = 200

// Ratio is PixelRatio with its default applied.
func (v *View) Ratio() float64 {
	if v.PixelRatio > 0 {
		return v.PixelRatio
	}
	return 1
}

// ColorMode says what a body's colour tells.
type ColorMode uint8

// The colour modes.
const (
	ByMotion ColorMode = iota
	ByGroup
	ByMass
	BySpeed
	ByContacts
)

// ColorModes lists the modes in a menu's order.
func ColorModes() []ColorMode { return []ColorMode{ByMotion, ByGroup, ByMass, BySpeed, ByContacts} }

var colorModeNames = [][2]string{
	{"motion", "Motion and sleep"}, {"group", "Collision group"}, {"mass", "Mass"}, {"speed", "Speed"}, {"contacts", "Contact count"},
}

// Key is the mode's one-word name, for flags and settings.
func (m ColorMode) Key() string { return colorModeNames[int(m)%len(colorModeNames)][0] }

// String is the mode's name in a menu.
func (m ColorMode) String() string { return colorModeNames[int(m)%len(colorModeNames)][1] }

// Overlay is a set of things that can be switched on.
type Overlay uint32

// The overlays.
const (
	Wireframe Overlay = 1 << iota
	Bounds
	CenterOfMass
	InertiaBox
	Velocities
	Contacts
	Joints
	Casts
	Names
	DebugLines
	Shadows
	Grid
	Legend // with the axis gizmo and the grid's scale
	// OpaqueScenery switches the [Cutaway] off.
	OpaqueScenery

	DefaultOverlays = Casts | DebugLines | Shadows | Grid | Legend
)

var overlayNames = [][2]string{
	{"wireframe", "Wireframe"}, {"bounds", "Bounds"}, {"com", "Centre of mass"}, {"inertia", "Inertia box"},
	{"velocities", "Velocities"}, {"contacts", "Contacts"}, {"joints", "Joint frames and limits"}, {"casts", "Casts"},
	{"names", "Names"}, {"lines", "Debug lines"}, {"shadows", "Shadows"}, {"grid", "Grid"}, {"legend", "Legend and axes"},
	{"opaque", "Scenery that is in the way"},
}

// Overlays lists each overlay in a menu's order.
func Overlays() []Overlay { return lo.Times(len(overlayNames), func(i int) Overlay { return 1 << i }) }

// Has reports whether any of the given overlays is on.
func (o Overlay) Has(overlays Overlay) bool { return o&overlays != 0 }

// Key is a single overlay's one-word name, for flags and settings.
func (o Overlay) Key() string { return o.names()[0] }

// String is a single overlay's name in a menu.
func (o Overlay) String() string { return o.names()[1] }

func (o Overlay) names() [2]string {
	return overlayNames[bits.TrailingZeros32(uint32(o))%len(overlayNames)]
}
