package diff

import (
	"cmp"
	"math"
	"slices"

	"github.com/physbed/physbed/world"
	"github.com/samber/lo"
)

// Drift is how a body's two places part.
type Drift struct {
	Body       world.ID `json:"body"` // in the first run
	Name       string   `json:"name"`
	FirstFrame int      `json:"firstFrame"`
	Distance   float64  `json:"distance"` // the greatest
	first      float64  // in the first frame
}

// Drifts gathers the bodies that both of two runs have, and that part. The zero Drifts is ready.
type Drifts struct {
	// Tolerance is in the world's units. Below zero it is a centimetre.
	Tolerance float64
	parted    map[world.ID]*Drift
}

// Add takes a pair of frames, and the first one's position.
func (d *Drifts) Add(position int, a, b *world.Frame) {
	tolerance := d.Tolerance
	if tolerance < 0 {
		tolerance = 0.01 / a.Settings.MetersPerUnit
	}
	if a.Consistency == world.Torn || b.Consistency == world.Torn {
		return
	}
	eachPair(a, b, func(body *world.Body, distance float64) {
		if distance <= tolerance {
			return
		}
		if d.parted == nil {
			d.parted = map[world.ID]*Drift{}
		}
		if d.parted[body.ID] == nil {
			d.parted[body.ID] = &Drift{Body: body.ID, Name: body.Label(), FirstFrame: position, first: distance}
		}
		d.parted[body.ID].Distance = max(d.parted[body.ID].Distance, distance)
	})
}

// eachPair passes over two bodies that have only their id in common.
func eachPair(a, b *world.Frame, visit func(body *world.Body, distance float64)) {
	for i, j := range Match(a, b).Bodies {
		if j < 0 || a.Bodies[i].Name != b.Bodies[j].Name && a.Bodies[i].Name != "" && b.Bodies[j].Name != "" {
			continue
		}
		distance := a.Bodies[i].Position.Sub(b.Bodies[j].Position).Len()
		if world.Finite(a.Bodies[i].Position) != world.Finite(b.Bodies[j].Position) {
			visit(&a.Bodies[i], math.MaxFloat64)
		} else if distance <= math.MaxFloat64 {
			visit(&a.Bodies[i], distance)
		}
	}
}

// List has the first to part first, and of those that part together the furthest.
func (d *Drifts) List() (list []Drift) {
	list = lo.FromSlicePtr(lo.Values(d.parted))
	slices.SortFunc(list, func(a, b Drift) int {
		return cmp.Or(cmp.Compare(a.FirstFrame, b.FirstFrame), cmp.Compare(b.first, a.first), cmp.Compare(a.Body, b.Body))
	})
	return list
}
