package fork

import (
	"github.com/physbed/physbed/sandbox/internal/bullet"
	adapter "github.com/physbed/physbed/snoopclient/engine/bullet"
	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// reader snoops our own Bullet with the adapter that snoops games, for what a
// frame has beyond its state: contacts, pairs, islands, bounds and raw fields.
type reader struct {
	world    kit.World
	snapshot *memory.Snapshot
	labels   *kit.Labels // nil once objects have been added
}

func (r *reader) open(address uint64) (err error) {
	r.snapshot, r.labels = memory.NewSnapshot(memory.Own{}), nil
	r.world, err = adapter.OwnWorld(address)
	return err
}

func (w *World) labels() *kit.Labels {
	labels := &kit.Labels{ByAddress: make(map[uint64]kit.Label, len(w.bodies)+len(w.joints)+len(w.cloths))}
	label := func(place placed, id world.ID) {
		if place.number != bullet.None && !place.follows {
			labels.ByAddress[place.address] = kit.Label{ID: world.Some(id)}
		}
	}
	for i, place := range w.bodies {
		label(place, w.frame.Bodies[i].ID)
	}
	for i, place := range w.joints {
		label(place, w.frame.Joints[i].ID)
	}
	for i, place := range w.cloths {
		label(place, w.frame.Cloths[i].ID)
	}
	return labels
}

func (w *World) snoop() *world.Frame {
	r := &w.reader
	if r.world == nil {
		return world.NewFrame()
	}
	if r.labels == nil {
		r.labels = w.labels()
	}
	err := r.snapshot.Begin()
	var seen *world.Frame
	if err == nil {
		seen, err = r.world.Read(r.snapshot, r.labels)
	}
	if err != nil {
		w.notes.add("Contacts and engine fields are missing: "+err.Error(), "")
		return world.NewFrame()
	}
	return seen
}

// annotate writes into a frame's own slices. What is left out ends with no raw fields.
func (w *World) annotate(frame *world.Frame) {
	seen := w.snoop()
	frame.Raw, frame.Owned, frame.Contacts, frame.Pairs = seen.Raw, seen.Owned, seen.Contacts, seen.Pairs

	var none world.Body
	converts := w.space.converts()
	for i := range frame.Bodies {
		body, from := &frame.Bodies[i], &none
		if i < len(seen.Bodies) && seen.Bodies[i].ID == body.ID {
			from = &seen.Bodies[i]
		} else if other := seen.Body(body.ID); other != nil {
			from = other
		}
		body.Raw, body.Island, body.EngineBounds = from.Raw, from.Island, from.EngineBounds
		if w.bodies[i].welded || w.space.flat >= 0 { // a 2D world's shapes are drawn out sideways in the engine
			body.EngineBounds = world.Opt[world.Bounds]{}
		}
		if bounds := &body.EngineBounds.Value; converts && body.EngineBounds.Known {
			bounds.Min, bounds.Max = w.space.pointOut(bounds.Min), w.space.pointOut(bounds.Max)
		}
	}
	for i := range frame.Contacts {
		c := &frame.Contacts[i]
		if converts {
			c.Position, c.Depth.Value, c.Impulse.Value = w.space.pointOut(c.Position), w.space.lengthOut(c.Depth.Value), w.space.lengthOut(c.Impulse.Value)
		}
		if w.space.flat >= 0 {
			c.Position[w.space.flat] = 0
		}
		if len(w.welds) > 0 {
			c.A, c.B = w.linkAt(frame, c.A, c.Position), w.linkAt(frame, c.B, c.Position)
		}
	}
	rawJoints := lo.Associate(seen.Joints, func(j world.Joint) (world.ID, prop.Object) { return j.ID, j.Raw })
	for i := range frame.Joints {
		frame.Joints[i].Raw = rawJoints[frame.Joints[i].ID]
	}
	for i := range frame.Cloths {
		frame.Cloths[i].Raw = lo.FromPtr(seen.Cloth(frame.Cloths[i].ID)).Raw
	}
}
