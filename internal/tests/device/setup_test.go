// Package device tests the generated packages on a real NVIDIA GPU. Its tests skip where there is none. They need no
// compiler, so that "go test -c" can carry them to one.
package device

import (
	"errors"
	"testing"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

// openGPU returns the driver with no hook, and the first device's primary context.
func openGPU(t *testing.T) (*cuda.Lib, cuda.Context) {
	t.Helper()
	cu, err := cuda.Default()
	if err == nil {
		err = cu.Init(0)
	}
	if errors.Is(err, ffi.ErrNotFound) || errors.Is(err, cuda.ErrorNoDevice) {
		t.Skipf("no NVIDIA GPU: %v", err)
	}
	expect.NoError(t, err)
	dev := expect.Value(cu.DeviceGet(0))
	ctx := expect.Value(cu.DevicePrimaryCtxRetain(dev))
	t.Cleanup(func() { expect.NoError(t, cu.DevicePrimaryCtxRelease(dev)) })
	t.Logf("%s, driver %s, %s back end", expect.Value(cu.DeviceGetName(dev)), cu.Info().Version, cu.Info().Backend)
	return cu, ctx
}

// useGPU returns the driver with that context current. Each call is checked to leave its thread as it was.
func useGPU(t *testing.T) (*cuda.Lib, cuda.Context) {
	t.Helper()
	cu, ctx := openGPU(t)
	return cu.With(sameContext{t, cu}).With(cu.Current(ctx)), ctx
}

func onLoopback(t *testing.T) {
	t.Setenv("NCCL_SOCKET_IFNAME", "lo")
	t.Setenv("NCCL_IB_DISABLE", "1")
}

// optional skips the test if a library that is not part of the driver is missing.
func optional[Lib any](t *testing.T, open func() (*Lib, error)) *Lib {
	t.Helper()
	lib, err := open()
	if errors.Is(err, ffi.ErrNotFound) {
		t.Skip(err)
	}
	expect.NoError(t, err)
	return lib
}

func expectAll[T comparable](t *testing.T, got []T, want func(i int) T) {
	t.Helper()
	for i := range got {
		if got[i] != want(i) {
			t.Fatalf("element %d is %v, not %v", i, got[i], want(i))
		}
	}
}
