package history

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

var crate = &world.BodyDef{Name: "crate"}

// stirred is a frame that doesn't compress well, and is the same each time for an index.
func stirred(index int) *world.Frame {
	frame, random := world.NewFrame(), rand.New(rand.NewPCG(uint64(index), 1))
	frame.Index, frame.Contacts = int64(index), []world.Contact{{A: 1, B: 2}}
	for id := range world.ID(100) {
		velocity := world.Vec3{random.Float64(), random.Float64(), random.Float64()}
		frame.Bodies = append(frame.Bodies, world.Body{ID: id, Pose: world.At(world.Vec3{}), LinearVelocity: velocity, BodyDef: crate})
	}
	return frame
}

func TestTheHistoryStaysWithinItsBudgetAndGivesBackWholeFrames(t *testing.T) {
	const budget, count = 1 << 20, 900
	h, start := New(budget), time.Now()
	var early Snapshot
	for i := range count {
		h.Add(stirred(i), start.Add(time.Duration(i)*time.Second))
		err, used := h.shrink(), lo.Sum(h.sizes)
		for _, packed := range h.frames.packs {
			used += packed.Size()
		}
		if err != nil || used > budget {
			t.Fatalf("frame %d: %d bytes, %v", i, used, err)
		}
		if i == 50 {
			early = h.Snapshot()
		}
	}
	kept := h.Snapshot()
	first, end := kept.Range()
	if uncompressed := budget / stirred(0).Size(); first == 0 || end != count || end-first < 3*uncompressed {
		t.Fatalf("it holds %d to %d, and would hold %d uncompressed", first, end, uncompressed)
	}
	for position := end - 1; position >= first; position -= 7 {
		frame, err := kept.Frame(position)
		if err != nil || len(frame.Contacts) != 1 || frame.Bodies[99].LinearVelocity != stirred(position).Bodies[99].LinearVelocity {
			t.Fatalf("frame %d differs: %v", position, err)
		}
	}
	if _, err := kept.Frame(first - 1); err == nil {
		t.Error("a dropped frame was returned")
	}
	if frame, err := early.Frame(3); err != nil || frame.Index != 3 {
		t.Errorf("a snapshot lost its frames: %v", err)
	}
	if got := kept.Since(30 * time.Second); got != count-31 {
		t.Errorf("30 seconds ago is frame %d", got)
	}
}
