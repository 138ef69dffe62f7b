// Tencalls imports the whole driver API and calls ten functions.
package main

import (
	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
)

func main() {
	cu := must(cuda.Load())
	check(cu.Init(0))
	dev := must(cu.DeviceGet(0))
	cu = cu.With(cu.Current(must(cu.DevicePrimaryCtxRetain(dev))))
	data := make([]byte, 4)
	memory := must(cu.MemAlloc(len(data)))
	check(cu.MemcpyHtoD(memory, data))
	kernel := must(cu.ModuleGetFunction(must(cu.ModuleLoadData(data)), "kernel"))
	check(cu.LaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, new(ffi.Args).Ptr(memory)))
	check(cu.MemcpyDtoH(data, memory))
	check(cu.MemFree(memory))
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
