package jolt

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/rules"
	"github.com/samber/lo"
)

// Jolt leaves filtering to the game's classes, which have no type information. Most are a
// few comparisons or a table, so their answers are worked out from their machine code.

// maxLayers bounds the layers whose every pair is worked out.
const maxLayers = 128

type filter struct {
	usesMasks kit.Cached[bool]
	masks     bool // a layer is a group and a mask, as for ObjectLayerPairFilterMask
	pairs     kit.Cache[string, layerTable]
	ignored   map[world.ID][]world.ID

	// These last for one frame.
	layers  []usedLayer
	grouped []uint64 // the bodies that have a group filter
}

type usedLayer struct {
	layer, broadPhase uint64
	moves             bool
}

type layerTable struct {
	pairs           [][2]int
	unknown, partly bool // the pair filter can't be worked out, or the broad phase's can't
}

func (f *filter) see(body kit.Body, at *bodyFields) {
	data := body.Raw.Data
	used := usedLayer{at.layer.Read(data), uint64(data[at.broadPhaseLayer]), data[at.isMoving] != 0}
	if data[at.flags]&inBroadPhaseFlag != 0 && len(f.layers) <= maxLayers && !slices.Contains(f.layers, used) {
		f.layers = append(f.layers, used)
	}
	if kit.Pointer(data, at.groupFilter) != 0 {
		f.grouped = append(f.grouped, body.Raw.Address)
	}
}

func (r *reader) maskBits() int { return 4 * r.body.layer.Size }

// readFilter finds out what the bodies' definitions need to know.
func (r *reader) readFilter(system kit.Object) {
	f, settings := &r.filter, r.Frame.Settings
	f.layers, f.grouped = f.layers[:0], f.grouped[:0]
	settings.ExtraFilter = system.Has("mSimShapeFilter") && system.Pointer("mSimShapeFilter") != 0
	if r.godot != nil {
		settings.FilterRule = world.FilterScan
		return
	}
	// The stock OnContactValidate accepts all, without a look at its arguments.
	if listener := system.Pointer("mContactManager.mContactListener"); listener != 0 {
		result, err := r.call(listener, 0)
		settings.ExtraFilter = settings.ExtraFilter || err != nil || uint32(result) > 1
	}
	f.masks, _ = f.usesMasks.Get(r.Builder, func() bool {
		bits := r.maskBits()
		for i := range uint64(64) {
			a, b := 1<<(i%8)|(i*37%256)<<bits, 1<<(i/8)|(i*91%256)<<bits
			if got, err := r.call(system.Pointer("mObjectLayerPairFilter"), 0, a, b); err != nil || (got&0xff != 0) != (a&(b>>bits) != 0 && b&(a>>bits) != 0) {
				return false
			}
		}
		return true
	})
	if r.Depend(0); f.masks {
		settings.FilterBits = r.maskBits()
		r.Depend(1)
	}
}

func (r *reader) surfaceOf(layer int) surface {
	switch bits := r.maskBits(); {
	case r.godot != nil:
		return r.godot.surfaceOf(layer)
	case r.filter.masks:
		return surface{layer: world.Some(layer), group: uint64(layer & (1<<bits - 1)), mask: uint64(layer >> bits)}
	}
	return surface{layer: world.Some(layer), group: 1, mask: math.MaxUint32}
}

func (r *reader) readLayerPairs(system kit.Object) {
	f, settings := &r.filter, r.Frame.Settings
	if r.godot != nil {
		return
	}
	slices.SortFunc(f.layers, func(a, b usedLayer) int { return cmp.Compare(a.layer, b.layer) })
	table, _ := f.pairs.Get(r.Builder, fmt.Sprint(f.layers), func() layerTable { return r.tabulate(system) })
	if settings.ExtraFilter = settings.ExtraFilter || table.partly; table.unknown {
		settings.FilterRule = world.FilterCustom
	} else {
		settings.LayerPairs = table.pairs
	}
}

