package world

import (
	"sync"
	"sync/atomic"
)

// scansBeforeIndex lets the inspector ask about a body or two in each live frame without paying for an index.
const scansBeforeIndex = 8

// byBody finds the items of one of a frame's lists that name a body.
type byBody struct {
	scans     atomic.Int64
	once      sync.Once
	positions map[ID][]int32
}

func (index *byBody) find(id ID, length int, bodies func(i int) (a, b ID)) []int32 {
	if index.scans.Add(1) <= scansBeforeIndex {
		var found []int32
		for i := range length {
			if a, b := bodies(i); a == id || b == id {
				found = append(found, int32(i))
			}
		}
		return found
	}
	index.once.Do(func() {
		index.positions = map[ID][]int32{}
		for i := range length {
			a, b := bodies(i)
			index.positions[a] = append(index.positions[a], int32(i))
			if b != a {
				index.positions[b] = append(index.positions[b], int32(i))
			}
		}
	})
	return index.positions[id]
}

// ContactsOf returns the positions in Contacts of a body's contacts.
func (f *Frame) ContactsOf(id ID) []int32 {
	return f.contactIndex.find(id, len(f.Contacts), func(i int) (ID, ID) { return f.Contacts[i].A, f.Contacts[i].B })
}

// JointsOf returns the positions in Joints of a body's joints.
func (f *Frame) JointsOf(id ID) []int32 {
	return f.jointIndex.find(id, len(f.Joints), func(i int) (ID, ID) { return f.Joints[i].A, f.Joints[i].B })
}

// EventsOf returns the positions in Events of a body's events.
func (f *Frame) EventsOf(id ID) []int32 {
	return f.eventIndex.find(id, len(f.Events), func(i int) (ID, ID) { return f.Events[i].Body, f.Events[i].Body })
}
