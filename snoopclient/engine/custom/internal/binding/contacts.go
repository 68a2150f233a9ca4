package binding

import (
	"slices"

	"github.com/physbed/physbed/snoopclient/internal/prefetch"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
)

const (
	contactPiece = 64   // so many stay in the nearest cache
	manyContacts = 4096 // so many take longer than waking another core
)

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
func (p *Program) addContacts(values setters[contact], item *anchor, items memory.Range) {
	added := p.growContacts(len(items.Data) / item.size)
	middle, done := len(added), [2]int{}
	front := func() { done[0] = copyContacts(values, added[:middle], item, items.Data) }
	if len(added) < manyContacts {
		front()
	} else {
		middle /= 2
		p.from.Beside(front, func(*memory.Snapshot) {
			done[1] = copyContacts(values, added[middle:], item, items.Data[middle*item.size:])
		})
	}
	for _, left := range [][2]int{{done[0], middle}, {middle + done[1], len(added)}} {
		for first := left[0]; first < left[1]; first += contactPiece {
			end := min(first+contactPiece, left[1])
			piece := memory.Range{Address: items.Address + uint64(first*item.size), Data: items.Data[first*item.size : end*item.size]}
			values.applyAll(blank(added[first:end]), item, piece)
		}
	}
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
