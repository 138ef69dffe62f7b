package ffi

import (
	"context"
	"runtime"
	"time"
)

// Poll calls query until it reports success (nil, or the status for that) or a failure; or until ctx ends, and then
// returns its cause. In between it holds no thread.
//
// For the first millisecond it only yields between queries. Then it sleeps, and so may return a millisecond late.
func Poll(ctx context.Context, query func() error) error {
	const tick = time.Millisecond // In an idle program, Go rounds any shorter sleep up to this.
	// More yields than fit a tick. In testing/synctest, time stands still until the goroutine sleeps.
	const maxYields = 1 << 14
	for start, yields := time.Now(), 0; ; {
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
		if yields < maxYields && time.Since(start) < tick {
			yields++
			runtime.Gosched()
		} else {
			time.Sleep(tick)
		}
	}
}
