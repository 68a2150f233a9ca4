package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// Cut picks the part of a source that is worth sending to someone.
type Cut struct {
	From, To int // positions in the source; To is left out

	// Near, unless it is empty, keeps only these objects and the bodies that come
	// within Radius of them, with all that those touch or are jointed to in the
	// range. Big static meshes are cropped to where they move.
	Near   []world.Ref
	Radius float64

	NoRaw bool // leave out the engine's raw fields

	// Repro goes into the result. Its positions are the source's.
	Repro world.Repro
}

// Apply returns the cut, which reads from the source as it is itself read, and
// doesn't close it. With Near, Apply first reads the range twice.
func (c Cut) Apply(ctx context.Context, from world.Seekable, progress Progress) (world.Seekable, error) {
	if err := world.CheckPosition(c.From, from.Len()); err != nil {
		return nil, err
	}
	if c.To = min(c.To, from.Len()); c.To <= c.From {
		return nil, fmt.Errorf("the range from frame %d up to frame %d is empty", c.From, c.To)
	}
	result := &cutSource{from: from, Cut: c}
	result.Repro = c.Repro.Within(c.From, world.Some(c.To))
	if len(c.Near) == 0 {
		return result, nil
	}
	if !(c.Radius >= 0) {
		return nil, errors.New("the radius must be zero or more")
	}
	kept, err := findNeighbourhood(ctx, result, c.Near, c.Radius, progress)
	if err != nil {
		return nil, err
	}
	result.filter = &filter{neighbourhood: kept, cropped: map[cropKey]*world.BodyDef{}}
	// A cast is named by its place in the list, which must then stay whole.
	result.filter.allCasts = slices.ContainsFunc(c.Repro.Selection, func(ref world.Ref) bool { return ref.Kind == world.KindCast })
	return result, nil
}

type cutSource struct {
	Cut
	from world.Seekable

	mutex  sync.Mutex
	filter *filter
}

func (c *cutSource) Info() world.Info {
	info := c.from.Info()
	info.Repro = c.Repro
	return info
}

func (c *cutSource) Close() error { return nil }
func (c *cutSource) Len() int     { return c.To - c.From }

func (c *cutSource) Frame(position int) (*world.Frame, error) {
	if err := world.CheckPosition(position, c.Len()); err != nil {
		return nil, err
	}
	frame, err := c.from.Frame(c.From + position)
	if err != nil {
		return nil, err
	}
	if c.NoRaw {
		frame = WithoutRaw(frame)
	}
	if c.filter != nil {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		frame = c.filter.apply(frame)
	}
	return frame, nil
}

// WithoutRaw returns a copy of a frame that lacks the engine's raw fields.
func WithoutRaw(whole *world.Frame) *world.Frame {
	frame := whole.Copy()
	frame.Raw, frame.Owned = prop.Object{}, prop.Objects{}
	frame.Bodies, frame.Joints, frame.Cloths = slices.Clone(frame.Bodies), slices.Clone(frame.Joints), slices.Clone(frame.Cloths)
	for i := range frame.Bodies {
		frame.Bodies[i].Raw = prop.Object{}
	}
	for i := range frame.Joints {
		frame.Joints[i].Raw = prop.Object{}
	}
	for i := range frame.Cloths {
		frame.Cloths[i].Raw = prop.Object{}
	}
	return frame
}

// filter takes out of frames what lies outside a neighbourhood.
type filter struct {
	*neighbourhood
	allCasts bool
	cropped  map[cropKey]*world.BodyDef
}

// keep keeps a list's being nil or not, which says whether it is known.
func keep[T any](items []T, wanted func(*T) bool) []T {
	kept := items[:0:0]
	for i := range items {
		if wanted(&items[i]) {
			kept = append(kept, items[i])
		}
	}
	return kept
}

func (f *filter) both(a, b world.ID) bool {
	return (f.ids[a] || a == world.NoBody) && (f.ids[b] || b == world.NoBody) && (f.ids[a] || f.ids[b])
}

func (f *filter) crosses(from, to world.Vec3) bool {
	return f.overlaps(world.EmptyBounds().Add(from).Add(to))
}

func (f *filter) apply(whole *world.Frame) *world.Frame {
	frame := whole.Copy()
	frame.Bodies = keep(frame.Bodies, func(b *world.Body) bool { return f.ids[b.ID] })
	frame.Cloths = keep(frame.Cloths, func(c *world.Cloth) bool { return f.ids[c.ID] })
	frame.Joints = keep(frame.Joints, func(j *world.Joint) bool { return f.both(j.A, j.B) })
	frame.KeepContacts(func(c *world.Contact) bool { return f.both(c.A, c.B) })
	frame.Pairs = keep(frame.Pairs, func(p *world.Pair) bool { return f.both(p.A, p.B) })
	frame.Events = keep(frame.Events, func(e *world.Event) bool { return f.ids[e.Body] || e.Body == world.NoBody })
	frame.Lines = keep(frame.Lines, func(l *world.Line) bool { return f.crosses(l.From, l.To) })
	frame.Casts = keep(frame.Casts, func(c *world.Cast) bool {
		return f.allCasts || f.crosses(c.From, c.To) && (c.Hit == nil || f.ids[c.Hit.Body] || whole.Body(c.Hit.Body) == nil)
	})
	cropped := map[world.ID]bool{}
	for i := range frame.Bodies {
		if body := &frame.Bodies[i]; body.Motion == world.Static {
			definition := f.crop(body)
			body.BodyDef, cropped[body.ID] = definition, definition != body.BodyDef
		}
	}
	frame.Owned = prop.ObjectsOf(reachable(frame, cropped)...)
	return frame
}
