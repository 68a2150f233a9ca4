package replay

import "github.com/physbed/physbed/internal/wire"

// Repeat writes a recording that has the chunks of another over and over, until
// it has that many frames. Encoding an hour would take a benchmark too long.
func (r *Reader) Repeat(into *Writer, frames int) error {
	var chunks []wire.Record
	var failure error
	r.file.index(func(e entry) {
		record, err := r.file.record(e.offset)
		switch {
		case err != nil:
			failure = err
		case e.kind == wire.Chunk:
			chunks = append(chunks, record)
		case e.kind == wire.Types || e.kind == wire.Mesh:
			into.store(record)
		}
	})
	for i := 0; failure == nil && into.frames < frames; i++ {
		into.store(chunks[i%len(chunks)])
		into.frames += int(chunks[i%len(chunks)].Number)
	}
	return failure
}
