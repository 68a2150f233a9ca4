package source

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/physbed/physbed/internal/bounded"
	"github.com/physbed/physbed/replay"
	"github.com/physbed/physbed/snoopclient/engine/custom"
	"github.com/physbed/physbed/world"
)

// wholeFile opens a format whose frames are all read at once.
func wholeFile(read func(io.Reader) (*world.Clip, error)) opener {
	return func(_ context.Context, path string, _ Options) (world.Source, error) {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		clip, err := read(file)
		if err != nil {
			return nil, err
		}
		clip.About = fileInfo(clip.About, path)
		return clip, nil
	}
}

// assetFile opens a format that names other files, from its own folder.
func assetFile(read func(in io.Reader, folder string) (*world.Clip, error)) opener {
	return func(ctx context.Context, path string, options Options) (world.Source, error) {
		return wholeFile(func(in io.Reader) (*world.Clip, error) { return read(in, filepath.Dir(path)) })(ctx, path, options)
	}
}

func openObjects(ctx context.Context, path string, options Options) (world.Source, error) {
	return wholeFile(func(file io.Reader) (*world.Clip, error) {
		const largest = 5 << 30 // a heap of 4 GiB, and what describes it
		data, err := bounded.ReadAll(file, largest)
		if err != nil {
			return nil, err
		}
		frame, err := custom.ReadSaved(data, options.Adapter)
		if err != nil {
			return nil, err
		}
		return &world.Clip{Frames: []*world.Frame{frame}}, nil
	})(ctx, path, options)
}

// recording names a reader after its file.
type recording struct {
	*replay.Reader
	path string
}

func (r recording) Info() world.Info { return fileInfo(r.Reader.Info(), r.path) }

func openRecording(ctx context.Context, path string, options Options) (world.Source, error) {
	reader, err := replay.Open(path)
	if err != nil {
		return nil, err
	}
	opened := recording{reader, path}
	if options.World.Known {
		return onlyWorld(ctx, opened, options.World.Value)
	}
	if options.Patient {
		if worlds := WorldsOf(opened); worlds != nil {
			return onlyWorld(ctx, opened, worlds[0].Number)
		}
	}
	return opened, nil
}
