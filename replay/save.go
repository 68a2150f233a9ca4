package replay

import (
	"context"
	"io"

	"github.com/physbed/physbed/internal/atomicfile"
	"github.com/physbed/physbed/world"
)

// Progress is told how many frames of a total are done. It may be nil.
type Progress func(done, total int)

// Save writes all of a source, with its repro, as a recording. A failure leaves
// the file that was at path as it was.
func Save(ctx context.Context, path string, from world.Seekable, progress Progress) error {
	return atomicfile.Write(path, func(out io.Writer) error {
		_, err := writeAll(ctx, out, from, progress)
		return err
	})
}

// Size returns exactly how many bytes [Save] would write. It takes as long.
func Size(ctx context.Context, from world.Seekable, progress Progress) (int64, error) {
	return writeAll(ctx, io.Discard, from, progress)
}

func writeAll(ctx context.Context, out io.Writer, from world.Seekable, progress Progress) (int64, error) {
	writer := NewWriter(out)
	if err := visit(ctx, from, progress, writer.Write); err != nil {
		return 0, err
	}
	err := writer.Close(from.Info().Repro)
	return writer.Size(), err
}

func visit(ctx context.Context, from world.Seekable, progress Progress, use func(*world.Frame) error) error {
	for position, total := 0, from.Len(); position < total; position++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		frame, err := from.Frame(position)
		if err != nil {
			return err
		}
		if err := use(frame); err != nil {
			return err
		}
		if progress != nil {
			progress(position+1, total)
		}
	}
	return nil
}
