package animation

import (
	"image/color"

	"github.com/samber/lo"
)

// quantizer chooses a palette by splitting, again and again, the cluster of
// colours that has the most error. Entry 0 is transparent.
type quantizer struct {
	slots []int32 // for each coarse colour, its position in bins, counted from 1
	bins  []bin
}

// bin gathers the pixels of nearly one colour.
type bin struct {
	key   int
	count float64
	sum   [3]float64
	index uint8
}

const laneBits = 7

func keyOf(rgb [3]uint8) int {
	return int(rgb[0]>>(8-laneBits))<<(2*laneBits) | int(rgb[1]>>(8-laneBits))<<laneBits | int(rgb[2]>>(8-laneBits))
}

func (q *quantizer) reset() {
	if q.slots == nil {
		q.slots = make([]int32, 1<<(3*laneBits))
	}
	for _, b := range q.bins {
		q.slots[b.key] = 0
	}
	q.bins = q.bins[:0]
}

func (q *quantizer) count(rgb [3]uint8) {
	key := keyOf(rgb)
	if q.slots[key] == 0 {
		q.bins = append(q.bins, bin{key: key})
		q.slots[key] = int32(len(q.bins))
	}
	b := &q.bins[q.slots[key]-1]
	b.count++
	for lane, value := range rgb {
		b.sum[lane] += float64(value)
	}
}

// index is the palette's entry for a colour that was counted.
func (q *quantizer) index(rgb [3]uint8) uint8 { return q.bins[q.slots[keyOf(rgb)]-1].index }

type cluster struct {
	bins   []*bin
	mean   [3]float64
	widest int     // the lane that varies most
	spread float64 // that lane's squared error
}

func newCluster(bins []*bin) cluster {
	c := cluster{bins: bins}
	for lane := range 3 {
		var count, sum, squares float64
		for _, b := range bins {
			count, sum, squares = count+b.count, sum+b.sum[lane], squares+b.sum[lane]*b.sum[lane]/b.count
		}
		c.mean[lane] = sum / max(count, 1)
		if spread := squares - sum*c.mean[lane]; spread > c.spread {
			c.widest, c.spread = lane, spread
		}
	}
	return c
}

func (c cluster) split() (cluster, cluster) {
	below := 0
	for i, b := range c.bins {
		if b.sum[c.widest] < c.mean[c.widest]*b.count {
			c.bins[below], c.bins[i] = b, c.bins[below]
			below++
		}
	}
	return newCluster(c.bins[:below]), newCluster(c.bins[below:])
}

func (q *quantizer) palette() color.Palette {
	clusters := []cluster{newCluster(lo.ToSlicePtr(q.bins))}
	for len(clusters) < 255 {
		_, worst := lo.MaxIndexBy(clusters, func(a, b cluster) bool { return a.spread > b.spread })
		if clusters[worst].spread < 0.1 {
			break
		}
		low, high := clusters[worst].split()
		clusters[worst], clusters = low, append(clusters, high)
	}
	palette := color.Palette{color.RGBA{}}
	for _, c := range clusters {
		for _, b := range c.bins {
			b.index = uint8(len(palette))
		}
		palette = append(palette, color.RGBA{R: uint8(c.mean[0] + 0.5), G: uint8(c.mean[1] + 0.5), B: uint8(c.mean[2] + 0.5), A: 255})
	}
	return palette
}
