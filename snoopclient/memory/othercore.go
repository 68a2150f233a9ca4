package memory

import (
	"runtime"
	"sync/atomic"
	"time"
)

// wakingTime is about how long a core that sleeps takes to wake, so a shorter wait is spent awake.
const wakingTime = 300 * time.Microsecond

// otherCore runs one job at a time beside its caller. The zero otherCore is ready.
type otherCore struct {
	next atomic.Pointer[job] // wanted, while its goroutine waits for one
}

type job struct {
	run         func()
	moreFollows bool
	done        chan struct{}
}

var wanted = new(job)

func (c *otherCore) both(here func(), there job) {
	there.done = make(chan struct{})
	if !c.next.CompareAndSwap(wanted, &there) {
		go c.work(&there)
	}
	here()
	waitAwake(there.isDone)
	<-there.done
}

func (j *job) isDone() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

func (c *otherCore) work(j *job) {
	for j != wanted {
		if j.run(); !j.moreFollows {
			close(j.done)
			return
		}
		c.next.Store(wanted)
		close(j.done)
		waitAwake(func() bool { return c.next.Load() != wanted })
		j = c.next.Swap(nil)
	}
}

func waitAwake(ready func() bool) {
	for began := time.Now(); !ready() && time.Since(began) < wakingTime; {
		runtime.Gosched()
	}
}
