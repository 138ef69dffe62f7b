package device

import (
	"errors"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/nccl"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

func TestOneRankAllReduce(t *testing.T) {
	onLoopback(t)
	cu, ctx := useGPU(t)
	nc := optional(t, nccl.Default).With(cu.Current(ctx))
	t.Log("NCCL", nc.Info().Version)
	comm := expect.Value(nc.CommInitRankConfig(1, expect.Value(nc.GetUniqueId()), 0, nccl.NewConfig()))
	var child *nccl.Comm
	expect.NoError(t, nc.Group(func() (err error) {
		child, err = nc.CommSplit(comm, 0, 0, nil)
		return err
	}))

	values := make([]float32, n)
	for i := range values {
		values[i] = float32(i)
	}
	send, stream := expect.Value(cu.MemAlloc(size)), expect.Value(cu.StreamCreate(0))
	expect.NoError(t, cu.MemcpyHtoD(send, ffi.Bytes(values)))
	for _, c := range []nccl.Comm{comm, *child} {
		receive, got := expect.Value(cu.MemAlloc(size)), make([]float32, n)
		expect.NoError(t, errors.Join(
			nc.AllReduce(send, receive, n, nccl.Float32, nccl.Sum, c, stream), cu.StreamSynchronize(stream), cu.MemcpyDtoH(ffi.Bytes(got), receive)))
		expectAll(t, got, func(i int) float32 { return values[i] })
	}
	scale, receive, got := float32(0.25), expect.Value(cu.MemAlloc(size)), make([]float32, n)
	op := expect.Value(nc.RedOpCreatePreMulSumHost(ffi.BytesOf(&scale), nccl.Float32, comm))
	expect.NoError(t, errors.Join(
		nc.AllReduce(send, receive, n, nccl.Float32, op, comm, stream), cu.StreamSynchronize(stream), cu.MemcpyDtoH(ffi.Bytes(got), receive)))
	expectAll(t, got, func(i int) float32 { return values[i] * scale })
	expect.Error(t, nc.Broadcast(send, send, n, nccl.Float32, 5, comm, stream), nccl.InvalidArgument, "invalid root 5")
	expect.NoError(t, errors.Join(nc.CommDestroy(*child), nc.CommDestroy(comm)))
}
