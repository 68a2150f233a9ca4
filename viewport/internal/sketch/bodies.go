package sketch

import (
	"fmt"
	"math"

	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/viewport/internal/palette"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
	"github.com/samber/lo"
)

// arrowSeconds is how far ahead a velocity's arrow reaches.
const arrowSeconds = 0.25

func (s *Sketch) bodies() {
	overlays := s.view.Overlays & (viewport.Bounds | viewport.CenterOfMass | viewport.InertiaBox | viewport.Velocities)
	if overlays != 0 {
		for _, near := range s.nearest(len(s.frame.Bodies), maxBodies, "bodies", func(i int) (world.Vec3, float64, bool) {
			body := &s.frame.Bodies[i]
			reach := body.Bounds().Add(body.Position).Size().Len()
			return body.Position, reach, s.view.Shows(world.BodyRef(body.ID))
		}) {
			s.body(&s.frame.Bodies[near.index], overlays)
		}
	}
	for _, ref := range s.labelled() {
		if body := s.frame.Body(ref.ID); ref.Kind == world.KindBody && body != nil && body.Motion == world.Dynamic && s.view.Shows(ref) {
			if x, y, shown := s.onScreen(body.WorldCenterOfMass()); shown {
				s.Targets = append(s.Targets, [2]float64{x, y})
			}
		}
	}
}

func (s *Sketch) body(body *world.Body, overlays viewport.Overlay) {
	center := body.WorldCenterOfMass()
	if overlays.Has(viewport.Bounds) {
		// The engine's own box shows a stale or bloated broad phase.
		s.scene.colored(palette.Fade(s.theme.Guide, 0.75)).wide(1).box(world.At(world.Vec3{}), body.EngineBounds.Or(body.Bounds()))
	}
	if overlays.Has(viewport.InertiaBox) && body.Motion == world.Dynamic && body.Inertia.Known && body.Mass.Value > 0 {
		pose := world.Pose{Position: center, Rotation: body.Rotation.Mul(body.InertiaRotation.Or(world.NoRotation()))}
		s.top.colored(palette.Spin).box(pose, world.BoundsAround(world.Vec3{}, inertiaBox(body.Inertia.Value, body.Mass.Value)))
	}
	if overlays.Has(viewport.Velocities) && body.Motion != world.Static {
		s.top.colored(palette.Velocity).wide(2).arrow(center, center.Add(body.LinearVelocity.Mul(arrowSeconds)))
		const pixelsPerRadian = 8
		if spin := body.AngularVelocity.Len(); spin > 0.05 {
			length := s.top.span(center, min(spin*pixelsPerRadian, 70))
			s.top.colored(palette.Spin).arrow(center, center.Add(body.AngularVelocity.Mul(length/spin)))
		}
	}
	if overlays.Has(viewport.CenterOfMass) && body.Motion == world.Dynamic {
		s.top.colored(palette.Mass).dot(center, 9)
		s.top.colored(palette.Ink).wide(1.2).glyph(center, [4]float32{-4, 0, 4, 0}, [4]float32{0, -4, 0, 4})
	}
}

// inertiaBox is the half extents of the solid box that has that inertia and mass.
func inertiaBox(inertia world.Vec3, mass float64) (half world.Vec3) {
	for axis := range 3 {
		half[axis] = math.Sqrt(max(1.5*(inertia[(axis+1)%3]+inertia[(axis+2)%3]-inertia[axis])/mass, 0))
	}
	return half
}

func (s *Sketch) faults(faulty []int) {
	unplaced := 0
	mark := func(ref world.Ref, at world.Vec3, placed bool, text string) {
		switch {
		case !s.view.Shows(ref):
		case !placed:
			unplaced++
		default:
			s.top.colored(palette.Fault).dot(at, 17)
			s.top.colored(palette.Paper).wide(2).glyph(at, [4]float32{-3.5, -3.5, 3.5, 3.5}, [4]float32{-3.5, 3.5, 3.5, -3.5})
			s.label(at, fmt.Sprintf("%.40s: %s", s.frame.Label(ref), text), palette.Fault)
		}
	}
	const lastSeen = "NaN, last seen here"
	for _, index := range faulty[:min(len(faulty), maxBodies)] {
		body, text := &s.frame.Bodies[index], "NaN"
		if !world.Finite(body.Position) {
			text = lastSeen
		}
		at, placed := s.view.Mark(world.BodyRef(body.ID))
		mark(world.BodyRef(body.ID), at, placed, text)
	}
	for i := range s.frame.Cloths {
		cloth := &s.frame.Cloths[i]
		lost := len(cloth.Points) - lo.CountBy(cloth.Points, world.Finite)
		if ref, text := (world.Ref{Kind: world.KindCloth, ID: cloth.ID}), lastSeen; lost > 0 {
			if lost < len(cloth.Points) {
				text = fmt.Sprintf("NaN in %d of %d points", lost, len(cloth.Points))
			}
			at, placed := s.view.Mark(ref)
			mark(ref, at, placed, text)
		}
	}
	if unplaced += max(len(faulty)-maxBodies, 0); unplaced > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("Not drawn: %d with a NaN position", unplaced))
	}
}

