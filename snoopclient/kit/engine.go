package kit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

// Engine is what is particular to one engine. The kit does the rest of finding its worlds and choosing their layout.
type Engine struct {
	// Name and Markers are as in [Adapter].
	Name    string
	Markers []string
	// Roots reach every class that is read, since a schema also takes their subclasses.
	Roots []string
	// Core are the classes that debug info must define to be of use. The classes that it lacks
	// are taken from a built-in layout in which these have the same sizes.
	Core []string
	// Layouts are the built-in ones, the likeliest first, by their names for Linux.
	Layouts []string
	// Describe adds to a type what its layout can't say, such as the names of its flags. It may be nil.
	Describe func(*prop.Type)

	// Find lists what may be worlds, in a game that publishes none.
	Find Finder
	// ByVtable says that Find needs the names of classes, which symbols give where type information doesn't.
	ByVtable bool
	// Open checks the builder's layout against the world at its root, and prepares to read that.
	// It returns [ErrWorldGone] for what is no world at all, and a [Misfit] for a wrong layout.
	Open func(*Builder) (Reader, error)
	// Explain gives the reason, if there is one, why no world was found in a game that seems to have some. It may be nil.
	Explain func(context.Context, *Target) error
	// Remedy tells the user what to do when no layout fits. The default is to compile the engine's headers.
	Remedy string
	// UserData is the field of a body that points at the game's own object.
	UserData string
}

// Adapter returns the engine's adapter, for [Register].
func (e *Engine) Adapter() Adapter { return engineAdapter{e} }

type engineAdapter struct{ engine *Engine }

func (a engineAdapter) Name() string      { return a.engine.Name }
func (a engineAdapter) Markers() []string { return a.engine.Markers }

// Find turns to symbols only where type information finds nothing.
func (a engineAdapter) Find(ctx context.Context, target *Target) ([]World, error) {
	e := a.engine
	builtIn, err := e.builtIn(target.ABI(e.Name))
	if err != nil {
		return nil, err
	}
	worlds, err := e.find(ctx, target, builtIn)
	if paths, _ := target.FilesWith(e.Name); len(worlds) == 0 && e.ByVtable && target.learnSymbols(paths, builtIn[0]) {
		return e.find(ctx, target, builtIn)
	}
	return worlds, err
}

// find reads the debug info of a large game only if no built-in layout fits, since that is slow.
func (e *Engine) find(ctx context.Context, target *Target, builtIn []*Layout) ([]World, error) {
	const slowToIndex = 200 << 20
	if target.Schema != "" {
		types, err := ReadSchema(target.Schema, e.Roots)
		if err != nil {
			return nil, err
		}
		return e.findWith(ctx, target, []*Layout{e.completed("the layout in "+target.Schema, types, builtIn)}, builtIn)
	}
	paths, size := target.FilesWith(e.Name)
	if size < slowToIndex {
		return e.findWith(ctx, target, append(e.debugLayout(paths, builtIn), builtIn...), nil)
	}
	worlds, err := e.findWith(ctx, target, builtIn, nil)
	if len(worlds) == 0 && ctx.Err() == nil {
		if own := e.debugLayout(paths, builtIn); own != nil {
			return e.findWith(ctx, target, append(own, builtIn...), nil)
		}
	}
	return worlds, err
}

// findWith opens each world with the first layout that fits it. The spare layouts serve only [Builder.Fit].
func (e *Engine) findWith(ctx context.Context, target *Target, layouts, spare []*Layout) ([]World, error) {
	if len(layouts) == 0 {
		return nil, fmt.Errorf("its %s was built with %s, for which physbed has no layout; %s", e.Name, target.ABI(e.Name), e.remedy())
	}
	addresses, err := e.candidates(ctx, target, layouts)
	if err != nil {
		return nil, err
	}
	var worlds []World
	var nearest *misfit
	for _, address := range addresses {
		found, problem := e.open(target, layouts, spare, address)
		if found != nil {
			worlds = append(worlds, found)
		}
		nearest = nearer(nearest, problem)
	}
	// A world that passes by being empty doesn't vouch for a layout that a full one fails.
	if nearest != nil && nearest.depth >= DepthBodies {
		worlds = slices.DeleteFunc(worlds, func(w World) bool {
			frame, err := w.Read(memory.NewSnapshot(target.Space), nil)
			return err != nil || len(frame.Bodies) == 0
		})
	}
	switch {
	case len(worlds) > 0:
		return worlds, nil
	case nearest != nil:
		return nil, e.refusal(nearest)
	case e.Explain == nil:
		return nil, nil
	}
	err = e.Explain(ctx, target)
	if problem, ok := errors.AsType[*misfit](err); ok {
		return nil, e.refusal(&misfit{layout: layouts[0].Name, reason: problem.reason})
	}
	return nil, err
}

func (e *Engine) candidates(ctx context.Context, target *Target, layouts []*Layout) ([]uint64, error) {
	addresses := lo.FilterMap(target.Roots, func(root Root, _ int) (uint64, bool) { return root.Object, root.Engine == e.Name })
	if len(addresses) > 0 {
		return addresses, nil
	}
	addresses, err := e.Find(ctx, target, layouts)
	if problem, ok := errors.AsType[*misfit](err); ok {
		return nil, e.refusal(problem)
	}
	return addresses, err
}

// open returns a world, or why the nearest layout doesn't fit it, or neither for what is no world.
func (e *Engine) open(target *Target, layouts, spare []*Layout, address uint64) (World, *misfit) {
	var nearest *misfit
	for i, layout := range layouts {
		b := NewBuilder(target, layout, address)
		b.layouts, b.userData = slices.Concat(layouts[i:], layouts[:i], spare), e.UserData
		reader, err := e.openGuarded(b)
		if err == nil {
			return b.World(reader), nil
		}
		if !errors.Is(err, ErrWorldGone) {
			nearest = nearer(nearest, misfitOf(layout, err))
		}
	}
	return nil, nearest
}

func (e *Engine) openGuarded(b *Builder) (reader Reader, err error) {
	defer memory.Recover(&err)
	return e.Open(b)
}

func (e *Engine) refusal(problem *misfit) error {
	return fmt.Errorf("its %s doesn't fit %s: %w. It is another version, or was changed or configured differently; %s", e.Name, problem.layout, problem, e.remedy())
}

func (e *Engine) remedy() string {
	return cmp.Or(e.Remedy, "compile physbed's assets/layouts/headers/"+e.Name+".cpp with the game's own headers and flags, as that file says, and pass the result as --schema")
}

// OpenOwn reads a world of our own process.
func (e *Engine) OpenOwn(abi ABI, address uint64) (World, error) {
	layouts, err := e.builtIn(abi)
	if err != nil {
		return nil, err
	}
	found, problem := e.open(&Target{Space: ownSpace{}, Classes: NewClasses(memory.Own{})}, layouts, nil, address)
	switch {
	case problem != nil:
		return nil, fmt.Errorf("the %s that physbed was built with doesn't fit %s: %w; run scripts/layouts and build it again", e.Name, problem.layout, problem)
	case found == nil:
		return nil, ErrWorldGone
	}
	return found, nil
}

type ownSpace struct{ memory.Own }

func (ownSpace) Mappings() ([]memory.Mapping, error) { return nil, nil }
