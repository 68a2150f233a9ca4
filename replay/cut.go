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

	NoRaw          bool // leave out the engine's raw fields
	NoGuessedNames bool // leave out the names that physbed picked out of the game's memory

	// ForOthers marks a cut that is meant for someone else. It has no absolute
	// paths, and no log unless KeepLog is set.
	ForOthers bool
	KeepLog   bool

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
	if c.NoRaw {
		result.steps = append(result.steps, WithoutRaw)
	}
	if len(c.Near) > 0 {
		if !(c.Radius >= 0) {
			return nil, errors.New("the radius must be zero or more")
		}
		kept, err := findNeighbourhood(ctx, result, c.Near, c.Radius, progress)
		if err != nil {
			return nil, err
		}
		near := &filter{neighbourhood: kept, cropped: map[cropKey]*world.BodyDef{}}
		// A cast is named by its place in the list, which must then stay whole.
		near.allCasts = slices.ContainsFunc(c.Repro.Selection, func(ref world.Ref) bool { return ref.Kind == world.KindCast })
		result.steps = append(result.steps, near.apply)
	}
	if c.NoGuessedNames {
		result.steps = append(result.steps, nameRemover{}.apply)
		result.Repro.Changes = slices.Clone(result.Repro.Changes)
		for i := range result.Repro.Changes {
			result.Repro.Changes[i].Name = "" // a change doesn't say whether its name was guessed
		}
	}
	if c.ForOthers {
		paths := newPathRemover()
		result.Repro = removePaths(paths, result.Repro)
		result.steps = append(result.steps, paths.apply)
	}
	if c.ForOthers && !c.KeepLog {
		result.steps = append(result.steps, withoutLog)
	}
	return result, nil
}

func withoutLog(whole *world.Frame) *world.Frame {
	frame := whole.Copy()
	frame.Log = nil
	return frame
}

type cutSource struct {
	Cut
	from world.Seekable

	mutex sync.Mutex // guards what the steps remember
	steps []func(*world.Frame) *world.Frame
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
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, step := range c.steps {
		frame = step(frame)
	}
	return frame, nil
}

// WithoutRaw returns a copy of a frame that lacks the engine's raw fields.
func WithoutRaw(whole *world.Frame) *world.Frame {
	frame := whole.Copy()
	frame.Raw, frame.Owned = prop.Object{}, nil
	frame.Bodies, frame.Joints, frame.Cloths = slices.Clone(frame.Bodies), slices.Clone(frame.Joints), slices.Clone(frame.Cloths)
	frame.EachRaw(func(_ world.Ref, raw *prop.Object) { *raw = prop.Object{} })
	return frame
}

// filter takes out of frames what lies outside a neighbourhood.
type filter struct {
	*neighbourhood
	allCasts bool
	cropped  map[cropKey]*world.BodyDef
}

func (f *filter) crosses(from, to world.Vec3) bool {
	return f.overlaps(world.EmptyBounds().Add(from).Add(to))
}

func (f *filter) apply(whole *world.Frame) *world.Frame {
	frame := whole.Only(func(id world.ID) bool { return f.ids[id] })
	frame.Lines = world.Keep(frame.Lines, func(l *world.Line) bool { return f.crosses(l.From, l.To) })
	frame.Casts = world.Keep(frame.Casts, func(c *world.Cast) bool {
		if f.allCasts || slices.ContainsFunc(c.Overlaps, func(id world.ID) bool { return f.ids[id] }) {
			return true
		}
		return f.crosses(c.From, c.To) && (c.Hit == nil || f.ids[c.Hit.Body] || whole.Body(c.Hit.Body) == nil)
	})
	for i := range frame.Casts {
		frame.Casts[i].Overlaps = world.Keep(frame.Casts[i].Overlaps, func(id *world.ID) bool { return f.ids[*id] })
	}
	cropped := map[world.ID]bool{}
	for i := range frame.Bodies {
		if body := &frame.Bodies[i]; body.Motion == world.Static {
			definition := f.crop(body)
			body.BodyDef, cropped[body.ID] = definition, definition != body.BodyDef
		}
	}
	frame.Owned = reachable(frame, cropped)
	return frame
}
