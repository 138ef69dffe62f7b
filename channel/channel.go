// Package channel lets the processes of a job, its ranks, find each other and open an NCCL communicator.
//
//	p, err := channel.Default()           // by the launcher's environment
//	comm, err := channel.Open(ctx, nc, p) // nc has a hook that selects the device
//	err = p.Close()                       // the communicator does not need the provider
//
//	err = nc.AllReduce(in, out, n, nccl.Float32, nccl.Sum, comm, stream)
//	err = channel.Wait(ctx, nc, comm, func() error { return g.StreamQuery(stream) })
//
// The call that queues a collective can block too, and no context ends it: NCCL connects two ranks when they first
// need each other, and waits there for ever if one has died. docs/channels.md has the remedies.
//
// # Teardown
//
// The communicator is the caller's. When all its work is done, end it with CommDestroy. After any failure of an NCCL
// call or of [Wait], end it with CommAbort instead, and do so first: until then its kernels may run for ever, and
// whatever synchronizes the device, such as freeing memory, waits for them. Call one of the two, once, while no other
// call uses the communicator.
//
// An abort frees memory too. So abort all of a device's communicators at the same time, each from its own goroutine: one
// by one, the first can wait for ever for the kernels of another.
package channel

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/ffi/bridge"
)

// Provider tells a process its place in a job, and passes rank 0's ID to the other ranks. A host program can supply its
// own. Its methods are called one at a time, and return soon after their context ends.
type Provider interface {
	// RankAndCount returns this process's rank, from 0 to count-1, and the number of ranks.
	RankAndCount(ctx context.Context) (rank, count int, err error)
	// ExchangeID fills id on every other rank with rank 0's. All ranks call it, equally often.
	ExchangeID(ctx context.Context, id []byte) error
	// Close releases what the provider holds. Communicators that were opened with it stay valid.
	Close() error
}

// ErrUnavailable says that a provider cannot serve this process, so that another may be tried: there is no launcher, or
// no Open MPI. It comes wrapped with the reason.
var ErrUnavailable = errors.New("provider is unavailable")

// Default picks a provider by the environment, and waits for nothing.
//
//   - With no launcher it is [Single]. So it is in a batch script of Slurm's, outside srun.
//   - Under Open MPI's mpirun it is [MPI], unless NCCL_COMM_ID or SYMGEN_CHANNEL_DIR is set or there is no libmpi.
//   - Else it is [Environment].
func Default() (Provider, error) {
	l := findLauncher()
	if l == nil {
		return Single(), nil
	}
	if _, direct := os.LookupEnv(commIDVariable); l != &openMPI || direct || os.Getenv(folderVariable) != "" {
		return Environment()
	}
	if _, err := l.place(); err != nil {
		return nil, err
	}
	p, err := MPI()
	if errors.Is(err, ffi.ErrNotFound) && os.Getenv(bridge.PathVariable("mpi")) == "" {
		return Environment()
	}
	return p, err
}

// Single returns the provider of a job that has one rank.
func Single() Provider { return single{} }

type single struct{}

func (single) RankAndCount(context.Context) (rank, count int, err error) { return 0, 1, nil }
func (single) ExchangeID(context.Context, []byte) error                  { return nil }
func (single) Close() error                                              { return nil }

func checkRank(rank, count int) error {
	if rank < 0 || rank >= count {
		return fmt.Errorf("channel: rank %d is out of range for a count of %d", rank, count)
	}
	return nil
}

// ended returns why ctx ended. errors.Is finds both its error and its cause.
func ended(ctx context.Context) error {
	if cause := context.Cause(ctx); !errors.Is(cause, ctx.Err()) {
		return fmt.Errorf("%w: %w", ctx.Err(), cause)
	}
	return context.Cause(ctx)
}

// errPending is what a query gives poll while it has to wait.
var errPending error = pending{}

type pending struct{}

func (pending) Error() string { return "pending" }
func (pending) Code() int64   { return -1 } // Zero is success.
func (pending) Failed() bool  { return false }

// poll is ffi.Poll, with the error of ended.
func poll(ctx context.Context, query func() error) error {
	waiting := false
	err := ffi.Poll(ctx, func() error {
		err := query()
		waiting = err != nil && !ffi.Failed(err)
		return err
	})
	if waiting {
		return ended(ctx)
	}
	return err
}
