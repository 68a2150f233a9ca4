package scenejson

import (
	"math"
	"slices"

	"github.com/physbed/physbed/world"
)

const jointAxes = 6

// limitOf is the most items that a list may have.
func limitOf(list any) int {
	switch list.(type) {
	case *[]world.Body, *[]world.Cloth, *[]world.Character, *[]world.Vehicle, *[]world.ID:
		return world.MaxBodies
	case *[]world.Shape:
		return world.MaxShapes
	case *[][3]uint32, *[][2]uint32:
		return world.MaxTriangles
	case *[]world.Vec3, *[]float64:
		return 3 * world.MaxTriangles
	case *[]world.JointAxis:
		return jointAxes
	case *[]world.Wheel:
		return 1024
	}
	return 16 * world.MaxBodies
}

// start gives an object the values of the keys that may be left out or null.
func (d *decoder) start(object any) {
	switch v := object.(type) {
	case *world.Pose:
		v.Rotation = world.NoRotation()
	case *world.Shape:
		*v = world.NewShape(world.Box)
		v.Mask = d.settings.AllGroups()
		if d.shapes++; d.shapes > world.MaxShapes {
			d.fail("the frame has more than %d shapes, which is the limit", world.MaxShapes)
		}
	case *world.Body:
		v.BodyDef, v.Rotation = startDefinition[world.BodyDef](d), world.NoRotation()
	case *world.Cloth:
		v.ClothDef = startDefinition[world.ClothDef](d)
	case *world.Joint:
		v.JointDef = startDefinition[world.JointDef](d)
		v.A, v.B = world.NoBody, world.NoBody
	case *world.Mimic:
		v.Multiplier = 1
	case *world.Wheel:
		v.Direction, v.Axle = world.Vec3{}.Sub(d.settings.UpVector()), world.Vec3{1, 0, 0}
	case *contact:
		v.A, v.B = world.NoBody, world.NoBody
	case *world.ClothAnchor:
		v.Body = world.NoBody
	case *world.Hit:
		v.Body = world.NoBody
	case *world.Event:
		v.Body = world.NoBody
	case *world.Cast:
		v.Group, v.Mask = 1, d.settings.AllGroups()
	case *world.Line:
		v.Color = 0xffffff
	case *world.Ref:
		v.Kind = world.KindBody
	}
}

// finish checks an object as a whole.
func (d *decoder) finish(object any, given func(key string) bool) {
	switch v := object.(type) {
	case *world.Shape:
		d.finishShape(v, given)
	case *world.Body:
		d.claim(world.KindBody, v.ID)
		shareDefinition(d, &v.BodyDef)
	case *world.Cloth:
		d.claim(world.KindBody, v.ID)
		if err := v.Validate(); err != nil {
			d.fail("%v", err)
		}
		shareDefinition(d, &v.ClothDef)
	case *world.Joint:
		d.claim(world.KindJoint, v.ID)
		if n := len(v.Axes); n != 0 && n != jointAxes {
			d.fail("axes has %d entries; give six: travel along X, Y and Z, then rotation about them", n)
		}
		shareDefinition(d, &v.JointDef)
	case *world.Settings:
		if scale := v.MetersPerUnit; scale <= 0 || math.IsNaN(scale) || math.IsInf(scale, 0) {
			d.fail("metersPerUnit is %v; give a number above zero, such as 0.01 for centimetres", scale)
		}
		if len(v.GroupNames) > 64 {
			d.fail("groupNames has more than 64 items, which is the limit")
		}
	}
}

// finishShape makes a shape with no size an unknown one, so that nothing is concluded from zeros.
func (d *decoder) finishShape(s *world.Shape, given func(string) bool) {
	if s.Type == world.Plane {
		if !given("normal") {
			s.Normal = d.settings.UpVector()
		}
		return
	}
	var needed []string
	for _, f := range world.ShapeFields {
		if f.Applies != nil && f.Applies(s) && s.Type != world.UnknownShape {
			needed = append(needed, f.Name)
		}
	}
	if s.Type >= world.Hull && s.Type <= world.Heightfield {
		needed = append(needed, "mesh")
	}
	if i := slices.IndexFunc(needed, func(name string) bool { return !given(name) }); i >= 0 {
		d.warn("size", "this "+s.Type.String()+" has no "+needed[i]+", so its size is unknown")
		s.Type, s.Class = world.UnknownShape, s.Type.String()
	}
}

// startDefinition starts to gather the text of the keys that make up a definition.
func startDefinition[Def any](d *decoder) *Def {
	d.definition, d.definitionDepth = d.scratch[:0], len(d.path)+1
	return new(Def)
}

// shareDefinition gives objects one definition for as long as the text of its keys stays the same.
func shareDefinition[Def any](d *decoder, def **Def) {
	spelt := string(d.definition)
	d.scratch, d.definition = d.definition, nil
	if old, ok := d.oldDefinitions[spelt].(*Def); ok {
		*def = old
	}
	d.definitions[spelt] = *def
}
