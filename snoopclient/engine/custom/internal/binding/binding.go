// Package binding runs a Starlark adapter once, on values that stand for fields,
// and keeps what it said as a program that reads frames with no Starlark in it.
// It may import kit, schema and world.
package binding

import (
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/physbed/physbed/internal/starlimit"
	"github.com/physbed/physbed/snoopclient/kit"
	"github.com/physbed/physbed/snoopclient/schema"
	"github.com/physbed/physbed/world/prop"
)

// An adapter only names fields, so one that takes this many steps is stuck.
const maxSteps = 5_000_000

// binder is the state of an adapter's one run.
type binder struct {
	schema  *schema.Schema
	program *Program
	thread  *starlark.Thread
	loops   []*loop   // that are open, outermost first
	body    *bodyKind // the last one described, which takes shapes
	routes  map[route]*anchor
	err     error // from where Starlark lets none be returned
}

// Bind runs an adapter's adapt function on a root type. An empty source
// describes nothing.
func Bind(builder *kit.Builder, name string, source []byte, types *schema.Schema, root *prop.Type, classes Classes) (*Program, error) {
	p := &Program{reader: reader{Builder: builder, classes: classes}}
	p.root = &anchor{r: &p.reader}
	if len(source) == 0 {
		return p, nil
	}
	b := &binder{schema: types, program: p, thread: &starlark.Thread{Name: name}, routes: map[route]*anchor{}}
	globals, err := b.load(name, source)
	if err == nil && globals["adapt"] == nil {
		err = fmt.Errorf("%s defines no function adapt(root)", name)
	}
	if err == nil {
		start := b.at(place{base: p.root, field: prop.Field{Type: root}}, root.Name, nil)
		_, err = starlark.Call(b.thread, globals["adapt"], starlark.Tuple{start}, nil)
	}
	if b.err != nil {
		return nil, b.err
	}
	if failure, ok := errors.AsType[*starlark.EvalError](err); ok {
		return nil, located(failure.CallStack, errors.New(failure.Msg))
	}
	return p, err
}

// load runs an adapter's top level.
func (b *binder) load(name string, source []byte) (starlark.StringDict, error) {
	file, err := (&syntax.FileOptions{TopLevelControl: true, GlobalReassign: true, Set: true}).Parse(name, source, 0)
	if err != nil {
		return nil, err
	}
	builtins := b.builtins()
	starlimit.Watch(b.thread, maxSteps, "it takes too many steps; look for a loop over a huge range")
	starlimit.Guard(file, builtins)
	program, err := starlark.FileProgram(file, builtins.Has)
	if err != nil {
		return nil, err
	}
	return program.Init(b.thread, builtins)
}

func located(stack starlark.CallStack, err error) error {
	for _, frame := range slices.Backward(stack) {
		if frame.Pos.Line > 0 {
			return fmt.Errorf("%s:%d: %w", frame.Pos.Filename(), frame.Pos.Line, err)
		}
	}
	return err
}

func (b *binder) fail(err error) {
	if b.err == nil {
		b.err = located(b.thread.CallStack(), err)
		b.thread.Cancel(err.Error())
	}
}

type builtin func(b *binder, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error)

func (b *binder) builtins() starlark.StringDict {
	dict := starlark.StringDict{}
	for name, call := range map[string]builtin{
		"world": describeWorld, "body": describeBody, "shape": describeShape, "joint": describeJoint,
		"contact": describeContact, "cast": describeCast, "character": describeCharacter, "wheel": describeWheel,
		"only": positional(only, "object", "class"), "when": positional(when, "condition"), "equal": positional(equal, "a", "b"),
		"pick": positional(pick, "condition", "a", "b"), "lookup": positional(lookup, "field", "dict"),
		"inverse": positional(inverse, "x"), "from_rows": positional(fromRows, "x", "y", "z"),
	} {
		dict[name] = starlark.NewBuiltin(name, func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
			result, err := call(b, args, named)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			return result, nil
		})
	}
	return dict
}

// loop is one `for` over something in the game.
type loop struct {
	item *anchor // nil if it has none
	each func(visit func())
}

// block is what an adapter said within one loop, in order.
type block struct {
	steps []func()
	last  *loop // that the last step runs
	inner *block
}

func (k *block) run() {
	for _, step := range k.steps {
		step()
	}
}

// add puts a step inside some loops, sharing those that the step before is in.
func (k *block) add(loops []*loop, step func()) {
	if len(loops) == 0 {
		k.steps, k.last = append(k.steps, step), nil
		return
	}
	if l := loops[0]; k.last != l {
		k.last, k.inner = l, &block{}
		run := k.inner.run
		k.steps = append(k.steps, func() { l.each(run) })
	}
	k.inner.add(loops[1:], step)
}

// once goes round a Starlark loop one time, with a loop of the program open.
type once struct {
	b       *binder
	loop    *loop
	item    starlark.Value
	outer   int
	started bool
}

func (b *binder) iterate(l *loop, item starlark.Value) *once {
	return &once{b: b, loop: l, item: item, outer: len(b.loops)}
}

func (o *once) Next(item *starlark.Value) bool {
	if o.started || o.b.err != nil {
		return false
	}
	o.started, *item = true, o.item
	o.b.loops = append(o.b.loops, o.loop)
	return true
}

func (o *once) Done() { o.b.loops = slices.Clip(o.b.loops[:min(o.outer, len(o.b.loops))]) }