// tabulate asks the game's filters about the layers that are in use, or about all those of Jolt's stock table.
func (r *reader) tabulate(system kit.Object) layerTable {
	pairFilter, used := system.Pointer("mObjectLayerPairFilter"), r.filter.layers
	layers := lo.Map(used, func(u usedLayer, _ int) uint64 { return u.layer })
	if stock, ok := r.tableAt(pairFilter, "JPH::ObjectLayerPairFilterTable", "mNumObjectLayers", 1); ok && stock.size <= maxLayers {
		layers = append(layers, lo.RangeFrom(uint64(0), stock.size)...)
	}
	slices.Sort(layers)
	layers = slices.Compact(layers)
	table, beyondMasks := layerTable{pairs: [][2]int{}, unknown: len(used) > maxLayers}, false
	for high := 0; high < len(layers) && !table.unknown; high++ {
		for _, a := range layers[:high+1] {
			b := layers[high]
			forwards, errForwards := r.call(pairFilter, 0, a, b)
			backwards, errBackwards := r.call(pairFilter, 0, b, a)
			if table.unknown = table.unknown || errForwards != nil || errBackwards != nil; forwards&0xff == 0 && backwards&0xff == 0 {
				continue
			}
			// Either of two moving bodies may be the one that looks for the other.
			finds, misses := r.search(system, a, b, forwards&0xff != 0)
			findsBack, missesBack := r.search(system, b, a, backwards&0xff != 0)
			finds, misses = finds || findsBack, misses || missesBack
			if table.partly = table.partly || finds && misses; finds || !misses {
				table.pairs = append(table.pairs, [2]int{int(a), int(b)})
			} else {
				beyondMasks = true
			}
		}
	}
	if r.filter.masks && !beyondMasks {
		table.pairs, table.unknown = nil, false
		table.partly = table.partly || len(used) > maxLayers
	}
	return table
}

// search reports whether a moving body of one layer would find one of another in the broad phase, and whether it would miss it.
// Both are true where that can't be worked out, and neither where there are no such bodies.
func (r *reader) search(system kit.Object, seeker, sought uint64, pairs bool) (finds, misses bool) {
	used := r.filter.layers
	target := slices.IndexFunc(used, func(u usedLayer) bool { return u.layer == sought })
	if target < 0 || !slices.ContainsFunc(used, func(u usedLayer) bool { return u.layer == seeker && u.moves }) {
		return false, false
	}
	result, err := r.call(system.Pointer("mObjectVsBroadPhaseLayerFilter"), 0, seeker, used[target].broadPhase)
	return pairs && (err != nil || result&0xff != 0), !pairs || err != nil || result&0xff == 0
}

// bitTable is one of Jolt's two stock tables: a triangle of bits, one for each pair.
type bitTable struct {
	size int
	bits []byte
}

// tableAt tells a stock table from a game's own filter by whether it is just as long as its size needs.
// diagonal is 1 for one that pairs each item with itself, and else -1.
func (r *reader) tableAt(address uint64, class, sizeField string, diagonal int) (bitTable, bool) {
	const maxSize = 1 << 10
	t := r.Type(class)
	if t == nil || r.From.Borrow(address, t.Size) == nil {
		return bitTable{}, false
	}
	filter := r.At(t, address)
	size, length := filter.Int(sizeField), filter.Int("mTable.mSize")
	if size < 1 || size > maxSize || length != (size*(size+diagonal)/2+7)/8 || filter.Int("mTable.mCapacity") < length {
		return bitTable{}, false
	}
	bits := r.From.Borrow(filter.Pointer("mTable.mElements"), length)
	return bitTable{size, bits}, len(bits) == length
}

// readGroups turns group filters into lists of ignored bodies, and outdates the definitions whose list has changed.
func (r *reader) readGroups() map[world.ID][]world.ID {
	f := &r.filter
	var ignored map[world.ID][]world.ID
	if r.godot != nil {
		ignored = r.godot.exceptions(f.grouped)
	} else if len(f.grouped) > 0 {
		ignored = r.groupExceptions()
	}
	for _, lists := range []map[world.ID][]world.ID{ignored, f.ignored} {
		for id := range lists {
			if !slices.Equal(ignored[id], f.ignored[id]) {
				r.Redefine(id)
			}
		}
	}
	f.ignored = ignored
	return ignored
}

