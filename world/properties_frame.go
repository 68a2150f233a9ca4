package world

import (
	"maps"
	"slices"

	"github.com/physbed/physbed/world/prop"
)

func (s *sheet) world() {
	f, settings := s.frame, s.frame.Settings
	s.text("engine", "Engine", settings.Engine).readOnly()
	s.text("up", "Up", string(settings.Up)).readOnly()
	s.number("metersPerUnit", "Metres per unit", settings.MetersPerUnit).readOnly()
	s.integer("floatBits", "Float bits", int64(settings.FloatBits)).readOnly()
	s.integer("dimensions", "Dimensions", int64(settings.Dimensions)).readOnly()
	s.text("consistency", "Consistency", string(f.Consistency)).readOnly()
	s.category = CategoryMotion
	s.maybeVector("gravity", "Gravity", settings.Gravity).unit(s.length("/s²"))
	s.maybeNumber("dt", "Time step", f.Dt).unit("s")
	s.maybeNumber("time", "Time", f.Time).unit("s").readOnly()
	s.maybeInteger("step", "Step", Opt[int]{int(f.Step.Value), f.Step.Known}).readOnly()
	s.maybeInteger("subSteps", "Sub-steps", settings.SubSteps).between(1, 20)
	s.maybeInteger("solverIterations", "Solver iterations", settings.SolverIterations).between(1, 200)
	s.maybeNumber("maxLinearSpeed", "Speed limit", settings.MaxLinearSpeed).unit(s.length("/s")).readOnly()
	s.category = CategoryCollision
	s.text("filterRule", "Filter rule", string(settings.FilterRule)).doc("both, either or custom")
	s.maybeNumber("bounceThreshold", "Bounces above", settings.BounceThreshold).unit(s.length("/s")).readOnly()
	if settings.Capacity != nil {
		s.add("capacity", "Capacity", s.part("", func(s *sheet) {
			for _, name := range slices.Sorted(maps.Keys(settings.Capacity)) {
				s.integer(name, "", int64(settings.Capacity[name])).readOnly()
			}
		})).readOnly()
	}
	s.finish(slices.Concat(settings.Extra, f.Extra), f.Raw)
}

var axisLabels = [...]string{"along X", "along Y", "along Z", "about X", "about Y", "about Z"}

func (s *sheet) joint(j *Joint) {
	s.identity(j.ID, j.Name, "", "")
	s.choice("type", "Type", int(j.Type), jointNames).readOnly()
	s.text("class", "Class", j.Class).readOnly()
	s.bodyLink("a", "Body A", j.A)
	s.bodyLink("b", "Body B", j.B)
	s.flag("enabled", "Enabled", !j.Disabled)
	s.category = CategoryMotion
	s.jointFrame("frameA", "Frame on A", j.FrameA)
	s.jointFrame("frameB", "Frame on B", j.FrameB)
	if a, b, ok := s.frame.JointFrames(j); ok {
		s.number("separation", "Anchors apart", a.Position.Sub(b.Position).Len()).unit(s.length("")).readOnly()
	}
	s.jointAxis(j.JointAxis, j.Type != SliderJoint && j.Type != DistanceJoint)
	if len(j.Axes) == len(axisLabels) {
		s.list("axes", "Axes", len(j.Axes), func(i int) prop.Node {
			node := s.part(j.Axes[i].freedom(), func(s *sheet) { s.jointAxis(j.Axes[i], i >= 3) })
			node.Label = axisLabels[i]
			return node
		})
	}
	s.maybeNumber("impulse", "Impulse", j.Impulse).readOnly()
	s.maybeNumber("breakImpulse", "Breaks at impulse", j.BreakImpulse)
	s.category = CategoryCollision
	s.flag("collideConnected", "A and B collide", j.CollideConnected)
	s.finish(j.Extra, j.Raw)
}

func (a JointAxis) freedom() string {
	switch {
	case !a.Limits.Known:
		return "free"
	case a.Limits.Value[0] == a.Limits.Value[1]:
		return "locked"
	}
	return "limited"
}

func (s *sheet) jointFrame(name, label string, frame Opt[Pose]) {
	if frame.Known {
		s.add(name, label, s.part("", func(s *sheet) { s.pose(frame.Value) }))
	}
}

func (s *sheet) jointAxis(axis JointAxis, turns bool) {
	unit := s.length("")
	if turns {
		unit = "rad"
	}
	if axis.Limits.Known {
		s.value("limits", "Limits", prop.VectorValue(axis.Limits.Value[:]...)).unit(unit)
	}
	s.maybeNumber("stiffness", "Stiffness", axis.Stiffness)
	s.maybeNumber("damping", "Damping", axis.Damping)
	s.maybeNumber("target", "Rests at", axis.Target).unit(unit)
	s.maybeNumber("motorSpeed", "Motor speed", axis.MotorSpeed).unit(unit + "/s")
	s.maybeNumber("motorForce", "Motor force", axis.MotorForce)
}

func (s *sheet) cast(c *Cast) {
	s.text("tag", "Tag", c.Tag)
	s.caller(c.Caller)
	s.vector("from", "From", c.From).unit(s.length(""))
	s.vector("to", "To", c.To).unit(s.length(""))
	s.number("length", "Length", c.To.Sub(c.From).Len()).unit(s.length(""))
	switch hit := c.Hit; {
	case c.Pending:
		s.text("result", "Result", "still running")
	case hit == nil:
		s.text("result", "Result", "hit nothing")
	default:
		s.bodyLink("result", "Result", hit.Body)
		s.add("hit", "Hit", s.part("", func(s *sheet) {
			s.bodyLink("body", "Body", hit.Body)
			s.number("fraction", "Fraction of the way", hit.Fraction)
			s.maybeVector("position", "Position", hit.Position).unit(s.length(""))
			s.vector("normal", "Normal", hit.Normal)
			s.extra(hit.Extra)
		}))
	}
	s.category = CategoryCollision
	s.filter(c.Group, c.Mask)
	s.bodyLinks("ignores", "Ignores", c.Ignores)
	if c.Shape != nil {
		s.category = CategoryShapes
		s.add("shape", "Swept shape", s.shapePart(c.Shape))
	}
	s.finish(c.Extra, prop.Object{})
	for i := range s.nodes {
		s.nodes[i].ReadOnly = true
	}
}
