package channel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/mpi"
)

// MPI returns a provider over Open MPI's MPI_COMM_WORLD. The options say where its library is. If there is none, or it is
// another MPI's, the error is an [ErrUnavailable].
//
// The provider's first use initializes MPI, unless somebody has. In that case MPI stays theirs to finalize, and their
// threading level holds: below MPI_THREAD_MULTIPLE no other MPI call may run meanwhile, and below MPI_THREAD_SERIALIZED
// the provider can be used only from the thread that initialized MPI.
//
// Closing the last provider finalizes an MPI that this package initialized. That waits for all ranks to do the same, and
// MPI cannot start again. After a failure of the provider or of [Open] it is left out, as the others may never come:
// mpirun then ends the job when this process exits.
func MPI(options ...ffi.Option) (Provider, error) {
	lib, err := mpi.Load(options...)
	if errors.Is(err, ffi.ErrMissingSymbol) && strings.Contains(err.Error(), "ompi_mpi_comm_world") {
		return nil, fmt.Errorf("channel: %w: the library is not Open MPI's, and another MPI's handles differ; "+
			"channel.Environment needs no library: %w", ErrUnavailable, err)
	}
	if err != nil {
		return nil, fmt.Errorf("channel: %w: %w", ErrUnavailable, err)
	}
	world.retain()
	return &mpiProvider{lib: lib}, nil
}

type mpiProvider struct {
	lib    *mpi.Lib
	closed bool
}

func (p *mpiProvider) RankAndCount(ctx context.Context) (rank, count int, err error) {
	err = p.use(ctx, func() error {
		if rank, err = p.lib.CommRank(p.lib.CommWorld()); err != nil {
			return err
		}
		if count, err = p.lib.CommSize(p.lib.CommWorld()); err != nil {
			return err
		}
		// Under a launcher that it does not know, Open MPI makes each process a job of its own.
		if l := findLauncher(); l != nil && count == 1 {
			if at, err := l.place(); err == nil && at.count > 1 {
				return fmt.Errorf("MPI sees one rank, but %s=%d: the launcher is not this library's", l.count, at.count)
			}
		}
		return nil
	})
	return rank, count, err
}

// ExchangeID uses only calls that do not block, so it can be cancelled and still run on the caller's thread.
func (p *mpiProvider) ExchangeID(ctx context.Context, id []byte) error {
	return p.use(ctx, func() error {
		// A broadcast alone ends on some ranks though another has not come.
		request, err := p.lib.Ibarrier(p.lib.CommWorld())
		if err != nil {
			return err
		}
		if err := p.await(ctx, request); err != nil {
			return fmt.Errorf("not all ranks came to exchange the ID: %w", err)
		}
		buffer, pinner := slices.Clone(id), new(runtime.Pinner)
		request, err = p.lib.Ibcast(ffi.PinSlice(pinner, buffer), len(buffer), p.lib.Byte(), 0, p.lib.CommWorld())
		if err == nil {
			err = p.await(ctx, request)
		}
		if err != nil {
			world.pinned = pinner
			return fmt.Errorf("broadcasting the ID: %w", err)
		}
		pinner.Unpin()
		copy(id, buffer)
		return nil
	})
}

func (p *mpiProvider) await(ctx context.Context, request mpi.Request) error {
	return poll(ctx, func() error {
		done, _, err := p.lib.Test(&request)
		if err == nil && done == 0 {
			return errPending
		}
		return err
	})
}

func (p *mpiProvider) use(ctx context.Context, calls func() error) error {
	if p.closed {
		return errors.New("channel: the MPI provider is closed")
	}
	if err := world.use(ctx, p.lib, calls); err != nil {
		return fmt.Errorf("channel: %w", err)
	}
	return nil
}

func (p *mpiProvider) Close() error {
	if p.closed {
		return nil
	}
	p.closed = true
	if err := world.release(); err != nil {
		return fmt.Errorf("channel: %w", err)
	}
	return nil
}
