// Package touching gathers a frame's contacts and pairs before its bodies have
// their ids, so that the two can be decoded at once. Of physbed it imports only
// world, memory, prefetch and unzeroed.
package touching

import (
	"slices"

	"github.com/physbed/physbed/snoopclient/internal/prefetch"
	"github.com/physbed/physbed/snoopclient/internal/unzeroed"
	"github.com/physbed/physbed/world"
)

const contactsAhead = 16

// Apart keeps what two cores write off one cache line, which they would otherwise pass back and forth.
type Apart [128]byte

// List is an engine's list of couples of bodies. It seldom changes order, so the
// ids that each place had in the last frame save nearly every look-up.
type List struct {
	couples  []couple
	count    int
	members  uint64
	contacts []world.Contact
	room     int
	// settled says that every couple has the ids of two bodies.
	settled bool
}

type couple struct {
	a, b   uint64
	ids    world.Pair
	points int32
	known  bool // ids are those of a and b
}

// Begin starts a frame, or starts it again.
func (l *List) Begin() { l.count, l.contacts = 0, unzeroed.Contacts(l.room) }

// Add adds a couple, by any two keys of the adapter's. It returns that many
// contacts, whose fields but A and B the caller must all set.
func (l *List) Add(a, b uint64, points int) []world.Contact {
	prefetch.Spare(l.contacts, contactsAhead, points)
	ids := l.AddUnset(a, b, points)
	added := l.contacts[len(l.contacts)-points:]
	for i, idA, idB := 0, ids.A, ids.B; i < len(added); i++ {
		added[i].A, added[i].B = idA, idB
	}
	return added
}

// AddUnset is [List.Add] for a caller that sets the contacts among [List.Points], and their A and B too, from ids.
func (l *List) AddUnset(a, b uint64, points int) (ids *world.Pair) {
	if l.count == len(l.couples) {
		l.couples, l.settled = append(l.couples, couple{}), false
	}
	c, first := &l.couples[l.count], len(l.contacts)
	l.count++
	if c.points = int32(points); c.a != a || c.b != b {
		c.a, c.b, c.known, l.settled = a, b, false, false
	}
	if first+points > cap(l.contacts) {
		l.contacts = slices.Grow(l.contacts, points)
	}
	l.contacts = l.contacts[:first+points]
	return &c.ids
}

// Points are the contacts that have been added.
func (l *List) Points() []world.Contact { return l.contacts }

// Finish returns the contacts, without those of a key that is no body. members
// is a digest that changes whenever an answer of idOf does.
func (l *List) Finish(members uint64, idOf func(key uint64) world.ID) []world.Contact {
	contacts := l.contacts
	l.couples, l.contacts, l.room = l.couples[:l.count], nil, len(contacts)+len(contacts)/32
	if !l.settled || members != l.members {
		l.settled, l.members = l.identify(contacts, members == l.members, idOf), members
	}
	if !l.settled {
		contacts = slices.DeleteFunc(contacts, func(c world.Contact) bool { return c.A == world.NoBody || c.B == world.NoBody })
	}
	return slices.Clip(contacts)
}

// identify reports whether all keys are bodies.
func (l *List) identify(contacts []world.Contact, sameMembers bool, idOf func(key uint64) world.ID) bool {
	all := true
	for i := range l.couples {
		c := &l.couples[i]
		if !c.known || !sameMembers {
			if ids := (world.Pair{A: idOf(c.a), B: idOf(c.b)}); ids != c.ids {
				c.ids = ids
				for at := range c.points {
					contacts[at].A, contacts[at].B = ids.A, ids.B
				}
			}
			c.known = true
		}
		contacts, all = contacts[c.points:], all && c.ids.A != world.NoBody && c.ids.B != world.NoBody
	}
	return all
}

// Pairs returns the couples of a finished list whose keys are both bodies.
func (l *List) Pairs() []world.Pair {
	pairs := make([]world.Pair, 0, len(l.couples))
	for i := range l.couples {
		if ids := l.couples[i].ids; ids.A != world.NoBody && ids.B != world.NoBody {
			pairs = append(pairs, ids)
		}
	}
	return pairs
}
