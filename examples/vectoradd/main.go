// Vectoradd loads a kernel from PTX, launches it on the first NVIDIA GPU, and checks the result.
package main

import (
	_ "embed"
	"errors"
	"fmt"
	"os"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
)

//go:embed add.ptx
var ptx []byte

const (
	n         = 1 << 20
	blockSize = 256
)

func main() {
	err := run()
	if errors.Is(err, ffi.ErrNotFound) || errors.Is(err, cuda.ErrorNoDevice) {
		err = fmt.Errorf("no NVIDIA GPU: %w", err)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "vectoradd:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	cu, err := cuda.Default()
	if err != nil {
		return err
	}
	if err := cu.Init(0); err != nil {
		return err
	}
	dev, err := cu.DeviceGet(0)
	if err != nil {
		return err
	}
	name, err := cu.DeviceGetName(dev)
	if err != nil {
		return err
	}
	ctx, err := cu.DevicePrimaryCtxRetain(dev)
	if err != nil {
		return err
	}
	// Releasing the context frees all that was made in it.
	defer func() { err = errors.Join(err, cu.DevicePrimaryCtxRelease(dev)) }()

	a, b := make([]float32, n), make([]float32, n)
	for i := range a {
		a[i], b[i] = float32(i), float32(2*i)
	}
	sum, err := add(cu.With(cu.Current(ctx)), a, b)
	if err != nil {
		return err
	}
	for i, got := range sum {
		if got != a[i]+b[i] {
			return fmt.Errorf("sum[%d] is %g, not %g", i, got, a[i]+b[i])
		}
	}
	fmt.Printf("%s: %d sums are right (%s back end)\n", name, n, cu.Info().Backend)
	return nil
}

func add(cu *cuda.Lib, a, b []float32) ([]float32, error) {
	module, err := cu.ModuleLoadData(ptx)
	if err != nil {
		return nil, err
	}
	kernel, err := cu.ModuleGetFunction(module, "add")
	if err != nil {
		return nil, err
	}
	const size = 4 * n
	devA, err := cu.MemAlloc(3 * size)
	if err != nil {
		return nil, err
	}
	devB, devSum := devA+size, devA+2*size
	if err := errors.Join(cu.MemcpyHtoD(devA, ffi.Bytes(a)), cu.MemcpyHtoD(devB, ffi.Bytes(b))); err != nil {
		return nil, err
	}

	var args ffi.Args
	args.Ptr(devA).Ptr(devB).Ptr(devSum).Uint32(n)
	if err := cu.LaunchKernel(kernel, n/blockSize, 1, 1, blockSize, 1, 1, 0, 0, &args); err != nil {
		return nil, err
	}
	sum := make([]float32, n)
	return sum, cu.MemcpyDtoH(ffi.Bytes(sum), devSum)
}
