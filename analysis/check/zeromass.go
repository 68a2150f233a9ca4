package check

func init() {
	register(rule{
		Kind:  Kind{Code: "zero-mass", Severity: Error, Title: "No mass"},
		needs: []need{needMasses},
		definition: func(s *scene, b body) {
			if !b.dynamic || !b.massless() || b.Mass.Value == 0 && isFrame(s, b) {
				return
			}
			s.foundOn(b, "mass").say("%v is dynamic, but its mass is %v. It will hang still, or shoot off at the first touch.", b, b.Mass.Value).
				hint("Give it a mass above zero" + s.engine.Call("mass") + ", or make it static or kinematic.")
		},
	})
}

func (b body) massless() bool { return b.Mass.Known && b.Mass.Value <= 0 }

// isFrame reports whether a body only marks a place: it is fixed to another, or is a bare link between two joints of a multibody.
func isFrame(s *scene, b body) bool {
	joints := s.frame.JointsOf(b.ID)
	return s.welded(b) || len(b.Shapes) == 0 && len(joints) > 1 && s.frame.Joints[joints[0]].Articulated
}
