// Package usage counts the memory of an engine's objects by type, from what a
// frame captured of them. It may import world, graph and prop.
package usage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/graph"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// Row is one type's share. What is held by value counts towards its holder.
type Row struct {
	Type  string `json:"type"`
	Count int    `json:"count"`
	Used  int    `json:"used"`
	// Reserved adds containers' spare room. Neither includes the allocator's own overhead.
	Reserved int `json:"reserved"`
}

// Plus adds two rows.
func (r Row) Plus(other Row) Row {
	return Row{r.Type, r.Count + other.Count, r.Used + other.Used, r.Reserved + other.Reserved}
}

// Total sums rows.
func Total(rows []Row) Row {
	total := Row{Type: "total"}
	for _, row := range rows {
		total = total.Plus(row)
	}
	return total
}

// Of counts each of a frame's objects once. The biggest type comes first. It is
// empty for a source that has no raw objects.
func Of(frame *world.Frame) []Row {
	t := tally{rows: map[string]Row{}, objects: outermost(frame), counted: map[uint64]bool{}}
	var planner graph.Planner
	var holder prop.Object
	visitor := graph.Visitor{Visit: func(edge *graph.Edge) { t.container(edge, holder) }}
	for _, holder = range t.objects {
		t.add(holder.Type.Name, len(holder.Data)/max(holder.Type.Size, 1), len(holder.Data), 0)
		visitor.Walk(planner.Plan(holder.Type), holder.Data)
	}
	return sorted(t.rows)
}

// Unknown explains a frame that has nothing to count.
const Unknown = "this source holds none of the engine's own objects; snoop the game, or record it with raw fields"

// Reported lists the game's own counters of bytes.
func Reported(frame *world.Frame) []Row {
	var rows []Row
	for _, counter := range frame.Counters {
		if counter.Unit == "bytes" {
			rows = append(rows, Row{counter.Name, 1, int(counter.Value), int(counter.Value)})
		}
	}
	return rows
}

// Growth is how each type changed. Those that didn't are left out.
func Growth(before, after []Row) []Row {
	change := lo.KeyBy(after, func(row Row) string { return row.Type })
	for _, row := range before {
		change[row.Type] = Row{row.Type, -row.Count, -row.Used, -row.Reserved}.Plus(change[row.Type])
	}
	maps.DeleteFunc(change, func(name string, row Row) bool { return row == Row{Type: name} })
	return sorted(change)
}

func sorted(rows map[string]Row) []Row {
	return slices.SortedFunc(maps.Values(rows), func(a, b Row) int {
		return cmp.Or(cmp.Compare(b.Reserved, a.Reserved), cmp.Compare(a.Type, b.Type))
	})
}

// Bytes writes a size for people: "1.25 MB".
func Bytes(size int) string {
	value, unit := float64(size), "B"
	for _, larger := range []string{"kB", "MB", "GB"} {
		if value < 999.5 && value > -999.5 {
			break
		}
		value, unit = value/1000, larger
	}
	return fmt.Sprintf("%.3g %s", value, unit)
}

// outermost lists a frame's objects by address, without those that lie within another.
func outermost(frame *world.Frame) []prop.Object {
	objects := slices.DeleteFunc(frame.RawObjects(), func(o prop.Object) bool { return !o.Captured() || len(o.Data) == 0 })
	depths := map[*prop.Type]int{}
	slices.SortFunc(objects, func(a, b prop.Object) int {
		if order := cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(len(b.Data), len(a.Data))); order != 0 {
			return order
		}
		return cmp.Compare(graph.Depth(b.Type, depths), graph.Depth(a.Type, depths))
	})
	end := uint64(0)
	return slices.DeleteFunc(objects, func(o prop.Object) bool {
		own := o.Address + uint64(len(o.Data))
		within := own <= end && o.Address != 0 // a file's objects may have no address
		end = max(end, own)
		return within
	})
}

type tally struct {
	rows    map[string]Row
	objects []prop.Object
	counted map[uint64]bool
}

func (t *tally) add(name string, count, used, spare int) {
	t.rows[name] = Row{name, count, used, used + spare}.Plus(t.rows[name])
}

func (t *tally) holding(address uint64) (prop.Object, bool) {
	i := sort.Search(len(t.objects), func(i int) bool { return t.objects[i].Address > address }) - 1
	if i < 0 || address-t.objects[i].Address >= uint64(len(t.objects[i].Data)) {
		return prop.Object{}, false
	}
	return t.objects[i], true
}

func (t *tally) first(address uint64) bool {
	seen := t.counted[address]
	t.counted[address] = true
	return !seen && address != 0
}

// container adds what a container allocates besides its captured items.
func (t *tally) container(edge *graph.Edge, holder prop.Object) {
	c, item := edge.Holder.Container, edge.Target.Type
	switch {
	case c == nil || edge.Err != nil:
	case c.Form == prop.SmartPointer:
		t.sharedCounts(edge, c.Control.Read(holder.Data[edge.Offset:]))
	case c.Linked():
		if edge.Capacity > 1 { // one bucket lies in the table itself
			t.add("(hash buckets)", edge.Capacity, edge.Capacity*c.Data.Size, 0)
		}
	case edge.Address-holder.Address >= uint64(len(holder.Data)) && edge.Address != 0:
		spare := (edge.Capacity - edge.Count) * item.Size
		if c.Terminated {
			spare += item.Size
		}
		if items, captured := t.holding(edge.Address); !captured && t.first(edge.Address) {
			t.add(item.Name, edge.Count, edge.Count*item.Size, spare)
		} else if spare > 0 && items.Address == edge.Address {
			t.add(items.Type.Name, 0, 0, spare)
		}
	}
}

// sharedCounts adds a shared pointer's control block: a vtable pointer and two
// counts. make_shared puts the object right after them; otherwise they point at it.
func (t *tally) sharedCounts(edge *graph.Edge, control uint64) {
	if !t.first(control) {
		return
	}
	word := max(edge.Holder.Container.Control.Size, 1)
	size := 2*word + 8
	if object, _ := t.holding(edge.Address); object.Address-control == uint64(word+8) {
		size = word + 8 + (word-len(object.Data)%word)%word
	}
	t.add("(shared pointers' counts)", 1, size, 0)
}
