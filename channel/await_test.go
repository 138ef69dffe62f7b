//go:build linux

package channel_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"syscall"
	"testing"

	"github.com/symgen/symgen/channel"
	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/nccl"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

// changeThread invites the scheduler to move the goroutine: a new one takes its thread, and ends that.
func changeThread() {
	done := make(chan struct{})
	go func() {
		runtime.LockOSThread()
		close(done)
	}()
	<-done
}

// beginJoining makes one rank's non-blocking call, which stays in progress until the other rank has made it too.
func beginJoining(nc *nccl.Lib, rank int) (nccl.Comm, error) {
	var id nccl.UniqueId
	copy(id.Internal[:], slices.Repeat([]byte{0xff}, len(id.Internal)))
	config := nccl.NewConfig()
	config.Blocking = 0
	return nc.CommInitRankConfig(2, id, rank, config)
}

func TestAwaitHoldsTheThreadUntilTheCallHasEnded(t *testing.T) {
	nc := loadStandIn(t)
	first, started := beginJoining(nc.Lib, 0)
	var second nccl.Comm
	var threads []int
	watched := nc.With(at("ncclCommGetAsyncError", func() error {
		changeThread()
		if threads = append(threads, syscall.Gettid()); len(threads) == 20 {
			second, _ = beginJoining(nc.Lib, 1)
		}
		return nil
	}))
	expect.NoError(t, channel.Await(t.Context(), watched, first, func() error {
		threads = append(threads, syscall.Gettid())
		return started
	}))
	expect.Equal(t, [2]int{len(threads), len(slices.Compact(threads))}, [2]int{20, 1})
	expect.Error(t, channel.Await(t.Context(), nc.Lib, first, func() error { return nccl.InvalidUsage }), nccl.InvalidUsage)
	expect.NoError(t, channel.Await(t.Context(), nc.Lib, second, func() error { return nil }))
	expect.NoError(t, errors.Join(nc.CommDestroy(first), nc.CommDestroy(second)))
}

// The stand-in refuses to abort an unfinished call from another thread.
func TestAwaitLeavesTheThreadToTheAbort(t *testing.T) {
	nc := loadStandIn(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	runtime.LockOSThread()
	comm, started := beginJoining(nc.Lib, 0)
	expect.Error(t, channel.Await(ctx, nc.Lib, comm, func() error { return started }), context.Canceled)
	runtime.UnlockOSThread()
	for range 20 {
		changeThread()
	}
	expect.Equal(t, ffi.Failed(nc.CommAbort(comm)), false)
}
