package ffi

import (
	"context"
	"runtime"
	"time"
)

// Poll calls query until it returns nil or a failure, and returns that; or until ctx ends, and returns its cause. In
// between it holds no thread. It sleeps an eighth of the time waited so far, and a millisecond at most.
func Poll(ctx context.Context, query func() error) error {
	const spinning, longestSleep = 50 * time.Microsecond, time.Millisecond
	start := time.Now()
	for {
		if err := query(); err == nil || Failed(err) {
			return err
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if waited := time.Since(start); waited < spinning {
			runtime.Gosched()
		} else {
			time.Sleep(min(waited/8, longestSleep))
		}
	}
}
