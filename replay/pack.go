package replay

import (
	"fmt"

	"github.com/physbed/physbed/internal/wire"
	"github.com/physbed/physbed/replay/internal/chunk"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// Packer compresses runs of frames in memory, as a live source's history does.
// Meshes and types are not copied, and come back as the pointers that they were.
type Packer struct {
	flattener *wire.Flattener
	chunks    *chunk.Packer

	frames    int       // in all its packs
	playheads playheads // which its packs share, so that only a few are ever unpacked
}

// Pack is a run of compressed frames.
type Pack struct {
	packer  *Packer
	payload []byte
	first   int // counted over all packs
	frames  int
	library packLibrary
}

type packLibrary struct {
	meshes map[uint32]*world.Mesh
	types  []*prop.Type
}

func (l packLibrary) Mesh(number uint32) *world.Mesh { return l.meshes[number] }
func (l packLibrary) Type(number uint32) *prop.Type  { return l.types[number] }

// NewPacker makes a packer for the frames of one source.
func NewPacker() *Packer {
	p := &Packer{chunks: chunk.NewPacker()}
	p.flattener = wire.NewFlattener(func(record wire.Record) {
		if record.Kind != wire.Mesh && record.Kind != wire.Types {
			p.chunks.Define(record)
		}
	})
	return p
}

// Pack compresses the first of those frames, and as many more as leave it quick
// to seek in; the pack's Len tells how many. One goroutine at a time may call it.
func (p *Packer) Pack(frames []*world.Frame) (*Pack, error) {
	pack := &Pack{packer: p, first: p.frames}
	for ; pack.frames < len(frames) && (pack.frames == 0 || !p.chunks.Full()); pack.frames++ {
		flat, err := p.flattener.Flatten(frames[pack.frames], pack.frames == 0)
		if err != nil {
			return nil, fmt.Errorf("keep frame %d: %w", frames[pack.frames].Index, err)
		}
		p.chunks.Add(flat, frames[pack.frames].Bodies, p.flattener.Types())
	}
	pack.payload, pack.library = p.chunks.Finish(), packLibrary{p.flattener.Meshes(), p.flattener.Types()}
	p.frames += pack.frames
	return pack, nil
}

// Len is how many frames the pack holds.
func (p *Pack) Len() int { return p.frames }

// Size is the memory that the pack takes, apart from meshes and types.
func (p *Pack) Size() int { return cap(p.payload) + 32*len(p.library.meshes) }

// Frame unpacks a frame, from any goroutine. Its Cost is not kept.
func (p *Pack) Frame(position int) (*world.Frame, error) {
	if err := world.CheckPosition(position, p.frames); err != nil {
		return nil, err
	}
	open := func() (cursor, error) { return chunk.NewUnpacker(p.payload) }
	return p.packer.playheads.frame(run{p.first, p.frames, p.library, open}, p.first+position)
}
