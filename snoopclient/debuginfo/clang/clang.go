// Package clang makes a schema from C++ source. Clang lays the types out and
// writes them as DWARF; annotations, which never reach DWARF, are read from its
// preprocessor's output. It may import schema.
package clang

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/physbed/physbed/snoopclient/schema"
	"github.com/samber/lo"
)

// Unit is one file to compile.
type Unit struct {
	Folder string // where the compiler runs; empty is the working folder
	File   string
	Flags  []string
}

// Options say what to reflect.
type Options struct {
	Units    []Unit
	Roots    []string
	Notes    []schema.Note // from side files
	Compiler string        // empty is clang++
}

// Result is a schema, and the files that it depends on.
type Result struct {
	*schema.Schema
	Inputs []string
}

// Reflect compiles the units, several at once, and takes the roots from them.
func Reflect(ctx context.Context, options Options) (Result, error) {
	compiler, err := exec.LookPath(cmp.Or(options.Compiler, "clang++"))
	if err != nil {
		return Result{}, fmt.Errorf("%w; install Clang (Debian's package is clang), or name it with --compiler", err)
	}
	folder, err := os.MkdirTemp("", "physbed-reflect-")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(folder)
	jobs := lo.Map(options.Units, func(unit Unit, i int) *job {
		return &job{Unit: unit, compiler: compiler, sideNotes: options.Notes, stem: filepath.Join(folder, fmt.Sprint(i))}
	})
	if err := each(ctx, jobs, (*job).run); err != nil {
		return Result{}, err
	}
	result, err := combine(jobs, options)
	// An item that is itself a container may hide more.
	const maxRounds = 4
	var asked []string
	for round := 0; err == nil && round < maxRounds; round++ {
		missing := lo.Without(result.Uninstantiated(), asked...)
		if len(missing) == 0 {
			break
		}
		asked = append(asked, missing...)
		if err = each(ctx, jobs, func(j *job, ctx context.Context) error { return j.instantiate(ctx, asked) }); err == nil {
			result, err = combine(jobs, options)
		}
	}
	return result, err
}

func each(ctx context.Context, jobs []*job, do func(*job, context.Context) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, j := range jobs {
		group.Go(func() error { return do(j, ctx) })
	}
	return group.Wait()
}

func combine(jobs []*job, options Options) (Result, error) {
	var objects []string
	var notes []schema.Note
	inputs := map[string]bool{}
	for _, j := range jobs {
		objects, notes = append(objects, j.stem+".o"), append(notes, j.notes...)
		maps.Copy(inputs, j.files)
	}
	notes = lo.UniqBy(notes, func(n schema.Note) string { return fmt.Sprint(n.Position, n.Macro, n.Arguments, n.Names) })
	info, err := schema.ReadDWARF(objects...)
	if err != nil {
		return Result{}, err
	}
	s, err := info.Reflect(options.Roots, append(notes, options.Notes...))
	return Result{s, slices.Sorted(maps.Keys(inputs))}, err
}

type job struct {
	Unit
	compiler  string
	sideNotes []schema.Note
	stem      string // of its temporary files
	scanned
}

func (j *job) run(ctx context.Context) (err error) {
	if j.Folder, err = filepath.Abs(j.Folder); err != nil {
		return err
	}
	if err := j.call(ctx, "-DPHYSBED_REFLECTING", "-E", "-x", "c++", j.File, "-o", j.stem+".ii"); err != nil {
		return err
	}
	text, err := os.ReadFile(j.stem + ".ii")
	if err != nil {
		return err
	}
	if j.scanned, err = scan(bytes.Clone(text), j.Folder); err != nil {
		return err
	}
	if err := os.WriteFile(j.stem+".ii", keepEnums(text, slices.Concat(j.notes, j.sideNotes)), 0o600); err != nil {
		return err
	}
	return j.compile(ctx, j.stem+".ii")
}

func (j *job) compile(ctx context.Context, preprocessed string, flags ...string) error {
	return j.call(ctx, append(flags, "-c", "-O0", "-gdwarf-4", "-fstandalone-debug", "-fno-eliminate-unused-debug-types",
		"-x", "c++-cpp-output", preprocessed, "-o", j.stem+".new.o")...)
}

// instantiate compiles the unit again with those templates laid out. A unit
// that doesn't know them all keeps what it had.
func (j *job) instantiate(ctx context.Context, names []string) error {
	text, err := os.ReadFile(j.stem + ".ii")
	if err != nil {
		return err
	}
	for i, name := range names {
		text = fmt.Appendf(text, "\nstruct PhysbedInstance%d { %s item; };\n", i, name)
	}
	if err := os.WriteFile(j.stem+".more.ii", text, 0o600); err != nil {
		return err
	}
	_ = j.compile(ctx, j.stem+".more.ii", "-fno-access-control") // the schema's warnings tell what stays missing
	return ctx.Err()
}

func (j *job) call(ctx context.Context, arguments ...string) error {
	// g++ 11 and later take C++17 unless told, and its library needs sized deallocation.
	flags := slices.Concat([]string{"-std=gnu++17", "-fsized-deallocation"}, layoutFlags(j.Flags), []string{"-w", "-Qunused-arguments"}, arguments)
	cmd := exec.CommandContext(ctx, j.compiler, flags...)
	cmd.Dir = j.Folder
	output, err := cmd.CombinedOutput()
	if err != nil {
		lines := bytes.SplitAfterN(output, []byte("\n"), 21)
		shown := strings.TrimSpace(string(bytes.Join(lines[:min(len(lines), 20)], nil)))
		return cmp.Or(ctx.Err(), fmt.Errorf("Clang can't compile %s:\n%s", j.File, cmp.Or(shown, err.Error())))
	}
	if err := os.Rename(j.stem+".new.o", j.stem+".o"); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}
