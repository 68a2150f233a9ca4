package ui

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
)

const (
	// garbageRoom holds a frame of a big world, or the collector would run several times for each.
	garbageRoom = 24 << 20
	// runtimeRoom is for what is not in the heap, such as stacks.
	runtimeRoom = 10 << 20
)

// keepMemoryTight keeps the process near the size of its history. It leaves the collector alone if the user has set it.
func keepMemoryTight() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		followHeap(nil)
	}
}

// followHeap moves a soft limit with the heap, after each collection. A big world's frames
// leave large holes behind, which the runtime gives back promptly only under a limit.
func followHeap(recent []int64) {
	const remembered = 8
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	recent = append(recent[max(0, len(recent)+1-remembered):], int64(live[0].Value.Uint64()))
	debug.SetMemoryLimit(memoryLimit(recent))
	runtime.AddCleanup(new(*byte), followHeap, recent)
}

// memoryLimit takes the sizes of the live heap, oldest first. It holds still while
// frames come and go, since memory that is given back is slow to take again.
func memoryLimit(recent []int64) int64 {
	return max(slices.Min(recent)+garbageRoom, recent[len(recent)-1]*11/10) + runtimeRoom
}
