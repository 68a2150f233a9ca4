package source

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/physbed/physbed/world"
)

// A game that steps several worlds sends the frames of all in one stream, and a recording keeps them so.

// WorldsOf lists the worlds that take turns in a stored source, from a few samples. It is empty unless there are several.
func WorldsOf(from world.Seekable) []world.WorldInfo {
	const samples, run = 3, 4
	worlds := map[int]world.WorldInfo{}
	for sample := range samples {
		start := sample * max(0, from.Len()-run) / (samples - 1)
		var numbers []int
		for position := start; position < min(start+run, from.Len()); position++ {
			frame, err := from.Frame(position)
			if err != nil {
				break
			}
			numbers = append(numbers, frame.Settings.World)
			if len(slices.Compact(slices.Clone(numbers))) > 1 {
				worlds[frame.Settings.World] = describeWorld(frame)
			}
		}
	}
	if len(worlds) < 2 {
		return nil
	}
	return inOrder(worlds)
}

func describeWorld(frame *world.Frame) world.WorldInfo {
	return world.WorldInfo{Number: frame.Settings.World, Engine: frame.Settings.Engine, Bodies: len(frame.Bodies), Stepping: true}
}

func inOrder(worlds map[int]world.WorldInfo) []world.WorldInfo {
	return slices.SortedFunc(maps.Values(worlds), func(a, b world.WorldInfo) int { return a.Number - b.Number })
}

// storedWorld is the frames of one world of a recording.
type storedWorld struct {
	world.Seekable
	positions []int
}

func onlyWorld(ctx context.Context, from world.Seekable, number int) (world.Source, error) {
	only := &storedWorld{Seekable: from}
	err := Each(ctx, from, Span{}, func(position int, frame *world.Frame) error {
		if frame.Settings.World == number {
			only.positions = append(only.positions, position)
		}
		return nil
	})
	if err == nil && len(only.positions) == 0 {
		err = fmt.Errorf("it has no world %d; `physbed info` lists those that it has", number)
	}
	if err != nil {
		from.Close()
		return nil, err
	}
	return only, nil
}

func (s *storedWorld) Len() int { return len(s.positions) }

func (s *storedWorld) Frame(position int) (*world.Frame, error) {
	if err := world.CheckPosition(position, s.Len()); err != nil {
		return nil, err
	}
	return s.Seekable.Frame(s.positions[position])
}

// AllWorlds returns the source that one world was picked from, or the source itself.
func AllWorlds(from world.Seekable) world.Seekable {
	if only, ok := from.(*storedWorld); ok {
		return only.Seekable
	}
	return from
}

// worldFollower chooses one world of a stream: the one that was picked, or else one that is being stepped.
type worldFollower struct {
	mutex  sync.Mutex
	picked world.Opt[int]
	shown  world.Opt[int]
	worlds map[int]world.WorldInfo
	silent map[int]int // the frames of other worlds since each one's last
}

func (f *worldFollower) next(ctx context.Context, from world.Live) (*world.Frame, error) {
	for {
		if frame, err := from.Next(ctx); err != nil || f.passes(frame) {
			return frame, err
		}
	}
}

// passes reports whether a frame is of the chosen world.
func (f *worldFollower) passes(frame *world.Frame) bool {
	const patience = 30
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.worlds == nil {
		f.worlds, f.silent = map[int]world.WorldInfo{}, map[int]int{}
	}
	for number, info := range f.worlds {
		f.silent[number]++
		info.Stepping = f.silent[number] <= patience
		f.worlds[number] = info
	}
	number := frame.Settings.World
	f.worlds[number], f.silent[number] = describeWorld(frame), 0
	wanted := f.picked.Known && f.picked.Value == number || !f.picked.Known && (!f.shown.Known || !f.worlds[f.shown.Value].Stepping)
	if wanted && f.shown != world.Some(number) {
		frame.Gap = frame.Gap || f.shown.Known
		f.shown = world.Some(number)
	}
	return f.shown == world.Some(number)
}

// Worlds implements [world.WorldPicker].
func (f *worldFollower) Worlds() []world.WorldInfo {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	worlds := inOrder(f.worlds)
	for i := range worlds {
		worlds[i].Shown = f.shown == world.Some(worlds[i].Number)
	}
	return worlds
}

// PickWorld implements [world.WorldPicker].
func (f *worldFollower) PickWorld(number world.Opt[int]) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.picked = number
}
