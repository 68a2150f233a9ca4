package starlimit

import (
	"fmt"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// maxValue bounds what one step may make, since a step can't be interrupted.
const maxValue = 16 << 20

var errTooLarge = fmt.Errorf("the result would pass the limit of %d MiB for one value; make it smaller", maxValue>>20)

// No script can spell these names.
const (
	factorName   = "(factor)"
	printedName  = "(printed)"
	receiverName = "(receiver)"
)

// Guard makes the operations that can multiply a value's size check it first. It
// rewrites file, and adds to globals what that needs.
func Guard(file *syntax.File, globals starlark.StringDict) {
	wrap := func(name string, x *syntax.Expr) {
		start, end := (*x).Span()
		*x = &syntax.CallExpr{Fn: &syntax.Ident{NamePos: start, Name: name}, Lparen: start, Args: []syntax.Expr{*x}, Rparen: end}
	}
	wrappers := map[syntax.Token]string{syntax.STAR: factorName, syntax.STAR_EQ: factorName, syntax.PERCENT: printedName, syntax.PERCENT_EQ: printedName}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.BinaryExpr:
			if name := wrappers[n.Op]; name != "" {
				wrap(name, &n.Y)
			}
		case *syntax.AssignStmt:
			if name := wrappers[n.Op]; name != "" {
				wrap(name, &n.RHS)
			}
		case *syntax.DotExpr:
			if name := n.Name.Name; name == "join" || name == "replace" || name == "format" {
				wrap(receiverName, &n.X)
			}
		}
		return true
	})
	globals[factorName] = unary(func(v starlark.Value) (starlark.Value, error) { return factor{v}, nil })
	globals[printedName] = unary(func(v starlark.Value) (starlark.Value, error) { return v, CheckPrintable(v) })
	globals[receiverName] = unary(func(v starlark.Value) (starlark.Value, error) {
		if text, ok := v.(starlark.String); ok {
			return receiver{text}, nil
		}
		return v, nil
	})
	standIns := []*starlark.Builtin{starlark.NewBuiltin("range", chargedRange)}
	for _, name := range []string{"str", "repr", "print", "fail"} {
		standIns = append(standIns, checked(starlark.Universe[name].(*starlark.Builtin), weigh))
	}
	for _, standIn := range standIns {
		if !globals.Has(standIn.Name()) {
			globals[standIn.Name()] = standIn
		}
	}
}

// chargedRange counts a range's length as steps, since a built-in such as max would walk it for free.
func chargedRange(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	numbers, err := starlark.Universe["range"].(*starlark.Builtin).CallInternal(thread, args, named)
	if err == nil {
		thread.Steps += min(uint64(starlark.Len(numbers)), 1<<40)
	}
	return numbers, err
}

func unary(f func(starlark.Value) (starlark.Value, error)) *starlark.Builtin {
	return starlark.NewBuiltin("check", func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
		return f(args[0])
	})
}

// checked refuses a call whose result, going by all its arguments, would be too large.
func checked(b *starlark.Builtin, size func(arguments starlark.Value) int) *starlark.Builtin {
	return starlark.NewBuiltin(b.Name(), func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
		all := args[:len(args):len(args)]
		for _, pair := range named {
			all = append(all, pair[1])
		}
		if size(all) > maxValue {
			return nil, errTooLarge
		}
		return b.CallInternal(thread, args, named)
	})
}

// CheckPrintable refuses a value whose text would be too large.
func CheckPrintable(v starlark.Value) error {
	if weigh(v) > maxValue {
		return errTooLarge
	}
	return nil
}

// weigh is roughly a value's length as text, where what it holds twice counts twice. It stops past maxValue.
func weigh(v starlark.Value) (size int) {
	var add func(v starlark.Value, depth int)
	add = func(v starlark.Value, depth int) {
		const deepest = 1000 // a list may hold itself
		if size += 16; depth > deepest {
			size += maxValue
		}
		switch v := v.(type) {
		case starlark.String, starlark.Bytes, starlark.Int:
			size += ownSize(v)
		case starlark.Tuple, *starlark.List, *starlark.Set, *starlark.Dict:
			dict, _ := v.(*starlark.Dict)
			for item := range starlark.Elements(v.(starlark.Iterable)) {
				if size > maxValue {
					return
				}
				if add(item, depth+1); dict != nil {
					value, _, _ := dict.Get(item)
					add(value, depth+1)
				}
			}
		}
	}
	add(v, 0)
	return size
}

// ownSize is the bytes that a copy of a value takes, or zero for one that doesn't grow when multiplied.
func ownSize(v starlark.Value) int {
	switch v := v.(type) {
	case starlark.String, starlark.Bytes:
		return starlark.Len(v)
	case starlark.Tuple, *starlark.List:
		return 16 * starlark.Len(v)
	case starlark.Int:
		if _, small := v.Int64(); !small {
			return 32 * v.BigInt().BitLen() // far more than its size, since multiplying such numbers is slow
		}
	}
	return 0
}

// factor is the right side of a multiplication.
type factor struct{ starlark.Value }

// IsFactor reports whether a type's own Binary method should pass over an operand. It is then called again, with the real one.
func IsFactor(operand starlark.Value) bool {
	_, is := operand.(factor)
	return is
}

func (f factor) Binary(op syntax.Token, left starlark.Value, _ starlark.Side) (starlark.Value, error) {
	repeated, count := left, f.Value
	if _, isCount := count.(starlark.Int); !isCount {
		repeated, count = count, repeated
	}
	size := float64(ownSize(repeated))
	if _, product := repeated.(starlark.Int); product {
		size += float64(ownSize(count))
	} else if times, isCount := count.(starlark.Int); isCount {
		size *= float64(times.Float())
	}
	if size > maxValue {
		return nil, errTooLarge
	}
	return starlark.Binary(op, left, f.Value)
}

// receiver is text whose join, replace or format is about to be called.
type receiver struct{ starlark.Value }

func (r receiver) AttrNames() []string { return nil }

func (r receiver) Attr(name string) (starlark.Value, error) {
	text := r.Value.(starlark.String)
	method, _ := text.Attr(name)
	return checked(method.(*starlark.Builtin), func(arguments starlark.Value) int {
		args := arguments.(starlark.Tuple)
		switch {
		case name == "join" && len(args) == 1:
			return weigh(args) + len(text)*max(0, starlark.Len(args[0]))
		case name == "replace" && len(args) >= 2:
			old, _ := starlark.AsString(args[0])
			return strings.Count(string(text), old) * ownSize(args[1])
		}
		return strings.Count(string(text), "{") * weigh(args)
	}), nil
}
