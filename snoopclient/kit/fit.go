package kit

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/physbed/physbed/snoopclient/schema"
	"github.com/physbed/physbed/world/prop"
)

// How far the checks of a layout got. Of several that don't fit, the one that got furthest is reported.
const (
	DepthLayout = iota // it lacks a class or a field
	DepthWorld
	DepthBodies
)

// ErrNoEvidence is for a check of [Builder.Fit] that has nothing to go by yet.
var ErrNoEvidence = errors.New("there is nothing to tell the layout by")

// misfit says that a layout doesn't describe the game's memory. A wrong layout
// half works, so nothing is shown through one.
type misfit struct {
	layout, reason string
	depth          int
}

// Misfit says why a layout is wrong, in words that follow "it doesn't fit this layout:".
func Misfit(depth int, format string, args ...any) error {
	return &misfit{reason: fmt.Sprintf(format, args...), depth: depth}
}

func (m *misfit) Error() string { return m.reason }

func misfitOf(layout *Layout, err error) *misfit {
	found := &misfit{layout: layout.Name, reason: err.Error()}
	if inner, ok := errors.AsType[*misfit](err); ok {
		found.depth = inner.depth
	}
	return found
}

// nearer prefers a. Either may be nil.
func nearer(a, b *misfit) *misfit {
	if a == nil || b != nil && b.depth > a.depth {
		return b
	}
	return a
}

// family is the choice of a layout for some classes that change together between versions.
type family struct {
	layout  *Layout
	err     error
	retryAt uint32
}

// Layouts lists the layouts that the game may have, with the one that fits its world first.
func (b *Builder) Layouts() []*Layout { return b.layouts }

// Fit returns the first layout that passes a check, for one family of classes, and remembers it.
// name is plural: "multibodies". While none passes, a note gives the reason, and the check is run again now and then.
func (b *Builder) Fit(name string, check func(*Layout) error) (*Layout, error) {

	f := b.families[name]
	if f == nil || f.layout == nil && b.frameNumber >= f.retryAt {
		f = b.choose(check)
		b.families[name] = f
	}
	if problem, ok := errors.AsType[*misfit](f.err); ok {
		b.Note("its "+name+" are left out, since they don't fit %s: %v", problem.layout, problem)
	}
	b.failDefinition(f.err)
	return f.layout, f.err
}

func (b *Builder) choose(check func(*Layout) error) *family {
	// What a check reads through a wrong layout is no part of a definition.
	open := b.open
	b.open = nil
	defer func() { b.open = open }()
	var nearest *misfit
	for _, layout := range b.layouts {
		notes := Notes{slices.Clone(b.notes.kinds)}
		err := check(layout)
		b.notes = notes
		switch {
		case err == nil:
			return &family{layout: layout}
		case errors.Is(err, ErrNoEvidence):
			return &family{err: err}
		}
		nearest = nearer(nearest, misfitOf(layout, err))
	}
	return &family{err: nearest, retryAt: b.frameNumber + maxRetryWait}
}

// described holds the built-in schemas that have been decoded, by name. They are only read.
var described sync.Map

// builtIn decodes side by side, since an engine has many layouts and they take half of the time to attach.
func (e *Engine) builtIn(abi ABI) ([]*Layout, error) {
	layouts, problems := make([]*Layout, len(e.Layouts)), make([]error, len(e.Layouts))
	var decoding sync.WaitGroup
	for i, name := range e.Layouts {
		decoding.Go(func() { layouts[i], problems[i] = e.builtInLayout(abi.Layout(name)) })
	}
	decoding.Wait()
	return slices.DeleteFunc(layouts, func(l *Layout) bool { return l == nil }), errors.Join(problems...)
}

// builtInLayout returns nil for a build that has none.
func (e *Engine) builtInLayout(name string) (*Layout, error) {
	types, known := described.Load(name)
	if !known {
		decoded, err := BuiltIn(name)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		e.describe(decoded)
		types, _ = described.LoadOrStore(name, decoded)
	}
	return layoutOf("the built-in layout "+name, types.(*schema.Schema)), nil
}

func (e *Engine) describe(types *schema.Schema) {
	if e.Describe != nil {
		for _, t := range types.Types() {
			e.Describe(t)
		}
	}
	types.DescribeContainers()
}

func layoutOf(name string, types *schema.Schema) *Layout {
	found := map[string]*prop.Type{}
	layout := NewLayout(func(class string) *prop.Type {
		t, known := found[class]
		if !known {
			if t, _ = types.Type(class); t != nil && (types.PointerSize != wordSize || !hasAllBases(t)) {
				t = nil
			}
			found[class] = t
		}
		return t
	})
	layout.Name = name
	return layout
}

func hasAllBases(t *prop.Type) bool {
	return !slices.ContainsFunc(t.Bases, func(base prop.Base) bool { return base.Type.Kind == prop.Opaque || !hasAllBases(base.Type) })
}

// debugLayout returns the layout in a game's debug info, or none: that often only declares an engine's classes.
func (e *Engine) debugLayout(paths []string, builtIn []*Layout) []*Layout {
	types, err := DebugSchema(paths, e.Roots)
	if err != nil {
		return nil
	}
	defined := layoutOf("", types)
	if slices.ContainsFunc(e.Core, func(class string) bool { return defined.Type(class) == nil }) {
		return nil
	}
	return []*Layout{e.completed("its debug info", types, builtIn)}
}

// completed takes the classes that a schema lacks from the first built-in layout whose core classes agree with it.
func (e *Engine) completed(name string, types *schema.Schema, builtIn []*Layout) *Layout {
	e.describe(types)
	own := layoutOf(name, types)
	for _, other := range builtIn {
		differs := func(class string) bool {
			return own.Type(class) == nil || other.Type(class) == nil || own.Type(class).Size != other.Type(class).Size
		}
		if slices.ContainsFunc(e.Core, differs) {
			continue
		}
		both := NewLayout(func(class string) *prop.Type { return cmp.Or(own.Type(class), other.Type(class)) })
		both.Name = name
		return both
	}
	return own
}
