package channel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/nccl"
)

// Wait waits for work on comm. It calls query, which is a stream's or an event's, until that reports the work done:
//
//	err := channel.Wait(ctx, nc, comm, func() error { return g.StreamQuery(stream) })
//
// It fails if query does, if ctx ends, or if NCCL reports a failure of comm, such as [nccl.RemoteError] for a dead peer.
// The work may then never end: abort comm.
//
// NCCL notices the death of a peer that it reaches over the network. For one that it reaches through a node's memory or
// NVLink, and for any before NCCL 2.19, only the deadline of ctx ends the wait.
func Wait(ctx context.Context, nc *nccl.Lib, comm nccl.Comm, query func() error) error {
	err := poll(ctx, func() error {
		// The state is read second: work can end because it failed. A non-blocking comm may not even have queued it.
		progress := query()
		if err := state(nc, comm); err != nil && (ffi.Failed(err) || progress == nil) {
			return err
		}
		return progress
	})
	switch {
	case err == nil:
		return nil
	case errors.Is(err, nccl.RemoteError) || errors.Is(err, nccl.SystemError):
		return fmt.Errorf("channel: a peer has died or cannot be reached: %w", err)
	default:
		return fmt.Errorf("channel: waiting for a collective: %w", err)
	}
}

// Await runs call, which makes one call or one group on a non-blocking communicator, and waits until that is no longer
// in progress. For a collective, that is when it is on its stream: [Wait] waits for the rest.
//
//	err := channel.Await(ctx, nc, comm, func() error { return nc.AllReduce(in, out, n, nccl.Float32, nccl.Sum, comm, stream) })
//
// It holds the calling thread meanwhile: NCCL before 2.27 keeps an unfinished call in that thread's storage, where
// another goroutine's call would find it. If ctx ends or the call fails later, the goroutine stays locked to the thread:
// abort comm from this goroutine.
func Await(ctx context.Context, nc *nccl.Lib, comm nccl.Comm, call func() error) error {
	runtime.LockOSThread()
	err := call()
	if !ffi.Failed(err) {
		if err = settle(ctx, nc, comm, err); err != nil {
			return fmt.Errorf("channel: waiting for a call in progress: %w", err)
		}
	}
	runtime.UnlockOSThread()
	return err
}

// settle waits for the end of a call on comm that returned started. Success does not mean that it has ended.
func settle(ctx context.Context, nc *nccl.Lib, comm nccl.Comm, started error) error {
	if ffi.Failed(started) {
		return started
	}
	if err := poll(ctx, func() error { return state(nc, comm) }); err != nil {
		return err
	}
	// NCCL 2.18 retires the call's job only when a group starts.
	return nc.Group(func() error { return nil })
}

// state returns nil, nccl.InProgress, or the failure of comm.
func state(nc *nccl.Lib, comm nccl.Comm) error {
	result, err := nc.CommGetAsyncError(comm)
	switch {
	case err != nil || result == nccl.Success:
		return err
	case !result.Failed():
		return result
	}
	text := textOf(func() string { return nc.GetErrorString(result) }) + lastWarning(nc)
	return &ffi.Error{Function: "ncclCommGetAsyncError", Status: result, Text: text}
}

func lastWarning(nc *nccl.Lib) string {
	if text := strings.TrimSpace(textOf(func() string { return nc.GetLastError(0) })); text != "" {
		return "; last error: " + text
	}
	return ""
}

// textOf does without a text that cannot be had. With no status to return, its function panics when a hook refuses it.
func textOf(get func() string) string {
	defer func() { _ = recover() }()
	return get()
}
