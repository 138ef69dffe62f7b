// Graph captures a copy, a launch and a copy back into a graph, replays it, and checks the result.
package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/symgen/symgen/examples/internal/firstgpu"
	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
)

// twice(unsigned *x) doubles x[threadIdx.x].
const ptx = `.version 7.0
.target sm_50
.address_size 64
.visible .entry twice(.param .u64 x) {
	.reg .u32 %i, %value;
	.reg .u64 %x;
	mov.u32 %i, %tid.x;
	ld.param.u64 %x, [x];
	mad.wide.u32 %x, %i, 4, %x;
	ld.u32 %value, [%x];
	add.u32 %value, %value, %value;
	st.u32 [%x], %value;
	ret;
}`

const n, replays = 256, 10

func main() { firstgpu.Run("graph", run) }

func run(cu *cuda.Lib) error {
	host, hostErr := cu.MemHostAlloc(4*n, 0)
	stream, streamErr := cu.StreamCreate(cuda.StreamNonBlocking)
	if err := errors.Join(hostErr, streamErr); err != nil {
		return err
	}
	x := ffi.View[uint32](host)
	for i := range x {
		x[i] = uint32(i)
	}
	graph, err := capture(cu, host, stream)
	for i := 0; i < replays && err == nil; i++ {
		err = cu.GraphLaunch(graph, stream)
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	if err := errors.Join(err, cu.StreamSynchronizeContext(ctx, stream)); err != nil {
		return err
	}
	for i, got := range x {
		if want := uint32(i) << replays; got != want {
			return fmt.Errorf("x[%d] is %d, not %d", i, got, want)
		}
	}
	fmt.Printf("%d values are right after %d replays (%s back end)\n", n, replays, cu.Info().Backend)
	return nil
}

// capture returns a graph that doubles the numbers in host.
func capture(cu *cuda.Lib, host ffi.HostMemory, stream cuda.Stream) (cuda.GraphExec, error) {
	module, err := cu.ModuleLoadData([]byte(ptx))
	if err != nil {
		return 0, err
	}
	kernel, kernelErr := cu.ModuleGetFunction(module, "twice")
	device, allocErr := cu.MemAlloc(host.Len())
	if err := errors.Join(kernelErr, allocErr); err != nil {
		return 0, err
	}
	graph, err := cu.Capture(stream, cuda.StreamCaptureModeThreadLocal, func() error {
		return errors.Join(
			cu.MemcpyHtoDAsync(device, host, stream),
			cu.LaunchKernel(kernel, 1, 1, 1, n, 1, 1, 0, stream, new(ffi.Args).Ptr(device)),
			cu.MemcpyDtoHAsync(host, device, stream))
	})
	if err != nil {
		return 0, err
	}
	return cu.GraphInstantiateWithFlags(graph, 0)
}
