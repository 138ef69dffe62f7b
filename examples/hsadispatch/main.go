// Hsadispatch compiles a kernel with hiprtc, dispatches it on the first AMD GPU through HSA alone, and checks the result.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/hiprtc"
	"github.com/symgen/symgen/generated/hsa"
)

const source = `
extern "C" __global__ void plot(float slope, float *y) {
	unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
	y[i] = slope * i;
}`

const blocks, threads = 4, 256

func main() {
	log.SetFlags(0)
	if err := run(context.Background()); err != nil {
		log.Fatal("hsadispatch: ", err)
	}
}

func run(ctx context.Context) error {
	h, err := hsa.Default()
	if err != nil {
		return err
	}
	if err := h.Init(); err != nil {
		return err
	}
	gpu, err := firstGPU(h)
	if err != nil {
		return err
	}
	kernel, err := compile(h, gpu)
	if err != nil {
		return err
	}
	memory, err := allocateShared(h, gpu, 4*blocks*threads)
	if err != nil {
		return err
	}
	queue, err := h.NewDispatcher(gpu, 64)
	if err != nil {
		return err
	}
	launch := hsa.Launch{Grid: hsa.Dim3{X: blocks}, Block: hsa.Dim3{X: threads}}
	args := new(ffi.Args).Float32(0.5).Ptr(ffi.DevicePtr(memory.Ptr()))
	if err := errors.Join(queue.Dispatch(ctx, kernel, launch, args), queue.Wait(ctx), queue.Close()); err != nil {
		return err
	}
	for i, got := range ffi.View[float32](memory) {
		if want := 0.5 * float32(i); got != want {
			return fmt.Errorf("y[%d] is %g, not %g", i, got, want)
		}
	}
	fmt.Printf("%d points are right (%s back end)\n", blocks*threads, h.Info().Backend)
	return nil
}

func firstGPU(h *hsa.Lib) (gpu hsa.Agent, err error) {
	err = h.IterateAgents(func(agent hsa.Agent) error {
		if kind, err := h.AgentGetInfoDevice(agent); err != nil || kind != hsa.DeviceTypeGpu {
			return err
		}
		gpu = agent
		return hsa.StatusInfoBreak
	})
	return gpu, found(err, "GPU")
}

// allocateShared returns host memory that the GPU can use too.
func allocateShared(h *hsa.Lib, gpu hsa.Agent, size int) (ffi.HostMemory, error) {
	var address hsa.DevicePtr
	err := h.AgentIterateRegions(gpu, func(region hsa.Region) error {
		flags, err := h.RegionGetInfoGlobalFlags(region)
		if err != nil || flags&hsa.RegionGlobalFlagKernarg == 0 {
			return err
		}
		if address, err = h.MemoryAllocate(region, size); err != nil {
			return err
		}
		return hsa.StatusInfoBreak
	})
	return ffi.HostMemoryAt(ffi.Ptr(address), size), found(err, "memory that host and GPU share")
}

// found turns the result of an iteration that breaks at what it looks for into an error.
func found(err error, what string) error {
	switch {
	case err == nil:
		return errors.New("there is no " + what)
	case ffi.Failed(err):
		return err
	default:
		return nil
	}
}

func compile(h *hsa.Lib, gpu hsa.Agent) (*hsa.Kernel, error) {
	architecture, nameErr := h.AgentGetInfoName(gpu)
	rtc, err := hiprtc.Default()
	if err := errors.Join(nameErr, err); err != nil {
		return nil, err
	}
	program, err := rtc.CreateProgram(source, "plot.hip", nil, nil)
	if err != nil {
		return nil, err
	}
	if err := rtc.CompileProgram(program, []string{"--offload-arch=" + architecture}); err != nil {
		text, _ := rtc.GetProgramLog(program)
		return nil, fmt.Errorf("%w\n%s", err, text)
	}
	image, err := rtc.GetCode(program)
	if err := errors.Join(err, rtc.DestroyProgram(&program)); err != nil {
		return nil, err
	}
	module, err := h.LoadModule(gpu, image)
	if err != nil {
		return nil, err
	}
	return module.Kernel("plot")
}
