package page

import (
	"encoding/json"
	"math"
	"slices"

	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/viewport/internal/palette"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
	"github.com/samber/lo"
)

const (
	circleSegments = 24
	stepMeters     = 1e-4 // lengths are stored as whole steps
	rotationSteps  = 1e4
	maxCasts       = 50
	absent         = -1
)

// scene turns frames into a track for each thing that is drawn.
type scene struct {
	first  viewport.View
	origin world.Vec3
	step   float64

	lists, looks table
	tracks       []*track
	trackOf      map[trackKey]*track
	lookOf       map[lookKey]int
	meshOf       map[*world.Shape]part
}

// table holds each distinct value once.
type table struct {
	items []json.RawMessage
	index map[string]int
}

func (t *table) add(value any) int {
	text, _ := json.Marshal(value) // only integers and strings come here
	at, known := t.index[string(text)]
	if !known {
		at = len(t.items)
		t.index[string(text)], t.items = at, append(t.items, text)
	}
	return at
}

// look is how a thing appears and what the page says of it.
type look struct {
	Name    string      `json:"name"`
	Scenery bool        `json:"scenery"`
	Parts   []part      `json:"parts"`
	Rows    [][2]string `json:"rows"`
}

// part has its points and their indices as positions in the lists.
type part struct {
	Points  int    `json:"points"`
	Indices int    `json:"indices"`
	Lines   bool   `json:"lines"`
	Color   [4]int `json:"color"`
}

type lookKey struct {
	definition *world.BodyDef
	asleep     bool
	color      palette.Color
}

type trackKey struct {
	world.Ref
	wheel int // from 1
}

// track has a key for each frame in which its thing changes. Each is stored as its difference from the one before.
type track struct {
	ID    world.ID `json:"id"`
	Main  bool     `json:"main"` // it is a body or a cloth, and not a wheel or a cast
	Keys  []int64  `json:"keys"`
	last  key
	frame int // the last that had the thing
}

// key is a frame, a look, a position, a rotation and a speed.
type key [10]int64

func (t *track) add(next key) {
	if len(t.Keys) == 0 || !slices.Equal(next[1:], t.last[1:]) {
		for i := range next {
			t.Keys = append(t.Keys, next[i]-t.last[i])
		}
		t.last = next
	}
}

func newScene(view viewport.View) scene {
	empty := func() table { return table{[]json.RawMessage{}, map[string]int{}} }
	return scene{
		first: view, origin: view.Camera.Target, step: stepMeters / view.Frame.Settings.MetersPerUnit, lists: empty(), looks: empty(),
		trackOf: map[trackKey]*track{}, lookOf: map[lookKey]int{}, meshOf: map[*world.Shape]part{},
	}
}

// steps rounds a length, within what JavaScript counts exactly.
func (s *scene) steps(length float64) int64 {
	const farthest = 1e15
	if math.IsNaN(length) {
		return 0
	}
	return int64(math.Round(max(-farthest, min(length/s.step, farthest))))
}

func (s *scene) place(frame int, of trackKey, look int, pose world.Pose, speed float64) {
	t := s.trackOf[of]
	if t == nil {
		t = &track{ID: of.ID, Main: of.wheel == 0 && of.Kind != world.KindCast}
		if of.Kind == world.KindCast {
			t.ID = absent
		}
		s.trackOf[of], s.tracks = t, append(s.tracks, t)
	}
	next, at, q := key{int64(frame), int64(look)}, pose.Position.Sub(s.origin), pose.Rotation.Normalize()
	for i := range 3 {
		next[2+i], next[5+i] = s.steps(at[i]), int64(math.Round(q.V[i]*rotationSteps))
	}
	next[8], next[9] = int64(math.Round(q.W*rotationSteps)), s.steps(speed)
	t.frame = frame
	t.add(next)
}

func (s *scene) addFrame(position int, view viewport.View) {
	frame := view.Frame
	colors := palette.New(frame, view.ColorBy, palette.ThemeOf(false))
	for i := range frame.Bodies {
		if body := &frame.Bodies[i]; view.Shows(world.BodyRef(body.ID)) && body.Pose.Finite() {
			s.place(position, trackKey{Ref: world.BodyRef(body.ID)}, s.bodyLook(frame, body, colors), body.Pose, body.LinearVelocity.Len())
			s.addWheels(position, body, frame.Vehicle(body.ID))
		}
	}
	for i := range frame.Cloths {
		if ref := (world.Ref{Kind: world.KindCloth, ID: frame.Cloths[i].ID}); view.Shows(ref) {
			s.addCloth(position, ref, frame, colors)
		}
	}
	for i, cast := range frame.Casts[:min(len(frame.Casts), maxCasts)] {
		if ref, pose := (world.Ref{Kind: world.KindCast, ID: world.ID(i)}), world.At(cast.From); view.Shows(ref) && pose.Finite() {
			line := s.part([]world.Vec3{{}, viewport.CastEnd(&cast).Sub(cast.From)}, []uint32{0, 1}, true).colored(palette.OfCast(&cast))
			s.place(position, trackKey{Ref: ref}, s.looks.add(look{Parts: []part{line}}), pose, 0)
		}
	}
	for _, t := range s.tracks {
		if gone := t.last; t.frame != position {
			gone[0], gone[1] = int64(position), absent
			t.add(gone)
		}
	}
}

