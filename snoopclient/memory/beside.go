package memory

// worthACore is the least burst whose decoding outlasts the waking of another core.
const worthACore = 128 << 10

// Beside runs two parts of a decode, at once if [Snapshot.SpareCore] allows.
// side must share nothing that main changes, and read only by Keep and Borrow of
// the snapshot that it is given. If it asks for something that the burst lacks,
// it gets nil, and is run again from the start when main has finished.
func (s *Snapshot) Beside(main func(), side func(from *Snapshot)) {
	if !s.SpareCore || s.replanning || s.kept.size+s.lent.size < worthACore {
		main()
		side(s)
		return
	}
	view := &Snapshot{kept: s.kept.view(), lent: s.lent.view(), burstOnly: true}
	done := make(chan struct{})
	go func() {
		defer close(done)
		side(view)
	}()
	main()
	<-done
	if view.lacked {
		side(s)
	}
}

func (p *plan) view() plan { return plan{spans: p.spans, blocks: p.blocks} }
