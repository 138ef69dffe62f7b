package ffi

import (
	"context"

	"github.com/symgen/symgen/ffi/internal/pace"
)

// Poll calls query until it reports success (nil, or the status for that) or a failure; or until ctx ends, and then
// returns its cause. query runs on the calling goroutine.
//
// A short wait queries without pause. A longer one sleeps in between, for a small part of the time that it has waited.
// However many wait, they hold at most half as many threads as GOMAXPROCS, and at least one.
func Poll(ctx context.Context, query func() error) error {
	var pacer pace.Pacer
	defer pacer.Stop()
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
		pacer.Pause(ctx)
	}
}
