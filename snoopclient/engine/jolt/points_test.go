package jolt

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/physbed/physbed/world"
)

func TestPointsArePlacedAlikeWithAndWithoutAssembly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	place := func() *placement {
		q := world.QuatOf(random.NormFloat64(), random.NormFloat64(), random.NormFloat64(), random.NormFloat64()).Normalize()
		return &placement{
			rotation: [4]float32{float32(q.V[0]), float32(q.V[1]), float32(q.V[2]), float32(q.W)},
			center:   world.Vec3{1e7 + random.Float64(), random.Float64(), -1e7 + random.Float64()},
		}
	}
	at := &manifoldOffsets{normal: 4, points: 16, pointSize: 28, impulse: 16, onA: 20, onB: 32}
	for trial := range 100 {
		count := trial % 7
		var entry []byte
		for len(entry) < at.points+count*at.pointSize {
			entry = binary.LittleEndian.AppendUint32(entry, math.Float32bits(2*random.Float32()-1))
		}
		a, b, got, want := place(), place(), make([]world.Contact, count+1), make([]world.Contact, count+1)
		if trial%2 == 1 {
			shifted := make([]uint64, 1+len(got)*int(unsafe.Sizeof(got[0]))/8)
			got = unsafe.Slice((*world.Contact)(unsafe.Pointer(&shifted[1])), len(got)) // not aligned for SSE
		}
		placePoints(got[:count], entry, at, a, b, &world.Pair{A: 3, B: 5})
		placePointsPortably(want[:count], entry, at, a, b, &world.Pair{A: 3, B: 5})
		for i, g := range got {
			w := want[i]
			off := g.Position.Sub(w.Position).Len() + g.Normal.Sub(w.Normal).Len() + math.Abs(g.Depth.Value-w.Depth.Value)
			if g.Position, g.Normal, g.Depth.Value = w.Position, w.Normal, w.Depth.Value; g != w || off > 1e-5 || math.IsNaN(off) {
				t.Fatalf("point %d of %d is %+v, and %g off; want %+v", i, count, got[i], off, w)
			}
		}
	}
}
