package sketch

import (
	"math"

	"github.com/physbed/physbed/viewport"
	"github.com/physbed/physbed/viewport/internal/palette"
	"github.com/physbed/physbed/world"
)

var unitAxes = [3]world.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}

func (s *Sketch) joints() {
	refAt := func(i int) world.Ref { return world.Ref{Kind: world.KindJoint, ID: s.frame.Joints[i].ID} }
	all := s.view.Overlays.Has(viewport.Joints)
	for _, near := range s.nearest(len(s.frame.Joints), maxJoints, "joints", func(i int) (world.Vec3, float64, bool) {
		if !all && !s.emphasised[refAt(i)] || !s.view.Shows(refAt(i)) {
			return world.Vec3{}, 0, false
		}
		at, ok := viewport.JointAnchor(s.frame, &s.frame.Joints[i])
		return at, s.top.span(at, 60), ok
	}) {
		s.joint(&s.frame.Joints[near.index], refAt(near.index))
	}
}

func (s *Sketch) joint(joint *world.Joint, ref world.Ref) {
	anchor, _ := viewport.JointAnchor(s.frame, joint)
	a, b, framed := s.frame.JointFrames(joint)
	size := s.top.span(anchor, 20)
	if s.emphasised[ref] {
		size = s.top.span(anchor, 55)
	}
	if s.emphasised[ref] || !framed {
		for _, id := range []world.ID{joint.A, joint.B} {
			if body := s.frame.Body(id); body != nil {
				s.top.colored(palette.Fade(s.theme.Guide, 0.6)).wide(1).line(anchor, body.Position)
			}
		}
	}
	if framed && !joint.Disabled {
		s.limits(joint, a, b, size)
		for axis, color := range palette.Axes {
			s.top.colored(color).wide(2).line(a.Position, a.Apply(unitAxes[axis].Mul(0.7*size)))
			s.top.colored(palette.Mix(color, palette.Paper, 0.4)).wide(1).line(b.Position, b.Apply(unitAxes[axis].Mul(1.15*size)))
		}
		gap := s.top.colored(palette.Limit)
		if joint.Type == world.FixedJoint || joint.Type == world.BallJoint || joint.Type == world.HingeJoint || joint.Type == world.ConeJoint {
			gap = gap.colored(palette.Fault).wide(2.5) // these should have none
		}
		gap.line(a.Position, b.Position)
	}
	s.penFor(s.top, ref, 0).dot(anchor, 6)
}

func (s *Sketch) limits(joint *world.Joint, a, b world.Pose, size float64) {
	p := s.top.colored(palette.Limit).wide(1.3)
	switch {
	case joint.Type == world.HingeJoint:
		p.turnLimits(a, 0, joint.Limits.Or([2]float64{-math.Pi, math.Pi}), size)
	case joint.Type == world.SliderJoint && joint.Limits.Known:
		p.travelLimits(a.Position, a.Rotation.Rotate(unitAxes[0]), joint.Limits.Value)
	case joint.Type == world.DistanceJoint && joint.Limits.Known:
		p.travelLimits(a.Position, b.Position.Sub(a.Position).Normalize(), joint.Limits.Value)
	case len(joint.Axes) != 6:
	case joint.Type == world.ConeJoint:
		p.swingLimits(a, joint.Axes[4].Limits, joint.Axes[5].Limits, size)
		if twist := joint.Axes[3].Limits; twist.Known {
			p.turnLimits(a, 0, twist.Value, 0.6*size)
		}
	default:
		for i, axis := range joint.Axes {
			switch limits := axis.Limits.Value; {
			case limits[0] == limits[1]: // free or locked
			case i < 3:
				p.travelLimits(a.Position, a.Rotation.Rotate(unitAxes[i]), limits)
			default:
				p.colored(palette.Mix(palette.Axes[i-3], palette.Limit, 0.3)).turnLimits(a, i-3, limits, size)
			}
		}
	}
}

// turnLimits draws the fan that the next axis may sweep about one of a frame's axes.
func (p pen) turnLimits(frame world.Pose, axis int, limits [2]float64, radius float64) {
	at := func(angle float64) world.Vec3 {
		sin, cos := math.Sincos(angle)
		return frame.Apply(unitAxes[(axis+1)%3].Mul(radius * cos).Add(unitAxes[(axis+2)%3].Mul(radius * sin)))
	}
	if limits[1]-limits[0] >= 2*math.Pi || limits[0] > limits[1] {
		p.curve(0, 2*math.Pi, at)
		return
	}
	p.curve(limits[0], limits[1], at)
	p.line(frame.Position, at(limits[0]))
	p.line(frame.Position, at(limits[1]))
}

func (p pen) travelLimits(origin, direction world.Vec3, limits [2]float64) {
	low, high := origin.Add(direction.Mul(limits[0])), origin.Add(direction.Mul(limits[1]))
	p.line(low, high)
	p.dot(low, 4)
	p.dot(high, 4)
}

// swingLimits draws the cone that a frame's X axis may stay within.
func (p pen) swingLimits(frame world.Pose, aboutY, aboutZ world.Opt[[2]float64], length float64) {
	if !aboutY.Known && !aboutZ.Known {
		return
	}
	reach := func(limits world.Opt[[2]float64], share float64) float64 {
		l := limits.Or([2]float64{-math.Pi, math.Pi})
		return (l[0]+l[1])/2 + share*(l[1]-l[0])/2
	}
	at := func(angle float64) world.Vec3 {
		y, z := reach(aboutY, math.Cos(angle)), reach(aboutZ, math.Sin(angle))
		swing := max(math.Hypot(y, z), 1e-9)
		sin, cos := math.Sincos(swing)
		return frame.Apply(world.Vec3{cos, sin * z / swing, -sin * y / swing}.Mul(length))
	}
	p.curve(0, 2*math.Pi, at)
	for quarter := range 4 {
		p.line(frame.Position, at(float64(quarter)*math.Pi/2))
	}
}
