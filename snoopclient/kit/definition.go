package kit

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// maxRetryWait is the most frames that pass before something that failed is tried again.
const maxRetryWait = 16

var (
	errCycle   = errors.New("it contains itself")
	errTooDeep = fmt.Errorf("it nests more than %d deep", prop.MaxDepth)
)

// definition records what a result was worked out from, so that frames can share
// the result until one of those things changes. The zero definition is out of date.
type definition struct {
	regions  []region
	words    []uint64 // the watched bits of each region in turn
	children []dependency
	owned    []*prop.Object // copies, which are replaced and never changed
	rare     *details

	valid    bool
	usesIDs  bool   // so it can't be checked until the frame has all its objects
	checked  uint32 // the last frame that looked at it
	version  uint32
	building uint32 // the frame, while its closure runs
}

type dependency struct {
	*definition
	seen uint32 // its version
}

// details are what few definitions have.
type details struct {
	geometry []geometryPiece
	ids      []idLookup
	notes    Notes
	err      error
	retry    bool
	// A failed definition is tried again at retryAt, and waits longer each time.
	retryAt, retryWait uint32
}

type idLookup struct {
	in      *tracker
	address uint64
	id      world.ID
}

func (d *definition) details() *details {
	if d.rare == nil {
		d.rare = &details{}
	}
	return d.rare
}

func (d *definition) failure() error {
	if d == nil || d.rare == nil {
		return nil
	}
	return d.rare.err
}

// define runs build and records what it reads.
func (b *Builder) define(d *definition, build func()) {
	var waited uint32
	if d.rare != nil {
		waited = d.rare.retryWait
	}
	*d = definition{
		regions: d.regions[:0], words: d.words[:0], children: d.children[:0],
		version: d.version + 1, checked: b.frameNumber, building: b.frameNumber,
	}
	outer, firstRead := b.open, len(b.reads)
	b.open = d
	b.depth++
	build()
	b.depth--
	b.open = outer
	b.takeReads(d, firstRead)
	d.valid, d.building = true, 0
	if d.rare != nil && (d.rare.retry || d.rare.err != nil) {
		d.rare.retryWait = min(max(2*waited, 1), maxRetryWait)
		d.rare.retryAt = b.frameNumber + d.rare.retryWait
	}
	b.use(d)
}

// current reports whether a definition still says what the game's memory does.
// The first time in a frame that it does, its notes and raw objects join the frame.
func (b *Builder) current(d *definition) bool {
	if d.checked != b.frameNumber {
		unwatched := d.checked+1 != b.frameNumber
		d.checked = b.frameNumber
		d.valid = d.valid && b.sameWords(d) && (d.rare == nil || b.sameDetails(d.rare, unwatched)) && b.sameChildren(d) && b.refreshOwned(d)
		if d.valid {
			b.use(d)
		}
	}
	return d.valid
}

func (b *Builder) sameChildren(d *definition) bool {
	return lo.EveryBy(d.children, func(child dependency) bool { return child.version == child.seen && b.current(child.definition) })
}

func (b *Builder) sameDetails(d *details, unwatched bool) bool {
	retry := d.retryWait > 0 && b.frameNumber >= d.retryAt
	sameID := func(lookup idLookup) bool { return lookup.in.idAt(lookup.address) == lookup.id }
	return !retry && lo.EveryBy(d.ids, sameID) && b.sameGeometry(d.geometry, unwatched)
}

// refreshOwned copies again the raw objects that have changed, and reports whether all can still be read.
func (b *Builder) refreshOwned(d *definition) bool {
	for i, object := range d.owned {
		data := b.From.Borrow(object.Address, len(object.Data))
		if data == nil {
			return false
		}
		if !bytes.Equal(data, object.Data) {
			d.owned[i] = &prop.Object{Type: object.Type, Address: object.Address, Data: slices.Clone(data)}
		}
	}
	return true
}

func (b *Builder) use(d *definition) {
	b.raw.now = append(b.raw.now, d.owned...)
	if d.rare != nil {
		b.notes.addAll(&d.rare.notes)
		for _, piece := range d.rare.geometry {
			b.geometryBytes += piece.size
		}
	}
}

// Cached is a result that frames share until something that it was made from changes. The zero Cached is ready.
type Cached[T any] struct {
	definition definition
	value      T
}

// Get returns the result and its first failure. It runs build only if that would read something new.
// A definition that calls it depends on the result.
func (c *Cached[T]) Get(b *Builder, build func() T) (T, error) {
	var zero T
	d := &c.definition
	switch {
	case d.building == b.frameNumber:
		return zero, errCycle
	case b.current(d):
	case b.depth > prop.MaxDepth:
		return zero, errTooDeep
	default:
		b.define(d, func() { c.value = build() })
	}
	if parent := b.open; parent != nil {
		if n := len(parent.children); n == 0 || parent.children[n-1].definition != d {
			parent.children = append(parent.children, dependency{d, d.version})
		}
		parent.usesIDs = parent.usesIDs || d.usesIDs
	}
	return c.value, d.failure()
}

// Cache holds a [Cached] for each key, for as long as frames use it. The zero Cache is ready.
type Cache[K comparable, T any] struct {
	items map[K]*Cached[T]
	swept uint32
}

// Get is [Cached.Get] for one key.
func (c *Cache[K, T]) Get(b *Builder, key K, build func() T) (T, error) {
	if c.items == nil {
		c.items = map[K]*Cached[T]{}
	}
	if b.frameNumber-c.swept >= forgetAfter {
		c.swept = b.frameNumber
		maps.DeleteFunc(c.items, func(_ K, item *Cached[T]) bool { return b.frameNumber-item.definition.checked > 1 })
	}
	item := c.items[key]
	if item == nil {
		item = &Cached[T]{}
		c.items[key] = item
	}
	return item.Get(b, build)
}
