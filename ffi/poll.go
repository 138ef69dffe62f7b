package ffi

import (
	"context"
	"runtime"
	"time"
)

// Poll calls query until it reports success (nil, or the status for that) or a failure; or until ctx ends, and then
// returns its cause. In between it holds no thread.
//
// It sleeps an eighth of the time waited so far, and a millisecond at most.
func Poll(ctx context.Context, query func() error) error {
	const spinning, longestSleep = 50 * time.Microsecond, time.Millisecond
	start := time.Now()
	for {
		err := query()
		if status, ok := err.(Status); ok && status.Code() == 0 { //nolint:errorlint // as in Failed
			return nil
		}
		if err == nil || Failed(err) {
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