func (s *scene) addWheels(position int, chassis *world.Body, vehicle *world.Vehicle) {
	for i := 0; vehicle != nil && i < len(vehicle.Wheels); i++ {
		shape := viewport.WheelShape(&vehicle.Wheels[i])
		if pose := chassis.Mul(shape.Pose); pose.Finite() {
			shape.Pose = world.At(world.Vec3{})
			wheel := look{Parts: []part{s.mesh(&shape, false).colored(palette.Wheel)}}
			s.place(position, trackKey{world.BodyRef(chassis.ID), i + 1}, s.looks.add(wheel), pose, 0)
		}
	}
}

func (s *scene) addCloth(position int, ref world.Ref, frame *world.Frame, colors *palette.Coloring) {
	cloth := frame.Cloth(ref.ID)
	if len(cloth.Points) == 0 || slices.ContainsFunc(cloth.Points, func(point world.Vec3) bool { return !world.Finite(point) }) {
		return
	}
	center, points, indices := cloth.Bounds().Center(), slices.Clone(cloth.Points), flatten(cloth.Triangles)
	for i := range points {
		points[i] = points[i].Sub(center)
	}
	rope := len(indices) == 0
	for i := 0; rope && i < len(cloth.Links); i++ {
		indices = append(indices, cloth.Links[i][:]...)
	}
	parts := []part{s.part(points, indices, rope).colored(colors.Cloth(cloth))}
	s.place(position, trackKey{Ref: ref}, s.looks.add(look{Name: cloth.Label(), Parts: parts, Rows: mainProperties(frame, ref)}), world.At(center), 0)
}

func (s *scene) bodyLook(frame *world.Frame, body *world.Body, colors *palette.Coloring) int {
	known := lookKey{definition: body.BodyDef, asleep: body.Asleep}
	if len(body.Shapes) > 0 {
		known.color = colors.Shape(body, &body.Shapes[0])
	}
	if at, seen := s.lookOf[known]; seen {
		return at
	}
	made := look{Name: body.Name, Scenery: body.Motion == world.Static, Parts: []part{}, Rows: mainProperties(frame, world.BodyRef(body.ID))}
	for i := range body.Shapes {
		shape := &body.Shapes[i]
		if _, seen := s.meshOf[shape]; !seen {
			s.meshOf[shape] = s.mesh(shape, s.first.Planar() && viewport.IsSheet(shape))
		}
		made.Parts = append(made.Parts, s.meshOf[shape].colored(colors.Shape(body, shape)))
	}
	s.lookOf[known] = s.looks.add(made)
	return s.lookOf[known]
}

// mesh is a shape in its body's space. A sheet that is seen edge on is drawn as its edges.
func (s *scene) mesh(shape *world.Shape, edges bool) part {
	surface := geom.Tessellate(shape, circleSegments)
	if shape.Type == world.Plane {
		surface = planePatch(shape, 50*s.first.Camera.Distance+s.origin.Len())
		edges = s.first.Planar()
	}
	points, indices := lo.Map(surface.Vertices, func(v world.Vec3, _ int) world.Vec3 { return shape.Apply(v) }), flatten(surface.Triangles)
	if edges {
		indices = nil
		for _, t := range surface.Triangles {
			indices = append(indices, t[0], t[1], t[1], t[2], t[2], t[0])
		}
	}
	return s.part(points, indices, edges)
}

func planePatch(shape *world.Shape, half float64) geom.Surface {
	u, v := geom.Across(shape.Normal)
	patch, center := geom.Surface{Triangles: [][3]uint32{{0, 1, 2}, {0, 2, 3}}}, shape.Normal.Mul(shape.Offset/shape.Normal.LenSqr())
	for _, corner := range [][2]float64{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}} {
		patch.Vertices = append(patch.Vertices, center.Add(u.Mul(corner[0]*half)).Add(v.Mul(corner[1]*half)))
	}
	return patch
}

func (s *scene) part(points []world.Vec3, indices []uint32, lines bool) part {
	numbers := make([]int64, 0, 3*len(points))
	for _, point := range points {
		numbers = append(numbers, s.steps(point[0]), s.steps(point[1]), s.steps(point[2]))
	}
	return part{Points: s.lists.add(numbers), Indices: s.lists.add(append([]uint32{}, indices...)), Lines: lines}
}

func (p part) colored(c palette.Color) part {
	p.Color = [4]int{int(c.R), int(c.G), int(c.B), int(c.A)}
	return p
}

func flatten(triangles [][3]uint32) (indices []uint32) {
	for _, triangle := range triangles {
		indices = append(indices, triangle[:]...)
	}
	return indices
}

// mainProperties are those that belong to the definition, and that an artist would look for.
func mainProperties(frame *world.Frame, ref world.Ref) (rows [][2]string) {
	all, _ := frame.Properties(ref)
	for _, path := range []string{
		"asset", "owner", "motion", "asleep", "mass", "centerOfMass", "linearDamping", "angularDamping",
		"friction", "restitution", "sensor", "group", "mask", "ccd",
	} {
		if node, found := all.Find(path); found {
			rows = append(rows, [2]string{node.Title(), node.String() + " " + node.Unit})
		}
	}
	return rows
}
