package binding

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"go.starlark.net/starlark"

	"github.com/physbed/physbed/world"
)

// setting binds one named argument, and returns what stores its value in a T.
// A value that is missing leaves the T as it was.
type setting[T any] func(b *binder, v starlark.Value) (setter[T], error)

type settings[T any] map[string]setting[T]

// arguments are those of a call that are still to be bound.
type arguments struct {
	b     *binder
	left  map[string]starlark.Value
	known []string
	err   error
}

func (b *binder) arguments(args starlark.Tuple, named []starlark.Tuple, positional ...string) *arguments {
	a := &arguments{b: b, left: map[string]starlark.Value{}}
	if len(args) > len(positional) {
		a.err = fmt.Errorf("only %v may be given by position", positional)
		return a
	}
	for i, v := range args {
		a.left[positional[i]] = v
	}
	for _, pair := range named {
		if pair[1] != starlark.None {
			a.left[string(pair[0].(starlark.String))] = pair[1]
		}
	}
	for name, v := range a.left {
		if slices.ContainsFunc(needsOf(v), func(l *loop) bool { return !slices.Contains(b.loops, l) }) {
			a.check(name, fmt.Errorf("%s is used outside its loop", v))
		}
	}
	for _, name := range positional {
		if a.left[name] == nil {
			a.check(name, errors.New("it is missing"))
		}
	}
	return a
}

func (a *arguments) take(name string) starlark.Value {
	v := a.left[name]
	a.known = append(a.known, name)
	delete(a.left, name)
	if a.err != nil {
		return nil
	}
	return v
}

func (a *arguments) check(name string, err error) {
	if a.err == nil && err != nil {
		a.err = fmt.Errorf("%s: %w", name, err)
	}
}

func (a *arguments) done() error {
	if a.err == nil && len(a.left) > 0 {
		slices.Sort(a.known)
		return fmt.Errorf("it has no argument %q; it takes %v", slices.Sorted(maps.Keys(a.left))[0], a.known)
	}
	return a.err
}

func (s settings[T]) bind(a *arguments) setters[T] {
	var bound setters[T]
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if v := a.take(name); v != nil {
			set, err := s[name](a.b, v)
			a.check(name, err)
			bound = append(bound, set)
		}
	}
	return bound
}

func store[T, V any](get func() (V, bool), set func(*T, V)) setter[T] {
	return setter[T]{set: func(to *T) {
		if v, ok := get(); ok {
			set(to, v)
		}
	}}
}

func number[T any](set func(*T, float64)) setting[T] {
	return func(b *binder, v starlark.Value) (setter[T], error) {
		get, err := b.number(v)
		return store(get, set), err
	}
}

func maybe[T any](field func(*T) *world.Opt[float64]) setting[T] {
	return func(b *binder, v starlark.Value) (setter[T], error) {
		s, err := number(func(to *T, v float64) { *field(to) = world.Some(v) })(b, v)
		s.shortcut = floatsShortcut(b, v, field, 1, copyFloat, copyDouble)
		return s, err
	}
}

func integer[T any](set func(*T, int64)) setting[T] {
	return func(b *binder, v starlark.Value) (setter[T], error) {
		get, err := b.integer(v)
		return store(get, set), err
	}
}

// bitSet is an integer that is read as unsigned, so that a signed mask of -1 has its own width.
func bitSet[T any](field func(*T) *uint64) setting[T] {
	return func(b *binder, v starlark.Value) (setter[T], error) {
		keep := uint64(math.MaxUint64)
		if p, ok := b.placeOf(v); ok {
			keep >>= 64 - 8*min(p.field.Type.Size, 8)
		}
		return integer(func(to *T, n int64) { *field(to) = uint64(n) & keep })(b, v)
	}
}

func flag[T any](set func(*T, bool)) setting[T] {
	return func(b *binder, v starlark.Value) (setter[T], error) {
		holds, err := b.truth(v)
		return setter[T]{set: func(to *T) { set(to, holds()) }}, err
	}
}

func plainFlag[T any](field func(*T) *bool) setting[T] {
	return func(b *binder, v starlark.Value) (setter[T], error) {
		s, err := flag(func(to *T, v bool) { *field(to) = v })(b, v)
		s.shortcut = flagShortcut(v, field)
		return s, err
	}
}

func text[T any](field func(*T) *string) setting[T] {
	return func(b *binder, v starlark.Value) (setter[T], error) {
		get, err := b.text(v)
		return store(get, func(to *T, text string) { *field(to) = text }), err
	}
}

// choice is text from a list. A constant that isn't in it is refused at once.
func choice[T any](set func(*T, string), names ...string) setting[T] {
	return func(b *binder, v starlark.Value) (setter[T], error) {
		if name, ok := starlark.AsString(v); ok && !slices.Contains(names, name) {
			return setter[T]{}, fmt.Errorf("%q is not one of %v", name, names)
		}
		get, err := b.text(v)
		return store(get, func(to *T, name string) {
			if slices.Contains(names, name) {
				set(to, name)
			} else {
				b.program.notes.Add("%s is %q, which is not one of %v", v, name, names)
			}
		}), err
	}
}

func vector[T any](field func(*T) *world.Vec3) setting[T] {
	return func(b *binder, v starlark.Value) (setter[T], error) {
		get, _, err := b.vector(v)
		var out [4]float64
		return setter[T]{floatsShortcut(b, v, field, 3, copyFloats3, copyDoubles3), func(to *T) {
			if get(&out) {
				*field(to) = world.Vec3{out[0], out[1], out[2]}
			}
		}}, err
	}
}

// aboutZ also takes one number, as a 2D engine has for spin and inertia.
func aboutZ[T any](field func(*T) *world.Vec3) setting[T] {
	return func(b *binder, v starlark.Value) (setter[T], error) {
		if get, err := b.number(v); err == nil {
			return store(get, func(to *T, z float64) { *field(to) = world.Vec3{0, 0, z} }), nil
		}
		return vector(field)(b, v)
	}
}

// rotation is a quaternion, or an angle about Z.
func rotation[T any](field func(*T) *world.Quat) setting[T] {
	return func(b *binder, v starlark.Value) (setter[T], error) {
		if get, err := b.number(v); err == nil {
			return store(get, func(to *T, angle float64) { *field(to) = world.QuatOf(0, 0, math.Sin(angle/2), math.Cos(angle/2)) }), nil
		}
		get, lanes, err := b.vector(v)
		if err != nil || lanes != 4 {
			return setter[T]{}, b.isNot(v, "a quaternion or an angle; from_rows takes a matrix")
		}
		var out [4]float64
		return setter[T]{floatsShortcut(b, v, field, 4, copyFloatQuat, copyDoubleQuat), func(to *T) {
			if get(&out) {
				*field(to) = world.QuatOf(out[0], out[1], out[2], out[3])
			}
		}}, nil
	}
}

// bodyRef is a body, a pointer to one, or its id.
func bodyRef[T any](field func(*T) *world.ID) setting[T] {
	return func(b *binder, v starlark.Value) (setter[T], error) {
		if get, err := b.integer(v); err == nil {
			return store(get, func(to *T, id int64) { *field(to) = world.ID(id) }), nil
		}
		objects, err := b.object(v)
		ids := &b.program.bodyIDs
		return setter[T]{bodyShortcut(b, v, field), func(to *T) {
			id, ok := ids.find(objects.address())
			if !ok {
				whole, _ := objects.whole()
				id, _ = ids.find(whole)
			}
			*field(to) = id
		}}, err
	}
}
