// Package script runs Starlark over the command registry. A script can reach no
// file and no network, and is stopped after a set amount of work or memory. The package may
// import the registry, sandbox and world.
package script

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"go.starlark.net/lib/math"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/physbed/physbed/internal/starlimit"
	"github.com/physbed/physbed/workbench/command"
	"github.com/physbed/physbed/world"
)

// Limits on a script.
const (
	MaxBytes = 1 << 20
	maxSteps = 20_000_000
	// callCost is the number of steps that a command counts for, since it does far more than one.
	callCost = 500
)

var overLimit = fmt.Sprintf("it passed the limit of %d steps; look for a loop that never ends", maxSteps)

// Host is what a script works on. Its methods are called on the script's goroutine.
type Host interface {
	// Commands is only read.
	Commands() *command.Registry
	// Call returns once the command has had its effect.
	Call(name string, args ...any) error
	// Frame is the present one, or nil.
	Frame() *world.Frame
}

// Session keeps variables from one run to the next, as a console needs.
type Session struct {
	host    Host
	print   func(line string)
	globals starlark.StringDict
}

// NewSession makes a session. All that scripts print, which is untrusted text, goes to print.
func NewSession(host Host, print func(line string)) *Session {
	s := &Session{host: host, print: print}
	s.globals = s.commandModules()
	s.globals["math"] = math.Module
	for name, builtin := range map[string]builtin{"call": s.call, "get": s.get, "bodies": s.lister(bodyNames), "joints": s.lister(jointNames), "help": s.help} {
		s.globals[name] = starlark.NewBuiltin(name, builtin)
	}
	return s
}

type builtin = func(*starlark.Thread, *starlark.Builtin, starlark.Tuple, []starlark.Tuple) (starlark.Value, error)

// Run runs a script. If it is one expression, its value is printed.
func (s *Session) Run(ctx context.Context, name, text string) error {
	if len(text) > MaxBytes {
		return fmt.Errorf("%s: a script may have at most %d bytes", name, MaxBytes)
	}
	if before, _, found := strings.Cut(text, "\x00"); found { // Starlark would silently stop there
		return fmt.Errorf("%s:%d: there is a NUL character; save the script as plain text", name, 1+strings.Count(before, "\n"))
	}
	options := &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true}
	file, err := options.Parse(name, text, 0)
	if err != nil {
		return err
	}
	thread := &starlark.Thread{
		Print: func(_ *starlark.Thread, line string) { s.print(line) },
		Load: func(*starlark.Thread, string) (starlark.StringDict, error) {
			return nil, errors.New("scripts can't read files")
		},
	}
	starlimit.Watch(thread, maxSteps, overLimit)
	starlimit.Guard(file, s.globals)
	defer context.AfterFunc(ctx, func() { thread.Cancel("it was stopped") })()
	if err = s.execute(thread, file); ctx.Err() != nil {
		return ctx.Err()
	}
	return placed(err)
}

func (s *Session) execute(thread *starlark.Thread, file *syntax.File) error {
	if len(file.Stmts) == 1 {
		if statement, ok := file.Stmts[0].(*syntax.ExprStmt); ok {
			value, err := starlark.EvalExprOptions(file.Options, thread, statement.X, s.globals)
			if err != nil || value == starlark.None {
				return err
			}
			if err = starlimit.CheckPrintable(value); err == nil {
				s.print(value.String())
			}
			return err
		}
	}
	return starlark.ExecREPLChunk(file, thread, s.globals)
}

// placed starts an error with the script's line.
func placed(err error) error {
	var failure *starlark.EvalError
	if !errors.As(err, &failure) {
		return err
	}
	for i := len(failure.CallStack) - 1; i >= 0; i-- {
		if position := failure.CallStack[i].Pos; position.Line > 0 {
			return fmt.Errorf("%s: %w", position, err)
		}
	}
	return err
}

func (s *Session) help(_ *starlark.Thread, b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	topic := ""
	if err := starlark.UnpackArgs(b.Name(), args, kwargs, "topic?", &topic); err != nil {
		return nil, err
	}
	if topic == "" {
		s.print("get(object, property)  A property's value.\nbodies(), joints()  Their names.\nhelp(words)  The commands that mention them.")
	}
	for _, c := range s.host.Commands().Search(topic) {
		if Allowed(c.Name) && (topic != "" || strings.HasPrefix(c.Name, "sandbox.")) {
			s.print(c.Signature() + "  " + c.Doc)
		}
	}
	return starlark.None, nil
}
