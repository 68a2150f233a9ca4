package binding

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/physbed/physbed/snoopclient/engine"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world/prop"
)

// Classes finds the whole object and its class, given a vtable pointer at an
// address that is pointed at as some type. The class is nil if it is unknown.
type Classes func(vtable, address uint64, pointedAs *prop.Type) (whole uint64, class *prop.Type)

// mostItems bounds the rounds of all loops in one frame, which scribbled lengths could make endless.
const mostItems = 16 << 20

// reader is the game's memory during one frame.
type reader struct {
	from    *memory.Snapshot
	classes Classes
	notes   *engine.Notes
	items   int
	near    memory.Range // the object or array being read, where most reads fall
	watch   *watch       // notes what is read, while a definition is being built
}

// read returns nil for a missing value, whose address is zero, and for one that can't be read.
func (r *reader) read(address uint64, size int) []byte {
	if offset := address - r.near.Address; offset < uint64(len(r.near.Data)) && size <= len(r.near.Data)-int(offset) && r.watch == nil {
		return r.near.Data[offset:][:size]
	}
	data := r.from.Keep(address, size)
	if r.watch != nil && address != 0 {
		r.watch.spans = append(r.watch.spans, span{address, size})
		r.watch.broken = r.watch.broken || data == nil
	}
	return data
}

func (r *reader) word(address uint64, size int) uint64 {
	return prop.Slot{Size: size}.Read(r.read(address, size))
}

// whole finds the object that an address is a base of.
func (r *reader) whole(address uint64, t *prop.Type, pointerSize int) (uint64, *prop.Type) {
	if !t.HasVtable || address == 0 {
		return address, t
	}
	return r.classes(r.word(address, pointerSize), address, t)
}

// spend reports whether a loop may go round count more times.
func (r *reader) spend(count int) bool {
	if r.items += count; r.items > mostItems {
		r.notes.Add("the adapter's loops have over %d items, so the rest are left out", mostItems)
	}
	return r.items <= mostItems
}

// watch holds the bytes that a definition was built from, so that frames can
// share it until one changes.
type watch struct {
	spans  []span
	bytes  []byte
	meshes []watchedMesh
	broken bool
}

type span struct {
	address uint64
	size    int
}

// record builds something, and returns a watch on what that read.
func (r *reader) record(build func()) watch {
	var w watch
	r.watch = &w
	build()
	r.watch = nil
	slices.SortFunc(w.spans, func(a, b span) int { return cmp.Compare(a.address, b.address) })
	var merged []span
	for _, s := range w.spans {
		if n := len(merged) - 1; n >= 0 && s.address <= merged[n].address+uint64(merged[n].size) {
			merged[n].size = max(merged[n].size, int(s.address-merged[n].address)+s.size)
		} else {
			merged = append(merged, s)
		}
	}
	w.spans = merged
	for _, s := range merged {
		data := r.from.Keep(s.address, s.size)
		w.bytes, w.broken = append(w.bytes, data...), w.broken || data == nil
	}
	return w
}

func (p *Program) changed(w *watch) bool {
	if w.broken {
		return true
	}
	before := w.bytes
	for _, s := range w.spans {
		if !bytes.Equal(p.read(s.address, s.size), before[:s.size]) {
			return true
		}
		before = before[s.size:]
	}
	for _, seen := range w.meshes {
		if p.refresh(seen.entry) != seen.mesh {
			return true
		}
	}
	return false
}
