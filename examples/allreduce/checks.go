package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/symgen/symgen/generated/nccl"
)

// block is the number of elements that a rank gives to a collective.
const block = 4096

// data returns n elements that differ from rank to rank.
func data(rank, n int) []int32 {
	xs := make([]int32, n)
	for i := range xs {
		xs[i] = int32((rank + 1) * (i%1009 + 1))
	}
	return xs
}

// sum returns the sum of all ranks' data.
func sum(ranks, n int) []int32 {
	xs := make([]int32, n)
	for rank := range ranks {
		for i, x := range data(rank, n) {
			xs[i] += x
		}
	}
	return xs
}

func (w *worker) checkAll(ctx context.Context, world team, rounds int) error {
	checks := []struct {
		name  string
		times int
		run   func(context.Context, team) error
	}{
		{"all-gather", 1, w.allGather},
		{"reduce-scatter", 1, w.reduceScatter},
		{"broadcast", 1, w.broadcast},
		{"send and receive", 1, w.passAround},
		{"split", 1, w.split},
		{"split in a group", 1, w.splitInGroup},
		{"all-reduce", rounds, w.allReduce},
	}
	for _, check := range checks {
		for range check.times {
			if err := check.run(ctx, world); err != nil {
				return fmt.Errorf("rank %d of %d: %s: %w", world.rank, world.count, check.name, err)
			}
		}
		fmt.Printf("rank %d of %d: %s ok\n", world.rank, world.count, check.name)
	}
	return nil
}

func (w *worker) allReduce(ctx context.Context, t team) error {
	return w.expect(ctx, t, data(t.rank, block), sum(t.count, block), func() error {
		return w.nc.AllReduce(w.in, w.out, block, nccl.Int32, nccl.Sum, t.comm, w.stream)
	})
}

func (w *worker) allGather(ctx context.Context, t team) error {
	var want []int32
	for rank := range t.count {
		want = append(want, data(rank, block)...)
	}
	return w.expect(ctx, t, data(t.rank, block), want, func() error {
		return w.nc.AllGather(w.in, w.out, block, nccl.Int32, t.comm, w.stream)
	})
}

func (w *worker) reduceScatter(ctx context.Context, t team) error {
	want := sum(t.count, block*t.count)[block*t.rank:][:block]
	return w.expect(ctx, t, data(t.rank, block*t.count), want, func() error {
		return w.nc.ReduceScatter(w.in, w.out, block, nccl.Int32, nccl.Sum, t.comm, w.stream)
	})
}

func (w *worker) broadcast(ctx context.Context, t team) error {
	root := t.count - 1
	return w.expect(ctx, t, data(t.rank, block), data(root, block), func() error {
		return w.nc.Broadcast(w.in, w.out, block, nccl.Int32, root, t.comm, w.stream)
	})
}

// passAround sends to the next rank and receives from the previous one. Outside a group, all would wait in Send.
func (w *worker) passAround(ctx context.Context, t team) error {
	next, previous := (t.rank+1)%t.count, (t.rank+t.count-1)%t.count
	return w.expect(ctx, t, data(t.rank, block), data(previous, block), func() error {
		return w.nc.Group(func() error {
			return errors.Join(
				w.nc.Send(w.in, block, nccl.Int32, next, t.comm, w.stream),
				w.nc.Recv(w.out, block, nccl.Int32, previous, t.comm, w.stream))
		})
	})
}

// split parts the even ranks from the odd ones.
func (w *worker) split(ctx context.Context, t team) error {
	half, err := w.nc.CommSplit(t.comm, t.rank%2, t.rank, nil)
	if err != nil {
		return err
	}
	return w.checkHalf(ctx, t, *half)
}

// splitInGroup does the same, but NCCL writes *half only when the group ends.
func (w *worker) splitInGroup(ctx context.Context, t team) error {
	var half *nccl.Comm
	err := w.nc.Group(func() (err error) {
		half, err = w.nc.CommSplit(t.comm, t.rank%2, t.rank, nil)
		return err
	})
	if err != nil {
		return err
	}
	return w.checkHalf(ctx, t, *half)
}

func (w *worker) checkHalf(ctx context.Context, whole team, comm nccl.Comm) error {
	w.comms = append(w.comms, comm)
	half, err := w.teamOf(comm)
	if err != nil {
		return err
	}
	if want := (team{comm, whole.rank / 2, (whole.count + 1 - whole.rank%2) / 2}); half != want {
		return fmt.Errorf("became rank %d of %d, not %d of %d", half.rank, half.count, want.rank, want.count)
	}
	return w.allReduce(ctx, half)
}
