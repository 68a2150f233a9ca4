package bullet

import (
	"slices"

	"github.com/physbed/physbed/snoopclient/engine"
	"github.com/physbed/physbed/world"
)

// mostPairs bounds the manifolds and the pairs of one frame.
const mostPairs = 16 * world.MaxBodies

// contactState remembers whose each manifold and pair was. Their lists seldom
// change order, so this saves nearly every lookup by address.
type contactState struct {
	members          uint64 // a digest of the objects that the memory holds for
	manifolds, pairs []couple
	contacts         int // in the last frame
}

type couple struct {
	a, b uint64
	ids  world.Pair
}

func (c *contactState) setMembers(members uint64) {
	if members != c.members {
		c.members, c.manifolds, c.pairs = members, c.manifolds[:0], c.pairs[:0]
	}
}

func resized(couples []couple, count int) []couple {
	if count <= len(couples) {
		return couples[:count]
	}
	return append(couples, make([]couple, count-len(couples))...)
}

// borrowList returns the items of the btAlignedObjectArray at an address.
func (r *reader) borrowList(address uint64, itemSize int, what string) (items []byte, ok bool) {
	at := &r.at.array
	if address == 0 {
		return nil, false
	}
	if header := r.from.Borrow(address, max(at.size+4, at.capacity+4, at.data+pointerSize)); header != nil {
		count := int(engine.Int32(header, at.size))
		if count == 0 {
			return nil, true
		}
		if count <= min(mostPairs, int(engine.Int32(header, at.capacity))) {
			items = r.from.Borrow(engine.Pointer(header, at.data), count*itemSize)
		}
	}
	if items == nil {
		r.notes.Add("the list of %s can't be read", what)
	}
	return items, items != nil
}

func (r *reader) readContacts() {
	if list, ok := r.borrowList(r.manifoldList, pointerSize, "contact manifolds"); ok {
		r.readManifolds(list)
	}
	if list, ok := r.borrowList(r.pairList, r.at.pair.Size, "pairs"); ok {
		r.readPairs(list)
	}
}

func (r *reader) readManifolds(list []byte) {
	at, real, state := &r.at.manifold, r.at.real, &r.touching
	state.manifolds = resized(state.manifolds, len(list)/pointerSize)
	contacts := make([]world.Contact, 0, state.contacts+state.contacts/32+16)
	fits := len(list) == 0
	for i := range state.manifolds {
		if i+lookAhead < len(state.manifolds) {
			r.from.WillBorrow(engine.Pointer(list, (i+lookAhead)*pointerSize), at.Size)
		}
		data := r.from.Borrow(engine.Pointer(list, i*pointerSize), at.Size)
		if data == nil || uint32(engine.Int32(data, at.count)) > uint32(at.capacity) {
			r.notes.Add("contact manifold %d is unreadable", i)
			continue
		}
		fits = fits || int(engine.Int32(data, at.index)) == i
		count := int(engine.Int32(data, at.count))
		if count == 0 {
			continue
		}
		known := &state.manifolds[i]
		if a, b := engine.Pointer(data, at.bodyA), engine.Pointer(data, at.bodyB); a != known.a || b != known.b || a == 0 {
			*known = couple{a, b, world.Pair{A: r.idAt(a), B: r.idAt(b)}}
		}
		if known.ids.A == world.NoBody || known.ids.B == world.NoBody {
			continue // of another world that shares the dispatcher, or of a body that has just left
		}
		first := len(contacts)
		contacts = slices.Grow(contacts, count)[:first+count]
		for p := range count {
			point, contact := data[at.points+p*at.stride:], &contacts[first+p]
			contact.A, contact.B = known.ids.A, known.ids.B
			real.ReadVec3(&contact.Position, point, at.position)
			real.ReadVec3(&contact.Normal, point, at.normal)
			contact.Depth, contact.Impulse = world.Some(-real.Real(point, at.distance)), world.Some(real.Real(point, at.impulse))
		}
	}
	if !fits {
		r.notes.Add("contacts are left out: no manifold knows its own index, so the layout of btPersistentManifold may be wrong")
		return
	}
	r.frame.Contacts, state.contacts = contacts, len(contacts)
}

func (r *reader) readPairs(list []byte) {
	at, state := &r.at.pair, &r.touching
	state.pairs = resized(state.pairs, len(list)/at.Size)
	pairs := make([]world.Pair, 0, len(state.pairs))
	for i := range state.pairs {
		known := &state.pairs[i]
		if a, b := engine.Pointer(list, i*at.Size+at.proxyA), engine.Pointer(list, i*at.Size+at.proxyB); a != known.a || b != known.b || a == 0 {
			*known = couple{a, b, world.Pair{A: r.clientOf(a), B: r.clientOf(b)}}
		}
		if known.ids.A != world.NoBody && known.ids.B != world.NoBody {
			pairs = append(pairs, known.ids)
		}
	}
	r.frame.Pairs = pairs
}

func (r *reader) clientOf(proxy uint64) world.ID {
	if data := r.from.Keep(proxy, r.at.proxy.Size); data != nil {
		return r.idAt(engine.Pointer(data, r.at.proxy.client))
	}
	return world.NoBody
}
