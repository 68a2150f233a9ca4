package binding

import (
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"

	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// positional makes a builtin of a function that takes exactly some arguments.
func positional(call func(*binder, starlark.Tuple) (starlark.Value, error), names ...string) builtin {
	return func(b *binder, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
		if len(args) != len(names) || len(named) > 0 {
			return nil, fmt.Errorf("it takes %v, by position", names)
		}
		return call(b, args)
	}
}

// only(object, "Class") is a loop that goes round once if the object is of that class.
func only(b *binder, args starlark.Tuple) (starlark.Value, error) {
	p, ok := b.placeOf(args[0])
	if !ok {
		return nil, b.isNot(args[0], "an object")
	}
	if p.field.Type.Kind == prop.Pointer { // to void
		p = p.holding(&prop.Type{}, p.follow())
	}
	name, _ := starlark.AsString(args[1])
	class, ok := b.schema.Type(name)
	if !ok {
		return nil, fmt.Errorf("the schema has no class %s; give its full name, with its namespace", args[1])
	}
	result := b.derive(fmt.Sprintf("only(%s)", args[0]), args[0])
	l := present(b.narrow(p, class))
	result.loop, result.item = l, b.at(p.on(l.item, class), args[0].String(), append(result.needs, l))
	return result, nil
}

// when(condition) is a loop that goes round once if the condition holds.
func when(b *binder, args starlark.Tuple) (starlark.Value, error) {
	holds, err := b.condition(args[0])
	result := b.derive("when(...)")
	result.item, result.loop = starlark.None, &loop{each: func(visit func()) {
		if holds() {
			visit()
		}
	}}
	return result, err
}

func (b *binder) condition(v starlark.Value) (func() bool, error) {
	if _, ok := v.(starlark.Bool); ok {
		return nil, errors.New("the condition never changes; to compare a field, write equal(a, b) and not a == b")
	}
	get, err := b.truth(v)
	return func() bool { n, ok := get(); return ok && n != 0 }, err
}

// keyOf turns an enumerator's name, or any integer, into a function.
func (b *binder) keyOf(key, of starlark.Value) (integerFunc, error) {
	name, isName := starlark.AsString(key)
	field, isField := of.(*value)
	if !isName || !isField {
		return b.integer(key)
	}
	var known []string
	for _, enumerator := range field.names() {
		if enumerator.Name == name {
			return constant(enumerator.Value), nil
		}
		known = append(known, enumerator.Name)
	}
	return nil, fmt.Errorf("%s has no value %q; it has %v", of, name, known)
}

// equal(a, b) compares numbers, or an enum with the name of one of its values.
func equal(b *binder, args starlark.Tuple) (starlark.Value, error) {
	result := b.derive(fmt.Sprintf("equal%s", args), args...)
	numberA, errA := b.number(args[0])
	numberB, errB := b.number(args[1])
	if _, isName := args[1].(starlark.String); isName && errA == nil {
		var key integerFunc
		key, errB = b.keyOf(args[1], args[0])
		numberB = func() (float64, bool) { n, ok := key(); return float64(n), ok }
	}
	result.integer = func() (int64, bool) {
		x, okA := numberA()
		y, okB := numberB()
		return prop.BoolValue(x == y).Int, okA && okB
	}
	return result, errors.Join(errA, errB)
}

// pick(condition, a, b) is a while the condition holds, and else b.
func pick(b *binder, args starlark.Tuple) (starlark.Value, error) {
	holds, err := b.condition(args[0])
	if err != nil {
		return nil, err
	}
	return b.oneOf(b.derive("pick(...)", args...), args[1:], func() int {
		if holds() {
			return 0
		}
		return 1
	})
}

// lookup(field, {key: result}) is the result for the field's value, and missing for any other.
func lookup(b *binder, args starlark.Tuple) (starlark.Value, error) {
	table, ok := args[1].(*starlark.Dict)
	if !ok || table.Len() == 0 {
		return nil, b.isNot(args[1], "a dict with something in it")
	}
	get, err := b.integer(args[0])
	if err != nil {
		return nil, err
	}
	var keys []int64
	var results starlark.Tuple
	for key, result := range table.Entries() {
		keyValue, err := b.keyOf(key, args[0])
		if err != nil {
			return nil, err
		}
		n, _ := keyValue()
		keys, results = append(keys, n), append(results, result)
	}
	return b.oneOf(b.derive(fmt.Sprintf("lookup(%s)", args[0]), args[0], results), results, func() int {
		if n, ok := get(); ok {
			return slices.Index(keys, n)
		}
		return -1
	})
}

// oneOf makes result whichever of some values of one kind is chosen. A choice below zero is missing.
func (b *binder) oneOf(result *value, options starlark.Tuple, choose func() int) (starlark.Value, error) {
	var places []place
	for _, option := range options {
		p, ok := b.placeOf(option)
		if ok && p.field.BitSize == 0 && p.length == nil && (places == nil || p.field.Type == places[0].field.Type) {
			places = append(places, p)
		}
	}
	if len(places) == len(options) {
		result.place = new(places[0].holding(places[0].field.Type, func() uint64 {
			if i := choose(); i >= 0 {
				return places[i].address()
			}
			return 0
		}))
		return result, nil
	}
	result.integer, result.number, result.text = chosen(options, choose, b.integer), chosen(options, choose, b.number), chosen(options, choose, b.text)
	if result.number != nil || result.text != nil {
		return result, nil
	}
	vectors := make([]vectorFunc, len(options))
	for i, option := range options {
		get, lanes, err := b.vector(option)
		if err != nil {
			return nil, errors.New("its results must all be numbers, or text, or vectors, or objects of one type")
		}
		vectors[i], result.lanes = get, max(result.lanes, lanes)
	}
	result.vector = func(out *[4]float64) bool { i := choose(); return i >= 0 && vectors[i](out) }
	return result, nil
}

// chosen is nil unless every option can be converted.
func chosen[T any, F ~func() (T, bool)](options starlark.Tuple, choose func() int, convert func(starlark.Value) (F, error)) F {
	gets := make([]F, len(options))
	for i, option := range options {
		var err error
		if gets[i], err = convert(option); err != nil {
			return nil
		}
	}
	return func() (T, bool) {
		if i := choose(); i >= 0 {
			return gets[i]()
		}
		return *new(T), false
	}
}

// inverse(x) is 1/x, but keeps a zero, as engines do for what can't move.
func inverse(b *binder, args starlark.Tuple) (starlark.Value, error) {
	invert := func(_, x float64) float64 { return world.Reciprocal(x) }
	result := b.derive(fmt.Sprintf("inverse(%s)", args[0]), args[0])
	if get, err := b.number(args[0]); err == nil {
		result.number = combine(constant(1.0), get, invert)
		return result, nil
	}
	return result, result.combineLanes(starlark.Float(1), args[0], invert)
}

// from_rows(x, y, z) is the rotation of a matrix with those rows.
func fromRows(b *binder, args starlark.Tuple) (starlark.Value, error) {
	var gets [3]vectorFunc
	for i := range gets {
		var err error
		if gets[i], _, err = b.vector(args[i]); err != nil {
			return nil, err
		}
	}
	result := b.derive("from_rows(...)", args...)
	var rows [3][4]float64
	result.lanes, result.vector = 4, func(out *[4]float64) bool {
		ok := gets[0](&rows[0]) && gets[1](&rows[1]) && gets[2](&rows[2])
		q := world.QuatFromRows(world.Vec3(rows[0][:]), world.Vec3(rows[1][:]), world.Vec3(rows[2][:]))
		*out = [4]float64{q.V[0], q.V[1], q.V[2], q.W}
		return ok
	}
	return result, nil
}
