// Package starlimit stops Starlark that takes too many steps or too much memory.
// It guards against mistakes, and imports nothing of physbed.
package starlimit

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"time"

	"go.starlark.net/starlark"
)

// maxGrowth is how much more memory physbed may hold than when a run began.
var maxGrowth uint64 = 512 << 20

// Watch cancels a thread, with that message, once it has taken a number of steps, and also when it holds too much memory.
func Watch(thread *starlark.Thread, steps uint64, tooManySteps string) {
	start, looked := time.Now(), time.Duration(0)
	most := heapBytes() + maxGrowth
	thread.SetMaxExecutionSteps(1) // any one step may double the memory
	thread.OnMaxSteps = func(thread *starlark.Thread) {
		if thread.Steps >= steps {
			thread.Cancel(tooManySteps)
		}
		if now := time.Since(start); now-looked > time.Millisecond {
			if looked = now; heapBytes() > most && liveBytes() > most {
				thread.Cancel(fmt.Sprintf("it passed the limit of %d MiB of memory; look for a list or text that keeps growing", maxGrowth>>20))
			}
		}
	}
}

func heapBytes() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func liveBytes() uint64 {
	runtime.GC()
	return heapBytes()
}
