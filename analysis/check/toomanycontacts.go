package check

func init() {
	register(rule{
		Kind:  Kind{"too-many-contacts", Warning, "Too many contacts", 200, "the contacts of one body"},
		needs: []need{needContacts},
		touch: func(s *scene, t touch) {
			t.a.contacts += int32(len(t.contacts))
			t.b.contacts += int32(len(t.contacts))
		},
		frame: func(s *scene) {
			for i := 0; i < len(s.tracks) && float64(len(s.frame.Contacts)) > s.limit; i++ {
				b := s.at(i)
				if float64(b.contacts) <= s.limit || !b.dynamic || b.Asleep {
					continue
				}
				s.foundOn(b, "shapes").say("%v has %d contacts. The frame rate will drop while it is awake.", b, b.contacts).
					hint("Give it, or what it lies on, fewer and simpler shapes, or filter out the small things that touch it.")
			}
		},
	})
}
