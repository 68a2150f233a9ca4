// Package world is the model that every source yields and everything else
// consumes: immutable frames of bodies, shapes, joints, contacts and casts.
// Of physbed it imports only prop.
//
// Values are the engine's own, in its units and axes, NaN included. A frame and
// all that it points at are shared between goroutines and between frames, so
// nothing changes them once a source has handed them over.
//
// A field's wire tag is its number in the stream protocol, and its scene tag is its
// key in scene JSON, unless one of the tables in fields.go has it. Neither ever changes.
package world

import (
	"encoding/json"
	"sync"

	"github.com/physbed/physbed/world/prop"
)

// Limits on what a source may hold. Readers refuse more.
const (
	MaxBodies    = 1_000_000  // in a frame
	MaxShapes    = 4_000_000  // in a frame, with compounds flattened
	MaxTriangles = 20_000_000 // in a mesh
	MaxID        = 1<<53 - 1
)

// ID names a body, cloth or joint, and is stable across frames. Bodies and
// cloths share one range; joints have their own.
type ID int64

// NoBody stands where a body's id would, for the fixed world or for nothing.
const NoBody ID = -1 << 63

// Opt is a value that may be unknown, as the zero Opt is.
type Opt[T any] struct {
	Value T
	Known bool
}

// Some makes a known value.
func Some[T any](v T) Opt[T] { return Opt[T]{v, true} }

// Or returns the value, or fallback when it is unknown.
func (o Opt[T]) Or(fallback T) T {
	if o.Known {
		return o.Value
	}
	return fallback
}

// Extra holds the keys of a JSON object that physbed doesn't know, in their
// order, so that they are shown and survive a copy.
type Extra []ExtraKey

// ExtraKey is one unknown key.
type ExtraKey struct {
	Key  string          `wire:"1"`
	JSON json.RawMessage `wire:"2"`
}

// Consistency says how far a snooped frame can be trusted. Other frames leave it empty.
type Consistency string

// The levels of consistency.
const (
	Clean          Consistency = "clean"          // no step overlapped the read
	Stopped        Consistency = "stopped"        // the game stood still, perhaps in mid-step
	Unsynchronised Consistency = "unsynchronised" // a step may have overlapped the read
	Torn           Consistency = "torn"           // a step did
)

// Frame is the state of one world at one moment. Use it by pointer; [Frame.Copy]
// starts a changed one.
type Frame struct {
	FrameData

	indexOnce sync.Once
	bodyIndex map[ID]int32
	heapOnce  sync.Once
	heap      prop.Heap

	contactIndex, jointIndex, eventIndex byBody
}

// FrameData is a frame's content, apart from the indexes that it builds on demand.
type FrameData struct {
	// Settings is never nil, and is shared between frames while it stays the same.
	Settings *Settings

	Index    int64        `wire:"1" scene:"index"`    // the source's own frame number, which a cut recording keeps
	Step     Opt[int64]   `wire:"2" scene:"step"`     // the engine's step number
	SubStep  Opt[SubStep] `wire:"3" scene:"subStep"`  // set on a frame taken inside a step
	Time     Opt[float64] `wire:"4" scene:"time"`     // simulated seconds
	Dt       Opt[float64] `wire:"5" scene:"dt"`       // seconds in a step
	WallTime Opt[float64] `wire:"6" scene:"wallTime"` // real seconds, from any origin
	Gap      bool         `wire:"7" scene:"gap"`      // steps may be missing before this frame

	Consistency Consistency `wire:"8" scene:"consistency"`
	Notes       []string    `wire:"9" scene:"notes"` // what could not be read
	Cost        ReadCost

	Bodies []Body  `scene:"bodies,always,rows"`
	Joints []Joint `scene:"joints,rows"`
	Cloths []Cloth `scene:"cloths,rows"`

	Characters []Character `wire:"21" scene:"characters,rows"`
	Vehicles   []Vehicle   `wire:"22" scene:"vehicles,rows"`

	// Contacts and Pairs are nil when unknown, and empty when there are none.
	Contacts []Contact `scene:"contacts,rows"`
	Pairs    []Pair    `scene:"pairs"`
	Casts    []Cast    `wire:"12" scene:"casts,rows"`
	Verdicts []Verdict `wire:"23" scene:"verdicts,rows"`
	// Forces is nil when unknown, and otherwise has the bodies with a force or torque.
	Forces []Force `wire:"25,known" scene:"forces,rows"`
	// ContactExtras has the unknown keys of contacts, by position in Contacts.
	ContactExtras map[int]Extra

	Events   []Event   `wire:"13" scene:"events,rows"`
	Timers   []Timer   `wire:"14" scene:"timers,rows"`
	Counters []Counter `wire:"15" scene:"counters,rows"`
	Log      []string  `wire:"16" scene:"log"`
	Lines    []Line    `wire:"17" scene:"lines,rows"`
	Camera   *Camera   `wire:"18" scene:"camera"` // the game's own

	// Raw is the engine's world object. Owned is what raw fields point at,
	// beyond the Raw of bodies, joints and cloths: shapes, arrays and proxies.
	Raw   prop.Object
	Owned []prop.Object

	Extra Extra `wire:"0"`
}

