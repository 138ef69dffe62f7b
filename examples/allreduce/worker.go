package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/symgen/symgen/channel"
	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/generated/nccl"
)

// worker holds what one rank has made.
type worker struct {
	g       *gpu.Lib
	nc      *nccl.Lib
	comms   []nccl.Comm
	stream  ffi.Stream
	in, out ffi.DevicePtr
}

// team is a communicator, and this rank's place in it.
type team struct {
	comm        nccl.Comm
	rank, count int
}

func (w *worker) teamOf(comm nccl.Comm) (team, error) {
	rank, rankErr := w.nc.CommUserRank(comm)
	count, countErr := w.nc.CommCount(comm)
	return team{comm, rank, count}, errors.Join(rankErr, countErr)
}

// allocate makes the stream, and buffers with a block for each rank.
func (w *worker) allocate(ranks int) (err error) {
	if w.stream, err = w.g.StreamCreate(0); err != nil {
		return err
	}
	if w.in, err = w.g.MemAlloc(4 * block * ranks); err != nil {
		return err
	}
	w.out, err = w.g.MemAlloc(4 * block * ranks)
	return err
}

// expect puts input in w.in, starts a collective, waits for it, and compares w.out with want.
func (w *worker) expect(ctx context.Context, t team, input, want []int32, start func() error) error {
	got := slices.Repeat([]int32{-1}, len(want))
	if err := errors.Join(w.g.MemcpyHtoD(w.in, ffi.Bytes(input)), w.g.MemcpyHtoD(w.out, ffi.Bytes(got))); err != nil {
		return err
	}
	if err := start(); err != nil {
		return err
	}
	if err := channel.Wait(ctx, w.nc, t.comm, func() error { return w.g.StreamQuery(w.stream) }); err != nil {
		return err
	}
	if err := w.g.MemcpyDtoH(ffi.Bytes(got), w.out); err != nil {
		return err
	}
	for i := range want {
		if got[i] != want[i] {
			return fmt.Errorf("element %d is %d, not %d", i, got[i], want[i])
		}
	}
	return nil
}

// close ends the communicators first: after a failure their kernels still run, and freeing memory would wait for them.
func (w *worker) close(failed bool) (err error) {
	if failed {
		err = w.abort()
	} else {
		for _, comm := range slices.Backward(w.comms) {
			err = errors.Join(err, w.nc.CommDestroy(comm))
		}
	}
	for _, buffer := range []ffi.DevicePtr{w.in, w.out} {
		if buffer != 0 {
			err = errors.Join(err, w.g.MemFree(buffer))
		}
	}
	if w.stream != 0 {
		err = errors.Join(err, w.g.StreamDestroy(w.stream))
	}
	return err
}

// abort ends all communicators at once. One by one, the first would wait for the kernels of the others.
func (w *worker) abort() error {
	errs := make([]error, len(w.comms))
	var aborts sync.WaitGroup
	for i, comm := range w.comms {
		aborts.Go(func() { errs[i] = w.nc.CommAbort(comm) })
	}
	aborts.Wait()
	return errors.Join(errs...)
}
