package check

import (
	"github.com/physbed/physbed/world"
)

func init() {
	register(rule{
		Kind: Kind{Code: "joint-immovable", Severity: Warning, Title: "Joint that can't move"},
		joint: func(s *scene, j link) {
			immovable := func(id world.ID, b body) bool {
				return id == world.NoBody || b.Body != nil && b.Motion != world.Dynamic
			}
			if !immovable(j.A, j.a) || !immovable(j.B, j.b) || j.Articulated && j.Type == world.FixedJoint || s.settings.CollisionOnly {
				return
			}
			if j.A == world.NoBody && j.B == world.NoBody {
				return // a constraint whose bodies could not be read, such as a vehicle's
			}
			s.foundAt(j.Joint, "").say("%v joins %v and %v, and neither is dynamic. Nothing will move, and some engines make a NaN of it.", j, s.nameOf(j.A), s.nameOf(j.B)).
				hint("Make the part that should move dynamic, with a mass above zero, or remove the joint.")
		},
	})
}
