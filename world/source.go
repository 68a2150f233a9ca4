package world

import (
	"context"
	"fmt"
)

// Source yields frames. Every source is also either [Seekable] or [Live].
type Source interface {
	// Info may be called from any goroutine, and may change as the source is read.
	Info() Info
	Close() error
}

// Seekable is a source whose frames can be read in any order, from any goroutine.
type Seekable interface {
	Source
	Len() int
	Frame(position int) (*Frame, error)
}

// Live is a source that yields its frames once, in order, to one goroutine.
type Live interface {
	Source
	// Next waits for a frame, and returns io.EOF after the last.
	Next(ctx context.Context) (*Frame, error)
}

// WorldPicker is a source with several worlds, of which it yields one at a time. Any goroutine may call it.
type WorldPicker interface {
	Worlds() []WorldInfo
	// PickWorld takes a WorldInfo's Number. With none, the source follows the world that the game is stepping.
	PickWorld(number Opt[int])
}

// WorldInfo describes one of a source's worlds.
type WorldInfo struct {
	Number   int // as --world takes it
	Engine   string
	Game     string // where a source has several
	Bodies   int
	Stepping bool // it was seen to change lately
	Shown    bool // the source is yielding its frames
}

// Info describes a source.
type Info struct {
	// Name is short, for a title: "demogame" or "crash.physrec".
	Name string
	// Origin starts the status line: "Snooped from demogame (pid 4242)".
	Origin string
	// Status says why no frames are coming, and is empty while they do: "The game exited".
	Status string
	// Endless is set when the source may never reach io.EOF.
	Endless bool
	// Broken says why the source holds less than it should: "the game crashed", "the file was cut short".
	// It is empty for a source that is whole, or that ended on purpose.
	Broken string
	// Warnings tell what was lost or guessed in reading.
	Warnings []string
	Repro    Repro
}

// Repro is what the sender of a file wants its reader to see.
type Repro struct {
	Note      string     `wire:"1" scene:"note"`
	Position  int        `wire:"2" scene:"openAt,omitzero,count"` // the frame to open on
	Camera    *Camera    `wire:"3" scene:"camera"`
	Selection []Ref      `wire:"4" scene:"selection"`
	Bookmarks []Bookmark `wire:"5" scene:"bookmarks"`
	Changes   []Change   `wire:"6" scene:"changes,rows"`
	View      View       `wire:"+6" scene:""`
	Extra     Extra      `wire:"0"` // unknown keys at the top level of the file
}

// View is how the sender's picture was set, beyond the camera.
type View struct {
	Hidden   []Ref    `wire:"1" scene:"hidden"`
	Isolated []Ref    `wire:"2" scene:"isolated"` // if there are any, all else is hidden
	Hide     []string `wire:"3" scene:"hide"`     // searches whose matches are hidden
	Isolate  string   `wire:"4" scene:"isolate"`  // a search whose matches alone are shown
	ColorBy  string   `wire:"5" scene:"colorBy"`  // empty leaves the reader's own
	Overlays []string `wire:"6" scene:"overlays"` // those that are on, which counts only with a ColorBy
	// A section plane hides all on the side that its normal points to. A zero normal is none.
	SectionPoint  Vec3 `wire:"7" scene:"sectionPoint,omitzero"`
	SectionNormal Vec3 `wire:"8" scene:"sectionNormal,omitzero"`
}

// Bookmark names a frame, by its position in the source.
type Bookmark struct {
	Position int    `wire:"1" scene:"frame,count"`
	Name     string `wire:"2" scene:"name"`
}

// Change is one edit that was made in the sandbox, written for people.
type Change struct {
	Object Ref    `wire:"+0" scene:"object,omitzero"`
	Name   string `wire:"3" scene:"name"`
	Asset  string `wire:"4" scene:"asset"`
	Field  string `wire:"5" scene:"field"`
	Old    string `wire:"6" scene:"old"`
	New    string `wire:"7" scene:"new"`
}

// Clip is a [Seekable] source that is held in memory.
type Clip struct {
	About  Info
	Frames []*Frame
}

// Info implements [Source].
func (c *Clip) Info() Info { return c.About }

// Close implements [Source].
func (c *Clip) Close() error { return nil }

// Len implements [Seekable].
func (c *Clip) Len() int { return len(c.Frames) }

// Frame implements [Seekable].
func (c *Clip) Frame(position int) (*Frame, error) {
	if err := CheckPosition(position, len(c.Frames)); err != nil {
		return nil, err
	}
	return c.Frames[position], nil
}

// CheckPosition explains a position that is outside a source of that length.
func CheckPosition(position, length int) error {
	switch {
	case length == 0:
		return fmt.Errorf("there is no frame %d: the source has no frames", position)
	case position < 0 || position >= length:
		return fmt.Errorf("there is no frame %d: the source has frames 0 to %d", position, length-1)
	}
	return nil
}

// Within returns the repro for the frames from one position up to another,
// with its own positions counted from the first of those.
func (r Repro) Within(from int, to Opt[int]) Repro {
	inside := func(position int) bool { return position >= from && (!to.Known || position < to.Value) }
	if inside(r.Position) {
		r.Position -= from
	} else {
		r.Position = 0
	}
	all := r.Bookmarks
	r.Bookmarks = nil
	for _, bookmark := range all {
		if inside(bookmark.Position) {
			r.Bookmarks = append(r.Bookmarks, Bookmark{bookmark.Position - from, bookmark.Name})
		}
	}
	return r
}
