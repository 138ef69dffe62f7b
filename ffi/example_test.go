package ffi_test

import (
	"fmt"
	"runtime"

	"github.com/symgen/symgen/ffi"
)

// This packs the arguments of kernel(float *data, int n, box bounds).
func ExampleArgs() {
	type box struct{ low, high [3]float32 }
	var data ffi.DevicePtr

	var args ffi.Args
	args.Reset().Ptr(data).Int32(1024)
	ffi.AddArg(&args, box{low: [3]float32{-1, -1, -1}, high: [3]float32{1, 1, 1}})
	fmt.Println(args.Len())
	// Output: 3
}

func ExampleView() {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	host := ffi.PinSlice(&pinner, make([]uint64, 1)) // Usually it comes from MemHostAlloc.

	halves := ffi.View[ffi.Float16](host)
	halves[0] = ffi.ToFloat16(0.1)
	fmt.Println(len(halves), halves[0].Float32())
	// Output: 4 0.099975586
}
