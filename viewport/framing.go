package viewport

import (
	"image"
	"math"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

const (
	// maxCoordinate is a distance from the origin that only a blow-up reaches.
	maxCoordinate = 1e12
	// outlierFactor is how many times the crowd's spread makes a body a stray.
	outlierFactor = 30
	// sceneryFactor is how many times the action's size static scenery may be and still be framed.
	sceneryFactor = 1.6
	// fallFactor is how many times its size the action may be from scenery and still be shown with it.
	fallFactor   = 10
	framePadding = 1.2
)

// FirstCamera frames what is interesting in a frame, which may be nil.
func FirstCamera(frame *world.Frame, size image.Point) Camera {
	if frame == nil {
		return defaultCamera(world.DefaultSettings())
	}
	view := View{Frame: frame, Camera: defaultCamera(frame.Settings), Size: size}
	if cluster := clusterOf(frame); len(cluster) > 0 {
		return view.clearViewOf(cluster)
	}
	return view.Framing(nil)
}

// ClipCamera frames what is interesting in any of some frames, such as a few
// from a range that is to be animated. There must be at least one.
func ClipCamera(frames []*world.Frame, size image.Point) Camera {
	boxes := lo.FlatMap(frames, func(frame *world.Frame, _ int) []world.Bounds { return (&View{Frame: frame}).interesting() })
	return defaultCamera(frames[0].Settings).fit(withoutOutliers(boxes), size, framePadding)
}

// Framing returns the view's camera moved to fit the objects. With none that has
// a place, it fits the crowd of shown bodies, and passes over strays and scenery
// that would dwarf them.
func (v *View) Framing(refs []world.Ref) Camera {
	if v.Frame == nil {
		return v.Camera
	}
	extents := lo.Map(refs, func(ref world.Ref, _ int) world.Bounds { return v.extent(ref) })
	if boxes := slices.DeleteFunc(extents, func(box world.Bounds) bool { return !box.Finite() }); len(boxes) > 0 {
		const context = 1.7 // leaves room to see what the selection touches
		return v.Camera.fit(boxes, v.Size, context)
	}
	return v.Camera.fit(v.interesting(), v.Size, framePadding)
}

// extent encloses an object, or is empty.
func (v *View) extent(ref world.Ref) world.Bounds {
	box := world.EmptyBounds()
	switch ref.Kind {
	case world.KindBody:
		if body := v.Frame.Body(ref.ID); body != nil {
			box = bodyExtent(body)
		}
	case world.KindCloth:
		if cloth := v.Frame.Cloth(ref.ID); cloth != nil {
			box = cloth.Bounds()
		}
	case world.KindJoint:
		if joint := v.Frame.Joint(ref.ID); joint != nil {
			for _, id := range []world.ID{joint.A, joint.B} {
				if body := v.Frame.Body(id); body != nil && body.Motion != world.Static {
					box = box.Union(bodyExtent(body))
				}
			}
			if at, ok := JointAnchor(v.Frame, joint); ok {
				box = box.Add(at)
			}
		}
		return box
	case world.KindCast:
		if cast := v.Frame.Cast(ref.ID); cast != nil {
			return box.Add(cast.From).Add(CastEnd(cast))
		}
		return box
	default:
		return box
	}
	if at, ok := v.Mark(ref); ok && !box.Finite() {
		return world.BoundsAround(at, world.Vec3{})
	}
	return box
}

// bodyExtent encloses a body's finite shapes, or failing those its origin.
func bodyExtent(body *world.Body) world.Bounds {
	box := world.EmptyBounds()
	if !body.Pose.Finite() {
		return box
	}
	for i := range body.Shapes {
		if part := body.Shapes[i].Bounds(body.Pose); part.Finite() {
			box = box.Union(part)
		}
	}
	if box.Empty() {
		return box.Add(body.Position)
	}
	return box
}

func (v *View) interesting() []world.Bounds {
	var moving, scenery []world.Bounds
	add := func(to *[]world.Bounds, box world.Bounds) {
		if box.Finite() && box.Min.Len() < maxCoordinate && box.Max.Len() < maxCoordinate {
			*to = append(*to, box)
		}
	}
	for i := range v.Frame.Bodies {
		switch body := &v.Frame.Bodies[i]; {
		case !v.Shows(world.BodyRef(body.ID)):
		case body.Motion == world.Static:
			add(&scenery, bodyExtent(body))
		default:
			add(&moving, bodyExtent(body))
		}
	}
	for i := range v.Frame.Cloths {
		if cloth := &v.Frame.Cloths[i]; v.Shows(world.Ref{Kind: world.KindCloth, ID: cloth.ID}) {
			add(&moving, cloth.Bounds())
		}
	}
	for _, at := range v.LastSeen {
		add(&moving, world.BoundsAround(at, world.Vec3{}))
	}
	casts := &scenery
	if len(moving) == 0 {
		casts = &moving
	}
	for i := range v.Frame.Casts {
		add(casts, world.EmptyBounds().Add(v.Frame.Casts[i].From).Add(CastEnd(&v.Frame.Casts[i])))
	}
	if len(moving) == 0 {
		moving, scenery = scenery, nil
	}
	return withScenery(withoutOutliers(moving), scenery)
}

// withScenery adds the scenery that is about the action's size, and a point of
// the nearest, which shows the floor that a body is falling to or has fallen through.
func withScenery(boxes, scenery []world.Bounds) []world.Bounds {
	action := union(boxes)
	center, size := action.Center(), action.Size().Len()
	var nearest world.Opt[world.Vec3]
	closest := size * fallFactor
	for _, box := range scenery {
		if box.Union(action).Size().Len() <= size*sceneryFactor {
			boxes = append(boxes, box)
		}
		point := center
		for axis := range point {
			point[axis] = min(max(point[axis], box.Min[axis]), box.Max[axis])
		}
		if distance := point.Sub(center).Len(); distance < closest {
			nearest, closest = world.Some(point), distance
		}
	}
	if nearest.Known {
		boxes = append(boxes, world.BoundsAround(nearest.Value, world.Vec3{}))
	}
	return boxes
}

// withoutOutliers drops the boxes that lie far from most, or are far bigger.
func withoutOutliers(boxes []world.Bounds) []world.Bounds {
	if len(boxes) == 0 {
		return nil
	}
	values := make([]float64, len(boxes))
	quantile := func(share float64, of func(world.Bounds) float64) float64 {
		for i, box := range boxes {
			values[i] = of(box)
		}
		slices.Sort(values)
		return values[int(share*float64(len(values)-1))]
	}
	var middle world.Vec3
	for axis := range 3 {
		middle[axis] = quantile(0.5, func(box world.Bounds) float64 { return box.Center()[axis] })
		// Of two medians, the one nearer the origin is less likely the stray.
		if upper := values[len(values)/2]; math.Abs(upper) < math.Abs(middle[axis]) {
			middle[axis] = upper
		}
	}
	reach := func(box world.Bounds) float64 { return box.Center().Sub(middle).Len() + box.Size().Len()/2 }
	limit := outlierFactor * quantile(0.6, reach)
	if limit == 0 {
		return boxes
	}
	return slices.DeleteFunc(boxes, func(box world.Bounds) bool { return reach(box) > limit })
}

func union(boxes []world.Bounds) world.Bounds {
	all := world.EmptyBounds()
	for _, box := range boxes {
		all = all.Union(box)
	}
	return all
}

// fit keeps the camera's direction, and finds the nearest eye that has every box in the picture.
func (c Camera) fit(boxes []world.Bounds, size image.Point, padding float64) Camera {
	all := union(boxes)
	if !all.Finite() || !world.Finite(all.Center()) {
		return c
	}
	c.Target = all.Center()
	right, up, forward := c.Axes()
	tanY := math.Tan(c.FovY/2) / padding
	tanX := tanY * float64(max(size.X, 1)) / float64(max(size.Y, 1))
	axes, tans := [2]world.Vec3{right, up}, [2]float64{tanX, tanY}
	var high, low [2]float64
	distance := 0.0
	for i, axis := range axes {
		// Slide each of two opposite sides of the view in, until it touches a box.
		lean := forward.Mul(tans[i])
		if c.Flat {
			lean = world.Vec3{}
		}
		high[i], low[i] = support(boxes, c.Target, axis.Sub(lean)), support(boxes, c.Target, axis.Mul(-1).Sub(lean))
		distance = max(distance, (high[i]+low[i])/2/tans[i])
	}
	// A lone body that fills the picture tells nothing of where it is.
	if distance = max(distance, 2.4*meanSize(boxes)); distance > 0 && distance < maxDistance {
		for i, axis := range axes { // off centre only as far as it must be
			c.Target = c.Target.Add(axis.Mul(max(high[i]-distance*tans[i], 0) - max(low[i]-distance*tans[i], 0)))
		}
		c.Distance = clampDistance(distance)
	}
	return c
}

// meanSize passes over points.
func meanSize(boxes []world.Bounds) float64 {
	var total, count float64
	for _, box := range boxes {
		if size := box.Size().Len(); size > 0 {
			total, count = total+size, count+1
		}
	}
	return total / max(count, 1)
}

// support is how far the boxes reach from a point along a direction.
func support(boxes []world.Bounds, from, direction world.Vec3) float64 {
	farthest := math.Inf(-1)
	for _, box := range boxes {
		reach := 0.0
		for axis, share := range direction {
			reach += max(share*(box.Min[axis]-from[axis]), share*(box.Max[axis]-from[axis]))
		}
		farthest = max(farthest, reach)
	}
	return farthest
}
