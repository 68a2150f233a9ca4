package gltf

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
	"github.com/physbed/physbed/world/rules"
	"github.com/samber/lo"
)

// gravityField is OMI_physics_gravity, of the world or of a trigger.
type gravityField struct {
	Gravity   float64     `json:"gravity"`
	Direction *world.Vec3 `json:"direction"`
	Type      string      `json:"type"`
	Priority  float64     `json:"priority"`
	Replace   bool        `json:"replace"`
	Stop      bool        `json:"stop"`

	Directional, Point, Disc, Torus, Line, Shaped gravityDetails
}

type gravityDetails struct {
	Direction    *world.Vec3 `json:"direction"`
	UnitDistance float64     `json:"unitDistance"`
	Radius       *float64    `json:"radius"`
	Points       []float64   `json:"points"`
	Shape        *int        `json:"shape"`
}

type gravityVolume struct {
	*gravityField
	trigger *world.Body
}

var down = world.Vec3{0, -1, 0}

func (im *importer) worldGravity() world.Vec3 {
	if field := im.doc.Extensions.OMIGravity; field != nil {
		return lo.FromPtrOr(field.Direction, down).Mul(field.Gravity)
	}
	return earthGravity
}

func (im *importer) findGravityVolumes() {
	for i := range im.doc.Nodes {
		if field := im.doc.Nodes[i].Extensions.OMIGravity; field != nil && im.bodyOf[i] != nil {
			im.volumes = append(im.volumes, gravityVolume{field, im.bodyOf[i]})
		}
	}
	slices.SortStableFunc(im.volumes, func(a, b gravityVolume) int { return cmp.Compare(b.Priority, a.Priority) })
}

// gravityOn adds up the volumes that a body overlaps, and then the world's gravity.
func (im *importer) gravityOn(body *world.Body) (sum world.Vec3) {
	settings := im.frame.Settings
	sees := func(trigger, shape *world.Shape) bool {
		return trigger.Sensor && rules.Passes(settings, trigger, shape)
	}
	for _, volume := range im.volumes {
		if body.Motion != world.Dynamic || im.spend(len(volume.Line.Points)+8*len(body.Shapes)*len(volume.trigger.Shapes)+1) != nil {
			break
		}
		im.warnings.Add("each body has the gravity of the volumes that it starts in, and keeps that when it moves in the sandbox")
		if geom.BodyDistance(volume.trigger, body, 1, sees) > 0 {
			continue
		}
		if volume.Replace {
			sum = world.Vec3{}
		}
		pull := im.pull(volume.gravityField, volume.trigger.Inverse().Apply(body.WorldCenterOfMass()))
		if sum = sum.Add(volume.trigger.Rotation.Rotate(pull)); volume.Stop {
			return sum
		}
	}
	return sum.Add(settings.Gravity.Value)
}

// pull is a field's acceleration at a point, both in the volume's space.
func (im *importer) pull(field *gravityField, at world.Vec3) world.Vec3 {
	var nearest world.Vec3
	details, flat := field.Point, world.Vec3{at[0], 0, at[2]}
	switch strings.ToLower(field.Type) {
	case "point":
	case "disc":
		details = field.Disc
		nearest = flat.Mul(min(1, lo.FromPtrOr(details.Radius, 1)/flat.Len()))
	case "torus":
		details = field.Torus
		nearest = flat.Mul(lo.FromPtrOr(details.Radius, 1) / flat.Len())
	case "line":
		details = field.Line
		nearest = nearestOnLine(details.Points, at)
	case "shaped":
		details = field.Shaped
		nearest = im.nearestOnShape(details.Shape, at)
	default:
		return lo.FromPtrOr(field.Directional.Direction, down).Mul(field.Gravity)
	}
	towards, strength := nearest.Sub(at), field.Gravity
	if details.UnitDistance > 0 {
		strength *= details.UnitDistance * details.UnitDistance / towards.LenSqr()
	}
	if pull := towards.Mul(strength / towards.Len()); world.Finite(pull) {
		return pull
	}
	return world.Vec3{}
}

func nearestOnLine(points []float64, at world.Vec3) world.Vec3 {
	nearest, least := at, math.Inf(1)
	for ; len(points) >= 6; points = points[3:] {
		start := world.Vec3(points)
		along := world.Vec3(points[3:]).Sub(start)
		point := start.Add(along.Mul(min(max(at.Sub(start).Dot(along)/along.LenSqr(), 0), 1)))
		if distance := point.Sub(at).Len(); distance < least {
			nearest, least = point, distance
		}
	}
	return nearest
}

// nearestOnShape follows the slope of the distance to the shape.
func (im *importer) nearestOnShape(index *int, at world.Vec3) world.Vec3 {
	shape, err := im.geometry(&collider{Shape: cmp.Or(index, new(-1))}, true)
	if err != nil {
		im.warnings.Add("a gravity volume pulls nowhere: %v", err)
		return at
	}
	point := world.NewShape(world.Sphere)
	distance := func(p world.Vec3) float64 {
		return geom.Distance(&point, world.At(p), &shape, world.At(world.Vec3{}), math.MaxFloat32)
	}
	var slope world.Vec3
	for i := range slope {
		var step world.Vec3
		step[i] = 0.01
		slope[i] = distance(at.Add(step)) - distance(at.Sub(step))
	}
	return at.Sub(slope.Normalize().Mul(distance(at)))
}
