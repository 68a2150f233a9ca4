package binding

import (
	"slices"

	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world/graph"
	"github.com/physbed/physbed/world/prop"
)

// Contacts' pointers are most of a world's, and to copy a contact is to find the bodies
// that they lead to. What is here spares a walk of the object graph doing that again.

// mostFollowed keeps the search short where contacts lie in many small arrays.
const mostFollowed = 16

// bodyPointer is one that a shortcut looks up among the bodies.
type bodyPointer struct {
	holderSize, offset int
	tagBits            uint64
	to                 *prop.Type
}

// followedItems is an array in which some pointers are all null, or lead to bodies of this frame.
type followedItems struct {
	address  uint64
	size     int
	pointers []bodyPointer
}

func (p *Program) noteBodyPointers(values setters[contact]) (pointers []bodyPointer) {
	for _, s := range values {
		if s.base != nil && s.copy == copyBodyID {
			pointers = append(pointers, bodyPointer{s.base.size, s.start, s.tagBits, s.pointsAt})
		}
	}
	p.bodyPointers = append(p.bodyPointers, pointers...)
	return pointers
}

func (p *Program) covers(pointers []bodyPointer, holder *prop.Type, columns []graph.Column) bool {
	return !slices.ContainsFunc(columns, func(c graph.Column) bool {
		return !slices.Contains(p.listed, c.Target.Type.Name) || !slices.Contains(pointers, bodyPointer{holder.Size, c.Address, c.TagBits, c.Target.Type})
	})
}

// MayFollow reports whether [Program.Followed] could hold for a class's pointers. Any goroutine may ask.
func (p *Program) MayFollow(holder *prop.Type, pointers []graph.Column) bool {
	return p.covers(p.bodyPointers, holder, pointers)
}

// Followed reports whether, in the last frame, some pointers of an array's items led only to its bodies.
func (p *Program) Followed(items memory.Range, holder *prop.Type, pointers []graph.Column) bool {
	return slices.ContainsFunc(p.followed, func(f followedItems) bool {
		return f.address == items.Address && f.size == len(items.Data) && p.covers(f.pointers, holder, pointers)
	})
}
