package kit

import (
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/geom"
	"github.com/samber/lo"
)

// bodiesPerSearch is how many bodies a frame can search for rejected pairs. A larger world is searched in every few frames.
const bodiesPerSearch = 2000

// InferVerdicts gives the frame what the game's own filter says of its bodies now. accepted are the pairs that the
// engine holds. Two bodies that are not among them, though their bounds overlap and one is awake, were rejected
// if wouldPair says that the engine itself has nothing against them.
func (b *Builder) InferVerdicts(accepted []world.Pair, wouldPair func(a, b *world.Body) bool) {
	frame := b.Frame
	if frame.Pairs == nil || frame.Settings.ExtraFilter { // otherwise the pairs say as much
		for _, pair := range accepted {
			frame.Verdicts = append(frame.Verdicts, world.Verdict{A: min(pair.A, pair.B), B: max(pair.A, pair.B), Accepted: true})
		}
	}
	if b.Last != nil && int(b.frameNumber)%(1+len(frame.Bodies)/bodiesPerSearch) != 0 {
		return
	}
	known := lo.Associate(accepted, func(pair world.Pair) (world.Pair, bool) { return pair.Ordered(), true })
	bounds := make([]world.Bounds, len(frame.Bodies))
	for i := range bounds {
		if body := &frame.Bodies[i]; body.EngineBounds.Known {
			bounds[i] = body.EngineBounds.Value
		} else {
			bounds[i] = body.Bounds()
		}
	}
	const maxRejections = 1 << 12 // a pile of debris that passes through itself has no end of them
	tree, rejections := geom.NewTree(len(bounds), func(i int) world.Bounds { return bounds[i] }), 0
	for i := 0; i < len(bounds) && rejections < maxRejections; i++ {
		body := &frame.Bodies[i]
		if body.Motion == world.Static || body.Asleep {
			continue
		}
		tree.Near(bounds[i], func(j int) bool {
			other := &frame.Bodies[j]
			if pair := (world.Pair{A: body.ID, B: other.ID}).Ordered(); i != j && bounds[i].Overlaps(bounds[j]) && !known[pair] && wouldPair(body, other) {
				frame.Verdicts, known[pair] = append(frame.Verdicts, world.Verdict{A: pair.A, B: pair.B}), true
				rejections++
			}
			return rejections < maxRejections
		})
	}
}
