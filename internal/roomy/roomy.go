// Package roomy paces the garbage collector for a command that takes frame after
// frame. A big world's frame is half as large as all else that such a command
// holds, so by default every third frame would start a collection.
// It imports nothing of physbed.
package roomy

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// leastHeap is how far the heap may grow before a collection, however little of it is in use.
	leastHeap = 256 << 20
	// mostPercent keeps a small world's heap small.
	mostPercent = 900
)

var once sync.Once

// Heap holds for the rest of the process. It leaves the collector alone if the user has set it.
func Heap() {
	if os.Getenv("GOGC") == "" {
		once.Do(func() { follow(struct{}{}) })
	}
}

// follow runs after each collection.
func follow(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(percentFor(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*byte), follow, struct{}{})
}

func percentFor(live uint64) int {
	return min(max(int(100*leastHeap/max(live, 1<<20))-100, 100), mostPercent)
}
