package render

import (
	"maps"
	"math"
	"slices"

	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/viewport/internal/palette"
	"github.com/physbed/physbed/viewport/internal/sketch"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
)

// scene is a frame's solids, placed and coloured. It doesn't depend on the
// camera, so it is kept while only that moves.
type scene struct {
	from    viewport.View
	serial  int
	items   []item
	starts  []int32 // where each body's items start, then each cloth's, then the ghost's
	copies  []meshCopy
	special sketch.Special
	legend  palette.Legend
	cutaway viewport.Cutaway
	floor   int // the item that is too big and low to shade anything, or -1
}

func (s *scene) matches(view *viewport.View) bool {
	old := &s.from
	return old.Frame == view.Frame && old.Ghost == view.Ghost && old.ColorBy == view.ColorBy && old.LightTheme == view.LightTheme &&
		maps.Equal(old.Hidden, view.Hidden) && maps.Equal(old.Isolated, view.Isolated)
}

func (s *scene) build(view *viewport.View, models *library) {
	models.scene++
	previous := s.items
	*s = scene{from: *view, serial: s.serial + 1, items: s.items[:0], starts: s.starts[:0]}
	s.from.Hidden, s.from.Isolated = maps.Clone(view.Hidden), maps.Clone(view.Isolated)
	frame := view.Frame
	vehicles := map[world.ID]*world.Vehicle{}
	for i := range frame.Vehicles {
		vehicles[frame.Vehicles[i].Body] = &frame.Vehicles[i]
	}
	if cap(s.items) < len(frame.Bodies) {
		s.items = make([]item, 0, len(frame.Bodies)*9/8)
	}
	colors := palette.New(frame, view.ColorBy, palette.ThemeOf(view.LightTheme))
	for i := range frame.Bodies {
		s.starts = append(s.starts, int32(len(s.items)))
		if body := &frame.Bodies[i]; view.Shows(world.BodyRef(body.ID)) {
			s.addBody(i, body, colors, models)
			if len(vehicles) > 0 && vehicles[body.ID] != nil {
				s.addWheels(body, vehicles[body.ID], models)
			}
		}
	}
	for i := range frame.Cloths {
		s.starts = append(s.starts, int32(len(s.items)))
		if cloth := &frame.Cloths[i]; view.Shows(world.Ref{Kind: world.KindCloth, ID: cloth.ID}) {
			s.addCloth(cloth, colors.Cloth(cloth), models)
		}
	}
	s.starts = append(s.starts, int32(len(s.items)))
	s.legend, s.floor = colors.Legend(), s.findFloor()
	if view.Ghost != nil {
		s.addGhost(view, models)
	}
	s.findCopies()
	clear(previous[min(len(s.items), len(previous)):]) // lets go of the old frame's shapes
}

func (s *scene) addBody(index int, body *world.Body, colors *palette.Coloring, models *library) {
	note := func(list *[]int) {
		if n := len(*list); n == 0 || (*list)[n-1] != index {
			*list = append(*list, index)
		}
	}
	if !body.Finite() {
		if note(&s.special.Faulty); !body.Pose.Finite() {
			return
		}
	}
	if len(body.Shapes) == 0 {
		note(&s.special.Shapeless)
	}
	for i := range body.Shapes {
		shape := &body.Shapes[i]
		color := colors.Shape(body, shape)
		if shape.Type == world.UnknownShape {
			note(&s.special.Unknown)
			color.A = min(color.A, 90) // its true surface is somewhere inside
		}
		var drawable bool
		if s.items, drawable = appendItem(s.items, body.Pose, shape, color, models); !drawable {
			note(&s.special.Faulty)
			continue
		}
		it := &s.items[len(s.items)-1]
		it.static = body.Motion == world.Static || body.Motion == world.Kinematic && shape.Type == world.Plane
		if shape.Type == world.Hull && it.margin == 0 && it.model.thin(shape.Mesh) {
			note(&s.special.Thin)
		}
		if s.from.Frame.Settings.Dimensions == 2 && viewport.IsSheet(shape) {
			s.special.Walls = append(s.special.Walls, sketch.Wall{Body: index, Shape: i, Color: color})
		}
	}
}

func (s *scene) addWheels(chassis *world.Body, vehicle *world.Vehicle, models *library) {
	for i := range vehicle.Wheels {
		shape, color := viewport.WheelShape(&vehicle.Wheels[i]), palette.Wheel
		if !vehicle.Wheels[i].InContact {
			color = palette.WheelInAir
		}
		s.items, _ = appendItem(s.items, chassis.Pose, &shape, color, models)
	}
}

