package bullet

import (
	"errors"
	"strings"

	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// filter is what is known of the game's own say in which bodies collide.
type filter struct {
	godot bool
	// idle has the pairs that had no collision algorithm in the last frame, with the step at which each was first seen so.
	idle map[world.Pair]uint32
}

func (r *reader) readFilter(dispatcher uint64, pairCache kit.Object) {
	settings := r.Frame.Settings
	class := r.ClassAt(dispatcher)
	// Godot 3's filter is known: its groups are layers, either side's mask will do, and its dispatcher only spares areas.
	r.filter.godot = class.IsA("GodotCollisionDispatcher")
	if r.filter.godot {
		settings.FilterRule, settings.GroupNames = world.FilterEither, nil
		return
	}
	if pairCache.Has("m_overlapFilterCallback") && pairCache.Pointer("m_overlapFilterCallback") != 0 {
		settings.FilterRule = world.FilterCustom
	}
	settings.ExtraFilter = class != nil && !isStock(class) || !r.hasStockNearCallback(dispatcher)
}

func isStock(dispatcher *kit.Class) bool {
	return strings.HasPrefix(dispatcher.Name, "btCollisionDispatcher") || strings.HasPrefix(dispatcher.Name, "physbed::")
}

// hasStockNearCallback needs no symbols: Bullet's callback is compiled beside the dispatcher's virtual functions.
func (r *reader) hasStockNearCallback(dispatcher uint64) bool {
	const class, virtualFunctions, sourceFileSize = "btCollisionDispatcher", 14, 8 << 10
	member := func(l *kit.Layout, path string) uint64 {
		return r.word(dispatcher + uint64(l.Field(l.Type(class), path).Offset))
	}
	layout, err := r.fit(class, func(l *kit.Layout) error {
		if !r.mayBe(member(l, "m_collisionConfiguration"), "btCollisionConfiguration") {
			return errors.New("its m_collisionConfiguration is none")
		}
		return nil
	})
	if err != nil {
		return false
	}
	callback, vtable := member(layout, "m_nearCallback"), r.word(dispatcher)
	for i := range uint64(virtualFunctions) {
		if function := r.word(vtable + i*pointerSize); max(function, callback)-min(function, callback) < sourceFileSize {
			return true
		}
	}
	return false
}

// word reads an address from the snapshot. It is zero if it can't be read.
func (r *reader) word(address uint64) uint64 {
	if data := r.From.Keep(address, pointerSize); data != nil {
		return kit.Pointer(data, 0)
	}
	return 0
}

// readVerdicts learns what the game's code says of pairs. Its overlap filter keeps a pair out of the
// broad phase. Its dispatcher or near callback leaves one there, but with no collision algorithm.
func (r *reader) readVerdicts() {
	settings := r.Frame.Settings
	custom := settings.FilterRule == world.FilterCustom
	if r.Frame.Pairs == nil || r.midStep || !custom && !settings.ExtraFilter {
		return
	}
	before, idle := r.filter.idle, map[world.Pair]uint32{}
	for _, proxies := range r.contacts.idle {
		pair := world.Pair{A: r.BodyID(proxies[0]), B: r.BodyID(proxies[1])}.Ordered()
		since, seen := before[pair]
		if !seen || !r.dispatched(r.Frame.Body(pair.A), r.Frame.Body(pair.B)) {
			since = r.steps.Value
		}
		idle[pair] = since
	}
	r.filter.idle = idle

	accepted := lo.Reject(r.Frame.Pairs, func(pair world.Pair, _ int) bool { return lo.HasKey(idle, pair.Ordered()) })
	r.InferVerdicts(accepted, func(a, b *world.Body) bool {
		if since, isIdle := idle[world.Pair{A: a.ID, B: b.ID}.Ordered()]; isIdle {
			return since != r.steps.Value // a new pair waits for the next step
		}
		return custom && (a.Motion != world.Static || b.Motion != world.Static)
	})
}

// dispatched reports whether Bullet's own dispatcher would give a pair an algorithm.
func (r *reader) dispatched(a, b *world.Body) bool {
	active := func(body *world.Body) bool { return body.Motion == world.Dynamic && !body.Asleep && !body.Disabled }
	// A body's m_checkCollideWith says that Bullet may have a reason of its own, such as a joint.
	exempt := func(body *world.Body) bool {
		raw := r.View(body.Raw)
		return !raw.Has("m_checkCollideWith") || raw.Bool("m_checkCollideWith")
	}
	return a != nil && b != nil && (active(a) || active(b)) && !(exempt(a) && exempt(b))
}
