package explain

import (
	"cmp"
	"slices"

	"github.com/physbed/physbed/analysis/check"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// Limits on what is kept of a source.
const (
	MaxFrames     = 1800
	maxNeighbours = 120
	nearestKept   = 24
	searchEvery   = 15 // frames
)

// Evidence is a body's neighbourhood through some frames, and a little about the whole world.
type Evidence struct {
	id        world.ID
	frames    []*world.Frame
	positions []int

	near     map[world.ID]bool
	searched world.Bounds // for neighbours, most lately
	cropped  bool
	whole    *world.Frame // the first that has the body
	last     *world.Frame
	census   []census
	reused   *track
	report   *check.Report
}

// census counts the world's bodies in a frame, and those that have gone since the one before.
type census struct{ bodies, removed int }

// Gather starts collecting evidence on a body.
func Gather(id world.ID) *Evidence { return &Evidence{id: id, near: map[world.ID]bool{id: true}} }

// Add takes the next frame. Those past [MaxFrames] are passed over.
func (e *Evidence) Add(position int, frame *world.Frame) {
	if len(e.frames) == MaxFrames || frame.SubStep.Known || e.whole != nil && frame.Settings.World != e.whole.Settings.World {
		return
	}
	body := frame.Body(e.id)
	if e.whole == nil {
		if body == nil {
			return
		}
		e.whole = frame
	}
	count := census{bodies: len(frame.Bodies)}
	if e.last != nil {
		for _, event := range world.Arrivals(e.last, &world.Frame{FrameData: world.FrameData{Bodies: frame.Bodies}}) {
			if event.Kind == world.Removed {
				count.removed++
			}
		}
	}
	if body != nil && len(frame.Bodies) > maxNeighbours {
		e.cropped = true
		known := len(e.near)
		if e.findNeighbours(frame, body); len(e.near) > known && e.last != nil {
			e.frames[len(e.frames)-1] = e.crop(e.last) // it may have passed one of them since
		}
	} else {
		for i := 0; i < len(frame.Bodies) && len(e.near) < maxNeighbours; i++ {
			e.near[frame.Bodies[i].ID] = true
		}
	}
	frame, e.last = e.crop(frame), frame
	e.frames, e.positions, e.census = append(e.frames, frame), append(e.positions, position), append(e.census, count)
	e.reused, e.report = nil, nil
}

func (e *Evidence) findNeighbours(frame *world.Frame, body *world.Body) {
	const lookAhead, slack = 0.5, 2 // seconds, and metres
	add := func(id world.ID) {
		if len(e.near) < 2*maxNeighbours {
			e.near[id] = true
		}
	}
	for _, at := range frame.ContactsOf(e.id) {
		add(frame.Contacts[at].A + frame.Contacts[at].B - e.id)
	}
	if len(e.frames)%searchEvery != 0 && (!body.Pose.Finite() || e.searched.Gap(world.BoundsOf(body.Position)) == 0) {
		return
	}
	for _, id := range assembly(frame, e.id, maxNeighbours/2) {
		add(id)
	}
	own := body.Bounds()
	if !own.Finite() {
		own = world.Bounds{Min: body.Position, Max: body.Position}
	}
	if e.last != nil && e.last.Body(e.id) != nil && e.last.Body(e.id).Pose.Finite() {
		own = own.Add(e.last.Body(e.id).Position)
	}
	reach := own.Grow(slack/frame.Settings.MetersPerUnit + body.LinearVelocity.Len()*lookAhead)
	e.searched = reach
	// What it has fallen through may be far above.
	if fall := -body.LinearVelocity.Dot(frame.Settings.UpVector()); fall > 0 && len(e.frames) == 0 {
		reach = reach.Add(body.Position.Add(frame.Settings.UpVector().Mul(fall * fall * frame.Settings.MetersPerUnit)))
	}
	type candidate struct {
		id       world.ID
		distance float64
	}
	var found []candidate
	for i := range frame.Bodies {
		other := &frame.Bodies[i]
		bounds := other.EngineBounds.Value
		if !other.EngineBounds.Known || other.Motion == world.Static {
			bounds = other.Bounds()
		}
		if bounds.Overlaps(reach) || other.EngineBounds.Known && other.EngineBounds.Value.Overlaps(reach) {
			found = append(found, candidate{other.ID, bounds.Gap(own)})
		}
	}
	slices.SortFunc(found, func(a, b candidate) int { return cmp.Compare(a.distance, b.distance) })
	for _, c := range found[:min(len(found), nearestKept)] {
		add(c.id)
	}
}

// assembly lists a body and those that joints tie to it, the nearest first. Scenery ends a chain.
func assembly(frame *world.Frame, id world.ID, limit int) []world.ID {
	ids := []world.ID{id}
	for i := 0; i < len(ids) && len(ids) < limit; i++ {
		if body := frame.Body(ids[i]); body == nil || i > 0 && body.Motion != world.Dynamic {
			continue
		}
		for _, at := range frame.JointsOf(ids[i]) {
			if other := frame.Joints[at].A + frame.Joints[at].B - ids[i]; other != world.NoBody && !slices.Contains(ids, other) {
				ids = append(ids, other)
			}
		}
	}
	return ids
}

func (e *Evidence) crop(whole *world.Frame) *world.Frame {
	// Most of a large world is far away, and a table says so sooner than a map.
	var maybe [4096]bool
	for id := range e.near {
		maybe[uint64(id)%uint64(len(maybe))] = true
	}
	frame := whole.Only(func(id world.ID) bool { return maybe[uint64(id)%uint64(len(maybe))] && e.near[id] })
	// Raw bytes would hold all of the frame's memory.
	frame.Cloths, frame.ContactExtras, frame.Owned, frame.Raw.Data = nil, nil, nil, slices.Clone(whole.Raw.Data)
	frame.EachRaw(func(_ world.Ref, raw *prop.Object) { raw.Data = slices.Clone(raw.Data) })
	return frame
}

func (e *Evidence) track() *track {
	if e.reused == nil {
		e.reused = newTrack(e.id, e.frames, e.positions)
		e.reused.inferPushes()
	}
	return e.reused
}

// problems runs the checks on the neighbourhood.
func (e *Evidence) problems() []check.Problem {
	if e.report == nil {
		var config check.Config
		if e.cropped { // these judge by the whole world
			config.Mute = []string{"collides-with-nothing", "fell-out-of-world", "capacity", "cast-missed", "cast-filtered"}
		}
		checker := check.New(config)
		for i, frame := range e.frames {
			checker.Check(e.positions[i], frame)
		}
		e.report = new(checker.Report())
	}
	return e.report.Problems
}
