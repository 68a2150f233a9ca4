// Package source opens a SOURCE by the name that a user gave, and walks its
// frames. The schemes and file formats that it knows are listed in table.go.
// It may import every package that yields frames, but not the window.
package source

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/physbed/physbed/internal/atomicfile"
	"github.com/physbed/physbed/world"
)

// Options are the flags that any source takes.
type Options struct {
	World   world.Opt[int] // which of a game's worlds; unknown follows the one that it is stepping
	Schema  string
	Adapter string
	Exe     string
	Rate    float64 // snoops a second; zero is up to 60, and fewer for a game that never idles
	Naming  world.Naming
	// Patient sources wait for a game that isn't there yet or has gone, and say
	// so in their status, as the window wants. Others fail or end.
	Patient bool
	// Wait is how long a source that is not patient waits for its game to appear.
	Wait time.Duration
	// Ended is set for a game that physbed launched. It waits for the game to end, and says how it did.
	Ended func() *os.ProcessState
	Stdin io.Reader
	// Origins are the web pages, beside those of localhost, that may dial in.
	Origins []string
	// Say is told what a source that listens is waiting for.
	Say func(string)
}

type opener func(ctx context.Context, name string, options Options) (world.Source, error)

// headSize is how much of a file its format's matcher sees.
const headSize = 64 << 10

// Open opens a path, "-" or a name with a scheme. The result is [world.Seekable] or [world.Live].
func Open(ctx context.Context, name string, options Options) (world.Source, error) {
	for prefix, open := range schemes {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			return open(ctx, rest, options)
		}
	}
	if name == "-" {
		opened, err := openPipe(ctx, "standard input", options.Stdin, options)
		if err != nil {
			return nil, fmt.Errorf("read standard input: %w", err)
		}
		return opened, nil
	}
	opened, err := openPath(ctx, name, options)
	if _, absent := os.Stat(name); errors.Is(err, fs.ErrNotExist) && absent != nil {
		err = errors.New("there is no such file; a source is a path, -, pid:1234, name:mygame, tcp://HOST:PORT, shm:NAME, listen:PORT, pvd:PORT or demo:NAME")
	}
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", name, err)
	}
	return opened, nil
}

func openPath(ctx context.Context, path string, options Options) (world.Source, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	stat, err := file.Stat()
	if err == nil && !stat.IsDir() && !stat.Mode().IsRegular() {
		context.AfterFunc(ctx, func() { file.Close() })
		return openPipe(ctx, filepath.Base(path), file, options)
	}
	defer file.Close()
	if err != nil {
		return nil, err
	}
	if stat.IsDir() {
		return nil, errors.New("it is a folder; name a file in it")
	}
	head, err := io.ReadAll(io.LimitReader(file, headSize))
	if err != nil {
		return nil, err
	}
	kind, err := identify(head)
	if err != nil {
		return nil, err
	}
	return kind.open(ctx, path, options)
}

func openPipe(ctx context.Context, name string, pipe io.Reader, options Options) (world.Source, error) {
	in := bufio.NewReaderSize(pipe, headSize)
	// A live stream's first bytes must be enough: more may be long in coming.
	const enough = 12
	if _, err := in.Peek(enough); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	head, _ := in.Peek(in.Buffered())
	kind, err := identify(head)
	if err != nil {
		return nil, err
	}
	if kind.read != nil {
		return newPiped(name, kind.read(in)), nil
	}
	// In a folder of its own the copy can have the pipe's name, and finds no stranger's meshes beside it.
	folder, remove, err := atomicfile.Scratch()
	if err != nil {
		return nil, err
	}
	defer remove()
	spool, err := os.Create(filepath.Join(folder, name))
	if err != nil {
		return nil, err
	}
	_, err = io.Copy(spool, in)
	if err := errors.Join(err, spool.Close()); err != nil {
		return nil, err
	}
	return kind.open(ctx, spool.Name(), options)
}

func identify(head []byte) (format, error) {
	if len(head) == 0 {
		return format{}, errors.New("it is empty; save or copy it again")
	}
	var names []string
	for _, kind := range formats {
		if kind.matches(head) {
			return kind, nil
		}
		names = append(names, kind.name)
	}
	slices.Sort(names)
	return format{}, fmt.Errorf("physbed doesn't read this kind of file, which starts with %q; it reads %s. Text must be saved as UTF-8",
		head[:min(len(head), 12)], strings.Join(slices.Compact(names), ", "))
}

// fileInfo names a source after its file.
func fileInfo(info world.Info, path string) world.Info {
	info.Name = filepath.Base(path)
	info.Origin = "Opened from " + info.Name
	return info
}
