// Saxpy compiles a kernel with NVRTC, captures copies of pinned memory and a launch into a graph, replays that graph, and
// checks the result.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/nvrtc"
)

const source = `
extern "C" __global__ void saxpy(float a, const float *x, float *y) {
	int i = blockIdx.x * blockDim.x + threadIdx.x;
	y[i] += a * x[i];
}`

const (
	n, blockSize = 1 << 16, 256
	size         = 4 * n
	a, replays   = 2, 10
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "saxpy:", err)
		os.Exit(1)
	}
}

func run() error {
	cu, dev, err := openDevice()
	if err != nil {
		return fmt.Errorf("no NVIDIA GPU: %w", err)
	}
	kernel, err := compile(cu, dev)
	if err != nil {
		return err
	}
	host, err := cu.MemHostAlloc(2*size, 0)
	if err != nil {
		return err
	}
	x, y := ffi.View[float32](host.Slice(0, size)), ffi.View[float32](host.Slice(size, 2*size))
	for i := range x {
		x[i], y[i] = float32(i), 1
	}
	if err := replay(cu, kernel, host); err != nil {
		return err
	}
	for i := range y {
		if want := 1 + replays*a*x[i]; y[i] != want {
			return fmt.Errorf("y[%d] is %g, not %g", i, y[i], want)
		}
	}
	fmt.Printf("%d values are right after %d replays (%s back end)\n", n, replays, cu.Info().Backend)
	return nil
}

// openDevice returns the driver with the first device's context current. The program's end releases it.
func openDevice() (*cuda.Lib, cuda.Device, error) {
	cu, err := cuda.Default()
	if err != nil {
		return nil, 0, err
	}
	if err := cu.Init(0); err != nil {
		return nil, 0, err
	}
	dev, err := cu.DeviceGet(0)
	if err != nil {
		return nil, 0, err
	}
	ctx, err := cu.DevicePrimaryCtxRetain(dev)
	return cu.With(cu.Current(ctx)), dev, err
}

func compile(cu *cuda.Lib, dev cuda.Device) (cuda.Function, error) {
	major, majorErr := cu.DeviceGetAttribute(cuda.DeviceAttributeComputeCapabilityMajor, dev)
	minor, minorErr := cu.DeviceGetAttribute(cuda.DeviceAttributeComputeCapabilityMinor, dev)
	rtc, err := nvrtc.Default()
	if err := errors.Join(majorErr, minorErr, err); err != nil {
		return 0, err
	}
	program, err := rtc.CreateProgram(source, "saxpy.cu", nil, nil)
	if err != nil {
		return 0, err
	}
	if err := rtc.CompileProgram(program, []string{fmt.Sprintf("--gpu-architecture=sm_%d%d", major, minor)}); err != nil {
		log, _ := rtc.GetProgramLog(program)
		return 0, fmt.Errorf("%w\n%s", err, log)
	}
	cubin, err := rtc.GetCUBIN(program)
	if err := errors.Join(err, rtc.DestroyProgram(&program)); err != nil {
		return 0, err
	}
	module, err := cu.ModuleLoadData(cubin)
	if err != nil {
		return 0, err
	}
	return cu.ModuleGetFunction(module, "saxpy")
}

// replay runs y += a*x several times. host holds x, then y.
func replay(cu *cuda.Lib, kernel cuda.Function, host ffi.HostMemory) error {
	device, allocErr := cu.MemAlloc(host.Len())
	stream, streamErr := cu.StreamCreate(cuda.StreamNonBlocking)
	if err := errors.Join(allocErr, streamErr); err != nil {
		return err
	}
	graph, err := cu.Capture(stream, cuda.StreamCaptureModeThreadLocal, func() error {
		args := new(ffi.Args).Float32(a).Ptr(device).Ptr(device + size)
		return errors.Join(
			cu.MemcpyHtoDAsync(device, host, stream),
			cu.LaunchKernel(kernel, n/blockSize, 1, 1, blockSize, 1, 1, 0, stream, args),
			cu.MemcpyDtoHAsync(host.Slice(size, 2*size), device+size, stream))
	})
	if err != nil {
		return err
	}
	executable, err := cu.GraphInstantiateWithFlags(graph, 0)
	for i := 0; i < replays && err == nil; i++ {
		err = cu.GraphLaunch(executable, stream)
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	return cu.StreamSynchronizeContext(ctx, stream)
}