// setCutaway marks the items that are in the way. The scene counts as a new one if they are others than before.
func (s *scene) setCutaway(cutaway viewport.Cutaway) {
	mark := func(shapes map[viewport.ShapeRef]bool, inTheWay bool) {
		for ref := range shapes {
			shape, items := &s.from.Frame.Body(ref.Body).Shapes[ref.Shape], s.itemsOf(world.BodyRef(ref.Body))
			if i := slices.IndexFunc(items, func(it item) bool { return it.shape == shape }); i >= 0 {
				items[i].inTheWay = inTheWay
			}
		}
	}
	if !maps.Equal(s.cutaway.Shapes, cutaway.Shapes) {
		mark(s.cutaway.Shapes, false)
		mark(cutaway.Shapes, true)
		s.serial++
	}
	s.cutaway = cutaway
}

// thin reports whether the model's hull has no triangles.
func (m *model) thin(mesh *world.Mesh) bool {
	if !m.isThin.Known {
		m.isThin = world.Some(len(geom.HullOf(mesh).Triangles) == 0)
	}
	return m.isThin.Value
}

func (s *scene) addCloth(cloth *world.Cloth, color palette.Color, models *library) {
	if m := models.cloth(cloth); len(cloth.Triangles) > 0 {
		it := item{model: m, position: m.pivot, radius: m.half.Len(), color: color}
		it.setBasis(world.NoRotation(), world.Vec3{1, 1, 1})
		s.items = append(s.items, it)
	}
}

func (s *scene) addGhost(view *viewport.View, models *library) {
	color := palette.Fade(palette.Ghost, 0.22)
	for i := range view.Ghost.Bodies {
		body := &view.Ghost.Bodies[i]
		twin := view.Frame.Body(body.ID)
		if twin != nil && twin.Pose == body.Pose || twin == nil && body.Motion == world.Static || !view.Shows(world.BodyRef(body.ID)) {
			continue
		}
		for j := range body.Shapes {
			s.items, _ = appendItem(s.items, body.Pose, &body.Shapes[j], color, models)
		}
	}
	for i := range view.Ghost.Cloths {
		if cloth := &view.Ghost.Cloths[i]; view.Shows(world.Ref{Kind: world.KindCloth, ID: cloth.ID}) {
			s.addCloth(cloth, color, models)
		}
	}
}

// findFloor picks the biggest thing in the scene, if that is a static box.
func (s *scene) findFloor() int {
	biggest, radius := -1, 0.0
	for i := range s.items {
		if s.items[i].radius > radius {
			biggest, radius = i, s.items[i].radius
		}
	}
	if biggest < 0 || !s.items[biggest].static || s.items[biggest].shape.Type != world.Box || math.IsInf(radius, 1) {
		return -1
	}
	return biggest
}

// itemsOf is a body's or a cloth's items.
func (s *scene) itemsOf(ref world.Ref) []item {
	frame, index := s.from.Frame, -1
	switch ref.Kind {
	case world.KindBody:
		index = frame.BodyIndex(ref.ID)
	case world.KindCloth:
		if i := slices.IndexFunc(frame.Cloths, func(c world.Cloth) bool { return c.ID == ref.ID }); i >= 0 {
			index = len(frame.Bodies) + i
		}
	default:
	}
	if index < 0 {
		return nil
	}
	return s.items[s.starts[index]:s.starts[index+1]]
}

// sweptShapes appends each shape cast's shape where it starts and where it stops.
func sweptShapes(items []item, view *viewport.View, models *library) []item {
	const limit = 2000
	drawn := view.Drawn(world.KindCast)
	if len(view.Frame.Casts) > viewport.MaxDetailedCasts {
		picked := *view
		picked.Overlays &^= viewport.Casts
		drawn = picked.Drawn(world.KindCast)
	}
	for i := range view.Frame.Casts {
		cast := &view.Frame.Casts[i]
		if cast.Shape != nil && len(items) < limit && drawn(world.Ref{Kind: world.KindCast, ID: world.ID(i)}) {
			items, _ = appendItem(items, world.At(cast.From), cast.Shape, palette.Fade(palette.OfCast(cast), 0.04), models)
			items, _ = appendItem(items, world.At(viewport.CastEnd(cast)), cast.Shape, palette.Fade(palette.OfCast(cast), 0.16), models)
		}
	}
	return items
}
