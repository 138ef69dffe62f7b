// Package mistakes must not compile.
package mistakes

import (
	"github.com/symgen/symgen/examples/saxpy/kernels"
	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/internal/tests/kernels/portable"
)

type unpadded struct {
	Slope   float32
	Offsets portable.Float4
}

func _(ks *kernels.Kernels, other *portable.Kernels, l ffi.Launch, a float64, x ffi.DeviceSlice[float32], wide ffi.DeviceSlice[float64]) {
	ks.Saxpy(l, 1, a, x, x)
	ks.Saxpy(l, 1, 2, x, x, 3)
	other.Plot(l, unpadded{}, x)
	ks.Saxpy(l, 1, 2, wide, x)
}
