//go:build linux

package channel_test

import (
	"context"
	"sync/atomic"
)

// patience is a deadline in counts, not in time, for a process that waits in C and so cannot run in fake time. polls
// counts the calls of a context's Err, and blocks those of its Done. Zero is no limit.
type patience struct{ polls, blocks int64 }

type impatient struct {
	context.Context
	patience
	polled, blocked atomic.Int64
	cancel          context.CancelCauseFunc
}

func (p patience) limit(parent context.Context) context.Context {
	ctx, cancel := context.WithCancelCause(parent)
	return &impatient{Context: ctx, patience: p, cancel: cancel}
}

func (c *impatient) Done() <-chan struct{} {
	if c.blocked.Add(1) == c.blocks {
		c.cancel(context.DeadlineExceeded)
	}
	return c.Context.Done()
}

func (c *impatient) Err() error {
	if c.polled.Add(1) == c.polls {
		c.cancel(context.DeadlineExceeded)
	}
	return context.Cause(c.Context)
}
