package ui

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// gcPercent keeps the process near the size of its history, which has few pointers and so is quick to collect.
	gcPercent = 10
	// runtimeRoom is for what is not in the heap, such as stacks, and for a frame or two in a small one.
	runtimeRoom = 16 << 20
	leastLimit  = 128 << 20
)

// keepMemoryTight leaves the collector alone if the user has set it.
func keepMemoryTight() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(gcPercent)
		followHeap(struct{}{})
	}
}

// followHeap moves a soft limit with the heap, after each collection. A big world's frames
// leave large holes behind, which the runtime gives back promptly only under a limit.
func followHeap(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(leastLimit, int64(live[0].Value.Uint64())*(100+gcPercent)/100+runtimeRoom))
	runtime.AddCleanup(new(*byte), followHeap, struct{}{})
}
