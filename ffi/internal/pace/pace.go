// Package pace spaces out the queries of a wait. In an idle program Go rounds a short sleep up to a millisecond, which
// is as long as many kernels. So a few waiters spin, or nap in the operating system, and only the rest use Go's timers.
//
// Each waiter paces itself: there is no goroutine that queries for others, and none that outlives a wait.
package pace

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"
)

const (
	// tick is the shortest time that Go's timers keep well.
	tick = time.Millisecond
	// A wait that ends within short is worth spinning for: a nap ends some 55 µs late, by Linux's timer slack.
	short = 200 * time.Microsecond
	// leastSpin is what each of many waiters may spin, enough for a small kernel or copy.
	leastSpin = 64 * time.Microsecond
	// After so many long waits in a row, nobody spins until a wait is short again.
	longStreak = 8
	// queryShare is the time between the queries of a crowd, all taken together.
	queryShare = 10 * time.Microsecond
	// stillTurns is more turns than fit one step of a real clock. In testing/synctest, time stands still until a sleep.
	stillTurns = 1 << 14
)

var (
	// waiters counts the waits that have paused, and holders those of them that may hold a thread.
	waiters, holders atomic.Int32
	// longWaits counts the latest waits that were all long, up to longStreak.
	longWaits atomic.Int32
)

// Pacer paces one wait. The zero value is ready.
type Pacer struct {
	start time.Time
	// waited is the time of the latest pause, since start.
	waited time.Duration
	turns  int
	holds  bool
	// fakeClock keeps the wait to Go's timers.
	fakeClock bool
	timer     *time.Timer
}

// Pause returns when it is time for the next query, or within a tick of the end of ctx.
func (p *Pacer) Pause(ctx context.Context) {
	if p.turns++; p.turns == 1 {
		p.start = time.Now()
		waiters.Add(1)
	}
	p.waited = time.Since(p.start)
	p.fakeClock = p.fakeClock || p.waited == 0 && p.turns > stillTurns
	crowd := time.Duration(waiters.Load())
	pause := interval(p.waited, crowd)
	spins := p.waited == 0 || p.waited < max(leastSpin, short/crowd) && longWaits.Load() < longStreak
	switch demand := demandAt(p.start.Add(p.waited)); {
	case !p.fakeClock && pause < tick && demand != queued && p.hold():
		if demand == noneIdle {
			runtime.Gosched() // Nobody else would run the timers, or poll the network.
		}
		if !spins {
			nap(pause, p.waited)
		}
	case !p.fakeClock && spins:
		p.release()
		runtime.Gosched()
	default:
		p.release()
		p.sleep(ctx, max(pause, leastSpin))
	}
}

// interval is 1/128 of the time waited for a lone waiter, and up to an eighth in a crowd. It stops growing at a tick, or
// where a large crowd leaves the library in peace.
func interval(waited, crowd time.Duration) time.Duration {
	return min(waited/128*min(2*crowd-1, 16), max(tick, crowd*queryShare))
}

// hold reports whether the wait may keep a thread. Half of Go's processors stay free for the rest of the program.
func (p *Pacer) hold() bool {
	if !p.holds {
		most, now := int32(max(1, runtime.GOMAXPROCS(0)/2)), holders.Load()
		for ; now < most && !p.holds; now = holders.Load() {
			p.holds = holders.CompareAndSwap(now, now+1)
		}
	}
	return p.holds
}

func (p *Pacer) release() {
	if p.holds {
		p.holds = false
		holders.Add(-1)
	}
}

func (p *Pacer) sleep(ctx context.Context, pause time.Duration) {
	if pause <= tick {
		time.Sleep(pause)
		return
	}
	if p.timer == nil {
		p.timer = time.NewTimer(pause)
	} else {
		p.timer.Reset(pause)
	}
	select {
	case <-p.timer.C:
	case <-ctx.Done():
	}
}

// Stop ends the wait.
func (p *Pacer) Stop() {
	if p.turns == 0 {
		return
	}
	p.release()
	waiters.Add(-1)
	// These race with other waits, which costs a spin at worst.
	if streak := longWaits.Load(); p.waited < short && streak != 0 {
		longWaits.Store(0)
	} else if p.waited >= short && streak < longStreak {
		longWaits.Store(streak + 1)
	}
}