func (s *Sketch) oddBodies(special *Special) {
	each := func(indices []int, limit int, draw func(*world.Body)) {
		for _, near := range s.nearest(len(indices), limit, "", func(i int) (world.Vec3, float64, bool) {
			body := &s.frame.Bodies[indices[i]]
			return body.Position, body.Bounds().Add(body.Position).Size().Len(), true
		}) {
			draw(&s.frame.Bodies[indices[near.index]])
		}
	}
	each(special.Shapeless, maxContacts, func(body *world.Body) {
		s.penFor(s.top, world.BodyRef(body.ID), 1.5).glyph(body.Position,
			[4]float32{-6, 0, 0, -6}, [4]float32{0, -6, 6, 0}, [4]float32{6, 0, 0, 6}, [4]float32{0, 6, -6, 0}, [4]float32{})
	})
	each(special.Unknown, maxLabels, func(body *world.Body) {
		for i := range body.Shapes {
			if shape := &body.Shapes[i]; shape.Type == world.UnknownShape {
				s.label(body.Apply(shape.Position), fmt.Sprintf("Unknown shape %.60s", shape.Class), palette.Color{})
			}
		}
	})
	each(special.Thin, maxLines, func(body *world.Body) {
		for i := range body.Shapes {
			if shape := &body.Shapes[i]; shape.Type == world.Hull {
				if hull := geom.HullOf(shape.Mesh); len(hull.Triangles) == 0 && len(hull.Vertices) > 0 {
					place := func(i int) world.Vec3 { return body.Mul(shape.Pose).Apply(world.Scaled(hull.Vertices[i], shape.Scale)) }
					s.penFor(s.scene, world.BodyRef(body.ID), 2.5).line(place(0), place(len(hull.Vertices)-1))
				}
			}
		}
	})
}

// walls draws a 2D world's edges and chains, of which the solids show nothing.
func (s *Sketch) walls(walls []Wall) {
	if !s.view.Planar() {
		return
	}
	for _, wall := range walls {
		body := &s.frame.Bodies[wall.Body]
		p := s.penFor(s.scene.colored(wall.Color), world.BodyRef(body.ID), 2.5)
		for from, to := range s.lens.EdgeOn(body, &body.Shapes[wall.Shape]) {
			if len(s.InScene) >= maxLines {
				s.Notes = append(s.Notes, "Some edges are left out: zoom in")
				return
			}
			p.line(from, to)
		}
	}
}

// penFor shows that an object made of lines is selected, highlighted or hovered.
func (s *Sketch) penFor(p pen, ref world.Ref, width float64) pen {
	switch {
	case s.selected[ref]:
		return p.colored(s.theme.Selected).wide(width + 1.5)
	case ref == s.view.Hover:
		return p.colored(s.theme.Hovered).wide(width + 1)
	case s.emphasised[ref]:
		return p.colored(palette.Highlighted).wide(width + 1)
	}
	return p.wide(width)
}

func (s *Sketch) cloths() {
	for i := range s.frame.Cloths {
		cloth := &s.frame.Cloths[i]
		ref := world.Ref{Kind: world.KindCloth, ID: cloth.ID}
		if !s.view.Shows(ref) {
			continue
		}
		rope := s.penFor(s.scene.colored(palette.Cloth), ref, 2.5)
		if len(cloth.Triangles) == 0 {
			for _, link := range cloth.Links[:min(len(cloth.Links), maxLines)] {
				rope.line(cloth.Points[link[0]], cloth.Points[link[1]])
			}
		}
		for j, point := range cloth.Points[:min(len(cloth.Points), maxLines)] {
			if pinned := j < len(cloth.Masses) && cloth.Masses[j] == 0; pinned || len(cloth.Triangles)+len(cloth.Links) == 0 {
				rope.dot(point, 3.5)
			}
		}
		if s.view.Overlays.Has(viewport.Bounds) {
			s.scene.wide(1).box(world.At(world.Vec3{}), cloth.Bounds())
		}
		if !s.view.Overlays.Has(viewport.Joints) && !s.selected[ref] {
			continue
		}
		for _, anchor := range cloth.Anchors {
			if body := s.frame.Body(anchor.Body); body != nil {
				s.top.colored(palette.Limit).line(cloth.Points[anchor.Point], body.Apply(anchor.Position))
				s.top.colored(palette.Limit).dot(body.Apply(anchor.Position), 5)
			}
		}
	}
}

func (s *Sketch) contacts() {
	if !s.view.Overlays.Has(viewport.Contacts) {
		return
	}
	if s.frame.Contacts == nil {
		s.Notes = append(s.Notes, "This source has no contacts")
	}
	shows := func(id world.ID) bool { return s.view.Shows(world.BodyRef(id)) }
	for _, near := range s.nearest(len(s.frame.Contacts), maxContacts, "contacts", func(i int) (world.Vec3, float64, bool) {
		contact := &s.frame.Contacts[i]
		return contact.Position, 0, shows(contact.A) || shows(contact.B)
	}) {
		contact, red := &s.frame.Contacts[near.index], s.top.colored(palette.Contact)
		red.line(contact.Position, contact.Position.Add(contact.Normal.Mul(red.span(contact.Position, 16))))
		red.dot(contact.Position, 4.5)
	}
}
