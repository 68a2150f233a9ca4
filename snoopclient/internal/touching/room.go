package touching

import (
	"sync/atomic"

	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
)

// BodyRoom has whichever core finishes its part of a decode first clear the next frame's list of bodies.
type BodyRoom struct {
	now, next []world.Body
	count     int
}

// Beside is [memory.Snapshot.Beside] for a main that calls [BodyRoom.Take].
func (r *BodyRoom) Beside(from *memory.Snapshot, main func(), side func(*memory.Snapshot)) {
	r.now, r.next = r.next, nil
	var claimed atomic.Bool
	claimed.Store(from.Cost().Cores == 1)
	count := r.count
	prepare := func() {
		if !claimed.Swap(true) {
			r.next = make([]world.Body, 0, count)
		}
	}
	from.Beside(func() { main(); prepare() }, func(from *memory.Snapshot) { side(from); prepare() })
}

// Take returns an empty list with cleared room for that many bodies.
func (r *BodyRoom) Take(count int) []world.Body {
	list := r.now
	if r.now, r.count = nil, count; list == nil || cap(list) < count {
		return make([]world.Body, 0, count)
	}
	return list
}
