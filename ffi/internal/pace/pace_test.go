package pace

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestInterval(t *testing.T) {
	const µs = time.Microsecond
	for _, test := range []struct{ waited, crowd, want time.Duration }{
		{1280 * µs, 1, 10 * µs},
		{1280 * µs, 8, 150 * µs},
		{1280 * µs, 1000, 160 * µs},
		{time.Hour, 1, tick},
		{time.Hour, 1000, 10 * tick},
	} {
		if got := interval(test.waited, test.crowd); got != test.want {
			t.Errorf("after %v in a crowd of %d: %v, want %v", test.waited, test.crowd, got, test.want)
		}
	}
}

func TestDemand(t *testing.T) {
	for _, test := range []struct {
		processors, running, runnable, holders uint64
		want                                   demand
	}{
		{16, 1, 0, 0, someIdle},
		{16, 8, 1, 8, someIdle}, // All holders spin.
		{16, 16, 0, 1, noneIdle},
		{16, 9, 7, 8, queued},
		{1, 1, 0, 1, noneIdle},
		{1, 1, 1, 0, queued},
	} {
		if got := demandOf(test.processors, test.running, test.runnable, test.holders); got != test.want {
			t.Errorf("%+v: got %d", test, got)
		}
	}
}

func TestWaiterHoldsNoProcessorThatOthersWant(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var stop atomic.Bool
	defer stop.Store(true)
	go func() {
		for !stop.Load() {
			runtime.Gosched()
		}
	}()
	latest.at.Store(0)
	var p Pacer
	defer p.Stop()
	if p.Pause(t.Context()); p.holds {
		t.Error("it holds the only processor")
	}
}

func TestCrowdHoldsFewThreadsAndLeavesNothing(t *testing.T) {
	const crowd, most = 1000, 2
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2 * most))
	var running sync.WaitGroup
	var held, exceeded atomic.Bool
	// As if the crowd left processors idle.
	latest.asking.Lock()
	defer latest.asking.Unlock()
	latest.demand.Store(int32(someIdle))
	for range crowd {
		running.Go(func() {
			var p Pacer
			defer p.Stop()
			for range 10 {
				if p.Pause(t.Context()); p.holds {
					held.Store(true)
				}
				if holders.Load() > most {
					exceeded.Store(true)
				}
			}
		})
	}
	running.Wait()
	if !held.Load() || exceeded.Load() || waiters.Load() != 0 || holders.Load() != 0 {
		t.Errorf("held a thread: %t; too many: %t; left: %d waiters, %d holders", held.Load(), exceeded.Load(), waiters.Load(), holders.Load())
	}
}

func TestSpinningStopsAfterLongWaitsAndResumesAfterAShortOne(t *testing.T) {
	end := func(waited time.Duration) int32 {
		var p Pacer
		p.Pause(t.Context())
		p.waited = waited
		p.Stop()
		return longWaits.Load()
	}
	end(0)
	for i := range int32(2 * longStreak) {
		if got := end(short); got != min(i+1, longStreak) {
			t.Fatalf("after %d long waits the streak is %d", i+1, got)
		}
	}
	if got := end(short - 1); got != 0 {
		t.Errorf("after a short wait the streak is %d", got)
	}
}

func TestLongWaitKeepsToTheTickAndHoldsNoThread(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p Pacer
		defer p.Stop()
		for p.waited < time.Second {
			p.Pause(t.Context())
		}
		before := time.Now()
		if p.Pause(t.Context()); time.Since(before) != tick || holders.Load() != 0 {
			t.Errorf("it paused for %v, with %d holders", time.Since(before), holders.Load())
		}
	})
}
