package viewport

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/physbed/physbed/world"
)

// Hit is what lies under a pixel.
type Hit struct {
	Ref   world.Ref
	Shape int            // its position in the body's shapes, or -1
	Point world.Vec3     // in world space
	Wheel world.Opt[int] // its position in the vehicle's wheels
}

// pickReach is how many pixels a click may miss a line or a mark by.
const pickReach = 6

// Pick finds what is drawn at a pixel. Marks and joints come first, as they are
// drawn on top, and a sensor gives way to anything that moves behind it. A click
// passes through the [Cutaway], and through what the section hides.
func (v *View) Pick(x, y float64) (Hit, bool) {
	if v.Frame == nil || v.Size.Y <= 0 {
		return Hit{}, false
	}
	p := picker{View: v, lens: v.Camera.Lens(v.Size), x: x, y: y, cutaway: v.Cutaway()}
	p.sight.origin, p.sight.direction = p.lens.relativeRay(x, y)
	if hit, ok := p.marks(); ok {
		return hit, true
	}
	start, end := v.Section.clip(&p.lens, p.sight)
	p.sight.origin, p.nearest, p.skipped = p.sight.at(start), end-start, start
	p.cloths()
	p.wheels()
	if v.Planar() {
		p.planarBodies()
	} else {
		p.bodies()
	}
	p.casts()
	return p.hit, p.hit.Ref != world.Ref{}
}

// picker works relative to the eye.
type picker struct {
	*View
	lens    Lens
	x, y    float64
	sight   ray
	hit     Hit
	nearest float64
	skipped float64 // from the eye to where the sight starts
	cutaway Cutaway
}

func (p *picker) offer(ref world.Ref, shape int, distance float64) {
	if distance < p.nearest {
		p.nearest, p.hit = distance, Hit{Ref: ref, Shape: shape, Point: p.lens.Position().Add(p.sight.at(distance))}
	}
}

func (p *picker) marks() (best Hit, found bool) {
	closest := 1.5 * pickReach * p.Ratio()
	offer := func(ref world.Ref, at world.Vec3, placed bool) {
		if x, y, _, ok := p.lens.Project(at); placed && ok && p.Shows(ref) && math.Hypot(x-p.x, y-p.y) < closest {
			closest, best, found = math.Hypot(x-p.x, y-p.y), Hit{Ref: ref, Shape: -1, Point: at}, true
		}
	}
	drawn := p.Drawn(world.KindJoint)
	for i := range p.Frame.Joints {
		if ref := (world.Ref{Kind: world.KindJoint, ID: p.Frame.Joints[i].ID}); drawn(ref) {
			at, ok := JointAnchor(p.Frame, &p.Frame.Joints[i])
			offer(ref, at, ok)
		}
	}
	for _, ref := range Lost(p.Frame) {
		at, ok := p.Mark(ref)
		offer(ref, at, ok)
	}
	for i := range p.Frame.Bodies {
		if body := &p.Frame.Bodies[i]; len(body.Shapes) == 0 {
			offer(world.BodyRef(body.ID), body.Position, true)
		}
	}
	return best, found
}

// candidate is a shape whose bounding sphere the ray enters.
type candidate struct {
	body  *world.Body
	shape int
	entry float64
}

