package check

import (
	"strings"

	"github.com/samber/lo"
)

func init() {
	register(rule{
		Kind: Kind{Code: "rotation-locked", Severity: Info, Title: "Can't turn"},
		definition: func(s *scene, b body) {
			if !b.dynamic || s.welded(b) || s.frame.Character(b.ID) != nil || !b.Inertia.Known || s.settings.Dimensions == 2 || b.massless() || b.infiniteMass() {
				return
			}
			axes := lo.Filter([]string{"X", "Y", "Z"}, func(_ string, i int) bool { return b.Inertia.Value[i] == 0 })
			if len(axes) == 0 {
				return
			}
			s.foundOn(b, "inertia").say("%v has zero inertia about %v, so it can't turn that way. It will slide where it should roll or tip.", b, strings.Join(axes, ", ")).
				hint("That suits a character. Otherwise work out its inertia from its shape when you give it a mass.")
		},
	})
}
