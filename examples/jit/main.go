// Jit compiles a kernel with NVRTC for the first NVIDIA GPU, launches it, and checks the result.
package main

import (
	"errors"
	"fmt"

	"github.com/symgen/symgen/examples/internal/firstgpu"
	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/nvrtc"
)

const source = `
struct line { float slope, offset; };
extern "C" __global__ void plot(line l, float *y) { y[threadIdx.x] = l.slope * threadIdx.x + l.offset; }`

type line struct{ slope, offset float32 }

func main() { firstgpu.Run("jit", run) }

func run(cu *cuda.Lib) error {
	const n = 256
	kernel, err := compile(cu)
	if err != nil {
		return err
	}
	devY, err := cu.MemAlloc(4 * n)
	if err != nil {
		return err
	}
	args := ffi.AddArg(new(ffi.Args), line{slope: 2, offset: 0.5}).Ptr(devY)
	y := make([]float32, n)
	if err := errors.Join(cu.LaunchKernel(kernel, 1, 1, 1, n, 1, 1, 0, 0, args), cu.MemcpyDtoH(ffi.Bytes(y), devY)); err != nil {
		return err
	}
	for i, got := range y {
		if want := 2*float32(i) + 0.5; got != want {
			return fmt.Errorf("y[%d] is %g, not %g", i, got, want)
		}
	}
	fmt.Printf("%d points are right (%s back end)\n", n, cu.Info().Backend)
	return nil
}

func compile(cu *cuda.Lib) (cuda.Function, error) {
	major, majorErr := cu.DeviceGetAttribute(cuda.DeviceAttributeComputeCapabilityMajor, 0)
	minor, minorErr := cu.DeviceGetAttribute(cuda.DeviceAttributeComputeCapabilityMinor, 0)
	rtc, err := nvrtc.Default()
	if err := errors.Join(majorErr, minorErr, err); err != nil {
		return 0, err
	}
	program, err := rtc.CreateProgram(source, "plot.cu", nil, nil)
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
	return cu.ModuleGetFunction(module, "plot")
}
