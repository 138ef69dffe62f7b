package pace

import (
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"
)

// demand is how much the program wants Go's processors. A goroutine keeps its own through a short system call, so a nap
// is free only while another is idle.
type demand int32

const (
	someIdle demand = iota
	noneIdle
	// queued says that goroutines wait for a processor. Go's timers are then as good as a nap.
	queued
)

// demandLasts is how long an answer is used. Asking takes the scheduler's lock.
const demandLasts = 250 * time.Microsecond

var latest struct {
	demand atomic.Int32
	at     atomic.Int64

	asking  sync.Mutex
	samples [3]metrics.Sample
}

func demandAt(now time.Time) demand {
	if age := time.Duration(now.UnixNano() - latest.at.Load()); age.Abs() >= demandLasts && latest.asking.TryLock() {
		defer latest.asking.Unlock()
		latest.at.Store(now.UnixNano())
		processors, running, runnable := &latest.samples[0], &latest.samples[1], &latest.samples[2]
		processors.Name, running.Name, runnable.Name =
			"/sched/gomaxprocs:threads", "/sched/goroutines/running:goroutines", "/sched/goroutines/runnable:goroutines"
		metrics.Read(latest.samples[:])
		latest.demand.Store(int32(demandOf(processors.Value.Uint64(), running.Value.Uint64(), runnable.Value.Uint64(), uint64(holders.Load()))))
	}
	return demand(latest.demand.Load())
}

// demandOf takes the holders for napping, but for one, which may be the running goroutine that asks.
func demandOf(processors, running, runnable, holders uint64) demand {
	switch {
	case running+max(holders, 1)-1 < processors:
		return someIdle
	case runnable == 0:
		return noneIdle
	default:
		return queued
	}
}
