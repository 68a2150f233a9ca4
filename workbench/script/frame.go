package script

import (
	"cmp"
	"errors"
	"fmt"

	"go.starlark.net/starlark"

	"github.com/physbed/physbed/sandbox"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
	"github.com/samber/lo"
)

func (s *Session) frame(thread *starlark.Thread) (*world.Frame, error) {
	frame := s.host.Frame()
	if frame == nil {
		return nil, errors.New("there is no frame to read; open a source first")
	}
	thread.Steps += uint64(len(frame.Bodies) + len(frame.Joints)) // each is searched or listed
	return frame, nil
}

func (s *Session) get(thread *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var object starlark.Value
	var path string
	if err := starlark.UnpackArgs(b.Name(), args, kwargs, "object", &object, "property", &path); err != nil {
		return nil, err
	}
	frame, err := s.frame(thread)
	if err != nil {
		return nil, err
	}
	name, _ := spell(object, false)
	ref, err := sandbox.FindObject(frame, name)
	if err != nil {
		return nil, err
	}
	tree, _ := frame.Properties(ref)
	node, ok := tree.Find(path)
	if !ok {
		return nil, fmt.Errorf("%.60s has no property %.60q; they are named as in `physbed dump`", frame.Label(ref), path)
	}
	return valueOf(node), nil
}

// valueOf gives an enum as its name, and a list as its length.
func valueOf(node prop.Node) starlark.Value {
	switch node.Form {
	case prop.Boolean:
		return starlark.Bool(node.Int != 0)
	case prop.Number:
		return starlark.Float(node.Float)
	case prop.List:
		return starlark.MakeInt(node.Len)
	case prop.Vector:
		return starlark.NewList(lo.Map(node.Floats, func(x float64, _ int) starlark.Value { return starlark.Float(x) }))
	case prop.Unsigned:
		return starlark.MakeUint64(uint64(node.Int))
	case prop.Integer:
		if node.Flags || node.Names == nil {
			return starlark.MakeInt64(node.Int)
		}
	default:
	}
	return starlark.String(node.String())
}

// lister makes a function that lists names from the frame.
func (s *Session) lister(list func(*world.Frame) []starlark.Value) builtin {
	return func(thread *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		frame, err := s.frame(thread)
		if err = cmp.Or(starlark.UnpackArgs(b.Name(), args, kwargs), err); err != nil {
			return nil, err
		}
		return starlark.NewList(list(frame)), nil
	}
}

func bodyNames(frame *world.Frame) []starlark.Value {
	return lo.Map(frame.Bodies, func(b world.Body, _ int) starlark.Value { return starlark.String(b.Label()) })
}

func jointNames(frame *world.Frame) []starlark.Value {
	return lo.Map(frame.Joints, func(j world.Joint, _ int) starlark.Value { return starlark.String("joint:" + j.Label()) })
}
