// Package standin tests what generated packages do at run time, against C test doubles.
package standin

import (
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/hsa"
	"github.com/symgen/symgen/generated/nccl"
	"github.com/symgen/symgen/internal/tests/support/double"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

var (
	cudaDouble = double.Double{Library: "cuda", File: "libcuda.so.1", Source: "testdata/cuda.c"}
	ncclDouble = double.Double{Library: "nccl", File: "libnccl.so.2", Source: "testdata/nccl.c"}
	hsaDouble  = double.Double{Library: "hsa", File: "libhsa-runtime64.so.1", Source: "testdata/hsa.c"}
)

func runtimeDouble(library, prefix, version string) double.Double {
	flags := []string{"-DNAME(x)=" + prefix + "##x", "-DVERSION=" + version}
	return double.Double{Library: library, File: "lib" + library + ".so", Source: "testdata/runtime.c", Flags: flags}
}

func withFlags(d double.Double, flags ...string) double.Double {
	d.Flags = flags
	return d
}

func without(d double.Double, exports ...string) double.Double {
	d.Without = exports
	return d
}

func load[Lib any](t *testing.T, open func(...ffi.Option) (*Lib, error), d double.Double) *Lib {
	t.Helper()
	lib, err := open(ffi.WithPath(d.Build(t)))
	expect.NoError(t, err)
	return lib
}

func loadCUDA(t *testing.T) *cuda.Lib { return load(t, cuda.Load, cudaDouble) }
func loadNCCL(t *testing.T) *nccl.Lib { return load(t, nccl.Load, ncclDouble) }
func loadHSA(t *testing.T) *hsa.Lib   { return load(t, hsa.Load, hsaDouble) }

// loadCurrent returns the driver with context 1 current.
func loadCurrent(t *testing.T) *cuda.Lib {
	cu := loadCUDA(t)
	return cu.With(cu.Current(1))
}

// panicOf returns what fn panics with.
func panicOf(fn func()) (value any) {
	defer func() { value = recover() }()
	fn()
	return nil
}

// growStack uses about a megabyte of stack, which moves that of a new goroutine.
func growStack(depth int) int {
	var ballast [1024]byte
	ballast[depth%len(ballast)] = 1
	if depth == 1024 {
		return 0
	}
	return growStack(depth+1) + int(ballast[depth/2])
}
