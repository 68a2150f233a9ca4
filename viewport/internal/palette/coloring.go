package palette

import (
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// Legend says what the colours mean: a ramp with its ticks, swatches, or both.
type Legend struct {
	Title    string
	Ticks    []string // evenly spaced along [Ramp]
	Swatches []Swatch
}

// Swatch is one colour and its meaning.
type Swatch struct {
	Color Color
	Text  string
	// Search finds the bodies that have the colour, where an expression can.
	Search string
}

// Coloring gives the colours of one frame in one mode.
type Coloring struct {
	mode     viewport.ColorMode
	legend   Legend
	kinds    [kindCount]Swatch
	seen     [kindCount]bool
	low      float64 // the ramp's ends, as powers of ten
	high     float64
	groups   map[uint64]Color
	contacts map[world.ID]int // nil when unknown
}

// kind is a class of object that has a colour of its own.
type kind int

const (
	awake kind = iota
	asleep
	kinematic
	static
	terrain
	sensor
	disabled
	cloth
	unknown
	kindCount
)

const (
	sensorOpacity = 0.13
	maxContacts   = 12
)

// New surveys a frame.
func New(frame *world.Frame, mode viewport.ColorMode, theme *Theme) *Coloring {
	c := &Coloring{mode: mode, legend: Legend{Title: mode.String()}, kinds: [kindCount]Swatch{
		awake: {Hex(0xf5a433), "Awake", "dynamic && !asleep && !sensor"}, asleep: {Hex(0x5aa9e6), "Asleep", "dynamic && asleep"},
		kinematic: {Hex(0x1fb890), "Kinematic", "kinematic && !sensor"}, static: {theme.Static, "Static", `static && !sensor && shape not in ["mesh", "heightfield"]`},
		terrain: {theme.Terrain, "Static mesh", `static && shape in ["mesh", "heightfield"]`}, sensor: {theme.Sensor, "Sensor", "sensor == true"},
		disabled: {Hex(0xb9a9a0), "Disabled", "!enabled"}, cloth: {Cloth, "Cloth", "points > 0"}, unknown: {Hex(0xd9cfc4), "Unknown", ""},
	}}
	switch mode {
	case viewport.ByGroup:
		c.surveyGroups(frame)
	case viewport.ByMass:
		c.kinds[kinematic].Color = Hex(0xc98a6b) // its own colour is on the ramp
		c.surveyMasses(frame)
	case viewport.BySpeed: // a fixed range, so that a colour keeps its meaning from frame to frame
		c.legend.Title += ", " + frame.Settings.LengthUnit() + "/s"
		slowest := math.Round(math.Log10(0.01 / frame.Settings.MetersPerUnit))
		c.setDecades(slowest, slowest+4)
	case viewport.ByContacts:
		c.surveyContacts(frame)
	default:
	}
	return c
}

// Legend lists the colours that have been handed out.
func (c *Coloring) Legend() Legend {
	legend := c.legend
	legend.Swatches = slices.Clone(legend.Swatches)
	for k, seen := range c.seen {
		if seen {
			legend.Swatches = append(legend.Swatches, c.kinds[k])
		}
	}
	return legend
}

func (c *Coloring) use(k kind) Color {
	c.seen[k] = true
	return c.kinds[k].Color
}

// Shape is a shape's colour, which is translucent if things pass through it.
func (c *Coloring) Shape(body *world.Body, shape *world.Shape) Color {
	color := c.opaque(body, shape)
	if shape.Sensor || body.Disabled {
		return Fade(color, sensorOpacity)
	}
	return color
}

func (c *Coloring) opaque(body *world.Body, shape *world.Shape) Color {
	switch {
	case c.mode == viewport.ByGroup:
		return c.groups[shape.Group]
	case c.mode == viewport.ByMotion && body.Disabled:
		return c.use(disabled)
	case shape.Sensor && (c.mode == viewport.ByMotion || body.Motion != world.Dynamic):
		return c.use(sensor)
	case body.Motion == world.Static && c.mode == viewport.ByMotion && (shape.Type == world.TriangleMesh || shape.Type == world.Heightfield):
		return c.use(terrain)
	case body.Motion == world.Static:
		return c.use(static)
	case c.mode == viewport.BySpeed:
		return c.onDecades(body.LinearVelocity.Len())
	case c.mode == viewport.ByContacts:
		return c.byContacts(body.ID)
	case body.Motion == world.Kinematic:
		return c.use(kinematic)
	case c.mode == viewport.ByMass:
		return c.onDecades(body.Mass.Or(math.NaN()))
	case body.Asleep:
		return varied(c.use(asleep), body.ID)
	}
	return varied(c.use(awake), body.ID)
}

// varied lightens or darkens a colour a little, so that neighbours stand apart.
func varied(color Color, id world.ID) Color {
	shades := [8]int{0, 16, -14, 8, -22, 26, -7, 34}
	shade := shades[uint64(id)*0x9e3779b97f4a7c15>>61]
	lane := func(v uint8) uint8 {
		if shade < 0 {
			return uint8(int(v) + int(v)*shade/256)
		}
		return uint8(int(v) + (255-int(v))*shade/256)
	}
	return Color{R: lane(color.R), G: lane(color.G), B: lane(color.B), A: color.A}
}

// Cloth is a cloth's colour.
func (c *Coloring) Cloth(soft *world.Cloth) Color {
	switch {
	case c.mode == viewport.ByGroup && soft.Group.Known:
		return c.groups[soft.Group.Value]
	case c.mode == viewport.BySpeed && len(soft.Velocities) > 0:
		return c.onDecades(lo.MeanBy(soft.Velocities, world.Vec3.Len))
	case c.mode == viewport.ByMotion && soft.Asleep:
		return c.use(asleep)
	}
	return c.use(cloth)
}

var rampStops = []Color{Hex(0x52318f), Hex(0x3b6bb0), Hex(0x21a0a0), Hex(0x6ccd5a), Hex(0xfde725)}

// Ramp is the colour a share of the way from least to most.
func Ramp(share float64) Color {
	at := min(max(share, 0), 1) * float64(len(rampStops)-1)
	below := min(int(at), len(rampStops)-2)
	return Mix(rampStops[below], rampStops[below+1], at-float64(below))
}

func (c *Coloring) setDecades(low, high float64) {
	step := math.Ceil(max(high-low, 1) / 4)
	c.low, c.high = low, low+step*math.Ceil(max(high-low, 1)/step)
	for power := c.low; power <= c.high && len(c.legend.Ticks) <= 4; power += step {
		c.legend.Ticks = append(c.legend.Ticks, strconv.FormatFloat(math.Pow(10, power), 'g', 5, 64))
	}
}

func (c *Coloring) onDecades(value float64) Color {
	share := (math.Log10(max(value, 0)) - c.low) / (c.high - c.low)
	if math.IsNaN(share) {
		return c.use(unknown)
	}
	return Ramp(share)
}

func (c *Coloring) surveyMasses(frame *world.Frame) {
	lightest, heaviest := math.Inf(1), 0.0
	for i := range frame.Bodies {
		if body := &frame.Bodies[i]; body.Motion == world.Dynamic && body.Mass.Value > 0 && !math.IsInf(body.Mass.Value, 1) {
			lightest, heaviest = min(lightest, body.Mass.Value), max(heaviest, body.Mass.Value)
		}
	}
	if heaviest == 0 {
		lightest, heaviest = 1, 1
	}
	const rounding = 1e-6 // a mass derived from its inverse is seldom exact
	c.legend.Title += ", kg"
	c.setDecades(math.Floor(math.Log10(lightest)+rounding), math.Ceil(math.Log10(heaviest)-rounding))
}

func (c *Coloring) surveyContacts(frame *world.Frame) {
	if frame.Contacts == nil {
		return
	}
	c.legend.Ticks = []string{"0", "4", "8", strconv.Itoa(maxContacts) + "+"}
	c.contacts = make(map[world.ID]int, len(frame.Bodies))
	for i := range frame.Contacts {
		c.contacts[frame.Contacts[i].A]++
		c.contacts[frame.Contacts[i].B]++
	}
}

func (c *Coloring) byContacts(id world.ID) Color {
	if c.contacts == nil {
		return c.use(unknown)
	}
	return Ramp(float64(c.contacts[id]) / maxContacts)
}

var groupColors = []Color{
	Hex(0xf0a830), Hex(0x7fa3c4), Hex(0x14b08a), Hex(0xf0e442), Hex(0x2f7fe0),
	Hex(0xe2622b), Hex(0xdb82b5), Hex(0x9be3f5), Hex(0x8f6bd1), Hex(0xa8825a),
}

// surveyGroups gives each group the colour of its lowest bit if that is free, so
// that colours hold still while bodies come and go.
func (c *Coloring) surveyGroups(frame *world.Frame) {
	c.groups = map[uint64]Color{}
	for i := range frame.Bodies {
		for j := range frame.Bodies[i].Shapes {
			c.groups[frame.Bodies[i].Shapes[j].Group] = Color{}
		}
	}
	for i := range frame.Cloths {
		if group := frame.Cloths[i].Group; group.Known {
			c.groups[group.Value] = Color{}
		}
	}
	taken := make([]bool, len(groupColors))
	for rank, group := range slices.Sorted(maps.Keys(c.groups)) {
		if rank >= len(groupColors) {
			c.groups[group] = c.kinds[unknown].Color
			continue
		}
		slot := bits.TrailingZeros64(group) % len(groupColors)
		for taken[slot] {
			slot = (slot + 1) % len(groupColors)
		}
		taken[slot], c.groups[group] = true, groupColors[slot]
		c.legend.Swatches = append(c.legend.Swatches, Swatch{groupColors[slot], groupName(group, frame.Settings), fmt.Sprint("group == ", group)})
	}
	if more := len(c.groups) - len(groupColors); more > 0 {
		c.legend.Swatches = append(c.legend.Swatches, Swatch{c.kinds[unknown].Color, fmt.Sprintf("%d more", more), ""})
	}
}

func groupName(group uint64, settings *world.Settings) string {
	switch group {
	case 0:
		return "No group"
	case settings.AllGroups():
		return "Every group"
	}
	var names []string
	for rest := group; rest != 0; rest &= rest - 1 {
		if bit := bits.TrailingZeros64(rest); bit < len(settings.GroupNames) && settings.GroupNames[bit] != "" {
			names = append(names, settings.GroupNames[bit])
		} else {
			names = append(names, "bit "+strconv.Itoa(bit))
		}
	}
	return strings.Join(names, " + ")
}
