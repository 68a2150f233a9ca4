// Package room makes room in a frame's lists. Of physbed it imports only world and memory.
package room

import (
	"slices"
	"sync/atomic"

	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
)

// Bodies has whichever core finishes its part of a decode first clear the next frame's list of bodies.
type Bodies struct {
	now, next []world.Body
	count     int
}

// Beside is [memory.Snapshot.Beside] for a main that calls [Bodies.Take].
func (r *Bodies) Beside(from *memory.Snapshot, main func(), side func(*memory.Snapshot)) {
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
func (r *Bodies) Take(count int) []world.Body {
	list := r.now
	if r.now, r.count = nil, count; list == nil || cap(list) < count {
		return make([]world.Body, 0, count)
	}
	return list
}

// Extend adds a zero item to a list whose spare room is still zero, as that of a new one is.
func Extend[T any](list *[]T) *T {
	n := len(*list)
	if n == cap(*list) {
		*list = slices.Grow(*list, n/2+1)
	}
	*list = (*list)[:n+1]
	return &(*list)[n]
}
