package channel

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/nccl"
)

// abortPatience is how long Open outlasts its context, for NCCL to abort.
const abortPatience = 2 * time.Second

// An ID starts with 8 bytes by which the ranks' sockets know each other. Under NCCL_COMM_ID, an NCCL before
// firstWithFixedMagic draws them at random on each rank, and so no rank would be let in.
const magic = "symgenID"

var firstWithFixedMagic = ffi.Version{Major: 2, Minor: 22}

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
	_, direct := os.LookupEnv(commIDVariable)
	if direct || j.rank == 0 {
		if j.id, err = nc.GetUniqueId(); err != nil {
			return 0, fmt.Errorf("channel: %w", err)
		}
	}
	if direct && nc.Info().Version.Compare(firstWithFixedMagic) < 0 {
		copy(j.id.Internal[:], magic)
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
		if err = settle(ctx, j.nc, comm, err); err != nil {
			return 0, errors.Join(err, j.abort(comm))
		}
		return comm, nil
	}
	parent, err := j.nc.CommInitRankConfig(j.count, j.id, j.rank, config(false))
	if err = settle(ctx, j.nc, parent, err); err != nil {
		return 0, errors.Join(j.explain(err), j.abort(parent))
	}
	child, err := j.nc.CommSplit(parent, 0, j.rank, config(true))
	if err = settle(ctx, j.nc, parent, err); err != nil {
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