// groupExceptions reads GroupFilterTable, which keeps the parts of one thing, such as a ragdoll, from colliding.
func (r *reader) groupExceptions() map[world.ID][]world.ID {
	const noGroup, maxMembers = 1<<32 - 1, 512
	type member struct {
		id     world.ID
		filter uint64
		part   int
	}
	groups := map[int][]member{}
	for _, address := range r.filter.grouped {
		body := r.BodyAt(address)
		group := r.View(body.Raw).Member("mCollisionGroup")
		groups[group.Int("mGroupID")] = append(groups[group.Int("mGroupID")], member{body.ID, group.Pointer("mGroupFilter.mPtr"), group.Int("mSubGroupID")})
	}
	ignored := map[world.ID][]world.ID{}
	for id, members := range groups {
		for _, own := range members {
			table, stock := r.tableAt(own.filter, "JPH::GroupFilterTable", "mNumSubGroups", -1)
			if !stock || id != noGroup && len(members) > maxMembers {
				r.Frame.Settings.ExtraFilter = true
				continue
			}
			for i := 0; i < len(members) && id != noGroup; i++ {
				other := members[i]
				low, high := min(own.part, other.part), max(own.part, other.part)
				bit := high*(high-1)/2 + low
				if other.id != own.id && (other.filter != own.filter || low == high || high < table.size && table.bits[bit/8]>>(bit%8)&1 == 0) {
					ignored[own.id] = append(ignored[own.id], other.id)
				}
			}
		}
	}
	return ignored
}

// readVerdicts learns from the cache of pairs what a filter says that can't be worked out.
func (r *reader) readVerdicts() {
	settings, dt := r.Frame.Settings, r.Frame.Dt.Value
	if !rules.HasGameFilter(settings) || r.Last == nil || !r.contacts.readable || dt == 0 {
		return
	}
	// The broad phase saw the bodies where they were as the step began.
	earlier := func(body *world.Body) world.Bounds {
		bounds, travel := body.EngineBounds.Value, body.LinearVelocity.Mul(dt)
		return world.Bounds{Min: bounds.Min.Sub(travel), Max: bounds.Max.Sub(travel)}.Grow(-body.AngularVelocity.Len() * dt * bounds.Size().Len() / 2)
	}
	// A pair that a listener or a shape filter refuses is cached too, so there only contacts show an acceptance.
	cached := r.cachedPairs()
	accepted, isCached := cached, map[world.Pair]bool{}
	if settings.ExtraFilter {
		isCached = lo.SliceToMap(cached, func(pair world.Pair) (world.Pair, bool) { return pair.Ordered(), true })
		accepted = lo.Map(r.Frame.Contacts, func(c world.Contact, _ int) world.Pair { return world.Pair{A: c.A, B: c.B} })
	}
	r.InferVerdicts(slices.Compact(accepted), func(a, b *world.Body) bool {
		wasA, wasB := r.Last.Body(a.ID), r.Last.Body(b.ID)
		if wasA == nil || wasB == nil || wasA.Asleep || wasA.Disabled || wasB.Disabled || a.Disabled || b.Disabled ||
			a.Motion != world.Dynamic || !b.EngineBounds.Known || !sameShapes(wasA, a) || !sameShapes(wasB, b) {
			return false
		}
		return !isCached[world.Pair{A: a.ID, B: b.ID}.Ordered()] && !slices.Contains(a.Ignores, b.ID) && rules.Passes(settings, &a.Shapes[0], &b.Shapes[0]) &&
			!earlier(a).Empty() && !earlier(b).Empty() && earlier(a).Overlaps(earlier(b))
	})
}

func sameShapes(a, b *world.Body) bool {
	return len(a.Shapes) > 0 && len(b.Shapes) > 0 && &a.Shapes[0] == &b.Shapes[0]
}