func (p *picker) candidates() []candidate {
	var found []candidate
	for i := range p.Frame.Bodies {
		body := &p.Frame.Bodies[i]
		center := p.lens.Relative(body.Position).Sub(p.sight.origin)
		along := center.Dot(p.sight.direction)
		aside := center.Sub(p.sight.direction.Mul(along)).Len()
		slack := p.slack(along)
		for j := range body.Shapes {
			reach := shapeReach(&body.Shapes[j]) + slack
			if aside <= reach && along > -reach && body.Pose.Finite() && p.Shows(world.BodyRef(body.ID)) {
				found = append(found, candidate{body, j, along - reach})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(a.entry, b.entry) })
	return found
}

// slack is the length that the pick's reach covers at a distance.
func (p *picker) slack(distance float64) float64 {
	return pickReach * p.Ratio() / p.lens.PixelsPerUnit(math.Abs(p.skipped+distance))
}

// shapeReach is no less than the distance from a body's origin to any point of
// its shape. It is loose, to be quick.
func shapeReach(shape *world.Shape) float64 {
	sum := func(v *world.Vec3) float64 { return math.Abs(v[0]) + math.Abs(v[1]) + math.Abs(v[2]) }
	size := sum(&shape.HalfExtents) + math.Abs(shape.Radius) + math.Abs(shape.HalfHeight)
	if shape.Type == world.Plane {
		return math.Inf(1)
	} else if shape.Mesh != nil {
		box := shape.Mesh.Bounds()
		size += sum(&box.Min) + sum(&box.Max)
	}
	if shape.Scale != (world.Vec3{1, 1, 1}) {
		size *= sum(&shape.Scale)
	}
	return sum(&shape.Position) + size + math.Abs(shape.Margin.Value)
}

func (p *picker) distanceTo(c candidate) float64 {
	shape := &c.body.Shapes[c.shape]
	pose := world.Pose{Position: p.lens.Relative(c.body.Position), Rotation: c.body.Rotation.Normalize()}.Mul(shape.Pose)
	switch {
	case !p.cutaway.Shapes[ShapeRef{c.body.ID, c.shape}]:
		return p.sight.into(pose).hitShape(shape, p.slack(c.entry)/2)
	case !IsSheet(shape):
		return miss
	}
	return p.sight.into(pose).hitMesh(shape.Mesh, shape.Scale, func(distance float64, normal world.Vec3) bool {
		return p.cutaway.Cuts(&p.lens, p.sight.at(distance), pose.Rotation.Rotate(normal))
	})
}

func (p *picker) wheels() {
	for _, vehicle := range p.Frame.Vehicles {
		chassis, ref := p.Frame.Body(vehicle.Body), world.BodyRef(vehicle.Body)
		for i := 0; chassis != nil && p.Shows(ref) && i < len(vehicle.Wheels); i++ {
			shape := WheelShape(&vehicle.Wheels[i])
			pose := world.Pose{Position: p.lens.Relative(chassis.Position), Rotation: chassis.Rotation.Normalize()}.Mul(shape.Pose)
			if distance := p.sight.into(pose).hitShape(&shape, 0); distance < p.nearest {
				p.offer(ref, -1, distance)
				p.hit.Wheel = world.Some(i)
			}
		}
	}
}

// Within lists the bodies and cloths that are drawn with their centre in a part of the picture.
func (v *View) Within(area image.Rectangle) (refs []world.Ref) {
	if v.Frame == nil {
		return nil
	}
	lens, cutaway := v.Camera.Lens(v.Size), v.Cutaway()
	add := func(ref world.Ref, center world.Vec3) {
		x, y, _, ok := lens.Project(center)
		if ok && image.Pt(int(x), int(y)).In(area.Canon()) && v.Shows(ref) && center.Sub(v.Section.Point).Dot(v.Section.Normal) <= 0 {
			refs = append(refs, ref)
		}
	}
	for i := range v.Frame.Bodies {
		if body := &v.Frame.Bodies[i]; !cutaway.Shapes[ShapeRef{body.ID, 0}] {
			add(world.BodyRef(body.ID), bodyExtent(body).Center())
		}
	}
	for i := range v.Frame.Cloths {
		add(world.Ref{Kind: world.KindCloth, ID: v.Frame.Cloths[i].ID}, v.Frame.Cloths[i].Bounds().Center())
	}
	return refs
}

func (p *picker) bodies() {
	sensor := candidate{entry: miss}
	for _, c := range p.candidates() {
		if c.entry > p.nearest {
			break
		}
		if distance := p.distanceTo(c); !c.body.Shapes[c.shape].Sensor {
			p.offer(world.BodyRef(c.body.ID), c.shape, distance)
		} else if distance < sensor.entry {
			sensor = candidate{c.body, c.shape, distance}
		}
	}
	behind := p.Frame.Body(p.hit.Ref.ID)
	if sensor.body != nil && (p.hit.Ref == world.Ref{} || behind != nil && behind.Motion == world.Static) {
		p.offer(world.BodyRef(sensor.body.ID), sensor.shape, sensor.entry)
	}
}

func (p *picker) cloths() {
	for i := range p.Frame.Cloths {
		cloth := &p.Frame.Cloths[i]
		ref := world.Ref{Kind: world.KindCloth, ID: cloth.ID}
		if !p.Shows(ref) {
			continue
		}
		point := func(index uint32) world.Vec3 { return p.lens.Relative(cloth.Points[index]) }
		for _, t := range cloth.Triangles {
			p.offer(ref, -1, p.sight.hitTriangle(point(t[0]), point(t[1]), point(t[2]), true))
		}
		if len(cloth.Triangles) == 0 {
			for _, link := range cloth.Links {
				p.offerSegment(ref, point(link[0]), point(link[1]))
			}
		}
	}
}

func (p *picker) casts() {
	drawn := p.Drawn(world.KindCast)
	for i := range p.Frame.Casts {
		if cast, ref := &p.Frame.Casts[i], (world.Ref{Kind: world.KindCast, ID: world.ID(i)}); drawn(ref) {
			p.offerSegment(ref, p.lens.Relative(cast.From), p.lens.Relative(CastEnd(cast)))
		}
	}
}

// offerSegment lets a line win over a surface that it lies on.
func (p *picker) offerSegment(ref world.Ref, a, b world.Vec3) {
	distance, gap := p.sight.nearSegment(a, b)
	if slack := p.slack(distance); distance > 0 && gap <= slack {
		p.offer(ref, -1, distance-slack+gap/2)
	}
}
