package channel

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/nccl"
)

// abortPatience is how long Open outlasts its context, for NCCL to abort.
const abortPatience = 2 * time.Second

// Open returns a communicator of all the provider's ranks, each of which must call it. The communicator is a blocking
// one: no collective, group or split on it returns [nccl.InProgress]. The package's overview has its teardown.
//
// nc must select the device by a hook, as in nc.With(cu.Current(primaryContext)), since Open calls NCCL from a thread of
// its own. Open does not close p.
//
// If Open fails or ctx ends, it aborts what it has made. It waits two seconds at most for that, and then leaves the
// abort to finish by itself. Give ctx a deadline: nothing else ends the wait for a rank that never comes.
func Open(ctx context.Context, nc *nccl.Lib, p Provider) (comm nccl.Comm, err error) {
	defer func() {
		if _, overMPI := p.(*mpiProvider); overMPI && err != nil {
			world.setUnsure(true)
		}
	}()
	if ctx.Err() != nil {
		return 0, fmt.Errorf("channel: %w", ended(ctx))
	}
	j := joiner{nc: nc}
	if j.rank, j.count, err = p.RankAndCount(ctx); err != nil {
		return 0, err
	}
	if err := checkRank(j.rank, j.count); err != nil {
		return 0, err
	}
	if _, direct := os.LookupEnv(commIDVariable); direct || j.rank == 0 {
		if j.id, err = nc.GetUniqueId(); err != nil {
			return 0, fmt.Errorf("channel: %w", err)
		}
	}
	if err := p.ExchangeID(ctx, j.id.Internal[:]); err != nil {
		return 0, err
	}
	if comm, err = j.run(ctx); err != nil {
		return 0, fmt.Errorf("channel: rank %d of %d: %w", j.rank, j.count, err)
	}
	return comm, nil
}

// joiner makes one rank's communicator.
type joiner struct {
	nc          *nccl.Lib
	id          nccl.UniqueId
	rank, count int
}

// run joins on a thread of its own, and so returns soon after ctx ends even if NCCL blocks.
func (j joiner) run(ctx context.Context) (nccl.Comm, error) {
	type result struct {
		comm nccl.Comm
		err  error
	}
	done, abandoned := make(chan result), make(chan struct{})
	go func() {
		// NCCL 2.18 keeps a non-blocking call's job in the caller's thread, where the abort looks for it. The thread
		// stays locked, so that it ends with the goroutine and nobody inherits that state.
		runtime.LockOSThread()
		comm, err := j.join(ctx)
		select {
		case done <- result{comm, err}:
		case <-abandoned:
			_ = j.abort(comm) // Nobody is left to tell.
		}
	}()
	select {
	case r := <-done:
		return r.comm, r.err
	case <-ctx.Done():
	}
	select {
	case r := <-done:
		return r.comm, r.err
	case <-time.After(abortPatience):
		close(abandoned)
		return 0, fmt.Errorf("%w (NCCL is still busy, and is aborted as soon as it can be)", j.explain(ended(ctx)))
	}
}

// join gets around a dilemma: only a non-blocking communicator can be aborted safely while it waits for its ranks, but
// every later call on one has to be polled, and its mode cannot change. So the ranks meet in a non-blocking one, and
// split a blocking one off it. That split is non-blocking too, since a split takes the mode of the parent.
func (j joiner) join(ctx context.Context) (nccl.Comm, error) {
	if j.count == 1 {
		comm, err := j.nc.CommInitRankConfig(1, j.id, 0, config(true))
		if err = j.settle(ctx, comm, err); err != nil {
			return 0, errors.Join(err, j.abort(comm))
		}
		return comm, nil
	}
	parent, err := j.nc.CommInitRankConfig(j.count, j.id, j.rank, config(false))
	if err = j.settle(ctx, parent, err); err != nil {
		return 0, errors.Join(j.explain(err), j.abort(parent))
	}
	child, err := j.nc.CommSplit(parent, 0, j.rank, config(true))
	if err = j.settle(ctx, parent, err); err != nil {
		// Aborting the parent ends the split. Only then is it known whether that left a child.
		err = errors.Join(j.explain(err), j.abort(parent))
		if child != nil {
			err = errors.Join(err, j.abort(*child))
		}
		return 0, err
	}
	// An abort would reach the child too, where NCCL_COMM_SPLIT_SHARE_RESOURCES is set.
	if err := j.nc.CommDestroy(parent); ffi.Failed(err) {
		return 0, errors.Join(err, j.abort(*child))
	}
	return *child, nil
}

func config(blocking bool) *nccl.Config {
	c := nccl.NewConfig()
	if c.Blocking = 0; blocking {
		c.Blocking = 1
	}
	return c
}

// settle waits for the end of a call on comm that returned started. Success does not mean that it has ended.
func (j joiner) settle(ctx context.Context, comm nccl.Comm, started error) error {
	if ffi.Failed(started) {
		return started
	}
	if err := poll(ctx, func() error { return state(j.nc, comm) }); err != nil {
		return err
	}
	// NCCL 2.18 retires the call's job only when a group starts.
	return j.nc.Group(func() error { return nil })
}

func (j joiner) abort(comm nccl.Comm) error {
	if comm == 0 {
		return nil
	}
	if err := j.nc.CommAbort(comm); ffi.Failed(err) {
		return err
	}
	return nil
}

// explain adds what may have ended the wait for the other ranks: NCCL tells a disagreement in rank 0's warnings alone.
func (j joiner) explain(err error) error {
	if !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return fmt.Errorf("not all ranks joined in NCCL (one is missing or cannot be reached, or they disagree on the count): %w%s",
		err, lastWarning(j.nc))
}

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
