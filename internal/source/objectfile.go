package source

import (
	"context"
	"io"
	"os"

	"github.com/physbed/physbed/snoopclient/engine/custom"
	"github.com/physbed/physbed/snoopclient/objectfile"
	"github.com/physbed/physbed/world"
)

func init() {
	formats = append(formats, format{name: ".physobj files", matches: objectfile.Matches, open: openObjects})
}

func openObjects(ctx context.Context, path string, options Options) (world.Source, error) {
	return wholeFile(func(file *os.File) (*world.Clip, error) {
		data, err := io.ReadAll(file)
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
