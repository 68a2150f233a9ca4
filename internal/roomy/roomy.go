// Package roomy paces the garbage collector for a command that takes frame after
// frame. A big world's frame is half as large as all else that such a command
// holds, so by default every third frame would start a collection.
// It imports nothing of physbed.
package roomy

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"sync"
)

const (
	// leastHeap is how far the heap may grow before a collection, however little of it is in use.
	leastHeap = 256 << 20
	// mostPercent keeps a small world's heap small.
	mostPercent = 900
	// bigHeap is the least that grows to leastHeap.
	bigHeap = leastHeap * 100 / (100 + mostPercent)
)

// ballastSize of address space is held and never touched, so it takes no memory. The runtime gives back
// all that is over 110% of its last heap, and a big frame's holes are more than that: without ballast,
// each collection gives back some 10 MB that must be faulted in again a moment later.
const ballastSize = 256 << 20

var (
	once    sync.Once
	ballast strings.Builder // which doesn't clear what it allocates
)

// Heap holds for the rest of the process. It leaves the collector alone if the user has set it.
func Heap() {
	if os.Getenv("GOGC") == "" {
		once.Do(func() { follow(struct{}{}) })
	}
}

// follow runs after each collection.
func follow(struct{}) {
	if ballast.Cap() == 0 && liveBytes() >= bigHeap && mayHoldBallast() {
		ballast.Grow(ballastSize)
		runtime.GC() // so that it counts as live from here on
	}
	debug.SetGCPercent(percentFor(liveBytes(), uint64(ballast.Cap())))
	runtime.AddCleanup(new(*byte), follow, struct{}{})
}

func liveBytes() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// mayHoldBallast is false where address space is charged as if it were memory.
func mayHoldBallast() bool {
	return runtime.GOOS != "windows" && debug.SetMemoryLimit(-1) == math.MaxInt64
}

// percentFor takes a live size that includes the ballast.
func percentFor(live, ballast uint64) int {
	used := max(live, ballast+1<<20) - ballast
	room := min(max(leastHeap, 2*used)-used, used*mostPercent/100)
	return int(100 * room / (used + ballast))
}
