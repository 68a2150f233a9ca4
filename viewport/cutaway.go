package viewport

import (
	"maps"
	"math"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// Cutaway is the scenery that hides the selection, or much of what moves. A convex
// shape of it fades. A mesh may be a whole level, so it loses only what [Cutaway.Cuts].
type Cutaway struct {
	Shapes map[ShapeRef]bool
	// Focus, relative to the eye, and Radius enclose what is to be seen.
	Focus  world.Vec3
	Radius float64
}

// ShapeRef names a shape by its body and its position there.
type ShapeRef struct {
	Body  world.ID
	Shape int
}

// subject is a body that should be seen.
type subject struct {
	sight    ray
	distance float64 // along the sight, to where the body starts
	hidden   bool
}

// Cutaway finds the scenery that is in the way.
func (v *View) Cutaway() Cutaway {
	if v.Frame == nil || v.Planar() || v.Overlays.Has(OpaqueScenery|Wireframe) {
		return Cutaway{}
	}
	lens := v.Camera.Lens(v.Size)
	chosen, crowd := v.subjects(&lens)
	cut, wider := v.cutawayFor(lens, chosen, true), v.cutawayFor(lens, crowd, false)
	if cut.Shapes == nil {
		return wider
	}
	maps.Copy(cut.Shapes, wider.Shapes) // so that a click doesn't bring the rest of the roof back
	return cut
}

func (v *View) cutawayFor(lens Lens, bodies []*world.Body, selected bool) Cutaway {
	if len(bodies) == 0 {
		return Cutaway{}
	}
	subjects, all := make([]subject, len(bodies)), world.EmptyBounds()
	for i, body := range bodies {
		box := bodyExtent(body)
		x, y, _, _ := lens.Project(box.Center())
		s := &subjects[i]
		s.sight.origin, s.sight.direction = lens.relativeRay(x, y)
		// The floor that a body has sunk into doesn't hide it.
		s.distance = lens.Relative(box.Center()).Sub(s.sight.origin).Len() - box.Size().Len()/2
		all = all.Union(box)
	}
	cut := Cutaway{Shapes: map[ShapeRef]bool{}, Focus: lens.Relative(all.Center()), Radius: all.Size().Len() / 2}
	// One pillar before one of many crates would only flicker.
	const fewSubjects = 8
	needed := func(shape *world.Shape) int {
		if !selected && len(subjects) > fewSubjects && shapeReach(shape) < v.Camera.height()/10 {
			return 2
		}
		return 1
	}
	for i := range v.Frame.Bodies {
		body := &v.Frame.Bodies[i]
		if body.Motion != world.Static {
			continue
		}
		for j := range body.Shapes {
			if hidden := v.countHidden(&lens, body, &body.Shapes[j], subjects); hidden > 0 && hidden >= needed(&body.Shapes[j]) {
				cut.Shapes[ShapeRef{body.ID, j}] = true
			}
		}
	}
	if !selected && 3*lo.CountBy(subjects, func(s subject) bool { return s.hidden }) < len(subjects) {
		return Cutaway{}
	}
	maps.DeleteFunc(cut.Shapes, func(shape ShapeRef, _ bool) bool { return slices.Contains(v.Selection, world.BodyRef(shape.Body)) })
	if len(cut.Shapes) == 0 {
		return Cutaway{}
	}
	// The hole is wide enough to show what a small body touches.
	cut.Radius = max(1.5*cut.Radius, 0.3*v.Camera.height())
	return cut
}

// subjects samples the selected bodies in the picture, and those there that move and are near the target.
func (v *View) subjects(lens *Lens) (chosen, crowd []*world.Body) {
	var bodies []*world.Body
	const maxSubjects, maxTries, maxDepth = 32, 256, 2.5
	taken := map[[2]int]bool{} // one in each patch of the picture, so that a crowd doesn't outvote the rest
	add := func(body *world.Body, farthest float64) {
		if body == nil || len(bodies) == maxSubjects || !v.Shows(world.BodyRef(body.ID)) {
			return
		}
		center := bodyExtent(body).Center()
		if at := lens.Relative(center); lens.Sees(at, 0) && (lens.Flat || at.Dot(lens.Forward) < farthest) {
			x, y, _, _ := lens.Project(center)
			if patch := [2]int{int(16 * x / float64(lens.Size.X)), int(16 * y / float64(lens.Size.Y))}; !taken[patch] {
				taken[patch], bodies = true, append(bodies, body)
			}
		}
	}
	for _, ref := range v.Selection[:min(len(v.Selection), maxTries)] {
		if ref.Kind == world.KindBody {
			add(v.Frame.Body(ref.ID), math.Inf(1))
		}
	}
	chosen, bodies = bodies, nil
	clear(taken)
	// A prime stride visits the bodies evenly, and the same ones in each frame.
	const stride = 1_000_003
	count, tries := len(v.Frame.Bodies), 0
	for i := 0; i < count && tries < 4*maxTries && len(bodies) < maxSubjects; i++ {
		if body := &v.Frame.Bodies[i*stride%count]; body.Motion != world.Static {
			tries++
			add(body, maxDepth*lens.Distance)
		}
	}
	return chosen, bodies
}

// countHidden counts and marks the subjects that a shape hides.
func (v *View) countHidden(lens *Lens, body *world.Body, shape *world.Shape, subjects []subject) (count int) {
	center, reach := lens.Relative(body.Position), shapeReach(shape)
	if shape.Sensor || shape.Type == world.Plane || !lens.Sees(center, reach) || !v.Shows(world.BodyRef(body.ID)) {
		return 0
	}
	for i := range subjects {
		s := &subjects[i]
		toCenter := center.Sub(s.sight.origin)
		along := toCenter.Dot(s.sight.direction)
		if along-reach > s.distance || toCenter.Dot(toCenter)-along*along > reach*reach {
			continue
		}
		pose := world.Pose{Position: center, Rotation: body.Rotation.Normalize()}.Mul(shape.Pose)
		if s.sight.into(pose).meets(shape, s.distance) {
			s.hidden = true
			count++
		}
	}
	return count
}

// Cuts reports whether a point of a mesh is left out: it is near the line of sight to the focus, and
// its surface parts the focus from the eye. So a roof and a near wall go, and the floor stays.
// The point is relative to the eye. solid.frag has the same rule.
func (c *Cutaway) Cuts(lens *Lens, point, normal world.Vec3) bool {
	sight, toEye := c.Focus.Normalize(), point.Mul(-1)
	if lens.Flat {
		sight, toEye = lens.Forward, lens.Forward.Mul(-1)
	}
	toFocus := c.Focus.Sub(point)
	ahead := toFocus.Dot(sight)
	return ahead > -c.Radius && toFocus.Sub(sight.Mul(ahead)).Len() < c.Radius && normal.Dot(toEye)*normal.Dot(toFocus) < 0
}

// Section is a plane that hides all on the side that its unit Normal points to. The zero value hides nothing.
type Section struct {
	Point, Normal world.Vec3
}

// On reports whether there is a plane.
func (s Section) On() bool { return s.Normal != world.Vec3{} }

// SectionThrough returns the plane through a point that faces the eye along the nearest of the world's axes.
func (c Camera) SectionThrough(point world.Vec3) Section {
	_, _, forward := c.Axes()
	return Section{point, world.NearestAxis(forward.Mul(-1))}
}

// clip gives the stretch of a line of sight, which is relative to the eye, that the section leaves.
func (s Section) clip(lens *Lens, sight ray) (from, to float64) {
	if !s.On() {
		return 0, miss
	}
	height, climb := sight.origin.Sub(lens.Relative(s.Point)).Dot(s.Normal), sight.direction.Dot(s.Normal)
	switch {
	case climb < 0:
		return max(-height/climb, 0), miss
	case height > 0:
		return 0, 0
	}
	return 0, math.Abs(height) / climb
}

// SectionOf is the section plane that a view was saved with, or none.
func SectionOf(view world.View) Section {
	if normal := view.SectionNormal.Normalize(); world.Finite(normal) && world.Finite(view.SectionPoint) {
		return Section{Point: view.SectionPoint, Normal: normal}
	}
	return Section{}
}
