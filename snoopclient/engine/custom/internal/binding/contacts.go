package binding

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/physbed/physbed/snoopclient/internal/prefetch"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
)

const (
	contactPiece = 64 // so many stay in the nearest cache
	contactShare = 16 * contactPiece
	manyContacts = 4096 // so many take longer than waking another core
)

type contactKind struct {
	values   setters[contact]
	pointers []bodyPointer
	// plain says that the loop's items have all of the values, and as floats.
	plain  bool
	ends   setters[world.Pair]
	floats floatContact
}

// growContacts returns new contacts that hold anything.
func (p *Program) growContacts(count int) []contact {
	first := len(p.frame.Contacts)
	p.frame.Contacts = slices.Grow(p.frame.Contacts, count)[:first+count]
	return p.frame.Contacts[first:]
}

func blank(contacts []contact) []contact {
	clear(contacts)
	for i := range contacts {
		contacts[i].A, contacts[i].B = world.NoBody, world.NoBody
	}
	return contacts
}

// addContacts adds one for each of a loop's items.
func (p *Program) addContacts(k *contactKind, item *anchor, items memory.Range) {
	added := p.growContacts(len(items.Data) / item.size)
	// Each core takes the next share, so that one which starts late takes fewer.
	done := make([]int, (len(added)+contactShare-1)/contactShare)
	var taken atomic.Int64
	work := func() {
		for share := int(taken.Add(1)) - 1; share < len(done); share = int(taken.Add(1)) - 1 {
			first := share * contactShare
			to, from := added[first:min(first+contactShare, len(added))], items.Data[first*item.size:]
			if k.plain && len(added) >= manyContacts {
				done[share] = widenContacts(k.ends, &k.floats, to, item, from)
			} else {
				done[share] = copyContacts(k.values, to, item, from)
			}
		}
	}
	if len(added) < manyContacts {
		work()
	} else {
		p.from.Beside(work, func(*memory.Snapshot) { work() })
	}
	copied := true
	for share, count := range done {
		for first := share*contactShare + count; first < min((share+1)*contactShare, len(added)); first += contactPiece {
			end := min(first+contactPiece, len(added))
			piece := memory.Range{Address: items.Address + uint64(first*item.size), Data: items.Data[first*item.size : end*item.size]}
			k.values.applyAll(blank(added[first:end]), item, piece)
			copied = false
		}
	}
	if copied && len(added) > 0 && len(p.followed) < mostFollowed {
		p.followed = append(p.followed, followedItems{items.Address, len(items.Data), k.pointers})
	}
}

// plainFloats splits setters into those of a contact's ends and the places of its numbers,
// if an item has every one of them, and they are floats.
func plainFloats(values setters[contact], item *anchor) (ends setters[world.Pair], at floatContact, ok bool) {
	var c contact
	at.size = item.size
	for _, s := range values {
		switch {
		case s.base != item || s.end > item.size:
			return nil, at, false
		case s.copy == copyBodyID: // a contact starts as a pair does
			ends = append(ends, setter[world.Pair]{shortcut: s.shortcut})
		case s.copy == copyFloats3 && s.to == unsafe.Offsetof(c.Position):
			at.position = s.start
		case s.copy == copyFloats3:
			at.normal = s.start
		case s.copy == copyFloat && s.to == unsafe.Offsetof(c.Depth):
			at.depth = s.start
		case s.copy == copyFloat:
			at.impulse = s.start
		default:
			return nil, at, false
		}
	}
	return ends, at, len(values) == len(contactSettings)
}

// widenContacts is a faster [copyContacts] for plain floats.
func widenContacts(ends setters[world.Pair], at *floatContact, to []contact, item *anchor, items []byte) (done int) {
	var pairs [contactPiece]world.Pair
	for ; done < len(to); done += contactPiece {
		end := min(done+contactPiece, len(to))
		piece := items[done*item.size : end*item.size]
		if !ends.copyAll(pairs[:], item, piece) || !widen(to[done:end], piece, &pairs, at) {
			return done
		}
	}
	return len(to)
}

// copyContacts goes on for as long as shortcuts are enough, and returns how many contacts that set.
func copyContacts(values setters[contact], to []contact, item *anchor, items []byte) (done int) {
	setsAll := len(values) == len(contactSettings)
	for ; done < len(to); done += contactPiece {
		end := min(done+contactPiece, len(to))
		if !setsAll {
			blank(to[done:end])
		}
		for i := range values {
			// The next piece is fetched meanwhile, a part for each field.
			part := contactPiece/len(values) + 1
			if next := end + i*part; next < len(to) {
				prefetch.Bytes(&items[next*item.size], part*min(item.size, 256))
				prefetch.Spare(to[:next], 0, part)
			}
			if !values[i:i+1].copyAll(to[done:end], item, items[done*item.size:end*item.size]) {
				return done
			}
		}
	}
	return len(to)
}