// SubStep places a frame inside a step, such as after one solver iteration.
type SubStep struct {
	Index int    `wire:"1" scene:"index"`
	Label string `wire:"2" scene:"label"`
}

// ReadCost is what snooping a frame took. It is zero for other sources, and is not stored.
type ReadCost struct {
	Milliseconds float64
	Bytes        int
	Reads        int
	// Pinned is the bytes that the frame's raw objects keep alive, which may be more than their own.
	Pinned int
}

// NewFrame makes an empty frame with default settings.
func NewFrame() *Frame { return &Frame{FrameData: FrameData{Settings: DefaultSettings()}} }

// Copy returns a frame that shares f's slices. Replace them; don't write to them.
func (f *Frame) Copy() *Frame { return &Frame{FrameData: f.FrameData} }

// BodyIndex returns a body's position in Bodies, or -1.
func (f *Frame) BodyIndex(id ID) int {
	// Most sources number their bodies in order, which needs no map.
	if n := len(f.Bodies); n > 0 {
		if guess := uint64(id - f.Bodies[0].ID); guess < uint64(n) && f.Bodies[guess].ID == id {
			return int(guess)
		}
	}
	if id == NoBody {
		return -1
	}
	f.indexOnce.Do(func() {
		f.bodyIndex = make(map[ID]int32, len(f.Bodies))
		for i := range f.Bodies {
			f.bodyIndex[f.Bodies[i].ID] = int32(i)
		}
	})
	if i, ok := f.bodyIndex[id]; ok {
		return int(i)
	}
	return -1
}

// Body returns the body with that id, or nil.
func (f *Frame) Body(id ID) *Body {
	if i := f.BodyIndex(id); i >= 0 {
		return &f.Bodies[i]
	}
	return nil
}

// Joint returns the joint with that id, or nil.
func (f *Frame) Joint(id ID) *Joint { return Find(f.Joints, func(j *Joint) bool { return j.ID == id }) }

// Cloth returns the cloth with that id, or nil.
func (f *Frame) Cloth(id ID) *Cloth { return Find(f.Cloths, func(c *Cloth) bool { return c.ID == id }) }

// Resolve finds the captured object that a raw pointer points at. It makes a
// frame a [prop.Resolver].
func (f *Frame) Resolve(address uint64, size int) (prop.Object, bool) {
	f.heapOnce.Do(func() { f.heap = prop.NewHeap(f.RawObjects()) })
	return f.heap.Resolve(address, size)
}

// RawObjects lists the Raw of everything in the frame, captured or not, and Owned. The slice is the caller's.
func (f *Frame) RawObjects() []prop.Object {
	objects := make([]prop.Object, 0, 1+len(f.Owned)+len(f.Bodies)+len(f.Joints)+len(f.Cloths))
	objects = append(append(objects, f.Raw), f.Owned...)
	f.EachRaw(func(_ Ref, raw *prop.Object) { objects = append(objects, *raw) })
	return objects
}

// SecondsBetween is the best guess at the simulated time from one frame to the next. dt stands for a step of unknown length.
func SecondsBetween(a, b *Frame, dt float64) float64 {
	seconds := b.Dt.Or(dt)
	switch {
	case a.Time.Known && b.Time.Known:
		seconds = b.Time.Value - a.Time.Value
	case a.Step.Known && b.Step.Known:
		seconds *= float64(b.Step.Value - a.Step.Value)
	case b.Gap && a.WallTime.Known && b.WallTime.Known:
		seconds = b.WallTime.Value - a.WallTime.Value
	}
	if seconds >= 0 && seconds < 1e9 {
		return seconds
	}
	return dt
}

// EachRaw visits the engine's object of each body, joint and cloth.
func (f *Frame) EachRaw(visit func(owner Ref, raw *prop.Object)) {
	for i := range f.Bodies {
		visit(BodyRef(f.Bodies[i].ID), &f.Bodies[i].Raw)
	}
	for i := range f.Joints {
		visit(Ref{Kind: KindJoint, ID: f.Joints[i].ID}, &f.Joints[i].Raw)
	}
	for i := range f.Cloths {
		visit(Ref{Kind: KindCloth, ID: f.Cloths[i].ID}, &f.Cloths[i].Raw)
	}
}
