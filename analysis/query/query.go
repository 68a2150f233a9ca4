// Package query picks bodies with expressions such as `mass > 100 && !asleep`,
// over common and raw fields, and reads single numbers for plots. The language
// is expr-lang. Of physbed it imports only world and prop.
package query

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// Mistake is an error in an expression, and where it is.
type Mistake struct {
	Text     string
	From, To int // counted in characters
	Message  string
}

// Error gives the message, and the expression with the place marked on the line below.
func (m *Mistake) Error() string {
	text := strings.Map(func(r rune) rune { return max(r, ' ') }, m.Text)
	return fmt.Sprintf("%s\n  %s\n  %s%s", m.Message, text, strings.Repeat(" ", m.From), strings.Repeat("^", max(1, m.To-m.From)))
}

// Query is a compiled expression. Any goroutine may use it.
type Query struct {
	text    string
	program *vm.Program
	fields  []*field

	mu      sync.Mutex
	machine vm.VM
	subject subject
	missing bool // the subject lacks a field that was asked for
}

const longestExpression = 4000

// Compile reads an expression. An error is a [*Mistake].
func Compile(text string) (*Query, error) {
	q := &Query{text: text}
	switch {
	case strings.TrimSpace(text) == "":
		return nil, &Mistake{Message: "the expression is empty; try one such as mass > 100"}
	case len(text) > longestExpression:
		return nil, &Mistake{Message: fmt.Sprintf("the expression is longer than %d characters", longestExpression)}
	}
	read := func(args ...any) (any, error) { return q.read(q.fields[args[0].(int)]), nil }
	program, err := expr.Compile(text, expr.Env(struct{}{}), expr.Patch(newPatcher(q)),
		expr.Function(readNumber, read, new(func(int) float64)), expr.Function(readInteger, read, new(func(int) int)),
		expr.Function(readFlag, read, new(func(int) bool)), expr.Function(readText, read, new(func(int) string)),
		expr.Function(readAny, read, new(func(int) any)),
		expr.Function("isNaN", isNaN, new(func(any) bool)), expr.Function("known", known, new(func(any) bool)))
	if err != nil {
		return nil, q.mistakeOf(err)
	}
	if result := program.Node().Type(); result != nil && result.Kind() != reflect.Bool && result.Kind() != reflect.Interface {
		return nil, q.notYesOrNo()
	}
	q.program = program
	return q, nil
}

func (q *Query) notYesOrNo() *Mistake {
	return &Mistake{q.text, 0, len([]rune(q.text)), "this gives a value, not a yes or no; compare it with something, as in speed > 50"}
}

func (q *Query) mistakeOf(err error) *Mistake {
	mistake, text := &Mistake{Text: q.text, Message: err.Error()}, []rune(q.text)
	if located, ok := errors.AsType[*file.Error](err); ok {
		mistake.Message, mistake.From = located.Message, min(max(located.From, 0), len(text))
		mistake.To = min(max(located.To, mistake.From), len(text))
	}
	if strings.Contains(mistake.Message, `Operator("=")`) {
		mistake.Message = "write == to compare"
	} else if strings.Contains(mistake.Message, "token EOF") {
		mistake.Message, mistake.From, mistake.To = "the expression stops short", len(text), len(text)
	}
	return mistake
}

func isNaN(args ...any) (any, error) {
	switch v := args[0].(type) {
	case float64:
		return math.IsNaN(v) && math.Float64bits(v) != unknownBits, nil
	case []float64:
		return slices.ContainsFunc(v, math.IsNaN), nil
	}
	return false, nil
}

func known(args ...any) (any, error) {
	v, ok := args[0].(float64)
	return !ok || math.Float64bits(v) != unknownBits, nil
}

func (q *Query) read(f *field) any {
	if f.common != nil {
		return f.common.read(q.subject.frame, q.subject.body)
	}
	node, ok := q.subject.find(f.path)
	if budget := 100_000; ok {
		return valueOf(node, &budget)
	}
	if q.missing = true; f.list {
		return []any{}
	}
	return unknown
}

// Match returns the bodies and cloths for which the expression holds. One that
// lacks a field fails any comparison with it.
func (q *Query) Match(ctx context.Context, frame *world.Frame) ([]world.Ref, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	defer func() { q.subject = subject{} }()
	var matches []world.Ref
	for i := range len(frame.Bodies) + len(frame.Cloths) {
		if i%256 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		q.subject, q.missing = subjectAt(frame, i), false
		result, err := q.machine.Run(q.program, struct{}{})
		switch holds, ok := result.(bool); {
		case holds:
			matches = append(matches, q.subject.ref)
		case q.missing || ok:
		case err != nil:
			return nil, q.mistakeOf(err)
		default:
			return nil, q.notYesOrNo()
		}
	}
	return matches, nil
}

// subjectAt counts through the bodies and then the cloths.
func subjectAt(frame *world.Frame, i int) subject {
	if i < len(frame.Bodies) {
		return subject{frame: frame, ref: world.BodyRef(frame.Bodies[i].ID), body: &frame.Bodies[i]}
	}
	cloth := &frame.Cloths[i-len(frame.Bodies)]
	return subject{frame: frame, ref: world.Ref{Kind: world.KindCloth, ID: cloth.ID}, body: clothAsBody(cloth)}
}

// Filter returns the frame with only the given bodies and cloths, and what lies among them.
func Filter(frame *world.Frame, keep []world.Ref) *world.Frame {
	kept := idsOf(keep)
	return only(frame, func(id world.ID) bool { return kept[id] })
}

func idsOf(refs []world.Ref) map[world.ID]bool {
	return lo.Associate(refs, func(ref world.Ref) (world.ID, bool) { return ref.ID, true })
}

func only(frame *world.Frame, kept func(world.ID) bool) *world.Frame {
	out := frame.Only(kept)
	out.Casts = world.Keep(frame.Casts, func(c *world.Cast) bool { return c.Hit != nil && kept(c.Hit.Body) })
	return out
}

// Without returns the frame without what a query matches. A nil query matches nothing.
func Without(ctx context.Context, frame *world.Frame, unwanted *Query) (*world.Frame, error) {
	if unwanted == nil {
		return frame, nil
	}
	matches, err := unwanted.Match(ctx, frame)
	dropped := idsOf(matches)
	return only(frame, func(id world.ID) bool { return !dropped[id] }), err
}
