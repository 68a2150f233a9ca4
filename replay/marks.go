package replay

import (
	"sort"

	"github.com/physbed/physbed/internal/wire"
	"github.com/physbed/physbed/replay/internal/chunk"
)

// moveMarks keeps the bookmarks, and the frame to open on, with their frames when damaged chunks
// have been dropped. A mark on a lost frame goes to the next that is left, or to the last.
func (c *contents) moveMarks() {
	repro := &c.info.Repro
	if repro.Position == 0 && len(repro.Bookmarks) == 0 {
		return
	}
	firsts := c.firstsAsWritten()
	moved := func(position int) (to int, lost bool) {
		i := sort.Search(len(firsts), func(i int) bool { return firsts[i] > position }) - 1
		if i < 0 {
			return 0, true
		}
		run, within := c.runs[i], position-firsts[i]
		return min(run.first+min(within, int(run.frames)), c.length-1), within >= int(run.frames)
	}
	repro.Position, _ = moved(repro.Position)
	for i := range repro.Bookmarks {
		bookmark, lost := &repro.Bookmarks[i], false
		if bookmark.Position, lost = moved(bookmark.Position); lost {
			bookmark.Name += " (its frame is lost)"
		}
	}
}

// firstsAsWritten returns the position that each run had before the damage. Where
// the index is lost too, all missing frames are taken to lie in the first gap.
func (c *contents) firstsAsWritten() []int {
	byOffset, total := map[int64]int{}, 0
	c.file.index(func(e entry) {
		if e.kind == wire.Chunk && e.number <= chunk.MaxFrames {
			byOffset[e.offset], total = total, total+int(e.number)
		}
	})
	firsts, missing := make([]int, len(c.runs)), 0
	for i, run := range c.runs {
		if first, ok := byOffset[run.offset]; ok {
			missing = first - run.first
		} else if run.gap {
			missing = max(missing, c.finished.Value-c.length)
		}
		firsts[i] = run.first + missing
	}
	return firsts
}
